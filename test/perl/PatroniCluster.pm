
# A throwaway Patroni cluster of two members, with an etcd of its own, all on
# loopback. test/patroni/run installs the programs.

package PatroniCluster;

use strict;
use warnings;

use Carp;
use HTTP::Tiny;
use IPC::Run;
use JSON::PP;
use MIME::Base64;
use PatroniMember;
use PostgreSQL::Test::Utils;
use Time::HiRes qw(sleep);

my @clusters;

# Both programs would take settings from these.
delete @ENV{ grep { /^(ETCD|PATRONI)/ } keys %ENV };

# A running cluster, with idgen in database "postgres".
sub create
{
	my ($class) = @_;
	my $self = bless { password => sprintf '%x%x', rand 2**32, rand 2**32 }, $class;

	push @clusters, $self;
	$self->_start_etcd;
	@$self{qw(primary standby)} = map { PatroniMember->prepare($_, $self->{etcd_address}, $self->{password}) } qw(one two);

	$self->primary->start_patroni;
	$self->_await_primary;
	$self->primary->sql('CREATE EXTENSION idgen');
	$self->standby->start_patroni;
	$self->await_standby;
	return $self;
}

sub primary { my ($self) = @_; return $self->{primary}; }
sub standby { my ($self) = @_; return $self->{standby}; }
sub password { my ($self) = @_; return $self->{password}; }

sub _retry
{
	my ($what, $succeeds) = @_;
	my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;

	until ($succeeds->())
	{
		croak "timed out waiting for $what" if time > $deadline;
		sleep 0.25;
	}
	return;
}

sub _start_etcd
{
	my ($self) = @_;
	my ($clients, $peers) = map { '127.0.0.1:' . PostgreSQL::Test::Cluster::get_free_port() } 1 .. 2;

	$self->{etcd_address} = $clients;
	$self->{etcd} = IPC::Run::start(
		[
			qw(setpriv --pdeathsig KILL etcd --name=test),
			'--data-dir=' . PostgreSQL::Test::Utils::tempdir,
			"--listen-client-urls=http://$clients", "--advertise-client-urls=http://$clients",
			"--listen-peer-urls=http://$peers", "--initial-advertise-peer-urls=http://$peers",
			"--initial-cluster=test=http://$peers"
		],
		'<', \undef, '>&', $PostgreSQL::Test::Utils::test_logfile . '.etcd');
	_retry('etcd', sub { $self->_leader_key('range') });
	return;
}

# Runs one of etcd's operations on the key that names the leader.
sub _leader_key
{
	my ($self, $operation) = @_;
	my $response = HTTP::Tiny->new(no_proxy => '127.0.0.1')->post("http://$self->{etcd_address}/v3/kv/$operation",
		{ content => encode_json({ key => encode_base64('/service/test/leader', '') }) });

	return $response->{success} && decode_json($response->{content});
}

# Returns what patronictl prints.
sub patronictl
{
	my ($self, @arguments) = @_;
	my $output;

	IPC::Run::run([ '/usr/bin/patronictl', '-c', $self->primary->settings_file, @arguments ], '<', \undef, '>&', \$output)
	  or croak "patronictl @arguments failed: $output";
	return $output;
}

sub _await_primary
{
	my ($self) = @_;

	_retry('a leader', sub { ($self->_leader_key('range') || {})->{count} });
	$self->primary->await('SELECT NOT pg_is_in_recovery()');
	return;
}

# Waits until the standby has replayed all that the primary has written so far,
# and Patroni has seen it run.
sub await_standby
{
	my ($self) = @_;
	my $written = $self->primary->sql('SELECT pg_current_wal_flush_lsn()');

	$self->primary->await("SELECT bool_or(state = 'streaming' AND replay_lsn >= '$written') FROM pg_stat_replication");

	# Patroni drops a change of parameters that reaches a member which it still takes for starting.
	_retry('both members to run', sub { 2 == (() = $self->patronictl('list', '--format=json') =~ /"State": "(?:running|streaming)"/g) });
	return;
}

# Sets parameters for the whole cluster, and waits until both members have them.
sub set_parameters
{
	my ($self, %values) = @_;
	my $in_force = join ' AND ', map { "current_setting('$_', true) = '$values{$_}'" } keys %values;

	# YAML would read a bare "off" as false.
	$self->patronictl('edit-config', '--force', map { ('--pg', "$_=$values{$_}" =~ s/=off$/='off'/r) } keys %values);
	$_->await("SELECT $in_force") for $self->primary, $self->standby;
	return;
}

sub _swap_roles
{
	my ($self) = @_;

	@$self{qw(primary standby)} = @$self{qw(standby primary)};
	$self->_await_primary;
	return;
}

# Patroni refuses while etcd does not yet show the standby as running.
sub switch_over
{
	my ($self) = @_;
	my @command = ('switchover', '--force', '--candidate', $self->standby->name);

	_retry('the switchover', sub { $self->patronictl(@command) !~ /Switchover failed, details: 412/ });
	$self->_swap_roles;
	$self->await_standby;
	return;
}

# Kills the primary's Patroni, and waits for the standby to be promoted. The old
# primary's PostgreSQL keeps running, unless the option "crash" is true. To save
# waiting for the leader's key to expire, we delete it.
sub fail_over
{
	my ($self, %options) = @_;

	$self->primary->kill_patroni;
	$self->primary->kill_postgres if $options{crash};
	$self->_leader_key('deleterange') or croak 'cannot delete the leader key';
	$self->_swap_roles;
	return;
}

# Brings the old primary back as a standby, which takes pg_rewind.
sub rejoin
{
	my ($self) = @_;

	$self->standby->kill_postgres;
	$self->standby->start_patroni;
	$self->await_standby;
	return;
}

END
{
	local $? = 0;
	for my $cluster (@clusters)
	{
		my @members = grep { defined } $cluster->primary, $cluster->standby;

		$_->kill_patroni for @members;
		$_->kill_postgres for @members;
		$cluster->{etcd}->kill_kill if $cluster->{etcd};
	}
}

1;
