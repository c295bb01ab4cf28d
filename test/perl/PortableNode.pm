
# A throwaway server whose database "app" has idgen_portable.sql and not the
# extension. Queries go there as its owner, who is no superuser.

package PortableNode;

use strict;
use warnings;

use parent 'IdgenNode';

use PostgreSQL::Test::Utils qw(slurp_file);

# For sql(): the superuser, in a database that has the extension as worker 1.
sub extension
{
	return (db => 'postgres', user => scalar getpwuid $>);
}

sub create
{
	my ($class, $name, %options) = @_;

	# Each wait for a lock sets this timer. Its handler reads the clock, which
	# hangs a backend that is inside libfaketime just then.
	my $self = $class->SUPER::create($name, %options, conf => "deadlock_timeout = 1h\n" . ($options{conf} // ''));

	$self->sql('CREATE ROLE owner LOGIN; CREATE DATABASE app OWNER owner');
	$self->{_as_owner} = 1;
	$self->install;
	return $self;
}

# Runs the script; %where is as for sql().
sub install
{
	my ($self, %where) = @_;
	return $self->sql(slurp_file('idgen_portable.sql'), %where);
}

sub _psql
{
	my ($self, $query, %where) = @_;
	return $self->SUPER::_psql($query, $self->{_as_owner} ? (db => 'app', user => 'owner') : (), %where);
}

# The SQLSTATE with which a query fails, or ''.
sub state_of
{
	my ($self, @arguments) = @_;
	return $self->error_of(@arguments) =~ /ERROR: +(\w{5}):/ ? $1 : '';
}

# The start of a psql command that connects as the owner.
sub psql_command
{
	my ($self, $db) = @_;
	return ('psql', '-Xq', '-U', 'owner', $self->connstr($db // 'app'));
}

sub owner_session
{
	my ($self) = @_;
	return $self->background_psql('app', on_error_stop => 0, extra_params => [ '-U', 'owner' ]);
}

1;
