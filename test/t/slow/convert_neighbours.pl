
# An online conversion beside old snapshots, prepared statements, a dump, another
# conversion, a standby and logical replication.

use strict;
use warnings;

use Conversion qw(damage_in schema_of steps_of online_line up_to gexec);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', init => [ allows_streaming => 'logical' ],
	conf => "fsync = off\nwal_receiver_status_interval = 1s\nautovacuum = off");
my $converter = $node->session;

sub create_table
{
	my ($server, $table, $rows) = @_;

	$server->sql("CREATE TABLE $table (id serial PRIMARY KEY, n int); INSERT INTO $table (n) SELECT generate_series(1, $rows)");
	return;
}

sub line_for { my ($table) = @_; return online_line("'$table', 'id'"); }

# Takes a snapshot while the shadow lacks a row, and has the shadow go live without waiting for it.
sub go_live_beside
{
	my ($server, $table) = @_;
	my $reader = $server->session;

	create_table($node, $table, 99);
	gexec($node, up_to(line_for($table), 'index'));
	$node->sql("INSERT INTO $table (n) VALUES (100)");
	$node->wait_for_catchup($server, 'replay', $node->lsn('flush')) if $server != $node;
	$reader->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT');
	$node->await('SELECT count(*) > 0 FROM pg_stat_replication WHERE backend_xmin IS NOT NULL')
	  if $server->sql('SHOW hot_standby_feedback') eq 'on';
	$node->sql("SELECT idgen_shadow_set_live('$table', true); SELECT idgen_shadow_verify('$table')");
	return $reader;
}

sub swap_waits_for
{
	my ($server, $table) = @_;
	my $reader = go_live_beside($server, $table);

	like($node->error_of("SELECT idgen_widen_swap('{$table}', '{id}')"), qr/younger than some snapshot/, "$table: the swap refuses to run");
	$node->send_on($converter, (steps_of($node, line_for($table)))[0]);
	$node->await(q{SELECT count(*) > 0 FROM pg_stat_activity WHERE query LIKE 'CALL%' AND (wait_event = 'PgSleep' OR state = 'idle')});
	is($reader->query_safe("SELECT sum(id) FROM $table; COMMIT"), 5050, "$table: an old snapshot sees all its rows");
	$converter->query('SELECT');
	is($node->sql("SELECT pg_typeof(id), sum(id) FROM $table GROUP BY 1"), 'bigint|5050', "$table: the swap follows once it has ended");
	gexec($node, line_for($table));
	$reader->quit;
	return;
}

swap_waits_for($node, 'on_primary');

my $reader = $node->session;
create_table($node, 'seen', 100);
my $schema = schema_of($node, 'postgres');
gexec($node, up_to(line_for('seen'), 'verify'));
is_deeply([ sort @{ schema_of($node, 'postgres') } ], [ sort @$schema ], 'a dump has no trace of a shadow');
$node->await(q{SELECT idgen_shadow_is_old('seen')});
$reader->query_safe('PREPARE keys AS SELECT id FROM seen; PREPARE others AS SELECT n FROM seen WHERE id = $1');
$reader->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT');
$node->sql('DELETE FROM seen WHERE id > 1');
is(gexec($node, line_for('seen')), '', 'a younger snapshot does not hold up the swap');
is($reader->query_safe('SELECT sum(id) FROM seen; COMMIT'), 5050, 'and still sees the rows of its time');
is($reader->query_safe('EXECUTE others (1)'), 1, 'a prepared statement that does not return the key goes on working');
$reader->query('EXECUTE keys');
is(($reader->query('\echo :LAST_ERROR_SQLSTATE'))[0], '0A000', 'one that does has to be prepared again');
$reader->quit;

# Each of two conversions needs the table "pairs", and one of them has to wait its turn.
create_table($node, $_, 1000) for 'lefts', 'rights';
$node->sql('CREATE TABLE pairs (a int REFERENCES lefts, b int REFERENCES rights); INSERT INTO pairs SELECT id, id FROM lefts');
$node->send_on($converter, line_for('lefts') . " \\gexec\nSELECT");
gexec($node, line_for('rights'));
$converter->query('SELECT');
cmp_ok(scalar(grep { steps_of($node, line_for($_)) == 0 } 'lefts', 'rights'), '>=', 1, 'of two conversions started together, one finishes');
is(gexec($node, line_for($_)), '', "and then that of $_ can") for 'lefts', 'rights';

