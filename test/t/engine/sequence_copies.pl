
# Tools and logical replication overwrite every sequence, the reservation too.
# The worker is set, so only the reservation keeps IDs from repeating.

use strict;
use warnings;

use Guarantee qw(take_ids ids_rise lead_of set_clock_before);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', fake_clock => 1, init => [ allows_streaming => 1 ], conf => 'autovacuum = off');
my $VALUE = 'SELECT last_value FROM idgen_reservation';
my $ids = take_ids($node);

# A cutover: the new database gets each sequence's value, plus a margin.
for my $margin (1000, 1_000_000, 1_000_000_000)
{
	$node->sql("CREATE DATABASE plus_$margin");
	$node->sql("CREATE EXTENSION idgen; SELECT setval('idgen_reservation', @{[ $node->sql($VALUE) ]} + $margin)", db => "plus_$margin");
	$ids = ids_rise($ids, take_ids($node, db => "plus_$margin"), "a margin of $margin");
	cmp_ok(lead_of($ids), '<', 6, 'and leads by seconds at most');
}

# A publisher whose reservation stays behind. Before 19, a tool does the copying.
my $publisher = IdgenNode->create('publisher', init => [ allows_streaming => 'logical' ]);
my $replicates = $node->major >= 19;
my $SYNCED = "SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel";
take_ids($publisher);
if ($replicates)
{
	$publisher->sql('CREATE PUBLICATION sequences FOR ALL SEQUENCES');
	$node->sql("CREATE SUBSCRIPTION sequences CONNECTION '@{[ $publisher->connstr ]} dbname=postgres' PUBLICATION sequences");
	$node->await($SYNCED);
}

# Makes IDs a minute on, and then copies back the value from before them.
sub move_back
{
	my $stale = $publisher->sql($VALUE);

	set_clock_before($node, $ids, -60);
	$ids = take_ids($node);
	$node->sql($replicates ? 'ALTER SUBSCRIPTION sequences REFRESH SEQUENCES' : "SELECT setval('idgen_reservation', $stale)");
	$node->await("SELECT last_value = $stale FROM idgen_reservation");
	$node->await($SYNCED) if $replicates;
	return;
}

for my $mode (qw(fast immediate))
{
	move_back();
	$node->stop($mode);
	set_clock_before($node, $ids);
	$node->start;
	$ids = ids_rise($ids, take_ids($node), "moved back, then a $mode stop and a clock that is behind");
}

my $standby = $node->copy('standby', has_streaming => 1);
$standby->set_clock(0);
$standby->start;
move_back();
is($node->sql('SELECT count(*) FROM idgen_reservation'), 1, 'the sequence still has one row');
$node->stop;
$standby->promote;
set_clock_before($standby, $ids);
$ids = ids_rise($ids, take_ids($standby), 'moved back, then a failover');

# The other server's clock is 10 s ahead.
set_clock_before($standby, $ids, -60);
$standby->sql("SELECT setval('idgen_reservation', (extract(epoch FROM now() + '10 s') * 1e9)::bigint)");
my $copied = $standby->sql('SELECT reserved_until FROM idgen_status');
is($standby->sql("SELECT snowflake_time(snowflake_generate()) >= '$copied'"), 't', 'moved forward, IDs go on from there');

done_testing();
