
# What an owner who is no superuser, and a role that only inserts, can do.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main');
my @owner = (db => 'shop', user => 'owner');
my @clerk = (db => 'shop', user => 'clerk');

$node->sql('CREATE ROLE owner LOGIN; CREATE ROLE clerk LOGIN; CREATE DATABASE shop OWNER owner');
$node->sql(<<'END', @owner);
	CREATE SCHEMA "ID Gen";
	SET search_path = '';
	CREATE EXTENSION idgen SCHEMA "ID Gen";
	CREATE TABLE public.orders (
		id bigint PRIMARY KEY DEFAULT "ID Gen".snowflake_nextval(),
		wide uuid NOT NULL DEFAULT "ID Gen".flake_generate(),
		public_id uuid NOT NULL DEFAULT "ID Gen".uuid_v7());
	GRANT INSERT ON public.orders TO clerk;
END

$node->sql("SET search_path = ''; INSERT INTO public.orders DEFAULT VALUES", @clerk);
is( $node->sql(
		q{SET search_path = '';
		  SELECT count(*) FROM public.orders
		  WHERE "ID Gen".snowflake_in_range(id, now() - interval '1 hour', 'infinity', 'default')},
		@owner),
	1,
	'a role with only INSERT uses the defaults, with no rights on their schema');
is($node->sql('SELECT reserved_until IS NOT NULL FROM "ID Gen".idgen_status', @owner),
	't', 'and has renewed the reservation');

$node->sql('GRANT USAGE ON SCHEMA "ID Gen" TO clerk', @owner);
like($node->error_of("SET search_path = 'ID Gen'; SELECT $_", @clerk), qr/42501/, "it cannot call $_")
  for "setval('idgen_reservation', 0)", "nextval('idgen_reservation')", 'idgen_advance(now())', 'idgen_reset()';

like($node->error_of('SELECT "ID Gen".idgen_reset()', @owner), qr/42501/, 'the owner cannot reset');
$node->sql('GRANT EXECUTE ON FUNCTION "ID Gen".idgen_advance TO clerk', @owner);
is($node->error_of('SELECT "ID Gen".idgen_advance(now())', @clerk), '', 'the owner passes on idgen_advance');

done_testing();
