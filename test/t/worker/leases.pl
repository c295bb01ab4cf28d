
# The life of a lease. Clocks are frozen, and move only when the test says so.

use strict;
use warnings;

use Guarantee qw(take_ids ids_rise);
use IdgenCluster qw(point_at);
use IdgenNode;
use PostgreSQL::Test::Utils qw(append_to_file);
use Test::More;
use Workers qw(automatic_node worker_of);

my $hq = IdgenNode->create('hq', fake_clock => 1, init => [ allows_streaming => 1 ], conf => 'autovacuum = off');
my $node = automatic_node('node', 'leased', $hq, "idgen.lease = '64s'");
my $now = time + 100;

sub at
{
	($now) = @_;
	$_->freeze_clock($now) for $hq, $node;
	return;
}

sub seconds_left
{
	return $node->sql('SELECT extract(epoch FROM lease_until - now())::int FROM idgen_worker()');
}

sub findings
{
	return $node->sql('SELECT severity, subject, problem FROM idgen_check()');
}

at($now);
is($node->sql('SELECT * FROM idgen_worker()'), '|leased|', 'there is no worker at first');
is(worker_of($node, 'mastodon'), 0, 'a layout without a worker field needs none');
is(findings() . $hq->sql('SELECT count(*) FROM idgen_leases'), 0, 'and none of that, nor the check, takes a lease');

is(worker_of($node), 33, 'the first ID leases the lowest worker that narrow layouts cannot use');
is( $hq->sql("SELECT worker, server ~ ':@{[ $node->port ]}/', since = now(), until - since FROM idgen_leases"),
	'33|t|t|00:00:04', 'for a short span');

my @spans;
for (1 .. 5)
{
	at($now + seconds_left() / 2);
	worker_of($node);
	push @spans, seconds_left();
}
is("@spans", '8 16 32 64 64', 'each extension, at half-life, doubles it up to idgen.lease');
at($now + 31);
worker_of($node);
is(seconds_left(), 33, 'none comes before half-life');

$node->sql('CREATE DATABASE other');
$node->sql('CREATE EXTENSION idgen', db => 'other');
point_at($node, $hq, db => 'other');
$node->sql("ALTER SERVER hq OPTIONS (ADD connect_timeout '4'); GRANT USAGE ON FOREIGN SERVER hq TO PUBLIC");
is(worker_of($node) . worker_of($node, 'default', db => 'other'), 3333, 'other databases and an altered server share the lease');
is(worker_of($node, 'js53') . worker_of($node), 11, 'a narrow layout gets a lower worker, which then serves all');

# Claims and leases
is($node->sql("SELECT idgen_claim_worker('a')"), 2, 'a claim skips a leased worker');
like($node->error_of("SELECT idgen_claim_worker('b', worker => 1)"), qr/42710.*idgen_release_lease/s, 'and cannot ask for it');
$node->sql("SELECT idgen_claim_worker('b', worker => 5)");
my $ids = take_ids($node);
$node->stop('immediate');
$node->start;
$ids = ids_rise($ids, take_ids($node), 'after a crash');
is(worker_of($node), 9, 'the new lease skips the old one and a claimed worker');

like($node->error_of("SELECT snowflake_nextval('time=41,worker=3,sequence=12')"),
	qr/53400: no worker ID is free.*HINT: .*idgen_release_lease/s, 'a layout in which none is free fails');
is(worker_of($node) . findings(), 9, 'and leaves the lease to the others');
$hq->sql('SELECT idgen_release_lease(1)');
like($hq->error_of('SELECT idgen_release_lease(1)'), qr/42704/, 'a lease is released only once');

my $open = $node->session;
my $before = $open->query_safe('SELECT snowflake_nextval()');
is(worker_of($node, 'time=41,worker=3,sequence=12'), 1, 'following the hint helps at once');
is( $open->query_safe("SELECT snowflake_worker(id), id > $before, snowflake_time(id) - now() FROM snowflake_nextval() AS id"),
	'1|t|00:00:15',
	'the lower worker serves every layout, from beyond any lead that its last holder had');
$open->quit;

# An outage
$hq->sql("SELECT idgen_release_worker('b')");
for (1 .. 6)
{
	at($now + 33);
	$ids = ids_rise($ids, take_ids($node), 'with the clock moving on') if $_ == 6;
	worker_of($node);
}
my $worker = worker_of($node);
$open = $node->session;
$open->query_safe('SELECT snowflake_nextval()');
$hq->stop;
at($now + 40);
$ids = ids_rise($ids, take_ids($node), 'with the coordinator down');
like(findings(), qr/^warning[|]idgen.lease[|]The lease of worker ID $worker .* could not be extended/m, 'the check warns');
at($now + seconds_left());
like($node->error_of('SELECT snowflake_nextval()'), qr/08001.*HINT/s, 'at the end of the span, calls fail');
$open->query('SELECT snowflake_nextval()');
like($open->{stderr}, qr/could not connect/, 'also in a connection that has used the lease');
$open->{stderr} = '';
$open->quit;
like(findings(), qr/^error[|]idgen.lease[|]This server has no lease/m, 'which the check reports');
is($node->error_of('SELECT flake_generate()'), '', 'flakes need no lease');
$hq->start;
is(worker_of($node) . findings(), $worker, 'the node recovers by itself, with the same worker');

