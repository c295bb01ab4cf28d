-- After a conversion, asking for the new key gives it or fails, and never gives another number.
SET client_min_messages = warning;
CREATE SCHEMA last;
SET search_path = last, public;
\pset format unaligned
\set VERBOSITY sqlstate

CREATE TABLE users (id serial PRIMARY KEY);
CREATE TABLE posts (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY);
CREATE TABLE plain (id serial PRIMARY KEY);
INSERT INTO users DEFAULT VALUES;
INSERT INTO posts DEFAULT VALUES;
SELECT count(*) > 0 AS converted FROM unnest('{users, posts}'::regclass[]) AS t, snowflake_convert(t, 'id', dry_run => false);
SELECT relation, layout FROM idgen_columns WHERE relation IN ('users'::regclass, 'posts') ORDER BY 1;

INSERT INTO plain DEFAULT VALUES;
INSERT INTO users DEFAULT VALUES;
SELECT lastval() = max(id) AS is_the_key, lastval() = snowflake_lastval() AS both_agree FROM users;
COPY posts FROM stdin;
5
\.
INSERT INTO posts SELECT FROM generate_series(1, 3);
SELECT lastval() = max(id) AS is_the_key FROM posts;
INSERT INTO plain DEFAULT VALUES;
SELECT lastval();

-- This connection drew from the old sequences, and must not get those keys back.
SELECT currval(pg_get_serial_sequence('users', 'id'));
SELECT currval(pg_get_serial_sequence('posts', 'id'));
SELECT currval('users_id_seq');
SELECT currval('posts_id_seq');

-- A direct nextval() goes on with small numbers or fails, even after a tool has reset the sequence.
SELECT setval(pg_get_serial_sequence('users', 'id'), max(id)) = max(id) AS was_reset FROM users;
SELECT nextval(pg_get_serial_sequence('users', 'id'));
SELECT nextval(pg_get_serial_sequence('posts', 'id'));
SELECT nextval('users_id_seq'), nextval('posts_id_seq');

DROP SCHEMA last CASCADE;
