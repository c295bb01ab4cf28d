
# Nothing that another role wrote runs with the rights of whoever converts, in a dry run, under a lock or online.

use strict;
use warnings;

use Conversion qw(online_line gexec);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('main', conf => 'fsync = off');

# The function "watch" says who runs it, unless that is its author.
$node->sql(
	q{CREATE ROLE app LOGIN; CREATE ROLE guest LOGIN; CREATE ROLE admin LOGIN IN ROLE app, guest;
	  CREATE SCHEMA app AUTHORIZATION app; CREATE SCHEMA guest AUTHORIZATION guest; GRANT USAGE ON SCHEMA app, guest TO PUBLIC});
for my $role ('app', 'guest')
{
	$node->sql(
		qq{CREATE FUNCTION $role.watch(bigint) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
			AS 'BEGIN IF current_user <> ''$role'' THEN RAISE WARNING ''ran as %'', current_user; END IF; RETURN true; END';
		   CREATE DOMAIN $role.watched AS bigint CHECK ($role.watch(VALUE));
		   CREATE DOMAIN $role.folded AS bigint CHECK ($role.watch(1));
		   CREATE TYPE $role.pair AS (a $role.watched, b int)}, user => $role);
}

sub create_users
{
	$node->sql(
		'SET client_min_messages = warning; DROP TABLE IF EXISTS app.users, guest.things CASCADE; DROP SEQUENCE IF EXISTS app.users_id_seq;
		 CREATE TABLE app.users (id serial PRIMARY KEY, n int); INSERT INTO app.users (n) VALUES (1);
		 ALTER TABLE app.users OWNER TO app; GRANT SELECT, REFERENCES ON app.users TO guest');
	return;
}

# Returns the error, and what "watch" has logged; a rehearsal shows the client no warnings.
sub watched
{
	my ($run) = @_;
	my $offset = -s $node->logfile;
	my $error = $run->();

	return join "\n", $error || (), substr(slurp_file($node->logfile), $offset) =~ /WARNING: .*(ran as .*)/g;
}

my $key = "'app.users', 'id', accept => '{integer_code}'";

sub convert
{
	my ($dry_run, $user) = @_;
	return watched(sub { $node->error_of("SELECT FROM snowflake_convert($key, dry_run => $dry_run)", user => $user) });
}

my $things = 'CREATE TABLE guest.things (user_id %s REFERENCES app.users, n int CHECK (guest.watch(n)) CHECK (guest.watch(user_id)));
	CREATE INDEX ON guest.things (user_id) WHERE guest.watch(1); INSERT INTO guest.things VALUES (1, 1)';
my @cases = (
	[ 'an array in a view', guest => q{CREATE VIEW guest.v AS SELECT id, '{1}'::guest.watched[] AS a FROM app.users} ],
	[ 'a row in a view', guest => q{CREATE VIEW guest.v AS SELECT id AS "it's", '(1,2)'::guest.pair AS "'" FROM app.users} ],
	[ "a view's default", guest => q{CREATE VIEW guest.v AS SELECT id FROM app.users;
		ALTER VIEW guest.v ALTER id SET DEFAULT ('{1}'::guest.watched[])[1]} ],
	[ 'a policy on another table', guest => q{CREATE TABLE guest.things (n int);
		CREATE POLICY p ON guest.things USING (EXISTS (SELECT FROM app.users WHERE id = ANY ('{1}'::guest.watched[]::bigint[])))} ],
	[ 'a narrow referring table', guest => sprintf $things, 'int' ],
	[ 'a wide referring table', guest => sprintf $things, 'bigint' ],
	[ "the table's own objects", app => q{ALTER TABLE app.users ADD CHECK (app.watch(id)), ADD CHECK (id <> ALL ('{0}'::app.watched[]::bigint[]));
		CREATE INDEX ON app.users (id) WHERE app.watch(1);
		CREATE STATISTICS app.s ON (app.watch(1) AND id > 0), n FROM app.users;
		CREATE TRIGGER t BEFORE UPDATE ON app.users FOR EACH ROW WHEN (NEW.id = ANY ('{1}'::app.watched[]::bigint[]))
			EXECUTE FUNCTION suppress_redundant_updates_trigger()} ],
	[ 'a domain whose check is a constant', guest => q{CREATE TABLE guest.things (user_id int REFERENCES app.users, n guest.folded);
		CREATE INDEX ON guest.things ((user_id::guest.folded)); CREATE VIEW guest.v AS SELECT user_id::guest.folded, n FROM guest.things} ],
	[ 'a wide key', app => 'ALTER TABLE app.users ALTER id TYPE bigint; CREATE INDEX ON app.users (n) WHERE app.watch(1)' ]);

for my $case (@cases)
{
	my ($name, $author, $objects) = @$case;

	for my $converter ($node->sql('SELECT current_user'), 'admin')
	{
		create_users();
		$node->sql($objects, user => $author);
		unlike(convert('true', 'app'), qr/ran as/, "$name: a dry run by the table's owner, refused or not") if $converter eq 'admin';
		is(convert('true', $converter) . convert('false', $converter), '', "$name: a dry run and a real one by $converter");
	}

	create_users();
	$node->sql($objects, user => $author);
	is(watched(sub { gexec($node, online_line($key)) }), '', "$name: online");
}

create_users();
$node->sql($cases[0][2], user => 'guest');
like(convert('true', 'app'), qr/42501.*view guest[.]v/s, "an owner cannot carry another role's view");
$node->sql('REVOKE USAGE ON SCHEMA app FROM PUBLIC');
my ($grant) = convert('true', 'admin') =~ /HINT:  Run: (.*)/;
is($grant, 'GRANT USAGE ON SCHEMA app TO guest;', 'nor can anyone, if it has such a constant and its owner could not create it');
$node->sql($grant);
is(convert('false', 'admin'), '', 'until the hint is followed');

# What a superuser made and gave away.
create_users();
$node->sql(
	q{REVOKE REFERENCES ON app.users FROM guest;
	  CREATE VIEW public.given AS SELECT id, 'text' AS t FROM app.users; ALTER VIEW public.given OWNER TO guest;
	  CREATE TABLE guest.things (user_id int REFERENCES app.users); ALTER TABLE guest.things OWNER TO guest});
is($node->error_of("SELECT FROM snowflake_convert('app.users', 'id', dry_run => false)"),
	'', 'a superuser carries a view and a foreign key that their owner could not have made');
is( $node->sql(
		q{SELECT relowner::regrole, convalidated FROM pg_class, pg_constraint WHERE relname = 'given' AND conname = 'things_user_id_fkey'}),
	'guest|t', 'as they were');

for my $predicate ('app.watch(1)', 'n::app.folded > 0')
{
	create_users();
	$node->sql(sprintf($things, 'int'), user => 'guest');
	$node->sql("CREATE INDEX ON app.users (n) WHERE $predicate", user => 'app');
	like(convert('false', 'admin'), qr/42501.*could run functions of app[.]users/s,
		"a foreign key is refused if validating it would evaluate the other owner's $predicate");
}

create_users();
$node->sql(
	'CREATE TABLE app.things (user_id bigint REFERENCES app.users) PARTITION BY LIST (user_id); ALTER TABLE app.things OWNER TO app;
	 CREATE TABLE guest.things PARTITION OF app.things DEFAULT; ALTER TABLE guest.things OWNER TO guest;
	 CREATE INDEX ON guest.things (user_id) WHERE guest.watch(1); GRANT SELECT ON guest.things TO app');
like(convert('false', 'app'), qr/42501.*another owner than its parent(?!.*ran as)/s, 'or those of a partition of the referring table');
$node->sql('DROP TABLE app.things');

for my $type ('int', 'bigint')
{
	create_users();
	$node->sql(
		"CREATE TABLE app.things (user_id $type REFERENCES app.users, n int) PARTITION BY LIST ((app.watch(1) AND n > 0));
		 CREATE TABLE app.rest PARTITION OF app.things DEFAULT;
		 CREATE TRIGGER t BEFORE UPDATE OF user_id ON app.things FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()",
		user => 'app');
	like(convert('false', 'admin') . watched(sub { gexec($node, online_line($key)) }),
		qr/^(?!.*ran as)(.*42501.*partition key of app[.]things.*Convert as app){2}/s,
		"$type: a partition key that calls the owner's function is refused to others");
	is(convert('false', 'app'), '', "$type: but not to the owner");
	$node->sql('DROP TABLE app.things');
}

for my $type ('int', 'bigint')
{
	create_users();
	$node->sql(
		"ALTER TABLE app.users ALTER id TYPE $type, ADD CHECK (id > 0); CREATE TABLE guest.things () INHERITS (app.users);
		 ALTER TABLE guest.things OWNER TO guest; CREATE INDEX ON guest.things (n) WHERE guest.watch(1)");
	my $refusal = convert('true', 'app');
	like($refusal, qr/42501.*another owner than its parent/s, "$type: a child of another owner is refused");
	unlike($refusal, qr/ran as/, "$type: without reading it");
}

# PostgREST would offer these functions to the web.
$node->sql('CREATE ROLE anon LOGIN; GRANT USAGE ON SCHEMA app TO anon; GRANT ALL ON app.users TO anon');
like($node->error_of("SELECT idgen_$_('anon', 'SELECT 1')", user => 'anon'), qr/42501: must be owner of a table/,
	"a role that owns nothing cannot have idgen_$_ run its SQL")
  for 'run_as', 'query_as';
like($node->error_of("SELECT idgen_lock_all('{app.users}', '{SHARE MODE; SELECT 1/0 --}', true)", user => 'anon'), qr/42601/,
	'nor pass it as the mode of a lock');

done_testing();
