
# A foreign server with several hosts.

use strict;
use warnings;

use IdgenCluster qw(point_at draw);
use IdgenNode;
use PgBouncer;
use PostgreSQL::Test::Utils;
use SilentHost;
use Test::More;

my $hq = IdgenNode->create('hq',
	init => [ allows_streaming => 1 ],
	conf => "idgen.coordinator = hq\nlisten_addresses = '127.0.0.1'");
my $services = $hq->basedir . '/services';
{
	local $ENV{PGSERVICEFILE} = $services;
	$hq->restart;
}
point_at($hq, $hq);
$hq->sql("SELECT sequencer_create('orders', range_size => 10)");

my $standby = $hq->copy('standby', has_streaming => 1);
$standby->start;
my $silent = SilentHost->new;
my %port = (
	primary => $hq->port,
	standby => $standby->port,
	silent => $silent->port,
	down => PostgreSQL::Test::Cluster::get_free_port());

# Replaces the foreign server, so that the next ID needs a fetch.
sub use_options
{
	my ($options) = @_;

	$hq->sql(
		"DROP SERVER hq CASCADE;
		 CREATE SERVER hq FOREIGN DATA WRAPPER dblink_fdw OPTIONS (dbname 'postgres', $options);
		 CREATE USER MAPPING FOR CURRENT_USER SERVER hq");
	return;
}

sub hosts
{
	my ($keyword, @names) = @_;
	return sprintf "$keyword '%s', port '%s'", join(',', ('127.0.0.1') x @names), join(',', @port{@names});
}

sub outcome
{
	my ($options) = @_;

	use_options($options);
	return $hq->error_of("SELECT sequencer_nextval('orders')");
}

is(outcome(hosts('host', qw(silent primary))), '', 'a silent host is passed over');
is(outcome(hosts('hostaddr', qw(down standby silent primary)) . ", host ''"),
	'', 'and so are one that is down and a standby');
is(outcome("host '/nowhere,@{[ $hq->host ]}', port '$port{primary}'"), '', 'one port serves all hosts, Unix sockets too');
is(outcome("host 'localhost', port '$port{primary}'"), '', 'a name is looked up');
append_to_file($services, "[hq]\nhost=127.0.0.1\nport=$port{primary}\n");
is(outcome("service 'hq'"), '', 'libpq finds a host in a service file');

like(outcome(hosts('host', 'standby')), qr/25006: .*HINT:  Point the foreign server at/s, 'a lone standby is named as the fault');
like(
	outcome(hosts('host', qw(down standby silent)) . ", connect_timeout '2'"),
	qr/08001: could not connect.*$port{down}.*refused.*$port{standby}.*read-only.*$port{silent}.*timeout expired/s,
	'with no host left, the error gives the reason for each, connect_timeout included');
like(outcome("host '127.0.0.1,127.0.0.1,127.0.0.1', port '$port{primary},$port{primary}'"),
	qr/08001: .*could not match/s, 'lists of different lengths are refused');

# A pooler in front of each server. It tells its clients what a server said of itself at first.
my @poolers = map { PgBouncer->new($_, postgres => $_) } $standby, $hq;
use_options(
	sprintf "host '%s', port '%s', target_session_attrs 'read-write'",
	$hq->host . ',' . $hq->host, join ',', map { $_->port } @poolers);
my ($before) = draw($hq, 'orders', 1) =~ /^(\d+)/;
$hq->wait_for_catchup($standby, 'replay', $hq->lsn('insert'));
$hq->stop;
$standby->promote;
is(draw($standby, 'orders', 1), ($before + 10) . '..' . ($before + 10),
	'after a failover the same list leads to the new primary, even through PgBouncer');

done_testing();
