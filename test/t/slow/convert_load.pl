
# Conversions of tables that pgbench is writing to. Every transaction makes the same
# change to a mirror table, which is never converted and so says what the rows must be.
#
# The writers are of every kind and isolation level, and go on between any two steps.

use strict;
use warnings;

use Conversion qw(schema_of damage_in steps_of online_line locked_line cancel_line up_to gexec);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $clients = 4;
my $node = IdgenNode->create('main', conf => "fsync = off\nmax_prepared_transactions = $clients");

my $schema = <<'SQL';
CREATE TABLE users (id serial PRIMARY KEY, tag bigint UNIQUE, edits int NOT NULL DEFAULT 0);
CREATE TABLE orders (user_id integer NOT NULL REFERENCES users ON UPDATE CASCADE ON DELETE CASCADE, amount int);
CREATE INDEX ON orders (user_id);
CREATE VIEW totals AS SELECT id, tag, sum(amount) FROM users JOIN orders ON user_id = id GROUP BY id;
CREATE SEQUENCE moves;

-- An UPDATE that sets the key to 0 gets a new one from this trigger, which also counts the edits.
CREATE FUNCTION edit() RETURNS trigger LANGUAGE plpgsql AS
	$$BEGIN NEW.edits := NEW.edits + 1; IF NEW.id = 0 THEN NEW.id := -nextval('moves'); END IF; RETURN NEW; END$$;
CREATE TRIGGER zz_edit BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION edit();

INSERT INTO users (tag) SELECT generate_series(0, 10099);
INSERT INTO orders SELECT id, 1 FROM users;
CREATE TABLE mirror AS SELECT tag, id::bigint, 0 AS edits, 1::bigint AS total FROM users;
ALTER TABLE mirror ADD PRIMARY KEY (tag);

CREATE TABLE notes (tag int, user_id integer REFERENCES users CHECK (user_id > 0), shelf int, body text, UNIQUE (tag, shelf))
	PARTITION BY LIST (shelf);
CREATE TABLE notes_0 PARTITION OF notes FOR VALUES IN (0);
CREATE TABLE notes_1 PARTITION OF notes DEFAULT;
CREATE INDEX ON notes ((user_id + 1)) WHERE tag % 2 = 0;
INSERT INTO notes SELECT n, 10050, 0, 'first' FROM generate_series(0, 399) AS n;
CREATE TABLE mirror_notes AS TABLE notes;
CREATE UNIQUE INDEX ON mirror_notes (tag, shelf);

-- This fires before the shadow's trigger, and so changes a row of which that has yet to hear.
CREATE FUNCTION redo() RETURNS trigger LANGUAGE plpgsql AS
	$$BEGIN EXECUTE format('UPDATE %s SET body = ''redone'' WHERE tag = $1 AND shelf = $2', TG_TABLE_NAME) USING NEW.tag, NEW.shelf;
	RETURN NULL; END$$;
CREATE TRIGGER a_redo AFTER UPDATE ON notes FOR EACH ROW WHEN (NEW.body = 'redo') EXECUTE FUNCTION redo();
CREATE TRIGGER a_redo AFTER UPDATE ON mirror_notes FOR EACH ROW WHEN (NEW.body = 'redo') EXECUTE FUNCTION redo();
SQL

my $long = q{(SELECT string_agg(md5(n::text || :tag), '') FROM generate_series(1, 200) AS n)};
my @writes = (
	"UPDATE notes SET body = $long WHERE tag = :note",
	'UPDATE notes SET user_id = 10001 + :tag % 99 WHERE tag = :note',
	'UPDATE notes SET shelf = 1 - shelf WHERE tag = :note AND shelf < 2 AND (SELECT count(*) FROM notes WHERE tag = :note) = 1',
	q{UPDATE notes SET body = 'redo' WHERE tag = :note},
	'DELETE FROM notes WHERE tag = :note',
	q{INSERT INTO notes VALUES (:note, 10050, 0, 'new') ON CONFLICT (tag, shelf) DO UPDATE SET body = 'upserted'},
	q{DELETE FROM notes WHERE tag = :note; COPY notes FROM PROGRAM 'echo :note,10050,0,copied' (FORMAT csv)},
	q{SAVEPOINT s; DELETE FROM notes WHERE tag = :note; ROLLBACK TO s; UPDATE notes SET body = 'kept' WHERE tag = :note},
	q{SET LOCAL session_replication_role = replica; UPDATE notes SET body = 'replica' WHERE tag = :note; RESET session_replication_role},
	$node->major < 15 ? () : q{MERGE INTO notes USING (SELECT) AS one ON tag = :note WHEN MATCHED THEN DELETE}
	  . q{ WHEN NOT MATCHED THEN INSERT VALUES (:note, NULL, 1, 'merged')});
my $write_notes = join '', map {
	"\\if :write = $_\n" . join('', map { "$_;\n" } split(/; /, $writes[$_]), split(/; /, $writes[$_] =~ s/\bnotes/mirror_notes/gr)) . "\\endif\n"
} 0 .. $#writes;

