-- A new partition is as protected and as replicable as its table, and the check names one that is not.
SET client_min_messages = warning;
CREATE SCHEMA guarded AUTHORIZATION pg_database_owner;
SET search_path = guarded, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
-- A role that is no superuser, and that whoever runs this test can take.
SET ROLE pg_database_owner;

ALTER DEFAULT PRIVILEGES IN SCHEMA guarded GRANT SELECT, TRUNCATE ON TABLES TO PUBLIC;
CREATE TABLE notes (gone int, id bigint NOT NULL DEFAULT snowflake_generate(), tenant text NOT NULL) PARTITION BY RANGE (id);
ALTER TABLE notes DROP gone, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON notes USING (tenant = current_setting('app.tenant')) WITH CHECK (true);
SET app.tenant = 'ann';
REVOKE TRUNCATE ON notes FROM PUBLIC;
CREATE UNIQUE INDEX notes_identity ON notes (tenant, id);
ALTER TABLE notes REPLICA IDENTITY USING INDEX notes_identity;
CREATE VIEW protection AS
	SELECT relname, relrowsecurity, relforcerowsecurity, relreplident,
		(SELECT indexrelid::regclass FROM pg_index WHERE indrelid = pg_class.oid AND indisreplident)
	FROM pg_class WHERE relnamespace = 'guarded'::regnamespace AND relkind = 'r' ORDER BY 1;

SELECT idgen_create_partitions('notes', '2025-01-01', '2025-02-01', '1 month');
TABLE protection;
SELECT has_table_privilege('public', 'notes_p2025_01', 'SELECT'), has_table_privilege('public', 'notes_p2025_01', 'TRUNCATE');

-- The partition shows what the table shows, also after a policy has changed, and takes rows only through the table.
INSERT INTO notes SELECT snowflake_min('2025-01-15', 'default'), unnest('{ann, bob}'::text[]);
SELECT tenant FROM notes_p2025_01;
CREATE POLICY evicted ON notes AS RESTRICTIVE USING (false);
SELECT count(*) FROM notes_p2025_01;
DROP POLICY evicted ON notes;
INSERT INTO notes_p2025_01 VALUES (snowflake_min('2025-01-16', 'default'), 'bob');

-- Partitions made in another way are named once at any depth, and the hints mend them.
CREATE TABLE notes_rest PARTITION OF notes DEFAULT PARTITION BY HASH (tenant);
CREATE TABLE notes_rest_all PARTITION OF notes_rest FOR VALUES WITH (MODULUS 1, REMAINDER 0);
INSERT INTO notes VALUES (1, 'bob'), (2, 'ann');
CREATE TABLE notes_later PARTITION OF notes FOR VALUES FROM (snowflake_min('2026-01-01', 'default')) TO (snowflake_min('2026-02-01', 'default'))
	PARTITION BY RANGE (id);
ALTER TABLE notes_later ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
REVOKE TRUNCATE ON notes_later FROM PUBLIC;
CREATE TABLE notes_later_all PARTITION OF notes_later DEFAULT;
REVOKE TRUNCATE ON notes_later_all FROM PUBLIC;
CREATE TABLE plain (id bigint) PARTITION BY RANGE (id);
SELECT idgen_create_partitions('plain', '2025-01-01', '2025-02-01', '1 month', 'default');
ALTER TABLE plain REPLICA IDENTITY FULL;
SELECT idgen_create_partitions('plain', '2025-02-01', '2025-03-01', '1 month', 'default');
CREATE VIEW findings AS SELECT * FROM idgen_check() WHERE subject ~ '^guarded[.].*_';
SELECT severity, subject, problem FROM findings;
DO $$
DECLARE
	hint text;
BEGIN
	FOR hint IN SELECT findings.hint FROM findings LOOP
		EXECUTE hint;
	END LOOP;
END $$;
SELECT count(*) FROM findings;
TABLE protection;
SELECT tenant FROM notes_rest UNION ALL SELECT tenant FROM notes_rest_all;

-- Retention sees the rows that row security hides from the owner.
CREATE TABLE secrets (id uuid PRIMARY KEY DEFAULT uuid_v7()) PARTITION BY RANGE (id);
CREATE TABLE mentions (id uuid REFERENCES secrets);
ALTER TABLE secrets ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY write_only ON secrets FOR INSERT WITH CHECK (true);
SELECT count(*) FROM idgen_create_partitions('secrets', '2022-01-01', '2022-03-01', '1 month');
INSERT INTO secrets VALUES (uuid_v7_min('2022-01-15')), ('017f22e2-79b0-4cc3-98c4-dc0c0c07398f');
INSERT INTO mentions VALUES (uuid_v7_min('2022-01-15'));
\set VERBOSITY sqlstate
SELECT partition FROM idgen_drop_partitions('secrets', '2022-02-01', dry_run => false);
\set VERBOSITY terse
DELETE FROM mentions;
SELECT partition FROM idgen_drop_partitions('secrets', now(), dry_run => false);
SELECT * FROM protection WHERE relname ~ 'secrets';

RESET ROLE;
DROP SCHEMA guarded CASCADE;
