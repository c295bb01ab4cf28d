
# Citus runs one transaction in several backends of a worker. When one of them
# waits for another inside idgen, Citus must not take that for a deadlock.

use strict;
use warnings;

use CitusCluster qw(create_citus);
use Test::More;

# Citus looks for deadlocks every 10 ms, and each call to idgen's coordinator takes a second.
my ($coordinator, $worker) = create_citus(
	workers => 1,
	conf => "deadlock_timeout = 10ms\ncitus.distributed_deadlock_detection_factor = 1");
$coordinator->sql(
	"CREATE TABLE source (tenant int);
	 SELECT create_distributed_table('source', 'tenant');
	 INSERT INTO source SELECT generate_series(1, 100);
	 CREATE EXTENSION dblink;
	 CREATE SERVER hq FOREIGN DATA WRAPPER dblink_fdw OPTIONS (
		host '@{[ $coordinator->host ]}', port '@{[ $coordinator->port ]}', dbname 'postgres', options '-c post_auth_delay=1');
	 SELECT sequencer_create('orders')");
$worker->sql('CREATE USER MAPPING FOR CURRENT_USER SERVER hq');

# Makes an ID for each row, in a backend for each shard.
sub on_all_shards
{
	my ($call) = @_;

	return $coordinator->error_of("BEGIN; SET LOCAL citus.force_max_query_parallelization = on; SELECT $call FROM source; COMMIT");
}

# A flush, and so a renewal of the reservation, takes a tenth of a second.
$worker->configure('fsync = on', 'commit_delay = 100000', 'commit_siblings = 0');
$worker->reload_and_wait;
is(on_all_shards('snowflake_generate()'), '', 'backends wait for one\'s renewal of the reservation');

$coordinator->sql("ALTER DATABASE postgres SET idgen.coordinator = 'hq'");
is(on_all_shards("sequencer_nextval('orders')"), '', 'backends wait for one\'s fetch of a range');

is(on_all_shards('snowflake_generate()'), '', 'and for its lease');

done_testing();
