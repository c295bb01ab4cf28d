
# DDL between any two steps of an online conversion. The steps in hand may then fail, but
# the same line must end in what the locked conversion makes of the changed schema.

use strict;
use warnings;

use Conversion qw(result_of online_line locked_line);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('main', conf => "fsync = off\nautovacuum = off");
my $key = q{'users', 'id'};

my $spare = PostgreSQL::Test::Utils::tempdir;
$node->sql("CREATE ROLE heir SUPERUSER; CREATE TABLESPACE spare LOCATION '$spare'");

my $schema = <<'SQL';
SET client_min_messages = error;
DROP SCHEMA IF EXISTS app CASCADE;
CREATE SCHEMA app;
SET search_path = app, public;
CREATE TABLE users (id serial PRIMARY KEY, n int, name varchar, CONSTRAINT small CHECK (id < n + 9e18));
CREATE INDEX by_n ON users (n);
INSERT INTO users (n, name) SELECT n, 'user ' || n FROM generate_series(1, 500) AS n;
SQL

my $write = q{UPDATE users SET id = -id WHERE id % 7 = 0; DELETE FROM users WHERE id = (SELECT min(abs(id)) FROM users);};
my @changes = (
	'TRUNCATE users; INSERT INTO users VALUES (7)',
	'VACUUM FULL users',
	'DELETE FROM users WHERE id > 100; VACUUM',
	'ALTER TABLE users ADD extra int DEFAULT 5',
	'ALTER TABLE users DROP n',
	'ALTER TABLE users RENAME n TO m',
	"ALTER TABLE users ALTER name TYPE text; $write ALTER TABLE users ALTER name TYPE varchar",
	"ALTER TABLE users RENAME n TO m; $write ALTER TABLE users RENAME m TO n",
	"ALTER TABLE users DISABLE TRIGGER ALL; $write ALTER TABLE users ENABLE TRIGGER ALL",
	'ALTER TABLE users OWNER TO heir',
	'ALTER TABLE users SET (toast.autovacuum_enabled = off, fillfactor = 50)',
	'ALTER TABLE users SET TABLESPACE spare',
	'ALTER INDEX by_n SET TABLESPACE spare; REINDEX TABLE CONCURRENTLY users',
	'CREATE INDEX twin ON users (n, id) TABLESPACE spare; ALTER TABLE users ADD UNIQUE (n, id)',
	'DROP INDEX by_n; CREATE UNIQUE INDEX CONCURRENTLY by_n ON users ((id + 1), name); ALTER TABLE users ADD CHECK (id <> 0)',
	'CREATE TABLE orders (user_id int REFERENCES users); INSERT INTO orders VALUES (100); CREATE VIEW ids AS SELECT id FROM users',
	'CREATE TABLE admins () INHERITS (users); INSERT INTO admins VALUES (9999)');

for my $change (@changes)
{
	$node->sql("$schema $change; $write" . locked_line($key));
	my $expected = { %{ result_of($node, 'postgres') }, damage => '' };

	for my $steps_before (1 .. 5)
	{
		my $online = online_line($key);

		$node->sql(<<"SQL");
$schema
CREATE TEMP TABLE plan AS SELECT * FROM snowflake_convert_online($key, batch_size => 200);
SELECT statement FROM plan WHERE step <= $steps_before ORDER BY step \\gexec
$change; $write
\\set ON_ERROR_STOP off
SELECT statement FROM plan WHERE step > $steps_before ORDER BY step \\gexec
\\set ON_ERROR_STOP on
$online \\gexec
SQL
		is_deeply(result_of($node, 'postgres'), $expected, "after step $steps_before: $change");
	}
}

done_testing();
