
# Follows the steps in docs/own-schema.md that move idgen out of public, as they
# stand on the page, and then with a safeguard left out to show what it is for.

use strict;
use warnings;

use Guarantee qw(@KINDS take_ids ids_rise set_clock_before);
use IdgenNode;
use Manual qw(code_blocks);
use PostgreSQL::Test::Utils;
use Test::More;

my ($example, @steps) = code_blocks('own-schema', 'sql', 'Moving out of `public`');
my $steps = join '', @steps;

my $node = IdgenNode->create('move', fake_clock => 1);
$node->sql('CREATE ROLE shop LOGIN');

# Each case has a database of its own, and finds idgen in either schema.
my %at = (options => '-c search_path=public,idgen');

sub new_database
{
	($at{db}) = @_;
	$node->sql("CREATE DATABASE $at{db}");
	$node->sql("CREATE EXTENSION idgen; $example", %at);
	return;
}

sub steps_without
{
	my ($start) = @_;
	my $rest = $steps;

	$rest =~ s/^\Q$start\E.*\n//m or BAIL_OUT("the steps have no $start");
	return $rest;
}

# A crash empties the counters, so only the reservation can lift the next IDs.
sub ids_after_crash
{
	my ($ids) = @_;

	$node->stop('immediate');
	set_clock_before($node, $ids);
	$node->start;
	return take_ids($node, %at);
}

sub kinds_that_fall
{
	my ($before) = @_;
	my $after = ids_after_crash($before);

	return [ grep { $after->{$_}{id} <= $before->{$_}{id} } @KINDS ];
}

# Pauses the steps just before they drop the extension, with the state copied.
sub start_moving
{
	my ($script) = @_;
	my ($head, $tail) = split /^(?=DROP EXTENSION)/m, $script;
	my $mover = $node->session($at{db});

	$mover->query_safe($head);
	return sub { $mover->query_safe($tail); $mover->quit; };
}

# Everything is carried.
new_database('carried');
$node->sql(<<'END', %at);
	INSERT INTO orders (item) VALUES ('tea');
	INSERT INTO events (layout) VALUES ('js53'), ('time=40,sequence=11,worker=7,tick=10ms,epoch=2025-01-01');
	CREATE SEQUENCE uuid_counter;
	CREATE SCHEMA "Other schema";
	CREATE TABLE "Other schema".logs (
		"The ID" bigint DEFAULT snowflake_generate('js53'),
		code text DEFAULT snowflake_to_text(snowflake_nextval(), 'base62'),
		trace uuid DEFAULT uuid_v7(),
		ticket bigint DEFAULT sequencer_nextval('tickets'),
		label text DEFAULT 'public.flakes/' || nextval('uuid_counter') || uuid_v4(),
		origin uuid DEFAULT '8mwFA958SJ2CZVu9nk'::flake,
		line serial) PARTITION BY RANGE ("The ID");
	CREATE TABLE other_logs PARTITION OF "Other schema".logs DEFAULT;
	SELECT sequencer_create('tickets');
	SELECT sequencer_grant('tickets', 1, 'a node', 0);
	INSERT INTO idgen_worker_claims VALUES (5, 'a node', 'a server', now(), NULL);
	INSERT INTO idgen_worker_leases VALUES (6, 'a server', now(), now() + interval '1 hour', 1, NULL);
END

# With both schemas on the search path, each of these reads the same in either.
my $contents = join ';',
  "SELECT adrelid::regclass::text, adnum, pg_get_expr(adbin, adrelid) FROM pg_attrdef ORDER BY 1, 2",
  "SELECT pg_get_indexdef('orders_by_worker'::regclass)",
  "SELECT viewowner FROM pg_views WHERE viewname = 'order_times'",
  "SELECT has_function_privilege('shop', 'sequencer_nextval(text)', 'EXECUTE')",
  'TABLE order_times', 'SELECT *, pg_typeof(id), pg_typeof(layout) FROM events ORDER BY id';

# Listed from the catalog, so that a new table of idgen's cannot be forgotten.
for my $table (split /\n/, $node->sql(<<'END', %at))
	SELECT relname FROM pg_class JOIN pg_extension ON pg_class.oid = ANY (extconfig) WHERE relkind = 'r'
END
{
	cmp_ok($node->sql("SELECT count(*) FROM $table", %at), '>', 0, "$table has rows to carry");
	$contents .= "; TABLE $table";
}

my $before = $node->sql($contents, %at);
my $ids = take_ids($node, %at);

