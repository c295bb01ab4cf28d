
# idgen_check() on a sequencer that is behind its column.

use strict;
use warnings;

use IdgenCluster qw(create_member point_at);
use IdgenNode;
use Test::More;

my $coordinator = IdgenNode->create('coordinator', conf => "fsync = off\nidgen.coordinator = hq");
my $node = create_member('node', $coordinator, conf => 'fsync = off');
my $finding = "FROM idgen_check() WHERE subject LIKE 'public.%'";

point_at($coordinator, $coordinator);

# A table that had serial keys up to 250, with a sequencer that starts at 1.
sub create_behind
{
	my ($server, $name) = @_;

	$coordinator->sql("SELECT sequencer_create('$name', range_size => 100)");
	$server->sql(
		"CREATE TABLE $name (id integer PRIMARY KEY DEFAULT sequencer_nextval(' \U$name\E '));
		 INSERT INTO $name SELECT generate_series(1, 250)");
	return;
}

create_behind($node, 'orders');
is( $node->sql("SELECT severity, subject, problem $finding"),
	'error|public.orders.id|Its largest ID is 250, and sequencer "orders" goes on from 1, so new IDs may meet old ones.',
	'a node finds that its sequencer is behind before it has drawn an ID');
like($node->error_of('INSERT INTO orders DEFAULT VALUES'), qr/23505/, 'an insert does fail');

my $hint = $node->sql("SELECT hint $finding");
like($hint, qr/on the coordinator/, 'the hint is for the coordinator');
$coordinator->sql($hint);
like($node->sql("SELECT problem $finding"), qr/goes on from 2,/, 'after it, the range that the node holds is still behind');
$node->sql($node->sql("SELECT hint $finding"));
is($node->sql("SELECT $finding; INSERT INTO orders DEFAULT VALUES RETURNING id"), 251, 'and the next hint uses that up');

$coordinator->sql("SELECT sequencer_grant('orders', 1, 'another node', -1)");
$node->sql('INSERT INTO orders VALUES (400)');
is($node->sql("SELECT count(*) $finding"), 0, 'a larger ID that another node was granted is no finding');
$node->sql('DELETE FROM orders WHERE id = 400; INSERT INTO orders VALUES (260)');
is($node->sql("SELECT count(*) $finding"), 1, 'one within the range that this node holds is');

create_behind($coordinator, 'tickets');
is($coordinator->sql("SELECT subject $finding", options => '-c idgen.coordinator='),
	'public.tickets.id', 'the coordinator needs no connection to find it');
$coordinator->sql("SELECT sequencer_nextval('tickets')");
$coordinator->sql($coordinator->sql("SELECT hint $finding"));
is($coordinator->sql("SELECT count(*) $finding; INSERT INTO tickets DEFAULT VALUES RETURNING id"),
	"0\n251", 'a server that is its own coordinator needs one hint');

$coordinator->stop;
$node->sql("CREATE TABLE misnamed (id bigint DEFAULT sequencer_nextval(' ')); INSERT INTO misnamed VALUES (1)");
is( $node->sql('SELECT subject FROM idgen_check()'),
	"public.orders.id\nidgen.coordinator",
	'without the coordinator, a node reports what it knows itself');

done_testing();
