
# Clients record every ID they receive while faults strike at random. No ID may
# come twice, or below one that was received before it.
#
# TORTURE_SECONDS and TORTURE_SEED choose the run; see test/tools/torture.

use strict;
use warnings;

use File::Path qw(remove_tree);
use Guarantee qw(@KINDS %POLICIES generate_sql);
use IdgenNode;
use List::Util qw(maxstr shuffle sum);
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes qw(sleep time);

my $seconds = $ENV{TORTURE_SECONDS} // 10;
my $seed = $ENV{TORTURE_SEED} // 1;

my $node = IdgenNode->create(
	'server0',
	fake_clock => 1,
	init => [ allows_streaming => 1 ],
	conf => "restart_after_crash = on\nwal_keep_size = 128MB\nwal_writer_delay = 10s");
my $received = PostgreSQL::Test::Utils::tempdir . '/received';
my ($servers, $worker) = (1, 1);
my $furthest = 0;    # the highest offset that the clock has had
my %newest;          # by kind, of all finished rounds
my @disorder;
my @errors;

# A notice reaches the client at once, whatever becomes of its transaction.
my $NOTICES = join "\n",
  map { "RAISE NOTICE 'id % $_ %.', client, lpad(" . generate_sql($_) . "::text, 39, '0');" } @KINDS;
$node->sql(<<"END");
	CREATE PROCEDURE draw(client int) LANGUAGE plpgsql AS \$\$
	BEGIN
		$NOTICES
		PERFORM snowflake_nextval('hazelcast') FROM generate_series(1, CASE WHEN random() < 0.002 THEN 20000 ELSE 0 END);
	EXCEPTION WHEN SQLSTATE 'ID001' THEN
		PERFORM pg_sleep(0.01);
	END \$\$;
END
my $SCRIPT = <<'END';
	BEGIN;
	CALL draw(:client_id);
	CALL draw(:client_id);
	\if random(0, 1)
		COMMIT;
	\else
		ROLLBACK;
	\endif
END

sub pick
{
	my (@choices) = @_;
	return $choices[ rand @choices ];
}

sub step_clock
{
	$furthest += pick(0, 0, 0.05, 2, 30);
	$node->set_clock($furthest - pick(0, 0, 0.05, 0.05, 1, 5, 5, 10, 8 * 3600));
	return;
}

sub restart
{
	my ($mode) = @_;

	$node->stop($mode);
	step_clock();
	$node->start;
	return;
}

# If the standby cannot fetch the primary's last WAL, it takes a new worker ID;
# its IDs are then unique, but need not be in order with the primary's.
sub fail_over
{
	my ($with_wal) = @_;
	my $old = $node;

	$node = $old->copy('server' . $servers++, has_streaming => 1);
	if ($with_wal)
	{
		$node->configure("restore_command = 'cp @{[ $old->data_dir ]}/pg_wal/%f %p'");
	}
	else
	{
		$worker = $worker % 31 + 1;
		$node->configure("restore_command = ''", "idgen.worker_id = $worker");
	}
	step_clock();
	$node->start;
	$old->stop('immediate');
	$node->promote;
	remove_tree($old->data_dir, $old->backup_dir);
	return;
}

my %faults = (
	'clock step' => \&step_clock,
	'clean restart' => sub { restart('fast') },
	'immediate stop' => sub { restart('immediate') },
	'killed backend' => sub { $node->crash_backend; step_clock() },
	'failover' => sub { fail_over(1) },
	'failover losing WAL' => sub { fail_over(0) });

# Each round has connections of its own, so its IDs come after all earlier ones.
sub record_round
{
	my ($output) = @_;
	my (%last, $ids);
	my %before = %newest;

	while ($output =~ /^NOTICE: +id (\d+) (\w+) (\d{39})[.]$/gm)
	{
		my ($client, $kind, $id) = ($1, $2, $3);
		my $previous = $last{$kind}{$client} // $before{$kind} // '';

		push @disorder, "$kind $id after $previous" if $id le $previous;
		$last{$kind}{$client} = $id;
		$newest{$kind} = maxstr($id, $newest{$kind} // '');
		$ids .= "$kind $id\n";
	}
	push @errors, $output =~ /(ERROR: .*)/g;
	append_to_file($received, $ids // '');
	return;
}

srand $seed;
my $end = time + $seconds;
my (%struck, @deck);

# Faults come from a shuffled deck, and even the shortest run meets each.
while (time < $end || keys %struck < keys %faults)
{
	@deck = shuffle(sort(keys %faults), ('clock step', 'immediate stop') x 2) unless @deck;
	my $fault = shift @deck;
	my $worker_before = $worker;
	my $finish = do {
		local $ENV{PGOPTIONS} = $POLICIES{ pick(qw(borrow borrow borrow wait fail)) };
		$node->start_pgbench($SCRIPT, '--client=4', '--time=3600', "--random-seed=$seed");
	};

	sleep 0.1 + rand 0.5;
	$faults{$fault}->();
	sleep 0.3 if $fault eq 'clock step';
	$struck{$fault}++;

	record_round($finish->('stop'));
	%newest = () if $worker != $worker_before;
}

my ($count) = run_command([ 'sh', '-c', 'wc -l <"$0"', $received ]);
my ($repeats) = run_command([ 'sh', '-c', 'LC_ALL=C sort "$0" | uniq -d | head', $received ]);

diag("seed $seed: $count IDs, " . sum(values %struck) . ' faults (' . join(', ', map { "$struck{$_} x $_" } sort keys %struck) . ')');
cmp_ok($count, '>', 100, 'clients received IDs');
is($repeats, '', 'no ID came twice');
is(scalar @disorder, 0, 'no ID came out of order') or diag($disorder[0]);
is(scalar @errors, 0, 'no call failed but with ID001') or diag($errors[0]);

done_testing();
