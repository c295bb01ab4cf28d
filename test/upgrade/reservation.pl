
# The reservation's unit changes from milliseconds, and an unset worker from 0.
# Neither may stop the last release's backends, or let an ID repeat.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql ids_sql parse_ids take_ids ids_rise set_clock_before);
use PostgreSQL::Test::Utils qw(run_command);
use Release qw(@RELEASES install_old install_new runs_old_library);
use Test::More;
use Workers qw(plain_node);

my $UNIT = "SELECT CASE WHEN last_value < 1e15 THEN 'ms' ELSE 'ns' END FROM idgen_reservation";
my (%dump, %dumped_ids, $node);

for my $release (@RELEASES)
{
	$node->stop if $node;
	install_old($release);
	$node = plain_node("release_$release");
	$dumped_ids{$release} = take_ids($node);
	($dump{$release}) = run_command([ 'pg_dump', $node->connstr('postgres') ]);
}

# In the second database, the old backend makes its first ID after the update.
$node->sql('CREATE DATABASE idle');
$node->sql('CREATE EXTENSION idgen', db => 'idle');
$node->sql('CREATE TABLE ids (kind text, id numeric, UNIQUE (kind, id))');
my ($old, $old_idle) = map { $node->session($_) } qw(postgres idle);
my $pid = $old->query_safe("LOAD 'idgen'; SELECT pg_backend_pid()");
$old_idle->query_safe("LOAD 'idgen'");
install_new();
ok(runs_old_library($pid), 'a backend keeps the old library');

my $INSERT = 'INSERT INTO ids VALUES ' . join(', ', (map { "('$_', " . generate_sql($_) . ')' } @KINDS) x 20);
my $now = time;

# Each library renews in turn, and the other then draws in the same ticks.
sub take_turns
{
	my ($name) = @_;
	my @draws = (sub { $node->sql($INSERT) }, sub { $old->query_safe($INSERT) });
	my $before = $node->sql('SELECT count(*) FROM ids');

	for my $order ([ 0, 1, 0 ], [ 1, 0, 1 ])
	{
		$node->freeze_clock($now += 100);
		$draws[$_]->() for @$order;
	}
	is($node->sql("SELECT count(*) - $before FROM ids"), 6 * 20 * @KINDS, "$name: both libraries make IDs, and none repeats");
	is($node->sql($UNIT), 'ms', "$name: the reservation is in milliseconds");
	return;
}

take_turns('before the update');
$node->sql('ALTER EXTENSION idgen UPDATE', db => $_) for qw(postgres idle);
take_turns('after the update');
is( $node->sql("SELECT array_agg(DISTINCT snowflake_worker(id::bigint)) = ARRAY[0, worker] FROM ids, idgen_worker() WHERE kind = 'default' GROUP BY worker"),
	't', 'the old one as worker 0, and the new one as the drawn worker');

take_ids($node, db => 'idle');
like($old_idle->query_safe('SELECT snowflake_nextval()'), qr/^\d+$/, 'an old backend goes on in a database that was idle');

my $ids = parse_ids($old->query_safe(ids_sql()));
$_->quit for $old, $old_idle;
$node->stop('immediate');
set_clock_before($node, $ids, 5);
$node->start;
$ids = ids_rise($ids, take_ids($node), "the old library's last renewal is honoured after a crash");
is($node->sql($UNIT), 'ns', 'and from that restart on, the unit is nanoseconds');

for my $release (@RELEASES)
{
	my $target = plain_node("restored_$release");

	set_clock_before($target, $dumped_ids{$release}, 5);
	$target->sql($dump{$release});
	my $after = ids_rise($dumped_ids{$release}, take_ids($target), "a dump of $release, restored with the clock behind");
	cmp_ok($after->{default}{time}, '>', $dumped_ids{$release}{default}{time}, 'its reservation is honoured');
	is($target->sql($UNIT), 'ns', 'and goes on in nanoseconds');
	$target->stop('immediate');
}

done_testing();
