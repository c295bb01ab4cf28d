
# More sequencers than a server has room for.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => 'idgen.coordinator = hq');
point_at($node, $node);
$node->sql("SELECT count(sequencer_create('s' || n, start => n * 1000, range_size => 10)) FROM generate_series(0, 1024) AS n");

# The first call site still points at its slot when the last sequencer takes that over.
is( $node->sql(
		"SELECT sequencer_nextval('s0'), (SELECT count(sequencer_nextval('s' || n)) FROM generate_series(1, others) AS n)
		 FROM unnest('{1024,0}'::int[]) AS others"),
	"0|1024\n10|0",
	'a forgotten sequencer goes on with a new range of its own');
is($node->sql("SELECT count(*), bool_or(name = 's1') FROM sequencer_status"), '1024|f', 'in place of the next oldest');

done_testing();
