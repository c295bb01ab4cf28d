-- snowflake_convert_online(), idgen_widen() and snowflake_convert_cancel(), as a role that is no superuser.
CREATE ROLE online_owner;
CREATE ROLE online_other;
CREATE SCHEMA online AUTHORIZATION online_owner;
GRANT USAGE ON SCHEMA online TO online_other;
SET search_path = online, public;
SET ROLE online_owner;
\pset format unaligned
\set SHOW_CONTEXT never
\set ECHO none
CREATE VIEW shadows AS
SELECT relname, has_trigger, is_current, is_live, is_verified
FROM pg_class, idgen_shadow_state(oid) WHERE relnamespace = 'online'::regnamespace AND relkind = 'r' AND idgen_shadow_of(oid) IS NOT NULL
ORDER BY 1;
CREATE FUNCTION types() RETURNS text LANGUAGE sql AS $$
	SELECT string_agg(format('%s.%s %s', relname, attname, atttypid::regtype), ', ' ORDER BY relname, attnum)
	FROM pg_class JOIN pg_attribute ON attrelid = oid
	WHERE relnamespace = 'online'::regnamespace AND relkind = 'r' AND attnum > 0 AND NOT attisdropped $$;

\echo -- The steps. Referring tables come first.
CREATE TABLE users (id serial PRIMARY KEY, age int, score int);
CREATE TABLE orders (user_id int REFERENCES users);
INSERT INTO users (age, score) SELECT n, -n FROM generate_series(1, 1000) AS n;
INSERT INTO orders SELECT id FROM users;
CREATE TEMP TABLE plan AS SELECT *, 'users'::regclass::oid AS oid_before FROM snowflake_convert_online('users', 'id', batch_size => 300);
SELECT step, phase, statement FROM plan ORDER BY step;

\echo -- None runs before its time, or inside a transaction block.
SELECT statement FROM plan WHERE step IN (2, 5, 13) ORDER BY step \gexec
BEGIN;
SELECT statement FROM plan WHERE step = 1 \gexec
ROLLBACK;

\echo -- Only those that remain are returned, and each may be repeated.
SELECT statement FROM plan, generate_series(1, 2) WHERE step <= 4 ORDER BY step \gexec
TABLE shadows;
SELECT string_agg(phase, ' ' ORDER BY step) FROM snowflake_convert_online('users', 'id');

\echo -- The check reports a shadow, and cancel finds it under a new name.
ALTER TABLE orders RENAME TO renamed;
SELECT * FROM idgen_check_shadows();
SELECT statement FROM snowflake_convert_cancel('users', 'id') \gexec
ALTER TABLE renamed RENAME TO orders;
TABLE shadows;
SELECT * FROM snowflake_convert_cancel('users', 'id');

\echo -- An interruption after a swap leaves the statistics to do.
SELECT statement FROM plan WHERE step <= 5 ORDER BY step \gexec
SELECT string_agg(phase, ' ' ORDER BY step) FROM snowflake_convert_online('users', 'id');
SELECT statement FROM snowflake_convert_online('users', 'id') ORDER BY step \gexec
SELECT types(), 'users'::regclass = (SELECT oid_before FROM plan LIMIT 1) AS same_oid;
SELECT tablename, attname FROM pg_stats WHERE schemaname = 'online' AND attname LIKE '%id' ORDER BY 1;
SELECT * FROM snowflake_convert_online('users', 'id');
TABLE shadows;

\echo -- Columns keep their places, and the foreign key holds.
INSERT INTO users VALUES (DEFAULT, 25, 7) RETURNING id > 2 ^ 52 AS is_snowflake, age, score;
SELECT convalidated FROM pg_constraint WHERE conrelid = 'orders'::regclass;
INSERT INTO orders VALUES (-1);
DROP TABLE users, orders;

\echo -- idgen_widen() leaves the default, and takes any integer column, whatever the isolation level.
SET default_transaction_isolation = serializable;
CREATE TABLE things (id serial PRIMARY KEY, size smallint, name text);
INSERT INTO things (size) VALUES (-5), (NULL);
SELECT statement FROM idgen_widen('things', 'id') ORDER BY step \gexec
SELECT statement FROM idgen_widen('things', 'size') ORDER BY step \gexec
RESET default_transaction_isolation;
SELECT setval('things_id_seq', 2147483647);
INSERT INTO things (size) VALUES (100000);
SELECT id, size FROM things ORDER BY id;
SELECT * FROM idgen_widen('things', 'id');
SELECT phase FROM snowflake_convert_online('things', 'id');
SELECT * FROM idgen_widen('things', 'name');
SELECT * FROM idgen_widen('things', 'id', 0);
SELECT * FROM snowflake_convert_online('things', 'id', NULL);
DROP TABLE things;

