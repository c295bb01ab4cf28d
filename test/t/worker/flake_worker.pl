
# The worker of a flake, where it depends on the server or its host.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('main', conf => 'idgen.flake_worker = random');
my $worker = 'SELECT flake_worker(flake_generate())';

my $first = $node->sql($worker);
is($node->sql($worker), $first, 'connections share the random worker');
$node->restart;
my $redrawn = $node->sql($worker);
isnt($redrawn, $first, 'a restart draws a new one');
is_deeply(
	[ slurp_file($node->logfile) =~ /random flake worker (\S+)/g ],
	[ $first, $redrawn ],
	'each is logged once');

my @addresses = grep { /^..(:..){5}$/ && /[^0:]/ } map { split ' ', slurp_file($_) } glob '/sys/class/net/*/address';
my $of_host = "SET idgen.flake_worker = mac; $worker";
if (@addresses)
{
	my $any = join '|', @addresses;
	like($node->sql($of_host), qr/^(?:$any)$/, 'mac is an address of this host');
}
else
{
	like($node->error_of($of_host), qr/55000: this host has no MAC address/, 'mac needs an address');
}

$node->configure("idgen.flake_worker = '02:00:00:00:07'");
$node->reload_and_wait;
like($node->error_of($worker), qr/idgen.flake_worker was rejected/, 'a mistyped address does not become auto');
$node->configure("idgen.flake_worker = '02:00:00:00:00:07'");
$node->reload_and_wait;
is($node->sql($worker), '02:00:00:00:00:07', 'the corrected address applies');

done_testing();
