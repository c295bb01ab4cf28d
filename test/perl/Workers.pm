
# Servers with an automatic worker, and ways to see whether they share an ID.

package Workers;

use strict;
use warnings;

use Exporter 'import';
use Guarantee qw(@KINDS generate_sql);
use IdgenCluster qw(point_at);
use IdgenNode;

our @EXPORT_OK = qw(plain_node automatic_node worker_of many_ids repeats);

# A running server with no idgen setting, and a clock that the test can move. It
# can have standbys and subscribers.
sub plain_node
{
	my ($name, @conf) = @_;
	my $node = IdgenNode->named($name);

	$node->init(allows_streaming => 'logical');
	$node->configure('autovacuum = off', 'log_statement = none', @conf);
	$node->set_clock(0);
	$node->start;
	$node->sql('CREATE EXTENSION idgen');
	return $node;
}

# The same with idgen.auto_worker, and perhaps a coordinator: a server, or itself.
sub automatic_node
{
	my ($name, $mode, $coordinator, @conf) = @_;
	my $node = plain_node($name, "idgen.auto_worker = $mode", $coordinator ? 'idgen.coordinator = hq' : (), @conf);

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

# Fifty IDs of each kind, each with its kind's name. That is over half of a tick
# of hazelcast, so two servers with one worker and one clock are sure to share some.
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
