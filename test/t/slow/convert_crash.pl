
# A crash in each transaction of an online conversion, with writes in between. Under
# wal_level = minimal, PostgreSQL logs nothing for a file that it takes to be new.

use strict;
use warnings;

use Conversion qw(damage_in online_line up_to gexec);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => "fsync = off\nmax_wal_senders = 0\nwal_skip_threshold = 0\nautovacuum = off");
my $columns = q{'{users}', '{id}'};
my $writes = 0;

sub create_tables
{
	$node->sql(q{
		DROP TABLE IF EXISTS users, mirror, orders;
		CREATE TABLE users (id serial PRIMARY KEY, notes text);
		CREATE TABLE orders (user_id bigint REFERENCES users);
		INSERT INTO users (notes) SELECT 'first' FROM generate_series(1, 600);
		INSERT INTO orders VALUES (600);
		CREATE TABLE mirror AS SELECT id::bigint, notes FROM users});
	return;
}

sub some_writes
{
	my $n = ++$writes;
	my $long = "(SELECT string_agg(md5(n::text || $n), '') FROM generate_series(1, 300) AS n)";

	return join '',
	  map { "UPDATE $_ SET notes = $long WHERE id % 200 = $n; DELETE FROM $_ WHERE id = $n + 300; INSERT INTO $_ VALUES (-$n, $long);" }
	  qw(users mirror);
}

sub crash
{
	$node->stop('immediate');
	$node->start;
	return;
}

sub is_whole
{
	my ($name) = @_;

	is($node->sql('SELECT pg_typeof(id), count(*) FROM users FULL JOIN mirror USING (id, notes) GROUP BY 1'),
		'bigint|600', "$name: the rows are those of the mirror");
	is($node->sql('SELECT pg_typeof(id) FROM users LIMIT 1'), 'bigint', "$name: the key is wide");
	is(damage_in($node, 'postgres'), '', "$name: nothing is damaged or left behind");
	return;
}

for my $level (qw(minimal replica))
{
	$node->configure("wal_level = $level");
	$node->restart;
	$writes = 0;
	create_tables();

	# This is the loop of idgen_widen_step(), but each transaction is first tried in vain.
	for my $phase (qw(prepare copy index verify swap finish))
	{
		my ($progress, $finished) = ('NULL', '');

		while ($finished ne 't')
		{
			my $advance = "SELECT quote_literal(p), p.finished FROM idgen_widen_advance('$phase', $columns, 300, $progress) AS p";
			my $session = $node->session;

			$session->query("BEGIN; $advance; " . ($writes % 2 ? 'CHECKPOINT' : 'SELECT'));
			crash();
			$session->{run}->kill_kill;
			($progress, $finished) = split /[|]/, $node->sql(some_writes() . $advance), -1;
		}
	}
	crash();
	is_whole("$level, $writes crashes");

	# Only an event trigger or a caller like this one can write in the transaction of the swap.
	create_tables();
	gexec($node, up_to(online_line(q{'users', 'id'}), 'verify'));
	$node->await(q{SELECT idgen_shadow_is_old('users')});
	my $swap = "SELECT idgen_widen_swap($columns);";
	$node->sql("CHECKPOINT; BEGIN; $swap ROLLBACK; BEGIN; SAVEPOINT s; $swap ROLLBACK TO s;" . some_writes() . $swap . some_writes() . 'COMMIT');
	crash();
	is(gexec($node, online_line(q{'users', 'id'})), '', "$level: the same line finishes after the swap");
	is_whole("$level, writes beside the swap");
}

done_testing();
