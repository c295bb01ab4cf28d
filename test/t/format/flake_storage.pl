
# Flakes through COPY, dump and restore, with the extension in a schema that is
# not on the search path.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('main');
my $directory = PostgreSQL::Test::Utils::tempdir;

$node->sql('CREATE DATABASE original; CREATE DATABASE restored');
$node->sql(<<'SQL', db => 'original');
CREATE SCHEMA "Odd name";
CREATE EXTENSION idgen SCHEMA "Odd name";
SET search_path = public, "Odd name";
CREATE TABLE keys (
	id flake PRIMARY KEY DEFAULT flake_generate() CHECK (id <> 'z'),
	as_uuid uuid DEFAULT flake_generate('10:9a:dd:43:46:dd'),
	as_numeric numeric DEFAULT flake_generate(),
	as_text text DEFAULT flake_generate()
) PARTITION BY RANGE (id);
CREATE TABLE old_keys PARTITION OF keys FOR VALUES FROM ('0') TO (flake_min('2020-01-01Z'));
CREATE TABLE new_keys PARTITION OF keys FOR VALUES FROM (flake_min('2020-01-01Z')) TO (MAXVALUE);
CREATE TABLE uses (id flake REFERENCES keys);
INSERT INTO keys (id) VALUES ('0'), ('10'), ('8mwEUwfHiUoYBkARvM'), (DEFAULT), (flake_max('infinity'));
INSERT INTO uses SELECT id FROM keys;
SQL

my $contents = 'SELECT keys.tableoid::regclass, id::uuid, * FROM keys JOIN uses USING (id) ORDER BY keys.id';
system_or_bail('pg_dump', "--file=$directory/dump", $node->connstr('original'));
$node->sql("\\i $directory/dump", db => 'restored');
is( $node->sql($contents, db => 'restored'),
	$node->sql($contents, db => 'original'),
	'a restore has the same flakes in the same partitions');
is( $node->sql(
		q{INSERT INTO keys DEFAULT VALUES;
		  SET search_path = public, "Odd name";
		  SELECT flake_worker(id), flake_worker(as_uuid::flake), flake_worker(as_numeric::flake),
			flake_worker(as_text::flake), count(*)
		  FROM keys WHERE flake_time(id) > '2020-01-01' GROUP BY 1, 2, 3, 4},
		db => 'restored'),
	'02:00:00:00:00:01|10:9a:dd:43:46:dd|02:00:00:00:00:01|02:00:00:00:00:01|2',
	'the restored defaults work');

my %stored = (text => '8mwEUwfHiUoYBkARvM', binary => pack('NH*', 16, '00000147e543be57109add4346dd0000'));
for my $format (sort keys %stored)
{
	is( $node->sql(
			"COPY uses TO '$directory/$format' (FORMAT $format);
			 CREATE TEMP TABLE copied (LIKE uses);
			 COPY copied FROM '$directory/$format' (FORMAT $format);
			 SELECT count(*) FROM copied JOIN uses USING (id)", db => 'original'),
		5,
		"flakes survive $format COPY");
	like(slurp_file("$directory/$format"), qr/\Q$stored{$format}\E/, "$format COPY has the documented format");
}

# From 16, an input function can report an error without raising it.
if ($node->major >= 16)
{
	is( $node->sql(
			q{SELECT sql_error_code
			  FROM unnest(ARRAY['', '1-1', repeat('9', 40)]) AS input, pg_input_error_info(input, 'flake')}),
		"22P02\n22P02\n22003",
		'input errors are soft');
}

done_testing();
