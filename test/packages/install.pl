
# Installs idgen as users get it: from a clone, from the PGXN archive and from
# the Debian package. Each goes into its own copy of the server.
#
# Each is made from the one before, starting from a commit of this tree, so the
# archive is also shown to be enough for building the package.

use strict;
use warnings;

use Carp;
use File::Find;
use IdgenCluster qw(point_at);
use IdgenNode;
use IPC::Run;
use JSON::PP;
use PostgreSQL::Test::Utils;
use Test::More;

my $work = PostgreSQL::Test::Utils::tempdir;
my ($version) = slurp_file('idgen.control') =~ /^default_version = '(.*)'/m;
my $semantic_version = join '.', (split(/\./, $version), 0)[ 0 .. 2 ];
my $name = "idgen-$semantic_version";

# The output of a command that must succeed.
sub run
{
	my (@command) = @_;
	my ($output, $errors);

	IPC::Run::run(\@command, '<', \undef, '>', \$output, '2>', \$errors)
	  or croak "@command failed: $output$errors";
	chomp $output;
	return $output;
}

sub make
{
	my ($tree, @arguments) = @_;
	return run('make', '--silent', '--jobs=2', '-C', $tree, @arguments);
}

sub portable_script_runs
{
	my ($node, $source, $directory) = @_;

	$node->sql("CREATE ROLE owner LOGIN; CREATE DATABASE app OWNER owner");
	is( $node->sql(qq{\\i '$directory/idgen_portable.sql'
			SELECT snowflake_worker(snowflake_nextval('default', 5))}, db => 'app', user => 'owner'),
		5, "$source: a database's owner can run idgen_portable.sql");
	$node->sql('DROP DATABASE app; DROP ROLE owner');
	return;
}

# Starts a copy of the server that lacks idgen, and calls $install with the
# directory that stands for its "/". $portable_in is a directory whose
# idgen_portable.sql is tried before that.
sub fills_a_table
{
	my ($source, $install, $portable_in) = @_;
	my $root = "$work/$source-root";
	my $installed = $root . run($ENV{PG_CONFIG}, '--sharedir') . '/extension';

	run('cp', '-R', "$ENV{SANDBOX}/install", $root);
	find(sub { unlink if /^idgen/ }, $root);

	local $ENV{PATH} = $root . run($ENV{PG_CONFIG}, '--bindir') . ":$ENV{PATH}";
	my $node = IdgenNode->named($source);
	$node->init;
	$node->configure('idgen.worker_id = 7');
	$node->start;
	like($node->error_of('CREATE EXTENSION idgen'), qr/idgen\.control|not available/,
		"$source: the server starts without idgen");

	portable_script_runs($node, "$source, on a server without idgen", $portable_in) if $portable_in;

	$install->($root);
	portable_script_runs($node, $source, $installed);
	is(slurp_file("$installed/$_"), slurp_file("prometheus/$_"), "$source: $_ is installed")
	  for qw(idgen_queries.yaml idgen_alerts.yaml);
	is( $node->sql(q{
			CREATE EXTENSION idgen;
			CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_nextval(), item int);
			INSERT INTO orders (item) SELECT generate_series(1, 10000);
			SELECT count(*) FROM orders WHERE snowflake_worker(id) = 7
				AND snowflake_time(id) BETWEEN pg_postmaster_start_time() AND now() + '15 s'}),
		10_000, "$source: idgen fills a table with Snowflake keys");
	point_at($node, $node);
	is($node->sql(q{SET idgen.coordinator = hq; SELECT idgen_claim_worker('self')}),
		1, "$source: the module that reaches a coordinator is installed too");
	is($node->sql(q{SELECT extversion FROM pg_extension WHERE extname = 'idgen'}),
		$version, "$source: the extension has the version of idgen.control");
	$node->stop('immediate');
	return;
}

sub installs_with_make
{
	my ($source, $tree, $portable_in) = @_;
	fills_a_table($source, sub { make($tree, 'install', "DESTDIR=$_[0]") }, $portable_in);
	return;
}

sub archive_listing
{
	my ($tree) = @_;
	return [ sort grep { !m{/$} } split /\n/, run('unzip', '-Z1', "$tree/dist/$name.zip") ];
}

# What version 1.0.0 of the PGXN Meta Spec requires.
sub check_metadata
{
	my ($tree) = @_;
	my $meta = decode_json(slurp_file("$tree/META.json"));
	my $provided = $meta->{provides}{idgen};

	is($meta->{name}, 'idgen', 'META.json: name');
	is($meta->{version}, $semantic_version, 'META.json: version');
	like($meta->{abstract}, qr/\w/, 'META.json: abstract');
	like($meta->{maintainer}, qr/^.+ <.+@.+>$/, 'META.json: maintainer');
	is($meta->{license}, 'postgresql', 'META.json: license');
	is($meta->{'meta-spec'}{version}, '1.0.0', 'META.json: version of the spec');
	is($provided->{version}, $semantic_version, 'META.json: version of the extension');
	ok(-f "$tree/$provided->{$_}", "META.json: its $_ is in the archive") for qw(file docfile);
	return;
}

my $clone = "$work/clone";
my @git = ('git', "--git-dir=$work/origin.git", '--work-tree=.');
run('git', 'init', '--bare', "$work/origin.git");
run(@git, 'add', '--all');
run(@git, '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'test');
run('git', 'clone', "file://$work/origin.git", $clone);
installs_with_make('clone', $clone);
is(run('git', '-C', $clone, 'status', '--porcelain'), '', 'clone: git ignores all that the build leaves');

my $unpacked = "$work/$name";
append_to_file("$clone/notes.txt", 'not for publication');
make($clone, 'dist');
is_deeply(
	archive_listing($clone),
	[ sort map { "$name/$_" } 'META.json', 'idgen_portable.sql', split /\n/, run('git', '-C', $clone, 'ls-files') ],
	'archive: it holds the tracked files, META.json and idgen_portable.sql, and nothing else');
run('unzip', "$clone/dist/$name.zip", '-d', $work);
check_metadata($unpacked);
installs_with_make('archive', $unpacked, $unpacked);
make($unpacked, 'dist');
is_deeply(archive_listing($unpacked), archive_listing($clone), 'archive: make dist works in it, after a build too');

make($unpacked, 'deb');
my ($deb) = glob "$unpacked/dist/postgresql-$ENV{PG_MAJOR}-idgen_*.deb";
is(run('dpkg-deb', '--field', $deb, 'Version'), "$version-1", 'deb: it has the version of idgen.control');
like(run('dpkg-deb', '--field', $deb, 'Depends'), qr/\bpostgresql-$ENV{PG_MAJOR}\b/, 'deb: it depends on its server');
like(run('dpkg-deb', '--field', $deb, 'Depends'), qr/\blibpq5\b/, 'deb: and on libpq');
fills_a_table('deb', sub { run('dpkg-deb', '--extract', $deb, $_[0]) });

done_testing();
