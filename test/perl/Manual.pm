
# The manual's code, for tests that run it as it stands on the page.

package Manual;

use strict;
use warnings;

use Carp;
use Exporter 'import';
use PostgreSQL::Test::Utils qw(slurp_file);

our @EXPORT_OK = qw(code_blocks);

# The blocks whose language matches a pattern: of a whole page in docs, or of the
# section under one heading. There must be some.
sub code_blocks
{
	my ($page, $language, $heading) = @_;
	my $text = slurp_file("docs/$page.md");

	($text) = $text =~ /^[#][#] \Q$heading\E\n(.*?)(?=^[#][#] |\z)/ms if defined $heading;
	my @blocks = ($text // '') =~ /^ *```(?:$language)\n(.*?)^ *```$/gms;

	croak "no $language in docs/$page.md" . (defined $heading ? " under $heading" : '') if !@blocks;
	return @blocks;
}

1;
