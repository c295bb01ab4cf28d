
# The last release's own regression files, against its install script and this
# library. corrected.diff holds the few messages that have improved since.

use strict;
use warnings;

use File::Basename;
use IdgenNode;
use IPC::Run;
use PostgreSQL::Test::Utils qw(append_to_file slurp_file system_or_bail);
use Release qw($OLD_VERSION install_new);
use Test::More;

install_new();
my $node = IdgenNode->create('main');

# pg_regress, and some of the files, create the extension without naming a version.
my $control = $node->sql("SELECT setting FROM pg_config WHERE name = 'SHAREDIR'") . '/extension/idgen.control';
append_to_file($control, "default_version = '$OLD_VERSION'\n");

my $work = $node->basedir;
system_or_bail('cp', '-R', "$ENV{RELEASED}/expected", "$ENV{RELEASED}/test/sql", $work);
IPC::Run::run([ 'patch', '--quiet', '-p0', '--directory', $work ], '<', 'test/upgrade/corrected.diff')
  or BAIL_OUT('corrected.diff does not apply');

my @files = map { basename($_, '.sql') } glob "$work/sql/*.sql";
my $report;
IPC::Run::run(
	[
		$ENV{PG_REGRESS}, '--bindir=', "--inputdir=$work", "--outputdir=$work", '--dbname=contrib_regression',
		'--load-extension=idgen', '--encoding=UTF8', '--no-locale', '--host', $node->host, '--port', $node->port, @files
	],
	'>&', \$report,
	init => sub { chdir $work });

is($node->sql("SELECT extversion FROM pg_extension WHERE extname = 'idgen'", db => 'contrib_regression'),
	$OLD_VERSION, "the files ran against version $OLD_VERSION");
like($report, qr/^(ok \d+ +- $_ |test $_ +[.]{3} ok)/m, "$_ prints what it did") for @files;
diag(slurp_file("$work/regression.diffs")) if -s "$work/regression.diffs";

done_testing();
