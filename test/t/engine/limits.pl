
# What must not depend on luck or grow without bound: lock_timeout behind a
# renewal, parallel queries, and the number of layouts.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => 'autovacuum = off');
my ($renewer, $waiter, $locker) = map { $node->session } 1 .. 3;

# A backend's first setval() reads pg_sequence, so locking that holds a new
# backend in the middle of its renewal.
my $pid = $waiter->query_safe("SELECT pg_backend_pid() FROM snowflake_nextval(); SET lock_timeout = '1ms'");
$locker->query_safe('BEGIN; LOCK pg_sequence');
$node->await('SELECT clock_timestamp() > reserved_until FROM idgen_status');
$node->send_on($renewer, 'SELECT snowflake_nextval()');
$node->await('SELECT count(*) = 1 FROM pg_locks WHERE NOT granted');
$node->send_on($waiter, 'SELECT snowflake_nextval()');
$node->await(
	"SELECT query ~ '^SELECT snow' AND (state = 'idle' OR clock_timestamp() > query_start + '300 ms') FROM pg_stat_activity WHERE pid = $pid");
$locker->query_safe('COMMIT');
like($waiter->query('SHOW lock_timeout'), qr/^\d+\n1ms$/, 'lock_timeout does not end the wait for a renewal, and stays set');
$waiter->{stderr} = '';

$locker->query_safe('BEGIN; ALTER SEQUENCE idgen_reservation NO CYCLE');
like($node->error_of("SET lock_timeout = '10ms'; SELECT snowflake_nextval()"),
	qr/55P03/, 'it does end the wait for DDL, as with nextval');
$locker->query_safe('ROLLBACK');
$_->quit for $renewer, $waiter, $locker;

# With the clock frozen, no renewal is due in the parallel query.
$node->stop;
$node->freeze_clock(time + 100);
$node->start;
$node->sql('CREATE TABLE numbers AS SELECT generate_series(1, 1000)');
for my $kind (@KINDS)
{
	my $call = generate_sql($kind);

	like(
		$node->error_of(
			"CREATE OR REPLACE FUNCTION wrapper(int) RETURNS numeric LANGUAGE plpgsql PARALLEL RESTRICTED
				AS \$\$ BEGIN RETURN $call; END \$\$;
			 SELECT $call;
			 SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
			 SELECT count(wrapper(generate_series)) FROM numbers"),
		qr/25000: cannot execute \w+[(][)] during a parallel operation/,
		"$kind always fails in a parallel query");
}
$node->stop('immediate');

$node = IdgenNode->create('layouts');

sub peak_kb_after
{
	my ($count) = @_;
	my ($peak, $kept) = $node->sql(
		"SET jit = off;
		 SELECT count(snowflake_nextval(('mastodon,epoch=' || n)::snowflake_layout, 0)), count(snowflake_nextval())
		 FROM (SELECT generate_series(1000000000000, 1000000000000 + $count) AS n) AS epochs;
		 SELECT pg_read_file('/proc/self/status'), snowflake_lastval() > 0") =~ /VmHWM:\s*(\d+).*[|](\w)$/s;

	is($kept, 't', "after $count other layouts, snowflake_lastval() still knows the one in use");
	return $peak;
}
cmp_ok(peak_kb_after(50_000) - peak_kb_after(10), '<', 4096, 'memory does not grow with the number of layouts');

done_testing();
