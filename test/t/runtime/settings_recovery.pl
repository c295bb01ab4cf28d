
# The settings guard never refuses a valid configuration, and recovers once a
# bad one is corrected.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $WORKER = 'SELECT snowflake_worker(snowflake_nextval());';
my $node = IdgenNode->create('main', conf => "include_if_exists = 'idgen.conf'");
$node->sql('CREATE ROLE app LOGIN');

sub write_settings
{
	my (@lines) = @_;

	unlink $node->data_dir . '/idgen.conf';
	$node->append_conf('idgen.conf', join "\n", @lines);
	return;
}

# A reload that fails changes no load time, so only the log tells that it is over.
sub failed_reload
{
	my (@lines) = @_;
	my $offset = -s $node->logfile;

	write_settings(@lines);
	$node->reload;
	$node->wait_for_log(qr/contains errors; no changes were applied/, $offset);
	return;
}

# Runs a script that goes on after errors. Returns its output and its SQLSTATEs.
sub outcome
{
	my ($script, @arguments) = @_;
	my (undef, $output, $messages) =
	  $node->psql('postgres', $script, on_error_stop => 0, extra_params => [ '-v', 'VERBOSITY=sqlstate', @arguments ]);

	return join ' ', split(/\n/, $output), $messages =~ /ERROR: +(\w+)/g;
}

for my $preload ('idgen', '')
{
	my $mode = $preload ? 'preloaded' : 'not preloaded';

	$node->configure("shared_preload_libraries = '$preload'");
	write_settings();
	$node->restart;

	my $open = $node->session;
	$open->query_safe("LOAD 'idgen'");
	$node->reload_and_wait;
	is( $open->query_safe(
			"ALTER SYSTEM SET idgen.max_lead = '20s'; SELECT FROM pg_file_settings LIMIT 0; SELECT count(*) > 0 FROM pg_file_settings; $WORKER"),
		"t\n1",
		"$mode: reading pg_file_settings before a reload changes nothing");
	$open->query_safe('ALTER SYSTEM RESET idgen.max_lead');
	$open->quit;

	failed_reload("idgen.max_wait = '2s'", 'work_mme = 1MB');
	is($node->sql($WORKER), 1, "$mode: nor does a typo in another setting");

	failed_reload('idgen.worker_id = 7', 'work_mme = 1MB');
	like(
		$node->sql('SELECT severity, subject, problem FROM idgen_check()', user => 'app'),
		qr/^error[|]idgen.worker_id[|].*not in effect/,
		"$mode: the check reports a worker ID that such a typo kept out");
	like($node->sql($node->sql("SELECT hint FROM idgen_check() WHERE problem ~ 'not in effect'")),
		qr/work_mme/, "$mode: and its hint shows the line");

	write_settings("idgen.worker_id = '7x'");
	$node->restart;
	$open = $node->session;
	$open->query_safe("LOAD 'idgen'");
	write_settings('idgen.worker_id = 7', "idgen.max_lead = '20s'", "idgen.auto_worker = 'DERIVED'");
	is(outcome($WORKER), '22023', "$mode: a correction does not count before the reload");
	$node->reload_and_wait;
	is($node->sql($WORKER), 7, "$mode: and does after it");
	is($open->query_safe($WORKER), 7, "$mode: also in an open connection");
	is($open->query_safe('SELECT count(*) FROM idgen_check()'), 0, "$mode: and the check agrees");
	$open->quit;

	write_settings();
	$node->restart;
}

# Until the library loads, SET takes anything.
for my $set ("idgen.datacenter_id = 'x'", 'idgen.worker_id = -2', "idgen.auto_worker = 'lease'")
{
	my ($name) = split / /, $set;

	is(outcome("SET $set; $WORKER $WORKER"), '22023 22023', "SET $set: calls fail for as long as it stands");
	is(outcome("BEGIN; SET LOCAL $set; $WORKER ROLLBACK; $WORKER"), '1 22023', "SET $set: ROLLBACK ends that");
	is(outcome("SET $set; $WORKER $_; $WORKER"), '1 22023', "SET $set: so does $_") for "RESET $name", 'DISCARD ALL';
}
is(outcome("SET idgen.worker_id = 'x'; $WORKER SET idgen.worker_id = 5; $WORKER"), '5 22023', 'and so does a good value');
is(outcome("SET idgen.worker_id = 9; $WORKER SET idgen.worker_id = 8; $WORKER", '-U', 'app'),
	'22023 42501 22023', 'a role without the right gets no worker of its choice, however often it tries');
is(outcome("SET idgen.worker_id = 9; SET ROLE app; $WORKER"), 9, 'what a superuser has set stays valid under SET ROLE');
is(outcome("SET $_ = 'x'; $WORKER"), 1, "$_ cannot make an ID repeat, and stops nothing") for qw(idgen.check_layouts idgen.max_wait);

# A good value that covers a bad one for a while does not make the guard forget it.
my $COVER = 'SET LOCAL idgen.worker_id = 10;';
for my $script ("SET idgen.worker_id = '9x'; BEGIN; $COVER", "BEGIN; SET idgen.worker_id = '9x'; $COVER")
{
	is(outcome("$script LOAD 'idgen'; COMMIT; $WORKER RESET ALL; $WORKER"), '1 22023', "$script the bad value comes back");
}

is(outcome("SET idgen.worker_id = 9; BEGIN; $_; SELECT snowflake_nextval() > 0; COMMIT; SELECT snowflake_nextval() > 0"),
	't t', "the library can load after an uncommitted $_")
  for 'RESET ALL', 'RESET idgen.worker_id', 'SET LOCAL idgen.worker_id TO DEFAULT';
is(outcome("SET idgen.datacenter_id = 3; RESET ALL; $WORKER", '-U', 'app'), 1, 'a value that was reset in time is not held against a role');

done_testing();
