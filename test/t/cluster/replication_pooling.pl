
# One table written through two primaries under logical replication, and
# through PgBouncer in transaction mode.

use strict;
use warnings;

use IdgenCluster qw(create_member point_at);
use IdgenNode;
use PgBouncer;
use Test::More;

my @logical = (init => [ allows_streaming => 'logical' ]);
my $east = IdgenNode->create('east', @logical, conf => "idgen.coordinator = hq\nmax_connections = 20");
my $west = create_member('west', $east, @logical, conf => "idgen.worker_id = 2\nmax_connections = 20");
point_at($east, $east);
$east->sql("SELECT sequencer_create('orders', range_size => 500)");
$_->sql(
	"CREATE TABLE orders (
		id bigint PRIMARY KEY DEFAULT snowflake_nextval(), number bigint UNIQUE DEFAULT sequencer_nextval('orders'));
	 CREATE PUBLICATION orders FOR TABLE orders")
  for $east, $west;

# Before 16 a subscription cannot leave out rows that were replicated to its source.
my $both_ways = $east->major >= 16;
my $options = 'copy_data = false' . ($both_ways ? ', origin = none' : '');

sub subscribe
{
	my ($subscriber, $publisher) = @_;
	my $address = $publisher->connstr . ' dbname=postgres';

	$subscriber->sql("CREATE SUBSCRIPTION orders CONNECTION '$address' PUBLICATION orders WITH ($options)");
	return;
}
subscribe($west, $east);
subscribe($east, $west) if $both_ways;

my $insert = 'INSERT INTO orders SELECT FROM generate_series(1, 10)';
$_->() for map { $_->start_pgbench($insert, '--client=3', '--transactions=100') } $east, $west;
$east->wait_for_catchup('orders');
$west->wait_for_catchup('orders') if $both_ways;

my $per_worker = 'SELECT snowflake_worker(id), count(*) FROM orders GROUP BY 1 ORDER BY 1';
is($west->sql($per_worker), "1|3000\n2|3000", 'rows of both primaries meet under unique indexes');
is($east->sql($per_worker), $both_ways ? "1|3000\n2|3000" : '1|3000', 'on each server that subscribes');

# Twelve clients share two connections, and the coordinator is behind it too.
my $pooler = PgBouncer->new($west, west => $west, east => $east);
my $port = $pooler->port;

$west->sql(
	"ALTER SERVER hq OPTIONS (SET port '$port', SET dbname 'east');
	 CREATE TABLE pooled (LIKE orders INCLUDING ALL, client int, backend int DEFAULT pg_backend_pid(), turn serial)");
$west->run_pgbench('INSERT INTO pooled (client) SELECT :client_id FROM generate_series(1, 5)',
	'--client=12', '--transactions=50', "--port=$port", 'west');
is( $west->sql(
		'SELECT count(*), count(DISTINCT backend) <= 2, bool_and(id > last_id AND number > last_number)
		 FROM (SELECT *, lag(id) OVER turns AS last_id, lag(number) OVER turns AS last_number
			FROM pooled WINDOW turns AS (PARTITION BY client ORDER BY turn)) AS pairs'),
	'3000|t|t',
	'pooled clients get distinct IDs that rise, whichever connection serves them');

done_testing();
