
# No ID of a sequencer repeats, whatever happens to nodes and coordinator.

use strict;
use warnings;

use IdgenCluster qw(create_member point_at copy_of draw);
use IdgenNode;
use Test::More;

# Left alone, this coordinator would not write a commit out for ten seconds.
my $hq = IdgenNode->create('hq',
	conf => "idgen.coordinator = hq\nsynchronous_commit = off\nwal_writer_delay = 10s\n"
	  . "default_transaction_isolation = serializable");
my $node = create_member('node', $hq, init => [ allows_streaming => 1 ]);
point_at($hq, $hq);
$hq->sql(
	"SET synchronous_commit = on;
	 SELECT sequencer_create('busy', range_size => 500), sequencer_create('bulk');
	 SELECT sequencer_create(name, range_size => 10) FROM unnest('{crash,copy,place,lost}'::text[]) AS name");

# Two servers at once, one of them the coordinator itself.
$_->sql("CREATE UNLOGGED TABLE ids (client int, n int, id bigint DEFAULT sequencer_nextval('busy'))") for $hq, $node;
$_->()
  for map {
	$_->start_pgbench('INSERT INTO ids SELECT :client_id, generate_series(1, 2500)', '--client=6', '--transactions=1')
  } $hq, $node;
is( $node->sql(
		"SELECT count(DISTINCT id)
		 FROM (SELECT id FROM ids UNION ALL SELECT * FROM dblink('hq', 'SELECT id FROM ids') AS theirs (id bigint)) AS ids"),
	30_000,
	'twelve connections on two servers get distinct IDs');
is( $node->sql(
		'SELECT count(*) FILTER (WHERE id <= previous), count(previous)
		 FROM (SELECT id, lag(id) OVER (PARTITION BY client ORDER BY n) AS previous FROM ids) AS pairs'),
	'0|14994',
	'IDs rise within each connection');
my ($hq_port, $node_port) = ($hq->port, $node->port);
is( $hq->sql(
		"SELECT sum(last_id - first_id + 1) FROM sequencer_ranges WHERE name = 'busy' AND node LIKE '%:$node_port/%'"),
	$node->sql('SELECT 15000 + remaining + prefetched FROM sequencer_status'),
	'every ID granted to a node was used or is still held');
is($hq->sql("SELECT bool_and(sequencer_owner('busy', id) LIKE '%:$hq_port/%') FROM ids WHERE n % 100 = 0"),
	't', 'sequencer_owner names the server that drew an ID');

is(draw($node, 'bulk', 3_000_000), '1..3000000', 'a bulk load leaves no gap');
is($hq->sql("SELECT bool_and(last_id - first_id + 1 IN (1e5, 2e5, 4e5, 8e5, 16e5, 32e5)) FROM sequencer_ranges WHERE name = 'bulk'"),
	't', 'and is granted whole ranges, at most 32 at once');

is(draw($node, 'crash', 2), '1..2', 'a node holds the first range');
$node->stop('immediate');
$node->start;
is(draw($node, 'crash', 2), '11..12', 'after its crash it takes a new one');
$hq->stop('immediate');
$hq->start;
is(draw($hq, 'crash', 2), '21..22', 'a grant survives a crash of a coordinator with synchronous_commit off');

is(draw($node, 'copy', 7), '1..7', 'a node holds a range and a spare');
$node->backup('backup');
my $clone = copy_of($node, 'backup', 'clone');
is(draw($clone, 'copy', 2), '21..22', 'its clone is served neither');
$clone->stop('immediate');

my $standby = copy_of($node, 'backup', 'standby', has_streaming => 1);
like($standby->error_of("SELECT sequencer_nextval('copy')"), qr/25006: .* on a standby/, 'a standby refuses');
$standby->promote;
is(draw($standby, 'copy', 2), '31..32', 'and once promoted, takes a range of its own');
$standby->stop('immediate');
is(draw($node, 'copy', 2), '8..9', 'the original carries on');

# Another database, and another coordinator with a sequencer of the same name.
is(draw($node, 'place', 1), '1..1', 'one database holds a range');
$node->sql('CREATE DATABASE twin TEMPLATE postgres', db => 'template1');
is($node->sql('SELECT count(*) FROM sequencer_status', db => 'twin'), 0, 'a copy of the database holds none');
is(draw($node, 'place', 1, db => 'twin'), '11..11', 'and takes its own');

$node->sql("SELECT sequencer_create('place', start => 5000, range_size => 10)");
$node->sql(
	"CREATE SERVER near FOREIGN DATA WRAPPER dblink_fdw OPTIONS (host '@{[$node->host]}', port '$node_port', dbname 'postgres');
	 CREATE USER MAPPING FOR CURRENT_USER SERVER near;
	 CREATE FUNCTION place_after(statement text) RETURNS text LANGUAGE plpgsql
		AS \$\$ BEGIN EXECUTE statement; RETURN 'place'; END \$\$", db => 'twin');
is( $node->sql(
		"SELECT array_agg(sequencer_nextval(place_after(statement)))
		 FROM unnest(ARRAY['SELECT', 'SET idgen.coordinator = near', 'RESET idgen.coordinator',
			'ALTER SERVER hq OPTIONS (SET port ''$node_port'')']) AS statement", db => 'twin'),
	'{12,5000,13,5010}',
	'one call site follows a change of the setting, and of the foreign server');

# As if the coordinator had been restored from an old backup.
is(draw($node, 'lost', 2), '1..2', 'a node holds a range');
$hq->sql("DELETE FROM sequencer_ranges; UPDATE idgen_sequencers SET granted_through = 0 WHERE name = 'lost'");
is(draw($node, 'lost', 8), '3..10', 'it uses that up when the coordinator has forgotten it');
like(
	$node->error_of("SELECT sequencer_nextval('lost')"),
	qr/has lost grants.*HINT:  Run sequencer_advance/s,
	'then it refuses to start over');
$hq->sql("SELECT sequencer_advance('lost', 100)");
is(draw($node, 'lost', 1), '101..101', 'until the coordinator is advanced');

done_testing();