# From here on, a grant cannot commit while the blocker holds its lock.
$hq->sql(<<'END');
	CREATE FUNCTION wait_for_blocker() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
		AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
	CREATE CONSTRAINT TRIGGER wait AFTER UPDATE ON idgen_worker_leases INITIALLY DEFERRED
		FOR EACH ROW EXECUTE FUNCTION wait_for_blocker();
	ALTER TABLE idgen_worker_leases ENABLE ALWAYS TRIGGER wait;
END
my $blocker = $hq->session;
my $caller = $node->session;
my $pid = $caller->query_safe('SELECT pg_backend_pid()');

sub call_and_hang
{
	$blocker->query_safe('SELECT pg_advisory_lock(1)');
	$node->send_on($caller, 'SELECT snowflake_nextval()');
	$hq->await('SELECT count(*) = 1 FROM pg_locks WHERE NOT granted');
	return;
}

at($now + 100);
call_and_hang();
$node->sql("SELECT pg_cancel_backend($pid)");
$caller->query('SELECT 1');
$caller->{stderr} = '';
$blocker->query_safe('SELECT pg_advisory_unlock(1)');
$hq->await("SELECT until > now() FROM idgen_leases WHERE worker = $worker");
is(worker_of($node), $worker, 'an answer that is lost after the commit costs no worker');

at($now + 40);
call_and_hang();
is( $node->sql(
		"SELECT count(snowflake_nextval()) FROM generate_series(1, 1000);
		 SELECT state FROM pg_stat_activity WHERE pid = $pid"),
	"1000\nactive",
	'while one backend extends the lease, others carry on');
$blocker->quit;
$caller->query_safe('SELECT 1');
$caller->quit;

# A coordinator that has forgotten
$hq->backup('old');
at($now + 60);
worker_of($node);
$hq->stop;
my $restored = IdgenNode->named('restored');
$restored->init_from_backup($hq, 'old');
$restored->take_port_of($hq);
$restored->start;
$node->freeze_clock($now += seconds_left() || 1);
like($node->error_of('SELECT snowflake_nextval()'), qr/XX001: the coordinator has lost/, 'a restored coordinator is refused');
$restored->stop;

# Restore drills have used up the timelines 2 to 4.
my $promoted = IdgenNode->named('promoted');
$promoted->init_from_backup($hq, 'old', has_streaming => 1);
$promoted->take_port_of($hq);
$promoted->configure("recovery_target_timeline = 'current'");
append_to_file($promoted->data_dir . "/pg_wal/0000000$_.history", "1\t0/1000000\ta drill\n") for 2 .. 4;
$promoted->start;
$promoted->promote;
$hq = $promoted;
is($hq->sql('SELECT idgen_timeline()') . ' ' . worker_of($node),
	'5 6', 'on a new timeline, whatever its number, it leases workers that the old one never did');

like($hq->error_of("SELECT idgen_lease_worker('x', 1, 31, $now, $now + 4, $now + 16, 10, $now - 9, $now + 9, 2)"),
	qr/XX001/, 'but it notices a lost lease of an older timeline that had the same quarter');

$hq->sql("SELECT idgen_release_lease(6), idgen_register_worker('c', 'x', 31, 6)");
$node->freeze_clock($now += 100);
is(worker_of($node), 34, 'when the narrowest layout has no worker left, the others go on');

# A wrong clock, and a connection that stays open throughout
$open = $node->session;
$node->freeze_clock($now + 600);
$worker = $open->query_safe('SELECT snowflake_worker(snowflake_nextval())');
$node->freeze_clock($now);
$node->sql('SELECT idgen_reset(false)');
$hq->sql("SELECT idgen_release_lease($worker)");
$node->freeze_clock($now += 30);
$hq->sql("UPDATE idgen_worker_leases SET released_at = released_at - interval '1 day'");
is( $open->query_safe("SELECT snowflake_worker(id) <> $worker, snowflake_time(id) = now() FROM snowflake_nextval() AS id"),
	't|t', 'after a reset it is back at the clock, and a worker released early is the last choice');
$open->quit;

# Set-ups that cannot work
like($node->error_of('SELECT snowflake_nextval()', options => '-c idgen.coordinator='),
	qr/55000: idgen.coordinator is not set/, 'leases need a coordinator');
like($node->error_of("LOAD 'idgen'; SET idgen.lease = 0"), qr/22023/, 'and a span of a second or more');

$hq->sql('CREATE ROLE stranger LOGIN');
$node->sql("ALTER USER MAPPING FOR CURRENT_USER SERVER hq OPTIONS (ADD user 'stranger')");
like(findings(), qr/^error[|]idgen.lease[|].*may not/m, 'the check foresees a missing grant');
$node->sql('SELECT idgen_reset(false)');
is($node->sql('SELECT * FROM idgen_worker()'), '|leased|', 'a reset drops the lease');
like($node->error_of('SELECT snowflake_nextval()'), qr/42501.*HINT: .*idgen_lease_worker/s, 'the error names the grant');
$hq->sql('GRANT EXECUTE ON FUNCTION idgen_lease_worker TO stranger');
is($node->error_of('SELECT snowflake_nextval()'), '', 'which is all that it takes');

done_testing();
