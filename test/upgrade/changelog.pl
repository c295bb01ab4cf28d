
# Follows CHANGELOG.md: its steps to update from each release, and then the step
# that it gives for each break.

use strict;
use warnings;

use Carp;
use IdgenNode;
use PostgreSQL::Test::Utils qw(slurp_file);
use Release qw(@RELEASES $NEW_VERSION install_old install_new);
use Test::More;

my $changelog = slurp_file('CHANGELOG.md');
my ($update) = $changelog =~ /^### To update\n.*?```sql\n(.*?)```/ms;
my ($breaks) = $changelog =~ /^### Breaks\n(.*?)^###/ms;

# The code in the column "Your step" that matches a pattern.
sub step
{
	my ($pattern) = @_;
	my ($code) = grep { /$pattern/ } map { /`(.*?)`/g } $breaks =~ /^[|].*[|](.*)[|]$/mg;

	return $code // croak "the changelog has no step like $pattern";
}

my $APPLICATION = <<'END';
	CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate());
	CREATE TABLE carts (id bigint PRIMARY KEY DEFAULT snowflake_generate('js53'));
	CREATE TABLE users (id serial PRIMARY KEY);
	CREATE TABLE notes (user_id integer);
	CREATE UNLOGGED TABLE visits (id serial PRIMARY KEY);
	CREATE TABLE published (id serial PRIMARY KEY);
	CREATE PUBLICATION everything FOR TABLE published;
	INSERT INTO orders VALUES (snowflake_make('2024-10-01', 0, 0)), (DEFAULT);
	INSERT INTO users DEFAULT VALUES; INSERT INTO notes VALUES (1); INSERT INTO published DEFAULT VALUES;
END

# Each break: a statement that worked, what it gives now, the same after the step, and what that gives.
my @BREAKS = (
	[   'SELECT snowflake_worker(snowflake_generate()) = 0', qr/^f$/,
		'SET ' . step('worker_id') . '; SELECT snowflake_worker(snowflake_generate()) = 0', 't'
	],
	[   'SELECT snowflake_time(min(id)) FROM orders', qr/^$/,
		'SELECT snowflake_time(min(id), ' . step('epoch') . ') FROM orders', '2024-10-01 00:00:00+00'
	],
	[   'SELECT count(snowflake_time(id)) FROM carts', qr/22023: .* has layout "js53"/,
		step('check_layouts') . '; SELECT count(snowflake_time(id)) FROM carts', 0
	],
	[   q{SELECT uuid_parse('3f2b8c1e-7a4d-4e9b-b1c6-52d9e0a7f84')}, qr/22P02/,
		q{SELECT uuid_parse('3f2b8c1e-7a4d-4e9b-b1c6-052d9e0a7f84')}, '3f2b8c1e-7a4d-4e9b-b1c6-052d9e0a7f84'
	],
	[   q{SELECT snowflake_from_text('0010', 'base62')}, qr/22P02/,
		'SELECT snowflake_from_text(' . step('ltrim') . q{, 'base62') FROM (VALUES ('0010')) AS given (input)}, 62
	],
	[   'INSERT INTO orders DEFAULT VALUES; DISCARD ALL; SELECT snowflake_lastval()', qr/55000/,
		'INSERT INTO orders DEFAULT VALUES ' . step('RETURNING') . " \\gset\nDISCARD ALL; SELECT count(*) FROM orders WHERE id = :id", 1
	],
	[   q{SELECT count(*) > 0 FROM snowflake_convert('users', 'id')}, qr/55000.*unlinked_columns/s,
		q{SELECT count(*) > 0 FROM snowflake_convert('users', 'id', } . step('accept') . ')', 't'
	],
	[   q{SELECT count(*) > 0 FROM snowflake_convert('published', 'id')}, qr/55000.*subscribers_ready/s,
		step('subscribers_ready') . q{; SELECT count(*) > 0 FROM snowflake_convert('published', 'id')}, 't'
	]);

for my $release (@RELEASES)
{
	install_old($release);
	my $node = IdgenNode->create("from_$release", conf => "timezone = UTC\nidgen.worker_id = -1");

	$node->sql($APPLICATION);
	is($node->error_of($_->[0]), '', "$release runs $_->[0]") for @BREAKS;

	if ($release eq '1.1')
	{
		is($node->error_of(q{SELECT FROM snowflake_convert_online('visits', 'id')}), '', '1.1 converts an unlogged table online');
		$node->configure('idgen.auto_worker = off');
		install_new();
		$node->reload_and_wait;
		like($node->error_of('INSERT INTO orders DEFAULT VALUES'), qr/22023: .*idgen.auto_worker/, 'a mode that is gone is refused');
		$node->adjust_conf('postgresql.conf', 'idgen.auto_worker', undef);
		$node->reload_and_wait;
	}
	else
	{
		install_new();
		$node->restart;
	}

	is($node->sql($update), '', "from $release, the update runs and the check is silent");
	is($node->sql(q{SELECT extversion FROM pg_extension WHERE extname = 'idgen'}), $NEW_VERSION, 'the version is the new one');

	for my $break (@BREAKS)
	{
		my ($statement, $now, $mended, $result) = @$break;

		like($node->error_of($statement) || $node->sql($statement), $now, "from $release, this has changed: $statement");
		is($node->sql($mended), $result, 'and the step mends it');
	}

	like($node->error_of(q{SELECT FROM snowflake_convert_online('visits', 'id')}), qr/0A000/, 'an unlogged table is refused online');
	is($node->error_of('SELECT FROM ' . step('^snowflake_convert$') . q{('visits', 'id', dry_run => false)}), '', 'and converts under a lock');

	$node->configure('idgen.workerid = 7');
	$node->restart;
	like($node->sql('INSERT INTO orders DEFAULT VALUES; SELECT * FROM ' . step('check[(]')), qr/idgen.workerid/, 'the check finds a misspelt name');
	$node->stop;
}

done_testing();
