
# idgen_reset() after the clock was a year ahead, and idgen_advance().

use strict;
use warnings;

use Guarantee
  qw(@KINDS %POLICIES generate_sql ids_sql parse_ids take_ids lead_of newest_time ids_rise set_clock_before);
use IdgenNode;
use Test::More;

my $YEAR = 365 * 86_400;
my $node = IdgenNode->create('main', fake_clock => 1, conf => 'autovacuum = off');

$node->sql("CREATE DATABASE $_ TEMPLATE postgres", db => 'template1') for qw(second idle);

sub fails
{
	my ($db, $name, @policy) = @_;

	like($node->error_of('SELECT ' . generate_sql($_), db => $db, @policy), qr/ID001.*HINT: .*idgen_reset/s, "$name: $_")
	  for @KINDS;
	return;
}

my $elapsed = 0;
my $ids = take_ids($node);
is($node->sql('SELECT idgen_reset(false)'), '(,)', 'a needless reset puts no span at risk');
$ids = ids_rise($ids, take_ids($node), 'and changes nothing');

for my $policy (sort keys %POLICIES)
{
	my @policy = (options => $POLICIES{$policy});
	my %open;

	for my $db (qw(postgres second))
	{
		local $ENV{PGOPTIONS} = $POLICIES{$policy};
		$open{$db} = $node->session($db);
	}

	$node->set_clock($YEAR);
	my ($ahead) = map { parse_ids($_->query_safe(ids_sql())) } values %open;
	cmp_ok(newest_time($ahead), '>', time + $YEAR - 60, "$policy: a clock that jumps ahead is believed");

	# As in a real incident, the IDs from before the jump are now in the past.
	$node->set_clock($elapsed += 10);
	fails($_, "$policy: with the clock corrected, $_ fails", @policy) for qw(postgres idle);

	is( $node->sql(
			"SELECT repeat_since BETWEEN now() - interval '1 s' AND clock_timestamp(),
				repeat_until > to_timestamp(@{[ newest_time($ahead) ]}),
				repeat_until < now() + interval '366 days'
			 FROM idgen_reset()"),
		't|t|t',
		"$policy: the dry run shows the span at risk");
	fails('postgres', "$policy: and changes nothing", @policy);

	$node->sql('SELECT idgen_reset(dry_run => false)');
	$ids = ids_rise($ids, parse_ids($open{postgres}->query_safe(ids_sql())), "$policy: reset, in an open connection");
	cmp_ok(lead_of($ids), '<', 3, "$policy: IDs are back at the clock");
	$ids = ids_rise($ids, take_ids($node, db => 'idle', @policy), "$policy: a database that made no IDs meanwhile");

	fails('second', "$policy: the other affected database still fails", @policy);
	$open{second}->query(ids_sql());
	like($open{second}{stderr}, qr/behind this database's reservation/, "$policy: in its open connection too");
	$open{second}{stderr} = '';

	$node->sql('SELECT idgen_reset(false)', db => 'second');
	$ids = ids_rise($ids, parse_ids($open{second}->query_safe(ids_sql())), "$policy: until it is reset too");
	$_->quit for values %open;
}

my $UUIDS_AHEAD = 'SELECT ' . join ', ', map { "uuid_time($_) > now() + '1 min'" } 'uuid_v7()', 'uuid_v6()', "uuid_v1('02:00:00:00:00:07')";
$node->set_clock($YEAR);
$node->sql($UUIDS_AHEAD);
$node->set_clock($elapsed);
is($node->sql("SELECT FROM idgen_reset(); $UUIDS_AHEAD"), 'f|f|t', 'UUIDs return by themselves, unless they have a given node');
is($node->sql("SELECT FROM idgen_reset(false); $UUIDS_AHEAD"), 'f|f|f', 'which takes the reset');

$node->restart;
$ids = ids_rise($ids, take_ids($node, db => 'second'), 'the reset outlasts a restart');

# A reset in one database must not make another repeat IDs that it borrowed.
my $frozen = time + 100;
my $borrower = $node->session('second');
$node->freeze_clock($frozen + 10);
$ids = parse_ids($borrower->query_safe(ids_sql()));
$node->freeze_clock($frozen);
$node->sql('SELECT idgen_reset(false)');
$ids = ids_rise($ids, parse_ids($borrower->query_safe(ids_sql())), 'a reset elsewhere');
$borrower->quit;

# Another server, whose clock is 10 s ahead and whose worker ID is higher.
my $other = IdgenNode->create('other', fake_clock => 1, conf => 'idgen.worker_id = 31');
$node->freeze_clock($frozen += 100);
$other->freeze_clock($frozen + 10);
my $theirs = take_ids($other);
my $ADVANCE = "SELECT idgen_advance(snowflake_time($theirs->{default}{id}))";

$node->sql($ADVANCE);
ids_rise($theirs, take_ids($node), 'after idgen_advance, against the other server');

$other->freeze_clock($frozen + 14);
$theirs = take_ids($other);
$node->sql("BEGIN; SELECT idgen_advance(snowflake_time($theirs->{default}{id})); ROLLBACK");
$node->stop('immediate');
set_clock_before($node, $theirs, 10);
$node->start;
ids_rise($theirs, take_ids($node), 'after idgen_advance, a rollback and a crash');

like($node->error_of("SELECT idgen_advance($_)"), qr/22008: cannot advance beyond idgen.max_lead/, "$_ is too far")
  for "now() + '1 min'", "'infinity'";
is($node->error_of("SELECT idgen_advance('-infinity')"), '', 'the past is no error');

done_testing();
