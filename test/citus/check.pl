
# idgen_check() and the partition functions on Citus tables, whose rows are in shards.

use strict;
use warnings;

use CitusCluster qw(create_citus);
use Test::More;

my ($coordinator, @workers) = create_citus();
my $findings = "SELECT string_agg(subject, ' ') FROM idgen_check() WHERE subject ~ '^(public|\"Odd)'";
my $next_year = "now() + interval '1 year'";

# Shards are created without a dropped column, so their columns have other numbers.
$coordinator->sql(
	qq{CREATE SCHEMA "Odd 'name";
	 CREATE TABLE "Odd 'name".orders (dropped int, "I d" bigint PRIMARY KEY DEFAULT snowflake_generate());
	 ALTER TABLE "Odd 'name".orders DROP dropped;
	 SELECT create_distributed_table('"Odd ''name".orders', 'I d');
	 CREATE TABLE kinds (id flake PRIMARY KEY DEFAULT flake_generate());
	 SELECT create_reference_table('kinds');
	 INSERT INTO "Odd 'name".orders SELECT generate_series(1, 1000)});
is($coordinator->sql($findings), '', 'old IDs are no finding');

$coordinator->sql(
	qq{INSERT INTO "Odd 'name".orders VALUES (snowflake_min($next_year, 'default'));
	 INSERT INTO kinds VALUES (flake_min($next_year))});
my $both = qq{"Odd 'name".orders."I d" public.kinds.id};
is($coordinator->sql($findings), $both, 'IDs from the future are found in distributed and reference tables');
is($workers[0]->sql($findings), $both, 'also through a worker');

$coordinator->sql('CREATE ROLE monitor LOGIN');
is($coordinator->sql($findings, user => 'monitor'), '', 'but not by a role that may not read them');

my $other = $coordinator->session;
$other->query_safe('BEGIN; TRUNCATE kinds');
is($coordinator->sql($findings), qq{"Odd 'name".orders."I d"}, 'a locked table is passed over');
$other->query_safe(qq{ROLLBACK; DROP TABLE kinds, "Odd 'name".orders});
$other->quit;

my $january = "'2025-01-01Z', '2025-02-01Z', '1 month'";
$coordinator->sql(
	"CREATE TABLE events (tenant int, id bigint DEFAULT snowflake_generate(), PRIMARY KEY (tenant, id)) PARTITION BY RANGE (id);
	 CREATE TABLE events_rest PARTITION OF events DEFAULT;
	 SELECT create_distributed_table('events', 'tenant');
	 INSERT INTO events SELECT n, snowflake_min('2025-01-15', 'default') FROM generate_series(1, 100) AS n");
is($coordinator->sql($findings), 'public.events', 'a distributed table that lacks partitions is reported once');
$coordinator->sql($coordinator->sql("SELECT hint FROM idgen_check() WHERE subject = 'public.events'"));
is($coordinator->sql($findings), '', 'and the hint creates them');

is($coordinator->sql("SELECT idgen_create_partitions('events', $january); SELECT count(*) FROM events_p2025_01"),
	"events_p2025_01\n100", 'rows move out of its default partition');
is($coordinator->sql("SELECT partition FROM idgen_drop_partitions('events', '2025-02-01Z', dry_run => false); SELECT count(*) FROM events"),
	"public.events_p2025_01\n0", 'and retention drops them');

$coordinator->sql('CREATE ROLE app LOGIN; GRANT CREATE ON SCHEMA public TO app');
$coordinator->sql(
	"CREATE TABLE visits (id uuid PRIMARY KEY DEFAULT uuid_v7()) PARTITION BY RANGE (id);
	 SELECT create_distributed_table('visits', 'id');
	 SELECT idgen_create_partitions('visits', $january)", user => 'app');
my $retention = "SELECT partition FROM idgen_drop_partitions('visits', now(), dry_run => false)";
my ($hint) = $coordinator->error_of($retention) =~ /42501.*^HINT:[ ]+(.*?)$/ms;
is($coordinator->sql("$hint $retention"), 'public.visits_p2025_01', 'a superuser is told to become the owner, and then succeeds');

done_testing();
