
# Input far past the limit is refused before it is copied or detoasted. The proof
# is the backend's peak memory, which either would raise by the size of the input.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $SIZE = 24_000_000;

my $node = IdgenNode->create('main', init => [ extra => [ '--encoding=UTF8', '--no-locale' ] ]);
$node->sql('CREATE DATABASE latin1 ENCODING LATIN1 TEMPLATE template0');
$node->sql('CREATE EXTENSION idgen', db => 'latin1');
$node->sql(<<"SQL");
CREATE TABLE stored AS
SELECT text, bytes, ARRAY[bytes] AS list_of_bytes FROM repeat('1', $SIZE) AS text, convert_to(text, 'UTF8') AS bytes
SQL

my $PEAK = q{SELECT substring(pg_read_file('/proc/self/status') FROM 'VmHWM:\s*(\d+)')::bigint * 1024};

# Runs a query on a new connection. Returns its SQLSTATE, and how many times
# $SIZE it added to the peak memory.
sub outcome_of
{
	my ($query, $db) = @_;
	my (undef, $output) = $node->psql(
		$db // 'postgres',
		"$PEAK; $query \\g /dev/null\n\\echo :SQLSTATE\n$PEAK;",
		on_error_stop => 0);
	my ($before, $sqlstate, $after) = split /\n/, $output;

	return ($sqlstate, int(($after - $before) / $SIZE));
}

my @calls = (
	[ q{snowflake_from_text(text, 'base62')}, '22P02' ],
	[ q{uuid_from_text(text, 'base32')}, '22P02' ],
	[ q{snowflake_from_text('1', text)}, '22023' ],
	[ q{snowflake_to_text(1, text)}, '22023' ],
	[ q{uuid_to_text(uuid_v4(), text)}, '22023' ],
	[ q{uuid_parse(text)}, '22P02' ],
	[ q{uuid_namespace(text)}, '22023' ],
	[ q{snowflake_from_text_or_null(text, 'decimal')}, '00000' ],
	[ q{uuid_from_text_or_null(text, 'hex')}, '00000' ],
	[ q{uuid_from_typeid(text)}, '22P02' ],
	[ q{idgen_typeid(text)}, '22023' ],
	[ q{idgen_ksuid_time(text)}, '22P02' ],
	[ q{idgen_nanoid(5, text)}, '22023' ],
	[ q{snowflake_from_token(text, 'a', sha256(''))}, '00000' ],
	[ q{snowflake_to_token(1, text, sha256(''))}, '22023' ],
	[ q{(SELECT count(*) FROM idgen_inspect(text))}, '00000' ],
	[ q{snowflake_mask(1, bytes)}, '22023' ],
	[ q{snowflake_to_token(1, 'a', bytes)}, '22023' ],
	[ q{snowflake_from_token('a', 'a', VARIADIC list_of_bytes)}, '22023' ],
	[ q{bytes::flake}, '22P03' ]);

for my $case (@calls)
{
	my ($call, $sqlstate) = @$case;

	is_deeply([ outcome_of("SELECT $call FROM stored") ], [ $sqlstate, 0 ], "$call does not detoast");

	# random() keeps the planner, which makes copies of its own, from computing the value.
	next if $call =~ /bytes/;
	is_deeply(
		[ outcome_of("SELECT $call FROM (SELECT repeat('1', $SIZE + (random() * 0)::int) AS text OFFSET 0) AS computed") ],
		[ $sqlstate, 1 ],
		"$call does not copy");
}

is_deeply(
	[ outcome_of("SELECT repeat('1', $SIZE + (random() * 0)::int)::flake") ],
	[ '22P02', 2 ],
	'the input of flake adds no copy to that of the cast');

like(
	$node->error_of(q{SELECT repeat('1', 100000)::numeric::flake}),
	qr/22003: value "[.]{3}" is out of range/,
	'a long numeric is not turned into text');

is_deeply(
	[ outcome_of("SELECT uuid_v3(repeat(chr(233), $SIZE + (random() * 0)::int))", 'latin1') ],
	[ '00000', 1 ],
	'a name of any size is converted to UTF-8 without a copy');
is( $node->sql(q{SELECT uuid_v3(repeat('a' || chr(233), 10000))}, db => 'latin1'),
	$node->sql(q{SELECT uuid_v3(convert_to(repeat('a' || chr(233), 10000), 'UTF8'))}),
	'and hashes as its UTF-8 does');

is($node->sql(q{SELECT snowflake_from_text(lpad('z', 2048), 'base62')}), 61, '2,048 bytes are read');
like($node->error_of(q{SELECT snowflake_from_text(lpad('z', 2049), 'base62')}), qr/too long: its length is 2049/, 'and no more');

done_testing();
