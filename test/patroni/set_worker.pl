
# With one worker ID for all members a failover repeats IDs, and the scenarios see that.

use strict;
use warnings;

use PatroniCluster;
use PatroniScenarios qw(run_scenarios);
use Test::More;

my $cluster = PatroniCluster->create;
$cluster->set_parameters('idgen.worker_id' => 7);
run_scenarios($cluster, 1);

sub workers
{
	return join ' ', map { $_->sql("SELECT current_setting('idgen.worker_id', true)") } $cluster->primary, $cluster->standby;
}

my $worker = 0;
for my $member ($cluster->primary, $cluster->standby)
{
	$member->sql("LOAD 'idgen'; ALTER SYSTEM SET idgen.worker_id = " . ++$worker);
	$member->reload_and_wait;
}
is(workers(), '1 2', 'ALTER SYSTEM gives each member its own worker ID');
$cluster->fail_over;
$cluster->standby->sql('INSERT INTO orders DEFAULT VALUES');
$cluster->rejoin;
is(workers(), '2 2', 'until pg_rewind copies one over the other');

done_testing();
