
# Name-based UUIDs, where they depend on the database or its server.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('main', init => [ extra => [ '--encoding=UTF8', '--no-locale' ] ]);
$node->sql('CREATE DATABASE latin1 ENCODING LATIN1 TEMPLATE template0');
$node->sql('CREATE EXTENSION idgen', db => 'latin1');

# The expected values are those of Python and the JDK.
for my $db ('postgres', 'latin1')
{
	is( $node->sql(
			q{SELECT uuid_v5(uuid_namespace('url'), U&'caf\00E9'), uuid_v3(U&'caf\00E9'), uuid_v3('\x636166e9'::bytea)},
			db => $db),
		'79d4db4c-73a9-5cec-bd37-4fc862e2120d|07117fe4-a1eb-3544-965d-c19573183da2|961f50f6-2822-39d0-9e48-f812c1ca7276',
		"database $db hashes text as UTF-8, and bytes as they are");
}

# OpenSSL 3 then offers no hash, as FIPS mode offers no MD5.
my $configuration = $node->basedir . '/openssl.cnf';
append_to_file($configuration, <<'CONF');
openssl_conf = main
[main]
alg_section = algorithms
random = random
[algorithms]
default_properties = fips=yes
[random]
properties = -fips
CONF
{
	local $ENV{OPENSSL_CONF} = $configuration;
	$node->restart;
}
like(
	$node->error_of("SELECT uuid_v3('name')"),
	qr/0A000: could not compute the MD5 hash.*FIPS/s,
	'a missing MD5 is reported');
like(
	$node->error_of("SELECT uuid_v5(uuid_namespace('dns'), 'name')"),
	qr/0A000: could not compute the SHA-1 hash/,
	'a missing SHA-1 is reported');

done_testing();
