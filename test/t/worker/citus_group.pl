
# Workers that follow from the Citus group. Two tables stand in for Citus, whose
# own tests are in test/citus. It announces a change of group as ALTER TABLE does.

use strict;
use warnings;

use Test::More;
use Workers qw(plain_node worker_of);

my $node = plain_node('main');
my $FINDINGS = 'SELECT severity, problem FROM idgen_check()';

$node->sql('CREATE ROLE visitor LOGIN');
my @drawn = map { worker_of($node, $_) } qw(default js53);
my $open = $node->session;
$open->query_safe('SELECT snowflake_nextval()');
$node->sql(
	'SET allow_system_table_mods = on;
	 CREATE TABLE pg_catalog.pg_dist_local_group (groupid int NOT NULL);
	 CREATE TABLE pg_catalog.pg_dist_node (nodeid int);
	 INSERT INTO pg_dist_local_group VALUES (1)');

sub join_group
{
	my ($group) = @_;

	$node->sql(
		"SET allow_system_table_mods = on;
		 UPDATE pg_dist_local_group SET groupid = $group; ALTER TABLE pg_dist_local_group SET (fillfactor = 100)");
	return;
}

$node->freeze_clock(time + 100);
my $before = $open->query_safe('SELECT snowflake_nextval()');
is($open->query_safe("SELECT snowflake_worker($before)"), 1020, 'an open connection notices that Citus has come');
join_group(7);
is($open->query_safe("SELECT snowflake_worker(id), id > $before FROM snowflake_nextval() AS id"),
	'996|t', 'and a change of group, whose lower worker starts in a new tick');
$open->quit;

is($node->sql('SELECT * FROM idgen_worker()', user => 'visitor'), '996|derived|', 'any role sees that');
is($node->sql($FINDINGS), '', 'the check finds nothing');
is(worker_of($node, 'js53'), 4, 'group 7 is the last that fits js53');

$node->set_clock(200);
my $standby = $node->copy('standby', has_streaming => 1);
$standby->set_clock(200);
$standby->start;
$standby->promote;
is(worker_of($standby) . ' ' . worker_of($standby, 'js53'), '995 3', 'its promoted standby has the next worker of the group');
$standby->stop('immediate');

join_group(0);
is_deeply([ map { worker_of($node, $_) } qw(default js53) ], \@drawn, 'a server that knows of no node keeps to its draw');
like($node->error_of("SET application_name = 'citus_internal gpid=1'; SELECT snowflake_nextval()"),
	qr/55000: this Citus node does not know its group/, 'but refuses the statements of a cluster');
$open = $node->session;
$open->query_safe('SELECT snowflake_nextval()');
$node->sql('SET allow_system_table_mods = on; INSERT INTO pg_dist_node VALUES (1); ALTER TABLE pg_dist_node SET (fillfactor = 100)');
is($open->query_safe('SELECT snowflake_worker(snowflake_nextval())'), 0, 'with its first node it is a coordinator, in group 0');
$open->quit;

join_group(8);
$node->sql("CREATE TABLE short (id bigint DEFAULT snowflake_generate('js53'))");
like($node->error_of('INSERT INTO short DEFAULT VALUES'), qr/22003: Citus group 8 does not fit layout "js53"/, 'group 8 fails');
like($node->sql($FINDINGS), qr/^error.*too large.*"js53"/, 'which the check reports');
$node->sql('DROP TABLE short; ALTER DATABASE postgres SET idgen.worker_id = 3');
like($node->sql($FINDINGS), qr/^error[|]It was set by ALTER DATABASE postgres, which Citus/, 'as it does a worker that Citus copies');

done_testing();
