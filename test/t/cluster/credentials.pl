
# idgen connects for a foreign server's owner exactly when dblink would. Each
# case asks both.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $password = q{it's a \ secret host=x};
my $literal = "'" . ($password =~ s/'/''/gr) . "'";

my $node = IdgenNode->create('main', conf => 'idgen.coordinator = hq');
my $address = sprintf "host '%s', port '%s'", $node->host, $node->port;
$node->sql(
	"CREATE ROLE owner LOGIN; CREATE ROLE trusted LOGIN; CREATE ROLE courier LOGIN PASSWORD $literal;
	 CREATE EXTENSION dblink; CREATE EXTENSION postgres_fdw;
	 GRANT USAGE ON FOREIGN DATA WRAPPER dblink_fdw, postgres_fdw TO PUBLIC");

# The server's own user knows the password too, in each way that libpq offers.
my $passfile = $node->basedir . '/passfile';
append_to_file($passfile, '*:*:*:courier:' . ($password =~ s/\\/\\\\/gr) . "\n");
chmod 0600, $passfile;
my $rules = slurp_file($node->data_dir . '/pg_hba.conf');
unlink $node->data_dir . '/pg_hba.conf';
$node->append_conf('pg_hba.conf', "local all courier scram-sha-256\n$rules");
{
	local $ENV{PGPASSFILE} = $passfile;
	$node->restart;
}

my $superuser = $node->sql('SELECT current_user');
my $courier = "user 'courier', password $literal";

# "owner" makes the server and a mapping, then runs "then".
sub connects
{
	my ($expected, $name, %case) = @_;
	my %owner = (user => $case{owner} // 'owner');
	my $server = join ', ', $address, $case{server} // "dbname 'postgres'";

	local $ENV{PGPASSWORD} = $password;
	$node->sql('DROP SERVER IF EXISTS hq CASCADE');
	$node->sql(
		"CREATE SERVER hq FOREIGN DATA WRAPPER @{[ $case{wrapper} // 'dblink_fdw' ]} OPTIONS ($server);
		 CREATE USER MAPPING FOR @{[ $case{for} // 'CURRENT_USER' ]} SERVER hq OPTIONS ($case{mapping});
		 @{[ $case{then} // '' ]}", %owner);

	my $dblink = $node->error_of("SELECT dblink_connect('hq')", %owner) ? 'no' : 'yes';
	my $error = $node->error_of('SELECT idgen_poll_coordinator()', %owner);
	my $idgen = $error =~ /08001: could not connect/ ? 'no' : $error || 'yes';

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is("dblink $dblink, idgen $idgen", "dblink $expected, idgen $expected", $name);
	return;
}

connects('yes', 'a password with quotes and spaces', mapping => $courier);
connects('yes', 'a mapping for PUBLIC', mapping => $courier, for => 'PUBLIC');
connects('yes', 'a postgres_fdw server with options of its own',
	wrapper => 'postgres_fdw', server => "dbname 'postgres', fetch_size '10'", mapping => $courier);
connects('yes', 'a superuser without a password', owner => $superuser, mapping => "user 'trusted'");
connects('yes', 'a superuser with the password file', owner => $superuser, mapping => "user 'courier'");

connects('no', 'no password', mapping => "user 'trusted'");
connects('no', 'a password that is not asked for', mapping => "user 'trusted', password 'x'");
connects('no', 'the password file', mapping => "user 'courier'");
connects('no', 'an empty password', mapping => "user 'courier', password ''");
connects('no', 'a password file named by the owner',
	server => "dbname 'postgres', passfile '$passfile'", mapping => "user 'courier'");
connects('no', 'only another role\'s mapping', mapping => $courier, for => 'trusted');
connects('no', 'an owner without USAGE', mapping => $courier, then => 'REVOKE USAGE ON FOREIGN SERVER hq FROM owner');
connects('no', 'a connection string as dbname', server => "dbname 'dbname=postgres'", mapping => $courier);

if ($node->major >= 18)
{
	my %pass_through = (wrapper => 'postgres_fdw', server => "dbname 'postgres', use_scram_passthrough 'true'");

	connects('yes', 'the caller\'s SCRAM keys', %pass_through, owner => 'courier', mapping => "user 'courier'");
	connects('no', 'but not where they are not asked for', %pass_through, owner => 'courier', mapping => "user 'trusted'");
	connects('no', 'even if the owner allows that', %pass_through,
		server => "$pass_through{server}, require_auth 'none'", owner => 'courier', mapping => "user 'trusted'");
	connects('no', 'nor for a caller that has none', %pass_through, mapping => "user 'courier'");
}

connects('yes', 'a server that does not depend on dblink', wrapper => 'postgres_fdw', mapping => $courier);
$node->sql('DROP EXTENSION dblink');
is($node->error_of('SELECT idgen_poll_coordinator()', user => 'owner'), '', 'connects without dblink');

$node->sql(
	"ALTER SERVER hq OPTIONS (SET host '@{[ $node->host ]},@{[ $node->host ]}');
	 ALTER USER MAPPING FOR owner SERVER hq OPTIONS (SET user 'trusted')");
like($node->error_of('SELECT idgen_poll_coordinator()', user => 'owner'),
	qr/08001: .*does not request a password/s, 'each of several hosts must ask for the password');

done_testing();
