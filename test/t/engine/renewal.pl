
# Two backends renewing at once.
#
# A backend's first setval() reads pg_sequence. Locking that catalog therefore
# holds a new backend after it has chosen a value and before it writes it.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', fake_clock => 1, conf => 'autovacuum = off');
my ($slow, $fast, $locker) = map { $node->session } 1 .. 3;
my $frozen = time + 100;

sub start_call
{
	my ($session, $layout) = @_;
	my $pid = $session->query_safe('SELECT pg_backend_pid()');

	$node->send_on($session, "SELECT snowflake_nextval('$layout')");
	$node->await(
		"SELECT query ~ 'nextval' AND (wait_event_type = 'Lock' OR state = 'idle') FROM pg_stat_activity WHERE pid = $pid");
	return;
}

$node->freeze_clock($frozen);
$fast->query_safe('SELECT snowflake_nextval()');
$locker->query_safe('BEGIN; LOCK pg_sequence');

$node->freeze_clock($frozen + 0.95);
start_call($slow, 'sonyflake');
is($node->sql('SELECT count(*) FROM pg_locks WHERE NOT granted'), 1, 'one backend is renewing early');
is($fast->query_safe('SELECT count(snowflake_nextval()) FROM generate_series(1, 100000)'),
	100_000, 'another carries on meanwhile');

# The clock returns, or the slow backend would mend its own mistake.
$node->freeze_clock($frozen + 10);
start_call($fast, 'default');
$node->freeze_clock($frozen + 0.95);
$locker->query_safe('COMMIT');
$slow->query_safe('SELECT 1');
like($fast->query_safe("SELECT 'covered', reserved_until > snowflake_time(snowflake_lastval()) FROM idgen_status"),
	qr/^covered[|]t$/m, 'a slow renewal does not overwrite a later one');

$_->quit for $slow, $fast, $locker;
done_testing();
