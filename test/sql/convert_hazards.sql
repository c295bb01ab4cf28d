-- idgen_references(), and the hazards that a conversion refuses until they are accepted.
SET client_min_messages = warning;
CREATE SCHEMA hazards;
CREATE SCHEMA tenant;
SET search_path = hazards, public;
\pset format unaligned
\set SHOW_CONTEXT never

-- Columns that hold a key, or seem to
CREATE TABLE users (id serial PRIMARY KEY, parent_id int);
CREATE TABLE issue_statuses (id serial PRIMARY KEY);
CREATE TABLE people (id serial PRIMARY KEY);
CREATE TABLE "Category" (cid serial PRIMARY KEY);
CREATE TABLE profiles (owner int PRIMARY KEY REFERENCES users);
CREATE TABLE photos (profile smallint REFERENCES profiles, user_id int REFERENCES people, abuser_id int, paid int);
CREATE TABLE issues (user_id int, "userId" bigint, assigned_user_id int, user_ids int[], status_id int, person_id int,
	"categoryID" int, cid int, parent_id int, text_user_id text) PARTITION BY LIST (status_id);
CREATE TABLE issues_rest PARTITION OF issues DEFAULT;
CREATE TABLE comments (owner_type text, owner_id int, content_type_id int, object_id bigint);
CREATE TABLE tenant.users (id serial PRIMARY KEY);
CREATE TABLE tenant.issues (user_id int, person_id int);
SELECT * FROM idgen_references('users', 'id');
SELECT key, found.relation, column_name
FROM (VALUES ('issue_statuses', 'id'), ('people', 'id'), ('"Category"', ' CID')) AS keys (key, name),
	idgen_references(key::regclass, name::name) AS found
WHERE reason <> 'polymorphic';
SELECT * FROM idgen_references('users', 'nope');

-- With no rows there is only a warning, so that an old migration replays.
SELECT count(*) > 0 AS passes FROM snowflake_convert('users', 'id');
INSERT INTO users DEFAULT VALUES;
SELECT count(*) FROM snowflake_convert('users', 'id', dry_run => false);
\echo :LAST_ERROR_SQLSTATE
SELECT count(*) FROM snowflake_convert('users', 'id', accept => '{integer_code}');
SELECT count(*) > 0 AS passes FROM snowflake_convert('users', 'id', accept => ARRAY[' Unlinked_Columns']);
SELECT count(*) FROM snowflake_convert('users', 'id', accept => '{unlinked}');
SELECT count(*) FROM snowflake_convert('users', 'id', accept => '{NULL}');
ALTER TABLE issues ALTER user_id TYPE bigint, ALTER assigned_user_id TYPE bigint, ALTER user_ids TYPE bigint[];
ALTER TABLE comments ALTER owner_id TYPE bigint;
ALTER TABLE users ALTER parent_id TYPE bigint;
SELECT count(*) > 0 AS passes FROM snowflake_convert('users', 'id');

-- As in MusicBrainz: named like a column that has a foreign key.
CREATE TABLE releases (id serial PRIMARY KEY);
CREATE TABLE covers (id int REFERENCES releases, release int REFERENCES releases);
CREATE TABLE pending (id int, release int);
SELECT * FROM idgen_references('releases', 'id') WHERE reason <> 'polymorphic';
DROP TABLE releases, covers, pending;

-- Code that names a column to widen
CREATE TABLE accounts (id serial PRIMARY KEY, changed timestamptz);
CREATE FUNCTION me() RETURNS integer LANGUAGE sql AS 'SELECT 1';
CREATE TABLE notes (account int DEFAULT me() REFERENCES accounts);
CREATE VIEW numbers AS SELECT id AS number FROM accounts;
INSERT INTO accounts DEFAULT VALUES;
CREATE POLICY mine ON notes USING (account = current_setting('app.account')::integer);
CREATE FUNCTION serialize() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1, NEW.id); RETURN NEW; END';
CREATE FUNCTION archive() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO history SELECT NEW.*; RETURN NEW; END';
CREATE FUNCTION generic() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE FUNCTION top() RETURNS int LANGUAGE sql AS 'SELECT max(number) FROM numbers';
CREATE TRIGGER serialize BEFORE INSERT ON accounts FOR EACH ROW EXECUTE FUNCTION serialize();
CREATE TRIGGER archive AFTER INSERT ON accounts FOR EACH ROW EXECUTE FUNCTION archive();
CREATE TRIGGER generic BEFORE INSERT ON notes FOR EACH ROW EXECUTE FUNCTION generic('account');
-- These do not count.
CREATE POLICY recent ON notes USING (account > 5);
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.changed := now(); RETURN NEW; END';
CREATE FUNCTION how_many() RETURNS int LANGUAGE sql AS 'SELECT count(*) FROM accounts';
CREATE TRIGGER touch BEFORE UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION touch();
SELECT count(*) FROM snowflake_convert('accounts', 'id');
SELECT count(*) > 0 AS passes FROM snowflake_convert('accounts', 'id', accept => '{integer_code}');

-- For a key that is wide already, only code that speaks of integers or currval() counts.
CREATE TABLE logged (id bigserial);
INSERT INTO logged DEFAULT VALUES;
CREATE FUNCTION first_logged() RETURNS bigint LANGUAGE sql AS 'SELECT min(id) FROM logged';
SELECT count(*) > 0 AS passes FROM snowflake_convert('logged', 'id');
CREATE FUNCTION last_logged() RETURNS int LANGUAGE sql AS 'SELECT max(id) FROM logged';
CREATE FUNCTION log() RETURNS bigint LANGUAGE sql AS $$INSERT INTO logged DEFAULT VALUES; SELECT currval('logged_id_seq')$$;
SELECT count(*) FROM snowflake_convert('logged', 'id');

-- Django's models of 32 bits: any narrow key, and its own whatever their type.
DROP TABLE tenant.issues;
CREATE TABLE tenant.django_migrations ();
CREATE TABLE tenant.auth_user (id bigserial);
CREATE TABLE tenant.shop_order (id bigserial);
INSERT INTO tenant.auth_user DEFAULT VALUES;
SELECT count(*) FROM snowflake_convert_schema('tenant', online => false);

-- Old keys that would read as times
CREATE TABLE old (id bigserial);
INSERT INTO old DEFAULT VALUES;
SELECT count(*) FROM snowflake_convert('old', 'id', 'discord');
SELECT count(*) > 0 AS passes FROM snowflake_convert('old', 'id', 'discord', accept => '{old_key_times}');
SELECT count(*) > 0 AS passes FROM snowflake_convert('old', 'id', 'js53');
INSERT INTO old VALUES (2::numeric ^ 40);
SELECT count(*) FROM snowflake_convert('old', 'id', 'js53');
SELECT count(*) > 0 AS passes FROM snowflake_convert('old', 'id', dry_run => false);
SELECT count(*) AS with_a_time FROM old WHERE snowflake_time(id) IS NOT NULL;

DROP SCHEMA hazards, tenant CASCADE;
