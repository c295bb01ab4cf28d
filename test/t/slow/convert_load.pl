
# Conversions of tables that pgbench is writing to. Every transaction makes the same
# change to a mirror table, which is never converted and so says what the rows must be.
#
# An online conversion is stopped in the middle of each phase: once by a crash,
# after which it is resumed, and once by ending its connection, after which it is cancelled.

use strict;
use warnings;

use Conversion qw(create_before create_after schema_of steps_of online_line cancel_line gexec);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $clients = 4;
my $node = IdgenNode->create('main', conf => 'fsync = off');

my $schema = <<'SQL';
CREATE TABLE users (id <serial> PRIMARY KEY, tag bigint UNIQUE, edits int NOT NULL DEFAULT 0);
CREATE TABLE orders (user_id <integer> NOT NULL REFERENCES users ON UPDATE CASCADE ON DELETE CASCADE, amount int);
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
SQL

# Each client has rows of its own, so the clients never deadlock among themselves.
# They take the tables in both orders. No client touches the last hundred rows.
my $script = <<"SQL";
\\set tag random(0, 10000 / $clients - 1) * $clients + :client_id
\\set kind random(1, 5)
BEGIN;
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
COMMIT;
SQL

my $online = online_line(q{'users', 'id', batch_size => 1000});
my $converted = schema_of($node, create_after($node, 'expected', $schema), any_order => 1);
my $original = schema_of($node, create_before($node, 'original', $schema));
my $runs = 0;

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

	$node->await("SELECT last_value > $moves + 20 FROM moves", db => $db);
	return;
}

# Returns a function that checks that the load has not failed, and stops it.
sub start_load
{
	my ($db) = @_;
	my $offset = -s $node->logfile;
	my $stop = $node->start_pgbench($script, '--client', $clients, '--rate', 300, '--time', 3600,
		"dbname=$db application_name=pgbench");

	await_writes($db);
	return sub {
		my ($name, $before_stop) = @_;

		await_writes($db);
		is_deeply([ slurp_file($node->logfile, $offset) =~ /^.*pgbench.*ERROR.*/mg ], [], "$name: no transaction failed");
		is($node->sql(q{SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgbench' AND datname = current_database()},
				db => $db), $clients, "$name: no client gave up");
		$before_stop->() if $before_stop;
		$stop->(1);
	};
}

sub rows_are_right
{
	my ($db, $name) = @_;

	is( $node->sql(q{
			WITH found AS (SELECT tag, users.id, edits, sum(amount) FROM users FULL JOIN orders ON user_id = id GROUP BY 1, 2, 3)
			SELECT (SELECT count(*) FROM found), count(*) FROM found NATURAL JOIN mirror WHERE sum = total}, db => $db),
		'10100|10100', "$name: the rows are those of the mirror");
	return;
}

sub is_converted
{
	my ($db, $name) = @_;

	rows_are_right($db, $name);
	is_deeply(schema_of($node, $db, any_order => 1), $converted, "$name: the schema is the converted one");
	return;
}

# What holds up each phase halfway, and how to tell that it has got there.
my $waits = q{SELECT count(*) > 0 FROM pg_stat_activity WHERE query ~ '^(CALL|CREATE .*INDEX)' AND wait_event = };
my %obstacle = (
	prepare => [ 'LOCK orders IN ACCESS SHARE MODE', "$waits 'PgSleep'" ],
	fill => [ 'SELECT FROM users WHERE tag = 10050 FOR SHARE', "$waits 'transactionid'" ],
	index => [ 'SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT', "$waits 'virtualxid'" ],
	swap => [ 'LOCK orders IN ACCESS SHARE MODE', "$waits 'PgSleep'" ],
	validate => [ 'LOCK orders IN SHARE UPDATE EXCLUSIVE MODE', "$waits 'relation'" ]);

# Runs the conversion into the middle of a phase. Returns the connections that are stuck there.
sub run_into
{
	my ($db, $phase) = @_;
	my ($holder, $converter) = map { $node->session($db) } 1 .. 2;

	for (steps_of($node, $online =~ s/statement/phase, statement/r, db => $db))
	{
		my ($current, $statement) = split /[|]/, $_, 2;

		if ($current eq $phase)
		{
			$holder->query_safe("BEGIN; $obstacle{$phase}[0]");
			$node->send_on($converter, $statement);
			$node->await($obstacle{$phase}[1]);
			last;
		}
		$node->sql($statement, db => $db);
	}
	return ($holder, $converter);
}

for my $phase (qw(prepare fill index swap validate))
{
	my ($db, $name) = (new_database(), "crash in $phase");
	my $finish_load = start_load($db);
	my @stuck = run_into($db, $phase);

	$finish_load->("before the $name", sub { $node->stop('immediate') });
	$_->{run}->kill_kill for @stuck;
	$node->start;
	$finish_load = start_load($db);
	is(gexec($node, $online, db => $db), '', "$name: the same line resumes");
	$finish_load->($name);
	is_converted($db, $name);

	($db, $name) = (new_database(), "cancel in $phase");
	$finish_load = start_load($db);
	@stuck = run_into($db, $phase);
	$node->sql(q{SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE query ~ '^(CALL|CREATE .*INDEX|BEGIN; [LS])'});
	$_->{run}->kill_kill for @stuck;
	is(gexec($node, cancel_line(q{'users', 'id'}), db => $db), '', "$name: its steps run");
	$finish_load->($name);
	if ($phase eq 'validate')
	{
		is_converted($db, $name);
		next;
	}
	rows_are_right($db, $name);
	is_deeply(schema_of($node, $db), $original, "$name: the schema is as it was");
}

my $db = new_database();
my $finish_load = start_load($db);
my $steps = $node->sql(q{SELECT statement FROM snowflake_convert('users', 'id') ORDER BY step}, db => $db);
is($node->error_of("BEGIN; $steps COMMIT", db => $db), '', 'the printed steps of snowflake_convert run under load');
$finish_load->('printed steps');
is_converted($db, 'printed steps');

done_testing();
