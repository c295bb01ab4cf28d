
# Many connections at once: distinct, rising IDs that stay with the clock.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main');

$node->sql('CREATE UNLOGGED TABLE ids (client int, n int, id bigint DEFAULT snowflake_nextval())');
$node->run_pgbench('INSERT INTO ids SELECT :client_id, generate_series(1, 10000)',
	'--client=30', '--jobs=2', '--transactions=1');

is($node->sql('SELECT count(DISTINCT id) FROM ids'),
	300_000, '30 connections get 300,000 distinct IDs');
is( $node->sql(
		'SELECT count(*) FILTER (WHERE id <= previous), count(previous)
		 FROM (SELECT id, lag(id) OVER (PARTITION BY client ORDER BY n) AS previous FROM ids) AS pairs'),
	'0|299970',
	'IDs rise within each connection');

$node->sql('CREATE TABLE leads (lead interval)');
$node->run_pgbench('INSERT INTO leads SELECT snowflake_time(snowflake_nextval()) - clock_timestamp()',
	'--connect', '--client=4', '--transactions=75');
is($node->sql("SELECT count(*), max(lead) <= '0' FROM leads"),
	'300|t', 'short connections do not push IDs ahead of the clock');

is( $node->sql(
		"SELECT bool_and(snowflake_nextval() >= snowflake_min(clock_before, 'default'))
		 FROM (SELECT clock_timestamp() AS clock_before FROM generate_series(1, 100000)) AS clocks"),
	't',
	'an ID is never older than a clock reading before it');

done_testing();
