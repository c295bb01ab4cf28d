
# A throwaway server with idgen installed, and optionally a clock that the test
# can move. Scripts run through test/harness/sandbox, which sets LIBFAKETIME.

package IdgenNode;

use strict;
use warnings;

use parent 'PostgreSQL::Test::Cluster';

use Carp;
use File::Temp;
use IPC::Open2;
use IPC::Run;
use POSIX qw(strftime);
use PostgreSQL::Test::Utils qw(append_to_file slurp_file);

# IdgenNode->create($name, %options): started, as worker 1, with the extension
# in database "postgres".
#
#   conf => text      more lines for postgresql.conf
#   fake_clock => 1   allow set_clock and freeze_clock; reading the clock is slow
#   init => [...]     arguments for init
sub create
{
	my ($class, $name, %options) = @_;
	my $self = $class->named($name);

	$self->init(@{ $options{init} // [] });
	$self->configure("idgen.worker_id = 1", "log_statement = none", $options{conf} // '');
	$self->set_clock(0) if $options{fake_clock};
	$self->start;
	$self->sql('CREATE EXTENSION idgen');
	return $self;
}

# Neither initialized nor started.
sub named
{
	my ($class, $name) = @_;
	return bless PostgreSQL::Test::Cluster->new($name), $class;
}

# Most of a test's time would go to initdb, so a plain one runs once, and later
# servers copy its result. PostgreSQL's own modules do the same from version 17.
sub init
{
	my ($self, %options) = @_;
	my $run = \&PostgreSQL::Test::Utils::system_or_bail;
	my $template = "$ENV{SANDBOX}/initdb";

	return $self->SUPER::init(%options) if $options{extra};

	no warnings 'redefine';    ## no critic (ProhibitNoWarnings)
	local *PostgreSQL::Test::Utils::system_or_bail = sub {
		return $run->(@_) if $_[0] ne 'initdb';
		return $run->('cp', '-Rp', $template, $self->data_dir) if -d $template;

		# If another test gets there first, the rename fails, which is as good.
		$run->(@_);
		$run->('cp', '-Rp', $self->data_dir, "$template.$$");
		return rename "$template.$$", $template;
	};
	return $self->SUPER::init(%options);
}

sub configure
{
	my ($self, @lines) = @_;
	$self->append_conf('postgresql.conf', join "\n", @lines);
	return;
}

sub major
{
	my ($self) = @_;
	return int($self->sql('SHOW server_version_num') / 10_000);
}

# $node->sql($query, db => ..., user => ..., options => ...): the output of a
# query that must succeed. "options" are given as PGOPTIONS.
sub sql
{
	my ($self, $query, %where) = @_;
	my ($status, $output, $messages) = $self->_psql($query, %where);

	croak "$query failed: $messages" if $status != 0;
	return $output;
}

# Like sql, but returns the messages of a query that fails, with SQLSTATE,
# and '' if it succeeds.
sub error_of
{
	my ($self, $query, %where) = @_;
	my ($status, undef, $messages) = $self->_psql($query, %where);

	return $status == 0 ? '' : $messages;
}

sub _psql
{
	my ($self, $query, %where) = @_;

	local $ENV{PGOPTIONS} = $where{options} // '';
	return $self->psql(
		$where{db} // 'postgres',
		$query,
		timeout => $PostgreSQL::Test::Utils::timeout_default,
		extra_params => [ '-v', 'VERBOSITY=verbose', $where{user} ? ('-U', $where{user}) : () ]);
}

# A new server from a base backup, not yet started; see init_from_backup for %options.
sub copy
{
	my ($self, $name, %options) = @_;
	my $copy = ref($self)->named($name);

	$self->backup($name);
	$copy->init_from_backup($self, $name, %options);
	return $copy;
}

# Before it starts, makes this server the one that another's clients reach.
sub take_port_of
{
	my ($self, $other) = @_;

	$self->{_port} = $other->port;
	$self->configure("port = $self->{_port}", "primary_conninfo = ''");
	return;
}

# A connection that stays open; see PostgreSQL::Test::BackgroundPsql.
sub session
{
	my ($self, $db) = @_;
	return $self->background_psql($db // 'postgres', on_error_stop => 0);
}

# Sends a statement on such a connection without waiting for its result.
sub send_on
{
	my ($self, $session, $statement) = @_;

	$session->query_until(qr/sent/, "\\echo sent\n$statement;\n");
	return;
}

# Waits until a query returns true.
sub await
{
	my ($self, $query, %where) = @_;

	$self->poll_query_until($where{db} // 'postgres', $query) or croak "timed out on $query";
	return;
}

# Reloads the configuration, and waits until new connections have it.
sub reload_and_wait
{
	my ($self) = @_;
	my $before = $self->sql('SELECT pg_conf_load_time()');

	$self->reload;
	$self->await("SELECT pg_conf_load_time() <> '$before'");
	return;
}

# Starts pgbench on a script. Returns a function that waits for it and returns
# what it printed, or dies if it failed; given a true value, it stops pgbench.
sub start_pgbench
{
	my ($self, $script, @arguments) = @_;
	my ($input, $log) = (File::Temp->new, File::Temp->new);

	append_to_file($input->filename, $script);
	my $pgbench = IPC::Run::start(
		[ 'pgbench', '--no-vacuum', '-f', $input->filename, '-h', $self->host, '-p', $self->port, @arguments ],
		'<', \undef, '>&', $log->filename);

	return sub {
		my ($stop) = @_;
		my $ok = $stop ? $pgbench->kill_kill || 1 : $pgbench->finish;
		my $output = slurp_file($log->filename);

		undef $input;
		croak "pgbench failed: $output" unless $ok;
		return $output;
	};
}

sub run_pgbench
{
	my ($self, @arguments) = @_;
	return $self->start_pgbench(@arguments)->();
}

# Sets the server's clock this many seconds off the true time. The first call
# must come before the server starts.
sub set_clock
{
	my ($self, $offset) = @_;
	$self->_write_clock(sprintf '%+.3f', $offset);
	return;
}

# Stops the server's clock at a Unix time.
sub freeze_clock
{
	my ($self, $time) = @_;
	my ($seconds, $fraction) = split /[.]/, sprintf '%.4f', $time;

	$self->_write_clock(strftime("%Y-%m-%d %H:%M:%S.$fraction", gmtime $seconds));
	return;
}

sub _write_clock
{
	my ($self, $setting) = @_;
	my $file = $self->{_clock_file} = $self->basedir . '/clock';

	append_to_file("$file.new", "$setting\n");
	rename "$file.new", $file or croak "cannot replace $file: $!";
	return;
}

# The environment that gives a program this server's clock.
sub clock_environment
{
	my ($self) = @_;

	return () unless $self->{_clock_file};
	return (
		LD_PRELOAD => $ENV{LIBFAKETIME},
		FAKETIME_TIMESTAMP_FILE => $self->{_clock_file},
		FAKETIME_NO_CACHE => 1,
		FAKETIME_DONT_FAKE_MONOTONIC => 1,
		NO_FAKE_STAT => 1,
		TZ => 'UTC');
}

# The first process with libfaketime makes shared memory for its descendants,
# and removes it on exit. Were that pg_ctl, a restore_command that starts at the
# same moment would die of SIGBUS. This process stays until its input closes.
sub _keep_clock_memory
{
	my ($self) = @_;

	return () unless $self->{_clock_file};

	# The names come from the process ID, so an earlier process may have left them taken.
	for (1 .. 100)
	{
		open2(my $output, my $input, $^X, '-e', '$| = 1; print "$ENV{FAKETIME_SHARED}\n"; <STDIN>');
		$self->{_clock_keeper} = $input;
		chomp(my $names = <$output> // '');
		return (FAKETIME_SHARED => $names) if $names;
	}
	croak 'libfaketime cannot make shared memory: remove its old files from /dev/shm';
}

sub start
{
	my ($self, @arguments) = @_;

	local %ENV = (%ENV, $self->clock_environment);
	local %ENV = (%ENV, $self->_keep_clock_memory);
	return $self->SUPER::start(@arguments);
}

sub restart
{
	my ($self) = @_;

	$self->stop;
	return $self->start;
}

# Kills one backend, and waits while the server resets itself. Needs
# restart_after_crash, which test servers have off.
sub crash_backend
{
	my ($self) = @_;
	my $victim = $self->session;
	my $offset = -s $self->logfile;

	kill 'KILL', $victim->query_safe('SELECT pg_backend_pid()');
	$victim->{run}->kill_kill;
	$self->wait_for_log(qr/ready to accept/, $offset);
	return;
}

1;
