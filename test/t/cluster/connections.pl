
# What a call to the coordinator loads, and what it leaves behind.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('main', conf => 'idgen.coordinator = hq');
point_at($node, $node);
$node->sql("SELECT sequencer_create('held'); SELECT sequencer_nextval('held')");

my $session = $node->session;
my $pid = $session->query_safe('SELECT pg_backend_pid()');

sub has_libpq { return slurp_file("/proc/$pid/maps") =~ /libpq/ ? 'yes' : 'no'; }

sub sockets
{
	return scalar grep { (readlink($_) // '') =~ /^socket:|eventpoll/ } glob "/proc/$pid/fd/*";
}

$session->query_safe("SELECT snowflake_nextval(), sequencer_nextval('held')");
is(has_libpq(), 'no', 'IDs that need no fetch do not load libpq');

my $before = sockets();
my $calls = q{DO $$ BEGIN
	FOR i IN 1 .. 10 LOOP
		PERFORM idgen_poll_coordinator();
		BEGIN PERFORM sequencer_nextval('missing'); EXCEPTION WHEN undefined_object THEN END;
	END LOOP; END $$};
$session->query_safe("BEGIN; $calls");
is(has_libpq(), 'yes', 'a call to the coordinator does');
is(sockets(), $before, 'no call leaves a socket open, whether it succeeds or fails');
$session->query("SELECT idgen_claim_worker('a', worker => 1), idgen_claim_worker('b', worker => 1)");
is(($session->{stderr} =~ /is taken/) . ' ' . sockets(), "1 $before", 'nor one whose failed transaction has yet to be rolled back');
$session->quit;

# An error of this server's own, raised while it prepares to connect, must come
# through as it is. Handling it on the spot would mean reading the catalogs in a
# subtransaction that has failed and still holds what the error left behind.
my $locker = $node->session;
$locker->query_safe('BEGIN; LOCK pg_user_mapping');
like(
	$node->error_of("SET lock_timeout = '10ms'; SELECT idgen_poll_coordinator()"),
	qr/55P03: canceling statement due to lock timeout/,
	'a local error is not caught before the rollback, and so not taken for a failed connection');
$locker->quit;

done_testing();
