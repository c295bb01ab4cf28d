
# A database owner who is no superuser adopts idgen, installed in a schema of its
# own, for a database that is in use.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('main', conf => 'fsync = off');
my $ext = '"Id %s Gen"';
my %owner = (db => 'shop', user => 'owner', options => '-c search_path=');

$node->sql(
	'CREATE ROLE owner LOGIN; CREATE ROLE writer LOGIN; CREATE ROLE neighbour;
	 CREATE DATABASE shop OWNER owner; CREATE DATABASE restored OWNER owner');
$node->sql(
	"CREATE SCHEMA $ext; CREATE EXTENSION idgen SCHEMA $ext; CREATE SCHEMA app;
	 CREATE TABLE app.users (id serial PRIMARY KEY);
	 CREATE TABLE app.orders (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, user_id int REFERENCES app.users);
	 CREATE TABLE app.events (id bigserial PRIMARY KEY) PARTITION BY RANGE (id);
	 CREATE TABLE app.events_old PARTITION OF app.events FOR VALUES FROM (MINVALUE) TO (1000);
	 INSERT INTO app.users DEFAULT VALUES; INSERT INTO app.orders (user_id) VALUES (1);
	 GRANT USAGE ON SCHEMA app TO writer; GRANT INSERT ON ALL TABLES IN SCHEMA app TO writer", %owner);

sub convert
{
	my ($table) = @_;
	return "SELECT count(*) FROM $ext.snowflake_convert('app.$table', 'id', dry_run => false)";
}

$node->sql('CREATE TABLE app.theirs (user_id int REFERENCES app.users); ALTER TABLE app.theirs OWNER TO neighbour',
	db => 'shop');
like(
	$node->error_of("SELECT $ext.snowflake_convert('app.users', 'id')", %owner),
	qr/42501: must be owner of table app[.]theirs/,
	'even a dry run refuses to widen the table of another owner');
like(
	$node->error_of("SELECT $ext.snowflake_convert('app.theirs', 'user_id')", %owner),
	qr/42501: must be owner of table app[.]theirs/,
	'or to convert it');
$node->sql('DROP TABLE app.theirs', db => 'shop');

# A key that is not yet committed when the conversion starts.
my $writer = $node->session('shop');
$writer->query_safe('CREATE TABLE app.late (id bigserial)');
$writer->query_safe('BEGIN; INSERT INTO app.late VALUES (9000000000000000000)');
my $converter = $node->session('shop');
$converter->query_until(qr/started/, "\\echo started\n" . convert('late') . ";\n");
$node->await('SELECT count(*) > 0 FROM pg_locks WHERE NOT granted');
$writer->query_safe('COMMIT');
is(($converter->query('\echo :LAST_ERROR_SQLSTATE'))[0], '55000', 'a conversion sees keys that it had to wait for');
$_->quit for $writer, $converter;
$node->sql('DROP TABLE app.late', db => 'shop');

is($node->sql("SET default_transaction_read_only = on; SELECT count(*) FROM $ext.snowflake_convert('app.users', 'id')", %owner),
	4, 'a dry run writes nothing');
$node->sql(convert($_), %owner) for 'users', 'events';
$node->sql(convert('orders'), db => 'shop');

is($node->sql("SELECT severity, subject FROM $ext.idgen_check()", %owner),
	'error|app.events', 'the check finds the table that lacks a partition');
$node->sql($node->sql("SELECT hint FROM $ext.idgen_check()", %owner), %owner);
is($node->sql("SELECT * FROM $ext.idgen_check()", %owner), '', 'and its hint creates one');

$node->sql("SELECT $ext.snowflake_create_partitions('app.events', '2025-01-01', '2025-02-01', '1 month')", db => 'shop');
is($node->sql("SELECT DISTINCT relowner::regrole FROM pg_class WHERE relnamespace = 'app'::regnamespace", %owner),
	'owner', 'what a superuser converts or partitions stays with the owner');

my $inserts = join ';', map { "INSERT INTO app.$_ DEFAULT VALUES" } qw(users orders events);
is($node->error_of($inserts, db => 'shop', user => 'writer'), '', 'a role that may only INSERT still can');
is( $node->sql("SELECT kind, layout FROM $ext.idgen_inspect((SELECT max(id) FROM app.orders)) LIMIT 1", %owner),
	'snowflake|default', 'and gets Snowflake IDs');
is($node->sql("SELECT $ext.idgen_worker_from_ip('10.0.1.2')", %owner), 258, 'a worker ID follows from an address');

my $dump = $node->basedir . '/shop.dump';
command_ok([ 'pg_dump', '--format=custom', '--file', $dump, '-U', 'owner', '-d', $node->connstr('shop') ],
	'the owner dumps the database');
command_ok([ 'pg_restore', '--exit-on-error', '-d', $node->connstr('restored'), $dump ],
	'and it restores');
$node->sql($inserts, db => 'restored', user => 'writer');

my $state = "SELECT * FROM $ext.idgen_columns ORDER BY relation::text;
	SELECT * FROM $ext.snowflake_partitions('app.events');
	SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = 'app' ORDER BY 1";
is($node->sql($state, %owner, db => 'restored'), $node->sql($state, %owner), 'with its defaults, partitions and old sequences');

done_testing();
