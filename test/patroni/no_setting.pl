
# A Patroni cluster needs no idgen setting.

use strict;
use warnings;

use PatroniCluster;
use PatroniScenarios qw(run_scenarios);
use Test::More;

my $cluster = PatroniCluster->create;
my $worker = 'SELECT worker BETWEEN 129 AND 1020, source FROM idgen_worker()';

is($cluster->primary->sql($worker), 't|derived', 'the primary has drawn a worker');
is($cluster->standby->sql($worker), '|derived', 'a standby has none yet');

run_scenarios($cluster, 0);
is($cluster->primary->sql('SELECT * FROM idgen_check()'), '', 'the check finds nothing');

done_testing();
