
# A database's owner who installs idgen owns the extension, and so can update it
# and add objects of their own to it. None of that may gain them anything.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = IdgenNode->create('main');
my @owner = (db => 'shop', user => 'owner');

$node->sql('CREATE ROLE owner LOGIN; CREATE DATABASE shop OWNER owner');
$node->sql("CREATE SCHEMA own; SET search_path = own; CREATE EXTENSION idgen VERSION '1.0'", @owner);
push @owner, options => '-c search_path=own';

for my $case (
	[ 'FUNCTION idgen_timeline()', "RETURNS bigint LANGUAGE sql AS 'SELECT 1::bigint'" ],
	[ 'VIEW idgen_leases', "AS SELECT 1 AS worker" ])
{
	my ($object, $definition) = @$case;

	like(
		$node->error_of(
			"BEGIN; CREATE $object $definition; ALTER EXTENSION idgen ADD $object; ALTER EXTENSION idgen UPDATE", @owner),
		qr/already exists/,
		"the update does not adopt the owner's $object");
}

# The script goes by name, so that must be enough to tell what 1.0 has.
my $FUNCTIONS = "SELECT oid::regprocedure FROM pg_proc WHERE pronamespace = 'own'::regnamespace";
my %old = map { $_ => 1 } split /\n/, $node->sql($FUNCTIONS, @owner);
my %replaced = map { $_ => 1 } slurp_file('sql/idgen--1.0--1.1.sql') =~ /^CREATE OR REPLACE \w+ (?:\@extschema\@[.])?(\w+)/mg;
$node->sql('ALTER EXTENSION idgen UPDATE', @owner);
is(join(' ', grep { /^(\w+)/ && $replaced{$1} && !$old{$_} } split /\n/, $node->sql($FUNCTIONS, @owner)),
	'', 'nor does it replace any other function that 1.0 lacks');

is( $node->sql(
		"CREATE FUNCTION snowflake_nextval(bigint) RETURNS bigint LANGUAGE sql AS 'SELECT 1::bigint';
		 ALTER EXTENSION idgen ADD FUNCTION snowflake_nextval(bigint);
		 CREATE TABLE orders (id bigint DEFAULT snowflake_nextval(1::bigint));
		 SELECT count(*) FROM idgen_columns;
		 SELECT count(snowflake_time(id)) FROM orders", @owner),
	"0\n0",
	'a member that is named like a generator is not taken for one');

$node->sql('CREATE ROLE installer LOGIN SUPERUSER; CREATE DATABASE demoted');
$node->sql("CREATE EXTENSION idgen VERSION '1.0'", db => 'demoted', user => 'installer');
$node->sql('ALTER ROLE installer NOSUPERUSER; ALTER EXTENSION idgen UPDATE', db => 'demoted');
is($node->sql("SELECT FROM sequencer_create('s'); SELECT last_id FROM sequencer_grant('s', 1, 'a server', -1)", db => 'demoted'),
	100_000, 'a coordinator works after the update, even if its installer is no longer a superuser');

done_testing();
