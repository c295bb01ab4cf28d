
# A database's owner empties every table in the search path, as Rails does.

use strict;
use warnings;

use IdgenCluster qw(point_at draw start_call);
use IdgenNode;
use Test::More;
use Workers qw(worker_of);

my $node = IdgenNode->create('main', conf => "idgen.coordinator = hq\nidgen.worker_id = -1");
point_at($node, $node);
$node->sql('CREATE ROLE owner LOGIN; ALTER DATABASE postgres OWNER TO owner');

my %owner = (user => 'owner', options => '-c datestyle=sql,dmy -c timezone=Asia/Kolkata');
my $truncate = $node->sql("SELECT 'TRUNCATE ' || string_agg(tablename, ', ') FROM pg_tables WHERE schemaname = 'public'");
my $serializable = "BEGIN ISOLATION LEVEL SERIALIZABLE; $truncate; COMMIT";
is($node->error_of("$truncate; $serializable", %owner), '', 'a database that is no coordinator can be emptied');

$node->sql("SELECT sequencer_create('orders', range_size => 10), idgen_claim_worker('other', worker => 1)");
draw($node, 'orders', 1);
worker_of($node);
my $records = 'TABLE idgen_sequencers; TABLE idgen_worker_claims; TABLE idgen_worker_leases';
my $before = $node->sql($records);

is($node->error_of("BEGIN; $truncate; $truncate; COMMIT", %owner), '', 'so can a coordinator');
is($node->sql($records), $before, 'which remembers all that it has granted');
is(draw($node, 'orders', 15), '2..16', 'so that its IDs go on');
like($node->error_of($serializable, %owner), qr/0A000: .*HINT: .*READ COMMITTED/s, 'an older snapshot, which could miss a grant, is refused');
is($node->sql("SELECT count(*) FROM idgen_check() WHERE subject LIKE '%idgen\\_%' OR subject LIKE '%sequencer%'"),
	0, 'the check has no objection');

my $truncater = $node->session;
$truncater->query_safe('BEGIN; TRUNCATE idgen_worker_claims');
my ($pid, $answer) = start_call($node, "SELECT idgen_lease_worker('x', 1, 31, 1000, 1004, 1016, NULL, NULL, NULL, NULL)");
$node->await("SELECT count(*) = 1 FROM pg_locks WHERE pid = $pid AND NOT granted");
$truncater->query_safe('COMMIT');
$truncater->quit;
like($answer->(), qr/^5 /, 'a request that waited for the truncation still sees the claims');

done_testing();
