
# Dump and restore, pg_upgrade and templates, each with the clock set back.

use strict;
use warnings;

use File::Basename;
use Guarantee qw(take_ids ids_rise set_clock_before);
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $LAYOUT = 'time=40,sequence=11,worker=7,tick=10ms,epoch=2025-01-01T00:00:00Z';
my $source = IdgenNode->create('source');
my $target = IdgenNode->create('target', fake_clock => 1);
my $scratch = PostgreSQL::Test::Utils::tempdir;

$_->sql('CREATE ROLE owner LOGIN') for $source, $target;
$source->sql('CREATE DATABASE shop OWNER owner');
$source->sql(<<"END", db => 'shop', user => 'owner');
	CREATE EXTENSION idgen;
	CREATE TABLE orders (id bigint DEFAULT snowflake_nextval('$LAYOUT'), layout snowflake_layout DEFAULT '$LAYOUT');
	INSERT INTO orders DEFAULT VALUES;
END
my $ids = take_ids($source, db => 'shop');

# A restart empties the counters, so only the copied reservation can lift IDs.
sub check_copy
{
	my ($node, $db, $how) = @_;

	$node->stop;
	set_clock_before($node, $ids);
	$node->start;
	ids_rise($ids, take_ids($node, db => $db), $how);
	is( $node->sql(
			'INSERT INTO orders DEFAULT VALUES; SELECT layout, snowflake_worker(id, layout), count(DISTINCT id) FROM orders GROUP BY 1, 2',
			db => $db),
		"$LAYOUT|1|2",
		"$how: the layout came along");
	return;
}

for my $case ([ by_superuser => () ], [ by_owner => '--username=owner' ])
{
	my ($db, @user) = @$case;

	$target->sql("CREATE DATABASE $db OWNER owner");
	$source->command_ok([ 'pg_dump', @user, '--format=custom', "--file=$scratch/$db", 'shop' ], "dump $db");
	$target->command_ok([ 'pg_restore', @user, '--exit-on-error', "--dbname=$db", "$scratch/$db" ], "restore $db");
	check_copy($target, $db, "dump and restore $db");
}

$ids = take_ids($target, db => 'by_owner');
$target->sql('DELETE FROM orders WHERE id = (SELECT max(id) FROM orders)', db => 'by_owner');
$target->sql('CREATE DATABASE cloned TEMPLATE by_owner');
check_copy($target, 'cloned', 'template');
$target->stop;

$ids = take_ids($source, db => 'shop');
$source->stop;

my $upgraded = IdgenNode->named('upgraded');
my $bindir = dirname((run_command([ 'sh', '-c', 'command -v pg_upgrade' ]))[0]);

$upgraded->init;
$upgraded->configure('idgen.worker_id = 1');
chdir $scratch or die "cannot enter $scratch: $!";
command_ok(
	[
		'pg_upgrade', '--link', '-b', $bindir, '-B', $bindir, '-d', $source->data_dir, '-D', $upgraded->data_dir,
		'-s', $upgraded->host, '-p', $source->port, '-P', $upgraded->port
	],
	'pg_upgrade');
chdir '/' or die "cannot leave $scratch: $!";
check_copy($upgraded, 'shop', 'pg_upgrade');

done_testing();
