
# Three shards under load, through a failover: demo/cluster, and what it prints.

use strict;
use warnings;

use IPC::Run;
use List::Util qw(sum);
use PostgreSQL::Test::Utils;
use Test::More;

local $ENV{SANDBOX} = PostgreSQL::Test::Utils::tempdir_short();
my $output;
ok(IPC::Run::run(['demo/cluster'], '>&', \$output), 'the demo runs') or diag $output;

my @rows = map { [ split ' ', tr/|//dr ] } $output =~ /^ *(shard\d +\|.*)$/mg;
is_deeply(
	[ map { "@$_[0, 1]" } @rows ],
	[ 'shard1 shard1', 'shard2 shard2', 'shard3 shard3', 'shard3 standby' ],
	'each server has written, the promoted standby too');
is_deeply([ grep { $_ < 33 || $_ > 45 } map { $_->[2] =~ /\d+/g } @rows ], [], 'with leased worker IDs');
cmp_ok($rows[3][4], '>', $rows[2][5], 'the standby\'s numbers lie above all of its primary\'s');

my $total = sum map { $_->[3] } @rows;
cmp_ok($total, '>=', 20_000, 'the shards were loaded');
like($output, qr/^$total rows, 0 duplicate Snowflake IDs, 0 duplicate sequencer numbers$/m, 'no ID repeats');

done_testing();
