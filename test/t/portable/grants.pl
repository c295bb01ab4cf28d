
# Under Supabase's default privileges, the role anon gets from idgen_portable.sql only
# what every role gets: making and reading IDs.

use strict;
use warnings;

use PortableNode;
use Test::More;

my $node = PortableNode->create('main');
my %hosted = (db => 'hosted');
my %anon = (%hosted, user => 'anon');

$node->sql('CREATE ROLE anon LOGIN; CREATE ROLE team LOGIN; CREATE DATABASE hosted OWNER owner', $node->extension);
$node->sql(join('', map { "ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON $_ TO anon;" } qw(TABLES FUNCTIONS SEQUENCES)), %hosted);
$node->install(%hosted) for 1 .. 2;

my $RIGHTS = <<'END';
	SELECT oid::regprocedure::text FROM pg_proc
	WHERE pronamespace = 'public'::regnamespace AND has_function_privilege('anon', oid, 'EXECUTE')
	UNION ALL
	SELECT relname || ' ' || privilege_type FROM pg_class, aclexplode(relacl)
	WHERE relnamespace = 'public'::regnamespace AND grantee IN (0, 'anon'::regrole)
	ORDER BY 1
END
is($node->sql($RIGHTS, %hosted), $node->sql($RIGHTS), 'anon has the same rights as without those defaults');
is( $node->sql(<<'END', %hosted), '', 'it can call nothing that runs a statement of its choice, or reads the catalogs');
	SELECT string_agg(proname, ' ') FROM pg_proc
	WHERE pronamespace = 'public'::regnamespace AND has_function_privilege('anon', oid, 'EXECUTE')
		AND pg_get_functiondef(oid) ~ '\m(EXECUTE(?! WITH)|(FROM|JOIN) pg_(class|attribute|proc|depend))\M'
END
is( $node->sql(<<'END', %hosted), '', 'and nothing that takes a relation, such as a sequence of the application');
	SELECT string_agg(proname, ' ') FROM pg_proc
	WHERE pronamespace = 'public'::regnamespace AND has_function_privilege('anon', oid, 'EXECUTE')
		AND proargtypes::oid[] && '{regclass, oid}'::regtype[]::oid[]
END
is( $node->sql(<<'END', %hosted), 'idgen_advance idgen_portable_next idgen_portable_parse idgen_portable_prepare idgen_worker', 'few functions have the owner\'s rights');
	SELECT string_agg(proname, ' ' ORDER BY proname) FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND prosecdef
END

$node->sql('CREATE TABLE orders (id bigint DEFAULT snowflake_generate()); CREATE TABLE users (id serial)', %hosted);
is($node->error_of('INSERT INTO orders DEFAULT VALUES; SELECT lastval()', %anon), '', 'it can insert, and call lastval()');
for my $statement (
	q{SELECT idgen_run_as('anon', 'SELECT')},
	'TABLE idgen_columns',
	'SELECT idgen_check()',
	q{SELECT idgen_references('users', 'id')},
	q{SELECT idgen_partitions('orders')},
	'SELECT idgen_portable_defaults()',
	q{SELECT setval('idgen_portable_timeline', 0)},
	q{CALL idgen_portable_grant_tools('anon')})
{
	is($node->state_of($statement, %anon), '42501', "but not $statement");
}

$node->sql('REVOKE ALL ON ALL SEQUENCES IN SCHEMA public FROM anon; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO anon', %hosted);
my $hint = $node->sql(q{SELECT hint FROM idgen_check() WHERE problem LIKE 'anon can change%'}, %hosted);
isnt($hint, '', 'the check reports a later grant on all sequences');
is($node->sql("$hint SELECT * FROM idgen_check()", %hosted), '', 'and its hint undoes that');

# A restore under those default privileges gives the same as this.
$node->sql(join('', map { "GRANT ALL ON ALL $_ IN SCHEMA public TO anon;" } qw(ROUTINES TABLES SEQUENCES)), %hosted);
like($node->error_of($_, %anon), qr/42501: permission denied for the tools/, "a grant of everything does not allow $_")
  for q{SELECT idgen_run_as('anon', 'SELECT')}, 'TABLE idgen_columns', 'SELECT idgen_check()', 'SELECT idgen_portable_defaults()',
  'SELECT idgen_portable_write(1, 0)';
$node->sql(q{CALL idgen_portable_grant_tools('anon')}, %anon);
is($node->state_of('SELECT idgen_check()', %anon), '42501', 'nor does it let a role give itself the tools');
is( $node->sql(<<'END', %hosted), 'idgen_portable_configure idgen_portable_grant_tools idgen_portable_hand_over idgen_portable_remove idgen_reset',
	SELECT string_agg(proname, ' ' ORDER BY proname) FROM pg_proc, pg_get_functiondef(oid) AS definition
	WHERE pronamespace = 'public'::regnamespace AND definition !~ 'idgen_portable_guard[(][)]' AND definition ~ '\m(EXECUTE|(FROM|JOIN) pg_\w+)\M'
END
	'all else that runs statements or reads the catalogs is guarded, or needs the script\'s owner');

# The manual's way to keep a key. Any role can ask for the plans of a function's statements.
$node->sql(<<'END', %hosted);
	CREATE SCHEMA private;
	CREATE TABLE private.token_keys AS SELECT sha256('one') AS key;
	CREATE FUNCTION round_trip(id bigint, prefix text) RETURNS bigint LANGUAGE sql STABLE STRICT SECURITY DEFINER SET search_path = ''
		RETURN (SELECT found FROM private.token_keys,
			snowflake_from_token(snowflake_to_token(id, prefix, (SELECT key FROM private.token_keys)), prefix, key) AS found)
END
my $ASK = q{SET client_min_messages = log; SET debug_print_plan = on; SELECT round_trip(1, 'good'); SELECT round_trip(1, 'Bad')};
my $told = $node->error_of($ASK, %anon);
like($told, qr/plan:.*22023.*CONTEXT/s, 'a caller is told a token\'s plans, and the context of its error');
$node->sql(q{UPDATE private.token_keys SET key = sha256('another')}, %hosted);
ok($node->error_of($ASK, %anon) eq $told, 'and nothing that depends on the key');

my %team = (%hosted, user => 'team');
$node->sql(q{CREATE SCHEMA team; GRANT ALL ON SCHEMA team TO team; CALL idgen_portable_grant_tools('team')}, %hosted);
$node->install(%hosted);
is( $node->sql(<<'END', %team), 'snowflake_serial', 'a role that was given the tools keeps them, and converts its own table');
	CREATE TABLE tasks (id serial PRIMARY KEY);
	SELECT count(*) FROM snowflake_convert('tasks', 'id', dry_run => false) \gset
	SELECT generator FROM idgen_columns WHERE relation = 'tasks'::regclass
END
is($node->state_of(q{SELECT snowflake_convert('users', 'id')}, %team), '42501', 'but not another\'s');
is($node->state_of(q{SELECT snowflake_convert('users', 'id')}, $node->extension, %hosted), '42501', 'and neither does a superuser');
like($node->error_of(q{SELECT snowflake_convert_schema('public')}, %hosted), qr/0A000.*online => false/s, 'converting online is refused');

done_testing();
