
# Where ticks begin: spread evenly, at a fixed distance between two servers, and
# at no cost to the rate or to blocks.

use strict;
use warnings;

use IdgenNode;
use List::Util qw(uniq);
use Test::More;

my @nodes = map { IdgenNode->create($_, fake_clock => 1, conf => 'autovacuum = off') } qw(one two);
my ($node) = @nodes;
my $now = time + 100;

# A layout's first sequence number in each of so many milliseconds. An advance
# opens a new one, and leaves the one before it looking full, as a restart does.
sub first_sequences
{
	my ($server, $ticks, $layout) = @_;

	$server->freeze_clock($now);
	return split /\n/, $server->sql(
		"SELECT snowflake_sequence(snowflake_generate('$layout'), '$layout')
		 FROM (SELECT idgen_advance(now() + n * interval '2 ms') FROM generate_series(1, $ticks) AS n) AS ticks");
}

# Some class stays empty with a chance of 16 * (15/16)^1000.
my ($ones, $twos) = map { [ first_sequences($_, 1000, 'default') ] } @nodes;
is(scalar(uniq map { $_ % 16 } @$ones), 16, 'IDs of different ticks fall in every class modulo 16');
is(scalar(grep { $_ >= 2048 } @$ones), 0, 'a tick begins in its lower half');
is(scalar(uniq map { ($ones->[$_] - $twos->[$_]) % 2048 } 0 .. 999), 1, 'two servers keep one distance');

# The same distance at four starts of a server has a chance of 2^-57.
my @distances;
while (uniq(@distances) < 2 && @distances < 4)
{
	$nodes[1]->restart if @distances;
	$now += 100;
	my ($one, $two) = map { first_sequences($_, 1, 'time=41,worker=1,sequence=20') } @nodes;
	push @distances, ($one - $two) % 2**19;
}
cmp_ok(scalar(uniq @distances), '>', 1, 'which changes when one of them restarts');
$nodes[1]->stop('immediate');

$node->freeze_clock($now += 200);
for my $layout ('hazelcast', 'sonyflake', 'time=41,worker=10,sequence=1', 'time=41,sequence=2,worker=10,tick=100ms')
{
	is( $node->sql(
			"WITH ids AS (SELECT n, snowflake_generate('$layout') AS id FROM generate_series(1, 550) AS n),
			 ticks AS (
				SELECT count(*), row_number() OVER (ORDER BY min(n)) AS tick, count(*) OVER () AS ticks
				FROM ids GROUP BY snowflake_time(id, '$layout'))
			 SELECT (SELECT bool_and(rises) FROM (SELECT id > lag(id) OVER (ORDER BY n) AS rises FROM ids) AS pairs),
				bool_and(count = max_sequence + 1)
			 FROM ticks, (SELECT max(snowflake_sequence(id, '$layout')) AS max_sequence FROM ids) AS widest
			 WHERE tick BETWEEN 2 AND ticks - 1"),
		't|t',
		"$layout: a burst rises, and fills every tick after its first");
}

# In a fresh tick, blocks of every size from 1 to a whole tick, and an ID after each.
my $SMALL = 'time=41,worker=10,sequence=6';
$node->freeze_clock($now += 100);
is( $node->sql(
		"SELECT bool_and(snowflake_time(first + size - 1, '$SMALL') = snowflake_time(first, '$SMALL')
				AND snowflake_worker(first + size - 1, '$SMALL') = 1), bool_and(next >= first + size)
		 FROM (SELECT size, idgen_advance(now() + n * interval '4 ms'), snowflake_reserve(size, '$SMALL') AS first,
				snowflake_generate('$SMALL') AS next
			FROM generate_series(0, 639) AS n, LATERAL (SELECT 1 + n % 64) AS sizes (size)) AS blocks"),
	't|t',
	'a block fits its tick, and the next ID lies beyond it');

done_testing();
