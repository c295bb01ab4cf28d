
# idgen_portable.sql gives the extension's results: for the regression files of
# vectors, and for seeded layouts and edge values.

use strict;
use warnings;

use IPC::Run;
use PortableNode;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = PortableNode->create('main');

# Only PL/pgSQL adds a CONTEXT to its errors.
for my $name (qw(snowflake_decode snowflake_describe snowflake_text uuid_v7))
{
	my $output;

	IPC::Run::run([ $node->psql_command, '--echo-all', '-v', 'SHOW_CONTEXT=never' ], '<', "test/sql/$name.sql", '>&', \$output);
	is_deeply([ split /\n/, $output ], [ split /\n/, slurp_file("expected/$name.out") ], "$name prints what the extension does");
}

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
END
my %in_extension = map { $_ => 1 } split /\n/, $node->sql($SIGNATURES, $node->extension);
is_deeply([ grep { !$in_extension{$_} } split /\n/, $node->sql($SIGNATURES) ], [], 'its functions are declared as the extension\'s');

done_testing();
