
# Switching the installed idgen between the last release and this tree, as a
# package manager does. Needs test/harness/sandbox --released.

package Release;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Utils qw(slurp_file system_or_bail);

our @EXPORT_OK = qw($OLD_VERSION $NEW_VERSION install_old install_new runs_old_library);

our ($OLD_VERSION, $NEW_VERSION) =
  map { slurp_file("$_/idgen.control") =~ /^default_version = '(.*)'/m } $ENV{RELEASED}, '.';

sub install_old
{
	system_or_bail($ENV{INSTALL_IDGEN}, $ENV{RELEASED});
	return;
}

sub install_new
{
	system_or_bail($ENV{INSTALL_IDGEN}, '.');
	return;
}

# Has this backend mapped a library file that has been replaced since?
sub runs_old_library
{
	my ($pid) = @_;
	return scalar(slurp_file("/proc/$pid/maps") =~ /idgen[.]so [(]deleted[)]/);
}

1;
