
# Many databases on one server.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql ids_sql take_ids lead_of ids_rise);
use IdgenNode;
use List::Util qw(uniq);
use Test::More;

my $DATABASES = 300;
my $node = IdgenNode->create('main', fake_clock => 1, conf => 'autovacuum = off');
my $frozen = time + 10.0005;

# With the clock frozen, no reservation expires and only the counters tell IDs
# apart. Each database inherits a reservation from the template.
$node->freeze_clock($frozen);
$node->sql('CREATE EXTENSION idgen', db => 'template1');
take_ids($node, db => 'template1');

my @names = map { "db$_" } 1 .. $DATABASES;
my $strategy = $node->major >= 15 ? 'STRATEGY file_copy' : '';
$node->sql(join '', map { "CREATE DATABASE $_ $strategy;\n" } @names);

my @rows = split /\n/, $node->sql(join '', map { "\\connect $_\n" . ids_sql() . "\n" } @names, @names[ 0 .. 49 ]);
is(scalar(uniq map { join '|', (split /[|]/)[ 0, 1 ] } @rows),
	($DATABASES + 50) * @KINDS, "$DATABASES databases share no ID");
cmp_ok(lead_of(take_ids($node)), '<=', 2, 'and the lead does not creep');

$node->sql('CREATE UNLOGGED TABLE ids (id text)', db => $_) for @names[ 0 .. 2 ];
$_->() for map {
	$node->start_pgbench('INSERT INTO ids VALUES ' . join(', ', map { "('$_' || " . generate_sql($_) . ')' } @KINDS),
		'--client=2', '--transactions=250', $_)
} @names[ 0 .. 2 ];
is(scalar(uniq map { split /\n/, $node->sql('TABLE ids', db => $_) } @names[ 0 .. 2 ]),
	3 * 500 * @KINDS, 'nor do databases that generate at once');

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

# The ledger knows a reservation by its sequence, so new sequences fill it as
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
	't', 'with the ledger full, a connection waits for the clock instead of taking a lead');
$node->freeze_clock($frozen + 2);
$waiter->query_safe('SELECT 1');
$waiter->quit;
cmp_ok(lead_of(take_ids($node)), '<=', 0, 'expired entries then make room');

done_testing();