like($node->error_of('CREATE SCHEMA x; ALTER EXTENSION idgen SET SCHEMA x', %at), qr/does not support SET SCHEMA/,
	'the extension cannot simply be moved');
like((run_command([ 'pg_dump', '--schema-only', $node->connstr($at{db}) ]))[0],
	qr/idgen WITH SCHEMA public.*DEFAULT public[.]flake_generate/s, 'a dump names public');
like($node->error_of(steps_without('DROP INDEX'), %at), qr/index public.orders_by_worker depends on/,
	'the steps name what was missed');
is($node->sql($contents, %at), $before, 'and then change nothing');

$node->sql($steps, db => $at{db});
is($node->sql("SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'idgen'", %at), 'idgen', 'idgen has moved');
is($node->sql($contents, %at), $before, "defaults, rows, types, grants and the coordinator's tables are as before");
ids_rise($ids, ids_after_crash($ids), 'after the move and a crash');

$node->sql('GRANT INSERT ON orders TO shop', %at);
is($node->error_of('INSERT INTO orders DEFAULT VALUES; TABLE order_times; SELECT idgen.uuid_v7()', db => $at{db}, user => 'shop'),
	'', 'an ordinary role works without idgen on its search path');

my $lookup = "SELECT count(*) FROM events WHERE id = '" . $node->sql('SELECT min(id) FROM events', %at) . "'";
is($node->sql($lookup, %at), 1, 'base62 finds a flake with idgen on the search path');
like($node->error_of($lookup, db => $at{db}), qr/invalid input syntax for type uuid/, 'but not without');

# What the page says cannot be carried stops the steps, or fails after them.
new_database('obstacles');
for my $case (
	[ 'a partition key', '(id flake) PARTITION BY RANGE (id)' ],
	[ 'a generated column', '(id bigint, worker int GENERATED ALWAYS AS (snowflake_worker(id)) STORED)' ])
{
	my ($name, $definition) = @$case;

	$node->sql("CREATE TABLE obstacle $definition", %at);
	like($node->error_of($steps, %at), qr/table public.obstacle depends on/, "$name stops the steps");
	$node->sql('DROP TABLE obstacle', %at);
}
$node->sql("CREATE FUNCTION new_id() RETURNS bigint LANGUAGE sql AS 'SELECT snowflake_generate()'; $steps", %at);
like($node->error_of('SELECT new_id()', db => $at{db}), qr/42883/, "a function's text is not carried");

# The primary key would refuse a repeated ID, and pgbench would stop.
new_database('busy');
my $stop_writers = $node->start_pgbench('INSERT INTO orders DEFAULT VALUES', '--client=2', '--time=120', $at{db});
$node->await('SELECT count(*) > 100 FROM orders', %at);
$node->sql($steps, %at);
my $rows = $node->sql('SELECT count(*) FROM orders', %at);
$node->await("SELECT count(*) > $rows + 100 FROM orders", %at);
is($node->sql("SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'INSERT%'"), 2, 'busy writers outlast the move');
$stop_writers->(1);

new_database('no_setval');
$ids = take_ids($node, %at);
$node->sql(steps_without('SELECT setval'), %at);
is_deeply(kinds_that_fall($ids), \@KINDS, 'without the setval, IDs go back');

# A writer turns up between the copy and the drop, at a time past the copied reservation.
new_database('no_lock');
my $finish = start_moving(steps_without('ALTER SEQUENCE'));
$node->set_clock(60);
$ids = take_ids($node, %at);
$finish->();
is_deeply(kinds_that_fall($ids), \@KINDS, "without the lock on the reservation, a late writer's IDs can come again");

# With the locks, that writer waits, and so does a node that asks for a range.
new_database('locked');
$node->sql("SELECT sequencer_create('tickets')", %at);
my ($writer, $asker) = map { $node->session($at{db}) } 1, 2;

$finish = start_moving($steps);
$node->set_clock(120);
$node->send_on($writer, 'SELECT snowflake_generate()');
$node->send_on($asker, "SELECT sequencer_grant('tickets', 1, 'a node', 0)");
$node->await('SELECT count(*) = 2 FROM pg_locks WHERE NOT granted');
$finish->();

my $covered = 'SELECT reserved_until > idgen.snowflake_time(idgen.snowflake_lastval()) AS covered FROM idgen.idgen_status';
like($writer->query_safe($covered), qr/^t$/m, 'the new reservation covers the ID of a writer that waited');
is(($asker->query('\echo :ERROR'))[0], 'true', 'a node that waited gets no range from the old table');
$_->quit for $writer, $asker;

done_testing();
