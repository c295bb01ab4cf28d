
# Transactions that do not commit, and DDL on the extension and its reservation.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql ids_sql parse_ids take_ids ids_rise set_clock_before);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', fake_clock => 1, conf => 'max_prepared_transactions = 1');
my $ids = take_ids($node);
my $IDS = ids_sql();

sub crash_and_set_clock_back
{
	$node->stop('immediate');
	set_clock_before($node, $ids);
	$node->start;
	return;
}

# Each script makes its IDs in a renewal of its own, a minute after the last.
for my $case (
	[ 'rollback', "BEGIN; $IDS ROLLBACK" ],
	[ 'savepoint', "BEGIN; SAVEPOINT s; $IDS ROLLBACK TO s; COMMIT" ],
	[ 'prepared and rolled back', "BEGIN; $IDS PREPARE TRANSACTION 'p'; ROLLBACK PREPARED 'p'" ],
	[ 'left prepared', "BEGIN; $IDS PREPARE TRANSACTION 'p'" ])
{
	my ($name, $script) = @$case;

	set_clock_before($node, $ids, -60);
	$ids = parse_ids($node->sql($script));
	crash_and_set_clock_back();
	$ids = ids_rise($ids, take_ids($node), "$name, then a crash");
}
$node->sql("ROLLBACK PREPARED 'p'");

# While the clock is behind, no renewal falls due by itself: the open connection
# has to notice that its reservation is gone.
my $open = $node->session;
for my $ddl ('DROP EXTENSION idgen; CREATE EXTENSION idgen', 'ALTER SEQUENCE idgen_reservation RESTART')
{
	$open->query_safe($IDS);
	$node->sql($ddl);
	$ids = ids_rise($ids, parse_ids($open->query_safe($IDS)), $ddl);
	$open->quit;
	crash_and_set_clock_back();
	$ids = ids_rise($ids, take_ids($node), "$ddl, then a crash");
	$open = $node->session;
}
$open->quit;

like(
	$node->error_of("BEGIN; ALTER SEQUENCE idgen_reservation RESTART; $IDS"),
	qr/55000: .* was altered in this transaction/,
	'a reservation that a rollback would discard is refused');
like(
	$node->error_of(
		"BEGIN; ALTER SEQUENCE idgen_reservation RENAME TO moved; CREATE SEQUENCE idgen_reservation; $IDS"),
	qr/42P01: idgen's sequence "idgen_reservation" does not exist/,
	'so is another sequence of its name');

# Before 15, only a change to the catalog makes a sequence unlogged.
my $unlog =
  $node->major >= 15
  ? 'ALTER SEQUENCE idgen_reservation SET UNLOGGED'
  : "UPDATE pg_class SET relpersistence = 'u' WHERE relname = 'idgen_reservation'";
like($node->error_of("BEGIN; $unlog; $IDS"), qr/55000: .* is unlogged/, 'and an unlogged one');
$ids = ids_rise($ids, parse_ids($node->sql("BEGIN; DROP EXTENSION idgen; CREATE EXTENSION idgen; $IDS COMMIT")),
	'IDs in the transaction that creates the extension');

$node->sql("SELECT setval('idgen_reservation', 0)");
$ids = ids_rise($ids, take_ids($node), 'a lowered reservation');
crash_and_set_clock_back();
$ids = ids_rise($ids, take_ids($node), 'a lowered reservation, then a crash');
$node->stop('immediate');

# Under load, on the real clock. The unique index catches any repeat. A layout
# of two IDs a tick soon leads the clock, and so renews all the time.
$node = IdgenNode->create('busy', conf => "idgen.max_lead = '1d'");
my $VALUES = join ', ', "('narrow', snowflake_nextval('time=41,worker=10,sequence=1,tick=1s'))",
  map { "('$_', " . generate_sql($_) . ')' } @KINDS;
$node->sql(<<"END");
	CREATE UNLOGGED TABLE ids (kind text, id numeric, UNIQUE (kind, id));
	CREATE PROCEDURE insert_if_installed() LANGUAGE plpgsql AS \$\$
	BEGIN
		EXECUTE \$q\$ INSERT INTO ids VALUES $VALUES \$q\$;
	EXCEPTION
		WHEN undefined_function OR undefined_object OR undefined_table THEN
			NULL;
		-- That is how the server reports a function or type dropped in mid-query.
		WHEN internal_error THEN
			IF SQLERRM !~ '^cache lookup failed for (function|type)' THEN
				RAISE;
			END IF;
	END \$\$;
END

sub under_load
{
	my ($script, $ddl, $name) = @_;
	my $finish = $node->start_pgbench($script, '--client=4', '--time=600');
	my $session = $node->session;

	for (1 .. 8)
	{
		my $count = $session->query_safe('SELECT count(*) FROM ids');

		$session->query_safe($ddl);
		$node->await("SELECT count(*) >= $count + 50 FROM ids");
	}
	$session->quit;
	unlike($finish->('stop'), qr/error|abort/i, $name);
	return;
}

under_load(
	"BEGIN; INSERT INTO ids VALUES $VALUES; INSERT INTO ids VALUES $VALUES; COMMIT;",
	'ALTER SEQUENCE idgen_reservation RESTART; ALTER SEQUENCE idgen_reservation NO CYCLE',
	'DDL on the reservation under load: no deadlock and no repeat');
under_load(
	'CALL insert_if_installed()',
	'DROP EXTENSION idgen; CREATE EXTENSION idgen',
	'DROP and CREATE EXTENSION under load: no repeat');

done_testing();
