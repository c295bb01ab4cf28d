-- A new partition is as protected and as replicable as its table, and the check names one that is not.
SET client_min_messages = warning;
CREATE ROLE regress_idgen_landlord;
CREATE ROLE regress_idgen_lodger;
CREATE ROLE regress_idgen_stranger;
CREATE SCHEMA guarded AUTHORIZATION regress_idgen_landlord;
GRANT USAGE ON SCHEMA guarded TO PUBLIC;
SET search_path = guarded, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
SET ROLE regress_idgen_landlord;

ALTER DEFAULT PRIVILEGES IN SCHEMA guarded GRANT SELECT, INSERT, TRUNCATE ON TABLES TO regress_idgen_lodger, regress_idgen_stranger;
CREATE TABLE notes (gone int, id bigint NOT NULL DEFAULT snowflake_generate(), tenant name NOT NULL) PARTITION BY RANGE (id);
ALTER TABLE notes DROP gone, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON notes USING (tenant = current_user) WITH CHECK (true);
REVOKE ALL ON notes FROM regress_idgen_stranger;
REVOKE TRUNCATE ON notes FROM regress_idgen_lodger;
CREATE UNIQUE INDEX notes_identity ON notes (tenant, id);
ALTER TABLE notes REPLICA IDENTITY USING INDEX notes_identity;
CREATE VIEW protection AS
	SELECT relname, relrowsecurity, relforcerowsecurity, relreplident,
		(SELECT indexrelid::regclass FROM pg_index WHERE indrelid = pg_class.oid AND indisreplident)
	FROM pg_class WHERE relnamespace = 'guarded'::regnamespace AND relkind = 'r' ORDER BY 1;

SELECT idgen_create_partitions('notes', '2025-01-01', '2025-02-01', '1 month');
TABLE protection;
INSERT INTO notes SELECT snowflake_min('2025-01-15', 'default'), unnest('{regress_idgen_landlord, regress_idgen_lodger, other}'::name[]);

-- Each role sees in the partition what it sees in the table, and writes only through the table.
\set VERBOSITY sqlstate
SELECT tenant FROM notes_p2025_01;
SET ROLE regress_idgen_lodger;
SELECT tenant FROM notes_p2025_01;
INSERT INTO notes_p2025_01 VALUES (snowflake_min('2025-01-16', 'default'), 'other');
TRUNCATE notes_p2025_01;
SET ROLE regress_idgen_stranger;
SELECT tenant FROM notes_p2025_01;
\set VERBOSITY default

-- A policy that changes later holds for the partition too.
SET ROLE regress_idgen_landlord;
CREATE POLICY evicted ON notes AS RESTRICTIVE TO regress_idgen_lodger USING (false);
SET ROLE regress_idgen_lodger;
SELECT count(*) FROM notes_p2025_01;
SET ROLE regress_idgen_landlord;
DROP POLICY evicted ON notes;

-- Partitions made in another way are named at any depth, and the hints mend them.
CREATE TABLE notes_rest PARTITION OF notes DEFAULT PARTITION BY HASH (tenant);
CREATE TABLE notes_rest_all PARTITION OF notes_rest FOR VALUES WITH (MODULUS 1, REMAINDER 0);
INSERT INTO notes VALUES (1, 'other'), (2, 'regress_idgen_lodger');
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
SET ROLE regress_idgen_lodger;
SELECT tenant FROM notes_rest UNION ALL SELECT tenant FROM notes_rest_all;
SET ROLE regress_idgen_landlord;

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
DROP ROLE regress_idgen_landlord, regress_idgen_lodger, regress_idgen_stranger;
