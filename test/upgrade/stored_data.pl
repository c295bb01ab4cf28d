
# A cluster filled under the last release's library and script, and its dump,
# under this library: before and after ALTER EXTENSION UPDATE.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use IdgenNode;
use PostgreSQL::Test::Utils qw(run_command system_or_bail);
use Release qw($OLD_VERSION $NEW_VERSION install_old install_new);
use Test::More;

install_old();
my $node = IdgenNode->create('main', fake_clock => 1, conf => 'idgen.coordinator = hq');
point_at($node, $node);
$node->sql(<<'END');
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

my $last_old = $node->sql('SELECT max(id) FROM orders');
my $CONTENTS = <<"END";
	SELECT md5(string_agg(o::text || d::text, '' ORDER BY id)), md5(string_agg(flake_send(o.event) || snowflake_layout_send(layout), '' ORDER BY id))
	FROM orders AS o JOIN decoded AS d USING (id) WHERE id <= $last_old;
	SELECT * FROM snowflake_partitions('events');
	SELECT * FROM idgen_columns ORDER BY relation::text, column_name;
	SELECT node_name, worker, sequencer_owner('tickets', 1) FROM idgen_workers;
	SELECT has_function_privilege('clerk', f, 'EXECUTE')
	FROM unnest('{idgen_advance(timestamptz), idgen_inspect(text), idgen_reset(boolean)}'::text[]) AS f;
END
my $contents = $node->sql($CONTENTS);
my $dump = $node->basedir . '/old.sql';
system_or_bail('pg_dump', '--file', $dump, $node->connstr('postgres'));

sub works
{
	my ($server, $version, $when) = @_;

	is($server->sql("SELECT extversion FROM pg_extension WHERE extname = 'idgen'"), $version, "$when: version $version");
	is($server->sql($CONTENTS), $contents, "$when: rows, partitions, claims and grants read as they did");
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
	is($server->sql('SELECT worker_id FROM health'), 1, "$when: a view on the check and the status works");
	return;
}

sub user_schema
{
	my ($schema) = run_command([ 'pg_dump', '--schema-only', $node->connstr('postgres') ]);
	return $schema =~ s/^\\(un)?restrict .*//mgr;
}

$node->stop('immediate');
install_new();
$node->set_clock(-5);
$node->start;
works($node, $OLD_VERSION, 'new library, after a crash with the clock set back');

my $schema = user_schema();
like($schema, qr/GRANT ALL ON FUNCTION public.idgen_advance.* TO clerk/, "the dump has the user's grants");
$node->sql('ALTER EXTENSION idgen UPDATE');
works($node, $NEW_VERSION, 'updated');
is(user_schema(), $schema, "the update changes nothing in the dump of the user's objects and grants");
$node->stop;

my $restored = IdgenNode->create('restored', fake_clock => 1, conf => 'idgen.coordinator = hq');
$restored->set_clock(-10);
$restored->sql("DROP EXTENSION idgen; CREATE ROLE clerk LOGIN;\n\\i $dump");
$restored->sql(sprintf "ALTER SERVER hq OPTIONS (SET port '%d')", $restored->port);
works($restored, $NEW_VERSION, 'a dump of the release, restored');

done_testing();
