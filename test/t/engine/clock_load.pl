
# Bursts, full ticks and waits.

use strict;
use warnings;

use Guarantee qw(@KINDS %POLICIES generate_sql);
use IdgenNode;
use Test::More;
use Time::HiRes qw(time);

my $node = IdgenNode->create('steady');

# Rates are capped, so each kind gets about as many IDs as fill a second.
{
	local $ENV{PGOPTIONS} = $POLICIES{fail};
	my %count = (default => 50_000, js53 => 1000, hazelcast => 1000, flake => 20_000);
	my $script = join "\n",
	  map { 'SELECT count(' . generate_sql($_) . ") FROM generate_series(1, $count{$_});" } @KINDS;

	$node->run_pgbench($script, '--client=16', '--jobs=2', '--transactions=5');
}
is($node->sql("SELECT clock_errors, waits > 0, clock_lead = '0' FROM idgen_status"),
	'0|t|t', 'with both limits at 0, 5 million concurrent calls wait for full ticks and raise nothing');

$node->sql(<<'END');
	SELECT count(snowflake_nextval('hazelcast')) FROM generate_series(1, 64 * 17000);
	CREATE TABLE burst AS
		SELECT snowflake_time(id, 'hazelcast') AS made_at, clock_timestamp() AS clock
		FROM (SELECT snowflake_nextval('hazelcast') AS id FROM generate_series(1, 64 * 500)) AS ids;
END
is($node->sql("SELECT max(made_at - clock) BETWEEN '14 s' AND '15 s' FROM burst"),
	't', 'a hazelcast burst borrows 15 s and no more');
is($node->sql('SELECT count(*) <= 501, max(ids) FROM (SELECT count(*) AS ids FROM burst GROUP BY made_at) AS ticks'),
	't|64', 'and goes on at 64 IDs a millisecond, without error');

like(
	$node->error_of(
		"SET idgen.max_lead = 0; SET idgen.max_wait = '1h'; SET statement_timeout = '100ms';
		 SELECT snowflake_nextval('hazelcast')"),
	qr/57014: canceling statement due to statement timeout/,
	'a wait obeys statement_timeout');
$node->stop('immediate');

$node = IdgenNode->create('unsteady', fake_clock => 1, conf => 'autovacuum = off');
$node->sql('CREATE UNLOGGED TABLE ids (kind text, id numeric, UNIQUE (kind, id))');

my $finish = $node->start_pgbench('INSERT INTO ids VALUES ' . join(', ', map { "('$_', " . generate_sql($_) . ')' } @KINDS),
	'--client=4', '--time=600');
for my $step (1 .. 10)
{
	my $count = $node->sql('SELECT count(*) FROM ids');

	$node->await("SELECT count(*) > $count + 100 FROM ids");
	$node->set_clock(-0.05 * $step);
}
unlike($finish->('stop'), qr/error/i, 'steps of 50 ms under load give no error and no repeat');
$node->restart;    # to be rid of pgbench's backends

# With the clock frozen, a tick of 64 IDs stays full.
my $frozen = int(time) + 100;
my $waiter = $node->session;
my $pid = $waiter->query_safe('SELECT pg_backend_pid()');
my $IS_WAITING = "SELECT wait_event_type = 'Extension' FROM pg_stat_activity WHERE pid = $pid";

$node->freeze_clock($frozen);
$waiter->query_safe(
	"SET idgen.max_lead = 0; SET idgen.max_wait = 0;
	 SELECT snowflake_nextval('hazelcast');
	 SELECT count(snowflake_nextval('hazelcast'))
	 FROM generate_series(1, 63 - snowflake_sequence(snowflake_lastval('hazelcast'), 'hazelcast'))");

$node->send_on($waiter, "SELECT snowflake_nextval('hazelcast')");
$node->await($IS_WAITING);
is($node->sql("SELECT count(*) FROM pg_locks WHERE locktype <> 'virtualxid' AND pid = $pid"),
	0, 'a waiter holds no lock');
$node->sql("SELECT pg_cancel_backend($pid)");
$waiter->query('SELECT 1');
like($waiter->{stderr}, qr/canceling statement due to user request/, 'a wait obeys cancel');
$waiter->{stderr} = '';

$node->send_on($waiter, "SELECT snowflake_nextval('hazelcast')");
$node->await($IS_WAITING);
$node->freeze_clock($frozen + 0.0015);
like($waiter->query_safe("SELECT 'at', snowflake_sequence(snowflake_lastval('hazelcast'), 'hazelcast')"),
	qr/^at[|]0$/m, 'the wait for a full tick ends with the first ID of the next');
$waiter->quit;

done_testing();
