
# Restarts never use up the 8 workers that js53 can lease. Clocks are frozen, and
# move only when the test says so.

use strict;
use warnings;

use IdgenNode;
use Test::More;
use Workers qw(automatic_node repeats);

my $hq = IdgenNode->create('hq', init => [ allows_streaming => 1 ], conf => 'autovacuum = off');
my @nodes = map { automatic_node("node$_", 'auto', $hq, "idgen.lease = '256s'") } 1 .. 5;
my $now = time + 100;
my (@ids, $errors);

# Some seconds later, each of these servers makes an ID of a layout.
sub draw_after
{
	my ($seconds, $layout, @servers) = @_;

	$now += $seconds;
	$_->freeze_clock($now) for @nodes;
	for my $node (@servers)
	{
		my (undef, $id, $error) = $node->psql('postgres', "SELECT snowflake_nextval('$layout')");

		push @ids, $id;
		$errors .= $error;
	}
	return;
}

sub longest_lease
{
	return $hq->sql("SELECT extract(epoch FROM max(until))::bigint - $now FROM idgen_leases");
}

draw_after($_, 'js53', @nodes[ 0 .. 3 ]) for 0, 2, 4, 8, 16;
is(longest_lease(), 64, 'four servers get long spans');

# The servers use both layouts, and it is the wide one whose calls extend their leases.
draw_after(100, 'js53', @nodes);
draw_after($_, 'default', @nodes) for 120, 10, 10, 10, 10, 10;
is(longest_lease(), 16, 'five get spans that end within a successor\'s reach');

my $promoted = $hq->copy('promoted', has_streaming => 1);
$hq->stop;
$promoted->take_port_of($hq);
$promoted->start;
$promoted->promote;
$hq = $promoted;
draw_after(20, 'js53', @nodes);
is(longest_lease(), 16, 'also after a failover of the coordinator, whose new quarter is still empty');

draw_after(600, 'js53', @nodes);
is(longest_lease(), 4, 'and after a pause in which every lease has long ended');

for my $mode (qw(fast immediate))
{
	for my $node (@nodes)
	{
		$node->stop($mode);
		$node->start;
		draw_after(1, 'js53', @nodes);
	}
	is($errors, '', "every server makes IDs throughout a rolling restart ($mode)");
}
is(repeats(@ids), 0, 'and none repeats');

draw_after(200, 'js53', $nodes[0]) for 1 .. 8;
is(longest_lease(), 256, 'once the others have gone, spans are long again');

done_testing();
