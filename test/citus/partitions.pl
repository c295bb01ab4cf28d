
# The partition functions on a Citus table with row security, which its shards enforce.

use strict;
use warnings;

use CitusCluster qw(create_citus);
use Test::More;

my ($coordinator) = create_citus();
my @owner = (user => 'app');

$coordinator->sql('CREATE ROLE app LOGIN; GRANT CREATE ON SCHEMA public TO app');
$coordinator->sql(
	"CREATE TABLE visits (tenant int, id uuid DEFAULT uuid_v7()) PARTITION BY RANGE (id);
	 CREATE TABLE visits_rest PARTITION OF visits DEFAULT;
	 SELECT create_distributed_table('visits', 'tenant');
	 INSERT INTO visits VALUES (1, uuid_v7_min('2022-01-15')), (2, '017f22e2-79b0-4cc3-98c4-dc0c0c07398f');
	 ALTER TABLE visits REPLICA IDENTITY FULL;
	 ALTER TABLE visits ENABLE ROW LEVEL SECURITY;
	 ALTER TABLE visits FORCE ROW LEVEL SECURITY;
	 CREATE POLICY first_tenant ON visits USING (tenant = 1)", @owner);

my $findings = "FROM idgen_check() WHERE subject = 'public.visits_rest'";
$coordinator->sql($coordinator->sql("SELECT hint $findings"), @owner);
is($coordinator->sql("SELECT count(*) $findings"), 0, "the check's hints protect a partition");

$coordinator->sql("SELECT idgen_create_partitions('visits', '2022-01-01Z', '2022-03-01Z', '1 month')", @owner);
is($coordinator->sql('SELECT tenant FROM visits_p2022_02'), 2, 'a row that is hidden from the owner moves');
is($coordinator->sql('SELECT count(*) FROM visits_p2022_02', @owner), 0, 'and is still hidden in its new partition');
is( $coordinator->sql("SELECT partition FROM idgen_drop_partitions('visits', now(), dry_run => false)", @owner),
	'public.visits_p2022_01', 'where retention sees it, and keeps it');

done_testing();
