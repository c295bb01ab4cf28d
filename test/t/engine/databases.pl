
# Many databases on one server.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql take_ids lead_of ids_rise);
use IdgenNode;
use List::Util qw(uniq);
use Test::More;

my $node = IdgenNode->create('main', fake_clock => 1, conf => 'autovacuum = off');
my $frozen = time + 10.0005;

# With the clock frozen, no reservation expires and only the counters tell IDs
# apart. Each database inherits a reservation from the template.
$node->freeze_clock($frozen);
$node->sql('CREATE EXTENSION idgen', db => 'template1');
take_ids($node, db => 'template1');

my @names = map { "db$_" } 1 .. 3;
$node->sql(join '', map { "CREATE DATABASE $_;\n" } @names);

$node->sql('CREATE UNLOGGED TABLE ids (id text)', db => $_) for @names;
$_->() for map {
	$node->start_pgbench('INSERT INTO ids VALUES ' . join(', ', map { "('$_' || " . generate_sql($_) . ')' } @KINDS),
		'--client=2', '--transactions=250', $_)
} @names;
is(scalar(uniq map { split /\n/, $node->sql('TABLE ids', db => $_) } @names),
	3 * 500 * @KINDS, 'databases that generate at once share no ID');

$node->freeze_clock($frozen += 100);
my $ids = take_ids($node);
for my $value ('(extract(epoch FROM now() + interval \'1 year\') * 1000)::bigint', '9223372036854775807')
{
	$node->sql("SELECT setval('idgen_reservation', $value, false)", db => 'db1');
	like(
		$node->error_of('SELECT snowflake_nextval()', db => 'db1'),
		qr/ID001: the clock is \d+ days.* behind this database's reservation.*idgen_reset/s,
		'a reservation far ahead makes its database fail');
	$ids = ids_rise($ids, take_ids($node, db => 'db2'), 'another database');
	cmp_ok(lead_of($ids), '<=', 0, 'and stays with the clock');
}

# The reservation cache knows a reservation by its sequence, so new sequences fill it as
# well as new databases would.
$node->freeze_clock($frozen += 100);
my $ROTATE = <<'END';
	ALTER EXTENSION idgen DROP SEQUENCE idgen_reservation;
	DROP SEQUENCE idgen_reservation;
	CREATE SEQUENCE idgen_reservation;
	ALTER EXTENSION idgen ADD SEQUENCE idgen_reservation;
	SELECT snowflake_nextval();
END
$node->sql($ROTATE x 1025);

my $waiter = $node->session;
$node->send_on($waiter, "SELECT snowflake_nextval()");
$node->await("SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event_type = 'Extension'");
is($node->sql("SELECT clock_lead < '1 s' FROM idgen_status"),
	't', 'with the cache full, a connection waits for the clock instead of taking a lead');
$node->freeze_clock($frozen + 2);
$waiter->query_safe('SELECT 1');
$waiter->quit;
cmp_ok(lead_of(take_ids($node)), '<=', 0, 'expired entries then make room');

done_testing();
