
# First use when the server's spare shared memory is gone.

use strict;
use warnings;

use Guarantee qw(take_ids ids_rise);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main');
my $ids = take_ids($node);
my $has_registry = $node->major >= 17;
my $worked = 0;

# An overflow leaves anything from no room to a few kB, depending on the sizes.
for my $case ([ '', 100 ], [ '', 101 ], [ '', 102 ], [ 'idgen', 100 ])
{
	my ($preload, $connections) = @$case;
	my $name = "preloading '$preload', $connections connections";

	$node->configure("shared_preload_libraries = '$preload'", "max_connections = $connections");
	$node->restart;
	like(
		$node->error_of('SELECT count(pg_advisory_xact_lock(n)) FROM generate_series(1, 1000000) AS n'),
		qr/out of shared memory/,
		"$name: the lock table overflows");

	if ($preload || $has_registry || $node->sql('SELECT size FROM pg_shmem_allocations WHERE name IS NULL') >= 128)
	{
		$ids = ids_rise($ids, take_ids($node), "$name: first use after that");
		$worked++ unless $preload;
	}
	else
	{
		like(
			$node->error_of('SELECT snowflake_nextval()'),
			qr/53200.*HINT: +Add idgen to shared_preload_libraries/s,
			"$name: with not one cache line left, the error hints at preloading");
	}
}
cmp_ok($worked, '>', 0, 'first use without preloading was among the cases');

done_testing();
