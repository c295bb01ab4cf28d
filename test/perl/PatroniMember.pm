
# An IdgenNode that Patroni creates, starts and promotes. It listens on loopback,
# and its clock can be moved.

package PatroniMember;

use strict;
use warnings;

use parent 'IdgenNode';

use Carp;
use IPC::Run;
use JSON::PP;
use PostgreSQL::Test::Utils qw(append_to_file slurp_file);

my @HBA = ('local all all trust', 'host all all 127.0.0.1/32 scram-sha-256', 'host replication all 127.0.0.1/32 scram-sha-256');

# Leaves Patroni a minute before it takes a slow machine for a failure.
my %CLUSTER_SETTINGS = (
	ttl => 120,
	retry_timeout => 50,
	loop_wait => 1,
	maximum_lag_on_failover => 2**30,
	postgresql => {
		use_pg_rewind => JSON::PP::true,
		parameters => { fsync => 'off', shared_buffers => '16MB', wal_retrieve_retry_interval => '200ms' }
	});

# PatroniMember->prepare($name, $etcd_address, $password): not yet started.
sub prepare
{
	my ($class, $name, $etcd, $password) = @_;
	my $self = $class->named($name);
	my $address = '127.0.0.1:' . $self->port;
	my $api = '127.0.0.1:' . PostgreSQL::Test::Cluster::get_free_port();

	$self->set_clock(0);

	# JSON is also YAML. Without "off", Patroni would look for /dev/watchdog.
	append_to_file(
		$self->settings_file,
		encode_json({
			scope => 'test',
			name => $name,
			etcd3 => { host => $etcd },
			restapi => { listen => $api, connect_address => $api },
			watchdog => { mode => 'off' },
			bootstrap => { dcs => \%CLUSTER_SETTINGS, initdb => [ 'no-sync', 'no-locale', { encoding => 'UTF8' } ] },
			postgresql => {
				listen => $address,
				connect_address => $address,
				data_dir => $self->data_dir,
				bin_dir => $self->_make_bin_dir,
				pgpass => $self->basedir . '/pgpass',
				pg_hba => \@HBA,
				basebackup => [ 'no-sync', { checkpoint => 'fast' } ],
				parameters => { unix_socket_directories => $self->host },
				authentication => {
					superuser => { username => scalar getpwuid $<, password => $password },
					replication => { username => 'replicator', password => $password }
				}
			}
		}));
	return $self;
}

sub settings_file
{
	my ($self) = @_;
	return $self->basedir . '/patroni.yml';
}

# Only PostgreSQL gets the movable clock, through a script in its place.
sub _make_bin_dir
{
	my ($self) = @_;
	my ($real) = grep { -x "$_/postgres" } split /:/, $ENV{PATH};
	my $dir = $self->basedir . '/bin';
	my %clock = $self->clock_environment;
	my $variables = join ' ', map { "$_='$clock{$_}'" } sort keys %clock;

	mkdir $dir or croak "cannot make $dir: $!";
	for my $program (map { s{.*/}{}r } glob "$real/{initdb,pg_*}")
	{
		symlink "$real/$program", "$dir/$program" or croak "cannot link $program: $!";
	}
	append_to_file("$dir/postgres", qq{#!/bin/sh\nexec env $variables '$real/postgres' "\$@"\n});
	chmod 0755, "$dir/postgres";
	return $dir;
}

# Patroni knows a postmaster by its start time, so that has to be the true one.
sub start_patroni
{
	my ($self) = @_;

	$self->set_clock(0);
	$self->{_patroni} = IPC::Run::start(
		[ qw(setpriv --pdeathsig KILL /usr/bin/patroni), $self->settings_file ],
		'<', \undef, '>>', $self->logfile, '2>&1');
	return;
}

# PostgreSQL keeps running.
sub kill_patroni
{
	my ($self) = @_;
	my $patroni = delete $self->{_patroni} or return;

	$patroni->signal('KILL');
	$patroni->finish;
	return;
}

sub kill_postgres
{
	my ($self) = @_;

	$self->set_clock(0);
	IPC::Run::run([ 'pg_ctl', '--pgdata', $self->data_dir, '--mode=immediate', 'stop' ], '>&', \my $output);
	return;
}

# Refuses a role's connections over the network, and ends those that it has.
# Given no role, admits everyone again, as a new start of Patroni does too.
sub shut_out
{
	my ($self, $role) = @_;
	my @rejections = $role ? ("host all,replication $role 127.0.0.1/32 reject") : ();
	my $file = $self->data_dir . '/pg_hba.conf';

	unlink $file;
	append_to_file($file, join "\n", @rejections, @HBA, '');
	$self->reload_and_wait;
	$self->await("SELECT count(pg_terminate_backend(pid)) = 0 FROM pg_stat_activity WHERE usename = '$role'") if $role;
	return;
}

# How often Patroni has run pg_rewind here with success.
sub rewinds
{
	my ($self) = @_;
	return scalar(() = slurp_file($self->logfile) =~ /pg_rewind exit code=0/g);
}

1;
