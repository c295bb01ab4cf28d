
# Clients record every ID they receive while faults strike at random. No ID may
# come twice, or below one that was received before it. The worker is drawn for
# most of the run, and set for the rest, when only the reservation protects IDs.
#
# TORTURE_SECONDS and TORTURE_SEED choose the run; see test/tools/torture.

use strict;
use warnings;

use File::Path qw(remove_tree);
use Guarantee qw(%POLICIES);
use IdgenNode;
use List::Util qw(maxstr);
use Test::More;
use Time::HiRes qw(sleep);
use Torture qw(pick draw_procedure start_clients record_ids run_faults no_repeats);

my $node = IdgenNode->create(
	'server0',
	fake_clock => 1,
	init => [ allows_streaming => 1 ],
	conf => "idgen.worker_id = -1\nrestart_after_crash = on\nwal_keep_size = 128MB\nwal_writer_delay = 10s");
my $servers = 1;
my $worker = 0;      # 0 while it is drawn
my $lost_wal;
my $furthest = 0;    # the highest offset that the clock has had
my %newest;          # by database and kind, of all finished rounds
my @disorder;

# A reset may repeat IDs of the database that it runs in, but of no other.
my @DATABASES = qw(postgres second);
$node->sql(draw_procedure('ID001'));
$node->sql("CREATE DATABASE $_ TEMPLATE postgres", db => 'template1') for qw(second resets);

sub step_clock
{
	$furthest += pick(0, 0, 0.05, 2, 30);
	$node->set_clock($furthest - pick(0, 0, 0.05, 0.05, 1, 5, 5, 10, 8 * 3600));
	return;
}

sub restart
{
	my ($mode) = @_;

	$node->stop($mode);
	step_clock();
	$node->start;
	return;
}

# No layout draws the workers 1 to 4.
sub switch_worker
{
	$worker = $worker ? 0 : pick(0, 1, 2, 3, 4);
	$node->configure('idgen.worker_id = ' . ($worker || -1));
	return restart('immediate');
}

# If the standby cannot fetch the primary's last WAL, a set worker ID is changed.
# Its IDs are then unique, but need not be in order with the primary's.
sub fail_over
{
	my ($with_wal) = @_;
	my $old = $node;

	# Only the latest failover is covered with certainty, so get past what earlier ones lost.
	$old->set_clock($furthest += 35);
	$old->sql('SELECT flake_generate()', db => $_) for @DATABASES;

	$node = $old->copy('server' . $servers++, has_streaming => 1);
	if ($with_wal)
	{
		$node->configure("restore_command = 'cp @{[ $old->data_dir ]}/pg_wal/%f %p'");
	}
	else
	{
		$lost_wal = 1;
		$worker = $worker % 4 + 1 if $worker;
		$node->configure("restore_command = ''", 'idgen.worker_id = ' . ($worker || -1));
	}
	step_clock();
	$node->start;
	$old->stop('immediate');
	$node->promote;
	remove_tree($old->data_dir, $old->backup_dir);
	return;
}

# Runs a statement many times over, while the clients are busy.
sub repeatedly
{
	my ($statement, $db) = @_;

	$node->sql(
		"DO \$\$ BEGIN FOR i IN 1..50 LOOP PERFORM $statement, pg_sleep(0.002); END LOOP;
		 EXCEPTION WHEN SQLSTATE 'ID001' THEN NULL; END \$\$", db => $db);
	return;
}

# A reset lowers only counters that lead the clock, so give it some.
sub reset_elsewhere
{
	$node->set_clock($furthest - pick(5, 10));
	repeatedly('idgen_reset(false)', 'resets');
	$node->set_clock($furthest += 15);
	return;
}

my %faults = (
	'clock step' => sub { step_clock(); sleep 0.3 },
	'clean restart' => sub { restart('fast') },
	'immediate stop' => sub { restart('immediate') },
	'killed backend' => sub { $node->crash_backend; step_clock() },
	'failover' => sub { fail_over(1) },
	'failover losing WAL' => sub { fail_over(0) },
	'set or drawn worker' => \&switch_worker,
	'resets' => \&reset_elsewhere,
	'advances' => sub { repeatedly("idgen_advance(clock_timestamp() + random() * interval '5 s')", pick(@DATABASES)) });

# Each round has connections of its own, so its IDs come after all earlier ones.
sub check_order
{
	my ($db, @ids) = @_;
	my %before = %{ $newest{$db} // {} };
	my %last;

	for my $received (@ids)
	{
		my ($client, $kind, $id) = @$received;
		my $previous = $last{$kind}{$client} // $before{$kind} // '';

		push @disorder, "$db: $kind $id after $previous" if $id le $previous;
		$last{$kind}{$client} = $id;
		$newest{$db}{$kind} = maxstr($id, $newest{$db}{$kind} // '');
	}
	return;
}

sub round
{
	my ($fault) = @_;
	my %stop = do {
		local $ENV{PGOPTIONS} = $POLICIES{ pick(qw(borrow borrow borrow wait fail)) };
		map { $_ => start_clients($node, 2, $_) } @DATABASES;
	};

	sleep 0.1 + rand 0.5;
	$faults{$fault}->();

	check_order($_, record_ids($_, $stop{$_}->())) for @DATABASES;
	%newest = () if $lost_wal;
	$lost_wal = 0;
	return;
}

run_faults(\&round, sort(keys %faults), ('clock step', 'immediate stop') x 2);

no_repeats();
is(scalar @disorder, 0, 'no ID came out of order') or diag($disorder[0]);

done_testing();
