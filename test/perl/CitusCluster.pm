
# A throwaway Citus cluster with idgen installed. Its nodes reach each other
# through Unix sockets.

package CitusCluster;

use strict;
use warnings;

use Exporter 'import';
use IdgenNode;

our @EXPORT_OK = qw(create_citus create_citus_node add_citus_worker line_up repeats_in);

# create_citus(%options): returns Citus's coordinator and then its workers, all
# running IdgenNodes with no idgen setting, and with both extensions in database
# "postgres".
#
#   workers => n   how many workers; 2 by default
#   name => text   a prefix for the nodes' names, if a test has several clusters
#   conf => text   more lines for every node's postgresql.conf
sub create_citus
{
	my (%options) = @_;
	my $prefix = $options{name} // 'citus';
	my $coordinator = create_citus_node("${prefix}_coordinator", %options);
	my @workers = map { create_citus_node("${prefix}_worker$_", %options) } 1 .. $options{workers} // 2;

	$coordinator->sql(sprintf "SELECT citus_set_coordinator_host('%s', %d)", $coordinator->host, $coordinator->port);
	add_citus_worker($coordinator, $_) for @workers;
	$coordinator->sql('CREATE EXTENSION idgen');
	return $coordinator, @workers;
}

# A running server that has Citus and belongs to no cluster yet. It gets idgen
# from Citus when it joins one. "conf" is as above.
sub create_citus_node
{
	my ($name, %options) = @_;
	my $node = IdgenNode->named($name);

	$node->init(allows_streaming => 'logical');
	$node->configure(
		'shared_preload_libraries = citus',
		'citus.enable_statistics_collection = off',
		"citus.local_hostname = '@{[ $node->host ]}'",
		"citus.node_conninfo = 'sslmode=disable'",
		'citus.node_connection_timeout = 120s',
		'citus.shard_count = 8',
		'max_connections = 100',
		'shared_buffers = 32MB',
		'log_statement = none',
		$options{conf} // '');
	$node->start;
	$node->sql('CREATE EXTENSION citus');
	return $node;
}

sub add_citus_worker
{
	my ($coordinator, $worker) = @_;

	$coordinator->sql(sprintf "SELECT citus_add_node('%s', %d)", $worker->host, $worker->port);
	return;
}

# Moves the nodes' generators to one time, a little ahead of the clock. Nodes that
# share a worker ID and fill half a tick are then certain to repeat IDs.
sub line_up
{
	my (@nodes) = @_;
	my $time = $nodes[0]->sql("SELECT now() + '10 s'");

	$_->sql("SELECT idgen_advance('$time')") for @nodes;
	return;
}

# How many rows of a table repeat another row's value in a column.
sub repeats_in
{
	my ($node, $table, $column) = @_;
	return $node->sql("SELECT count(*) - count(DISTINCT $column) FROM $table");
}

1;
