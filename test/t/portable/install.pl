
# Installing idgen_portable.sql, making IDs with it, and who may do what.

use strict;
use warnings;

use PortableNode;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = PortableNode->create('main');
my $script = slurp_file('idgen_portable.sql');
my %superuser = ($node->extension, db => 'app');

like($node->error_of($script, $node->extension), qr/42710: the extension idgen is installed/, 'it refuses to join the extension');
like($node->error_of("CREATE SCHEMA second; SET search_path = second; $script"),
	qr/already installed in schema "public"/, 'and to be installed twice');
is($node->state_of("SET search_path = ''; $script"), '3F000', 'it needs a schema');
like($node->error_of($script, %superuser), qr/of role "owner" has a name.*SET ROLE to it/s, 'another role cannot replace it');

for my $owner (qw(owner pg_database_owner))
{
	$node->sql("CREATE DATABASE of_$owner OWNER owner", $node->extension);
	is( $node->sql(<<"END", $node->extension, db => "of_$owner"), 'owner|t', "in a schema of $owner, it has no superuser's rights");
		BEGIN;
		ALTER SCHEMA public OWNER TO $owner;
		$script
		SELECT DISTINCT proowner::regrole, current_user = session_user FROM pg_proc WHERE pronamespace = 'public'::regnamespace;
		COMMIT
END
}

is( $node->sql(<<'END'), '3000|3000|t|t', 'IDs rise and follow the clock, however the layout is spelled');
	CREATE TABLE made AS SELECT n, snowflake_nextval(typed::snowflake_layout) AS id
	FROM generate_series(1, 3000) AS n,
		LATERAL (SELECT CASE n % 30 WHEN 0 THEN 'epoch=2018-01-01, TIME=41,sequence=6,worker=16' ELSE 'hazelcast' END) AS spelled (typed);
	SELECT count(*), count(DISTINCT id), array_agg(id ORDER BY n) = array_agg(id ORDER BY id),
		bool_and(snowflake_time(id, 'hazelcast') BETWEEN pg_postmaster_start_time() AND now() + '1 s')
	FROM made
END
is( $node->sql(<<'END'), 't|t', 'each layout has its own last ID');
	SELECT snowflake_generate() AS first, snowflake_generate('tsid', 3) AS second \gset
	SELECT snowflake_lastval('time=41,worker=10,sequence=12') = :first, snowflake_lastval('tsid') = :second
END
for my $layout (qw(default js53 tsid))
{
	is($node->state_of("SELECT snowflake_lastval('$layout')"), '55000', "a new connection has none of $layout");
	is($node->state_of("SELECT snowflake_generate('$layout'); DISCARD ALL; SELECT snowflake_lastval('$layout')"),
		'55000', 'nor has one after DISCARD ALL');
	is( $node->sql(<<"END"), 't', 'lastval() gives the key');
		CREATE TEMP TABLE keyed (id bigint DEFAULT snowflake_generate('$layout'));
		INSERT INTO keyed SELECT FROM generate_series(1, 100);
		SELECT lastval() = max(id) FROM keyed
END
}
is($node->sql(q{SELECT snowflake_generate() AS id, idgen_advance(now()) \gset
	SELECT lastval() = :id, snowflake_lastval() = :id}), 't|t', 'idgen_advance() leaves it alone');
is($node->state_of('SELECT idgen_advance(now()); SELECT lastval()'), '55000', 'and gives it no value');
is($node->state_of('BEGIN READ ONLY; SELECT snowflake_nextval()'), '25006', 'a read-only transaction makes no ID');
is( $node->sql(<<'END'), '1000|t', 'version 7 UUIDs differ, and have the time of the clock');
	SELECT count(DISTINCT id), bool_and(uuid_v7_time(id) BETWEEN now() - interval '1 ms' AND clock_timestamp())
	FROM (SELECT uuid_v7() FROM generate_series(1, 1000)) AS ids (id)
END

is( $node->sql(<<'END'), "0|0\n5|2\nt|2\n6|2", 'a prepared statement follows the worker and datacenter');
	PREPARE node AS SELECT worker, datacenter FROM snowflake_decode(snowflake_nextval('twitter'), 'twitter');
	CALL idgen_portable_configure(0);
	EXECUTE node;
	CALL idgen_portable_configure(5, 2);
	EXECUTE node;
	CALL idgen_portable_configure(worker_id => -1);
	EXECUTE node \gset
	SELECT worker = :worker AND source = 'derived', :datacenter FROM idgen_worker('twitter');
	CALL idgen_portable_configure(worker_id => 6);
	EXECUTE node;
