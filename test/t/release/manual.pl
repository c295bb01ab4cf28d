
# Runs the SQL examples of the README and the manual, each page from top to
# bottom in one psql session on a new server, where idgen has its defaults.
#
# An example is a block fenced as "sql". A block fenced as "text" right after it
# must be among what it prints, give or take spaces, rules and row counts; there,
# "..." stands for anything. What an example needs, but a reader need not see, goes in
# a comment that starts with "<!-- sql"; psql's :HOST, :PORT and :DBNAME lead to
# the page's own server.

use strict;
use warnings;

use File::Basename;
use IdgenNode;
use IPC::Run;
use PostgreSQL::Test::Utils;
use Test::More;

my $MARK = 'next example';

# Returns a list of [SQL, output or undef].
sub examples
{
	my ($page) = @_;
	my $text = slurp_file($page);
	my $fenced = qr/^[ ]*```sql\n(.*?)^[ ]*```$ (?:\n+```text\n(.*?)^```$)?/msx;
	my @examples;

	push @examples, [ $1 // $3, $2 ] while $text =~ /$fenced | ^<!--[ ]sql\s(.*?)-->/gmsx;
	return @examples;
}

sub essence
{
	my ($output) = @_;

	$output =~ s/^psql:<stdin>:\d+: //mg;
	$output =~ s/^(-[-+]*|-\[ RECORD .*|[(]\d+ rows?[)])$//mg;
	return join ' ', split ' ', $output;
}

my $compared = 0;
for my $page ('README.md', glob 'docs/*.md')
{
	my @examples = examples($page) or next;
	my $script = join "\n\\echo $MARK\n", map { $_->[0] } @examples;
	my $node = IdgenNode->create(basename($page, '.md'), conf => "timezone = 'UTC'\nidgen.worker_id = -1");
	my $output;

	$node->sql('DROP EXTENSION idgen') if $script =~ /^CREATE EXTENSION idgen/m;
	ok( IPC::Run::run([ 'psql', '-Xq', '-v', 'ON_ERROR_STOP=1', '-f', '-', $node->connstr('postgres') ], '<', \$script, '>&', \$output),
		"the examples in $page run")
	  or diag(substr $output, -1000);
	unlike($output, qr/WARNING/, 'the tour gives no warning') if $page eq 'README.md';
	$node->stop('immediate');
	$node->clean_node;

	my @printed = split /^$MARK$/m, $output, -1;
	for my $n (grep { defined $examples[$_][1] } 0 .. $#examples)
	{
		my $pattern = join '.*', map { quotemeta } split /\s*[.]{3}\s*/, essence($examples[$n][1]), -1;

		like(essence($printed[$n] // ''), qr/(^| )$pattern( |$)/, "example @{[ $n + 1 ]} in $page prints what the page says");
		$compared++;
	}
}
cmp_ok($compared, '>', 5, 'printed output was found and compared');

done_testing();