# A vacuum holds this lock, and autovacuum gives way only to one who waits longer than writers may.
$node->sql('CREATE TABLE toasted (id serial, notes text)');
gexec($node, up_to(line_for('toasted'), 'verify'));
my $toast = $node->sql(q{SELECT reltoastrelid FROM pg_class WHERE oid = idgen_shadow_of('toasted')});
$reader = $node->session;
$reader->query_safe("BEGIN; SELECT idgen_shadow_hold('toasted')");
is($node->sql("SELECT mode FROM pg_locks WHERE relation = $toast"),
	'ShareUpdateExclusiveLock', "vacuums are off a shadow's TOAST table before writers must wait");
$reader->quit;
gexec($node, line_for('toasted'));

my $standby = $node->copy('standby', has_streaming => 1);
$standby->configure('hot_standby_feedback = on', 'max_standby_streaming_delay = 0');
$standby->start;
swap_waits_for($standby, 'with_feedback');

$standby->configure('hot_standby_feedback = off');
$standby->restart;
$reader = go_live_beside($standby, 'without_feedback');
is(gexec($node, line_for('without_feedback')), '', 'without feedback, nothing waits for the standby');
$node->wait_for_catchup($standby, 'replay', $node->lsn('flush'));
is($standby->sql(q{SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'}), 0, 'which has ended its old snapshot');
is($standby->sql('SELECT pg_typeof(id), sum(id) FROM without_feedback GROUP BY 1'), 'bigint|5050', 'and has the wide rows');
$reader->{run}->kill_kill;
$standby->stop;
$converter->quit;

my $subscriber = IdgenNode->create('subscriber', conf => 'fsync = off');
$node->sql('CREATE DATABASE source');
my %source = (db => 'source');
my $table = q{CREATE TABLE sent (id serial, n int, notes text); ALTER TABLE sent REPLICA IDENTITY FULL};
$node->sql("CREATE EXTENSION idgen; $table; INSERT INTO sent (n) SELECT generate_series(1, 1000)", %source);
$node->sql(q{CREATE PUBLICATION everything FOR ALL TABLES; SELECT pg_create_logical_replication_slot('all_changes', 'test_decoding')}, %source);
$subscriber->sql("$table; CREATE SUBSCRIPTION everything CONNECTION '" . $node->connstr . " dbname=source' PUBLICATION everything");
$subscriber->wait_for_subscription_sync($node, 'everything');

sub replicates
{
	my ($name) = @_;
	my $rows = 'SELECT count(*), sum(hashtext(sent::text)) FROM sent';

	$node->sql(q{
		INSERT INTO sent (n, notes) SELECT 7, string_agg(md5(n::text), '') FROM generate_series(1, 300) AS n;
		UPDATE sent SET id = -id WHERE n IN (7, 10); DELETE FROM sent WHERE id = (SELECT min(abs(id)) FROM sent)}, %source);
	$node->wait_for_catchup('everything');
	is($subscriber->sql($rows), $node->sql($rows, %source), $name);
	return;
}

for my $step (steps_of($subscriber, q{SELECT statement FROM idgen_widen('sent', 'id') ORDER BY step}))
{
	$subscriber->sql($step);
	replicates('a subscriber without a key follows its publisher while it is widened');
}
like(gexec($node, line_for('sent'), %source), qr/subscribers_ready/, 'a published table is refused until its subscribers are ready');
for my $step (steps_of($node, 'SET idgen_convert.subscribers_ready = on;' . line_for('sent'), %source))
{
	$node->sql($step, %source);
	replicates('after which they follow its conversion');
}
is( $node->sql(q{
		SELECT DISTINCT split_part(data, ':', 1) FROM pg_logical_slot_get_changes('all_changes', NULL, NULL, 'include-rewrites', 'on')
		WHERE data LIKE 'table %' AND data !~ '^table public[.]idgen_'}, %source),
	'table public.sent', 'logical decoding shows nothing of a shadow');
is(damage_in($node, 'postgres') . damage_in($node, 'source') . damage_in($subscriber, 'postgres'), '', 'nothing is damaged or left behind');

# Until 16, this setting lets a row be pruned that some snapshot still needs.
if ($subscriber->major < 17)
{
	$subscriber->configure('old_snapshot_threshold = 60');
	$subscriber->restart;
	create_table($subscriber, 'pruned', 1);
	like(gexec($subscriber, line_for('pruned')), qr/0A000.*old_snapshot_threshold/s, 'old_snapshot_threshold is refused');
}

done_testing();
