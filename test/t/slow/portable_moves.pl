
# Moving between idgen_portable.sql and the extension, by the steps of
# docs/portable.md and with the clock behind.

use strict;
use warnings;

use IPC::Run;
use Manual qw(code_blocks);
use PortableNode;
use Test::More;

my $node = PortableNode->create('portable', fake_clock => 1);
my $other = IdgenNode->create('extension');

sub move_orders
{
	my ($source, $target, $name) = @_;
	my $output;

	local @ENV{qw(SOURCE TARGET)} = ($source, $target);
	ok(IPC::Run::run([ 'bash', '-o', 'pipefail', '-c', join('', code_blocks('portable', 'sh', 'Moving tables')) ], '>&', \$output), $name) or diag($output);
	return;
}

my $IN_APP = $node->connstr('app') . ' user=owner';
my $ADVANCE = join('', code_blocks('portable', 'sql', 'Moving tables'));
my $INSERT_IS_NEWEST = 'INSERT INTO orders DEFAULT VALUES RETURNING id > (SELECT max(id) FROM orders)';
my $COLUMNS = q{SELECT column_name, generator, layout FROM idgen_columns WHERE relation = 'orders'::regclass ORDER BY 1};

$other->sql(<<'END');
	CREATE TABLE orders (
		id bigint PRIMARY KEY DEFAULT snowflake_generate(),
		short bigint DEFAULT snowflake_nextval('js53'),
		shard bigint DEFAULT snowflake_generate(worker => 3, layout => 'twitter,epoch=1 Feb 2025'),
		uuid uuid DEFAULT uuid_v7(),
		made_at timestamptz GENERATED ALWAYS AS (snowflake_time(short, 'js53')) STORED,
		CHECK (id >= snowflake_min('2025-01-01 00:00+00', 'default')));
	CREATE INDEX ON orders (snowflake_worker(shard, 'twitter,epoch=2025-02-01'));
	INSERT INTO orders SELECT FROM generate_series(1, 1000)
END
my $columns = $other->sql($COLUMNS);

$node->set_clock(-10);
move_orders($other->connstr('postgres'), $IN_APP, 'a table of the extension restores onto the script');
is($node->sql("BEGIN; $INSERT_IS_NEWEST; ROLLBACK"), 'f', 'whose clock is behind');
is($node->sql("$ADVANCE $INSERT_IS_NEWEST"), "\nt", 'after the manual\'s step, new IDs are above the restored ones');

$node->set_clock(10);
$node->sql('INSERT INTO orders SELECT FROM generate_series(1, 1000)');
$other->sql('DROP TABLE orders');
move_orders($IN_APP, $other->connstr('postgres'), 'and it restores back');
is($other->sql("BEGIN; $INSERT_IS_NEWEST; ROLLBACK"), 'f', 'onto a server whose clock is behind');
is($other->sql("$ADVANCE $INSERT_IS_NEWEST"), "\nt", 'where the step does the same');

# The dump has written each layout as a cast of text.
like($other->sql(q{SELECT string_agg(pg_get_expr(adbin, adrelid), ' ') FROM pg_attrdef}), qr/'js53'::text/, 'the layouts came back as text');
is($other->sql($COLUMNS), $columns, 'idgen_columns reads them');
like($other->error_of('SET idgen.check_layouts = error; SELECT snowflake_time(short) FROM orders'),
	qr/has layout "js53"/, 'so does idgen.check_layouts');
like($other->sql(q{INSERT INTO orders (short) VALUES (snowflake_max('2100-01-01', 'js53')); CREATE INDEX ON orders (short); SELECT * FROM idgen_check()}),
	qr/orders.*short/, 'and idgen_check()');
is( $other->sql(<<'END'), '3', 'COPY still inserts in batches');
	TRUNCATE orders;
	CREATE FUNCTION still_empty() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN RETURN pg_relation_size('orders') = 0; END $$;
	ALTER TABLE orders ADD n integer CHECK (still_empty());
	COPY orders (n) FROM PROGRAM 'seq 3';
	SELECT count(DISTINCT short) FROM orders
END

$node->sql(<<'END');
	DROP TABLE orders;
	CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate('js53')) PARTITION BY RANGE (id)
