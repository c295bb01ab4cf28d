
# Column defaults and time comparisons on Citus's tables.

use strict;
use warnings;

use CitusCluster qw(create_citus);
use Test::More;

# Citus replaces the planner hook of a library that is loaded before it.
my ($coordinator, @workers) = create_citus(conf => "timezone = UTC\nshared_preload_libraries = 'idgen, citus'");
my $LAST_HOUR = "snowflake_time(id) >= now() - (now() - '2025-01-07 23:00')";

$coordinator->sql(<<'SQL');
CREATE TABLE orders (id bigint DEFAULT snowflake_generate('js53'), wide flake DEFAULT flake_generate(), v7 uuid DEFAULT uuid_v7(), n int);
CREATE TABLE by_tenant (LIKE orders INCLUDING ALL);
CREATE TABLE everywhere (LIKE orders INCLUDING ALL);
SELECT create_distributed_table('orders', 'id'), create_distributed_table('by_tenant', 'n'), create_reference_table('everywhere');
SQL
for my $table (qw(orders by_tenant everywhere))
{
	is( $coordinator->error_of(<<"SQL"), '', "$table takes INSERT and COPY with idgen's defaults");
INSERT INTO $table (n) VALUES (1);
INSERT INTO $table (n) VALUES (2), (3);
COPY (INSERT INTO $table (n) VALUES (4) RETURNING n) TO STDOUT;
COPY $table (n) FROM STDIN;
5
\\.
SQL
	is($coordinator->sql("SELECT count(DISTINCT id), count(DISTINCT wide), count(DISTINCT v7) FROM $table"),
		'5|5|5', 'and each row has its own IDs');
}
is($coordinator->error_of("COPY (SELECT uuid_v7() FROM by_tenant WHERE $_) TO STDOUT"), '', "COPY TO works with $_")
  for 'n = 1', 'v7 < uuid_v7()';
like($coordinator->error_of('SET idgen.check_layouts = error; DELETE FROM orders WHERE snowflake_time(id) < now()'),
	qr/22023: column "id" of "orders" has layout "js53"/, 'a wrong layout is noticed');

# One row a minute for a week.
$coordinator->sql(<<'SQL');
CREATE TABLE local_events (id bigint PRIMARY KEY, wide flake, v7 uuid, n int);
CREATE INDEX ON local_events (wide);
CREATE INDEX ON local_events (v7);
INSERT INTO local_events SELECT snowflake_make(at, 1, 0), flake_min(at), uuid_v7_min(at), n
FROM generate_series(0, 10079) AS n, LATERAL (SELECT timestamptz '2025-01-01' + n * interval '1 minute') AS times (at);
CREATE TABLE events (LIKE local_events INCLUDING ALL);
CREATE TABLE parts (LIKE local_events INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE parts_1 PARTITION OF parts FOR VALUES FROM (MINVALUE) TO (snowflake_min('2025-01-04', 'default'));
CREATE TABLE parts_2 PARTITION OF parts FOR VALUES FROM (snowflake_min('2025-01-04', 'default')) TO (MAXVALUE);
SELECT create_distributed_table('events', 'id'), create_distributed_table('parts', 'id');
INSERT INTO events TABLE local_events;
INSERT INTO parts TABLE local_events;
ANALYZE local_events, events, parts;
SQL

sub uses_index
{
	my ($query, $result, $name) = @_;

	like($coordinator->sql("EXPLAIN $query"), qr/Index Cond: \(+(id|wide|v7) [<>]?= /, "$name uses the index");
	is($coordinator->sql($query), $result, "$name finds its rows");
	return;
}

uses_index("SELECT count(n) FROM local_events WHERE $LAST_HOUR", 60, 'a local table');
uses_index("SELECT count(n) FROM events WHERE $LAST_HOUR", 60, 'a distributed table');
uses_index("SELECT count(n) FROM parts WHERE $LAST_HOUR", 60, 'a partitioned one');
uses_index("SELECT count(n) FROM events WHERE flake_time(wide) < '2025-01-01 01:00'", 60, 'a flake');
uses_index("SELECT count(n) FROM events WHERE uuid_v7_time(v7) <= date '2025-01-01'", 1, 'version 7');
uses_index("SELECT n FROM events WHERE wide = flake_min('2025-01-02')::uuid", 1440, 'a flake beside a uuid');
uses_index("SELECT n FROM events WHERE $LAST_HOUR ORDER BY snowflake_time(id) DESC LIMIT 1", 10_079, 'ORDER BY');
uses_index("SELECT count(n) FROM events WHERE snowflake_time(id)::date = '2025-01-08'", 0, '::date');
uses_index("SELECT count(n) FROM parts WHERE date_trunc('hour', snowflake_time(id)) = '2025-01-02'", 60, 'date_trunc');
uses_index('SELECT min(snowflake_time(id)) FROM events', '2025-01-01 00:00:00+00', 'min');
uses_index('SELECT max(snowflake_time(id)) FROM parts', '2025-01-07 23:59:00+00', 'max');
uses_index("SELECT n FROM events WHERE (snowflake_time(id), id) < ('2025-01-02', 0) ORDER BY snowflake_time(id) DESC, id DESC LIMIT 1",
	1439, 'the next page');
uses_index("SELECT count(*) FROM events JOIN parts USING (id) WHERE $LAST_HOUR", 60, 'a join');
uses_index("SELECT count(*) FROM events JOIN local_events USING (id) WHERE $LAST_HOUR", 60, 'a join with a local table');
uses_index("SELECT count(n) FROM (TABLE events UNION ALL TABLE parts) AS both_tables WHERE $LAST_HOUR", 120, 'UNION ALL');
is($coordinator->sql("SELECT count(n) FROM (TABLE events UNION ALL TABLE local_events) AS both_tables WHERE $LAST_HOUR"),
	120, 'UNION ALL with a local table finds its rows');
$coordinator->sql(<<'SQL');
CREATE TABLE local_parts (LIKE local_events INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE local_parts_all PARTITION OF local_parts DEFAULT;
INSERT INTO local_parts TABLE local_events;
SQL
is($coordinator->sql("SELECT count(*) FROM local_parts JOIN events USING (id) WHERE $LAST_HOUR"), 60, 'and so does a join with a local partitioned one');
like($coordinator->sql("EXPLAIN SELECT n FROM parts WHERE $LAST_HOUR"), qr/Subplans Removed: 1/, "a shard's partitions are pruned");
unlike($coordinator->sql("EXPLAIN (VERBOSE) SELECT n FROM events WHERE $LAST_HOUR"),
	qr/Query: .*idgen_snowflake_bound/, 'the workers are sent the comparison as it was written');

is($workers[0]->sql("SELECT count(*) FROM events WHERE $LAST_HOUR"), 60, 'a worker can be asked too');
$coordinator->sql("DELETE FROM events WHERE $LAST_HOUR");
is($coordinator->sql('SELECT count(*), max(n) FROM events'), '10020|10019', 'DELETE removes the last hour');

done_testing();
