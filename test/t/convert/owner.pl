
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
for my $level ('READ COMMITTED', 'REPEATABLE READ')
{
	my ($writer, $converter) = map { $node->session('shop') } 1 .. 2;

	$writer->query_safe('CREATE TABLE app.late (id bigserial)');
	$writer->query_safe('BEGIN; INSERT INTO app.late VALUES (9000000000000000000)');
	like($node->error_of("SET lock_timeout = '50ms'; " . convert('late'), db => 'shop'),
		qr/55P03/, 'a conversion gives up after lock_timeout');
	$node->send_on($converter, "BEGIN ISOLATION LEVEL $level; " . convert('late'));
	$node->await('SELECT count(*) > 0 FROM pg_locks WHERE NOT granted');
	$writer->query_safe('COMMIT');
	is(($converter->query('\echo :LAST_ERROR_SQLSTATE'))[0], '55000', "under $level, it sees keys that it had to wait for");
	$_->quit for $writer, $converter;
	$node->sql('DROP TABLE app.late', db => 'shop');
}

$node->sql(
	'CREATE TABLE app.hidden (id bigserial); INSERT INTO app.hidden VALUES (9000000000000000000);
	 ALTER TABLE app.hidden ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', %owner);
like($node->error_of(convert('hidden'), %owner), qr/55000: existing keys/, 'it sees keys that a policy hides from the owner');
$node->sql("GRANT USAGE ON SCHEMA $ext TO neighbour; GRANT USAGE ON SCHEMA app TO neighbour", %owner);
like($node->error_of("SET ROLE neighbour; SELECT $ext.idgen_$_", db => 'shop'), qr/42501: must be/, "only the owner may call $_")
  for q{run_as_owner('app.hidden', 'SELECT')}, q{query_as_owner('app.hidden', 'SELECT')}, q{lock_alone('app.hidden')},
  q{run_as('owner', 'SELECT')}, q{query_as('owner', 'SELECT')};
$node->sql('TRUNCATE app.hidden;' . convert('hidden') . '; DROP TABLE app.hidden', %owner);

$node->sql(
	'CREATE TABLE app.tenants (id serial PRIMARY KEY); CREATE TABLE app.sites (tenant int REFERENCES app.tenants);
	 INSERT INTO app.tenants DEFAULT VALUES; INSERT INTO app.sites VALUES (1);
	 ALTER TABLE app.tenants ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', %owner);
is($node->error_of(convert('tenants'), %owner), '', 'a forced policy does not fail a foreign key');
is($node->sql('SELECT count(*) FROM app.tenants', %owner), 0, 'and is still forced afterwards');
$node->sql('DROP TABLE app.sites, app.tenants', %owner);

# Only PostgreSQL 18 minds that the two NOT NULL constraints differ in name.
$node->sql('CREATE TABLE app.animals (id serial); CREATE TABLE app.cats (id int NOT NULL) INHERITS (app.animals)', %owner);
my ($remedy) = $node->error_of("SELECT $ext.snowflake_convert('app.animals', 'id')", %owner) =~ /HINT:  Run: (.*)/;
is(defined $remedy, $node->major >= 18, "a dry run knows whether a child's own NOT NULL is in the way");
is($node->error_of(($remedy // '') . convert('animals'), %owner), '', 'and the conversion then works');

if ($node->major >= 18)
{
	$node->sql('CREATE TABLE app.lax (id serial, CHECK (id < 10) NOT ENFORCED)', %owner);
	is($node->error_of(convert('lax'), %owner), '', 'a check that is not enforced is no obstacle');

	$node->sql(
		'CREATE EXTENSION btree_gist SCHEMA app; CREATE TABLE app.rooms (id serial, p daterange, PRIMARY KEY (id, p WITHOUT OVERLAPS));
		 CREATE TABLE app.stays (room int, p daterange, FOREIGN KEY (room, PERIOD p) REFERENCES app.rooms)', %owner);
	like($node->error_of(convert('rooms'), %owner), qr/0A000.*has a PERIOD/s, 'a temporal foreign key is refused');
	$node->sql('DROP TABLE app.stays, app.rooms; DROP EXTENSION btree_gist', %owner);
}

$node->sql(
	q{CREATE TABLE app.quoted (id serial CHECK (id::text !~ '\s')); INSERT INTO app.quoted DEFAULT VALUES;
	  CREATE VIEW app.backslash AS SELECT '\n' AS text, id FROM app.quoted}, %owner);
is($node->error_of('SET standard_conforming_strings = off;' . convert('quoted'), %owner), '',
	'a new connection converts without standard_conforming_strings')
  if $node->major < 19;
is($node->sql('SELECT text FROM app.backslash', %owner), '\n', 'and backslashes stay what they were');

$node->sql('CREATE TABLE app.sent (id serial PRIMARY KEY); CREATE PUBLICATION sent FOR TABLE app.sent', %owner);
like($node->error_of(convert('sent'), %owner), qr/55000.*app[.]sent[.]id.*subscribers_ready/s, 'a published table is refused');
is($node->error_of('SET idgen_convert.subscribers_ready = on;' . convert('sent'), %owner), '', 'until its subscribers are ready');
$node->sql('DROP PUBLICATION sent', %owner);

like($node->error_of("SELECT $ext.snowflake_convert('app.users', 'id', 'mastodon')", %owner),
	qr/worker ID 1 does not fit/, 'a layout that this server cannot use is refused');
is($node->sql("SET default_transaction_read_only = on; SELECT count(*) FROM $ext.snowflake_convert('app.users', 'id')", %owner),
	7, 'a dry run writes nothing');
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
is($node->error_of("$inserts; SELECT lastval()", db => 'shop', user => 'writer'), '', 'a role that may only INSERT still can');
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
