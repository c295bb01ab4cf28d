
# A sequencer's IDs keep rising while its foreign server is changed.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => 'idgen.coordinator = hq');
point_at($node, $node);
$node->sql('CREATE DATABASE other');
$node->sql("CREATE EXTENSION idgen; SELECT sequencer_create('moved', start => 5000, range_size => 10)", db => 'other');

my $address = sprintf "host '%s', port '%s', dbname 'postgres'", $node->host, $node->port;
my %changes = (
	alter => "ALTER SERVER hq VERSION 'changed'",
	grant => 'GRANT USAGE ON FOREIGN SERVER hq TO PUBLIC',
	replace => "DROP SERVER hq CASCADE;
		CREATE SERVER hq FOREIGN DATA WRAPPER dblink_fdw OPTIONS ($address);
		CREATE USER MAPPING FOR CURRENT_USER SERVER hq");

sub drawn_by
{
	my ($name, $script) = @_;

	$node->sql("SELECT sequencer_create('$name', range_size => 10)");
	return join ' ', split /\n/, $node->sql($script =~ s/DRAW/SELECT sequencer_nextval('$name')/gr);
}

for my $kind (sort keys %changes)
{
	is(drawn_by($kind, "DRAW; BEGIN; $changes{$kind}; DRAW; ROLLBACK; DRAW"), '1 11 21', "$kind, then a rollback");
}
is(drawn_by('savepoint', "BEGIN; DRAW; SAVEPOINT s; $changes{alter}; DRAW; ROLLBACK TO s; DRAW; COMMIT"),
	'1 11 21', 'a rollback to a savepoint');
is( drawn_by(
		'moved', "BEGIN; $changes{alter}; DRAW; ALTER SERVER hq OPTIONS (SET dbname 'other'); DRAW; ROLLBACK"),
	'1 5000',
	'a second change in one transaction leaves the first coordinator\'s range behind');

$node->sql("SELECT sequencer_create('shared', range_size => 10)");
my $changer = $node->session;
my $next = "SELECT sequencer_nextval('shared')";
my @ids = $node->sql($next);
$changer->query_safe("BEGIN; $changes{alter}");
push @ids, $changer->query_safe($next), $node->sql($next) for 1 .. 2;
$changer->query_safe('COMMIT');
push @ids, $node->sql($next);
$changer->quit;
is("@ids", '1 11 21 31 41 51', 'two connections that see different versions');

# Each ID is checked against one that had been returned before its call began.
$node->sql(
	"SELECT sequencer_create('busy', range_size => 1000);
	 CREATE SEQUENCE seen MINVALUE 0;
	 CREATE FUNCTION draw_and_check() RETURNS void LANGUAGE plpgsql AS \$\$
	 DECLARE
		earlier bigint := (SELECT last_value FROM seen);
		id bigint := sequencer_nextval('busy');
	 BEGIN
		ASSERT id > earlier, format('%s came after %s', id, earlier);
		PERFORM setval('seen', id);
	 END \$\$");
my $drawers = $node->start_pgbench('SELECT count(draw_and_check()) FROM generate_series(1, 200)', '--client=2', '--transactions=60');
my $errors = $node->error_of("BEGIN; $changes{alter}; SELECT draw_and_check(); ROLLBACK;" x 30);
$errors .= eval { $drawers->(); '' } // $@;
is($errors, '', 'and while all of them are busy');

done_testing();
