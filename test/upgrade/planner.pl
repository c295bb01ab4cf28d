
# Between installing the files and ALTER EXTENSION UPDATE, this library plans with an old catalog.

use strict;
use warnings;

use IdgenNode;
use Release qw(@RELEASES install_old install_new);
use Test::More;

# Each query, with its result. A serial key has no time.
my %QUERIES = (
	"SELECT count(n) FROM events WHERE snowflake_time(id) < '2025-01-01 01:00'" => 60,
	"SELECT count(n) FROM events WHERE snowflake_time(id) >= timestamp '2025-01-07 23:00'" => 60,
	"SELECT count(n) FROM events WHERE date_trunc('hour', snowflake_time(id)) = '2025-01-02'" => 60,
	'SELECT min(snowflake_time(id)) FROM events' => '2025-01-01 00:00:00+00');

# Checks the results, and returns how many of the queries use the index.
sub count_indexed
{
	my ($node, $name) = @_;

	is($node->sql($_), $QUERIES{$_}, "$name: $_") for sort keys %QUERIES;
	return scalar grep { $node->sql("EXPLAIN $_") =~ /Index Cond/ } keys %QUERIES;
}

for my $release (@RELEASES)
{
	install_old($release);
	my $node = IdgenNode->create("from_$release", conf => 'timezone = UTC');
	$node->sql(<<'SQL');
CREATE TABLE events (id bigint PRIMARY KEY, n int) PARTITION BY RANGE (id);
CREATE TABLE events_old PARTITION OF events FOR VALUES FROM (MINVALUE) TO (snowflake_min('2025-01-04', 'default'));
CREATE TABLE events_new PARTITION OF events FOR VALUES FROM (snowflake_min('2025-01-04', 'default')) TO (MAXVALUE);
INSERT INTO events SELECT snowflake_make(timestamptz '2025-01-01' + n * interval '1 minute', 1, 0), n FROM generate_series(0, 10079) AS n;
INSERT INTO events VALUES (1, -1), (-1, -1);
ANALYZE events;
SQL

	install_new();
	$node->restart;
	is(count_indexed($node, "catalog $release"), $release eq '1.0' ? 0 : 3, "catalog $release: its functions serve what they can");
	$node->sql('ALTER EXTENSION idgen UPDATE');
	is(count_indexed($node, "updated from $release"), 4, "updated from $release: all use the index");
	$node->stop;
}

done_testing();
