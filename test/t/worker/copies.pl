
# The ways in which two servers come to make IDs for one table. Each is run with
# clocks frozen at one time, where a shared worker is sure to repeat, so the modes
# that do not cover a case show that the test can see a repeat.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils qw(system_or_bail);
use Test::More;
use Workers qw(automatic_node many_ids repeats);

my $hq = IdgenNode->create('hq');
my $primary = automatic_node('primary', 'leased', $hq);
my $now = time + 1000;

# The copies are taken while the original holds a lease.
$primary->sql('CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_nextval()); INSERT INTO orders DEFAULT VALUES');
$primary->backup('backup');

sub start_copy
{
	my ($name, %options) = @_;
	my $copy = IdgenNode->named($name);

	$copy->init_from_backup($primary, 'backup', %options);
	$copy->set_clock(0);
	$copy->start;
	return $copy;
}

# The number of repeats under off, derived and leased. "draw" gets the options
# that choose the mode, and returns IDs.
sub repeats_by_mode
{
	my ($draw) = @_;

	return join ' ', map {
		$now += 100;
		repeats($draw->(options => "-c idgen.auto_worker=$_" . ($_ eq 'leased' ? '' : ' -c idgen.coordinator='))) ? 'repeats' : 'none'
	} qw(off derived leased);
}

sub side_by_side
{
	my (@nodes) = @_;

	return repeats_by_mode(
		sub {
			my (%where) = @_;

			$_->freeze_clock($now) for @nodes;
			return map { many_ids($_, %where) } @nodes;
		});
}

my ($first, $second) = map { start_copy($_, has_streaming => 1) } qw(first second);
$_->promote for $first, $second;
is(side_by_side($primary, $first), 'repeats none none', 'a promoted standby, and its old primary that keeps writing');
is(side_by_side($first, $second), 'repeats repeats none', 'two standbys, both promoted');
$second->stop('immediate');

# The standby has none of the primary's WAL for these IDs, and its clock is behind.
is( repeats_by_mode(
		sub {
			my (%where) = @_;
			my @ids;

			for my $node ($primary, $first)
			{
				for my $second (0 .. 2)
				{
					$node->freeze_clock($now + $second);
					push @ids, many_ids($node, %where);
				}
			}
			return @ids;
		}),
	'repeats none none',
	'a failover that loses WAL');
$first->stop('immediate');

my $clone = start_copy('clone');
is(side_by_side($primary, $clone), 'repeats repeats none', 'a base backup started as a second primary');
$clone->stop('immediate');

is( repeats_by_mode(
		sub {
			my (%where) = @_;

			$primary->freeze_clock($now + 50);
			my @ids = many_ids($primary, %where);
			$primary->freeze_clock($now);
			$primary->sql('SELECT idgen_reset(dry_run => false)');
			$primary->freeze_clock($now + 50);
			return @ids, many_ids($primary, %where);
		}),
	'repeats repeats none',
	'idgen_reset(), and then the same time again');

# Replication needs clocks that run.
$primary->set_clock($now + 100 - time);
$now += 1000;
$primary->sql('CREATE PUBLICATION orders FOR TABLE orders');
my $peer = automatic_node('peer', 'leased', $hq);
$peer->sql(
	"CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_nextval());
	 CREATE SUBSCRIPTION orders CONNECTION '@{[ $primary->connstr ]} dbname=postgres' PUBLICATION orders");
$peer->await('SELECT count(*) = 1 FROM orders');
like($peer->sql('SELECT hint FROM idgen_check()', options => '-c idgen.auto_worker=derived -c idgen.coordinator='),
	qr/idgen.auto_worker = leased/, 'the check tells a subscriber that a derived worker is not enough');
$peer->sql('DROP SUBSCRIPTION orders');
is(side_by_side($primary, $peer), 'repeats repeats none', 'the two sides of logical replication');
$peer->stop('immediate');

# pg_createsubscriber came with 17. Before that, these are the steps that it takes.
$primary->set_clock($now + 100 - time);
$now += 1000;
my $green = $primary->copy('green', has_streaming => 1);
if ($primary->major >= 17)
{
	system_or_bail(
		'pg_createsubscriber', '--database=postgres', '--pgdata', $green->data_dir,
		'--publisher-server', $primary->connstr('postgres'),
		'--socketdir', $green->host, '--subscriber-port', $green->port);
	$green->set_clock(0);
	$green->start;
}
else
{
	$green->set_clock(0);
	$green->start;
	$green->promote;
	$green->sql(
		"CREATE SUBSCRIPTION orders CONNECTION '@{[ $primary->connstr ]} dbname=postgres' PUBLICATION orders WITH (copy_data = false)");
}
is($green->sql('SELECT count(*) FROM pg_subscription'), 1, 'a standby has become a subscriber');
is(side_by_side($primary, $green), 'repeats none none', 'the cutover to it');

done_testing();
