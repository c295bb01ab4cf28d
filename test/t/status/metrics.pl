# The view idgen_metrics: who may read it, and that each wait and failure is
# counted under its own name. The clock moves only when the test says so.

use strict;
use warnings;

use IdgenCluster qw(cancel_wait);
use IdgenNode;
use Test::More;
use Workers qw(automatic_node);

my $hq = IdgenNode->create('hq');
my $node = automatic_node('node', 'leased', $hq);
my $now = time;
my %counted;

sub metrics
{
	my ($server) = @_;
	return { map { split /[|]/, $_, 2 } split /\n/, $server->sql('TABLE idgen_metrics', user => 'monitor') };
}

# Runs a statement, whether it fails or not. A wait for the clock is cancelled.
sub counts
{
	my ($statement, @expected) = @_;
	my $before = metrics($node);

	"@expected" =~ /(rate|step|reservation)_waits/ ? cancel_wait($node, $statement) : $node->error_of($statement);
	my $after = metrics($node);
	my @risen = grep { /(waits|errors)$/ && $after->{$_} != $before->{$_} } keys %$after;

	is_deeply({ map { $_ => $after->{$_} - $before->{$_} } @risen }, { map { $_ => 1 } @expected }, "@expected: $statement");
	$counted{$_} = 1 for @expected;
	return;
}

$node->sql('CREATE ROLE monitor LOGIN IN ROLE pg_monitor; CREATE ROLE clerk LOGIN');
$hq->sql("SELECT sequencer_create('tickets', range_size => 100)");
$node->freeze_clock($now);

like($node->error_of("SELECT * FROM $_", user => 'clerk'), qr/42501/, "another role cannot read $_")
  for 'idgen_metrics', 'idgen_metric_rows()';
is_deeply([ @{ metrics($node) }{qw(worker_id lease_left_seconds max_lead_seconds)} ], [ '', 0, 15 ], 'before the first ID');
is($hq->sql('SELECT count(*) FROM idgen_leases'), 0, 'reading takes no lease');

my $id = 'SELECT snowflake_generate()';
counts($id, 'lease_waits');
counts("SELECT sequencer_nextval('tickets')", 'range_waits');
counts("$id, sequencer_nextval('tickets'), flake_generate()");
is_deeply([ @{ metrics($node) }{qw(worker_id lease_left_seconds reserved_until_seconds)} ],
	[ $hq->sql('SELECT worker FROM idgen_leases'), 4, $now + 1 ], 'with a lease');

counts("SET idgen.max_lead = 0; $id FROM generate_series(1, 5000)", qw(waits rate_waits));
counts("SET idgen.worker_id = 5000; $id", 'worker_errors');
counts("SET idgen.datacenter_id = 1; $id", 'worker_errors');
counts('SET idgen.worker_id = 70000000; SELECT flake_generate()', 'worker_errors');
counts("SET idgen.worker_id = one; $id", 'setting_errors');
counts("SELECT snowflake_generate('default,epoch=2100-01-01')", 'layout_errors');
counts("BEGIN; ALTER SEQUENCE idgen_reservation RESTART; $id", 'reservation_errors');
counts("SET idgen.coordinator = nowhere; $id", 'lease_errors');

$node->freeze_clock($now - 16);
counts($id, qw(waits clock_step_waits));
$node->freeze_clock($now - 60);
counts($id, 'clock_errors');
is_deeply([ @{ metrics($node) }{qw(clock_lead_seconds last_clock_error_at_seconds)} ], [ 60, $now - 60 ], 'with the clock behind');

$hq->stop;
$node->freeze_clock($now + 3);
counts($id, 'lease_extension_errors');
is_deeply([ @{ metrics($node) }{qw(lease_left_seconds lease_failing)} ], [ 1, 1 ], 'with the coordinator away');
counts("SELECT sequencer_nextval('tickets') FROM generate_series(1, 98)", 'range_prefetch_errors');
counts("SELECT sequencer_nextval('tickets')", qw(range_waits range_errors));
$node->freeze_clock($now + 4);
counts($id, qw(lease_waits lease_errors));

$node->freeze_clock($now + 3);
$node->restart;
counts("SET idgen.max_lead = 0; SET idgen.worker_id = 2; $id", qw(waits reservation_waits));
counts("SET idgen.max_lead = 2500; SELECT idgen_advance(now() + '2.4 s')", qw(waits advance_waits));
is_deeply([ sort keys %counted ], [ sort grep { /(waits|errors)$/ } keys %{ metrics($node) } ], 'every count was seen to rise');

my $standby = $node->copy('standby', has_streaming => 1);
$standby->start;
is_deeply([ @{ metrics($standby) }{qw(worker_id reserved_until_seconds waits)} ],
	[ '', metrics($node)->{reserved_until_seconds}, 0 ], 'a standby has the reservation, no worker, and counts of its own');

done_testing();
