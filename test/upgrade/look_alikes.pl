
# No overload that another role has planted in idgen's schema takes part in an update.

use strict;
use warnings;

use IdgenNode;
use LookAlikes qw($CAPTURED plant_before_install);
use Release qw(install_old install_new);
use Test::More;

install_new();
my $node = IdgenNode->create('main');
$node->sql('CREATE DATABASE planted');
cmp_ok(plant_before_install($node, 'planted'), '>', 1000, 'look-alikes were planted');

# They wait in another schema while the release is installed, which is not under test.
# One with the very signature of a function that is there cannot follow.
$node->sql('ALTER SCHEMA target RENAME TO waiting; CREATE SCHEMA target', db => 'planted');
install_old();
$node->sql(<<'END', db => 'planted');
	CREATE EXTENSION idgen SCHEMA target;
	CREATE TABLE orders (id bigint CHECK (target.snowflake_time(id) IS NOT NULL));
	CREATE INDEX ON orders (target.snowflake_time(id));
	INSERT INTO orders VALUES (target.snowflake_generate());
	SELECT format('ALTER FUNCTION %s SET SCHEMA target', oid::regprocedure) FROM pg_proc
	WHERE pronamespace = 'waiting'::regnamespace
		AND (proname, proargtypes) NOT IN (SELECT proname, proargtypes FROM pg_proc WHERE pronamespace = 'target'::regnamespace) \gexec
END

install_new();
is($node->error_of('ALTER EXTENSION idgen UPDATE', db => 'planted'), '', 'the update calls none');
is($node->sql($CAPTURED, db => 'planted'), '', 'and nothing that it created refers to one');

done_testing();
