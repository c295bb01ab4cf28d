
# Each release, once updated, equals a fresh install and keeps its users' data.

use strict;
use warnings;

use Carp;
use IdgenNode;
use PostgreSQL::Test::Utils;
use Release qw(@RELEASES install_old install_new);
use Test::More;

install_new();
my $node = IdgenNode->create('upgrade');

# Off the search path, so an upgrade script has to name the schema.
sub install
{
	my ($db) = @_;

	$node->sql(qq{CREATE DATABASE "$db"});
	$node->sql(qq{CREATE SCHEMA "id gen"; CREATE EXTENSION idgen SCHEMA "id gen"}, db => $db);
	return $db;
}

# All that the extension has put into a database, as lines. pg_dump leaves out
# an extension's members, so this first releases them.
sub take_apart
{
	my ($db) = @_;
	my $membership = $node->sql(q{
		CREATE TEMP VIEW members AS
			SELECT classid, objid, type || ' ' || identity AS name
			FROM pg_depend, pg_identify_object(classid, objid, 0)
			WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen');

		SELECT extversion, extrelocatable FROM pg_extension WHERE extname = 'idgen';
		SELECT name, objsubid, initprivs
			FROM members LEFT JOIN pg_init_privs ON (classoid, objoid) = (classid, objid) ORDER BY 1, 2;
		SELECT 'dumped', relation::regclass::text, condition
			FROM pg_extension, unnest(extconfig, extcondition) AS config(relation, condition) ORDER BY 2;

		-- Array and row types go with what they belong to.
		SELECT 'ALTER EXTENSION idgen DROP ' || name FROM members
			WHERE (classid, objid) NOT IN (SELECT classid, objid FROM pg_depend WHERE deptype = 'i') \gexec
	}, db => $db);
	my ($dump, $errors) = run_command([ 'pg_dump', $node->connstr($db) ]);

	croak "pg_dump failed: $errors" if $errors ne '';
	return [ grep { !/^\\(un)?restrict / } split /\n/, "$membership\n$dump" ];
}

# Tables such as users have, and a coordinator's grants. The view and the index
# keep an upgrade script from dropping a function in order to create it anew.
my $application = q{
	CREATE TABLE orders (
		id bigint PRIMARY KEY DEFAULT snowflake_nextval(),
		event flake UNIQUE DEFAULT flake_generate(),
		token uuid DEFAULT uuid_v7(),
		layout snowflake_layout DEFAULT 'twitter,epoch=2020-01-01');
	CREATE INDEX ON orders (snowflake_time(id));
	CREATE VIEW first_order AS
		SELECT snowflake_worker(id), event, flake_worker(event), uuid_version(token),
			layout = 'twitter,epoch=2020-01-01'
		FROM orders ORDER BY id LIMIT 1;
	INSERT INTO orders VALUES (7778251575992320, '8mwFA958SJ2CZVu9nk');

	SELECT sequencer_create('tickets', range_size => 100);
	SELECT sequencer_grant('tickets', 1, 'a server', -1);
	SELECT idgen_register_worker('east', 'a server', 1023, 5);
};

sub application_works
{
	my ($db, $when) = @_;
	my @where = (db => $db, options => '-c search_path=public,"id\ gen"');

	is($node->sql('TABLE first_order', @where), '658|8mwFA958SJ2CZVu9nk|10:9a:dd:43:46:dd|7|t', "$when: old rows read");
	is( $node->sql(q{
			INSERT INTO orders DEFAULT VALUES
			RETURNING id > (SELECT max(id) FROM orders) AND event > (SELECT max(event) FROM orders)}, @where),
		't', "$when: new keys follow them");
	is( $node->sql(q{
			SELECT sequencer_owner('tickets', 100), sequencer_advance('tickets', 0), node_name, worker
			FROM idgen_workers}, @where),
		'a server|100|east|5', "$when: the coordinator remembers what it handed out");
	return;
}

my $fresh = take_apart(install('fresh'));
ok((grep { /^CREATE FUNCTION "id gen"\.snowflake_nextval\(/ } @$fresh), 'the comparison sees definitions');

for my $version (@RELEASES)
{
	install_old($version);
	$node->restart;
	my $empty = install("empty $version");
	my $db = install("used $version");
	$node->sql(qq{SET search_path = public, "id gen"; $application}, db => $db);
	install_new();
	$node->restart;

	is($node->error_of('ALTER EXTENSION idgen UPDATE', db => $empty), '', "$version can be updated");
	is_deeply(take_apart($empty), $fresh, "$version, updated, equals a fresh install");
	application_works($db, "$version, before the update");

	my $reservation = 'SELECT last_value FROM "id gen".idgen_reservation';
	my $reserved = $node->sql($reservation, db => $db);
	$node->sql('ALTER EXTENSION idgen UPDATE', db => $db);
	is($node->sql($reservation, db => $db), $reserved, "$version: the update keeps the reservation");
	application_works($db, "$version, after the update");
}

# The bytes on disk are fixed: a flake is big-endian, and a layout is its
# epoch, tick, four widths and three shifts.
my $file = $node->sql(q{
	CREATE TABLE stored AS SELECT '25978563106299135585558915252226'::flake, 'sonyflake'::snowflake_layout;
	CHECKPOINT;
	SELECT pg_relation_filepath('stored')});
is( unpack('H*', substr slurp_file($node->data_dir . "/$file"), -32),
	'00000147e543be57109add4346dd0002' . unpack('H*', pack 'q C8', 1_409_529_600_000, 1, 0, 16, 8, 39, 0, 0, 16),
	'a flake and a layout are stored as they always were');

done_testing();
