
# A role that can create in idgen's schema can add overloads of its functions.
# None may ever be called in place of ours.
#
# This plants look-alikes of every function that the extension has, so new ones
# are covered without being listed.

use strict;
use warnings;

use Cwd;
use File::Basename;
use IdgenNode;
use IPC::Run;
use LookAlikes qw($PLANT $CAPTURED plant_before_install);
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = IdgenNode->create('main');

# Views, defaults and SQL-standard bodies choose their functions when the script runs.
$node->sql('CREATE DATABASE planted');
my $planted = plant_before_install($node, 'planted');
$node->sql('CREATE EXTENSION idgen SCHEMA target', db => 'planted');
cmp_ok($planted, '>', 1000, 'look-alikes were planted before the script ran');
is($node->sql($CAPTURED, db => 'planted'), '', 'nothing that the install script created refers to one');

# That leaves operators and PostgreSQL's own functions, which a search_path could capture.
is($node->sql(<<'END'), '', 'every function that looks up names as it runs has a search_path of its own');
	SELECT pg_proc.oid::regprocedure FROM pg_proc JOIN pg_language ON pg_language.oid = prolang
	WHERE pronamespace = 'public'::regnamespace AND lanname IN ('sql', 'plpgsql') AND prosqlbody IS NULL
		AND 'search_path=pg_catalog, pg_temp' = ANY (proconfig) IS NOT TRUE
		AND proname <> 'idgen_widen_step'  -- It commits, and so can have none. Each name in it is qualified.
END

# The other bodies choose as they run, so the whole regression suite has to run
# among look-alikes. Its own calls are as loose as any user's, and must not meet
# them. So idgen's calls to itself are pointed at a second schema, which has a
# copy of each function and the look-alikes.
$node->sql('CREATE DATABASE contrib_regression TEMPLATE template0 ENCODING UTF8 LOCALE "C"');
$node->sql(<<"END", db => 'contrib_regression');
	CREATE EXTENSION idgen;
	CREATE SCHEMA among_look_alikes;
	GRANT USAGE ON SCHEMA among_look_alikes TO PUBLIC;
	UPDATE pg_proc
	SET prosrc = regexp_replace(prosrc,
		(SELECT '\\mpublic\\.(' || string_agg(DISTINCT proname, '|') || ')\\(' FROM pg_proc
		 WHERE pronamespace = 'public'::regnamespace AND prokind = 'f'),
		'among_look_alikes.\\1(', 'g')
	WHERE pronamespace = 'public'::regnamespace AND prosrc ~ 'public\\.';
	SET check_function_bodies = off;
	SELECT regexp_replace(pg_get_functiondef(oid), ' public\\.', ' among_look_alikes.') FROM pg_proc
	WHERE pronamespace = 'public'::regnamespace AND prokind IN ('f', 'p') \\gexec
	-- Or a conversion would take the copies for the application's code.
	SELECT format('ALTER EXTENSION idgen ADD ROUTINE %s', oid::regprocedure) FROM pg_proc
	WHERE pronamespace = 'among_look_alikes'::regnamespace \\gexec
	$PLANT
	SELECT pg_temp.plant('public', 'among_look_alikes');
END

symlink getcwd() . '/expected', $node->basedir . '/expected' or BAIL_OUT("cannot link: $!");
my $offset = -s $node->logfile;
my $output;
IPC::Run::run(
	[
		$ENV{PG_REGRESS}, '--bindir=', '--inputdir=test', '--outputdir=' . $node->basedir, '--use-existing',
		'--dbname=contrib_regression', '--host', $node->host, '--port', $node->port,
		map { basename($_, '.sql') } glob 'test/sql/*.sql'
	],
	'>&', \$output);

my $log = slurp_file($node->logfile, $offset);
is(join("\n", $log =~ /(a look-alike ran: .*|function among_look_alikes\S*[(].*[)] is not unique)/g),
	'', 'no look-alike was called, or came into question');

# A look-alike has the wrong result type, which can end a query before it runs.
# Other output may differ, where a file lists functions.
for my $expected (glob 'expected/*.out')
{
	my $name = basename($expected);

	is_deeply(
		[ slurp_file($node->basedir . "/results/$name") =~ /^(ERROR: .*)/mg ],
		[ slurp_file($expected) =~ /^(ERROR: .*)/mg ],
		"$name has the errors that it always has, and no others");
}

done_testing();
