
# Changing partitions while others write: no row is lost.

use strict;
use warnings;

use IdgenCluster qw(start_call);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => "fsync = off\ndeadlock_timeout = 30s");
my $this_hour = "now() - interval '1 hour', now() + interval '1 hour', '1 hour'";

sub await_lock
{
	my ($pid) = @_;
	return $node->await("SELECT EXISTS (SELECT FROM pg_locks WHERE pid = $pid AND NOT granted)");
}

sub create_with_default
{
	my ($table, %where) = @_;

	return $node->sql(
		"CREATE TABLE $table (id bigint PRIMARY KEY DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
		 CREATE TABLE ${table}_rest PARTITION OF $table DEFAULT", %where);
}

# Writers spread their rows over 12 days, and note each in a plain table.
create_with_default('events');
$node->sql(
	"CREATE TABLE written (id bigint);
	 CREATE SEQUENCE counter;
	 CREATE FUNCTION spread_id() RETURNS bigint
		RETURN snowflake_min(timestamptz '2025-01-01Z' + floor(random() * 12) * interval '24 hours', 'default') + nextval('counter')");
my $finish = $node->start_pgbench(
	'WITH added AS (INSERT INTO events VALUES (spread_id()) RETURNING id) INSERT INTO written TABLE added',
	qw(--client 3 --protocol prepared --rate 600 --time 600));
for my $day (1 .. 6)
{
	my $rows = $node->sql('SELECT count(*) + 50 FROM written');

	$node->await("SELECT count(*) > $rows FROM written");
	$node->sql("SELECT idgen_create_partitions('events', '2025-01-01Z', timestamptz '2025-01-01Z' + $day * interval '48 hours', '1 day')");
}
unlike($finish->('stop'), qr/error|abort/i, 'no insert fails while rows move');
is( $node->sql(
		'SELECT count(*) FILTER (WHERE events.id IS NULL OR written.id IS NULL), (SELECT count(*) FROM events_rest), count(*) > 300
		 FROM events FULL JOIN written USING (id)'),
	'0|0|t',
	'every row is there, and none is left in the default partition');

my $other = $node->session;

create_with_default('direct');
$other->query_safe('BEGIN; INSERT INTO direct_rest DEFAULT VALUES');
my ($pid, $result) = start_call($node, "SELECT count(*) > 0 FROM idgen_create_partitions('direct', $this_hour)");
await_lock($pid);
$other->query_safe('COMMIT');
is($result->(), "t\n", 'a move waits for a writer of the default partition itself');
is($node->sql("SELECT tableoid <> 'direct_rest'::regclass FROM direct"), 't', 'and takes its row along');

create_with_default('late_key');
$other->query_safe(
	'INSERT INTO late_key DEFAULT VALUES;
	 BEGIN;
	 CREATE TABLE late_notes (id bigint REFERENCES late_key ON DELETE CASCADE);
	 INSERT INTO late_notes TABLE late_key');
($pid, $result) = start_call($node, "SELECT idgen_create_partitions('late_key', $this_hour)");
await_lock($pid);
$other->query_safe('COMMIT');
like($result->(), qr/cannot move rows/, 'a foreign key that is added while a move waits stops it');
is($node->sql('SELECT count(*) FROM late_notes'), 1, 'and keeps its rows');

$node->sql(
	"CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
	 CREATE TABLE lines (order_id bigint REFERENCES orders ON DELETE CASCADE) PARTITION BY RANGE (order_id);
	 SELECT idgen_create_partitions('orders', '2025-01-01Z', '2025-02-01Z', '1 month');
	 SELECT idgen_create_partitions('lines', '2025-01-01Z', '2025-02-01Z', '1 month')");
$other->query_safe("BEGIN; INSERT INTO orders VALUES (snowflake_min('2025-01-15', 'default'))");
($pid, $result) = start_call($node, "SELECT idgen_create_partitions('lines', '2025-02-01Z', '2025-03-01Z', '1 month')");
await_lock($pid);
$other->query_safe('INSERT INTO lines TABLE orders; COMMIT');
is($result->(), "lines_p2025_02\n", 'a new partition of a child does not deadlock with a writer of parent and child');

$other->query_safe('BEGIN; DELETE FROM lines');
($pid, $result) = start_call($node, "SELECT idgen_create_partitions('orders', '2025-02-01Z', '2025-03-01Z', '1 month')");
await_lock($pid);
$other->query_safe('INSERT INTO lines TABLE orders; COMMIT');
is($result->(), "orders_p2025_02\n", 'nor one of a parent with a writer of the child');

$other->query_safe('BEGIN; TABLE orders');
like($node->error_of("SET lock_timeout = '300ms'; SELECT idgen_drop_partitions('lines', '2025-02-01Z', dry_run => false)"),
	qr/55P03/, 'lock_timeout bounds the wait for a linked table');
($pid, $result) = start_call($node, "BEGIN; SELECT count(*) FROM idgen_drop_partitions('lines', '2025-02-01Z', dry_run => false); ROLLBACK");
await_lock($pid);
$other->query_safe('TABLE lines; COMMIT');
is($result->(), "1\n", 'retention does not deadlock with a reader of both');

$other->query_safe('DELETE FROM lines; BEGIN; INSERT INTO lines TABLE orders');
($pid, $result) = start_call($node, "SELECT idgen_drop_partitions('orders', '2025-02-01Z', dry_run => false)");
await_lock($pid);
$other->query_safe('COMMIT');
like($result->(), qr/still referenced/, 'a reference that commits while retention waits stops it');
is($node->sql('SELECT count(*) FROM orders JOIN lines ON order_id = id'), 1, 'and both rows stay');

$other->query_safe('BEGIN; INSERT INTO lines TABLE orders');
is( $node->error_of(
		"SELECT idgen_create_partitions('lines', '2025-01-01Z', '2025-03-01Z', '1 month');
		 SELECT idgen_drop_partitions('orders', '2025-01-01Z', dry_run => false);
		 SELECT idgen_drop_partitions('orders', '2025-02-01Z')",
		options => '-c lock_timeout=1s'),
	'',
	'a dry run, or a call with nothing to do, waits for no writer');
$other->query_safe('ROLLBACK');

# Both jobs are under way before either can finish.
$other->query_safe('BEGIN; TABLE orders; TABLE lines');
my @jobs;
for my $table (qw(orders lines))
{
	($pid, $result) = start_call($node,
		"SET deadlock_timeout = '1s'; SELECT idgen_create_partitions('$table', '2025-03-01Z', '2025-04-01Z', '1 month')");
	await_lock($pid);
	push @jobs, $result;
}
$other->query_safe('COMMIT');
is(join('', map { $_->() } @jobs), "orders_p2025_03\nlines_p2025_03\n", 'the jobs of a parent and its child take turns');

$node->sql(
	"CREATE TABLE imported (id bigint PRIMARY KEY DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
	 CREATE TABLE imported_old PARTITION OF imported FOR VALUES FROM (0) TO (1000) PARTITION BY HASH (id);
	 CREATE TABLE imported_leaf PARTITION OF imported_old FOR VALUES WITH (MODULUS 1, REMAINDER 0);
	 CREATE TABLE uuids (id uuid PRIMARY KEY DEFAULT uuid_v7()) PARTITION BY RANGE (id);
	 SELECT idgen_create_partitions('uuids', '2022-02-01Z', '2022-03-01Z', '1 month')");
my $version_4 = "'017f22e2-79b0-4cc3-98c4-dc0c0c07398f'";

# The other transaction runs "before", then "during" once retention waits for it, and commits.
sub keeps_late_row
{
	my ($table, $before, $during, $name) = @_;

	$other->query_safe("BEGIN; $before");
	my ($waiting, $finish_call) = start_call($node, "SELECT count(*) FROM idgen_drop_partitions('$table', now(), dry_run => false)");
	$node->await("SELECT wait_event_type = 'Lock' FROM pg_stat_activity WHERE pid = $waiting");
	$other->query_safe("$during; COMMIT");
	like($finish_call->(), qr/^0\n.*keeping partition/s, "retention keeps $name");
	is($node->sql("WITH found AS (DELETE FROM $table RETURNING id) SELECT count(*) FROM found"), 1, 'and the row is still there');
	return;
}
keeps_late_row('imported', 'INSERT INTO imported VALUES (1)', 'SELECT', 'a serial key that commits while it waits');
keeps_late_row('imported', 'INSERT INTO imported_leaf VALUES (1)', 'SELECT', 'one that went straight into a partition');
keeps_late_row('uuids', "INSERT INTO uuids_p2022_02 VALUES ($version_4)", 'SELECT', 'a random UUID that commits while it waits');
keeps_late_row('uuids', 'LOCK ONLY uuids IN ACCESS SHARE MODE', "INSERT INTO uuids VALUES ($version_4)", 'one that comes after its scan');

$node->sql(
	"CREATE TABLE switched (id bigint DEFAULT snowflake_generate('twitter')) PARTITION BY RANGE (id);
	 CREATE TABLE switched_june PARTITION OF switched
		FOR VALUES FROM (snowflake_min('2013-06-01Z', 'twitter')) TO (snowflake_min('2013-07-01Z', 'twitter'))");
$other->query_safe("BEGIN; ALTER TABLE switched ALTER id SET DEFAULT snowflake_generate('default')");
($pid, $result) = start_call($node, "SELECT count(*) FROM idgen_drop_partitions('switched', '2020-01-01Z', dry_run => false)");
await_lock($pid);
$other->query_safe('COMMIT');
is($result->(), "0\n", 'retention reads a default that changes while it waits');
$other->quit;

$node->sql('CREATE ROLE app LOGIN; GRANT CREATE ON SCHEMA public TO app');
create_with_default('audited', user => 'app');
$node->sql(
	"INSERT INTO audited DEFAULT VALUES;
	 CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''fired''; END';
	 CREATE TRIGGER audit AFTER INSERT OR DELETE ON audited FOR EACH ROW EXECUTE FUNCTION refuse()", user => 'app');
like(
	$node->error_of("SELECT idgen_create_partitions('audited', $this_hour)", user => 'app'),
	$node->major == 14 ? qr/42501: cannot move rows without firing trigger audit/ : qr/^$/,
	'an owner moves rows past its row triggers, except on 14');

done_testing();
