
# The ways in which two servers come to make IDs for one table, with clocks frozen
# at one time. Each is run with one set worker, which shows that the test can see
# a repeat; with no idgen setting; and with a coordinator.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use IdgenNode;
use PostgreSQL::Test::Utils qw(run_command system_or_bail);
use Test::More;
use Workers qw(plain_node many_ids repeats);

my $hq = IdgenNode->create('hq');
my $primary = plain_node('primary');
my $now = time + 1000;
my $LEASED = '-c idgen.coordinator=hq';

point_at($primary, $hq);

# The copies are taken while the original holds a lease.
$primary->sql('CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_nextval()); INSERT INTO orders DEFAULT VALUES',
	options => $LEASED);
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

my $COVERED = 'repeats none none';

# Whether IDs repeat in each of the three ways. "draw" gets the options that choose
# one, and returns IDs.
sub repeats_by_mode
{
	my ($draw) = @_;

	return join ' ', map {
		$now += 100;
		repeats($draw->(options => $_)) ? 'repeats' : 'none'
	} '-c idgen.worker_id=3', '', $LEASED;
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

# Where only chance keeps drawn workers apart, about one start in 1,400 is unlucky
# here, nearly always for js53. Four in a row are not to be feared.
sub side_by_side_by_chance
{
	my ($original, $copy) = @_;

	for (1 .. 3)
	{
		my $result = side_by_side($original, $copy);

		return $result if $result ne 'repeats repeats none';
		$copy->restart;
	}
	return side_by_side($original, $copy);
}

my ($first, $second) = map { start_copy($_, has_streaming => 1) } qw(first second);
$_->promote for $first, $second;
is(side_by_side($primary, $first), $COVERED, 'a promoted standby, and its old primary that keeps writing');
is(side_by_side_by_chance($first, $second), $COVERED, 'two standbys, both promoted');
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
	$COVERED,
	'a failover that loses WAL');
$first->stop('immediate');

my $clone = start_copy('clone');
is(side_by_side_by_chance($primary, $clone), $COVERED, 'a base backup started as a second primary');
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
	$COVERED,
	'idgen_reset(), and then the same time again');

# Replication needs clocks that run.
$primary->set_clock($now + 100 - time);
$now += 1000;
$primary->sql('CREATE PUBLICATION orders FOR TABLE orders');
my $peer = plain_node('peer');
point_at($peer, $hq);
$peer->sql(
	"CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_nextval());
	 CREATE SUBSCRIPTION orders CONNECTION '@{[ $primary->connstr ]} dbname=postgres' PUBLICATION orders");
$peer->await('SELECT count(*) = 1 FROM orders');
for my $side ([ $peer, 'publisher' ], [ $primary, 'subscriber' ])
{
	my ($node, $other) = @$side;
	my $findings = "SELECT severity, problem FROM idgen_check() WHERE subject = 'idgen.worker_id' AND problem ~ 'chance'";

	like($node->sql($findings), qr/^warning[|].* and its $other differ only by chance/, "the check knows of the $other");
	is($node->sql($findings, options => $_), '', "and is content with $_") for $LEASED, '-c idgen.worker_id=3';
}
$peer->sql('DROP SUBSCRIPTION orders');
is(side_by_side_by_chance($primary, $peer), $COVERED, 'the two sides of logical replication');

$peer->sql('DROP TABLE orders; DROP EXTENSION idgen, dblink CASCADE');
$peer->sql((run_command([ 'pg_dump', '--no-publications', $primary->connstr('postgres') ]))[0]);
is(side_by_side_by_chance($primary, $peer), $COVERED, 'a restored dump beside its original');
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
my ($old_worker, $new_worker) = map { $_->sql('SELECT worker FROM idgen_worker()') } $primary, $green;
is(($old_worker - $new_worker) % 4, 1, 'it has the next turn, even if its system identifier is new');
is(side_by_side($primary, $green), $COVERED, 'the cutover to it');

done_testing();
