
# The recipe for derived workers in docs/patroni.md.

use strict;
use warnings;

use PatroniCluster;
use PatroniScenarios qw(run_scenarios);
use Test::More;

my $cluster = PatroniCluster->create;
my $worker = 'SELECT worker, source FROM idgen_worker()';

$cluster->set_parameters('idgen.auto_worker' => 'derived');
is($cluster->primary->sql($worker), '0|derived', 'the first primary keeps worker 0');
is($cluster->standby->sql($worker), '|derived', 'a standby has none yet');

run_scenarios($cluster, 0);
is($cluster->primary->sql($worker), '1023|derived', 'the sixth timeline has the worker of the second');
is($cluster->primary->sql('SELECT * FROM idgen_check()'), '', 'the check finds nothing');

done_testing();
