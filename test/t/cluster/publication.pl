
# A publication FOR ALL TABLES takes in the coordinator's tables too.

use strict;
use warnings;

use IdgenCluster qw(create_member point_at draw);
use IdgenNode;
use Test::More;

my $hq = IdgenNode->create('hq', init => [ allows_streaming => 'logical' ], conf => 'idgen.coordinator = hq');
my $node = create_member('node', $hq);
point_at($hq, $hq);
$hq->sql("SELECT sequencer_create('orders', range_size => 10); CREATE PUBLICATION everything FOR ALL TABLES");

is( $hq->sql(
		"SELECT count(*) > 0, string_agg(tablename, ' ') FILTER (WHERE pg_get_replica_identity_index(tablename::text::regclass) IS NULL)
		 FROM pg_publication_tables"),
	't|',
	'every table of idgen has a replica identity, so publishing it blocks no change');

$node->sql("CREATE SUBSCRIPTION everything CONNECTION '@{[ $hq->connstr ]} dbname=postgres' PUBLICATION everything");
$node->await("SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel");

is(draw($hq, 'orders', 1) . ' ' . draw($node, 'orders', 1), '1..1 11..11', 'publisher and subscriber get ranges of their own');
$node->sql("SELECT idgen_claim_worker('node')");
$hq->sql("SELECT idgen_release_worker('node'); DELETE FROM sequencer_ranges WHERE first_id = 1");
$hq->sql('TRUNCATE idgen_sequencers, idgen_worker_claims');
$hq->wait_for_catchup('everything');

my $contents = 'TABLE idgen_sequencers; TABLE sequencer_ranges; TABLE idgen_worker_claims';
is($node->sql($contents), $hq->sql($contents), 'the subscriber keeps up with the coordinator\'s changes');
is(draw($node, 'orders', 10), '12..21', 'and goes on asking the coordinator, not its copy');

done_testing();
