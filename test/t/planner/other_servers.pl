
# Time comparisons on a standby, and through postgres_fdw to servers with no
# idgen or an older one.

use strict;
use warnings;

use IdgenNode;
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

# The foreign servers are other databases, and their tables are filled through the wrapper.
$node->sql('CREATE EXTENSION postgres_fdw');
for my $db (qw(bare old))
{
	my $options = $db eq 'old' ? ", extensions 'idgen'" : '';

	$node->sql("CREATE DATABASE $db");
	$node->sql('CREATE TABLE events (id bigint PRIMARY KEY, v7 uuid, n int)', db => $db);
	$node->sql(<<"SQL");
CREATE SERVER $db FOREIGN DATA WRAPPER postgres_fdw
	OPTIONS (host '@{[ $node->host ]}', port '@{[ $node->port ]}', dbname '$db', batch_size '1000' $options);
CREATE USER MAPPING FOR CURRENT_USER SERVER $db;
CREATE FOREIGN TABLE ${db}_events (id bigint NOT NULL, v7 uuid, n int) SERVER $db OPTIONS (table_name 'events');
INSERT INTO ${db}_events TABLE events;
ANALYZE ${db}_events;
SQL
}
$node->sql('CREATE EXTENSION idgen', db => 'old');

# Checks that a query gives this result, and that the foreign server was sent a range of keys.
sub sends_range
{
	my ($query, $result, $name, $before) = @_;

	$before //= '';
	like($node->sql("$before EXPLAIN (VERBOSE) $query"), qr/Remote SQL: .*\((id|v7) (OPERATOR\(public[.])?[<>]=/, "$name is sent as a range");
	is($node->sql("$before $query"), $result, "$name finds its rows");
	return;
}

for my $table (qw(bare_events old_events))
{
	my $count = "SELECT count(*) FROM $table WHERE";

	sends_range("$count snowflake_time(id) >= '2025-01-07 23:00'", 60, "$table: a constant");
	sends_range("$count $LAST_HOUR", 60, "$table: now()");
	sends_range("$count snowflake_time(id) < date '2025-01-02'", 1440, "$table: a date");
	sends_range("$count snowflake_time(id) < (SELECT timestamptz '2025-01-02')", 1440, "$table: a subquery");
	sends_range("EXECUTE since('2025-01-07 23:00')", 60, "$table: a parameter",
		"SET plan_cache_mode = force_generic_plan; PREPARE since (timestamptz) AS $count snowflake_time(id) >= \$1;");
	sends_range(
		"SELECT ($count snowflake_time(id) < until) FROM unnest('{2025-01-02, 2025-01-03}'::timestamptz[]) AS until",
		"1440\n2880", "$table: an outer query's value");
}
sends_range("SELECT count(*) FROM bare_events WHERE uuid_v7_time(v7) < date '2025-01-02'", 1440, 'version 7');
sends_range("SELECT count(*) FROM (TABLE events UNION ALL TABLE bare_events) AS both_tables WHERE $LAST_HOUR",
	120, 'a member of a UNION ALL');
sends_range("SELECT max(snowflake_time(id)) FROM bare_events WHERE $LAST_HOUR", '2025-01-07 23:59:00+00', 'max()');
sends_range(
	"SELECT (SELECT max(n) FROM bare_events WHERE snowflake_time(id) < until) FROM unnest('{2025-01-02, 2025-01-03}'::timestamptz[]) AS until",
	"1439\n2879", "max() with an outer query's value");
sends_range(
	"SELECT last.n FROM unnest('{2025-01-02, 2025-01-03}'::timestamptz[]) AS until, LATERAL "
	  . '(SELECT n FROM bare_events WHERE snowflake_time(id) < until ORDER BY snowflake_time(id) DESC LIMIT 1) AS last',
	"1439\n2879", 'LATERAL');
sends_range("WITH recent AS MATERIALIZED (SELECT n FROM bare_events WHERE $LAST_HOUR) SELECT min(n) FROM recent", 10_020, 'WITH');
sends_range("SELECT count(*) FROM bare_events JOIN bare_events AS other USING (id) WHERE $LAST_HOUR", 60, 'a join on the server');

like($node->sql("EXPLAIN SELECT n FROM bare_events WHERE $LAST_HOUR"), qr/Foreign Scan .* rows=[56]\d /,
	'the estimate is that of the local statistics');
like(
	$node->sql("EXPLAIN (VERBOSE) SELECT n FROM bare_events WHERE $LAST_HOUR ORDER BY snowflake_time(id) DESC LIMIT 3"),
	qr/Remote SQL: .* ORDER BY id DESC NULLS FIRST LIMIT 3/,
	'ORDER BY and LIMIT are sent too');
like(
	$node->sql("EXPLAIN (VERBOSE) SELECT n FROM old_events WHERE snowflake_time(id) > '2025-01-02'"),
	qr/Remote SQL: .*snowflake_time/,
	'a server that was sent the decoder still is, for an index that it may have on it');

$node->sql(<<'SQL');
CREATE TABLE parts (LIKE events) PARTITION BY RANGE (id);
CREATE TABLE parts_new PARTITION OF parts FOR VALUES FROM (snowflake_min('2025-02-01', 'default')) TO (MAXVALUE);
ALTER TABLE parts ATTACH PARTITION old_events FOR VALUES FROM (0) TO (snowflake_min('2025-02-01', 'default'));
SQL
sends_range("SELECT count(*) FROM parts WHERE $LAST_HOUR", 60, 'a foreign partition');
unlike($node->sql('EXPLAIN SELECT n FROM parts WHERE snowflake_time(id) > now()'),
	qr/Foreign Scan/, 'and it is pruned where it is too old');
like(
	$node->sql("EXPLAIN (VERBOSE) SELECT n FROM parts WHERE snowflake_time(id) > '2025-01-02'"),
	qr/Remote SQL: .*snowflake_time/,
	'it too is still sent the decoder');

$node->sql("CREATE FUNCTION idgen_uuid_bound() RETURNS int LANGUAGE plpgsql STABLE AS 'BEGIN RETURN 0; END'");
like(
	$node->sql("EXPLAIN SELECT n FROM bare_events WHERE $LAST_HOUR AND n > idgen_uuid_bound()"),
	qr/Filter: \(n > idgen_uuid_bound\(\)\)/,
	"a function of the user's is not taken for a bound because of its name");

sends_range("SELECT count(*) FROM bare_events WHERE flake_time(v7::flake) < now()", 0, 'a uuid that is read as a flake');

# No operator of idgen's takes a flake and a uuid, so the foreign server needs to see our casts.
$node->sql("CREATE TABLE flakes AS SELECT n::numeric::flake AS id FROM generate_series(1, 9) AS n", db => 'old');
$node->sql(<<'SQL');
CREATE TABLE all_flakes (id flake) PARTITION BY RANGE (id);
CREATE FOREIGN TABLE flakes PARTITION OF all_flakes DEFAULT SERVER old;
SQL
my $NINTH = "(SELECT '00000000-0000-0000-0000-000000000009'::uuid)";
is($node->sql("LOAD 'idgen'; SELECT count(*) FROM $_"), 1, "foreign flakes: $_")
  for "all_flakes WHERE id = $NINTH", "all_flakes WHERE id = ANY (ARRAY[$NINTH])",
  "all_flakes JOIN flakes USING (id) WHERE all_flakes.id = $NINTH";
sends_range('SELECT count(*) FROM flakes WHERE idgen_ulid_time(id) < now()', 9, 'a flake that is read as a uuid');

sends_range("DELETE FROM bare_events WHERE $LAST_HOUR", '', 'DELETE');
is($node->sql('SELECT count(*), max(n) FROM events', db => 'bare'), '10020|10019', 'and removes the last hour');

done_testing();
