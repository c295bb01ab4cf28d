# What was built on the last release's reading of small numbers: between
# installing the files and the update, in the update, and in a dump.

use strict;
use warnings;

use IdgenNode;
use IPC::Run;
use Manual qw(code_blocks);
use PostgreSQL::Test::Utils qw(append_to_file run_command);
use Release qw(install_old install_new);
use Test::More;

install_old();
my $node = IdgenNode->create('main', conf => 'autovacuum = off');
$node->sql(<<'END');
	CREATE ROLE keeper;
	GRANT CREATE ON SCHEMA public TO keeper;
	SET ROLE keeper;

	-- Wrappers that pg_depend does not show. The second fails in a superuser's hands.
	CREATE FUNCTION "made at"(id bigint) RETURNS timestamptz IMMUTABLE LANGUAGE plpgsql
		AS $$ BEGIN RETURN public.SNOWFLAKE_TIME(id); END $$;
	CREATE FUNCTION dated(id bigint) RETURNS timestamptz IMMUTABLE LANGUAGE plpgsql AS $$
	BEGIN
		ASSERT current_user = 'keeper' OR current_setting('application_name') = 'trusting', 'run as ' || current_user;
		RETURN public."made at"(id);
	END $$;
	-- A look-alike of the update's own function, which it must not call.
	CREATE FUNCTION idgen_update_test_rows(oid, text) RETURNS text LANGUAGE sql RETURN 'run as ' || current_user;
	CREATE OPERATOR @@@ (RIGHTARG = bigint, FUNCTION = "made at");
	CREATE DOMAIN dated_id AS bigint CONSTRAINT dated CHECK (snowflake_time(VALUE) IS NOT NULL);

	-- Each table has serial keys, and one ID.
	CREATE VIEW ids AS SELECT unnest('{1, 2, 3, 7778251575992320}'::bigint[]) AS id;
	CREATE TABLE indexed AS TABLE ids;
	CREATE INDEX direct ON indexed (snowflake_time(id));
	CREATE INDEX wrapped ON indexed (dated(id));
	CREATE INDEX partial ON indexed (id) WHERE @@@ id IS NULL;
	CREATE INDEX unrelated ON indexed ((id + 1));
	CREATE TABLE counted AS TABLE ids;
	CREATE STATISTICS times ON (snowflake_time(id)) FROM counted;
	ANALYZE counted;
	CREATE TABLE generated (id bigint, made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED);
	CREATE TABLE required (id bigint, made_at timestamptz NOT NULL GENERATED ALWAYS AS (snowflake_time(id + 0, 'default')) STORED);
	CREATE TABLE hidden (id bigint, made_at timestamptz GENERATED ALWAYS AS (dated(id)) STORED);
	CREATE TABLE checked (id bigint CONSTRAINT has_time CHECK (snowflake_time(id) IS NOT NULL));
	CREATE TABLE typed (id dated_id);
	CREATE TABLE parted (id bigint) PARTITION BY RANGE (snowflake_time(id));
	CREATE TABLE parted_2024 PARTITION OF parted FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
	SELECT format('INSERT INTO %s TABLE ids', name) FROM unnest('{generated, required, hidden, checked, typed, parted}'::text[]) AS name \gexec
	ALTER TABLE hidden ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
	CREATE TABLE notes AS SELECT 'CHECK (snowflake_time(id) IS NULL)' AS note;
	CREATE VIEW decoded AS SELECT snowflake_time(id) FROM indexed;
	CREATE MATERIALIZED VIEW kept AS TABLE decoded;

	-- The same objects on IDs alone, and mistakes that the layout check now refuses.
	CREATE TABLE sound (
		id dated_id CHECK (snowflake_time(id) IS NOT NULL),
		made_at timestamptz(0) GENERATED ALWAYS AS (dated(id)) STORED) PARTITION BY RANGE (snowflake_time(id));
	CREATE TABLE sound_2024 PARTITION OF sound FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
	INSERT INTO sound VALUES (7778251575992320);
	CREATE TABLE mistaken (id bigint DEFAULT snowflake_generate('twitter'), made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED);
	CREATE INDEX ON mistaken (snowflake_worker(id));
	INSERT INTO mistaken DEFAULT VALUES;
	CREATE MATERIALIZED VIEW mistaken_times AS SELECT snowflake_time(id) FROM mistaken;
