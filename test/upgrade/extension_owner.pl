
# A database's owner who installs idgen owns the extension, and so can update it
# and add objects of their own to it. None of that may gain them anything.

use strict;
use warnings;

use IdgenNode;
use Release qw(@RELEASES install_old install_new);
use Test::More;

my @owner = (db => 'shop', user => 'owner', options => '-c search_path=own');

install_old($RELEASES[0]);
my $node = IdgenNode->create('main');
$node->sql('CREATE ROLE owner LOGIN; CREATE DATABASE shop OWNER owner');
$node->sql('CREATE SCHEMA own; CREATE EXTENSION idgen', @owner);
$node->sql('CREATE ROLE installer LOGIN SUPERUSER; CREATE DATABASE demoted');
$node->sql('CREATE EXTENSION idgen', db => 'demoted', user => 'installer');
install_new();
$node->restart;

for my $case (
	[ 'FUNCTION idgen_rejected_setting(integer)', "RETURNS text LANGUAGE sql SECURITY DEFINER AS 'SELECT NULL'" ],
	[ 'FUNCTION idgen_has_citus()', "RETURNS boolean LANGUAGE sql AS 'SELECT false'" ],
	[ 'VIEW idgen_leases', 'AS SELECT' ])
{
	my ($object, $definition) = @$case;

	like(
		$node->error_of(
			"BEGIN; CREATE $object $definition; ALTER EXTENSION idgen ADD $object; ALTER EXTENSION idgen UPDATE", @owner),
		qr/55000: .* belongs to idgen, but not to the role that installed it/,
		"the update does not adopt the owner's $object");
}
is($node->error_of('ALTER EXTENSION idgen UPDATE', @owner), '', 'the owner can update');

is( $node->sql(
		"CREATE FUNCTION snowflake_nextval(bigint) RETURNS bigint LANGUAGE sql AS 'SELECT 1::bigint';
		 ALTER EXTENSION idgen ADD FUNCTION snowflake_nextval(bigint);
		 CREATE TABLE orders (id bigint DEFAULT snowflake_nextval(1::bigint));
		 SELECT count(*) FROM idgen_columns;
		 SELECT count(snowflake_time(id)) FROM orders", @owner),
	"0\n0",
	'a member that is named like a generator is not taken for one');

$node->sql('ALTER ROLE installer NOSUPERUSER; ALTER EXTENSION idgen UPDATE', db => 'demoted');
is($node->sql("SELECT FROM sequencer_create('s'); SELECT last_id FROM sequencer_grant('s', 1, 'a server', -1)", db => 'demoted'),
	100_000, 'a coordinator works after the update, even if its installer is no longer a superuser');

done_testing();
