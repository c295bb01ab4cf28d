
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
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = IdgenNode->create('main');

# For each function of "model", and each argument in turn, an overload in
# "target" that takes another type there. One that could be mistaken for a
# function with default arguments is left out: it would only cause an error.
my $PLANT = <<'END';
	CREATE FUNCTION pg_temp.plant(model regnamespace, target regnamespace) RETURNS bigint LANGUAGE plpgsql AS $plant$
	DECLARE
		signature text;
		planted bigint := 0;
	BEGIN
		FOR signature IN
			WITH variants AS (
				SELECT DISTINCT proname, types[:position - 1] || other || types[position + 1:given] AS types
				FROM pg_proc, LATERAL (SELECT ARRAY(SELECT unnest(proargtypes::oid[])::regtype) AS types) AS declared,
					generate_series(pronargs - pronargdefaults, pronargs::integer) AS given, generate_series(1, given) AS position,
					unnest('{smallint, integer, bigint, numeric, float8, oid, regclass, regtype, name, text, varchar, uuid,
						timestamptz, timestamp, date, interval, boolean, bytea, text[], smallint[], int8range}'::regtype[]
						|| format('{%1$s.flake, %1$s.snowflake_layout}', model)::regtype[]) AS other
				WHERE pronamespace = model AND NOT 'internal'::regtype = ANY (types) AND NOT 'cstring'::regtype = ANY (types)
			)
			SELECT format('%s.%I(%s)', target, proname, array_to_string(types, ', '))
			FROM variants
			WHERE NOT EXISTS (SELECT FROM pg_type WHERE oid = ANY (types::oid[]) AND typtype = 'p')
				AND NOT EXISTS (
					SELECT FROM pg_proc AS real
					WHERE (real.proname, pronamespace) = (variants.proname, model)
						AND (ARRAY(SELECT unnest(proargtypes::oid[])::regtype))[:cardinality(types)] = types
						AND cardinality(types) >= pronargs - pronargdefaults)
		LOOP
			EXECUTE format('CREATE FUNCTION %s RETURNS bigint LANGUAGE plpgsql AS %L', signature,
				format('BEGIN RAISE %L; END', 'a look-alike ran: ' || signature));
			planted := planted + 1;
		END LOOP;
		RETURN planted;
	END $plant$;
END

# Views, defaults and SQL-standard bodies choose their functions when the script runs.
$node->sql('CREATE DATABASE updated');
my $planted = $node->sql(
	"CREATE SCHEMA model; CREATE EXTENSION idgen SCHEMA model; $PLANT
	 CREATE SCHEMA target; SELECT pg_temp.plant('model', 'target');
	 SELECT format('DROP FUNCTION %s', oid::regprocedure) FROM pg_proc
	 WHERE pronamespace = 'target'::regnamespace
		AND ARRAY(SELECT oid FROM pg_type WHERE typnamespace = 'model'::regnamespace) && proargtypes::oid[] \\gexec
	 DROP EXTENSION idgen;
	 CREATE EXTENSION idgen SCHEMA target", db => 'updated');
cmp_ok($planted, '>', 1000, 'look-alikes were planted before the scripts ran');
my $CAPTURED = <<'END';
	SELECT pg_describe_object(classid, objid, 0) || ' uses ' || pg_proc.oid::regprocedure
	FROM pg_depend JOIN pg_proc ON (refclassid, refobjid) = (pg_proc.tableoid, pg_proc.oid)
	WHERE prosrc ~ 'a look-alike ran'
END
is($node->sql($CAPTURED, db => 'updated'), '', 'nothing that the update created refers to one');
is($node->sql("DROP EXTENSION idgen; SET idgen.worker_id = -1; CREATE EXTENSION idgen SCHEMA target; $CAPTURED", db => 'updated'),
	'', 'nor does a fresh install');

# That leaves operators and PostgreSQL's own functions, which a search_path could capture.
is($node->sql(<<'END'), '', 'every function that looks up names as it runs has a search_path of its own');
	SELECT pg_proc.oid::regprocedure FROM pg_proc JOIN pg_language ON pg_language.oid = prolang
	WHERE pronamespace = 'public'::regnamespace AND lanname IN ('sql', 'plpgsql') AND prosqlbody IS NULL
		AND 'search_path=pg_catalog, pg_temp' = ANY (proconfig) IS NOT TRUE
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
