
# Running idgen_portable.sql over that of 1.1.

use strict;
use warnings;

use PortableNode;
use PostgreSQL::Test::Utils qw(append_to_file slurp_file);
use Test::More;

my $node = PortableNode->create('main');
my $old_script = slurp_file("$ENV{RELEASED}/1.1/idgen_portable.sql");
my $new_script = slurp_file('idgen_portable.sql');

sub old_database
{
	my ($name, $setup) = @_;

	$node->sql("CREATE DATABASE $name OWNER owner", $node->extension);
	$node->sql("$old_script $setup", db => $name);
	return (db => $name);
}

sub schema_of
{
	my ($name) = @_;
	my ($dump) = PostgreSQL::Test::Utils::run_command([ 'pg_dump', '--schema-only', $node->connstr($name) ]);

	return [ grep { !/^\\(un)?restrict/ } split /\n/, $dump ];
}

my %db = old_database('unused', '');
$node->install(%db);
is_deeply(schema_of('unused'), schema_of('app'), 'an updated database equals a new one');
isnt($node->error_of($old_script, %db), '', 'the old script cannot replace the new one');

# Clients insert throughout, with plans from before the update.
%db = old_database('busy', <<'END');
	CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate(), short bigint UNIQUE DEFAULT snowflake_generate('js53'));
	SELECT idgen_advance(now() + '10 s')
END
my $clients = $node->start_pgbench('INSERT INTO orders DEFAULT VALUES', qw(--client=3 --protocol=prepared --time=5 --rate=300 -U owner busy));
$node->await('SELECT count(*) > 20 FROM orders', %db);
$node->install(%db);
like($clients->(), qr/processed: [1-9]/, 'no insert fails while the script runs');
is( $node->sql(<<'END', %db), 't|t|0', 'a database that was left at its default draws its worker, and goes on above its IDs');
	INSERT INTO orders DEFAULT VALUES
	RETURNING snowflake_worker(id) > 128, id > (SELECT max(id) FROM orders), (SELECT snowflake_worker(min(id)) FROM orders)
END

# The start draws another worker, which may be lower, so this compares the rest.
$node->stop('immediate');
$node->start;
is( $node->sql(<<'END', %db), 't|t', 'also after a crash');
	INSERT INTO orders DEFAULT VALUES
	RETURNING id & ~(1023 << 12) > (SELECT max(id & ~(1023 << 12)) FROM orders), short > (SELECT max(short) FROM orders)
END

%db = old_database('configured', 'CALL idgen_portable_configure(7, 2); GRANT EXECUTE ON FUNCTION idgen_advance TO pg_monitor');
$node->install(%db);
is($node->sql(q{SELECT worker_id, datacenter_id, has_function_privilege('pg_monitor', 'idgen_advance(timestamptz)', 'EXECUTE') FROM idgen_status}, %db),
	'7|2|t', 'a configured one keeps its numbers and grants');

# Under 1.1, the serial key 5 has a time.
%db = old_database('built', <<'END');
	CREATE TABLE indexed AS SELECT 5::bigint AS id;
	CREATE INDEX ON indexed (snowflake_time(id));
	CREATE TABLE generated (id bigint, made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED);
	CREATE TABLE parted (id bigint) PARTITION BY RANGE (snowflake_time(id));
	CREATE TABLE early PARTITION OF parted FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
	CREATE TABLE rest PARTITION OF parted DEFAULT;
	CREATE TABLE empty (LIKE parted) PARTITION BY RANGE (snowflake_time(id));
	CREATE TABLE empty_early PARTITION OF empty FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
	CREATE TABLE empty_rest PARTITION OF empty DEFAULT;
	INSERT INTO generated VALUES (5);
	INSERT INTO parted VALUES (5)
END
like($node->error_of($new_script, %db), qr/55000.*Generated column made_at of public.generated.*partition public.early/s,
	'rows that rely on an old answer stop the update, and are named');
$node->sql('ALTER TABLE generated DROP made_at; ALTER TABLE parted DETACH PARTITION early', %db);

my $TIMELESS = 'SET enable_seqscan = off; SELECT count(*) FROM indexed WHERE snowflake_time(id) IS NULL;';
my $USE = 'BEGIN; INSERT INTO indexed VALUES (6); INSERT INTO empty VALUES (6); ROLLBACK;';
my $other = $node->background_psql('built', extra_params => [ '-U', 'owner' ]);
$other->query_safe($USE);
is($node->sql("$USE $new_script $TIMELESS", %db), '1', 'after the hint\'s steps it runs, and rebuilds an index');
is($other->query_safe("INSERT INTO indexed VALUES (7); INSERT INTO empty VALUES (7) RETURNING tableoid::regclass; $TIMELESS"),
	"empty_rest\n2", 'a connection from before gives the new answers too');
$other->quit;

%db = old_database('shared', '');
$node->sql(<<'END', $node->extension, %db);
	CREATE ROLE team;
	CREATE TABLE theirs AS SELECT 5::bigint AS id;
	CREATE INDEX ON theirs (snowflake_time(id));
	ALTER TABLE theirs OWNER TO team
END
like($node->error_of($new_script, %db), qr/42501.*theirs.*Grant its owner's role to owner/s, 'another role\'s index stops it too');
$node->sql('GRANT team TO owner', $node->extension);
is($node->error_of($new_script, %db), '', 'until the hint is followed');

# pg_tle runs the script as a plain extension's, with the caller's rights.
my $directory = $node->sql(q{SELECT setting || '/extension' FROM pg_config WHERE name = 'SHAREDIR'}, $node->extension);
append_to_file("$directory/wrapped.control", "default_version = '1.1'\nsuperuser = false\n");
append_to_file("$directory/wrapped--1.1.sql", $old_script);
append_to_file("$directory/wrapped--$_.sql", $new_script) for '1.1--2.0', '2.0';
for my $steps (q{; SELECT snowflake_generate() \gset
	ALTER EXTENSION wrapped UPDATE TO '2.0'}, q{VERSION '2.0'})
{
	is( $node->sql(<<"END", db => 'unused'), "t\n0", 'as an extension, it installs, updates and is removed');
		BEGIN;
		CALL idgen_portable_remove();
		CREATE EXTENSION wrapped $steps;
		SELECT snowflake_worker(snowflake_generate()) > 128;
		CALL idgen_portable_remove();
		SELECT count(*) FROM pg_depend WHERE (refclassid, refobjid) = ('pg_namespace'::regclass, 'public'::regnamespace);
		ROLLBACK
END
}

done_testing();
