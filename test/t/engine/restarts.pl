
# Restarts and crashes, each with the clock set back.

use strict;
use warnings;

use Guarantee qw(%POLICIES ids_sql parse_ids take_ids lead_of newest_time ids_rise set_clock_before);
use IdgenNode;
use Test::More;
use Time::HiRes qw(time);

# Nothing but idgen's own flush may get an uncommitted reservation to disk.
my $node = IdgenNode->create(
	'main',
	fake_clock => 1,
	conf => "restart_after_crash = on\nautovacuum = off\nwal_writer_delay = 10s\nbgwriter_lru_maxpages = 0");
my $ids = take_ids($node);

# IDs from a transaction that is still open, and beyond any earlier reservation.
sub uncommitted_ids
{
	my $session = $node->session;

	set_clock_before($node, $ids, -60);
	return ($session, parse_ids($session->query_safe('BEGIN; ' . ids_sql())));
}

for my $preload ('', 'idgen')
{
	my $mode = $preload ? 'preloaded' : 'not preloaded';
	my $session;

	$node->configure("shared_preload_libraries = '$preload'");
	$node->stop;
	set_clock_before($node, $ids);
	$node->start;
	$ids = ids_rise($ids, take_ids($node), "$mode, clean restart");

	($session, $ids) = uncommitted_ids();
	$node->stop('immediate');
	$session->{run}->kill_kill;
	set_clock_before($node, $ids);
	$node->start;
	$ids = ids_rise($ids, take_ids($node), "$mode, immediate stop before commit");

	($session, $ids) = uncommitted_ids();
	$node->crash_backend;
	$session->{run}->kill_kill;
	set_clock_before($node, $ids);
	$ids = ids_rise($ids, take_ids($node), "$mode, killed backend");
}

# A burst runs past the second that a renewal normally reserves.
$node->freeze_clock(newest_time($ids) + 60);
$node->sql("SELECT count(snowflake_nextval('time=41,worker=10,sequence=1')) FROM generate_series(1, 10000)");
my $last = $node->sql("SELECT snowflake_nextval('time=41,worker=10,sequence=1')");
$node->stop('immediate');
$node->start;
cmp_ok($node->sql("SELECT snowflake_nextval('time=41,worker=10,sequence=1')"),
	'>', $last, 'IDs that borrowed 5 s are covered too');

# One call inherits the reservation, and that must bind all other counters.
$ids = take_ids($node);
$node->stop('immediate');
set_clock_before($node, $ids);
$node->start;
$node->sql("SELECT snowflake_nextval('sonyflake')");
$ids = ids_rise($ids, take_ids($node), 'restart, then first use of another layout');

# With the clock right, a restart leaves the reservation up to 1 s ahead.
for my $first ('fail', 'borrow')
{
	my $frozen = int(newest_time($ids)) + 60.5;

	$node->freeze_clock($frozen);
	$ids = take_ids($node);
	$node->restart;
	$node->sql('SELECT snowflake_nextval()') if $first eq 'borrow';

	my $session = $node->session;
	$session->query_safe('SET idgen.max_lead = 0; SET idgen.max_wait = 0');
	$node->set_clock($frozen - time);
	$ids = ids_rise($ids, parse_ids($session->query_safe(ids_sql())), "both limits 0, first caller: $first");
	cmp_ok(lead_of($ids), '<=', 0, 'it has waited for the reservation to pass');
	$session->quit;
}

$node->stop;
set_clock_before($node, $ids, 8 * 3600);
$node->start;
like(
	$node->error_of('SELECT snowflake_nextval()', options => $POLICIES{$_}),
	qr/ID001: the clock is 0[78]:\S+ behind this database's reservation/,
	"$_: a restart with the clock 8 hours back fails") for sort keys %POLICIES;
set_clock_before($node, $ids, -2);
ids_rise($ids, take_ids($node), 'and recovers once the clock is corrected');

done_testing();
