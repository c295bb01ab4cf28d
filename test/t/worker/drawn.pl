
# The worker of a server with no setting, through restarts, resets and promotions.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use List::Util qw(uniq);
use PostgreSQL::Test::Utils qw(append_to_file slurp_file);
use Test::More;
use Workers qw(plain_node worker_of);

my $node = plain_node('timeline1');
my $FINDINGS = 'SELECT severity, problem FROM idgen_check()';
my $TWO_BITS = 'time=41,worker=2,sequence=12';

# A worker is minus (group * 4 + turn).
sub group_and_turn
{
	my ($worker, $bits) = @_;
	my $slot = -$worker % 2**$bits;

	return int($slot / 4), $slot % 4;
}

sub turn_of
{
	my ($worker) = @_;
	return -$worker % 4;
}

$node->sql('CREATE DATABASE other; CREATE ROLE visitor LOGIN');
is(($node->psql('other', 'CREATE EXTENSION idgen'))[2], '', 'CREATE EXTENSION is silent');
is($node->sql($FINDINGS), '', 'and so is the check');

my $worker = worker_of($node);
is($node->sql('SELECT * FROM idgen_worker()', user => 'visitor', db => 'other'), "$worker|derived|", 'all databases have one drawn worker');
is($node->sql('SELECT * FROM idgen_worker()', options => '-c idgen.worker_id=7'), '7|setting|', 'a set worker wins');
is_deeply([ slurp_file($node->logfile) =~ /drew worker ID (\d+) for layouts with 10 /g ], [$worker], 'the draw is logged once');

# Five more starts that all draw the same: one chance in 223^5.
my @drawn = ($worker);
while (uniq(@drawn) == 1 && @drawn < 6)
{
	$node->restart;
	push @drawn, worker_of($node);
}
isnt($drawn[-1], $worker, 'a restart draws again');
is(turn_of($drawn[-1]), turn_of($worker), 'in the same turn');

# Each reset takes the next group, so six visit all that js53 has.
my $open = $node->session('other');
my $now = time;
my @groups;
for (1 .. 6)
{
	$node->freeze_clock(($now += 100) + 50);
	worker_of($node);
	$node->freeze_clock($now);
	$node->sql('SELECT idgen_reset(dry_run => false)');
	push @groups, (group_and_turn($open->query_safe("SELECT snowflake_worker(snowflake_generate('js53'), 'js53')"), 5))[0];
}
$open->quit;
is(join(' ', sort @groups), '1 2 3 4 5 6', 'resets go through every group, also in the open connections of another database');

$node->freeze_clock(($now += 100) + 50);
worker_of($node, 'js53', db => $_) for qw(postgres other);
$node->freeze_clock($now);
my @after = map { $node->sql('SELECT FROM idgen_reset(false); SELECT snowflake_worker(snowflake_generate())', db => $_) } qw(postgres other);
is($after[1], $after[0], 'one incident takes one group, however many databases are reset');
$node->set_clock(1000);

# What 1.1 called off and citus.
for my $old (qw(off citus))
{
	$node->configure("idgen.auto_worker = $old");
	$node->reload_and_wait;
	like($node->error_of('SELECT snowflake_generate()'), qr/was rejected.*For [^.]*"$old"[^.]*, remove the setting[.]$/ms, "$old fails, and says what to do");
}
$node->adjust_conf('postgresql.conf', 'idgen.auto_worker', undef);
$node->reload_and_wait;
is(worker_of($node, 'default', options => '-c idgen.worker_id=0'), 0, 'worker 0 can still be set');

# A coordinator for the whole server, of which only one database knows.
point_at($node, $node);
$node->sql("LOAD 'idgen'; ALTER SYSTEM SET idgen.coordinator = hq");
$node->reload_and_wait;
my $SOURCE = 'SELECT source FROM snowflake_generate() AS id, idgen_worker() WHERE worker = snowflake_worker(id)';
is($node->sql($SOURCE), 'leased', 'a database with the foreign server leases');
$open = $node->session('other');
is($open->query_safe($SOURCE), 'derived', 'and one without goes on making IDs');
isnt($node->error_of($SOURCE, db => 'other', options => "-c idgen.$_"), '', "unless it has $_") for 'auto_worker=leased', 'coordinator=hq';
my ($remedy) = $node->sql(q{SELECT hint FROM idgen_check() WHERE severity = 'warning'}, db => 'other') =~ /(ALTER DATABASE .*)[.]$/;
$node->sql($remedy);
is($node->sql($FINDINGS, db => 'other'), '', 'the check warns of a possible typo, until its remedy says that there is none');
$node->sql('ALTER DATABASE other RESET idgen.coordinator');
point_at($node, $node, db => 'other');
is($open->query_safe($SOURCE), 'leased', 'its open connections lease as soon as it has the server');
$open->quit;
$node->sql("LOAD 'idgen'; ALTER SYSTEM RESET idgen.coordinator");
$node->reload_and_wait;

# The check on a set worker that a standby would share.
sub check_copied_worker
{
	$node->await('SELECT count(*) = 1 FROM pg_stat_replication');
	is($node->sql($FINDINGS), '', 'a standby is no finding');
	for my $command ('ALTER SYSTEM', 'ALTER DATABASE postgres', 'ALTER ROLE visitor IN DATABASE postgres')
	{
		$node->sql("LOAD 'idgen'; $command SET idgen.worker_id = 5");
		$node->reload_and_wait;
		like($node->sql($FINDINGS), qr/^warning[|]It was set by $command, /, "a worker set by $command is reported");
		$node->sql($node->sql('SELECT hint FROM idgen_check()'));
		$node->await('SELECT count(*) = 0 FROM idgen_check()');
	}
	return;
}

# Restore drills leave history files, and a promotion skips their timelines.
my $timeline = 1;
my $turn = turn_of(worker_of($node));
my (@steps, @narrow);
for my $drills (3, 0, 2, 7)
{
	my $standby = $node->copy("after$timeline", has_streaming => 1);

	$standby->configure("recovery_target_timeline = 'current'");
	append_to_file(sprintf('%s/pg_wal/%08X.history', $standby->data_dir, $timeline + $_), '') for 1 .. $drills;
	$standby->set_clock(1000);
	$standby->start;
	$open = $standby->session;
	is($open->query_safe('SELECT * FROM idgen_worker()'), '|derived|', 'a standby has no worker');
	if ($timeline == 1)
	{
		check_copied_worker();
		$node->wait_for_catchup($standby);
	}

	$node->stop;
	$standby->promote;
	$node = $standby;
	$timeline = hex substr $node->sql('SELECT pg_walfile_name(pg_current_wal_lsn())'), 0, 8;

	my $new_turn = turn_of($open->query_safe('SELECT snowflake_worker(snowflake_generate())'));
	$open->quit;
	is(turn_of(worker_of($node, 'js53')), $new_turn, "timeline $timeline: js53 has the same turn");
	push @steps, "$timeline:+" . ($new_turn - $turn) % 4;
	push @narrow, worker_of($node, $TWO_BITS);
	$turn = $new_turn;
}
is("@steps", '5:+1 6:+1 9:+3 17:+2', 'every promotion changes the turn, however many timelines it skips');
is("@narrow", '3 2 3 1', 'two worker bits hold the turn alone');
is(worker_of($node, $_), 0, "$_ has no room for it, and still works") for 'time=41,worker=1,sequence=12', 'mastodon';

done_testing();
