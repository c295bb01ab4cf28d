
# The package is replaced under a running server. Backends that have the last
# release's library go on beside backends that load this one.

use strict;
use warnings;

use Guarantee qw(@KINDS generate_sql ids_sql parse_ids take_ids ids_rise lead_of);
use IdgenCluster qw(point_at);
use IdgenNode;
use Release qw(install_old install_new runs_old_library);
use Test::More;

install_old();
my $node = IdgenNode->create('main', fake_clock => 1, conf => "idgen.coordinator = hq\nidgen.flake_worker = random");
point_at($node, $node);
$node->sql(
	"SELECT sequencer_create('tickets', range_size => 500);
	 CREATE UNLOGGED TABLE ids (pid int DEFAULT pg_backend_pid(), kind text, id numeric, UNIQUE (kind, id))");

my $LOAD = 'INSERT INTO ids (kind, id) VALUES '
  . join(', ', "('range', sequencer_nextval('tickets'))", map { "('$_', " . generate_sql($_) . ')' } @KINDS);
my $old = $node->session;
$old->query_safe(ids_sql());
my $stop_old = $node->start_pgbench($LOAD, '--client=2', '--time=600');
$node->await('SELECT count(DISTINCT pid) = 2 FROM ids');

install_new();
my $stop_new = $node->start_pgbench($LOAD, '--client=2', '--time=600');
$node->await('SELECT count(DISTINCT pid) = 4 FROM ids');
is(scalar(grep { runs_old_library($_) } split /\n/, $node->sql('SELECT DISTINCT pid FROM ids')),
	2, 'two busy backends run the old library, and two the new');

# Each of the four makes this many more IDs.
sub let_all_draw
{
	my $since = $node->sql("SELECT max(id) FROM ids WHERE kind = 'default'");

	$node->await(
		"SELECT count(*) = 4 FROM (SELECT FROM ids WHERE kind = 'default' AND id > $since GROUP BY pid HAVING count(*) > 300) AS busy");
	return;
}

let_all_draw();
$node->set_clock(-5);
let_all_draw();
$node->sql("SELECT idgen_advance(now() + '8 s')");
let_all_draw();
unlike($_->('stop'), qr/error/i, 'no error and no repeat through a clock step and an advance')
  for $stop_old, $stop_new;
is($node->sql("SELECT count(DISTINCT flake_worker(id::flake)) FROM ids WHERE kind = 'flake'"),
	1, 'both libraries use one random flake worker');

# With the clock frozen, only shared memory can put the two in order.
my $frozen = time + 100;
$node->freeze_clock($frozen);
my $ids = take_ids($node);
$ids = ids_rise($ids, parse_ids($old->query_safe(ids_sql())), 'old after new');
$ids = ids_rise($ids, take_ids($node), 'new after old');

my $UUIDS = 'SELECT uuid_v7(), uuid_v6()';
my @uuids = map { [ split /[|]/ ] } $node->sql($UUIDS), $old->query_safe($UUIDS), $node->sql($UUIDS);
ok($uuids[0][$_] lt $uuids[1][$_] && $uuids[1][$_] lt $uuids[2][$_], 'UUIDs rise across both') for 0, 1;

$node->freeze_clock($frozen + 3600);
$old->query_safe(ids_sql());
$node->freeze_clock($frozen + 10);
$node->sql('SELECT idgen_reset(false)');
cmp_ok(lead_of(parse_ids($old->query_safe(ids_sql()))), '<', 3, 'a reset by the new library reaches the old');

$node->sql('ALTER EXTENSION idgen UPDATE');
my $newest = $node->sql('SELECT snowflake_nextval()');
is($old->query_safe("SELECT snowflake_nextval() > $newest"), 't', 'and the old goes on after the update');
$old->quit;

done_testing();
