
# An old snapshot still reads a partition that is being detached, so the guard
# against PostgreSQL's pruning bugs must still see that partition's key.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => 'timezone = UTC');

$node->sql(<<'SQL');
CREATE FUNCTION day(n int) RETURNS bigint RETURN snowflake_min(timestamptz '2025-01-01' + n * interval '1 day', 'default');
CREATE TABLE events (id bigint) PARTITION BY RANGE (id);
CREATE TABLE events_all PARTITION OF events FOR VALUES FROM (MINVALUE) TO (MAXVALUE) PARTITION BY RANGE (id);
CREATE TABLE events_days PARTITION OF events_all FOR VALUES FROM (day(2)) TO (day(5));
CREATE TABLE events_rest PARTITION OF events_all DEFAULT;
INSERT INTO events SELECT day(generate_series(0, 7));
CREATE TABLE others (id bigint) PARTITION BY RANGE (id);
CREATE TABLE others_all PARTITION OF others DEFAULT PARTITION BY HASH (id);
CREATE TABLE others_only PARTITION OF others_all FOR VALUES WITH (MODULUS 1, REMAINDER 0);
SQL

my ($reader, $detacher) = map { $node->session } 1 .. 2;
$reader->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE events');
$node->send_on($detacher, 'ALTER TABLE events DETACH PARTITION events_all CONCURRENTLY');
$node->await('SELECT bool_or(inhdetachpending) FROM pg_inherits');

my $EITHER = "snowflake_time(id) = '2025-01-04' OR snowflake_time(id) > '2025-01-07'";
for my $table (qw(events events_all))
{
	my $query = "SELECT count(*) FROM $table WHERE $EITHER";

	is($reader->query_safe($query), 2, "$table: no row is lost");
	like($reader->query_safe("EXPLAIN $query"), qr/snowflake_time/, "$table: the comparison is left as written");
}
like($node->sql("EXPLAIN SELECT FROM others WHERE $EITHER"), qr/id >= /, 'another table still gets its range');
$_->quit for $reader, $detacher;

done_testing();
