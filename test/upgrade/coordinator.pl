
# A rolling update: nodes of either release, with a coordinator of either.

use strict;
use warnings;

use IdgenCluster qw(create_member);
use IdgenNode;
use Release qw(install_old install_new);
use Test::More;

# A server that has preloaded idgen keeps that library until it restarts.
my $leased = "idgen.worker_id = -1\nidgen.auto_worker = leased\nshared_preload_libraries = 'idgen, idgen_libpq'";

install_old();
my $hq = IdgenNode->create('hq');
my $old = create_member('old', $hq, fake_clock => 1, conf => $leased);
$hq->sql(
	"SELECT sequencer_create('orders', range_size => 10);
	 CREATE ROLE courier LOGIN; GRANT EXECUTE ON FUNCTION sequencer_grant, idgen_register_worker, idgen_lease_worker TO courier;
	 GRANT SELECT ON sequencer_ranges TO courier");
install_new();
my $new = create_member('new', $hq, fake_clock => 1, conf => $leased);
$_->sql("ALTER USER MAPPING FOR CURRENT_USER SERVER hq OPTIONS (user 'courier')") for $old, $new;

# A range, a claim, a lease or its extension, and a poll.
sub ask
{
	my ($node, $offset) = @_;

	$node->set_clock($offset);
	return $node->sql(
		"SELECT (SELECT max(sequencer_nextval('orders')) FROM generate_series(1, 10)), idgen_claim_worker('@{[ $node->name ]}', worker => @{[ $node == $old ? 2 : 3 ]}),
			snowflake_worker(snowflake_nextval('js53'), 'js53'), idgen_poll_coordinator() ->> 'may_lease'");
}

is(ask($old, 0), '10|2|1|true', 'an old node works with the old SQL');
is(ask($new, -3600), '30|3|5|true', 'and so does a new node');

$hq->sql('ALTER EXTENSION idgen UPDATE');
is(ask($old, 100), '20|2|1|true', 'an old node goes on with the new SQL');
is(ask($new, 100), '40|3|5|true', 'and so does a new node');

is( $hq->sql(
		"SELECT has_table_privilege('pg_database_owner', 'idgen_worker_claims', 'TRUNCATE'), initprivs::text LIKE '%courier%'
		 FROM pg_init_privs WHERE objoid = 'sequencer_ranges'::regclass"),
	't|f',
	'the update lets the owner truncate, and does not take a user\'s grant for its own');

done_testing();
