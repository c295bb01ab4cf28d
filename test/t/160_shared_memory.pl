
# First use when the server's spare shared memory is gone.

use strict;
use warnings;

use Guarantee qw(take_ids ids_rise);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main');
my $ids = take_ids($node);

for my $preload ('', 'idgen')
{
	$node->configure("shared_preload_libraries = '$preload'");
	$node->restart;

	like(
		$node->error_of('SELECT count(pg_advisory_xact_lock(n)) FROM generate_series(1, 1000000) AS n'),
		qr/out of shared memory/,
		"preloading '$preload': the lock table overflows");
	$ids = ids_rise($ids, take_ids($node), "preloading '$preload', first use after that");
}

done_testing();
