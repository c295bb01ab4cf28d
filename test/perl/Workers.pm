
# Servers with an automatic worker, and ways to see whether they share an ID.

package Workers;

use strict;
use warnings;

use Exporter 'import';
use Guarantee qw(@KINDS generate_sql);
use IdgenCluster qw(point_at);
use IdgenNode;

our @EXPORT_OK = qw(automatic_node worker_of many_ids repeats);

# A running server with no worker ID and a clock that the test can move. It can
# have standbys and subscribers.
sub automatic_node
{
	my ($name, $mode, $coordinator, @conf) = @_;
	my $node = IdgenNode->create(
		$name,
		fake_clock => 1,
		init => [ allows_streaming => 'logical' ],
		conf => join("\n",
			'idgen.worker_id = -1', "idgen.auto_worker = $mode", 'autovacuum = off',
			$coordinator ? 'idgen.coordinator = hq' : (), @conf));

	point_at($node, ref $coordinator ? $coordinator : $node) if $coordinator;
	return $node;
}

# The worker in a new ID.
sub worker_of
{
	my ($node, $layout, %where) = @_;

	$layout //= 'default';
	return $node->sql("SELECT snowflake_worker(snowflake_nextval('$layout'), '$layout')", %where);
}

# Fifty IDs of each kind, each with its kind's name.
sub many_ids
{
	my ($node, %where) = @_;

	return split /\n/,
	  $node->sql(join('', map { "SELECT '$_ ' || " . generate_sql($_) . ' FROM generate_series(1, 50);' } @KINDS), %where);
}

sub repeats
{
	my (@ids) = @_;
	my %seen;

	return scalar grep { $seen{$_}++ } @ids;
}

1;
