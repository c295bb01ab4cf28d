
# idgen_portable.sql gives the extension's results: for the regression files that
# need nothing else, and for seeded layouts, defaults and edge values.

use strict;
use warnings;

use IPC::Run;
use PortableNode;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = PortableNode->create('main', init => [ extra => [ '--encoding=UTF8', '--no-locale' ] ]);

# Where the two rightly differ: a token's function is merged into the plan, a layout keeps
# its spelling, and the remedy for a serial key is the conversion under a lock.
sub lines_of
{
	my ($output) = @_;

	$output =~ s/^ +QUERY PLAN *\n-+$/QUERY PLAN/mg;
	$output =~ s/= \w+_token[(][\$]1, .*/= a token/g;
	$output =~ s/twitter,epoch=2020-01-01(?='::public)/time=41,datacenter=5,worker=5,sequence=12,tick=1ms,epoch=2020-01-01T00:00:00Z/g;
	$output =~ s/SELECT \S+ FROM public.snowflake_convert(?:_online)?([(].*?::name).*/convert $1/g;
	return [ split /\n/, $output ];
}

# Only PL/pgSQL adds a CONTEXT to its errors.
sub prints_the_same
{
	my ($name) = @_;
	my $output;

	local @ENV{qw(PGTZ PGDATESTYLE PGOPTIONS)} = ('America/Los_Angeles', 'Postgres, MDY', '-c intervalstyle=postgres_verbose');
	IPC::Run::run([ $node->psql_command, '--echo-all', '-v', 'SHOW_CONTEXT=never' ], '<', "test/sql/$name.sql", '>&', \$output);
	is_deeply(lines_of($output), lines_of(slurp_file("expected/$name.out")), "$name prints what the extension does");
	return;
}

$node->sql(q{CALL idgen_portable_configure(worker_id => 1); CALL idgen_portable_grant_tools('pg_database_owner')});
prints_the_same($_) for qw(
  snowflake_decode snowflake_describe snowflake_text text_public_ids uuid_v7 check_serials
  partitions_create partitions_drop partitions_keys partitions_move partitions_age partitions_protection
  convert_locked convert_blockers convert_hazards convert_lastval convert_schema);

my $cases = slurp_file('test/t/portable/cases.sql');
my @portable = split /\n/, $node->sql($cases);
my @extension = split /\n/, $node->sql($cases, $node->extension);

cmp_ok(scalar(grep { !/=> 22\w{3}/ } @extension), '>', 1500, 'the extension has a result for many cases');
like(join("\n", @extension), qr/=> $_$/m, "and refuses some with $_") for qw(22003 22004 22008 22023 22P02);
is(scalar @portable, scalar @extension, 'the script answers as many cases');

my @different = grep { $portable[$_] ne $extension[$_] } 0 .. $#extension;
is(scalar @different, 0, 'each with the same result or SQLSTATE');
diag("script:    $portable[$_]\nextension: $extension[$_]") for splice @different, 0, 20;

my $SIGNATURES = <<'END';
	SELECT format('%s(%s) %s', proname, replace(pg_get_function_identity_arguments(oid), 'public.', ''), provolatile)
		|| concat_ws(' ', pg_get_function_result(oid), pronargdefaults, proparallel)
	FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND proname !~ '^idgen_portable_'
		AND obj_description(oid, 'pg_proc') NOT LIKE 'internal:%'
END
my %in_extension = map { $_ => 1 } split /\n/, $node->sql($SIGNATURES, $node->extension);
is_deeply([ grep { !$in_extension{$_} } split /\n/, $node->sql($SIGNATURES) ], [], 'its functions are declared as the extension\'s');

# PL/pgSQL would notice a function that the script lacks only when it comes to call it.
is( $node->sql(<<'END'), '', 'it has every function and type that its bodies name');
	SELECT string_agg(DISTINCT name, ' ')
	FROM pg_proc, regexp_matches(prosrc, 'public[.]((?:idgen|snowflake|uuid|flake)\w*)', 'g') AS match, unnest(match) AS name
	WHERE pronamespace = 'public'::regnamespace AND proname <> 'idgen_portable_hand_over'
		AND name NOT IN (SELECT proname FROM pg_proc UNION SELECT relname FROM pg_class UNION SELECT typname FROM pg_type)
END

done_testing();
