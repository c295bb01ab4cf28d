
# A coordinator that is down, or hangs.

use strict;
use warnings;

use IdgenCluster qw(create_member draw start_call);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $hq = IdgenNode->create('hq', conf => 'synchronous_commit = local', init => [ allows_streaming => 1 ]);
my $node = create_member('node', $hq);
$hq->sql("SELECT sequencer_create(name, range_size => 100) FROM unnest('{down,early,empty,frozen,hurried,halted,unsynced}'::text[]) AS name");

sub next_of { my ($name) = @_; return "SELECT sequencer_nextval('$name')"; }

is(draw($node, 'down', 1), '1..1', 'a node holds a range');
$hq->stop('immediate');
is(draw($node, 'down', 99), '2..100', 'it serves all of it while the coordinator is down');
is(scalar(() = slurp_file($node->logfile) =~ /could not fetch the next range/g), 1, 'and tries only once meanwhile');
like(
	$node->error_of(next_of('down')),
	qr/08001: could not connect to coordinator "hq".*HINT:  Check that it is running/s,
	'then it fails with a hint');
$hq->start;
is(draw($node, 'down', 1), '101..101', 'and recovers by itself');

# With a synchronous standby that never comes, a grant hangs in its commit.
sub hang_commits
{
	my ($standby) = @_;

	$hq->configure("synchronous_standby_names = '$standby'");
	$hq->restart;
	return;
}

sub await_fetch
{
	my ($pid, $granted) = @_;

	$node->await(
		"SELECT count(*) = 1 FROM pg_locks
		 WHERE pid = $pid AND locktype = 'page' AND relation = 'pg_foreign_server'::regclass AND granted = $granted");
	return;
}

sub start_stuck_fetch
{
	my ($name) = @_;
	my ($pid, $result) = start_call($node, next_of($name));

	await_fetch($pid, 'true');
	return $pid, $result;
}

is(draw($node, 'early', 50), '1..50', 'half a range is gone');
draw($node, $_, 50) for qw(hurried halted);
hang_commits('absent');

my ($prefetcher, $prefetched) = start_stuck_fetch('early');
is(draw($node, 'early', 10), '51..60', 'others carry on while one backend waits for the next range');

my ($fetcher, $fetched) = start_stuck_fetch('empty');
my ($waiter, $waited) = start_call($node, next_of('empty'));
await_fetch($waiter, 'false');
kill 'INT', $waiter;
like($waited->(), qr/due to user request/, 'the wait for another backend\'s fetch can be cancelled');
is(draw($node, 'hurried', 1, options => '-c statement_timeout=4900'),
	'51..51', 'a prefetch gives up before statement_timeout would end its caller');
like($fetched->(), qr/coordinator "hq" did not answer.*5 seconds/s, 'a grant that is not committed times out');
is($prefetched->(), "61\n", 'a prefetch that times out fails no caller');

($fetcher, $fetched) = start_stuck_fetch('frozen');
kill 'INT', $fetcher;
like($fetched->(), qr/due to user request/, 'the wait for an answer can be cancelled');
($prefetcher, $prefetched) = start_stuck_fetch('halted');
kill 'INT', $prefetcher;
like($prefetched->(), qr/due to user request/, 'a prefetch does not swallow a cancel');

# The coordinator reports such a commit as a success, and here would not even send its warning.
$hq->sql("SET synchronous_commit = local; ALTER DATABASE postgres SET client_min_messages = error");
my $hanging = $hq->sql("SELECT array_agg(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
my $waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND pid <> ALL ('$hanging')";
($fetcher, $fetched) = start_call($node, next_of('unsynced'));
$hq->await("SELECT bool_or(pg_cancel_backend(pid)) $waiting");
like($fetched->(), qr/broke off the request.*synchronous standby/s, 'a cancelled wait for the standby is no grant');

hang_commits('');
is(draw($node, 'early', 39), '62..100', 'the rest of that range was kept');
is(draw($node, 'early', 1), '201..201', 'and the grant that came too late is a gap');

# The coordinator's kernel accepts the connection, and nothing more happens.
my ($postmaster) = slurp_file($hq->data_dir . '/postmaster.pid') =~ /^(\d+)/;
END { kill 'CONT', $postmaster if $postmaster; }
is(draw($node, 'down', 49), '102..150', 'half of another range is gone');
kill 'STOP', $postmaster;

my ($victim, $died) = start_stuck_fetch('frozen');
kill 'TERM', $victim;
($fetcher, $fetched) = start_stuck_fetch('empty');
($waiter, $waited) = start_call($node, next_of('empty'));
($prefetcher, $prefetched) = start_stuck_fetch('down');
kill 'INT', $prefetcher;

my $gave_up = qr/coordinator "hq" did not answer/;
like($fetched->(), $gave_up, 'a connection that is never answered times out');
like($waited->(), $gave_up, 'also for a backend that queued for its turn');
like($prefetched->(), qr/due to user request/, 'a cancel while connecting takes effect');
like($died->(), qr/terminating connection/, 'a backend can be terminated in mid-fetch');

kill 'CONT', $postmaster;
undef $postmaster;
like(draw($node, 'frozen', 1), qr/^(10)?1\.\./, 'and then blocks nobody');

done_testing();
