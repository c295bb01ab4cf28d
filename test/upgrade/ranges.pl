
# Backends of the last release and of this one share a sequencer's ranges, and
# a coordinator whose SQL is that of the last release.

use strict;
use warnings;

use IdgenCluster qw(point_at);
use IdgenNode;
use Release qw(install_old install_new);
use SilentHost;
use Test::More;

install_old();
my $node = IdgenNode->create('main', conf => 'idgen.coordinator = hq');
point_at($node, $node);
$node->sql(
	"SELECT sequencer_create('turns', range_size => 4), sequencer_create('busy', range_size => 500);
	 CREATE TABLE ids (n int, id bigint DEFAULT sequencer_nextval('busy'))");

my $next = "SELECT sequencer_nextval('turns')";
my $old = $node->session;
my @ids = $old->query_safe($next);
my $idle = $node->session;
$idle->query_safe('SELECT snowflake_nextval()');
install_new();
my $new = $node->session;

push @ids, $new->query_safe($next), $old->query_safe($next), $old->query_safe($next) for 1 .. 4;
is("@ids", join(' ', 1 .. 13), 'old and new backends take turns, and each fetches for the other');

my $fill = 'INSERT INTO ids SELECT generate_series(1, 20000)';
$node->send_on($_, $fill) for $old, $new;
$_->query_safe('SELECT') for $old, $new;
is($node->sql('SELECT count(DISTINCT id), max(id) FROM ids'), '40000|40000', 'both at once leave no repeat and no gap');

# This one has the old library, but first calls the coordinator with the new files in place.
is($idle->query_safe("SELECT idgen_claim_worker('idle')"), 1, 'an old backend can use the new idgen_libpq');
$idle->quit;

my $silent = SilentHost->new;
$node->sql("ALTER SERVER hq OPTIONS (SET host '127.0.0.1', SET port '@{[ $silent->port ]}')");
$node->send_on($old, $next);
$silent->await_caller;
$node->send_on($new, $next);
ok( $node->poll_query_until(
		'postgres', "SELECT count(*) = 1 FROM pg_locks WHERE relation = 'pg_foreign_server'::regclass AND NOT granted"),
	'a new backend waits for an old one\'s fetch');
$_->{run}->kill_kill for $old, $new;

done_testing();
