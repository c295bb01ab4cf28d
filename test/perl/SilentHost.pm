
# A port on loopback where the kernel accepts connections and nothing answers.

package SilentHost;

use strict;
use warnings;

use Carp;
use IO::Select;
use IO::Socket::INET;
use PostgreSQL::Test::Utils;

# It listens for as long as the object lives.
sub new
{
	my ($class) = @_;
	my $socket = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 128) or croak "cannot listen: $!";

	return bless { socket => $socket }, $class;
}

sub port
{
	my ($self) = @_;
	return $self->{socket}->sockport;
}

# Waits until something has connected.
sub await_caller
{
	my ($self) = @_;

	IO::Select->new($self->{socket})->can_read($PostgreSQL::Test::Utils::timeout_default) or croak 'nothing connected';
	return;
}

1;
