
# idgen_portable.sql repeats no committed ID: with 8 clients at once, beside a long
# transaction, and through crashes, clock steps and cancels.

use strict;
use warnings;

use IPC::Run;
use PortableNode;
use PostgreSQL::Test::Utils qw(append_to_file slurp_file);
use Test::More;
use Time::HiRes qw(sleep time);

my $node = PortableNode->create(
	'main',
	fake_clock => 1,
	conf => "max_connections = 30\nautovacuum = off\nwal_writer_delay = 10s",
	init => [ allows_streaming => 1 ]);

# "narrow" needs a new tick for every fourth ID, and shares its counter with "default".
my %LAYOUTS = (default => 'default', js53 => 'js53', sonyflake => 'sonyflake', narrow => 'time=41,sequence=2');
my @COLUMNS = map { "${_}_id" } sort keys %LAYOUTS;
my $INSERT = 'INSERT INTO ids SELECT FROM generate_series(1, 5);';
my $LOCKS = q{FROM pg_locks WHERE relation = 'idgen_portable_lock'::regclass};

# With a set worker, only the counters keep IDs apart.
$node->sql('CALL idgen_portable_configure(worker_id => 0)');
$node->sql('CREATE TABLE ids (n bigserial, pid integer DEFAULT pg_backend_pid(), '
	  . join(', ', map { "${_}_id bigint DEFAULT snowflake_nextval('$LAYOUTS{$_}')" } sort keys %LAYOUTS) . ')');

sub newest
{
	return $node->sql('SELECT coalesce(max(n), 0) FROM ids');
}