END
$other->sql('DROP TABLE orders');
move_orders($IN_APP, $other->connstr('postgres'), 'a partitioned table restores onto the extension');
is( $other->sql(<<'END'), '1', 'which gives it partitions of its layout');
	SELECT count(*) FROM snowflake_create_partitions('orders', step => '1 month', since => '2030-01-01', until => '2030-02-01') \gset
	INSERT INTO orders VALUES (snowflake_min('2030-01-15', 'js53')) RETURNING 1
END

# A whole database takes its counters along.
$node->sql(<<'END');
	DROP TABLE orders;
	CALL idgen_portable_configure(worker_id => 7);
	CREATE DOMAIN short_key AS bigint DEFAULT snowflake_nextval('js53');
	CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate(), short short_key UNIQUE, uuid uuid DEFAULT uuid_v7());
	CREATE TABLE parts (id bigint DEFAULT snowflake_generate('sonyflake')) PARTITION BY RANGE (id);
	CREATE TABLE part PARTITION OF parts DEFAULT;
	CREATE VIEW recent AS SELECT snowflake_time(id) FROM orders;
	INSERT INTO orders SELECT FROM generate_series(1, 100)
END
$node->sql('CREATE DATABASE restored OWNER owner', $node->extension);
ok(IPC::Run::run([ 'pg_dump', $IN_APP ], '|', [ $node->psql_command('restored'), '-v', 'ON_ERROR_STOP=1' ], '>', \my $ignored),
	'the owner dumps and restores a whole database');
$node->set_clock(5);
is($node->sql("$INSERT_IS_NEWEST, snowflake_worker(id)", db => 'restored'), 't|7', 'with its counters and worker');

my $STEPS = join('', code_blocks('portable', 'sql', 'Moving to the extension'));
is($node->state_of($STEPS), '2BP01', 'a view stops the hand-over');
$node->sql('DROP VIEW recent');
is($node->state_of($STEPS), '55000', 'so does another worker ID');
$node->sql('ALTER DATABASE app SET idgen.worker_id = 7', $node->extension);
$node->set_clock(-60);
is($node->state_of($STEPS), '22008', 'and a clock that is far behind');
$node->set_clock(20);
is($node->sql($INSERT_IS_NEWEST), 't', 'the script works on after each');

# Clients insert throughout. One transaction takes its ID, which is the newest,
# only when the hand-over is already waiting for it.
$node->set_clock(15);
my $clients = $node->start_pgbench('INSERT INTO orders DEFAULT VALUES', '--client=4', '--protocol=prepared', '--time=3', '-U', 'owner', 'app');
$node->await('SELECT count(*) > 200 FROM orders', db => 'app');
my ($open, $mover) = ($node->owner_session, $node->owner_session);
$open->query_safe('BEGIN; SELECT snowflake_nextval()');
$node->send_on($mover, $STEPS);
$node->await(q{SELECT count(*) = 1 FROM pg_stat_activity WHERE query ~ 'hand_over[(][)];' AND wait_event = 'relation'
	AND pg_blocking_pids(pid) && ARRAY(SELECT pid FROM pg_stat_activity WHERE state = 'idle in transaction')});
my $latest = $open->query_safe(q{SELECT FROM idgen_advance(clock_timestamp() + '12 s') \gset
	SELECT snowflake_nextval()});
$open->query_safe('COMMIT');
like($mover->query('\echo :LAST_ERROR_SQLSTATE'), qr/^00000\z/m, 'the manual\'s steps succeed');
$_->quit for $open, $mover;
like($clients->(), qr/processed: [1-9]/, 'no insert of the clients fails');

is($node->sql("INSERT INTO orders DEFAULT VALUES RETURNING id > $latest, short > (SELECT max(short) FROM orders), snowflake_worker(id)"),
	't|t|7', 'the extension goes on above the script\'s newest ID');
is($node->sql(q{SELECT string_agg(relation || '.' || column_name, ' ' ORDER BY relation::text, column_name) FROM idgen_columns}),
	'orders.id orders.short orders.uuid part.id parts.id', 'every default calls it');
is($node->sql(q{SELECT count(*) FROM pg_proc WHERE proname ~ '^idgen_portable'}), '0', 'and the script is gone');

