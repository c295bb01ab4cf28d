
# Switching the installed idgen between a release and this tree, as a package
# manager does. Needs test/harness/sandbox --released.

package Release;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Utils qw(slurp_file system_or_bail);

our @EXPORT_OK = qw(@RELEASES $NEW_VERSION install_old install_new runs_old_library);

our @RELEASES = slurp_file('sql/update/releases') =~ /^([\d.]+) /mg;
our ($NEW_VERSION) = slurp_file('idgen.control') =~ /^default_version = '(.*)'/m;

# Without a version, the last release.
sub install_old
{
	my ($version) = @_;

	system_or_bail($ENV{INSTALL_IDGEN}, "$ENV{RELEASED}/" . ($version // $RELEASES[-1]));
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