# Of the rows after $since there are some, and they are above all before them. No ID is
# there twice, and each client's rise.
sub ids_hold
{
	my ($since, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
	is($node->sql(<<"END"), '0|0|t', "$name: $_") for @COLUMNS;
		SELECT count(*) - count(DISTINCT $_), count(*) FILTER (WHERE $_ <= previous),
			min($_) FILTER (WHERE n > $since) > coalesce(max($_) FILTER (WHERE n <= $since), 0)
		FROM (SELECT *, lag($_) OVER (PARTITION BY pid ORDER BY n) AS previous FROM ids) AS pairs
END
	return;
}

sub start_clients
{
	my (@arguments) = @_;
	return $node->start_pgbench($INSERT, '--client=8', '--jobs=2', '--protocol=prepared', '-U', 'owner', @arguments, 'app');
}

# Puts the clock that many seconds before the newest tick.
sub set_clock_behind
{
	my ($seconds) = @_;

	$node->set_clock($node->sql('SELECT max(tick * tick_ms) / 1000.0 FROM idgen_portable_ticks') - $seconds - time);
	return;
}

# One more client keeps its transaction open, having begun ticks in it.
my $idle = $node->owner_session;
$idle->query_safe("BEGIN; $INSERT");
{
	local $ENV{PGOPTIONS} = '-c lock_timeout=60s';
	start_clients('--transactions=200')->();
}
is($node->sql('SELECT count(*), count(DISTINCT pid) FROM ids'), '8000|8', '8 clients finish beside an open transaction');
$idle->query_safe('COMMIT');
$idle->quit;
ids_hold(0, '8 clients');

my $mark = newest();
set_clock_behind(0);
$node->sql('ALTER SEQUENCE idgen_portable_counter_1ms CACHE 3');
start_clients('--transactions=40')->();
$node->sql('ALTER SEQUENCE idgen_portable_counter_1ms CACHE 1 RESTART');
ids_hold($mark, 'a counter that was given a cache');

for my $round (1 .. 3)
{
	$mark = newest();
	set_clock_behind(0);
	my $clients = start_clients('--time=60');
	$node->await("SELECT max(n) > $mark + 500 FROM ids", db => 'app');
	$node->stop('immediate');
	$clients->(1);
	$node->start;
	$mark = newest();
	set_clock_behind(5);
	$node->sql($INSERT);
	ids_hold($mark, "crash $round, with the clock set back");
}

my $past = $node->sql(q{SELECT ahead FROM (SELECT now() + '12 s' AS ahead) AS times, idgen_advance(ahead)});
$node->stop('immediate');
$node->start;
is($node->sql("SELECT snowflake_time(snowflake_nextval()) > '$past' AND snowflake_time(snowflake_nextval('js53'), 'js53') > '$past'"),
	't', 'idgen_advance() outlasts a crash');

$mark = newest();
set_clock_behind(0);
my $clients = start_clients('--time=4');
for my $seconds (2, -3, 8, 0.05, 5)
{
	sleep 0.5;
	set_clock_behind($seconds);
}
$clients->(1);
$node->await(q{SELECT count(*) = 0 FROM pg_stat_activity WHERE query LIKE 'INSERT%' AND state = 'active'});
ids_hold($mark, 'clock steps under load');

$mark = newest();
set_clock_behind(16);
$node->sql($INSERT);
ids_hold($mark, 'a step just beyond the lead is waited out');

set_clock_behind(8 * 3600);
is($node->state_of($INSERT), 'ID001', 'a step of 8 hours is an error');
$node->sql(q{SELECT setval('idgen_portable_counter_1ms', tick | (2097148::bigint << 42)) FROM idgen_portable_ticks WHERE tick_ms = 1});
is($node->state_of($INSERT), 'ID001', "and stays that error, though failed calls use up numbers ($_)") for 1 .. 3;
$mark = newest();
set_clock_behind(0);
$node->sql($INSERT);
ids_hold($mark, 'the clock is corrected');

set_clock_behind(-365 * 86_400);
$node->sql('SELECT snowflake_nextval()');
set_clock_behind(365 * 86_400 - 120);
is($node->sql(q{SELECT repeat_until - repeat_since > '364 days' FROM idgen_reset()}), 't', 'a dry reset shows a clock that was ahead');
is($node->state_of($INSERT), 'ID001', 'and changes nothing');
$mark = newest();
$node->sql("SELECT idgen_reset(dry_run => false); $INSERT");
ids_hold($mark, 'after a reset');

# A cancel while waiting for the lock.
my ($holder, $waiter) = ($node->owner_session, $node->owner_session);
my $pid = $waiter->query_safe('SELECT pg_backend_pid()');
set_clock_behind(-1);
$holder->query_safe('BEGIN; LOCK idgen_portable_lock IN SHARE MODE');
$node->send_on($waiter, $INSERT);
$node->await("SELECT count(*) = 1 $LOCKS AND NOT granted", db => 'app');
$node->sql("SELECT pg_cancel_backend($pid)");
$node->await("SELECT count(*) = 0 $LOCKS AND pid = $pid", db => 'app');
like($waiter->query('\echo :LAST_ERROR_SQLSTATE'), qr/57014/, 'a wait for the lock can be cancelled');
$_->quit for $holder, $waiter;

# Cancels at random moments. Each client stays in one transaction, and after each
# insert looks for a lock that it has kept. ROLLBACK TO undoes only an insert that failed.
$mark = newest();
my $script = "BEGIN; SAVEPOINT step;\n" . <<"END" x 400 . "COMMIT;\n";
	INSERT INTO ids SELECT FROM generate_series(1, 8) \\; SAVEPOINT step;
	ROLLBACK TO step;
	SELECT 'kept a lock' FROM pg_locks
	WHERE pid = pg_backend_pid() AND (relation = 'idgen_portable_lock'::regclass OR locktype = 'advisory');
	ROLLBACK TO step;
END
my $input = $node->basedir . '/cancelled.sql';
append_to_file($input, $script);
my @outputs = map { "$input.$_.out" } 1 .. 4;
my @victims = map { IPC::Run::start([ $node->psql_command ], '<', $input, '>&', $_) } @outputs;
my $cancels = $node->start_pgbench(<<'END', '--time=120', '-U', 'owner', 'app');
	\set pause random(0, 6000)
	\sleep :pause us
	SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE query LIKE 'INSERT INTO ids%' AND state = 'active';
END
$_->finish for @victims;
$cancels->(1);

my $printed = join '', map { slurp_file($_) } @outputs;
cmp_ok(scalar(() = $printed =~ /function (public[.])?idgen_portable_set/g), '>', 10, 'cancels hit the move of a counter');
unlike($printed, qr/kept a lock/, 'no cancel leaves a lock held');
is_deeply([ grep { !/canceling statement|transaction is aborted/ } $printed =~ /ERROR: +(.*)/g ], [], 'or causes another error');
$node->sql($INSERT);
ids_hold($mark, 'cancels');

my $standby = $node->copy('standby', has_streaming => 1);
$standby->start;
my %owner = (db => 'app', user => 'owner');
is($standby->state_of('SELECT snowflake_nextval()', %owner), '25006', 'a standby makes no Snowflake ID');
is($standby->sql('SELECT snowflake_worker(7778251575992320), uuid_v7() IS NOT NULL, worker_id FROM idgen_status', %owner),
	'658|t|0', 'but does the rest');

done_testing();
