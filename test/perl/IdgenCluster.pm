
# Servers that share a coordinator, and calls that a test interrupts.

package IdgenCluster;

use strict;
use warnings;

use Exporter 'import';
use IdgenNode;

our @EXPORT_OK = qw(create_member point_at copy_of draw start_call cancel_wait);

# Makes the foreign server "hq" of a node's database lead to a coordinator.
sub point_at
{
	my ($node, $coordinator, %where) = @_;
	my ($host, $port) = ($coordinator->host, $coordinator->port);

	$node->sql(
		"CREATE EXTENSION dblink;
		 CREATE SERVER hq FOREIGN DATA WRAPPER dblink_fdw OPTIONS (host '$host', port '$port', dbname 'postgres');
		 CREATE USER MAPPING FOR CURRENT_USER SERVER hq", %where);
	return;
}

# A running node of that coordinator. Options are those of IdgenNode->create.
sub create_member
{
	my ($name, $coordinator, %options) = @_;
	my $node = IdgenNode->create($name, %options, conf => "idgen.coordinator = hq\n" . ($options{conf} // ''));

	point_at($node, $coordinator);
	return $node;
}

# A running copy of a backup. Options are those of init_from_backup.
sub copy_of
{
	my ($node, $backup, $name, %options) = @_;
	my $copy = IdgenNode->named($name);

	$copy->init_from_backup($node, $backup, %options);
	$copy->start;
	return $copy;
}

# Draws that many IDs in one statement, and returns "first..last".
sub draw
{
	my ($node, $sequencer, $count, %where) = @_;

	return $node->sql(
		"SELECT min(id) || '..' || max(id)
		 FROM (SELECT sequencer_nextval('$sequencer') AS id FROM generate_series(1, $count)) AS ids", %where);
}

# Sends a statement on a new connection without waiting for it. Returns the
# backend's pid, and a function that waits and returns output and messages.
sub start_call
{
	my ($node, $statement) = @_;
	my $session = $node->session;
	my $pid = $session->query_safe('SELECT pg_backend_pid()');

	$node->send_on($session, $statement);
	return $pid, sub {
		$session->{run}->finish;
		return $session->{stdout} . $session->{stderr};
	};
}

# Runs a statement until it waits for the clock, and cancels it. A time-out would
# not do, as it goes by that same clock.
sub cancel_wait
{
	my ($node, $statement) = @_;
	my ($pid, $finish) = start_call($node, "SET idgen.max_wait = '1h'; $statement");

	$node->await("SELECT wait_event_type = 'Extension' FROM pg_stat_activity WHERE pid = $pid");
	$node->sql("SELECT pg_cancel_backend($pid)");
	$finish->();
	return;
}

1;
