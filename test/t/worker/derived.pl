
# Workers that follow from the timeline and the Citus group, and the check's advice.

use strict;
use warnings;

use IdgenNode;
use Test::More;
use Workers qw(automatic_node worker_of);

my $node = automatic_node('timeline1', 'derived');
my $ONE_BIT = 'time=41,worker=1,sequence=12';
my @default_mode = (options => '-c idgen.auto_worker=citus');

sub findings
{
	my ($server, %where) = @_;
	return $server->sql('SELECT severity, problem, hint FROM idgen_check()', %where);
}

$node->sql('CREATE ROLE visitor LOGIN; ALTER ROLE visitor SET idgen.auto_worker = citus');
is($node->sql('SELECT * FROM idgen_worker()'), '0|derived|', 'a fresh server is worker 0');
is($node->sql('SELECT * FROM idgen_worker()', @default_mode), '0|unset|', 'as it is by default');
is($node->sql('SELECT * FROM idgen_worker(); SELECT worker_id FROM idgen_status', options => '-c idgen.worker_id=7'),
	"7|setting|\n7", 'a set worker wins');
is(findings($node), '', 'the check is quiet once the mode is set');
like(findings($node, @default_mode), qr/^warning.*auto_worker = derived/, 'and recommends it before');

$node->sql('CREATE DATABASE other');
is(($node->psql('other', 'CREATE EXTENSION idgen; DROP EXTENSION idgen'))[2], '', 'so is CREATE EXTENSION');
like(
	($node->psql('other', 'SET idgen.auto_worker = citus; CREATE EXTENSION idgen'))[2],
	qr/WARNING: +idgen.worker_id is not set.*HINT: .*auto_worker = derived/s,
	'which recommends it too');

my @workers;
for my $timeline (2 .. 5)
{
	my $standby = $node->copy("timeline$timeline", has_streaming => 1);
	$standby->start;
	my $open = $standby->session;

	is($open->query_safe('SELECT * FROM idgen_worker()'), '|derived|', 'a standby has no worker');
	if ($timeline == 2)
	{
		$node->await('SELECT count(*) = 1 FROM pg_stat_replication');
		like(findings($_, user => 'visitor'), qr/promoted standby/, 'any role is told of the standby')
		  for $node, $standby;

		for my $command ('ALTER SYSTEM', 'ALTER DATABASE postgres', 'ALTER ROLE visitor IN DATABASE postgres')
		{
			$node->sql("LOAD 'idgen'; $command SET idgen.worker_id = 5");
			$node->reload_and_wait;
			like(findings($node), qr/^warning[|]It was set by $command, /, "a worker set by $command is reported");
			$node->sql($node->sql('SELECT hint FROM idgen_check()'));
			$node->await('SELECT count(*) = 0 FROM idgen_check()');
		}
		$node->wait_for_catchup($standby);
	}

	$node->stop;
	$standby->promote;
	$node = $standby;
	push @workers,
	  $open->query_safe('SELECT snowflake_worker(snowflake_nextval())') . '/' . worker_of($node, 'js53');
	$open->quit;
	is(worker_of($node, $_), 0, "timeline $timeline: $_ has no room for it, and still works") for $ONE_BIT, 'mastodon';
	is(worker_of($node, 'default', @default_mode), 0, "timeline $timeline: the default mode ignores it");
}
is("@workers", '1023/31 1022/30 1021/29 0/0', 'each promotion counts down, also in open connections, and the fourth wraps');

# This stands in for Citus, whose own tests are in test/citus. Citus announces a
# change of the table as ALTER TABLE does.
my $open = $node->session;
$open->query_safe('SET idgen.auto_worker = citus; SELECT snowflake_nextval()');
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
is(findings($node, @default_mode), '', 'the default mode is enough for Citus');
is(worker_of($node, 'default', options => '-c idgen.auto_worker=off'), 0, '"off" ignores the group');
is(worker_of($node, 'js53'), 4, 'group 7 is the last that fits js53');

join_group(0);
like($node->error_of("SET application_name = 'citus_internal gpid=1'; SELECT snowflake_nextval()"),
	qr/55000: this Citus node does not know its group/, 'a node without metadata refuses to share group 0');

join_group(8);
$node->sql("CREATE TABLE short (id bigint DEFAULT snowflake_generate('js53'))");
like($node->error_of('INSERT INTO short DEFAULT VALUES'), qr/22003: Citus group 8 does not fit layout "js53"/, 'group 8 fails');
like(findings($node), qr/^error.*too large.*"js53"/, 'which the check reports');
$node->sql('DROP TABLE short; ALTER DATABASE postgres SET idgen.worker_id = 3');
like(findings($node), qr/^error[|]It was set by ALTER DATABASE postgres, which Citus/, 'as it does a worker that Citus copies');

done_testing();
