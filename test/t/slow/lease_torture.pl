
# Several servers make IDs under leases while they crash, are cloned, promoted
# and reset, and their coordinator stops and fails over. No ID may come twice.
#
# TORTURE_SECONDS and TORTURE_SEED choose the run; see test/tools/torture.

use strict;
use warnings;

use File::Path qw(remove_tree);
use IdgenNode;
use Test::More;
use Time::HiRes qw(sleep time);
use Torture qw(pick draw_procedure start_clients record_ids run_faults no_repeats);
use Workers qw(automatic_node);

my $hq = IdgenNode->create('hq0', init => [ allows_streaming => 1 ]);
my @nodes = map { automatic_node("node$_", 'leased', $hq, "idgen.lease = '2s'", 'wal_keep_size = 64MB') } 0, 1;
my $servers = 2;
my $last_failover = 0;
my %clients;    # by node, the function that stops them

# The clock; a coordinator that is out of reach, locked or not yet promoted; and
# js53's few workers.
$_->sql(draw_procedure(qw(ID001 08001 08006 55P03 25006 53400))) for @nodes;

sub start_drawing
{
	my ($node) = @_;

	$clients{ $node->name } = start_clients($node, 2, 'postgres');
	return;
}

sub stop_drawing
{
	my ($node) = @_;

	record_ids('all', delete($clients{ $node->name })->());
	return;
}

sub retire
{
	my ($server) = @_;

	$server->stop('immediate');
	remove_tree($server->data_dir, $server->backup_dir);
	return;
}

sub step_clock
{
	my ($node) = @_;

	$node->set_clock(pick(0, 0, -0.05, -1, -5, 2, 5));
	return;
}

sub crash
{
	my ($node) = @_;

	$node->stop('immediate');
	stop_drawing($node);
	step_clock($node);
	$node->start;
	start_drawing($node);
	return;
}

# The original goes on beside its copy, until there are more than three servers.
sub add_copy
{
	my ($original, %options) = @_;
	my $copy = $original->copy('node' . $servers++, %options);

	step_clock($copy);
	$copy->start;
	$copy->promote if $options{has_streaming};
	start_drawing($copy);
	push @nodes, $copy;
	return if @nodes <= 3;

	stop_drawing($nodes[0]);
	retire(shift @nodes);
	return;
}

# The new coordinator lacks every grant since its backup. It takes over the port.
sub fail_over
{
	# Four timelines on, the same worker IDs are leased again. By then no node's
	# clock and lead may still reach a grant that was lost.
	sleep 0.1 while time < $last_failover + 10;
	$last_failover = time;

	my $old = $hq;
	$hq = $old->copy('hq' . $servers++, has_streaming => 1);
	sleep 1.5;
	retire($old);
	$hq->take_port_of($old);
	$hq->start;
	$hq->promote;
	return;
}

my %faults = (
	'clock step' => \&step_clock,
	'crash' => \&crash,
	'clone' => \&add_copy,
	'promotion' => sub { add_copy(@_, has_streaming => 1) },
	'reset' => sub { $_[0]->set_clock(-10); $_[0]->sql('SELECT idgen_reset(false)') },
	'coordinator stop' => sub { $hq->stop('immediate'); sleep rand 3; $hq->start },
	'coordinator failover' => \&fail_over);

start_drawing($_) for @nodes;
run_faults(
	sub {
		sleep 0.2 + rand 0.5;
		$faults{ $_[0] }->(pick(@nodes));
	},
	sort(keys %faults), 'crash', 'clock step');
stop_drawing($_) for @nodes;

no_repeats();
done_testing();