END
my ($dump) = run_command([ 'pg_dump', $node->connstr('postgres') ]);
my $old = $node->session;
$old->query_safe('SELECT snowflake_time(1)');
install_new();

is( $node->sql(
		'SET ROLE keeper; INSERT INTO mistaken DEFAULT VALUES; INSERT INTO indexed VALUES (4); VACUUM ANALYZE indexed, mistaken, parted;
		 SELECT count(*), count(snowflake_time(id + 0)) FROM indexed'),
	'5|1',
	'before the update, tables can be written and vacuumed, and a serial key has no time');

my $UPDATE = 'ALTER EXTENSION idgen UPDATE';
my $refusal = $node->error_of($UPDATE);
is_deeply(
	[ $refusal =~ /^(?:DETAIL:  )?((?:Constraint|Generated|The) .*?): /mg ],
	[
		'Constraint has_time of public.checked',
		'Generated column made_at of public.generated',
		'Generated column made_at of public.hidden',
		'Generated column made_at of public.required',
		'The bound of partition public.parted_2024',
		'The type of column id of public.typed'
	],
	'the update names each object that its rows do not agree with, and no other');
unlike($refusal, qr/run as/, "users' functions run as the table's owner");

$node->sql(
	join("\n",
		'SET application_name = trusting;',
		'CREATE TABLE parted_rest PARTITION OF parted DEFAULT;',
		'ALTER DOMAIN dated_id DROP CONSTRAINT dated;',
		$refusal =~ /^  (.*;)/mg));
is($node->sql('SELECT count(*) FROM parted_rest'), 3, 'the remedy moves the rows without a time');
like($node->error_of($UPDATE), qr/55006.*old library/, 'no index is rebuilt beside a backend with the old library');
$old->quit;
$node->await("SELECT count(*) = 1 FROM pg_stat_activity WHERE backend_type = 'client backend'");

my $UNRELATED = "SELECT pg_relation_filenode('unrelated')";
my $file = $node->sql($UNRELATED);
my ($status, undef, $messages) = $node->psql('postgres', $UPDATE);
is($status, 0, 'after the remedies, the update succeeds') or diag $messages;
like($messages, qr/REFRESH MATERIALIZED VIEW public.kept;/, 'and names the materialized view');
is($node->sql($UNRELATED), $file, 'another index is left alone');
is($node->sql("SELECT null_frac FROM pg_stats_ext_exprs WHERE statistics_name = 'times'"), 0.75, 'statistics are gathered again');
is($node->sql("SELECT relforcerowsecurity FROM pg_class WHERE relname = 'hidden'"), 't', 'row security stays');

sub has_new_answers
{
	my ($db, $undated) = @_;

	is( $node->sql(
			"SET ROLE keeper; SET enable_seqscan = off; SELECT count(*) FROM indexed WHERE $_ IS NULL", db => $db),
		$undated,
		"$db: the index on $_ finds the keys without a time") for 'snowflake_time(id)', 'dated(id)', '@@@ id';
	is( $node->sql(
			'SELECT count(made_at) FROM generated UNION ALL SELECT count(made_at) FROM hidden UNION ALL SELECT count(*) FROM parted',
			db => $db),
		"1\n1\n4",
		"$db: generated columns have the new answers, and no row is lost");
	return;
}
has_new_answers('postgres', 4);

# Returns the errors of a shell command that restores dump.sql.
sub restore
{
	my ($db, $command) = @_;
	my ($output, $errors);

	$node->sql("CREATE DATABASE $db");
	local @ENV{qw(PGHOST PGPORT PGDATABASE PGAPPNAME)} = ($node->host, $node->port, $db, 'trusting');
	IPC::Run::run([ 'sh', '-c', 'cd "$0" && ' . $command, $node->basedir ], '>', \$output, '2>', \$errors);
	return join "\n", $errors =~ /ERROR.*/g;
}

append_to_file($node->basedir . '/dump.sql', $dump);
like(restore('unchanged', 'psql <dump.sql'), qr/violates check constraint "has_time"/, 'a dump whose rows need the old answer says so');
is(restore('edited', code_blocks('layouts', 'sh')), '', "with the manual's command it restores, mistaken layouts and all");
is( $node->sql('SELECT count(*) FROM required, checked, typed; TABLE notes', db => 'edited'),
	"64\nCHECK (snowflake_time(id) IS NULL)",
	'with every row as it was');
has_new_answers('edited', 3);

done_testing();
