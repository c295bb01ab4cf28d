
# With no setting, idgen_portable.sql draws a worker that keeps a database apart from
# its standby, its clones, and what it made before a reset.

use strict;
use warnings;

use PortableNode;
use PostgreSQL::Test::Utils qw(append_to_file);
use Test::More;

my $node = PortableNode->create('main', fake_clock => 1, init => [ allows_streaming => 1 ]);
my %superuser = ($node->extension, db => 'app');
my %owner = (db => 'app', user => 'owner');
my $WORKERS = q{SELECT snowflake_worker(snowflake_generate()), snowflake_worker(snowflake_generate('js53'), 'js53')};

sub workers_differ
{
	my ($one, $other, $name) = @_;
	my @pairs = map { [ split /[|]/ ] } $one, $other;

	local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
	ok($pairs[0][0] != $pairs[1][0] && $pairs[0][1] != $pairs[1][1], $name) or diag("$one and $other");
	return;
}

# Servers that start at one instant have the same draw.
sub start_at
{
	my ($server, $time) = @_;

	$server->freeze_clock($time);
	$server->start;
	$server->set_clock(0);
	return;
}

is($node->sql('SELECT * FROM idgen_check()'), '', 'the check is silent in a new database');
is( $node->sql(<<'END'), "2|0|3|4\n5|5|28|24\n10|129|1020|892", 'drawn workers fill the range that the extension uses');
	SELECT bits, min(worker), max(worker), count(DISTINCT worker)
	FROM unnest('{2, 5, 10}'::integer[]) AS bits, generate_series(0, 222) AS draw, generate_series(0, 3) AS turn,
		idgen_portable_drawn_worker(bits, draw, turn) AS worker
	GROUP BY bits ORDER BY bits
END
is( $node->sql(<<'END'), 't', 'IDs that each begin a tick differ in their low bits');
	SELECT count(DISTINCT snowflake_generate() % 16) >= 8 FROM generate_series(1, 100), LATERAL (SELECT pg_sleep(0.002 + 0 * generate_series)) AS pause
END

$node->freeze_clock(time + 2);
is( $node->sql(<<'END'), 't|0|63', 'a tick begins in its lower half, and at 0 after a full one');
	CREATE TABLE burst AS SELECT id >> 22 AS tick, snowflake_sequence(id, 'hazelcast') AS number
	FROM (SELECT snowflake_generate('hazelcast') FROM generate_series(1, 200)) AS made (id);
	SELECT min(number) FILTER (WHERE tick = first) < 32, min(number) FILTER (WHERE tick = first + 1), max(number) FILTER (WHERE tick = first + 1)
	FROM burst, (SELECT min(tick) FROM burst) AS ticks (first)
END
$node->set_clock(0);

# The standby gets no WAL after its backup, and three restore drills have used up timelines.
my $instant = time;
my ($standby, $clone) = ($node->copy('standby', has_streaming => 1), $node->copy('clone'));
$standby->configure("primary_conninfo = ''", 'recovery_target_timeline = current');
append_to_file($standby->data_dir . "/pg_wal/0000000$_.history", "1\t0/1000000\tdrill\n") for 2 .. 4;
$node->stop;
start_at($_, $instant) for $node, $standby;
my $on_primary = $node->sql($WORKERS);

my $session = $standby->owner_session;
like($session->query("PREPARE workers AS $WORKERS; EXECUTE workers;\n\\echo :LAST_ERROR_SQLSTATE"), qr/25006/, 'a standby makes no ID');
$standby->promote;
is($standby->sql('SELECT idgen_portable_read_timeline(), idgen_portable_draw()', %owner),
	'5|' . $node->sql('SELECT idgen_portable_draw()'), 'it is promoted from timeline 1 to 5, with the same draw');
workers_differ($standby->sql($WORKERS, %owner), $on_primary, 'and still has other workers');
is(scalar $session->query('EXECUTE workers'), $standby->sql($WORKERS, %owner), 'also in a statement that was prepared before');
$session->quit;
$standby->stop;

# One start in 223 draws the same group, so a clone gets a few.
my $IDS = 'SELECT snowflake_generate() FROM generate_series(1, 300)';
my $WORKER = 'SELECT worker FROM idgen_worker()';
$clone->set_clock(0);
$clone->start;
for (1 .. 5)
{
	$clone->restart if $clone->sql($WORKER, %owner) == $node->sql($WORKER);
}
$clone->sql($WORKERS, %owner);
$instant = time + 30;
$_->freeze_clock($instant) for $node, $clone;
my %made = map { $_ => 1 } map { split /\n/, $_->sql($IDS, %owner) } $node, $clone;
is(scalar keys %made, 600, 'a clone repeats no ID, though the two clocks agree');
$clone->stop;

# A statement that waits for the reset has the old worker in its plan.
$node->set_clock(3600);
my $before = $node->sql($WORKERS);
$node->set_clock(60);
my ($resetter, $waiter) = ($node->owner_session, $node->owner_session);
$resetter->query_safe('BEGIN; SELECT idgen_reset(dry_run => false); ROLLBACK');
is($node->state_of($WORKERS), 'ID001', 'a reset that is rolled back changes nothing');
$resetter->query_safe('BEGIN; SELECT idgen_reset(dry_run => false)');
$node->send_on($waiter, "PREPARE workers AS $WORKERS; EXECUTE workers");
$node->await(q{SELECT count(*) = 1 FROM pg_locks WHERE NOT granted});
$resetter->query_safe('COMMIT');
like($waiter->query('\echo :LAST_ERROR_SQLSTATE'), qr/40001/, 'a statement from before a reset makes no ID after it');
workers_differ(scalar $waiter->query('EXECUTE workers'), $before, 'and has other workers when it is run again');
$_->quit for $resetter, $waiter;

$node->sql(<<'END', %superuser);
	SELECT format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', oid::regprocedure) FROM pg_proc WHERE proname ~ '^pg_(current_wal|walfile|control)' \gexec
	CREATE DATABASE forbidding TEMPLATE app OWNER owner
END
$node->sql('DROP TABLE burst; CALL idgen_portable_remove()', db => 'forbidding');
$node->install(db => 'forbidding');
is( $node->sql(<<'END', db => 'forbidding'), 't|t', 'a host that forbids the WAL functions gets a drawn worker too');
	SELECT idgen_portable_read_timeline() IS NULL, snowflake_worker(snowflake_generate()) = worker AND worker > 128 FROM idgen_worker()
END

done_testing();
