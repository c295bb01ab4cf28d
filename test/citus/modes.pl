
# A set worker and a coordinator for idgen on Citus, and what
# docs/citus.md warns of.

use strict;
use warnings;

use CitusCluster qw(create_citus line_up repeats_in);
use Test::More;

my ($coordinator, @workers) = create_citus();
my @nodes = ($coordinator, @workers);

# Each worker node gets over half of a tick's worth, wherever its ticks begin.
my $ROWS = 6000;

$coordinator->sql(
	"CREATE TABLE source (tenant int);
	 CREATE TABLE orders (tenant int, id bigint DEFAULT snowflake_generate());
	 SELECT create_distributed_table('source', 'tenant'), create_distributed_table('orders', 'tenant');
	 INSERT INTO source SELECT generate_series(1, $ROWS)");

# The repeats from INSERT ... SELECT, and from ADD COLUMN.
sub repeats_with
{
	my ($setting) = @_;

	$coordinator->sql("ALTER DATABASE postgres SET $setting; TRUNCATE orders");
	line_up(@nodes);
	$coordinator->sql('INSERT INTO orders (tenant) SELECT tenant FROM source');
	line_up(@nodes);
	$coordinator->sql('ALTER TABLE orders ADD COLUMN added bigint DEFAULT snowflake_generate()');
	my $repeats = join ' ', map { repeats_in($coordinator, 'orders', $_) } qw(id added);
	$coordinator->sql('ALTER TABLE orders DROP COLUMN added');
	note "$setting: $repeats repeats in $ROWS rows";
	return $repeats;
}

is(repeats_with('idgen.auto_worker = DEFAULT'), '0 0', 'by default no ID repeats');
my $some = qr/^[1-9]\d* [1-9]\d*$/;
like(repeats_with('idgen.worker_id = 5'), $some, 'ALTER DATABASE gives every node the same worker ID');
$coordinator->sql('ALTER DATABASE postgres RESET idgen.worker_id');

$coordinator->sql(
	"CREATE ROLE idgen_node LOGIN PASSWORD 'change me';
	 GRANT EXECUTE ON FUNCTION sequencer_grant, idgen_lease_worker TO idgen_node;
	 CREATE EXTENSION dblink;
	 CREATE SERVER coordinator FOREIGN DATA WRAPPER dblink_fdw
		OPTIONS (host '@{[ $coordinator->host ]}', port '@{[ $coordinator->port ]}', dbname 'postgres');
	 ALTER DATABASE postgres SET idgen.coordinator = 'coordinator';
	 SELECT sequencer_create('invoices', range_size => 500)");
my $mapping = "CREATE USER MAPPING IF NOT EXISTS FOR CURRENT_USER SERVER coordinator OPTIONS (user 'idgen_node', password 'change me')";
$coordinator->sql($mapping);
like($workers[0]->error_of("SELECT sequencer_nextval('invoices')"),
	qr/08001: .*user mapping not found/s, 'Citus copies the foreign server to its workers, but not the mapping');
is($coordinator->sql("SELECT bool_and(success) FROM run_command_on_all_nodes(\$\$ $mapping \$\$)"), 't', 'which can be sent after it');

is(repeats_with('idgen.auto_worker = auto'), '0 0', 'leased workers do not repeat');
is($coordinator->sql('SELECT count(DISTINCT server) >= 2 FROM idgen_leases'), 't', 'each worker node has a lease of its own');

# Every table of idgen is then published, so each needs a replica identity.
$coordinator->sql(
	"CREATE PUBLICATION everything FOR ALL TABLES;
	 CREATE TABLE invoices (tenant int, number bigint DEFAULT sequencer_nextval('invoices'));
	 SELECT create_distributed_table('invoices', 'tenant')");
$_->sql('INSERT INTO invoices (tenant) SELECT tenant FROM source; INSERT INTO invoices (tenant) VALUES (1)') for @nodes;
is($coordinator->sql('SELECT count(*), count(DISTINCT number) FROM invoices'),
	'18003|18003', 'a sequencer serves all nodes, under a publication of all tables');
$_->restart for @workers;
is(repeats_with('idgen.auto_worker = auto'), '0 0', 'and so do new leases');
$coordinator->sql('DROP PUBLICATION everything');

# How many different contents the copies of a reference table have.
sub versions_of
{
	my ($column) = @_;

	return $coordinator->sql(
		"SELECT count(DISTINCT result) FROM run_command_on_placements('countries',
			'SELECT string_agg(${column}::text, '' '' ORDER BY code) FROM %s') WHERE success");
}

$coordinator->sql(
	"CREATE TABLE countries (code text PRIMARY KEY);
	 SELECT create_reference_table('countries');
	 INSERT INTO countries VALUES ('fi'), ('nz');
	 ALTER TABLE countries ADD COLUMN wrong bigint DEFAULT snowflake_generate()");
is(versions_of('wrong'), 3, 'ADD COLUMN with a default gives each copy of a reference table its own IDs');

$coordinator->sql(
	q{ALTER TABLE countries ADD COLUMN id bigint;
	  ALTER TABLE countries ALTER id SET DEFAULT snowflake_generate();
	  SELECT format('UPDATE countries SET id = %s WHERE code = %L', snowflake_generate(), code)
	  FROM countries WHERE id IS NULL \gexec});
is(versions_of('id') . ' ' . $coordinator->sql('SELECT count(DISTINCT id) FROM countries'),
	'1 2', 'filling the column row by row gives all the same');

$coordinator->sql(sprintf "SELECT stop_metadata_sync_to_node('%s', %d)", $_->host, $_->port) for @workers;
is($workers[0]->sql('TABLE pg_dist_local_group'), 0, 'a worker without metadata does not know its group');
like(eval { repeats_with('idgen.auto_worker = derived') } // $@, qr/55000: this Citus node does not know its group/, 'so it refuses to derive a worker');
like($coordinator->sql("SELECT severity, hint FROM idgen_check() WHERE subject = 'idgen.auto_worker'"),
	qr/^error[|]SELECT start_metadata_sync_to_all_nodes/, 'and the check reports it');
is(repeats_with('idgen.auto_worker = auto'), '0 0', 'leases still keep such workers apart');
$coordinator->sql('SELECT start_metadata_sync_to_all_nodes()');
is(repeats_with('idgen.auto_worker = derived'), '0 0', 'and so do derived workers, once the metadata is back');

done_testing();
