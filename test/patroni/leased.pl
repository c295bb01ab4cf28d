
# The recipe for leased workers in docs/patroni.md: the cluster is its own
# coordinator.

use strict;
use warnings;

use PatroniCluster;
use PatroniScenarios qw(run_scenarios);
use Test::More;

my $cluster = PatroniCluster->create;
my $password = $cluster->password;
my $ports = join ',', map { $_->port } $cluster->primary, $cluster->standby;

$cluster->primary->sql(
	"CREATE ROLE idgen_node LOGIN PASSWORD '$password';
	 GRANT EXECUTE ON FUNCTION idgen_lease_worker TO idgen_node;
	 CREATE EXTENSION dblink;
	 CREATE SERVER coordinator FOREIGN DATA WRAPPER dblink_fdw
		OPTIONS (host '127.0.0.1,127.0.0.1', port '$ports', dbname 'postgres');
	 CREATE USER MAPPING FOR CURRENT_USER SERVER coordinator OPTIONS (user 'idgen_node', password '$password')");
$cluster->set_parameters('idgen.coordinator' => 'coordinator');

run_scenarios($cluster, 0);

my $worker = $cluster->primary->sql('INSERT INTO orders DEFAULT VALUES RETURNING snowflake_worker(id)');
is($cluster->primary->sql('SELECT worker, source FROM idgen_worker()'), "$worker|leased", 'the worker is a leased one');

done_testing();
