
# Steps of the clock, under each policy and for each kind of ID.

use strict;
use warnings;

use Guarantee qw(@KINDS %POLICIES generate_sql ids_sql parse_ids take_ids lead_of ids_rise set_clock_before);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', fake_clock => 1, conf => 'autovacuum = off');

# Just after a full second, so that 50 ms back is in another tick of js53 too.
my $now = time + 0.0205;

# Freezes the clock later than any ID so far, and makes some.
sub fresh_ids
{
	my (%where) = @_;

	$node->freeze_clock($now += 100);
	return take_ids($node, %where);
}

sub waits_and_errors
{
	return split /[|]/, $node->sql('SELECT waits, clock_errors FROM idgen_status');
}

my %fails_from = (borrow => 8 * 3600, wait => 5, fail => 0.05);

for my $policy (sort keys %POLICIES)
{
	my @policy = (options => $POLICIES{$policy});
	my $ids = fresh_ids(@policy);

	ids_rise($ids, take_ids($node, @policy), "$policy, frozen");

	for my $step (0.05, 5, 8 * 3600)
	{
		my $case = "$policy, $step s back";
		my ($waits, $errors) = waits_and_errors();

		$ids = fresh_ids(@policy);
		if ($step >= $fails_from{$policy})
		{
			$node->freeze_clock($now - $step);
			like($node->error_of('SELECT ' . generate_sql($_), @policy), qr/ID001/, "$case: $_ fails")
			  for @KINDS;
			is_deeply([ waits_and_errors() ], [ $waits, $errors + @KINDS ], "$case: at once, and counted");

			$node->freeze_clock($now);
			my $after = ids_rise($ids, take_ids($node, @policy), "$case, then corrected");
			is($after->{default}{id}, $ids->{default}{id} + 1, "$case: the failure consumed nothing");
		}
		elsif ($policy eq 'borrow')
		{
			$node->freeze_clock($now - $step);
			ids_rise($ids, take_ids($node, @policy), $case);
			is_deeply([ waits_and_errors() ], [ $waits, $errors ], "$case: with no wait");
		}
	}
}

# Waiting takes a clock that runs.
my $session = $node->session;
$session->query_safe('SET idgen.max_lead = 0');
for my $step (0.05, 1)
{
	my $ids = fresh_ids();

	set_clock_before($node, $ids, $step);
	$ids = ids_rise($ids, parse_ids($session->query_safe(ids_sql())), "wait, $step s back");
	cmp_ok(lead_of($ids), '<=', 0, "wait, $step s back: no ID leads the clock");
}
$session->quit;

fresh_ids();
$node->freeze_clock($now - 1);
like($node->error_of('SELECT snowflake_nextval()', options => $POLICIES{wait}),
	qr/ID001/, 'a wait ends after max_wait, even if the clock stands still');

$node->freeze_clock($now - 8 * 3600);
my $error = $node->error_of('SELECT snowflake_nextval()');
like($error, qr/ID001: the clock is 08:00:00 behind/, 'ID001 says how far off the clock is');
like($error, qr/HINT: +If the clock is behind, correct it.*was ahead.*idgen_reset/, 'and gives both remedies');
like($node->error_of("SELECT snowflake_nextval('sonyflake')"),
	qr/ID001/, 'a layout that has not been used yet fails too');

$node->freeze_clock($now += 100);
$node->set_clock(300 * 365 * 86_400);
like(
	$node->error_of("SELECT snowflake_nextval('mastodon', 0)"),
	qr/22008: the clock is out of range/,
	'a clock beyond the counters is an error, not a wrap');

done_testing();
