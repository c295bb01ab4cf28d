# Holds docs/reference.md to the extension: it lists all that users can meet, and
# nothing else. Also follows every link of the manual.

use strict;
use warnings;

use File::Basename;
use File::Find;
use IdgenNode;
use List::Util qw(uniq);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = IdgenNode->create('reference');
my %section = slurp_file('docs/reference.md') =~ /^## (.*?)\n(.*?)(?=^## |\z)/gms;

# The rows of a section's tables, each as a list of cells.
sub rows
{
	my ($title) = @_;
	return map { [ split /\s*[|]\s*/, substr $_, 2 ] } $section{$title} =~ /^([|] [\w ]*`.*)/gm;
}

sub code_in
{
	my (@texts) = @_;
	return map { /`(.*?)`/g } @texts;
}

sub same_list
{
	my ($listed, $real, $name) = @_;
	return is_deeply({ map { $_ => 1 } @$listed }, { map { $_ => 1 } @$real }, "$name (" . uniq(@$real) . ')');
}

sub lines_of
{
	my ($query) = @_;
	return [ split /\n/, $node->sql($query) ];
}

# "f(a, [b])" stands for f(a) and f(a, b).
sub spelt_out
{
	my ($signature) = @_;

	return $signature if $signature !~ /\[/;
	return spelt_out($signature =~ s/(, )?\[\w+\](?!.*\[)(?(1)|(, )?)//r), $signature =~ tr/[]//dr;
}

# Functions behind a type, an operator, a cast or an aggregate are not called by name.
same_list(
	[ map { spelt_out($_) } code_in(map { $_->[0] } rows('Functions')) ],
	lines_of(q{
		SELECT format('%s(%s)', proname, array_to_string(proargnames[1:given], ', '))
		FROM pg_proc, generate_series(pronargs - pronargdefaults, pronargs, 1) AS given
		WHERE pronamespace = 'public'::regnamespace AND prokind <> 'a' AND obj_description(oid) NOT LIKE 'internal%'
			AND oid NOT IN (
				SELECT refobjid FROM pg_depend WHERE classid::regclass::text IN ('pg_type', 'pg_operator', 'pg_cast', 'pg_amproc')
				UNION SELECT aggtransfn FROM pg_aggregate)}),
	'every function, with its arguments');

same_list(
	[ map { join ' ', code_in(@$_[ 0, 1 ]) } rows('Views') ],
	lines_of(q{
		SELECT relname || string_agg(' ' || attname, '' ORDER BY attnum)
		FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
		WHERE relnamespace = 'public'::regnamespace AND relkind = 'v' GROUP BY relname}),
	'every view, with its columns');

same_list(
	[ code_in(map { $_->[0] } rows('Types and stored state')) ],
	lines_of(q{
		SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'S')
		UNION
		SELECT typname FROM pg_type WHERE typnamespace = 'public'::regnamespace AND obj_description(oid) NOT LIKE 'internal%'}),
	'every table, sequence and type');

my $sql = slurp_file('sql/idgen--' . $node->sql(q{SELECT extversion FROM pg_extension WHERE extname = 'idgen'}) . '.sql');
my $c = '';
find(sub { $c .= slurp_file($_) if /[.][ch]$/ }, 'src');

$node->append_conf('postgresql.conf', "idgen.worker_id = -1\nshared_preload_libraries = idgen");
$node->restart;
same_list(
	[ map { join ' ', code_in(@$_[ 0, 1 ]) } rows('Settings') ],
	[ @{ lines_of(q{SELECT trim(name || ' ' || current_setting(name)) FROM pg_settings WHERE name LIKE 'idgen.%'}) }, $sql =~ /current_setting\('(idgen_\w+[.]\w+)'/g ],
	'every setting, with its default');

# The server's own list gives each SQLSTATE its macro for C and its name for PL/pgSQL.
my %code_of = (ERRCODE_IDGEN_CLOCK => 'ID001');
for (split /\n/, slurp_file($node->sql(q{SELECT setting FROM pg_config WHERE name = 'SHAREDIR'}) . '/errcodes.txt'))
{
	my ($code, $names) = /^(\w{5})\s+E\s+(.*)/ or next;
	$code_of{$_} //= $code for $code, split ' ', $names;
}

# 23503 and 57014 come from PostgreSQL, but the manual promises them.
my @raised = grep { defined && $_ ne 'XX000' } '23503', '57014', @code_of{
	$c =~ /(?:errcode[(]|sqlerrcode = )(\w+)/g,
	$sql =~ /(?:RAISE |idgen_refuse[(]'|SELECT (?:DISTINCT (?:ON \S+ )?)?')(\w+)/g };
same_list([ code_in(map { $_->[0] } rows('Errors')) ], \@raised, 'every SQLSTATE that the source raises');

sub anchors
{
	my ($page) = @_;
	return map { lc s/[^\w -]//gr =~ tr/ /-/r } map { s/\]\(.*?\)//gr } slurp_file($page) =~ /^#+ (.*)/gm;
}

my @broken;
for my $page (glob '*.md docs/*.md')
{
	for my $link (grep { !/^https?:/ } slurp_file($page) =~ /\]\((\S+?)\)/g)
	{
		my ($file, $anchor) = split /#/, $link;

		$file = $file eq '' ? $page : dirname($page) . "/$file";
		push @broken, "$page: $link" if !-e $file || ($anchor && !grep { $_ eq $anchor } anchors($file));
	}
}
is("@broken", '', 'every link leads somewhere');
same_list([ slurp_file('README.md') =~ m{[(](docs/[\w-]+[.]md)[)]}g ], [ glob 'docs/*.md' ], 'the README leads to every page');

done_testing();
