
# The update refuses while an online conversion of 1.1 is unfinished, and its hint works.

use strict;
use warnings;

use Conversion qw(online_line cancel_line up_to gexec);
use IdgenNode;
use Release qw(install_old install_new);
use Test::More;

install_old('1.1');
my $node = IdgenNode->create('main');
my $key = q{'users', 'id'};

$node->sql(q{
	CREATE TABLE users (id serial PRIMARY KEY); CREATE TABLE orders (id serial, user_id int REFERENCES users);
	INSERT INTO users DEFAULT VALUES; INSERT INTO orders (user_id) VALUES (1)});

for my $case ([ prepare => 'public.users, public.orders', cancel_line($key) ], [ swap => 'public.orders', online_line($key) ])
{
	my ($phase, $tables, $remedy) = @$case;

	is(gexec($node, up_to(online_line($key), $phase)), '', "1.1 converts up to phase $phase");
	install_new();
	like($node->error_of('ALTER EXTENSION idgen UPDATE'), qr/55000: .* is unfinished.*work in \Q$tables\E[.]/s, 'the update then refuses');
	install_old('1.1');
	is(gexec($node, $remedy), '', 'and 1.1 can settle it');
}

install_new();
is($node->error_of('ALTER EXTENSION idgen UPDATE'), '', 'then the update runs');
is(gexec($node, online_line(q{'orders', 'id'})), '', 'and a table that had a twin can have a shadow');
is($node->sql('SELECT pg_typeof(id), id, user_id FROM orders'), 'bigint|1|1', 'which keeps its row');

done_testing();
