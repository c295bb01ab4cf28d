
# Time comparisons on a standby, and through postgres_fdw.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('primary', init => [ allows_streaming => 1 ], conf => 'timezone = UTC');
my $LAST_HOUR = "snowflake_time(id) >= now() - (now() - '2025-01-07 23:00')";

# One row a minute for a week.
$node->sql(<<'SQL');
CREATE TABLE events (id bigint PRIMARY KEY, v7 uuid UNIQUE, n int);
INSERT INTO events SELECT snowflake_make(at, 1, 0), uuid_v7_min(at), n
FROM generate_series(0, 10079) AS n, LATERAL (SELECT timestamptz '2025-01-01' + n * interval '1 minute') AS times (at);
ANALYZE events;
SQL

my $standby = $node->copy('standby', has_streaming => 1);
$standby->start;
like($standby->sql("EXPLAIN SELECT n FROM events WHERE $LAST_HOUR"), qr/Index Cond: \(id >= /, 'a standby uses the index');
is($standby->sql("SELECT count(*) FROM events WHERE $LAST_HOUR"), 60, 'and finds the rows');
$standby->stop;

# The shard is another database. It logs the plans that it runs.
$node->sql('CREATE DATABASE shard');
$node->sql(<<'SQL', db => 'shard');
CREATE EXTENSION idgen;
CREATE TABLE events (id bigint PRIMARY KEY, v7 uuid UNIQUE, n int);
CREATE TABLE flakes AS SELECT n::numeric::flake AS id FROM generate_series(1, 9) AS n;
CREATE TABLE tenants (tenant int, id bigint) PARTITION BY RANGE (tenant, id);
CREATE TABLE tenants_one PARTITION OF tenants FOR VALUES FROM (1, MINVALUE) TO (1, MAXVALUE);
CREATE TABLE tenants_rest PARTITION OF tenants DEFAULT;
INSERT INTO tenants VALUES (2, snowflake_min('2025-01-05', 'default'));
ALTER DATABASE shard SET session_preload_libraries = auto_explain;
ALTER DATABASE shard SET auto_explain.log_min_duration = 0;
SQL
$node->sql(<<"SQL");
CREATE EXTENSION postgres_fdw;
CREATE SERVER shard FOREIGN DATA WRAPPER postgres_fdw
	OPTIONS (host '@{[ $node->host ]}', port '@{[ $node->port ]}', dbname 'shard', batch_size '1000');
CREATE USER MAPPING FOR CURRENT_USER SERVER shard;
CREATE SCHEMA far;
IMPORT FOREIGN SCHEMA public LIMIT TO (events, flakes, tenants) FROM SERVER shard INTO far;
INSERT INTO far.events TABLE events;
CREATE TABLE parts (LIKE events) PARTITION BY RANGE (id);
CREATE TABLE parts_new PARTITION OF parts FOR VALUES FROM (snowflake_min('2025-02-01', 'default')) TO (MAXVALUE);
CREATE FOREIGN TABLE parts_old PARTITION OF parts FOR VALUES FROM (0) TO (snowflake_min('2025-02-01', 'default'))
	SERVER shard OPTIONS (table_name 'events');
SQL
$node->sql('ANALYZE events', db => 'shard');

# Checks that a query gives this result, and that the shard used its index.
sub shard_uses_index
{
	my ($query, $result, $name) = @_;
	my $offset = -s $node->logfile;

	is($node->sql($query), $result, "$name finds its rows");
	like(slurp_file($node->logfile, $offset), qr/Index Cond: \(+(id|v7) [<>]=/, "$name uses the shard's index");
	return;
}

my $TENANT = "SELECT count(*) FROM far.tenants WHERE tenant = 2 AND snowflake_time(id) > '2025-01-02'";
my $HOUR_AGO = "(SELECT now() - (now() - '2025-01-07 23:00'))";

is($node->sql("SELECT count(*) FROM far.events WHERE $LAST_HOUR"), 60, 'a server that is not known to have idgen gives the right rows');
unlike($node->sql("EXPLAIN (VERBOSE) SELECT n FROM $_ WHERE snowflake_time(id) < '2025-01-02'"), qr/Remote SQL: .*WHERE/, "$_ is sent no range")
  for qw(far.events parts);
is($node->sql($TENANT), 1, 'so no range can meet a bug in its pruning');
shard_uses_index("SELECT count(n) FROM far.events WHERE id >= (SELECT snowflake_min($HOUR_AGO, 'default'))", 60, 'a bound written by hand');

# The manual's recipe.
$node->sql("ALTER SERVER shard OPTIONS (ADD extensions 'idgen', ADD use_remote_estimate 'true')");
shard_uses_index("SELECT count(n) FROM far.events WHERE snowflake_time(id) >= $HOUR_AGO", 60, 'now() in a subquery');
shard_uses_index("SELECT count(n) FROM far.events WHERE snowflake_time(id) >= '2025-01-07 23:00'", 60, 'a constant');
shard_uses_index("SELECT count(n) FROM far.events WHERE uuid_v7_time(v7) < '2025-01-01 01:00'", 60, 'version 7');
shard_uses_index("SELECT count(n) FROM parts WHERE snowflake_time(id) >= $HOUR_AGO", 60, 'a foreign partition');
shard_uses_index(
	'SET plan_cache_mode = force_generic_plan; '
	  . "PREPARE since (timestamptz) AS SELECT count(n) FROM far.events WHERE snowflake_time(id) >= \$1; EXECUTE since('2025-01-07 23:00')",
	60, 'a parameter');
shard_uses_index("SELECT n FROM far.events WHERE snowflake_time(id) > '2025-01-02' ORDER BY snowflake_time(id) DESC LIMIT 1",
	10_079, 'the newest row');
like($node->sql("EXPLAIN SELECT n FROM far.events WHERE snowflake_time(id) >= '2025-01-07 23:00'"),
	qr/Foreign Scan .* rows=[56]\d /, "the estimate is the shard's");
unlike($node->sql('EXPLAIN SELECT n FROM parts WHERE snowflake_time(id) > now()'), qr/Foreign Scan/, 'a foreign partition is pruned');
is($node->sql($TENANT), 1, 'a shard that is sent the comparison loses no row either');
is($node->sql("LOAD 'idgen'; SELECT count(*) FROM far.flakes WHERE id = (SELECT '00000000-0000-0000-0000-000000000009'::uuid)"),
	1, 'a foreign flake compares with a uuid');

shard_uses_index("DELETE FROM far.events WHERE snowflake_time(id) >= $HOUR_AGO", '', 'DELETE');
is($node->sql('SELECT count(*), max(n) FROM events', db => 'shard'), '10020|10019', 'and removes the last hour');

done_testing();
