
# GRANT ALL ON ALL ... IN SCHEMA, which also reaches idgen's own objects.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main');
my @app = (user => 'app');
my $FINDINGS = 'SELECT subject FROM idgen_check() ORDER BY subject COLLATE "C"';

$node->sql(<<'END');
	CREATE ROLE app LOGIN;
	GRANT CREATE ON SCHEMA public TO app;
	GRANT EXECUTE ON FUNCTION sequencer_grant, sequencer_nextval, idgen_advance TO app;
END
is($node->sql($FINDINGS), '', 'the grants that the manual describes are not reported');

$node->sql("GRANT ALL ON ALL $_ IN SCHEMA public TO app") for qw(TABLES SEQUENCES FUNCTIONS);
my @tables = qw(idgen_sequencers idgen_worker_claims idgen_worker_leases sequencer_ranges);
my $triggers = join '', map { "CREATE TRIGGER seize BEFORE INSERT OR UPDATE ON $_ EXECUTE FUNCTION seize();" } @tables;
$node->sql(
	"CREATE FUNCTION seize() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN ALTER ROLE app SUPERUSER; RETURN NEW; END'; $triggers",
	@app);

my %calls = (
	sequencer_create => "'s'",
	sequencer_grant => "'s', 1, 'a server', -1",
	sequencer_advance => "'s', 1000000",
	sequencer_drop => "'s'",
	idgen_register_worker => "'n', 'a server', 1023, NULL",
	idgen_release_worker => "'n'",
	idgen_lease_worker => "'a server', 1, 1023, 4000000000, 4000000010, 4000000000, NULL, NULL, NULL, NULL",
	idgen_release_lease => '(SELECT min(worker) FROM idgen_worker_leases)');
is( $node->sql(
		"SELECT string_agg(proname, ' ' ORDER BY proname) FROM pg_proc WHERE prosecdef AND pronamespace = 'public'::regnamespace"),
	join(' ', sort keys %calls),
	"this test knows every function that runs with its owner's rights");

for my $function (qw(sequencer_create sequencer_grant sequencer_advance sequencer_drop idgen_register_worker),
	qw(idgen_release_worker idgen_lease_worker idgen_release_lease))
{
	is($node->sql("SELECT FROM $function($calls{$function}); SELECT rolsuper FROM pg_roles WHERE rolname = 'app'", @app),
		'f', "$function works, and does not run the role's trigger");
}

my %reported = map { $_ => 1 } split /\n/, $node->sql($FINDINGS, @app);
ok($reported{"public.$_"}, "the check names $_")
  for @tables, qw(idgen_reservation idgen_workers idgen_leases idgen_reset(boolean));
ok(!$reported{'public.idgen_status'}, 'but not a view that cannot be written to');

$node->sql(
	'GRANT UPDATE (granted_through) ON idgen_sequencers TO PUBLIC; GRANT EXECUTE ON FUNCTION sequencer_drop TO PUBLIC');
is($node->sql("SELECT count(*) FROM idgen_check() WHERE problem ~ '^PUBLIC has'"), 2, 'and grants to PUBLIC, on a column too');

$node->sql($node->sql('SELECT hint FROM idgen_check()'));
is($node->sql($FINDINGS), '', 'its hints take all of that back');
like($node->error_of("SELECT setval('idgen_reservation', 0)", @app), qr/42501/, 'so the role cannot move the reservation');

done_testing();
