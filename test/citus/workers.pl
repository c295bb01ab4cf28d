
# With no idgen setting at all, no way of filling a Citus table repeats an ID.

use strict;
use warnings;

use CitusCluster qw(create_citus create_citus_node add_citus_worker line_up repeats_in);
use Test::More;

my ($coordinator, @workers) = create_citus();
my @nodes = ($coordinator, @workers);

$coordinator->sql(
	"CREATE TABLE source (tenant int);
	 CREATE TABLE by_tenant (tenant int, id bigint DEFAULT snowflake_generate(), flake flake DEFAULT flake_generate());
	 CREATE TABLE by_id (tenant int, id bigint PRIMARY KEY DEFAULT snowflake_generate());
	 CREATE TABLE everywhere (tenant int, id bigint PRIMARY KEY DEFAULT snowflake_generate());
	 SELECT create_distributed_table('source', 'tenant'), create_distributed_table('by_tenant', 'tenant'),
		create_distributed_table('by_id', 'id'), create_reference_table('everywhere');
	 INSERT INTO source SELECT generate_series(1, 2000)");

is(join(' ', map { $_->sql('SELECT worker, source FROM idgen_worker()') } @nodes),
	'0|derived 1020|derived 1016|derived', 'each node derives its worker from its group');

my $lines = join "\n", 1 .. 100;
my @ways = (
	[ 'INSERT of one row', 1, 'INSERT INTO %s (tenant) VALUES (1)' ],
	[ 'INSERT of several rows', 3, 'INSERT INTO %s (tenant) VALUES (1), (2), (3)' ],
	[ 'a prepared INSERT', 8, 'PREPARE p (int) AS INSERT INTO %s (tenant) VALUES ($1);' . 'EXECUTE p (7);' x 8 ],
	[ 'COPY', 100, "COPY %s (tenant) FROM STDIN;\n$lines\n\\.\n" ],
	[ 'INSERT ... SELECT from a function', 500, 'INSERT INTO %s (tenant) SELECT generate_series(1, 500)' ],
	[ 'INSERT ... SELECT from shards', 2000, 'INSERT INTO %s (tenant) SELECT tenant FROM source' ]);

for my $table (qw(by_tenant by_id everywhere))
{
	for my $way (@ways)
	{
		my ($name, $rows, $statement) = @$way;

		$coordinator->sql("TRUNCATE $table");
		line_up(@nodes);
		my $errors = join '', map { $_->error_of(sprintf $statement, $table) } @nodes;
		is($errors . $coordinator->sql("SELECT count(*), count(DISTINCT id), count(DISTINCT snowflake_worker(id)) > 1 FROM $table"),
			join('|', (3 * $rows) x 2, 't'), "$table: $name, through each node");
	}
}
is(repeats_in($coordinator, 'by_tenant', 'flake::text'), 0, 'flakes do not repeat either');

# Citus takes DDL only on its coordinator.
line_up(@nodes);
$coordinator->sql('ALTER TABLE source ADD COLUMN id bigint DEFAULT snowflake_generate()');
is($coordinator->sql('SELECT count(DISTINCT id), count(DISTINCT snowflake_worker(id)) FROM source'),
	'2000|2', 'ADD COLUMN, which each worker fills by itself');

# The connection has already made IDs with a drawn worker when its server joins.
my $newcomer = create_citus_node('newcomer');
$newcomer->sql('CREATE EXTENSION idgen');
my $session = $newcomer->session;
my $worker_now = 'SELECT snowflake_worker(snowflake_generate())';
my $before = $session->query_safe($worker_now);
add_citus_worker($coordinator, $newcomer);
cmp_ok($before, '>', 128, 'a server that is in no cluster draws its worker');
is($session->query_safe($worker_now), 1012, 'and takes that of its group when it joins, in open connections too');
$session->quit;
push @nodes, $newcomer;

sub move_shard
{
	my ($table, $from, $to) = @_;

	$coordinator->sql(
		"SELECT citus_move_shard_placement(shardid, nodename, nodeport, '@{[ $to->host ]}', @{[ $to->port ]}, 'force_logical')
		 FROM citus_shards WHERE table_name = '$table'::regclass AND nodeport = @{[ $from->port ]} LIMIT 1");
	return;
}

$coordinator->sql(
	"CREATE TABLE busy (tenant int, id bigint DEFAULT snowflake_generate(), PRIMARY KEY (tenant, id));
	 SELECT create_distributed_table('busy', 'tenant', colocate_with => 'none')");
line_up(@nodes);
my $load = 'INSERT INTO busy (tenant) VALUES (:client_id), (50), (51);
	INSERT INTO busy (tenant) SELECT generate_series(1, 40);';
my @writers = map { $_->start_pgbench($load, '--rate=10', '--time=900', 'postgres') } @nodes;

sub await_writers
{
	my $rows = $coordinator->sql('SELECT count(*) FROM busy');

	$coordinator->await("SELECT count(*) > $rows + 1000 FROM busy");
	return;
}

my $new_shards = "SELECT count(*) FROM citus_shards WHERE table_name = 'busy'::regclass AND nodeport = " . $newcomer->port;
my $shards_before = $coordinator->sql($new_shards);
await_writers();
move_shard('busy', $_, $newcomer) for @workers;
await_writers();
unlike(join('', map { $_->('stop') } @writers), qr/error|abort/i, 'writers on every node see no error while shards move');
is(repeats_in($coordinator, 'busy', 'id'), 0, 'and no ID repeats');
is($coordinator->sql('SELECT count(DISTINCT snowflake_worker(id)) FROM busy'), 4, 'though all four nodes made some');
is($coordinator->sql($new_shards), $shards_before + 2, 'the shards did move');

done_testing();
