
# idgen_reset() in one database, again and again, while another is busy.

use strict;
use warnings;

use IdgenNode;
use Test::More;

# With two IDs a millisecond, the busy database is soon minutes ahead of the
# clock, so that every reset lowers its counter.
my $NARROW = 'time=41,worker=10,sequence=1';
my $node = IdgenNode->create('main', conf => "idgen.max_lead = '20d'");

$node->sql('CREATE DATABASE busy TEMPLATE postgres', db => 'template1');
$node->sql('CREATE UNLOGGED TABLE rounds (first bigint, last bigint, out_of_order bigint)', db => 'busy');

my $stop_drawing = $node->start_pgbench(<<"END", '--time=600', 'busy');
	INSERT INTO rounds
	SELECT min(id), max(id), count(*) FILTER (WHERE id <= previous)
	FROM (
		SELECT id, lag(id) OVER () AS previous
		FROM (SELECT snowflake_nextval('$NARROW') AS id FROM generate_series(1, 20000) OFFSET 0) AS ids) AS pairs
END
$node->await("SELECT clock_lead > '10 s' FROM idgen_status");

my $resets = $node->sql(<<'END');
	SET log_min_messages = fatal;
	SELECT count(*) FILTER (WHERE (idgen_reset(false)).repeat_since IS NOT NULL), count(pg_sleep(0.001))
	FROM generate_series(1, 1000)
END
my $rounds = $node->sql('SELECT count(*) FROM rounds', db => 'busy');
$node->await("SELECT count(*) > $rounds FROM rounds", db => 'busy');
unlike($stop_drawing->('stop'), qr/error/i, 'the busy database sees no error');

cmp_ok((split /[|]/, $resets)[0], '>', 10, 'many resets lowered the counters');
is( $node->sql(
		'SELECT sum(out_of_order), count(*) FILTER (WHERE first <= previous)
		 FROM (SELECT *, lag(last) OVER (ORDER BY ctid) AS previous FROM rounds) AS pairs',
		db => 'busy'),
	'0|0',
	'and its IDs rise throughout');

done_testing();
