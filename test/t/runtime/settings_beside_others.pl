
# Loading the library leaves every setting where the server can find it, whichever
# of ours have placeholders, and whatever other libraries define before and after.
# See src/runtime/guc_batch.c.

use strict;
use warnings;

use File::Copy qw(copy);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main');
$node->adjust_conf('postgresql.conf', 'idgen.worker_id', undef);
$node->restart;

my $LIST = 'SELECT name, current_setting(name) FROM pg_settings ORDER BY name COLLATE "C";';
my $OURS = "FROM pg_settings WHERE name LIKE 'idgen.%'";
my @placeholders = split /\n/,
  $node->sql("LOAD 'idgen'; SELECT format('SET %s = %L;', upper(name), setting) $OURS ORDER BY name");
is(scalar @placeholders, 9, 'the library defines its settings');

# With a placeholder for each, the server adds nothing and moves nothing.
my $expected = $node->sql("LOAD 'auto_explain'; LOAD 'postgres_fdw'; LOAD 'plpgsql'; @placeholders LOAD 'idgen'; $LIST");

for my $count (0, 1, 7, 8)
{
	is( $node->sql(
			"SET zzz.last = 'z'; SET aaa.first = 'a'; SET \"\xc3\xa9t\xc3\xa9.x\" = 'e';
			 LOAD 'auto_explain'; @placeholders[0 .. $count - 1] LOAD 'idgen';
			 SELECT count(current_setting(name)) FROM pg_settings \\gset
			 SELECT current_setting('zzz.last'), current_setting('aaa.first'), current_setting('\xc3\xa9t\xc3\xa9.x');
			 LOAD 'postgres_fdw'; LOAD 'plpgsql'; $LIST"),
		"z|a|e\n$expected",
		"with $count placeholders, each setting is found by its name");
}

is( $node->sql(
		"LOAD 'idgen'; BEGIN; SET LOCAL idgen.worker_id = 5; SET idgen.max_lead = '2s';
		 SELECT snowflake_worker(snowflake_nextval()); COMMIT; SHOW idgen.worker_id; SHOW idgen.max_lead;
		 RESET ALL; SHOW idgen.max_lead"),
	"5\n-1\n2s\n15s",
	'ours can be set and reset');

my ($library) = grep { -f } glob $node->sql(q{SELECT setting FROM pg_config WHERE name = 'PKGLIBDIR'}) . '/idgen.*';
my $copy = $node->basedir . '/second_idgen';
copy($library, $copy) or BAIL_OUT("cannot copy $library: $!");
my (undef, $output, $messages) = $node->psql(
	'postgres',
	"LOAD 'auto_explain'; LOAD 'postgres_fdw'; LOAD 'plpgsql'; LOAD 'idgen'; LOAD '$copy'; $LIST",
	on_error_stop => 0);
like($messages, qr/attempt to redefine parameter/, 'a second copy of the library is refused');
is($output, $expected, 'and changes no setting');

done_testing();
