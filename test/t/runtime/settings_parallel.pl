
# The settings keep their values if the library first loads during a parallel
# query, when the server refuses to set most settings.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create(
	'main',
	conf => <<'CONF');
idgen.worker_id = 7
idgen.datacenter_id = 3
idgen.flake_worker = '02:00:00:00:00:07'
idgen.auto_worker = derived
idgen.coordinator = hq
parallel_setup_cost = 0
parallel_tuple_cost = 0
min_parallel_table_scan_size = 0
CONF

$node->sql(<<'SQL');
CREATE TABLE events AS SELECT 'z'::flake AS id, n FROM generate_series(1, 1000) AS n;
ANALYZE events;
CREATE FUNCTION worker_of(n int) RETURNS int LANGUAGE plpgsql PARALLEL SAFE AS 'BEGIN RETURN snowflake_worker(n + (1::bigint << 52)); END';
CREATE ROLE app LOGIN;
GRANT SELECT ON events TO app;
ALTER ROLE app SET idgen.worker_id = 8;
SQL

my $WORKER = q{SELECT snowflake_worker(snowflake_nextval('twitter'), 'twitter');};
my $OTHERS = q{
	SELECT snowflake_datacenter(snowflake_nextval('twitter'), 'twitter'), flake_worker(flake_generate()),
		current_setting('idgen.auto_worker'), current_setting('idgen.coordinator');};

for my $case ([ 'printing a flake', 'SELECT id FROM events WHERE n = 5', 'z' ],
	[ 'a function', 'SELECT count(worker_of(n)) FROM events', 1000 ])
{
	my ($how, $query, $result) = @$case;
	my (undef, $output, $messages) = $node->psql('postgres', "$query; $WORKER $OTHERS");

	like($node->sql("EXPLAIN $query"), qr/Gather/, "$how: the query is parallel");
	is($output, "$result\n7\n3|02:00:00:00:00:07|derived|hq", "$how: the values of the files hold");
	is($messages, '', "$how: no process warns");
	is($node->sql("$query; $WORKER", user => 'app'), "$result\n8", "$how: a role's value holds");
	is( $node->sql(
			"SET idgen.worker_id = 9; BEGIN; SET LOCAL idgen.worker_id = 10; $query; $WORKER
			 COMMIT; $WORKER RESET idgen.worker_id; $WORKER"),
		"$result\n10\n9\n7",
		"$how: SET LOCAL, SET and the value beneath them hold");
	is($node->sql("SET idgen.worker_id = 9; BEGIN; $query; ROLLBACK; $WORKER"), "$result\n9", "$how: they outlast a rollback of the query");
}

done_testing();
