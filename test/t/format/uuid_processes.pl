
# UUIDs from many processes: their order, and their random bits.

use strict;
use warnings;

use IdgenNode;
use Test::More;

# The clock stands still, so order can only come from the shared counter.
my $node = IdgenNode->create('primary', fake_clock => 1, init => [ allows_streaming => 1 ]);
my $now = time;
$node->freeze_clock($now);

# The lock gives the calls an order that the table records.
$node->sql('CREATE TABLE turns (turn serial, client int, v6 uuid, v7 uuid)');
$node->run_pgbench(
	'BEGIN; LOCK turns; INSERT INTO turns VALUES (DEFAULT, :client_id, uuid_v6(), uuid_v7()); COMMIT;',
	'--client=4', '--transactions=50');
is( $node->sql(
		'SELECT count(*) FILTER (WHERE b.v7 > a.v7), count(*) FILTER (WHERE b.v6 > a.v6), count(DISTINCT a.client)
		 FROM turns AS a JOIN turns AS b ON b.turn = a.turn + 1'),
	'199|199|4',
	'versions 7 and 6 rise from one connection to the next');

# The first 70 bits of version 7 are its counter.
my $counter = '(uuid_msb(id), uuid_lsb(id) >> 58)';
$node->sql('CREATE UNLOGGED TABLE bursts (id uuid)');
$node->run_pgbench('INSERT INTO bursts SELECT uuid_v7() FROM generate_series(1, 20000)',
	'--client=4', '--transactions=1');
is($node->sql("SELECT count(DISTINCT $counter), extract(epoch FROM max(uuid_time(id))) - $now FROM bursts"),
	'80000|0.001000', 'concurrent calls get distinct counts, and a full millisecond carries');

is($node->sql('SET idgen.max_lead = 0; SELECT uuid_v7() > ALL (TABLE bursts)'), 't', 'which no idgen.max_lead takes for a step');

# libfaketime does not reach parallel workers.
$node->set_clock(0);
$node->sql('CREATE TABLE numbers WITH (parallel_workers = 2) AS SELECT generate_series(1, 5000)');
$node->backup('base');
my $standby = IdgenNode->named('standby');
$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->configure("shared_preload_libraries = 'idgen'", 'max_worker_processes = 8');
$standby->start;

like(
	$standby->error_of('SELECT flake_generate()'),
	qr/25006: cannot execute flake_generate\(\) on a standby/,
	'a standby makes no flakes');

my $in_workers = <<'SQL';
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET parallel_leader_participation = off;
SELECT uuid_v7() AS before \gset
\set query 'SELECT uuid_v7(), uuid_v1(), uuid_v4(), uuid_v6() FROM numbers'
SQL

for my $server ($node, $standby)
{
	my $name = $server->name;

	like(
		$server->sql("$in_workers EXPLAIN (ANALYZE, VERBOSE) :query"),
		qr/Workers Launched: [12].*Parallel Seq Scan.*Output: uuid_v7\(\)/s,
		"parallel workers of the $name make UUIDs");
	is( $server->sql(
			"$in_workers WITH ids (id) AS MATERIALIZED (:query)
			 SELECT count(DISTINCT $counter), bool_and(id > :'before' AND id < uuid_v7()) FROM ids"),
		'5000|t',
		"version 7 rises across the parallel workers of the $name");

	# Only the standby preloads the library.
	my %words = map { $_ => 1 } map { split ' ' } map {
		$server->sql(
			"SELECT uuid_msb(id) || ' ' || uuid_lsb(id) FROM (SELECT uuid_v4() AS id FROM numbers LIMIT 600) AS ids")
	} 1 .. 4;
	is(scalar keys %words, 4800, "backends of the $name share no random bits");
}

my $LEADS = "SELECT round(extract(epoch FROM uuid_time(uuid_v7()) - now())), round(extract(epoch FROM uuid_time(uuid_v6()) - now()))";
$node->freeze_clock($now = time + 100);
$node->sql('CREATE TABLE ahead AS SELECT uuid_v7(); SELECT uuid_v6()');
$node->freeze_clock($now - 14);
is($node->sql("SELECT uuid_v7() > (TABLE ahead); $LEADS"), "t\n14|14", 'UUIDs rise through a step within idgen.max_lead');
$node->freeze_clock($now - 16);
is($node->sql($LEADS), '0|0', 'and return to the clock after a longer one');
is($node->sql('SELECT uuid_v7() < uuid_v7(), uuid_v6() < uuid_v6()'), 't|t', 'from where they rise again');

done_testing();
