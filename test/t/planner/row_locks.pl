
# A statement that waits for another's row lock tests its condition again on the
# new row. It must then change the same rows as without idgen's paths.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => "timezone = UTC\nenable_seqscan = off");

# One row in each of six daily partitions, and the same in a plain table.
$node->sql(<<'SQL');
CREATE FUNCTION day(n int) RETURNS bigint IMMUTABLE RETURN snowflake_min(timestamptz '2025-01-01Z' + n * interval '24 h', 'default');
CREATE TABLE plain (id bigint PRIMARY KEY, n int);
CREATE TABLE parts (LIKE plain INCLUDING ALL) PARTITION BY RANGE (id);
SELECT format('CREATE TABLE parts_%s PARTITION OF parts FOR VALUES FROM (day(%1$s)) TO (day(%1$s + 1))', n) FROM generate_series(0, 5) AS n \gexec
SQL
my ($holder, $waiter) = map { $node->session } 1 .. 2;
my $waiter_pid = $waiter->query_safe('SELECT pg_backend_pid()');

# The days that the statement marks with n = 2, if it runs while the change is being committed.
sub days_marked
{
	my ($table, $change, $statement, $setting) = @_;

	$holder->query_safe("DELETE FROM $table; INSERT INTO $table SELECT day(n), 0 FROM generate_series(0, 5) AS n");
	$holder->query_safe("BEGIN; UPDATE $table SET $change");
	$node->send_on($waiter, "SET idgen.enable_time_index = $setting; $statement");

	# The holder waits on the server, which is quicker than polling from here.
	$holder->query_safe("SET LOCAL statement_timeout = '${PostgreSQL::Test::Utils::timeout_default}s'; "
		  . "DO \$\$ BEGIN WHILE pg_blocking_pids($waiter_pid) = '{}' LOOP PERFORM pg_sleep(0.002); END LOOP; END \$\$; COMMIT");
	return $waiter->query_safe("SELECT string_agg(to_char(snowflake_time(id), 'FMDD'), ' ' ORDER BY id) FROM $table WHERE n = 2");
}

is( days_marked(
		'parts', 'n = 1',
		"UPDATE parts SET n = 2 WHERE snowflake_time(id) > now() - (now() - '2025-01-03 12:00') AND id <= (SELECT max(id) FROM parts)", 'on'),
	'4 5 6',
	'no update is lost where one bound is known at the start and another later');

# Each condition holds for January 4 at midnight. The second change moves every row an hour on, out of some ranges.
my @changes = ('n = 1', 'id = id + (3600000::bigint << 22)');
my @conditions = (
	"snowflake_time(id) >= '2025-01-04'",
	"snowflake_time(id) <= date '2025-01-04'",
	"snowflake_time(id) = (SELECT date '2025-01-04')",
	"snowflake_time(id)::date >= date '2025-01-04'",
	"date_trunc('hour', snowflake_time(id)) <= '2025-01-04'",
	"(snowflake_time(id), id) <= (date '2025-01-04', day(3))",
	"(snowflake_time(id) = '2025-01-04' OR snowflake_time(id) > date '2025-01-06')",
	"snowflake_time(id) IN (SELECT generate_series(timestamptz '2025-01-04', '2025-01-05', '1 day'))");
my @extras = ('true', 'id <= (SELECT max(id) FROM TABLE_NAME)', 'id >= (SELECT day(1))');
my @statements = (
	'UPDATE TABLE_NAME SET n = 2 WHERE %s',
	'UPDATE TABLE_NAME SET n = 2 WHERE id = ANY (ARRAY(SELECT id FROM TABLE_NAME WHERE %s FOR UPDATE))',
	'WITH first AS (SELECT id FROM TABLE_NAME WHERE %s ORDER BY snowflake_time(id) LIMIT 2 FOR UPDATE) '
	  . 'UPDATE TABLE_NAME SET n = 2 WHERE id IN (TABLE first)');

srand 21;
for my $condition (@conditions)
{
	for my $table (qw(plain parts parts parts))
	{
		my ($change, $extra, $form) = map { $_->[ rand @$_ ] } \@changes, \@extras, \@statements;
		my $statement = sprintf($form, "$condition AND $extra") =~ s/TABLE_NAME/$table/gr;

		is(days_marked($table, $change, $statement, 'on'), days_marked($table, $change, $statement, 'off'), "$statement, beside $change");
	}
}
$_->quit for $holder, $waiter;

done_testing();
