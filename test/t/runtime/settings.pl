
# Settings: where they come from, and that a rejected one never gives worker 0.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $WORKER = 'SELECT snowflake_worker(snowflake_nextval());';
my $REJECTED = qr/ERROR: +22023: the value given for idgen.\w+ was rejected/;

# Makes these lines the only ones on idgen.
sub write_settings
{
	my ($node, @lines) = @_;

	unlink $node->data_dir . '/idgen.conf';
	$node->append_conf('idgen.conf', join "\n", @lines);
	return;
}

sub reload_with
{
	my ($node, @lines) = @_;

	write_settings($node, @lines);
	$node->reload_and_wait;
	return;
}

my $node = IdgenNode->create('main', conf => "include_if_exists = 'idgen.conf'");
$node->adjust_conf('postgresql.conf', 'idgen.worker_id', undef);
$node->sql('CREATE ROLE app LOGIN; CREATE DATABASE other');

for my $preload ('', 'idgen')
{
	my $mode = $preload ? 'preloaded' : 'not preloaded';

	$node->configure("shared_preload_libraries = '$preload'");
	write_settings($node, "idgen.worker_id = '3x'");
	$node->restart;
	like($node->error_of($WORKER), $REJECTED, "$mode: a typo at start-up is an error");
	like($node->error_of('SELECT flake_generate()'), $REJECTED, "$mode: for Flake too");
	like($node->error_of("SET idgen.worker_id = 4; $WORKER RESET idgen.worker_id; $WORKER"),
		$REJECTED, "$mode: RESET brings the typo back");
	is($node->sql("SET idgen.worker_id = 4; $WORKER"), 4, "$mode: SET overrides the typo");

	reload_with($node);
	is($node->sql($WORKER), 0, "$mode: with the line removed, the worker is unset");

	my $open = $node->session;
	$open->query_safe($WORKER);

	for my $typo (
		"idgen.worker_id = 'three'",
		'idgen.worker_id = -2',
		"idgen.datacenter_id = 'x'",
		"idgen.max_lead = '1 fortnight'",
		"idgen.flake_worker = 'atuo'")
	{
		reload_with($node, $typo);
		like($node->error_of($WORKER), $REJECTED, "$mode: $typo is an error after a reload");
	}
	$open->query($WORKER);
	like($open->{stderr}, qr/was rejected/, "$mode: also in an open connection");
	$open->{stderr} = '';

	reload_with($node, 'idgen.worker_id = 3');
	is($node->sql($WORKER), 3, "$mode: a corrected value applies");
	is($open->query_safe($WORKER), 3, "$mode: also in an open connection");
	$open->quit;

	like(
		$node->error_of($WORKER, user => 'app', options => '-c idgen.worker_id=9'),
		$preload ? qr/permission denied to set/ : $REJECTED,
		"$mode: an ordinary role cannot choose a worker on connecting");
	like(
		$node->error_of("SET idgen.worker_id = 9; $WORKER", user => 'app'),
		$preload ? qr/permission denied to set/ : $REJECTED,
		"$mode: nor with SET");
	is($node->sql($WORKER, options => '-c idgen.worker_id=9'), 9, "$mode: a superuser can");

	$node->sql('ALTER ROLE app SET idgen.worker_id = 6');
	is($node->sql($WORKER, user => 'app'), 6, "$mode: a superuser sets it for a role");
	$node->sql('ALTER ROLE app RESET ALL');

	write_settings($node, 'idgen.workerid = 3');
	$node->restart;
	like(
		$node->error_of($WORKER),
		qr/there is no setting idgen.workerid/,
		"$mode: a misspelt name is an error");
}

my (undef, undef, $messages) = $node->psql('other', 'CREATE EXTENSION idgen');
like($messages, qr/WARNING: +idgen.worker_id is not set/, 'CREATE EXTENSION warns of an unset worker');

done_testing();
