
# Cancel, statement_timeout and lock_timeout while the coordinator is silent.

use strict;
use warnings;

use IdgenCluster qw(point_at draw start_call);
use IdgenNode;
use SilentHost;
use Test::More;

my $node = IdgenNode->create('main', conf => 'idgen.coordinator = hq');
my $silent = SilentHost->new;
my $silent_port = $silent->port;

# The address is in a service file, so that it can change while ranges are kept.
my $services = $node->basedir . '/services';

sub lead_to
{
	my ($host, $port) = @_;

	unlink $services;
	PostgreSQL::Test::Utils::append_to_file($services, "[hq]\nhost=$host\nport=$port\n");
	return;
}

lead_to($node->host, $node->port);
{
	local $ENV{PGSERVICEFILE} = $services;
	$node->restart;
}
point_at($node, $node);
$node->sql(
	"ALTER SERVER hq OPTIONS (DROP host, DROP port, ADD service 'hq');
	 SELECT sequencer_create(name, range_size => 10) FROM unnest('{timed,cancelled,queued}'::text[]) AS name");
draw($node, $_, 5) for qw(timed cancelled queued);
lead_to('127.0.0.1', $silent_port);

sub start_waiting
{
	my ($statement, $wait) = @_;
	my ($pid, $result) = start_call($node, $statement);

	$node->await("SELECT wait_event_type = '$wait' FROM pg_stat_activity WHERE pid = $pid");
	return $pid, $result;
}

my $timed_out = qr/57014: canceling statement due to statement timeout/;
like($node->error_of("SET statement_timeout = '1s'; SELECT sequencer_nextval('timed'), pg_sleep(20)"),
	$timed_out, 'statement_timeout still holds after a prefetch has given up');
like($node->error_of("SET statement_timeout = '200ms'; SELECT sequencer_nextval('empty')"),
	$timed_out, 'it ends a fetch that is connecting');

my ($pid, $result) = start_waiting("SELECT sequencer_nextval('cancelled')", 'Extension');
kill 'INT', $pid;
like($result->(), qr/due to user request/, 'a prefetch that is connecting can be cancelled');

# A stopped backend keeps its turn to fetch for as long as the test needs.
my ($holder, $held) = start_waiting("SELECT count(sequencer_nextval('queued')) FROM generate_series(1, 6)", 'Extension');
END { kill 'CONT', $holder if $holder; }
kill 'STOP', $holder;
is(draw($node, 'queued', 5), '6..10', 'others use up the range while one backend fetches');

like($node->error_of("SET statement_timeout = '200ms'; SELECT sequencer_nextval('queued')"),
	$timed_out, 'statement_timeout ends the wait for that backend');

my ($waiter, $impatient) = start_waiting(
	"SET lock_timeout = '1ms'; SELECT sequencer_nextval('queued'); SELECT 'still ' || current_setting('lock_timeout')",
	'Lock');
$node->await("SELECT now() - query_start > '5.5 s' FROM pg_stat_activity WHERE pid = $waiter");
lead_to($node->host, $node->port);
kill 'INT', $holder;
kill 'CONT', $holder;
undef $holder;
like($held->(), qr/due to user request/, 'a cancel that arrives together with the time limit is not lost');
like($impatient->(), qr/still 1ms.*coordinator "hq" did not answer/s,
	'the wait for a turn ignores lock_timeout, and counts towards the time limit');

is(draw($node, 'queued', 1), '11..11', 'afterwards the sequencer goes on');

done_testing();
