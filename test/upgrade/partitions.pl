
# Partitions that a release made go on working, and the check names what they lack.

use strict;
use warnings;

use IdgenNode;
use PostgreSQL::Test::Utils qw(system_or_bail);
use Release qw(@RELEASES install_old install_new);
use Test::More;

for my $version (@RELEASES)
{
	install_old($version);
	my $node = IdgenNode->create("main_$version", conf => 'timezone = UTC');
	$node->sql(
		"CREATE ROLE clerk LOGIN;
		 ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO clerk;
		 CREATE TABLE events (id bigint DEFAULT snowflake_generate(), tenant name) PARTITION BY RANGE (id);
		 ALTER TABLE events ENABLE ROW LEVEL SECURITY, REPLICA IDENTITY FULL;
		 CREATE POLICY own_rows ON events USING (tenant = current_user);
		 SELECT snowflake_create_partitions('events', '-infinity', '2024-12-01', '1 month');
		 INSERT INTO events VALUES (1, 'other'), (2, 'clerk'), (snowflake_min('2024-11-15', 'default'), 'other')");
	my $has_uuids = $version ne '1.0';
	$node->sql(
		"CREATE TABLE visits (id uuid DEFAULT uuid_v7()) PARTITION BY RANGE (id);
		 SELECT idgen_create_partitions('visits', '2025-01-01', '2025-02-01', '1 month');
		 INSERT INTO visits VALUES (uuid_v7('2025-01-15'))") if $has_uuids;
	my $spans = $node->sql("SELECT * FROM snowflake_partitions('events')");

	$node->stop;
	install_new();
	$node->start;
	$node->sql('ALTER EXTENSION idgen UPDATE');
	is($node->sql("SELECT * FROM snowflake_partitions('events')"), $spans, "$version: the partitions span what they did");

	my $findings = "FROM idgen_check() WHERE subject ~ 'events_p'";
	is($node->sql("SELECT count(DISTINCT subject), count(*) $findings"), '3|6', "$version: each lacks row security and a replica identity");
	$node->sql($node->sql("SELECT hint $findings"));
	is($node->sql("SELECT count(*) $findings"), 0, "$version: the hints mend that");
	is($node->sql('SELECT tenant FROM events_p2024_09', user => 'clerk'), 'clerk', "$version: and a tenant sees only its own rows");

	my $dump = $node->basedir . '/dump.sql';
	system_or_bail('pg_dump', '--file', $dump, $node->connstr('postgres'));
	$node->sql("CREATE DATABASE restored;\n\\c restored\n\\i $dump");
	is($node->sql('SELECT tenant FROM events_p2024_09', user => 'clerk', db => 'restored'), 'clerk', "$version: also from a dump");

	$node->sql("BEGIN; ALTER TABLE events ALTER id SET DEFAULT snowflake_generate('tsid');
		SELECT idgen_drop_partitions('events', '2024-11-20', dry_run => false);
		ALTER TABLE events ALTER id SET DEFAULT snowflake_generate(); COMMIT");
	is($node->sql('SELECT count(*) FROM events'), 3, "$version: another layout expires nothing");
	is( $node->sql("SELECT partition FROM idgen_drop_partitions('events', '2024-12-01', dry_run => false)"),
		"public.events_p2024_10\npublic.events_p2024_11",
		"$version: their own expires all but the serial keys");

	if ($has_uuids)
	{
		is( $node->sql("SELECT idgen_create_partitions('visits', '2024-12-01', '2025-03-01', '1 month')"),
			"visits_p2024_12\nvisits_p2025_02",
			"$version: partitions of UUIDs get neighbours");
		is($node->error_of("INSERT INTO visits VALUES (idgen_ulid_min('2025-01-01'))"), '', "$version: which leave no gap");
		is($node->sql("SELECT count(*) FROM idgen_drop_partitions('visits', '2025-02-01', dry_run => false)"), 2, "$version: and they expire");
	}
	$node->stop;
}

done_testing();
