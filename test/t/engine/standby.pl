
# Standbys, promotion and point-in-time recovery, each with the clock set back.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql take_ids ids_rise set_clock_before);
use IdgenNode;
use Test::More;

my $primary = IdgenNode->create('primary', fake_clock => 1, init => [ allows_streaming => 1, has_archiving => 1 ]);
my $standby = $primary->copy('standby', has_streaming => 1);
my $restored = $primary->copy('restored', has_restoring => 1, standby => 0);

$standby->set_clock(0);
$standby->start;

# Well after the backups, so that only WAL can tell the copies of these IDs.
$primary->set_clock(600);
my $ids = take_ids($primary);
$primary->sql("SELECT pg_create_restore_point('target')");
$primary->wait_for_catchup($standby);

like($standby->error_of('SELECT ' . generate_sql($_)), qr/25006: .* on a standby/, "a standby refuses $_") for @KINDS;
like($standby->error_of('SELECT idgen_advance(now())'), qr/25006/, 'and idgen_advance');
is($standby->sql('SELECT snowflake_worker(7778251575992320)'), 658, 'a standby decodes');
is( $standby->sql('SELECT worker_id, reserved_until FROM idgen_status'),
	$primary->sql('SELECT worker_id, reserved_until FROM idgen_status'),
	'and shows the reservation');

my $segment = $primary->sql('SELECT pg_walfile_name(pg_switch_wal())');
$primary->await("SELECT last_archived_wal >= '$segment' FROM pg_stat_archiver");
$primary->stop('immediate');

set_clock_before($standby, $ids);
$standby->promote;
ids_rise($ids, take_ids($standby), 'promotion');

$restored->configure('archive_mode = off', "recovery_target_name = 'target'", 'recovery_target_action = promote',
	'recovery_target_timeline = current');
$restored->set_clock(0);
$restored->start;
$restored->await('SELECT NOT pg_is_in_recovery()');
set_clock_before($restored, $ids);
ids_rise($ids, take_ids($restored), 'point-in-time recovery');

done_testing();
