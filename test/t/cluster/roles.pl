
# Roles that are no superusers, on nodes and coordinator; dump and restore.

use strict;
use warnings;

use IdgenCluster qw(draw);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $server = IdgenNode->create('main', conf => 'idgen.coordinator = hq');
my $address = sprintf "host '%s', port '%s'", $server->host, $server->port;
my %hq = (db => 'hq', user => 'owner');
my %owner = (db => 'shop', user => 'owner');
my %clerk = (db => 'shop', user => 'clerk');

my $rules = slurp_file($server->data_dir . '/pg_hba.conf');
unlink $server->data_dir . '/pg_hba.conf';
$server->append_conf('pg_hba.conf', "local all courier scram-sha-256\n$rules");
$server->reload_and_wait;
$server->sql(
	"CREATE ROLE owner LOGIN; CREATE ROLE clerk LOGIN; CREATE ROLE courier LOGIN PASSWORD 'hush';
	 CREATE DATABASE hq OWNER owner; CREATE DATABASE restored OWNER owner; CREATE DATABASE shop OWNER owner");

$server->sql(
	q{CREATE SCHEMA "Id Gen"; CREATE EXTENSION idgen SCHEMA "Id Gen";
	  SELECT "Id Gen".sequencer_create('orders', range_size => 10), "Id Gen".sequencer_create('gone');
	  SELECT "Id Gen".sequencer_drop('gone')}, %hq);
$server->sql(
	"CREATE EXTENSION idgen;
	 CREATE TABLE orders (id bigint DEFAULT sequencer_nextval('orders')); GRANT INSERT ON orders TO clerk", %owner);
$server->sql(
	"CREATE EXTENSION dblink;
	 CREATE SERVER hq FOREIGN DATA WRAPPER dblink_fdw OPTIONS ($address, dbname 'hq');
	 CREATE USER MAPPING FOR CURRENT_USER SERVER hq OPTIONS (user 'courier', password 'wrong')", db => 'shop');

for my $call (
	"sequencer_nextval('orders')", "sequencer_create('x')", "sequencer_drop('x')", "sequencer_advance('x', 1)",
	"sequencer_grant('x', 1, 'x', -1)", "idgen_claim_worker('x')", "idgen_release_worker('x')",
	"idgen_register_worker('x', 'x', 1, 1)")
{
	like($server->error_of("SELECT $call", %clerk), qr/42501: permission denied for function/, "$call needs a grant");
}
$server->sql('GRANT EXECUTE ON FUNCTION sequencer_nextval TO clerk', %owner);

my $insert = 'INSERT INTO orders DEFAULT VALUES';
my $refusal = $server->error_of($insert, %clerk) . $server->sql('SELECT * FROM idgen_check()', %clerk);
like($refusal, qr/could not connect.*could not connect/s, 'a wrong password is an error');
unlike($refusal, qr/courier|wrong/, 'that tells an ordinary role nothing of the mapping');
like($server->error_of($insert, db => 'shop'), qr/authentication failed for user "courier"/, 'the server\'s owner is told');

$server->sql("ALTER USER MAPPING FOR CURRENT_USER SERVER hq OPTIONS (SET password 'hush')", db => 'shop');
like($server->error_of($insert, %clerk), qr/42501: .*HINT:  On the coordinator, grant/s, 'missing rights there get a hint');
my $grants = 'GRANT USAGE ON SCHEMA "Id Gen" TO courier;
	GRANT EXECUTE ON FUNCTION "Id Gen".sequencer_grant, "Id Gen".idgen_register_worker TO courier';
$server->sql($grants, %hq);
is($server->sql("$insert; SELECT current_user; SELECT sequencer_nextval('orders')", %clerk),
	"clerk\n2", 'a granted role draws IDs, and stays itself');
is($server->sql('SELECT count(*), count(umoptions) FROM pg_user_mappings', %clerk), '1|0', 'without seeing the mapping');
is($server->sql("SELECT idgen_claim_worker('shop')", %owner), 1, 'the database\'s owner claims a worker');

is(draw($server, 'orders', 10, %clerk), '3..12', 'a granted role fetches ranges too');

# Names in a schema are its owner's to change, so none may decide what runs.
$server->sql(
	q{ALTER SCHEMA "Id Gen" RENAME TO moved; CREATE SCHEMA "Id Gen";
	  CREATE TABLE "Id Gen".idgen_sequencers (LIKE moved.idgen_sequencers);
	  SELECT moved.sequencer_create('later')}, %hq);
is($server->sql(q{SELECT count(*) FROM moved.idgen_sequencers WHERE name = 'later'}, %hq),
	1, 'only the coordinator\'s own tables are written');
$server->sql('DROP SCHEMA "Id Gen" CASCADE; ALTER SCHEMA moved RENAME TO "Id Gen"', %hq);

# A role's own foreign server gets it only what dblink would give it anyway.
$server->sql('DROP SERVER hq CASCADE; GRANT USAGE ON FOREIGN DATA WRAPPER dblink_fdw TO owner', db => 'shop');
$server->sql(
	"CREATE SERVER hq FOREIGN DATA WRAPPER dblink_fdw OPTIONS ($address, dbname 'hq');
	 CREATE USER MAPPING FOR PUBLIC SERVER hq", %owner);
like($server->error_of($insert, %owner), qr/DETAIL:  Non-superusers must provide/, 'an ordinary owner needs a password');
$server->sql("ALTER USER MAPPING FOR PUBLIC SERVER hq OPTIONS (user 'courier', password 'hush')", %owner);
is(draw($server, 'orders', 1, %clerk), '21..21', 'and works with one');

my $dump = $server->basedir . '/hq.sql';
my $contents = 'SET search_path = "Id Gen"; TABLE idgen_worker_claims;
	SELECT * FROM idgen_sequencers ORDER BY name; SELECT * FROM sequencer_ranges ORDER BY first_id';
command_ok([ 'pg_dump', '--username=owner', '--no-privileges', "--file=$dump", $server->connstr('hq') ],
	'the coordinator\'s owner dumps it');
$server->sql(slurp_file($dump) . $grants, %hq, db => 'restored');
is($server->sql($contents, db => 'restored'), $server->sql($contents, %hq), 'and restores its tables');
$server->sql("ALTER SERVER hq OPTIONS (SET dbname 'restored')", %owner);
is(draw($server, 'orders', 1, %clerk), '31..31', 'grants go on from there');

done_testing();
