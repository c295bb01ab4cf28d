
# Runs the SQL examples of the README and the manual, each page from top to
# bottom in one psql session on a new server.
#
# An example is a block fenced as "sql". What it needs, but a reader need not
# see, goes in a comment that starts with "<!-- sql"; there, psql's :HOST, :PORT
# and :DBNAME lead to the page's own server.

use strict;
use warnings;

use File::Basename;
use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

for my $page ('README.md', glob 'docs/*.md')
{
	my $examples = join "\n",
	  grep { defined } slurp_file($page) =~ /^[ ]*```sql\n(.*?)^[ ]*```$ | ^<!--[ ]sql\s(.*?)-->/gmsx;
	next if $examples eq '';

	my $node = IdgenNode->create(basename($page, '.md'));
	$node->sql('DROP EXTENSION idgen') if $examples =~ /^CREATE EXTENSION idgen/m;
	is($node->error_of($examples), '', "the examples in $page run");
	$node->stop('immediate');
}

done_testing();