# What the tools have made goes on working.
my %tools = (db => 'tools');
$node->sql('CREATE DATABASE tools OWNER owner', $node->extension);
$node->install(%tools);
my $token = $node->sql(<<'END', %tools);
	CREATE TABLE users (id serial PRIMARY KEY, invitation text DEFAULT snowflake_to_token(snowflake_generate(), 'invite', sha256('key')));
	CREATE TABLE events (id bigint PRIMARY KEY DEFAULT snowflake_generate(), user_id integer REFERENCES users) PARTITION BY RANGE (id);
	INSERT INTO users DEFAULT VALUES;
	SELECT count(*) FROM idgen_create_partitions('events', step => '1 day', since => now(), until => now() + '10 days') \gset
	SELECT count(*) FROM snowflake_convert('users', 'id', dry_run => false) \gset
	CREATE FUNCTION user_of(token text) RETURNS bigint LANGUAGE sql AS $$ SELECT snowflake_from_token(token, 'user', sha256('key')) $$;
	CREATE VIEW public_users AS SELECT snowflake_to_token(id, 'user', sha256('key')) AS token FROM users;
	TABLE public_users
END
like($node->error_of($STEPS, %tools), qr/2BP01.*view public_users/s, 'a view of tokens is named');
is($node->sql("DROP VIEW public_users; $STEPS", %tools), '', 'without it, the hand-over of a drawn worker needs no setting, and the check is silent');
is( $node->sql(<<"END", %tools), "1\nt|t\nt\nt", 'tokens, converted keys and partitions work under the extension');
	SELECT user_of('$token');
	INSERT INTO users DEFAULT VALUES RETURNING id, invitation \\gset
	SELECT lastval() = :id, snowflake_from_token(:'invitation', 'invite', sha256('key')) IS NOT NULL;
	INSERT INTO events (user_id) VALUES (:id) RETURNING true;
	SELECT count(*) BETWEEN 1 AND 3 FROM idgen_create_partitions('events', step => '1 day', since => now(), until => now() + '12 days')
END

# Each length of tick on its own, with the clock set back after its newest ID.
my $clock = 30;
for my $tick (qw(1ms 10ms 100ms 1s))
{
	my $fill = 'INSERT INTO keys SELECT FROM generate_series(1, 10) RETURNING id';

	$node->sql("CREATE DATABASE tick_$tick OWNER owner", $node->extension);
	$node->install(db => "tick_$tick");
	$node->set_clock($clock += 30);
	my @old = split /\n/, $node->sql(<<"END", db => "tick_$tick");
		CREATE TABLE keys (id bigint DEFAULT snowflake_generate('time=41,sequence=8,tick=$tick', 0));
		$fill
END
	$node->set_clock($clock - 5);
	$node->sql('CALL idgen_portable_hand_over()', db => "tick_$tick");
	$node->stop('immediate');
	$node->start;
	cmp_ok((split /\n/, $node->sql($fill, db => "tick_$tick"))[0], '>', $old[-1], "the hand-over of ticks of $tick outlasts a crash");
}

# Reading the constant '{1}' runs its domain's CHECK, as whoever reads it.
my %superuser = ($node->extension, db => 'restored');
$node->sql('CREATE ROLE tenant LOGIN; CREATE SCHEMA AUTHORIZATION tenant; CALL idgen_portable_configure(1)', %superuser);
$node->sql(<<'END', db => 'restored', user => 'tenant');
	CREATE FUNCTION is_tenant() RETURNS boolean LANGUAGE plpgsql
		AS $$ BEGIN IF current_user <> 'tenant' THEN RAISE 'captured'; END IF; RETURN true; END $$;
	CREATE DOMAIN checked AS bigint CHECK (is_tenant());
	CREATE TABLE plain (id checked DEFAULT snowflake_generate());
	CREATE TABLE constant (id bigint DEFAULT snowflake_generate() * cardinality('{1}'::checked[]))
END
$node->sql('DROP VIEW recent', %superuser);
like($node->error_of($STEPS, %superuser), qr/2BP01.*column id of table tenant.constant/s, 'a superuser\'s hand-over runs no code of a table\'s owner');
$node->sql("DROP TABLE tenant.constant; $STEPS", %superuser);
is($node->sql('INSERT INTO plain DEFAULT VALUES RETURNING snowflake_worker(id)', db => 'restored', user => 'tenant'),
	'1', 'and moves that owner\'s other defaults');

done_testing();
