-- Rows in the default partition move to a new partition.
SET client_min_messages = warning;
CREATE SCHEMA moving AUTHORIZATION pg_database_owner;
SET search_path = moving, public;
SET TimeZone = 'UTC';
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
-- A role that is no superuser, and that whoever runs this test can take.
SET ROLE pg_database_owner;

CREATE FUNCTION on_day(day int) RETURNS bigint RETURN snowflake_min(make_timestamptz(2025, 1, day, 0, 0, 0), 'default');
CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	RAISE WARNING 'trigger % fired', TG_NAME;
	RETURN NULL;
END $$;

-- The default partition has its columns in another order.
CREATE TABLE users (id int PRIMARY KEY);
INSERT INTO users VALUES (1);
CREATE TABLE events (
	id bigint PRIMARY KEY DEFAULT snowflake_generate(), dropped int, "Odd %s" text,
	user_id int REFERENCES users DEFERRABLE INITIALLY DEFERRED, n int GENERATED ALWAYS AS IDENTITY,
	size int NOT NULL GENERATED ALWAYS AS (length("Odd %s")) STORED) PARTITION BY RANGE (id);
ALTER TABLE events DROP dropped;
CREATE TABLE events_rest (size int NOT NULL GENERATED ALWAYS AS (length("Odd %s")) STORED, n int NOT NULL, user_id int, "Odd %s" text,
	id bigint NOT NULL);
ALTER TABLE events ATTACH PARTITION events_rest DEFAULT;
INSERT INTO events (id, "Odd %s", user_id)
SELECT on_day(day) + offset_id, (SELECT string_agg(md5(k::text), '') FROM generate_series(1, day * 100) AS k), 1
FROM generate_series(2, 5) AS day, generate_series(-1, 0) AS offset_id;
CREATE TABLE before AS TABLE events;
CREATE VIEW placed AS SELECT tableoid::regclass::text, count(*) FROM events GROUP BY 1 ORDER BY 1;
CREATE VIEW differences AS SELECT count(*) FROM ((TABLE before EXCEPT ALL TABLE events) UNION ALL (TABLE events EXCEPT ALL TABLE before)) AS rows;

-- Row security hides no row from the move.
ALTER TABLE events ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE events_rest ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
SELECT idgen_create_partitions('events', '2025-01-02', '2025-01-03', '1 day');
SELECT relname, relforcerowsecurity FROM pg_class WHERE oid IN ('events_rest'::regclass, 'events_p2025_01_02'::regclass) ORDER BY 1;
ALTER TABLE events DISABLE ROW LEVEL SECURITY;
ALTER TABLE events_rest DISABLE ROW LEVEL SECURITY;
TABLE placed;
TABLE differences;

-- No trigger fires, and each is left as it was.
CREATE TRIGGER on_row BEFORE INSERT OR DELETE ON events_rest FOR EACH ROW EXECUTE FUNCTION shout();
CREATE TRIGGER on_statement AFTER INSERT OR DELETE ON events EXECUTE FUNCTION shout();
CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR DELETE ON events_rest INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION shout();
CREATE TRIGGER always AFTER DELETE ON events_rest EXECUTE FUNCTION shout();
CREATE TRIGGER disabled AFTER DELETE ON events_rest FOR EACH ROW EXECUTE FUNCTION shout();
ALTER TABLE events_rest ENABLE ALWAYS TRIGGER always, DISABLE TRIGGER disabled;
SELECT snowflake_create_partitions('events', '2025-01-02', '2025-01-04', '1 day');
TABLE placed;
TABLE differences;
SELECT tgrelid::regclass::text, tgname, tgenabled FROM pg_trigger
WHERE tgfoid = 'shout'::regproc AND tgrelid = 'events_rest'::regclass ORDER BY 1, 2;
SELECT count(*) FROM pg_class WHERE relname ~ '_moving';
DROP TRIGGER on_row ON events_rest;
DROP TRIGGER on_statement ON events;
DROP TRIGGER at_commit ON events_rest;

-- A deferred foreign key is still deferred afterwards.
BEGIN;
SELECT idgen_create_partitions('events', '2025-01-04', '2025-01-05', '1 day');
INSERT INTO events (id, "Odd %s", user_id) VALUES (on_day(4) + 1, '', 2);
ROLLBACK;

-- Refusals change nothing.
CREATE TABLE tags (event_id bigint REFERENCES events ON DELETE CASCADE);
INSERT INTO tags SELECT id FROM events;
SELECT idgen_create_partitions('events', '2024-12-31', '2025-01-06', '1 day');
\echo :LAST_ERROR_SQLSTATE
SELECT count(*) FROM tags;
SELECT idgen_create_partitions('events', '2025-01-06', '2025-01-07', '1 day');
DROP TABLE tags;
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT idgen_create_partitions('events', '2025-01-04', '2025-01-05', '1 day');
ROLLBACK;
TABLE placed;
TABLE differences;

-- A key of a domain, a default partition that has partitions, and a temporary table
CREATE DOMAIN uuid_key AS uuid;
CREATE TABLE nested (id uuid_key, kind int) PARTITION BY RANGE (id);
CREATE TABLE nested_rest PARTITION OF nested DEFAULT PARTITION BY LIST (kind);
CREATE TABLE nested_rest_1 PARTITION OF nested_rest FOR VALUES IN (1);
CREATE TABLE nested_rest_2 PARTITION OF nested_rest DEFAULT;
INSERT INTO nested VALUES (uuid_v7_min('2025-01-01'), 1), (uuid_v7_max('2025-01-01 23:59:59.999'), 2), (uuid_v7_min('2025-01-02'), 1), (NULL, 2);
SELECT idgen_create_partitions('nested', '2025-01-01', '2025-01-02', '1 day');
SELECT tableoid::regclass, kind FROM nested ORDER BY id;
CREATE TEMP TABLE uuids (id uuid) PARTITION BY RANGE (id);
CREATE TEMP TABLE uuids_rest PARTITION OF uuids DEFAULT;
INSERT INTO uuids VALUES (uuid_v7('2025-01-01')), (uuid_v7('2025-02-01'));
SELECT idgen_create_partitions('uuids', '2025-01-01', '2025-01-02', '1 month');
SELECT tableoid::regclass FROM uuids ORDER BY id;
DROP TABLE uuids;

RESET ROLE;
DROP SCHEMA moving CASCADE;
