
# A PgBouncer in transaction mode, on a Unix socket beside a server's own.

package PgBouncer;

use strict;
use warnings;

use IPC::Run;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils qw(append_to_file);

# Before 19's release, its libpq asks for a made-up protocol, which an older PgBouncer
# refuses. Servers are clients too, so this must be set before any starts.
$ENV{PGMAXPROTOCOLVERSION} = '3.0';    ## no critic (RequireLocalizedPunctuationVars)

# PgBouncer->new($node, name => $server, ...): each name leads to that server's
# database "postgres", through two connections. It runs while the object lives.
sub new
{
	my ($class, $node, %servers) = @_;
	my ($host, $port) = ($node->host, PostgreSQL::Test::Cluster::get_free_port());
	my $user = $node->sql('SELECT current_user');
	my $files = $node->basedir . '/pgbouncer';
	my $databases = join "\n",
	  map { "$_ = host=$host port=@{[ $servers{$_}->port ]} dbname=postgres user=$user" } keys %servers;

	append_to_file("$files.ini", <<"END");
[databases]
$databases
[pgbouncer]
unix_socket_dir = $host
listen_port = $port
auth_type = any
pool_mode = transaction
default_pool_size = 2
END
	my $self = bless { port => $port, run => IPC::Run::start([ $ENV{IDGEN_PGBOUNCER}, "$files.ini" ], '>&', "$files.log") }, $class;

	$node->await("SELECT pg_stat_file('$host/.s.PGSQL.$port', true) IS DISTINCT FROM NULL");
	return $self;
}

sub port
{
	my ($self) = @_;
	return $self->{port};
}

sub DESTROY
{
	my ($self) = @_;

	local $? = 0;
	$self->{run}->kill_kill;
	return;
}

1;
