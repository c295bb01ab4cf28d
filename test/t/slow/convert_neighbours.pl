
# An online conversion beside old snapshots, prepared statements, VACUUM FULL and
# logical replication.

use strict;
use warnings;

use Conversion qw(steps_of online_line gexec);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', init => [ allows_streaming => 'logical' ], conf => 'fsync = off');

sub create_table
{
	my ($server, $table, $rows) = @_;

	$server->sql("CREATE TABLE $table (id serial PRIMARY KEY, n int); INSERT INTO $table (n) SELECT generate_series(1, $rows)");
	return;
}

sub await_event
{
	my ($event) = @_;

	$node->await("SELECT count(*) > 0 FROM pg_stat_activity WHERE query LIKE 'CALL%' AND wait_event = '$event'");
	return;
}

# Without an index to build, nothing but the swap waits for a snapshot from before the filling.
$node->sql('CREATE TABLE plain (id serial); INSERT INTO plain SELECT generate_series(1, 100)');
my ($reader, $converter) = map { $node->session } 1 .. 2;
$reader->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT');
my @steps = steps_of($node, online_line(q{'plain', 'id'}));
$node->sql($_) for @steps[ 0, 1 ];
$node->send_on($converter, $steps[2] =~ s/;$//r);
$node->await(q{SELECT count(*) > 0 FROM pg_stat_activity WHERE query LIKE 'CALL%' AND (wait_event = 'PgSleep' OR state = 'idle')});
is($reader->query_safe('SELECT sum(id) FROM plain; COMMIT'), 5050, 'an old snapshot never sees rows without their keys');
$converter->query_safe('SELECT');
is($node->sql('SELECT pg_typeof(id), sum(id) FROM plain GROUP BY 1'), 'bigint|5050', 'and the swap follows once it has ended');

create_table($node, 'prepared', 1);
$reader->query_safe('PREPARE keys AS SELECT id FROM prepared; PREPARE others AS SELECT n FROM prepared WHERE id = $1');
is(gexec($node, online_line(q{'prepared', 'id'})), '', 'a table with prepared statements converts');
is($reader->query_safe('EXECUTE others (1)'), 1, 'one that does not return the key goes on working');
$reader->query('EXECUTE keys');
is(($reader->query('\echo :LAST_ERROR_SQLSTATE'))[0], '0A000', 'one that does has to be prepared again');
$reader->quit;

# VACUUM FULL moves unfilled rows to pages that the filling has passed.
create_table($node, 'moved', 5000);
$node->sql('DELETE FROM moved WHERE id < 4000');
@steps = steps_of($node, online_line(q{'moved', 'id', batch_size => 100}));
$node->sql($steps[0]);
my ($holder, $vacuum) = map { $node->session } 1 .. 2;
$holder->query_safe('BEGIN; SELECT FROM moved WHERE id = 4500 FOR UPDATE');
$node->send_on($converter, $steps[1]);
await_event('transactionid');
$node->send_on($vacuum, 'VACUUM FULL moved');
$node->await(q{SELECT count(*) > 0 FROM pg_locks WHERE relation = 'moved'::regclass AND NOT granted});
$holder->query_safe('COMMIT');
is(($converter->query('\echo :LAST_ERROR_SQLSTATE'))[0], '23514', 'rows that the filling missed fail its validation');
$node->sql($steps[2]);
like($node->error_of($steps[3]), qr/before phase "fill" has finished/, 'so the swap refuses to run');
is(gexec($node, online_line(q{'moved', 'id'})), '', 'the same line fills them');
is($node->sql('SELECT count(*) FROM moved WHERE id = n'), 1001, 'and no key is lost');
$_->quit for $holder, $vacuum, $converter;

my $subscriber = IdgenNode->create('subscriber', conf => 'fsync = off');
create_table($node, $_, 1000) for 'sent', 'received';
create_table($subscriber, $_, 0) for 'sent', 'received';
$node->sql('CREATE PUBLICATION everything FOR TABLE sent, received');
$subscriber->sql("CREATE SUBSCRIPTION everything CONNECTION '" . $node->connstr . " dbname=postgres' PUBLICATION everything");
$subscriber->wait_for_subscription_sync($node, 'everything');

sub replicates
{
	my ($table, $name) = @_;
	my $rows = "SELECT count(*), sum(id::numeric * n) FROM $table";

	$node->sql("INSERT INTO $table (n) VALUES (7); UPDATE $table SET id = -id WHERE n = 10; DELETE FROM $table WHERE id = (SELECT min(abs(id)) FROM $table)");
	$node->wait_for_catchup('everything');
	is($subscriber->sql($rows), $node->sql($rows), $name);
	return;
}

for my $step (steps_of($subscriber, online_line(q{'received', 'id'})))
{
	$subscriber->sql($step);
	replicates('received', "a subscriber's table follows its publisher while it is converted");
}

$node->sql('ALTER TABLE sent REPLICA IDENTITY FULL');
like(gexec($node, online_line(q{'sent', 'id'})), qr/no index identifies its rows/, 'a published table needs a key');
$node->sql('ALTER TABLE sent REPLICA IDENTITY DEFAULT');
my ($there, $here) = gexec($node, online_line(q{'sent', 'id'})) =~ /On each subscriber, run: (.*;) Then run (.*) here/;
ok($there, 'and is refused with the steps for its subscribers');
$subscriber->sql($there);
for my $step (steps_of($node, "$here; " . online_line(q{'sent', 'id'})))
{
	$node->sql($step);
	replicates('sent', 'after which they follow the conversion');
}
$subscriber->sql('ALTER TABLE sent DROP COLUMN idgen_new_id');
replicates('sent', 'and can drop the twin');

done_testing();
