
# Many IDs, connections and databases.

use strict;
use warnings;

use Guarantee qw(@KINDS ids_sql take_ids lead_of);
use IdgenNode;
use List::Util qw(uniq);
use Test::More;

my $node = IdgenNode->create('ids', conf => 'max_wal_size = 4GB');

$node->sql('CREATE UNLOGGED TABLE ids (id bigint DEFAULT snowflake_nextval())');
$node->run_pgbench('INSERT INTO ids SELECT FROM generate_series(1, 100000)',
	'--client=30', '--jobs=2', '--transactions=1');
is($node->sql('SELECT count(DISTINCT id) FROM ids'), 3_000_000, '30 connections get 3,000,000 distinct IDs');

# A set-returning function in the select list streams, so nothing else grows.
sub peak_kb_after
{
	my ($count) = @_;
	my ($peak) = $node->sql(
		"SET jit = off;
		 SELECT count(snowflake_nextval('mastodon', 0)) FROM (SELECT generate_series(1, $count)) AS n;
		 SELECT pg_read_file('/proc/self/status')") =~ /VmHWM:\s*(\d+)/;
	return $peak;
}
cmp_ok(peak_kb_after(50_000_000) - peak_kb_after(1), '<', 4096, 'memory stays flat over 50 million IDs');

$node->stop('immediate');

# With the clock frozen, no reservation expires and only the counters tell IDs
# apart. Each database inherits a reservation from the template.
my $DATABASES = 300;
$node = IdgenNode->create('databases', fake_clock => 1, conf => 'autovacuum = off');
$node->freeze_clock(time + 10.0005);
$node->sql('CREATE EXTENSION idgen', db => 'template1');
take_ids($node, db => 'template1');

my @names = map { "db$_" } 1 .. $DATABASES;
my $strategy = $node->major >= 15 ? 'STRATEGY file_copy' : '';
$node->sql(join '', map { "CREATE DATABASE $_ $strategy;\n" } @names);

my @rows = split /\n/, $node->sql(join '', map { "\\connect $_\n" . ids_sql() . "\n" } @names, @names[ 0 .. 49 ]);
is(scalar(uniq map { join '|', (split /[|]/)[ 0, 1 ] } @rows),
	($DATABASES + 50) * @KINDS, "$DATABASES databases share no ID");
cmp_ok(lead_of(take_ids($node)), '<=', 2, 'and the lead does not creep');

done_testing();
