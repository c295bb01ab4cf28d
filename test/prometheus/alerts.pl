# The query file and the alert rules, with a real exporter and a real Prometheus
# on loopback. Each rule is set off by the fault that it is for.

use strict;
use warnings;

use Carp;
use Cwd;
use HTTP::Tiny;
use IdgenCluster qw(cancel_wait draw);
use IdgenNode;
use IPC::Run;
use JSON::PP;
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes qw(sleep);
use Workers qw(automatic_node);

my $http = HTTP::Tiny->new(proxy => undef, http_proxy => undef, https_proxy => undef);
my %programs;

sub free_address
{
	return '127.0.0.1:' . PostgreSQL::Test::Cluster::get_free_port();
}

sub poll
{
	my ($what, $function) = @_;

	for (1 .. 10 * $PostgreSQL::Test::Utils::timeout_default)
	{
		my $result = $function->();
		return $result if $result;
		sleep 0.1;
	}
	croak "timed out on $what";
}

# Starts a program in place of the one that has this address.
sub serve
{
	my ($address, @command) = @_;

	$programs{$address}->kill_kill if $programs{$address};
	$programs{$address} = IPC::Run::start([ qw(setpriv --pdeathsig KILL), @command, "--web.listen-address=$address" ],
		'<', \undef, '>>', "$PostgreSQL::Test::Utils::test_logfile.$command[0]", '2>&1');
	return;
}

# Starts an exporter, and returns its first page. A new one has no check in its cache.
sub export
{
	my ($node, $address) = @_;

	local $ENV{DATA_SOURCE_NAME} = $node->connstr('postgres') . ' user=prometheus sslmode=disable';
	serve($address, qw(prometheus-postgres-exporter --extend.query-path=prometheus/idgen_queries.yaml));
	return poll('the exporter', sub { my $page = $http->get("http://$address/metrics"); $page->{success} && $page->{content} });
}

my $hq = IdgenNode->create('hq', fake_clock => 1);
my $node = automatic_node('node', 'leased', $hq, "idgen.lease = '4s'");
my ($exporter, $prometheus) = (free_address(), free_address());
my $now = time;

sub at
{
	my ($time) = @_;

	$_->freeze_clock($time) for $hq, $node;
	return;
}

# The manual's steps, with idgen in a schema of its own.
$node->sql(q{
	DROP EXTENSION idgen;
	CREATE SCHEMA idgen;
	CREATE EXTENSION idgen SCHEMA idgen;
	CREATE ROLE prometheus LOGIN IN ROLE pg_monitor;
	GRANT USAGE ON SCHEMA idgen TO prometheus;
	ALTER ROLE prometheus SET search_path = idgen;
	ALTER ROLE CURRENT_USER SET search_path = public, idgen});
$hq->sql("SELECT sequencer_create('tickets', range_size => 100)");
at($now);
$node->sql('SELECT snowflake_generate()');
draw($node, 'tickets', 1);

my $page = export($node, $exporter);
like($page, qr/^pg_exporter_last_scrape_error 0$/m, 'every query runs for a member of pg_monitor');
like($page, qr/^idgen_worker_id\{datname="postgres",.*\} 33$/m, 'the worker is exported');
like($page, qr/^idgen_lease_left_seconds\{.*\} 4$/m, 'and what is left of its lease');
is_deeply(
	[ sort 'waits', map { /^idgen_(waits|errors)_total\{.*kind="(\w+)"/ ? "$2_$1" : /^idgen_(?!check)(\w+)/ } split /\n/, $page ],
	[ sort split /\n/, $node->sql('SELECT name FROM idgen_metrics') ],
	'so is every row of the view, but for the sum of the waits');

my $ours = join '', grep { /^(# \w+ )?idgen_/ } split /^/m, $page;
ok(IPC::Run::run([qw(promtool check metrics)], '<', \$ours), 'the names follow the conventions of Prometheus');

my $standby = $node->copy('standby', has_streaming => 1);
$standby->start;
like(export($standby, free_address()), qr/^idgen_worker_id\S* NaN\n.*^pg_exporter_last_scrape_error 0$/ms,
	'a standby answers too, and has no worker');

my $directory = PostgreSQL::Test::Utils::tempdir;
append_to_file("$directory/prometheus.yaml", <<"END");
global: {scrape_interval: 1s, evaluation_interval: 500ms}
rule_files: ['@{[ getcwd ]}/prometheus/idgen_alerts.yaml']
scrape_configs: [{job_name: postgres, static_configs: [{targets: ['$exporter']}]}]
END
serve($prometheus, 'prometheus', "--config.file=$directory/prometheus.yaml", "--storage.tsdb.path=$directory/data");

sub ask
{
	my ($path) = @_;
	my $response = $http->get("http://$prometheus/api/v1/$path");

	return $response->{success} ? decode_json($response->{content})->{data} : {};
}

# Waits for two scrapes and what the rules make of them. Returns the summary of
# each alert, including those that have yet to last long enough.
sub alerts
{
	my $samples = 'query?query=count_over_time(idgen_max_lead_seconds%5B1h%5D)';
	my $scrapes = sub { ask($samples)->{result}[0]{value}[1] // 0 };
	my $enough = $scrapes->() + 3;

	poll('Prometheus', sub { $scrapes->() >= $enough });
	return map { $_->{labels}{alertname} => $_->{annotations}{summary} } @{ ask('alerts')->{alerts} };
}

# An alert on a count stays for minutes, so each step is judged by what it adds.
my %seen;

sub raises
{
	my ($fault, %expected) = @_;
	my %new = alerts();

	delete @new{ keys %seen };
	is_deeply([ sort keys %new ], [ sort keys %expected ], "$fault: " . (join(', ', sort keys %expected) || 'no alert'));
	like($new{$_}, $expected{$_}, "$fault: the summary of $_") for sort keys %expected;
	%seen = (%seen, %new);
	return;
}

raises('all is well');

at($now += 60);
raises('an idle server has let its lease end');

$node->sql('SELECT snowflake_generate()');
at($now - 14);
raises('the clock is 14 s behind', IdgenLeadUsedUp => qr/are 14s ahead/);

at($now - 16);
cancel_wait($node, 'SELECT snowflake_generate()');
raises('a call waits for the clock', IdgenClockSteppedBack => qr/\Q$exporter\E stepped back/);

at($now += 3);
$hq->stop;
$node->sql('SELECT snowflake_generate()');
draw($node, 'tickets', 90);
raises('the coordinator is away', IdgenLeaseNotExtended => qr/1s are left/, IdgenRangeNotPrefetched => qr/next range/);

at($now += 3);
$node->error_of('SELECT snowflake_generate()');
raises('the lease has ended', IdgenCallsFailing => qr/lease errors/);

$hq->start;
$node->sql(q{
	SELECT snowflake_generate();
	CREATE TABLE narrow (id integer DEFAULT snowflake_generate());
	CREATE TABLE old (id serial);
	SELECT setval('old_id_seq', 2000000000);
	GRANT pg_read_all_data TO prometheus});
export($node, $exporter);
raises('the check has findings', IdgenCheckErrors => qr/1 errors in postgres/, IdgenCheckWarnings => qr/1 warnings/);

my %remaining = alerts();
ok(!$remaining{$_}, "$_ ends with its cause") for qw(IdgenLeadUsedUp IdgenLeaseNotExtended);

my @rules = slurp_file('prometheus/idgen_alerts.yaml') =~ /alert: (\w+)/g;
is_deeply([ sort keys %seen ], [ sort @rules ], 'every rule was set off');

$_->kill_kill for values %programs;
done_testing();