# One client is serializable, so it has nobody to conflict with.
# Each client has rows of its own, so the clients never deadlock among themselves.
# They take the tables in both orders. No client touches the last hundred rows.
my $script = <<"SQL";
\\set tag random(0, 10000 / $clients - 1) * $clients + :client_id
\\set kind random(1, 5)
\\set note :tag % 400
\\set write random(0, $#writes)
\\set ending random(1, 8)
\\if :client_id = 0
	BEGIN ISOLATION LEVEL SERIALIZABLE;
\\elif :client_id = 1
	BEGIN ISOLATION LEVEL REPEATABLE READ;
\\else
	BEGIN;
\\endif
SELECT id FROM mirror WHERE tag = :tag \\gset
\\if :kind = 1
	INSERT INTO orders (user_id, amount) VALUES (:id, 2);
	UPDATE mirror SET total = total + 2 WHERE tag = :tag;
\\elif :kind = 2
	UPDATE users SET id = 0 WHERE id = :id RETURNING id \\gset
	UPDATE mirror SET id = :id, edits = edits + 1 WHERE tag = :tag;
\\elif :kind = 3
	DELETE FROM users WHERE id = :id;
	INSERT INTO users (tag) VALUES (:tag) RETURNING id \\gset
	INSERT INTO orders (user_id, amount) VALUES (:id, 3);
	UPDATE mirror SET id = :id, edits = 0, total = 3 WHERE tag = :tag;
\\elif :kind = 4
	UPDATE orders SET amount = amount * -1 WHERE user_id = :id;
	UPDATE mirror SET total = total * -1 WHERE tag = :tag;
\\else
	SELECT sum FROM totals WHERE id = :id \\gset
\\endif
$write_notes
\\if :ending = 1
	ROLLBACK;
\\elif :ending = 2
	PREPARE TRANSACTION 'client_:client_id';
	COMMIT PREPARED 'client_:client_id';
\\else
	COMMIT;
\\endif
SQL

my $key = q{'users', 'id', accept => '{unlinked_columns, integer_code}'};
my $online = online_line("$key, batch_size => 1000");
my $runs = 0;

$node->sql('CREATE DATABASE original');
$node->sql("CREATE EXTENSION idgen; $schema", db => 'original');

sub new_database
{
	my $db = 'run_' . ++$runs;

	$node->sql("CREATE DATABASE $db TEMPLATE original");
	return $db;
}

sub await_writes
{
	my ($db) = @_;
	my $moves = $node->sql('SELECT last_value FROM moves', db => $db);

	$node->await("SELECT last_value > $moves + 5 FROM moves", db => $db);
	return;
}

# Returns a function that checks that the load has not failed, and stops it.
sub start_load
{
	my ($db) = @_;
	my $offset = -s $node->logfile;
	my $stop = $node->start_pgbench($script, '--client', $clients, '--rate', 150, '--time', 3600,
		"dbname=$db application_name=pgbench");

	await_writes($db);
	return sub {
		my ($name) = @_;

		await_writes($db);
		is_deeply([ slurp_file($node->logfile, $offset) =~ /^.*pgbench.*ERROR.*/mg ], [], "$name: no transaction failed");
		is($node->sql(q{SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgbench' AND datname = current_database()},
				db => $db), $clients, "$name: no client gave up");
		$stop->(1);
		$node->await(q{SELECT count(*) = 0 FROM pg_stat_activity WHERE application_name = 'pgbench'});
		$node->sql(q{SELECT format('COMMIT PREPARED %L', gid) FROM pg_prepared_xacts \gexec}, db => $db);
	};
}

sub rows_are_right
{
	my ($db, $name) = @_;

	is( $node->sql(q{
			WITH found AS (SELECT tag, users.id, edits, sum(amount) FROM users FULL JOIN orders ON user_id = id GROUP BY 1, 2, 3)
			SELECT (SELECT count(*) FROM found), count(*) FROM found NATURAL JOIN mirror WHERE sum = total}, db => $db),
		'10100|10100', "$name: the rows are those of the mirror");
	is($node->sql('(TABLE notes EXCEPT ALL TABLE mirror_notes) UNION ALL (TABLE mirror_notes EXCEPT ALL TABLE notes)', db => $db),
		'', "$name: and so are the notes");
	is(damage_in($node, $db), '', "$name: nothing is damaged or left behind");
	return;
}

my $db = new_database();
my $original = schema_of($node, $db);
$node->sql(locked_line($key), db => $db);
my $converted = schema_of($node, $db);

$db = new_database();
my $finish_load = start_load($db);
for my $step (steps_of($node, $online, db => $db))
{
	$node->sql($step, db => $db);
	await_writes($db);
}
$finish_load->('online');
rows_are_right($db, 'online');
is_deeply(schema_of($node, $db), $converted, 'online: the schema is the converted one');

$db = new_database();
$finish_load = start_load($db);
for my $phase (qw(prepare copy index verify))
{
	is(gexec($node, up_to($online, $phase), db => $db), '', "it runs up to $phase");
	is(gexec($node, cancel_line(q{'users', 'id'}), db => $db), '', 'and is cancelled there');
}
$finish_load->('cancel');
rows_are_right($db, 'cancel');
is_deeply(schema_of($node, $db), $original, 'cancel: the schema is as it was');

# Like any rewrite, this shows empty tables to an older snapshot.
$script =~ s/ ISOLATION LEVEL [A-Z ]+//g;
$db = new_database();
$finish_load = start_load($db);
my $steps = $node->sql("SELECT statement FROM snowflake_convert($key) ORDER BY step", db => $db);
is($node->error_of("BEGIN; $steps COMMIT", db => $db), '', 'the printed steps of snowflake_convert run under load');
$finish_load->('printed steps');
rows_are_right($db, 'printed steps');

done_testing();
