
# Tools that set every sequence make idgen_portable.sql neither stop nor repeat an ID.

use strict;
use warnings;

use PortableNode;
use Test::More;

my $node = PortableNode->create('main', fake_clock => 1, init => [ allows_streaming => 'logical' ]);
my $FILL = 'INSERT INTO ids SELECT FROM generate_series(1, 3)';
my $SEQUENCES = q{FROM pg_sequences WHERE sequencename ~ '^idgen_portable' AND last_value IS NOT NULL};
my $SAVE = "SELECT format('SELECT setval(%L, %s);', sequencename, last_value) $SEQUENCES";
my $clock = 0;

# With a set worker, only the counters keep IDs apart.
$node->sql(<<'END');
	CALL idgen_portable_configure(worker_id => 1);
	CREATE TABLE ids (id bigint UNIQUE DEFAULT snowflake_generate(), short bigint UNIQUE DEFAULT snowflake_generate('js53'))
END
my $unused = $node->sql($SAVE);

# Leaves all IDs behind the clock, and makes some that lead it, so that the clock alone would not help.
sub next_scene
{
	my ($lead) = @_;

	$node->set_clock($clock += 60);
	$node->sql("$FILL; SELECT idgen_advance(now() + '$lead s'); $FILL");
	return;
}

sub goes_on
{
	my ($name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
	is( $node->sql(<<'END'), 't|t|t', $name);
		INSERT INTO ids DEFAULT VALUES
		RETURNING id > (SELECT max(id) FROM ids), short > (SELECT max(short) FROM ids), snowflake_time(id) <= clock_timestamp() + '15 s'
END
	return;
}

for my $margin (1000, 1_000_000, 100_000_000)
{
	next_scene(10);
	my $worker = $node->sql('SELECT idgen_portable_turn()');
	$node->sql("SELECT setval(sequencename::text, last_value + $margin) $SEQUENCES");
	goes_on("after a margin of $margin");
	is($node->sql('SELECT idgen_portable_turn()'), $worker, 'which leaves the turn as it was');
}

my $saved = $node->sql($SAVE);
next_scene(10);
$node->sql($saved);
goes_on('after older values are copied back');
$node->sql($saved);
goes_on('and again at once');

next_scene(10);
$node->sql($unused);
goes_on('after those of an unused database');

next_scene(10);
$node->sql(q{ALTER SEQUENCE idgen_portable_counter_1ms RESTART; SELECT setval('idgen_portable_counter_1000ms', 1)});
goes_on('after the counters alone are restarted');

# A crash empties the counters, and with them the sign that a tool has been here.
next_scene(10);
$node->sql("$saved CREATE TABLE flushed ()");
$node->stop('immediate');
$node->start;
goes_on('after older values are copied back, and a crash');

my $ON_TIME = "$FILL RETURNING snowflake_time(id) < clock_timestamp() + '1 s'";
$node->set_clock($clock += 60);
is($node->sql($ON_TIME), "t\nt\nt", 'IDs then return to the clock');

if ($node->major >= 15)
{
	$node->stop('immediate');
	$node->start;
	is($node->sql($ON_TIME), "t\nt\nt", 'and a crash alone leaves them there');

	# As in a database that began on 14.
	$node->sql("ALTER SEQUENCE idgen_portable_counter_$_ SET LOGGED") for qw(1ms 1000ms);
	next_scene(10);
	my $hint = $node->sql(q{SELECT hint FROM idgen_check() WHERE problem LIKE '%are logged%'});
	isnt($hint, '', 'the check reports logged counters');
	is($node->sql("$hint SELECT * FROM idgen_check()"), '', 'and its hint mends them');
	goes_on('after which IDs go on');
}

# A replicated counter would issue its numbers again. Both servers are in one tick, ahead
# of the clock, and the publisher has made fewer IDs in it.
if ($node->major >= 19)
{
	my $publisher = PortableNode->create('publisher', fake_clock => 1, init => [ allows_streaming => 'logical' ]);
	my %superuser = ($node->extension, db => 'app');
	my $MARKS = 'TABLE idgen_portable_ticks';
	my $SYNCED = q{SELECT count(*) > 0 AND bool_and(srsubstate = 'r') FROM pg_subscription_rel};

	$publisher->sql('CREATE PUBLICATION everything FOR ALL SEQUENCES', %superuser);
	for my $command (
		"CREATE SUBSCRIPTION everything CONNECTION '" . $publisher->connstr =~ s/'//gr . " dbname=app' PUBLICATION everything",
		'ALTER SUBSCRIPTION everything REFRESH SEQUENCES')
	{
		$clock += 60;
		$_->set_clock($clock) for $publisher, $node;
		my $tick = $node->sql(q{SELECT date_trunc('second', now()) + '14 s'});
		$_->sql("SELECT idgen_advance('$tick')") for $publisher, $node;
		$publisher->sql(q{SELECT snowflake_generate(), snowflake_generate('js53')});
		$node->sql('INSERT INTO ids SELECT FROM generate_series(1, 40000)');
		$node->sql($command, %superuser);
		$node->await($SYNCED, db => 'app');
		is($node->sql($MARKS), $publisher->sql($MARKS), 'the publisher\'s sequences arrive');
		goes_on('after ' . $command =~ s/ CONNECTION.*//r);
	}
}

done_testing();
