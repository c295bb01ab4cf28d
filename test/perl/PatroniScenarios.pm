
# What can happen to a Patroni cluster, with a count of the instants at which IDs repeat.
#
# Two servers repeat an ID only if both make one in the same millisecond. To take
# the luck out of that, each stops its clock at the same few instants and makes
# IDs there.

package PatroniScenarios;

use strict;
use warnings;

use Exporter 'import';
use List::Util qw(max);
use Test::More;

our @EXPORT_OK = qw(run_scenarios);

# Over half of a tick, so that two servers with one worker are sure to share some.
my $IDS_PER_INSTANT = 2049;

my %seen;
my $last_instant = 0;

# Unix times, a second apart, later than any ID so far and its reservation.
sub new_instants
{
	my ($count) = @_;
	my $first = max(time, $last_instant) + 3;

	$last_instant = $first + $count - 1;
	return $first .. $last_instant;
}

# Inserts rows at each instant, and returns at how many one got an ID seen before.
sub repeats_at
{
	my ($member, @instants) = @_;
	my $repeats = 0;

	for my $instant (@instants)
	{
		$member->freeze_clock($instant);
		my @repeated = grep { $seen{$_}++ } split /\n/,
		  $member->sql("INSERT INTO orders SELECT FROM generate_series(1, $IDS_PER_INSTANT) RETURNING id");
		$repeats++ if @repeated;
	}
	$member->set_clock(0);
	return $repeats;
}

# A switchover loses no WAL, so IDs go on rising whatever the worker.
sub switchover
{
	my ($cluster) = @_;
	my $insert = 'INSERT INTO orders SELECT FROM generate_series(1, 10)';
	my $writers = $cluster->primary->start_pgbench($insert, '--client=2', '--rate=50', '--time=600', 'postgres');

	$cluster->primary->await('SELECT count(*) >= 500 FROM orders');
	$cluster->standby->set_clock(-5);
	$cluster->switch_over;
	$writers->('stop');

	my $newest = $cluster->primary->sql('SELECT max(id) FROM orders');
	is($cluster->primary->sql("WITH new AS ($insert RETURNING id) SELECT count(*), min(id) > $newest FROM new"),
		'10|t', 'after a switchover under load to a clock that is behind, IDs go on rising');
	$cluster->primary->set_clock(0);
	return;
}

# Returns the repeats of the new primary, then of the old one once it is rewound
# and promoted again. Both go back over the time whose WAL was lost.
sub lost_wal
{
	my ($cluster) = @_;
	my @instants = new_instants(8);
	my $old = $cluster->primary;
	my $rows = $old->sql('SELECT count(*) FROM orders');

	$cluster->await_standby;
	$old->shut_out('replicator');
	repeats_at($old, @instants);
	$cluster->fail_over(crash => 1);
	is($cluster->primary->sql('SELECT count(*) FROM orders'), $rows, 'a failover loses the last rows');
	my $after_failover = repeats_at($cluster->primary, @instants[ 0 .. 2 ]);

	$cluster->rejoin;
	is($old->rewinds, 1, 'the old primary comes back through pg_rewind');
	$cluster->switch_over;
	return $after_failover, repeats_at($old, @instants[ 5 .. 7 ]);
}

# If "apart", neither can reach the other as its coordinator.
sub two_primaries
{
	my ($cluster, %options) = @_;
	my $repeats = 0;

	$cluster->await_standby;
	$cluster->fail_over;
	my ($old, $new) = ($cluster->standby, $cluster->primary);
	my @instants = new_instants(6);

	for my $turn ([ $old, $new ], [ $new, $old ])
	{
		my ($writer, $other) = @$turn;

		$other->shut_out('idgen_node') if $options{apart};
		$repeats += repeats_at($writer, @instants);
		$other->shut_out if $options{apart};
	}
	$cluster->rejoin;
	return $repeats;
}

# Takes the cluster through six timelines. "$shared" is 1 if its members share
# a worker ID, and else 0.
sub run_scenarios
{
	my ($cluster, $shared) = @_;

	$cluster->primary->sql('CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate())');
	switchover($cluster);

	my ($after_failover, $after_rewind) = lost_wal($cluster);
	is($after_failover, 3 * $shared, 'repeats after a failover with lost WAL and a clock behind');
	is($after_rewind, 3 * $shared, 'repeats of a rewound server\'s own lost IDs');
	is(two_primaries($cluster), 6 * $shared, 'repeats while the old primary keeps writing');
	is(two_primaries($cluster, apart => 1), 6 * $shared, 'repeats while each is cut off from the other');
	return;
}

1;
