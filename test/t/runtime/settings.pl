
# Settings: where they come from, and that a rejected one fails the generators.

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
	is($node->error_of($WORKER), '', "$mode: removing the line ends that");

	my $open = $node->session;
	$open->query_safe($WORKER);

	for my $typo (
		"idgen.worker_id = 'three'",
		'idgen.worker_id = -2',
		"idgen.datacenter_id = 'x'",
		"idgen.auto_worker = 'lease'",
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

	# An empty value looks like none, but has replaced that of the files.
	for my $script ([ 'idgen.worker_id=', '' ], [ 'idgen.coordinator=', '' ], [ 'idgen.datacenter_id=1', "SET idgen.datacenter_id = '';" ])
	{
		my ($option, $set) = @$script;

		like(
			$node->error_of("$set $WORKER", user => 'app', options => "-c $option"),
			$preload ? qr/permission denied to set/ : $REJECTED,
			"$mode: an ordinary role cannot empty a setting with $option");
	}

	like(
		$node->error_of("SET $_; $WORKER", user => 'app'),
		$preload ? qr/permission denied to set/ : $REJECTED,
		"$mode: nor can it SET $_")
	  for 'idgen.worker_id = -1', 'idgen.datacenter_id = 1', 'idgen.coordinator = other';

	$node->sql('ALTER ROLE app SET idgen.worker_id = 6');
	is($node->sql($WORKER, user => 'app'), 6, "$mode: a superuser sets it for a role");
	$node->sql('ALTER ROLE app RESET ALL');

	write_settings($node, 'idgen.workerid = 3');
	$node->restart;
	$node->sql('SET client_min_messages = error; ALTER DATABASE postgres SET idgen.datacentre_id = 2') unless $preload;
	is( $node->sql("SELECT subject FROM idgen_check() WHERE problem ~ 'no such setting'", user => 'app'),
		($preload ? '' : "idgen.datacentre_id\n") . 'idgen.workerid',
		"$mode: the check reports a misspelt name");
	$node->sql('ALTER DATABASE postgres RESET ALL');
}

for my $statement ('SET', 'ALTER SYSTEM SET', 'ALTER DATABASE other SET')
{
	like($node->error_of("$statement idgen.worker_id = 'x'"), qr/22023: invalid value.*HINT: +Use a whole/s, "$statement refuses a bad value");
}
is( $node->sql("SET idgen.worker_id = ' 0x10 '; SET idgen.auto_worker = ' Derived'; SHOW idgen.worker_id; SHOW idgen.auto_worker"),
	"16\nderived", 'spaces, letter case and hex digits make no difference');

done_testing();
