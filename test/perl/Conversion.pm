# What the tests of the conversions share. The locked conversion is plain ALTER TABLE,
# so its result is what the online one must equal.

package Conversion;

use strict;
use warnings;

use Carp;
use Exporter 'import';
use PostgreSQL::Test::Utils qw(run_command);

our @EXPORT_OK = qw(schema_of rows_of damage_in result_of steps_of online_line locked_line cancel_line up_to gexec);

# The lines of a schema dump.
sub schema_of
{
	my ($node, $db) = @_;
	my ($dump, $errors) = run_command([ 'pg_dump', '--schema-only', $node->connstr($db) ]);

	croak "pg_dump failed: $errors" if $errors ne '';
	return [ grep { !/^(--|\\(un)?restrict |$)/ } split /\n/, $dump ];
}

# A checksum of each table, whatever the order of its rows.
sub rows_of
{
	my ($node, $db) = @_;

	return $node->sql(q{
		SELECT format('SELECT %L, count(*), sum(hashtext(t::text)) FROM ONLY %1$s AS t', oid::regclass)
		FROM pg_class WHERE relkind = 'r' AND oid >= 16384 AND relname !~ '^(idgen|sequencer)_' ORDER BY oid::regclass::text \gexec
	}, db => $db);
}

# What amcheck finds, and what a conversion has left behind or misnamed; '' if all is well.
sub damage_in
{
	my ($node, $db) = @_;

	return $node->sql(q{
		BEGIN;
		CREATE EXTENSION amcheck;
		SELECT oid::regclass, msg FROM (SELECT oid FROM pg_class WHERE relkind IN ('r', 't') AND oid >= 16384 OFFSET 0) AS heaps,
			verify_heapam(oid, check_toast => true);
		SELECT FROM pg_class WHERE CASE WHEN relkind = 'i' AND relam = 403 AND oid >= 16384
			THEN bt_index_parent_check(oid, heapallindexed => true, rootdescend => false) IS NULL END;
		SELECT relname FROM pg_class WHERE relnamespace = 'pg_toast'::regnamespace AND relname LIKE 'idgen%';
		SELECT tgname FROM pg_trigger WHERE tgname LIKE 'idgen_shadow%';
		SELECT t.relname FROM pg_class AS c JOIN pg_class AS t ON t.oid = c.reltoastrelid WHERE t.relname <> 'pg_toast_' || c.oid;
		ROLLBACK}, db => $db);
}

# All three, to compare with is_deeply.
sub result_of
{
	my @where = @_;
	return { schema => schema_of(@where), rows => rows_of(@where), damage => damage_in(@where) };
}

sub online_line
{
	my ($arguments) = @_;
	return "SELECT statement FROM snowflake_convert_online($arguments) ORDER BY step";
}

sub locked_line
{
	my ($arguments) = @_;
	return "SELECT count(*) FROM snowflake_convert($arguments, dry_run => false)";
}

sub cancel_line
{
	my ($arguments) = @_;
	return "SELECT statement FROM snowflake_convert_cancel($arguments) ORDER BY step";
}

# The same line, ending with the first step of that phase.
sub up_to
{
	my ($line, $phase) = @_;
	my ($call) = $line =~ /FROM (.*) ORDER BY step/s;

	return "WITH steps AS MATERIALIZED (SELECT * FROM $call) SELECT statement FROM steps"
	  . " WHERE step <= (SELECT min(step) FROM steps WHERE phase = '$phase') ORDER BY step";
}

sub steps_of
{
	my ($node, $line, %where) = @_;
	return split /\n/, $node->sql($line, %where);
}

# Runs the statements that a query returns. Returns the first error, or ''.
sub gexec
{
	my ($node, $line, %where) = @_;
	return $node->error_of("$line \\gexec", %where);
}

1;
