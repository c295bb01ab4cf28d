
# A lead that one role or database borrows must not cost another its tolerance
# for a step of the clock.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql take_ids ids_rise);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', fake_clock => 1, conf => 'autovacuum = off');
my $now = time + 0.5;

$node->sql('CREATE ROLE guest LOGIN; CREATE DATABASE other TEMPLATE postgres', db => 'template1');

sub burst
{
	my ($layout, $count) = @_;
	return "SELECT count(snowflake_nextval('$layout')) FROM generate_series(1, $count)";
}

for my $case (
	[ 'a narrow layout', burst('time=40,worker=5,sequence=1,tick=1s', 32), user => 'guest' ],
	[ 'a burst on our counter', burst('time=45,sequence=6,worker=5', 64 * 14_000), db => 'other' ],
	[ 'an advance', "SELECT idgen_advance(now() + '13 s')", db => 'other' ])
{
	my ($name, $borrow, %where) = @$case;

	$node->freeze_clock($now += 100);
	my $ids = take_ids($node);
	$node->sql($borrow, %where);
	like(
		$node->sql('SELECT severity, subject, problem FROM idgen_check()'),
		qr/^warning[|]idgen.max_lead[|].*All databases share/,
		"$name: the check shows the lead");

	for my $step (6, 14)
	{
		$node->freeze_clock($now - $step);
		$ids = ids_rise($ids, take_ids($node), "$name, then $step s back");
	}
	unlike($node->sql('SELECT severity FROM idgen_check()'), qr/error/, "$name: the check sees no failure either");

	$node->freeze_clock($now - 21);
	like($node->error_of('SELECT ' . generate_sql($_)), qr/ID001/, "$name, then 21 s back: $_ fails") for @KINDS;
}

$node->freeze_clock($now += 100);
is($node->sql('SELECT count(*) FROM idgen_check()'), 0, 'once the clock has caught up, the check is empty');
$node->stop('immediate');

$node = IdgenNode->create('steady');
$node->sql('CREATE DATABASE other TEMPLATE postgres', db => 'template1');
my $stop = $node->start_pgbench("SELECT idgen_advance(clock_timestamp() + '14.99 s')", '--time=600', 'other');
$node->await("SELECT clock_lead > '13 s' FROM idgen_status");

# Stalled calls would never end; the limit only spares us the harness's own.
is($node->error_of("SET statement_timeout = '60s';" . burst('js53', 1000)),
	'', 'a loop of advances in one database does not stall a coarse layout in another');
unlike($stop->('stop'), qr/error/i, 'and goes on itself');

done_testing();
