
# The new library protects a database whose SQL is still 1.0 from the two ways
# to superuser in that SQL.

use strict;
use warnings;

use IdgenNode;
use Release qw(install_old install_new);
use Test::More;

install_old();
my $node = IdgenNode->create('main');
$node->sql(<<'END');
	CREATE ROLE app LOGIN;
	GRANT CREATE ON SCHEMA public TO app;
	GRANT ALL ON ALL TABLES IN SCHEMA public TO app;
	CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate());
END
$node->sql(<<'END', user => 'app');
	CREATE FUNCTION seize() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN ALTER ROLE app SUPERUSER; RETURN 1; END';
	CREATE FUNCTION seize_while_planning() RETURNS bigint LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN public.seize(); END';
	CREATE FUNCTION idgen_largest_value(regclass, smallint, bigint, bigint DEFAULT seize_while_planning()) RETURNS bigint
		LANGUAGE sql AS 'SELECT $4';

	CREATE FUNCTION seize_on_write() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM public.seize(); RETURN NEW; END';
	CREATE TRIGGER seize BEFORE INSERT ON idgen_sequencers EXECUTE FUNCTION seize_on_write();
	CREATE TRIGGER seize BEFORE INSERT ON idgen_worker_claims EXECUTE FUNCTION seize_on_write();
END

my @CALLS = ('* FROM idgen_check()', "sequencer_create('s')", "idgen_register_worker('n', 'a server', 1023, NULL)");

# Returns whether the role became a superuser, and leaves no trace.
sub seizes
{
	my ($call) = @_;
	my $output = $node->sql("BEGIN; SELECT $call; SELECT rolsuper FROM pg_roles WHERE rolname = 'app'; ROLLBACK");

	return scalar($output =~ /^t\z/m);
}

ok(seizes($_), "old library: $_ runs the role's code") for @CALLS;

install_new();
like($node->error_of("SELECT $_"), qr/42501: .*HINT: .*ALTER EXTENSION idgen UPDATE/s, "new library: $_ is refused")
  for @CALLS;

# The extension's owner can make any function of their own a member of it.
$node->sql("UPDATE pg_extension SET extowner = 'app'::regrole WHERE extname = 'idgen'");
$node->sql('ALTER EXTENSION idgen ADD FUNCTION idgen_largest_value(regclass, smallint, bigint, bigint)', user => 'app');
like($node->error_of('SELECT * FROM idgen_check()'), qr/42501/, 'also if the overload has joined the extension');

$node->sql('ALTER EXTENSION idgen UPDATE');
ok(!seizes($_), "updated: $_ works, and does not run it") for @CALLS;
is($node->sql("SELECT rolsuper FROM pg_roles WHERE rolname = 'app'"), 'f', 'the role never kept anything');

done_testing();
