
# Runs each client program as an application would: over TCP, as the
# unprivileged owner of a database of its own.
#
# A program prints a line for each check, with tabs between its name, what the
# driver gave, and what it should have. It finds in OWN_SCHEMA_SQL the manual's
# statements that install idgen in a schema of its own.

use strict;
use warnings;

use IdgenNode;
use IPC::Run;
use Manual qw(code_blocks);
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my @clients = (
	[ node => 'node', 'node_postgres.js' ],
	[ drizzle => 'node', 'with_drizzle.js' ],
	[ prisma => 'node', 'with_prisma.js' ],
	[ typeorm => 'node', 'with_typeorm.js' ],
	[ sequelize => 'node', 'with_sequelize.js' ],
	[ knex => 'node', 'with_knex.js' ],
	[ application_ids => 'node', 'application_ids.js' ],
	[ psycopg => '/usr/bin/python3', 'with_psycopg.py' ],
	[ sqlalchemy => '/usr/bin/python3', 'with_sqlalchemy.py' ],
	[ alembic => '/usr/bin/python3', 'with_alembic.py' ],
	[ django => '/usr/bin/python3', 'with_django.py' ],
	[ rails => '/usr/bin/ruby', 'active_record.rb' ],
	[ convert_django => '/usr/bin/python3', 'convert_django.py' ],
	[ convert_rails => '/usr/bin/ruby', 'convert_rails.rb' ],
	[ jdbc => 'java', 'Jdbc.java' ],
	[ hibernate => 'java', 'HibernateBlocks.java' ]);

local ($ENV{OWN_SCHEMA_SQL}) = code_blocks('own-schema', 'sql');

my $node = IdgenNode->create('clients', conf => "listen_addresses = '127.0.0.1'\nidgen.worker_id = 7");
my $password = $node->sql('SELECT gen_random_uuid()');

# Other users of this machine can reach the port.
unlink $node->data_dir . '/pg_hba.conf';
$node->append_conf('pg_hba.conf', "local all all trust\nhost all app 127.0.0.1/32 scram-sha-256");
$node->reload_and_wait;
$node->sql("CREATE ROLE app LOGIN PASSWORD '$password'");

for my $client (@clients)
{
	my ($name, $interpreter, $program) = @$client;
	my ($output, $errors);

	$node->sql("CREATE DATABASE $name OWNER app");
	$node->sql("ALTER DATABASE $name SET idgen.worker_id = -1") if $name eq 'application_ids';
	local @ENV{qw(PGHOST PGPORT PGDATABASE PGUSER PGPASSWORD)} = ('127.0.0.1', $node->port, $name, 'app', $password);
	my $finished = IPC::Run::run([ $interpreter, "test/clients/$program" ], '>', \$output, '2>', \$errors);

	for my $line (split /\n/, $output)
	{
		my ($check, $actual, $expected) = split /\t/, $line, 3;
		is($actual, $expected // 'a line of three fields', "$name: $check");
	}
	ok($finished && $output ne '', "$name: runs to its end");
	is($errors, '', "$name: warns of nothing");
}

# The manual recommends only what has just run. Spaces and line breaks may differ.
my $programs = join '', map { slurp_file($_) =~ s/\s//gr } glob 'test/clients/*.{js,py,rb,java}';
my @examples = map { code_blocks($_, 'js|prisma|python|ruby|java') } qw(orms several-servers);

cmp_ok(scalar @examples, '>', 5, "the manual's examples are found");
for my $paragraph (map { split /\n\n+/ } @examples)
{
	my ($first_line) = $paragraph =~ /(\S.*)/;
	ok(index($programs, $paragraph =~ s/\s//gr) >= 0, "a program has the manual's $first_line");
}

done_testing();
