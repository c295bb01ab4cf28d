
# A cluster filled under each release's library and script, and its dump, under
# this library: before and after ALTER EXTENSION UPDATE.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use IdgenNode;
use PostgreSQL::Test::Utils qw(run_command system_or_bail);
use Release qw(@RELEASES $NEW_VERSION install_old install_new);
use Test::More;

my $FILL = <<'END';
	SELECT sequencer_create('tickets', range_size => 100), idgen_claim_worker('main');
	CREATE TABLE orders (
		id bigint PRIMARY KEY DEFAULT snowflake_nextval(),
		short bigint UNIQUE DEFAULT snowflake_generate('js53'),
		event flake UNIQUE DEFAULT flake_generate(),
		ticket bigint UNIQUE DEFAULT sequencer_nextval('tickets'),
		token uuid DEFAULT uuid_v7(),
		layout snowflake_layout DEFAULT 'time=40,sequence=9,worker=3,tick=10ms,epoch=2020-01-01',
		made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED);
	CREATE INDEX ON orders (flake_time(event));
	CREATE INDEX ON orders USING hash (event);
	CREATE VIEW decoded AS SELECT id, snowflake_worker(id), uuid_time(token), event::numeric FROM orders;
	CREATE VIEW health AS SELECT worker_id, (SELECT count(*) FROM idgen_check()) FROM idgen_status;
	CREATE TABLE events (id bigint DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
	SELECT snowflake_create_partitions('events', now() - interval '1 day', now() + interval '1 month', '1 month');
	INSERT INTO orders SELECT FROM generate_series(1, 1000);

	CREATE ROLE clerk LOGIN;
	GRANT INSERT ON orders TO clerk;
	GRANT EXECUTE ON FUNCTION sequencer_nextval, idgen_advance, sequencer_grant TO clerk;
	REVOKE EXECUTE ON FUNCTION idgen_inspect(text) FROM PUBLIC;
END

my $CONTENTS = <<'END';
	SELECT md5(string_agg(o::text || d::text, '' ORDER BY id)), md5(string_agg(flake_send(o.event) || snowflake_layout_send(layout), '' ORDER BY id))
	FROM (SELECT * FROM orders ORDER BY id LIMIT 1000) AS o JOIN decoded AS d USING (id);
	SELECT node_name, worker, sequencer_owner('tickets', 1) FROM idgen_workers;
	SELECT has_function_privilege('clerk', f, 'EXECUTE')
	FROM unnest('{idgen_advance(timestamptz), idgen_inspect(text), idgen_reset(boolean)}'::text[]) AS f;
END

# These need work only once the database is updated.
my $TOOLS = <<'END';
	SELECT * FROM snowflake_partitions('events');
	SELECT * FROM idgen_columns ORDER BY relation::text, column_name;
	SELECT worker_id FROM health;
END

sub works
{
	my ($server, $version, $expected, $when) = @_;

	is($server->sql("SELECT extversion FROM pg_extension WHERE extname = 'idgen'"), $version, "$when: version $version");
	is($server->sql($CONTENTS), $expected->{contents}, "$when: rows, claims and grants read as they did");
	is($server->sql($TOOLS), $expected->{tools}, "$when: so do the tools") if $version eq $NEW_VERSION;
	is( $server->sql(
			'SET enable_seqscan = off;
			 SELECT count(*) FROM orders AS o
			 WHERE NOT EXISTS (SELECT FROM orders WHERE event = o.event AND flake_time(event) = flake_time(o.event))'),
		0, "$when: indexes find every row");

	my $newest = $server->sql('SELECT (max(id), max(short), max(event)::uuid, max(ticket))::text FROM orders');
	my ($id, $short, $event, $ticket) = $newest =~ /([\w-]+)/g;
	$server->sql("COPY orders (token) FROM STDIN;\n\\N\n\\.\nINSERT INTO orders DEFAULT VALUES", user => 'clerk');
	is( $server->sql(
			"SELECT count(*) FROM orders WHERE id > $id AND short > $short AND event > '$event'::uuid::flake AND ticket > $ticket"),
		2, "$when: new keys follow the old");
	return;
}

sub user_schema
{
	my ($node) = @_;
	my ($schema) = run_command([ 'pg_dump', '--schema-only', $node->connstr('postgres') ]);

	return $schema =~ s/^\\(un)?restrict .*//mgr;
}

sub dump_of
{
	my ($node, $db) = @_;
	my $file = $node->basedir . "/$db.sql";

	system_or_bail('pg_dump', '--file', $file, $node->connstr($db));
	return $file;
}

# Returns a new server with the dump in it, and the errors of the restore.
sub restore
{
	my ($name, $dump) = @_;
	my $node = IdgenNode->create($name, fake_clock => 1, conf => 'idgen.coordinator = hq');

	$node->set_clock(-10);
	my (undef, undef, $messages) =
	  $node->psql('postgres', "DROP EXTENSION idgen; CREATE ROLE clerk LOGIN;\n\\i $dump", on_error_stop => 0);
	$node->sql(sprintf "ALTER SERVER hq OPTIONS (SET port '%d')", $node->port);
	return ($node, $messages =~ /ERROR: +(.*)/g);
}

for my $version (@RELEASES)
{
	install_old($version);
	my $node = IdgenNode->create("main_$version", fake_clock => 1, conf => 'idgen.coordinator = hq');
	point_at($node, $node);
	$node->sql($FILL);
	my %expected = (contents => $node->sql($CONTENTS), tools => $node->sql($TOOLS));
	my $dump = dump_of($node, 'postgres');

	$node->sql('CREATE DATABASE granted TEMPLATE postgres');
	$node->sql("GRANT ALL ON ALL $_ IN SCHEMA public TO clerk", db => 'granted') for qw(FUNCTIONS TABLES SEQUENCES);
	my %granted = (%expected, contents => $node->sql($CONTENTS, db => 'granted'));
	my $granted_dump = dump_of($node, 'granted');

	$node->stop('immediate');
	install_new();
	$node->set_clock(-5);
	$node->start;
	works($node, $version, \%expected, "$version under the new library, after a crash with the clock set back");

	my $schema = user_schema($node);
	like($schema, qr/GRANT ALL ON FUNCTION public.idgen_advance.* TO clerk/, "$version: the dump has the user's grants");
	$node->sql('ALTER EXTENSION idgen UPDATE', db => $_) for qw(postgres granted);
	works($node, $NEW_VERSION, \%expected, "$version, updated");
	is(user_schema($node), $schema, "$version: the update changes nothing in the dump of the user's objects and grants");
	rename $granted_dump, "$granted_dump.old";
	my $updated_dump = dump_of($node, 'granted');
	$node->stop;

	my ($restored, @errors) = restore("restored_$version", $dump);
	is("@errors", '', "a dump of $version restores");
	works($restored, $NEW_VERSION, \%expected, "a dump of $version");
	$restored->stop;

	($restored, @errors) = restore("granted_$version", "$granted_dump.old");
	is(join(' ', grep { !/^(function|type) .* does not exist$/ } @errors),
		'', "after a blanket GRANT, a dump of $version fails only to grant what is gone");
	works($restored, $NEW_VERSION, \%granted, "such a dump of $version");
	$restored->stop;

	($restored, @errors) = restore("regranted_$version", $updated_dump);
	is("@errors", '', 'and one made after the update has no error');
	$restored->stop;
}

done_testing();