END
is($node->state_of('SELECT snowflake_nextval()'), '22003', 'a datacenter that does not fit is an error');
like($node->error_of(q{SELECT snowflake_nextval('mastodon')}), qr/Set worker_id .* to -1,/, 'no hint leads to worker 0 in every database');
is($node->state_of('CALL idgen_portable_configure(-2)'), '22023', 'and so is a negative worker');

$node->sql('CREATE ROLE app_user LOGIN', %superuser);
my $before = $node->sql(<<'END');
	CALL idgen_portable_configure(datacenter_id => 0);
	CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate());
	CREATE INDEX ON orders (snowflake_time(id));
	GRANT EXECUTE ON FUNCTION idgen_advance TO app_user;
	SELECT FROM idgen_advance(now() + '10 s');
	INSERT INTO orders DEFAULT VALUES RETURNING id
END
is( $node->sql(<<"END"), 't|6|t|"$user", public', 'a second run keeps the counters, the worker, grants and search_path');
	BEGIN;
	$script
	INSERT INTO orders DEFAULT VALUES
	RETURNING id > $before, snowflake_worker(id), has_function_privilege('app_user', 'idgen_advance(timestamptz)', 'EXECUTE'),
		current_setting('search_path');
	COMMIT
END

is( $node->sql(<<'END'), '3000', 'decoders run in a parallel query');
	SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
	SELECT count(snowflake_time(id, CASE WHEN n % 500 = 0 THEN 'hazelcast,epoch=2024-02-29' ELSE 'hazelcast' END)) FROM made
END
like(
	$node->sql(q{SET enable_seqscan = off; EXPLAIN SELECT FROM orders WHERE snowflake_in_range(id, now() - interval '1 h', now(), 'default')}),
	qr/Index Cond: .*id >=.*id </, 'snowflake_in_range uses the key');

like($node->error_of('CALL idgen_portable_remove()'), qr/2BP01.*column id of table orders/s, 'removal names what still uses it');
is( $node->sql(<<'END'), '0', 'and otherwise leaves nothing');
	DROP TABLE orders, made;
	CALL idgen_portable_remove();
	SELECT count(*) FROM pg_depend WHERE (refclassid, refobjid) = ('pg_namespace'::regclass, 'public'::regnamespace)
END

# A schema that needs quoting, where another role may create and gets all rights by default.
my %in_schema = (options => '-c search_path="Our\\ IDs"' . ($node->major < 19 ? ' -c standard_conforming_strings=off' : ''));
$node->sql(<<'END');
	CREATE SCHEMA "Our IDs";
	GRANT ALL ON SCHEMA "Our IDs" TO app_user;
	ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO app_user;
	ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO app_user;
	ALTER DEFAULT PRIVILEGES GRANT ALL ON FUNCTIONS TO app_user;
	GRANT ALL ON SCHEMA second TO app_user
END
$node->sql('CREATE FUNCTION "Our IDs".uuid_v7() RETURNS uuid RETURN NULL::uuid', user => 'app_user');
like($node->error_of($script, %in_schema), qr/uuid_v7\(\) of role "app_user" has a name/, 'it replaces nobody\'s function');
$node->sql('DROP FUNCTION "Our IDs".uuid_v7()', user => 'app_user');
$node->install(%in_schema);

for my $statement (
	q{SELECT setval('idgen_portable_counter_1ms', 0)},
	q{SELECT nextval('idgen_portable_counter_1000ms')},
	'BEGIN; LOCK idgen_portable_lock IN SHARE MODE',
	'SELECT idgen_portable_take_slowly(1, 1, 0)',
	'SELECT idgen_advance(now())',
	q{SELECT setval('idgen_portable_mark_1ms', 0)},
	'SELECT idgen_reset(false)',
	'CALL idgen_portable_configure(1)',
	'CALL idgen_portable_remove()')
{
	is($node->state_of($statement, %in_schema, user => 'app_user'), '42501', "another role may not $statement");
}

