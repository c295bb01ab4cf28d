
# Concurrent claims, and what idgen_check() learns from the coordinator.

use strict;
use warnings;

use IdgenCluster qw(create_member copy_of);
use IdgenNode;
use Test::More;

my $hq = IdgenNode->create('hq', fake_clock => 1, conf => "default_transaction_isolation = 'repeatable read'");
my $node = create_member('node', $hq, init => [ allows_streaming => 1 ]);
$node->sql('CREATE ROLE visitor LOGIN');

sub findings
{
	my ($server) = @_;
	return $server->sql(
		'SELECT severity, problem FROM idgen_check()',
		user => 'visitor',
		options => '-c default_transaction_read_only=on');
}

like(findings($node), qr/^warning\|worker ID 1 is not registered[^\n]*$/, 'an unregistered worker ID is reported');
is($hq->sql('SELECT count(*) FROM idgen_worker_claims'), 0, 'and checking registers nothing');
is($node->sql("SELECT idgen_claim_worker('original')"), 1, 'the node claims it');
is(findings($node), '', 'then all is well');

$node->sql('CREATE TABLE claims (name text, worker int)');
$node->run_pgbench(
	"INSERT INTO claims SELECT name, idgen_claim_worker(name)
	 FROM (SELECT 'node ' || :client_id / 2 || '.' || generate_series(1, 6) AS name) AS names",
	'--client=8', '--transactions=1');
is($node->sql('SELECT count(*), count(DISTINCT (name, worker)), count(DISTINCT worker), max(worker) FROM claims'),
	'48|24|24|25', 'concurrent claims, two for each name, give each name its own ID');

$hq->set_clock(60);
like(findings($node), qr/^warning\|.* seconds behind the coordinator's$/, 'a clock that is behind is reported');
$hq->set_clock(-60);
like(findings($node), qr/^warning\|.* seconds ahead of the coordinator's$/, 'and one that is ahead');
$hq->set_clock(0);

$node->backup('backup');
my $copy = copy_of($node, 'backup', 'copy', has_streaming => 1);
my $held = qr/worker ID 1 is held by another server: node "original"/;
like(findings($copy), qr/^warning\|$held/, 'a standby with its primary\'s worker ID is warned');
is($copy->sql("SELECT idgen_claim_worker('spare')"), 26, 'a standby can claim its own');
$copy->promote;
like(findings($copy), qr/^error\|$held/, 'running beside its original with that ID is an error');
is(findings($node), '', 'but not of the original');

my (undef, $worker, $warning) = $copy->psql('postgres', "SELECT idgen_claim_worker('original')");
like("$worker $warning", qr/^1 .*WARNING: .* last claimed by another server/, 'taking over a name draws a warning');
is(findings($copy), '', 'the name has then moved');
like(findings($node), qr/^error\|$held/, 'and the old server is the one at fault');

$hq->stop('immediate');
like(findings($node), qr/^error\|could not connect to coordinator "hq"/, 'an unreachable coordinator is reported');

done_testing();
