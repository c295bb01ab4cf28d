
# Time comparisons beside pg_stat_statements and auto_explain, with idgen loaded on
# demand or preloaded, and in the places where PostgreSQL plans on its own.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create(
	'main',
	conf => <<'CONF');
timezone = UTC
restart_after_crash = on
auto_explain.log_min_duration = 0
auto_explain.log_nested_statements = on
pg_stat_statements.track = all
pg_stat_statements.track_planning = on
CONF
my $QUERY = "SELECT count(n) FROM events WHERE snowflake_time(id) >= now() - (now() - '2025-01-07 23:00')";

$node->sql(<<'SQL');
CREATE EXTENSION pg_stat_statements;
CREATE TABLE events (id bigint PRIMARY KEY, wide flake UNIQUE, n int);
INSERT INTO events SELECT snowflake_make(at, 1, 0), flake_min(at), n
FROM generate_series(0, 10079) AS n, LATERAL (SELECT timestamptz '2025-01-01' + n * interval '1 minute') AS times (at);
ANALYZE events;
SQL

sub uses_index
{
	my ($query, $name) = @_;
	my $offset = -s $node->logfile;

	is($node->sql($query), 60, "$name: the rows are found");
	like(slurp_file($node->logfile, $offset), qr/Index Cond: \(id >= idgen_snowflake_bound/, "$name: auto_explain logs the index");
	return;
}

for my $libraries ('pg_stat_statements, auto_explain', 'auto_explain, pg_stat_statements, idgen', 'idgen, pg_stat_statements, auto_explain')
{
	$node->configure("shared_preload_libraries = '$libraries'");
	$node->restart;
	$node->sql('SELECT pg_stat_statements_reset()');

	uses_index($QUERY, $libraries);
	is( $node->sql("SELECT calls, plans FROM pg_stat_statements WHERE query LIKE 'SELECT count(n) FROM events WHERE snowflake_time(id) >= %'"),
		'1|1',
		"$libraries: pg_stat_statements has the query as it was written");
}

like($node->sql("EXPLAIN SELECT n FROM events WHERE wide = '00000000-0000-0000-0000-00000000003d'::uuid"),
	qr/Index Cond: \(wide = 'z'/, "preloaded, a flake's index serves a uuid in a connection's first query");

$node->crash_backend;
uses_index($QUERY, 'after a crash');

$node->sql("CREATE FUNCTION last_hour() RETURNS bigint LANGUAGE plpgsql IMMUTABLE AS \$\$ BEGIN RETURN ($QUERY); END \$\$");
uses_index('SELECT last_hour()', 'in a function that runs while its caller is planned');

my $parallel = 'SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0; '
  . 'SET min_parallel_index_scan_size = 0; SET enable_seqscan = off; SET cpu_tuple_cost = 10;';
like($node->sql("$parallel EXPLAIN $QUERY"), qr/Parallel (Index|Bitmap Heap) Scan/, 'the range can be read in parallel');
is($node->sql("$parallel $QUERY"), 60, 'with the same result');

is($node->error_of('CREATE INDEX by_time ON events (snowflake_time(id)); CLUSTER events USING by_time'),
	'', 'CREATE INDEX and CLUSTER, which plan without a query, work');

done_testing();
