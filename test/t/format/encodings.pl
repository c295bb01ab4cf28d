
# Code points and pasted text, in databases whose encoding is not UTF-8.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', init => [ extra => [ '--encoding=UTF8', '--no-locale' ] ]);

# For each encoding, the bytes of a space that is not ASCII's, and its code point.
for my $case ([ WIN1252 => 'a0', '00A0' ], [ EUC_JP => 'a1a1', '3000' ], [ SQL_ASCII => 'e280af', '202F' ])
{
	my ($encoding, $bytes, $code_point) = @$case;
	my $db = lc $encoding;
	my $space = "convert_from('\\x$bytes', '$encoding')";

	$node->sql("CREATE DATABASE $db ENCODING $encoding TEMPLATE template0");
	$node->sql('CREATE EXTENSION idgen', db => $db);

	like($node->error_of("SELECT uuid_parse($space)", db => $db), qr/22P02.*U[+]$code_point/s, "$encoding: an error names the code point");
	is( $node->sql(
			"SELECT DISTINCT details->>'id' FROM idgen_inspect(replace('175,928,847,299,117,063', ',', $space))",
			db => $db),
		'175928847299117063',
		"$encoding: idgen_inspect takes it for a space");
}

# Unicode has nothing for this byte of Windows-1252, and by itself it is no UTF-8.
for my $db ('win1252', 'sql_ascii')
{
	like(
		$node->error_of(q{SELECT uuid_parse(E'\x81')}, db => $db),
		qr/22P02.*The byte 0x81 is not allowed/s,
		"$db: a character without a code point is named by its byte");
	is($node->sql(q{SELECT uuid_from_text_or_null(E'\x81', 'hex') IS NULL}, db => $db), 't', "$db: and _or_null gives NULL");
}

done_testing();