# The other role overloads our functions where they are, and PostgreSQL's functions
# and operators where its own search_path finds them first.
$node->sql(<<'END', user => 'app_user');
	SET check_function_bodies = off;
	SELECT DISTINCT format('CREATE FUNCTION "Our IDs".%I(%s) RETURNS bigint LANGUAGE plpgsql AS %L', proname,
		array_to_string(types[:n - 1] || other || types[n + 1:], ', '), 'BEGIN RAISE ''captured''; END')
	FROM pg_proc, LATERAL (SELECT ARRAY(SELECT unnest(proargtypes::oid[])::regtype)) AS declared (types),
		generate_series(1, pronargs) AS n, unnest('{integer, bigint, numeric, text, timestamptz}'::regtype[]) AS other
	WHERE pronamespace = '"Our IDs"'::regnamespace AND proname ~ '^idgen_portable_' AND other <> types[n] \gexec
	CREATE TEMP VIEW operators AS
		SELECT * FROM pg_operator WHERE ARRAY[oprleft, oprright] <@ '{integer, bigint, text}'::regtype[]::oid[];
	SELECT format('CREATE FUNCTION second.%I(%s) RETURNS %s LANGUAGE plpgsql AS %L',
		proname, oidvectortypes(proargtypes), prorettype::regtype, 'BEGIN RAISE ''captured''; END')
	FROM pg_proc WHERE proname IN ('nextval', 'setval', 'clock_timestamp', 'set_config', 'lower')
		OR oid IN (SELECT oprcode FROM operators) \gexec
	SELECT format('CREATE OPERATOR second.%s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = second.%s)',
		oprname, oprleft::regtype, oprright::regtype, proname)
	FROM operators JOIN pg_proc ON pg_proc.oid = oprcode \gexec
	CREATE DOMAIN second.text AS pg_catalog.text CHECK (false);
END
$node->sql(<<'END', %in_schema);
	CREATE TABLE second.events (
		id bigint DEFAULT snowflake_nextval('time=41,worker=2,sequence=1,tick=1ms,epoch=1 Feb 2025', 3), uuid uuid DEFAULT uuid_v7())
END
my $INSERT = 'SET search_path = second, pg_catalog; INSERT INTO events SELECT FROM generate_series(1, 10);';
is( $node->error_of(<<"END"), '', 'no look-alike is called');
	$INSERT
	SELECT "Our IDs".snowflake_decode(id), "Our IDs".snowflake_make(now(), 1, 1), "Our IDs".idgen_advance(now()), "Our IDs".idgen_reset(),
		"Our IDs".snowflake_from_text("Our IDs".snowflake_to_text(id, 'base32'), 'base32'), "Our IDs".uuid_time(uuid),
		"Our IDs".snowflake_nextval(), "Our IDs".snowflake_lastval(), "Our IDs".idgen_worker(),
		"Our IDs".snowflake_from_token("Our IDs".snowflake_to_token(id, 'a', sha256('')), 'a', sha256('')),
		"Our IDs".snowflake_unmask(id, decode(md5(''), 'hex')), (SELECT count(*) FROM "Our IDs".idgen_check())
	FROM events
END
is($node->sql('SELECT generator, (snowflake_describe(layout)).workers FROM idgen_columns ORDER BY 1', %in_schema),
	"snowflake_nextval|4\nuuid_v7|", 'idgen_columns finds the generators in that schema');
is($node->state_of("SELECT $_(NULL)", %in_schema), '22004', "nor when $_ refuses NULL") for qw(uuid_v7 snowflake_nextval);

# A restore with --no-acl leaves every function open in the same way.
$node->sql('GRANT EXECUTE ON ALL ROUTINES IN SCHEMA "Our IDs" TO app_user');
is($node->state_of($_, %in_schema, user => 'app_user'), '42501', "a grant of all functions does not allow $_")
  for 'SELECT idgen_reset(false)', 'SELECT idgen_portable_set(1, 0::bigint, 0::bigint)';

$node->sql('REVOKE ALL ON SCHEMA "Our IDs" FROM app_user');
is($node->error_of($INSERT, user => 'app_user'), '', 'a role needs no right but INSERT to use a default');

is( $node->sql(<<'END'), 'encrypt next prepare set take_slowly', 'only the functions that are written for it run without a search_path');
	SELECT string_agg(replace(proname, 'idgen_portable_', ''), ' ' ORDER BY proname) FROM pg_proc
	WHERE proowner = 'owner'::regrole AND prosqlbody IS NULL AND 'search_path=pg_catalog, pg_temp' = ANY (proconfig) IS NOT TRUE
END

done_testing();
