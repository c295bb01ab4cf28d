
# idgen_check() on a server in trouble: locks, the clock, settings and a standby.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', init => [ allows_streaming => 1 ], conf => 'fsync = off');
my $findings = 'SELECT severity, subject FROM idgen_check()';

sub follow_hint
{
	my ($subject) = @_;
	return $node->sql($node->sql("SELECT hint FROM idgen_check() WHERE subject = '$subject'"));
}

$node->sql(
	"CREATE TABLE ahead (id bigint PRIMARY KEY DEFAULT snowflake_generate());
	 INSERT INTO ahead VALUES (snowflake_min(now() + '1 year', 'default'));
	 CREATE TABLE parted (id bigint DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
	 CREATE TABLE part PARTITION OF parted FOR VALUES FROM (0) TO (MAXVALUE);
	 CREATE UNLOGGED TABLE unlogged (LIKE ahead INCLUDING ALL)");

is( $node->sql(
		"BEGIN; $findings;
		 SELECT count(*) FROM pg_locks JOIN pg_class ON oid = relation WHERE relname ~ '^(ahead|part|unlogged)'"),
	"warning|public.ahead.id\n0",
	'the check reads tables, and keeps none of them locked');

# Were it to wait, lock_timeout would end it.
my $other = $node->session;
my %impatient = (options => '-c lock_timeout=1s');
$other->query_safe('CREATE TEMP TABLE private (id int DEFAULT snowflake_generate())');
$other->query_safe('BEGIN; LOCK ahead, parted');
is($node->sql("$findings; SELECT count(*) FROM idgen_columns", %impatient),
	4, 'locked tables are listed but not read, and temporary tables of others are left out');
$other->query_safe('ROLLBACK; BEGIN; REINDEX INDEX ahead_pkey');
is($node->sql($findings, %impatient), 'warning|public.ahead.id', 'a locked index is passed over');
$other->query_safe('ROLLBACK; DROP TABLE private');

$node->backup('backup');
my $standby = IdgenNode->named('standby');
$standby->init_from_backup($node, 'backup', has_streaming => 1);
$standby->start;
is($standby->sql($findings), 'warning|public.ahead.id', 'it works on a standby, which cannot read unlogged tables');
$standby->stop('immediate');

$other->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM pg_class');
$node->sql('DROP TABLE ahead, parted');
is($other->query_safe("$findings; COMMIT"), '', 'tables dropped since the snapshot are passed over');
$other->quit;

$node->sql(
	q{CREATE TABLE "Old users" (id serial PRIMARY KEY);
	 CREATE TABLE logins (user_id integer REFERENCES "Old users");
	 SELECT setval('"Old users_id_seq"', 2147483000);
	 WITH added AS (INSERT INTO "Old users" DEFAULT VALUES RETURNING id) INSERT INTO logins TABLE added});
is($node->sql($findings), qq{warning|public."Old users".id\nwarning|public.logins.user_id}, 'a serial key is running out');
follow_hint('public.logins.user_id');
is( $node->sql(
		qq{$findings;
		 WITH added AS (INSERT INTO "Old users" DEFAULT VALUES RETURNING id) INSERT INTO logins TABLE added;
		 SELECT user_id > 2147483647 FROM logins ORDER BY user_id}),
	"f\nt",
	'and the hint converts it, with the column that refers to it');
$node->sql('DROP TABLE logins, "Old users"');

# With this much lead, no delay of the test matters.
$node->sql(
	"ALTER DATABASE postgres SET idgen.max_lead = '1h';
	 CREATE TABLE imported (id bigint PRIMARY KEY DEFAULT snowflake_generate());
	 INSERT INTO imported VALUES (snowflake_max(now() + '30 min', 'default'))");
is($node->sql($findings), 'warning|public.imported.id', 'an ID from a server with a fast clock is found');
follow_hint('public.imported.id');
is($node->sql("$findings; SELECT snowflake_generate() > max(id) FROM imported"), 't', 'and the hint moves past it');

is($node->sql($findings, options => '-c idgen.max_lead=1min -c idgen.max_wait=1h'),
	'warning|clock', 'a lead that calls wait out is a warning');
is($node->sql($findings, options => '-c idgen.max_lead=1min'), 'error|clock', 'and a longer one an error');
$node->sql('DROP TABLE imported; ALTER DATABASE postgres RESET idgen.max_lead');
$node->restart;
is($node->sql($findings), 'error|clock', 'also when only the reservation remembers it');
like(follow_hint('clock'), qr/^\d{4}-.*[|]\d{4}-/, 'the hint shows the span at risk');
$node->sql('SELECT idgen_reset(dry_run => false)');
is($node->sql($findings), '', 'and after a reset all is well');

like(
	$node->sql('SELECT severity, problem FROM idgen_check()', options => '-c idgen.datacenter_id=east'),
	qr/^error[|].*idgen[.]datacenter_id/,
	'a rejected setting is an error');

$node->configure('idgen.worker_id = 2050');
$node->reload_and_wait;
is($node->sql($findings), 'error|idgen.worker_id', 'so is a worker ID that is too wide');
follow_hint('idgen.worker_id');
$node->await('SELECT worker_id = 2 FROM idgen_status');
$node->sql('ALTER DATABASE postgres SET idgen.worker_id = 2051');
follow_hint('idgen.worker_id');
is($node->sql("$findings; SHOW idgen.worker_id"), 3, 'the hint changes it where it was set');

is( $node->sql($findings, options => '-c idgen.coordinator=nowhere -c idgen.worker_id=-1'),
	'error|idgen.coordinator',
	'the coordinator is checked too');

done_testing();
