
# The recipes for pg_cron and pg_partman, exactly as docs/partitions.md prints them.

use strict;
use warnings;

use IdgenNode;
use Manual qw(code_blocks);
use PostgreSQL::Test::Utils;
use Test::More;

my ($table) = slurp_file('docs/partitions.md') =~ /^(CREATE TABLE events .*?;)$/ms;
my ($cron_recipe, $partman_recipe) = code_blocks('partitions', 'pgsql');
my $days = 24 * 60 * 60;
my @owner = (user => 'app');
my $findings = "SELECT count(*) FROM idgen_check() WHERE subject = 'public.events'";

# Its jobs run in background workers, so pg_cron connects to nothing.
my $cron = IdgenNode->create('cron', conf => "shared_preload_libraries = pg_cron\ncron.use_background_workers = on");
$cron->sql('CREATE EXTENSION pg_cron; CREATE ROLE app LOGIN; GRANT USAGE ON SCHEMA cron TO app; GRANT CREATE ON SCHEMA public TO app');
$cron->sql(
	"$table
	 CREATE TABLE notes (event_id bigint REFERENCES events);
	 SELECT idgen_create_partitions('events', now() - interval '14 months', now() - interval '10 months', '1 month');
	 INSERT INTO events VALUES (snowflake_min(now() - interval '14 months', 'default'), '14'),
		(snowflake_min(now() - interval '11 months', 'default'), '11');
	 $cron_recipe", @owner);
is($cron->sql($findings), 1, 'before the jobs run, a partition is missing');

# Rather than wait for the night, have both run when the server starts. They take turns, as at night.
$cron->sql("SELECT cron.alter_job(jobid, schedule => '\@reboot') FROM cron.job; ALTER SYSTEM SET cron.max_running_jobs = 1");
$cron->restart;
$cron->await("SELECT count(*) = 2 FROM cron.job_run_details WHERE status IN ('succeeded', 'failed')");
is($cron->sql("SELECT return_message FROM cron.job_run_details WHERE status = 'failed'"), '', 'both jobs succeed');
is($cron->sql('SELECT payload FROM events'), 11, 'only the row that is over a year old is gone');
is($cron->sql("INSERT INTO events DEFAULT VALUES; $findings", @owner), 0, 'and new rows have their partitions');
$cron->stop;

my $partman = IdgenNode->create('partman', fake_clock => 1);
$partman->sql("CREATE SCHEMA partman; CREATE EXTENSION pg_partman SCHEMA partman; $table $partman_recipe");
is( $partman->sql("SELECT DISTINCT until - since, (since AT TIME ZONE 'UTC')::time FROM idgen_partitions('events') WHERE since IS NOT NULL"),
	'1 day|16:00:00', "pg_partman's partitions are days from 16:00");
is($partman->sql($findings), 0, 'and satisfy the check');

for my $day (map { $_ * 4 } 0 .. 9)
{
	$partman->set_clock($day * $days);
	$partman->sql("INSERT INTO events (payload) VALUES ('$day'); SELECT partman.run_maintenance()");
}
is($partman->sql("SELECT string_agg(payload::text, ' ' ORDER BY id) FROM events"),
	'8 12 16 20 24 28 32 36', 'after 36 days, the rows of the last 30 are left');
is($partman->sql("SELECT count(*) FROM events_default; $findings"), "0\n0", 'and it has kept ahead of the clock');

done_testing();