\echo -- The tables of a schema each get one shadow, for all their columns.
CREATE TABLE teams (id serial PRIMARY KEY, owner_id int);
CREATE TABLE members (id int GENERATED ALWAYS AS IDENTITY, team_id int REFERENCES teams);
INSERT INTO teams (owner_id) VALUES (7);
INSERT INTO members (team_id) VALUES (1);
SELECT string_agg(phase, ' ' ORDER BY step) FROM snowflake_convert_schema('online');
SELECT statement FROM snowflake_convert_schema('online') ORDER BY step \gexec
SELECT types(), * FROM teams JOIN members ON team_id = teams.id;
SELECT * FROM snowflake_convert_schema('online');
DROP TABLE teams, members;

\echo -- A partition that is made meanwhile gets a shadow too, and keeps its foreign key.
CREATE TABLE users (id serial PRIMARY KEY);
CREATE TABLE events (user_id int REFERENCES users, n int) PARTITION BY LIST (n);
CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
INSERT INTO users DEFAULT VALUES;
SELECT statement FROM idgen_widen('users', 'id') WHERE step <= 4 ORDER BY step \gexec
CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2);
INSERT INTO events VALUES (1, 1), (1, 2);
CALL idgen_widen_step('swap', '{events}', '{user_id}', 1);
SELECT statement FROM idgen_widen('users', 'id') ORDER BY step \gexec
SELECT tableoid::regclass, *, pg_typeof(user_id) FROM events ORDER BY n;
INSERT INTO events VALUES (-1, 2);
DROP TABLE users, events;

\echo -- Empty pages cost the map nothing, and a transaction that makes a shadow finds its columns where they are now.
CREATE TABLE sparse (id int, n int, filler char(700) DEFAULT '') WITH (fillfactor = 10);
CREATE INDEX ON sparse (n);
INSERT INTO sparse SELECT n, -n FROM generate_series(1, 500) AS n;
DELETE FROM sparse WHERE id NOT IN (100, 400);
BEGIN;
SELECT id, n FROM sparse;
SELECT idgen_widen_prepare('sparse', '{1}'), idgen_shadow_copy('sparse', 10);
SELECT idgen_widen_index('sparse');
COMMIT;
SELECT pages, pages_copied, pg_relation_size(oid) / current_setting('block_size')::int AS pages_of_map
FROM idgen_shadow_state('sparse'), pg_class WHERE relname = 'idgen_map_' || 'sparse'::regclass::oid;
SELECT statement FROM idgen_widen('sparse', 'id') ORDER BY step \gexec
SET enable_seqscan = off;
SELECT id, n FROM sparse WHERE n < 0 ORDER BY n;
RESET enable_seqscan;
DROP TABLE sparse;

\echo -- A table is in one conversion at a time.
CREATE TABLE two (a int, b int);
SELECT statement FROM idgen_widen('two', 'a') WHERE step = 1 \gexec
SELECT statement FROM idgen_widen('two', 'b') WHERE step = 1 \gexec
SELECT * FROM snowflake_convert_cancel('two', 'b');
DROP TABLE two;
SELECT count(*) AS dropped_with_the_table FROM pg_class WHERE relname ~ '^idgen_(shadow|map|log)_';

\echo -- What is refused.
CREATE UNLOGGED TABLE loose (id serial);
INSERT INTO loose VALUES (1), (1);
\set VERBOSITY sqlstate
CREATE UNIQUE INDEX CONCURRENTLY ON loose (id);
\set VERBOSITY default
SELECT * FROM snowflake_convert_online('loose', 'id');
CREATE TABLE timed (id serial, at timestamptz, CHECK (id > 0 OR at < now()));
SELECT statement FROM idgen_widen('timed', 'id') WHERE step = 1 \gexec
TABLE shadows;
DROP TABLE loose, timed;

\echo -- A constraint must give the same result with a bigint, for old rows and for those written meanwhile.
CREATE TABLE bits (id int CONSTRAINT shifted CHECK (id << 20 < 2 ^ 40));
INSERT INTO bits VALUES (1), (2000000);
SELECT statement FROM idgen_widen('bits', 'id') WHERE step <= 3 ORDER BY step \gexec
DROP TABLE bits;
CREATE TABLE bits (id int);
CREATE UNIQUE INDEX shifted ON bits ((id << 20));
SELECT statement FROM idgen_widen('bits', 'id') WHERE step <= 4 ORDER BY step \gexec
INSERT INTO bits VALUES (1);
INSERT INTO bits VALUES (2000000);
DROP TABLE bits;

