
# What the torture tests share: their length and seed, clients that record every
# ID they receive, and a deck of faults.

package Torture;

use strict;
use warnings;

use Exporter 'import';
use Guarantee qw(@KINDS generate_sql);
use List::Util qw(shuffle sum);
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes qw(time);

our @EXPORT_OK = qw(pick draw_procedure start_clients record_ids run_faults no_repeats);

my $seconds = $ENV{TORTURE_SECONDS} // 10;
my $seed = $ENV{TORTURE_SEED} // 1;
my $received = PostgreSQL::Test::Utils::tempdir . '/received';
my (%struck, %of_kind, @errors);

srand $seed;

sub pick
{
	my (@choices) = @_;
	return $choices[ rand @choices ];
}

# The procedure that clients call. It passes over errors of these SQLSTATEs. A
# notice reaches the client at once, whatever becomes of its transaction.
sub draw_procedure
{
	my (@expected) = @_;
	my $conditions = join ' OR ', map { "SQLSTATE '$_'" } @expected;
	my $notices = join "\n",
	  map { "RAISE NOTICE 'id % $_ %.', client, lpad(" . generate_sql($_) . "::text, 39, '0');" } @KINDS;

	return <<"END";
	CREATE PROCEDURE draw(client int) LANGUAGE plpgsql AS \$\$
	BEGIN
		$notices
		PERFORM snowflake_nextval('hazelcast') FROM generate_series(1, CASE WHEN random() < 0.002 THEN 20000 ELSE 0 END);
	EXCEPTION WHEN $conditions THEN
		PERFORM pg_sleep(0.01);
	END \$\$;
END
}

# Returns a function that stops the clients and returns what they printed.
sub start_clients
{
	my ($node, $clients, $db) = @_;
	my $finish = $node->start_pgbench(<<'END', "--client=$clients", '--time=3600', "--random-seed=$seed", $db);
	BEGIN;
	CALL draw(:client_id);
	CALL draw(:client_id);
	\if random(0, 1)
		COMMIT;
	\else
		ROLLBACK;
	\endif
END
	return sub { $finish->('stop') };
}

# Keeps the IDs in the clients' output, which must differ from all others of that
# scope. Returns them in order, each as [client, kind, digits].
sub record_ids
{
	my ($scope, $output) = @_;
	my @ids;

	push @ids, [ $1, $2, $3 ] while $output =~ /^NOTICE: +id (\d+) (\w+) (\d{39})[.]$/gm;
	$of_kind{ $_->[1] }++ for @ids;
	push @errors, $output =~ /(ERROR: .*)/g;
	append_to_file($received, join '', map { "$scope $_->[1] $_->[2]\n" } @ids);
	return @ids;
}

# Calls $round with one fault after another from a shuffled deck. Even the
# shortest run meets each.
sub run_faults
{
	my ($round, @cards) = @_;
	my $end = time + $seconds;
	my @deck;

	while (time < $end || grep { !$struck{$_} } @cards)
	{
		@deck = shuffle @cards unless @deck;
		my $fault = shift @deck;

		$round->($fault);
		$struck{$fault}++;
	}
	return;
}

sub no_repeats
{
	my $count = sum(0, values %of_kind);
	my ($repeats) = run_command([ 'sh', '-c', 'LC_ALL=C sort "$0" | uniq -d | head', $received ]);

	diag("seed $seed: $count IDs, " . sum(values %struck) . ' faults (' . join(', ', map { "$struck{$_} x $_" } sort keys %struck) . ')');
	cmp_ok($of_kind{$_} // 0, '>', 100, "clients received IDs of kind $_") for @KINDS;
	is($repeats, '', 'no ID came twice');
	is(scalar @errors, 0, 'no call failed in a way that was not expected') or diag($errors[0]);
	return;
}

1;