\echo -- The functions in C take nothing on trust.
CREATE TABLE t (id serial PRIMARY KEY, name text);
INSERT INTO t (name) VALUES ('a'), ('b');
\set VERBOSITY terse
SELECT idgen_shadow_create('shadows', '{1}');
SELECT idgen_shadow_create('t', '{2}');
SELECT idgen_shadow_create('t', '{-1}');
SELECT idgen_shadow_create('t', '{99}');
SELECT idgen_shadow_create('t', '{NULL}');
SELECT idgen_shadow_copy('t', 1);
SELECT idgen_shadow_create('t', '{1}');
SELECT idgen_shadow_create('t', '{1}');
SELECT idgen_shadow_set_live('t', true);
SELECT idgen_shadow_copy('t', -1), idgen_shadow_drain('t', -1), idgen_shadow_drain('t', 9e18::bigint);
SELECT idgen_shadow_create_index('t', 1, 'DROP TABLE t', 0);
SELECT idgen_shadow_drop_index('t', 't_pkey'::regclass);
SELECT idgen_shadow_verify('t');
SELECT idgen_shadow_set_live('t', true);
SELECT idgen_shadow_swap('{t}', '{}', idgen_convert_columns('{t}', '{id}'));
SELECT idgen_shadow_verify('t');
SELECT statement FROM snowflake_convert_online('t', 'id') WHERE phase IN ('index', 'verify') ORDER BY step \gexec
CREATE PROCEDURE await_age() LANGUAGE plpgsql AS $$ BEGIN WHILE NOT idgen_shadow_is_old('t') LOOP COMMIT; END LOOP; END $$;
CALL await_age();
SELECT idgen_shadow_swap('{t}', '{}', '{}');
SELECT idgen_shadow_swap('{t}', '{0}', '{}');
CREATE INDEX unknown ON t (name);
SELECT idgen_shadow_swap('{t}', '{}', idgen_convert_columns('{t}', '{id}'));
DROP INDEX unknown;
CREATE TRIGGER forged AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION idgen_shadow_trigger(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, idgen);
INSERT INTO t DEFAULT VALUES;
DROP TRIGGER forged ON t;
CALL idgen_widen_step('fill', '{t}', '{id}', 1);
SET ROLE online_other;
SELECT * FROM snowflake_convert_cancel('t', 'id');
SELECT idgen_shadow_drop('t');
SELECT idgen_shadow_hold('t');
SELECT idgen_shadow_verify('t');

\echo -- Not even a superuser can read a shadow.
RESET ROLE;
\set VERBOSITY sqlstate
SELECT format('TABLE %s', idgen_shadow_of('t')::regclass) \gexec
\set VERBOSITY terse

\echo -- A write to the emptied table stops the swap, also one that finds no row.
CREATE FUNCTION meddle() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO online.t VALUES (-1) ON CONFLICT DO NOTHING; END $$;
CREATE EVENT TRIGGER meddle ON ddl_command_end WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION meddle();
SELECT statement FROM snowflake_convert_online('t', 'id') WHERE phase = 'swap' \gexec
CREATE OR REPLACE FUNCTION meddle() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE online.t SET name = 'lost'; END $$;
SELECT statement FROM snowflake_convert_online('t', 'id') WHERE phase = 'swap' \gexec
DROP EVENT TRIGGER meddle;
TABLE t;

\echo -- A shadow that has missed a write, in a way that leaves no other trace, fails the comparison and is made again.
SELECT statement FROM snowflake_convert_cancel('t', 'id') \gexec
SELECT statement FROM snowflake_convert_online('t', 'id') WHERE step <= 3 ORDER BY step \gexec
BEGIN;
UPDATE pg_class SET relhastriggers = false WHERE oid = 't'::regclass;
UPDATE t SET name = 'missed' WHERE id = 1;
UPDATE pg_class SET relhastriggers = true WHERE oid = 't'::regclass;
COMMIT;
SELECT statement FROM snowflake_convert_online('t', 'id') WHERE phase IN ('verify', 'swap') ORDER BY step \gexec
SELECT statement FROM snowflake_convert_online('t', 'id') ORDER BY step \gexec
SELECT *, pg_typeof(id) FROM t ORDER BY id;

\echo -- When a superuser converts, the functions of the owner still run as the owner.
SET ROLE online_owner;
CREATE FUNCTION as_owner(bigint) RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
	IF current_user <> 'online_owner' THEN
		RAISE WARNING 'runs as %', current_user;
	END IF;
	RETURN true;
END $$;
CREATE DOMAIN checked AS int CHECK (as_owner(VALUE));
CREATE TABLE watched (id serial CHECK (as_owner(id) AND as_owner(1)), list checked[]);
CREATE INDEX ON watched (as_owner(id)) WHERE as_owner(2) AND list <> '{1}';
INSERT INTO watched (list) VALUES ('{2}');
RESET ROLE;
SELECT statement FROM snowflake_convert_online('watched', 'id', accept => '{integer_code}') ORDER BY step \gexec
SELECT pg_typeof(id) FROM watched;

SET client_min_messages = warning;
DROP OWNED BY online_owner, online_other CASCADE;
DROP ROLE online_owner, online_other;
