-- snowflake_convert_online(): its steps, and what happens between them.
SET idgen.worker_id = 1;
CREATE SCHEMA live;
SET search_path = live, public;
\pset format unaligned
\set SHOW_CONTEXT never

CREATE TABLE users (id serial PRIMARY KEY, name text);
CREATE TABLE orders (user_id int REFERENCES users ON UPDATE CASCADE ON DELETE SET NULL, item text);
INSERT INTO users (name) SELECT 'user ' || n FROM generate_series(1, 5) AS n;
INSERT INTO orders SELECT id, 'item ' || id FROM users;

-- This trigger changes the key, and its name sorts after the one that a conversion would like.
CREATE FUNCTION shift() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.id := NEW.id + 100; RETURN NEW; END$$;
CREATE TRIGGER "~shift" BEFORE INSERT OR UPDATE ON users FOR EACH ROW EXECUTE FUNCTION shift();

CREATE TEMP TABLE plan AS SELECT * FROM snowflake_convert_online('users', ' ID ', batch_size => 2);
TABLE plan;
SELECT statement AS prepare FROM plan WHERE phase = 'prepare' \gset
SELECT statement AS fill FROM plan WHERE phase = 'fill' \gset
SELECT statement AS index FROM plan WHERE phase = 'index' \gset
SELECT statement AS swap FROM plan WHERE phase = 'swap' \gset
SELECT statement AS validate FROM plan WHERE phase = 'validate' \gset
SET client_min_messages = warning;

-- No step runs before its turn, or in a transaction block.
:fill
:index
:swap
:validate
BEGIN;
:prepare
ROLLBACK;
:prepare
:swap
SELECT * FROM snowflake_convert('users', 'id');

-- The twins follow triggers and cascades, also under replication.
UPDATE users SET name = 'shifted' WHERE id = 1;
DELETE FROM users WHERE id = 2;
INSERT INTO users (name) VALUES ('new');
SET session_replication_role = replica;
INSERT INTO users VALUES (7, 'replicated', 0);
RESET session_replication_role;
SELECT * FROM users ORDER BY id;
SELECT * FROM orders ORDER BY item;

-- What gets past the trigger is refused, and the next plan mends that.
CREATE TRIGGER "~~later" BEFORE INSERT ON users FOR EACH ROW EXECUTE FUNCTION shift();
\set VERBOSITY sqlstate
INSERT INTO users (name) VALUES ('lost');
\set VERBOSITY default
:fill
:prepare
INSERT INTO users (name) VALUES ('found') RETURNING *;

-- Filling fires no trigger, or the keys would shift.
RESET client_min_messages;
:fill
SET client_min_messages = warning;
:swap
:index

-- An index and a table that arrive late hold up the swap, and an index that goes takes its copy along.
CREATE INDEX late ON orders (user_id);
CREATE INDEX brief ON orders (item, user_id);
:swap
CREATE TABLE visits (user_id smallint REFERENCES users);
INSERT INTO visits VALUES (3);
:swap
SELECT phase FROM snowflake_convert_online('users', 'id') ORDER BY step;
\set ECHO none
SELECT statement FROM snowflake_convert_online('users', 'id') WHERE phase NOT IN ('swap', 'validate') ORDER BY step \gexec
\set ECHO all
DROP INDEX brief;

-- A view that has picked up a twin is refused.
CREATE VIEW everything AS TABLE visits;
:swap
DROP VIEW everything;
:swap

-- The foreign keys hold from the swap on. It is too late to cancel, and old steps do no harm.
INSERT INTO visits VALUES (999);
SELECT phase FROM snowflake_convert_cancel('users', 'id');
SELECT phase FROM snowflake_convert_online('users', 'id');
:prepare
:fill
:swap
:validate
SELECT * FROM snowflake_convert_online('users', 'id') UNION ALL SELECT * FROM snowflake_convert_cancel('users', 'id');
SELECT * FROM users ORDER BY id;
SELECT * FROM orders ORDER BY item;
SELECT conname, convalidated, obj_description(oid) FROM pg_constraint
WHERE connamespace = 'live'::regnamespace AND contype <> 'n' ORDER BY 1;
SELECT indexrelid::regclass, attname, atttypid::regtype FROM pg_index JOIN pg_attribute ON attrelid = indexrelid
WHERE indrelid IN ('users'::regclass, 'orders'::regclass) ORDER BY 2;
INSERT INTO users (name) VALUES ('snowflake') RETURNING snowflake_worker(id);

-- A key that is a bigint already needs only the swap, unless a narrower column refers to it.
CREATE TABLE big (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY);
SELECT phase FROM snowflake_convert_online('big', 'id');
CREATE TABLE small (big_id int REFERENCES big);
SELECT statement FROM snowflake_convert_online('big', 'id', 'js53') ORDER BY step \gexec
WITH new AS (INSERT INTO big DEFAULT VALUES RETURNING id) INSERT INTO small TABLE new RETURNING snowflake_worker(big_id, 'js53');

-- Cancelling also finds a twin whose foreign key has gone.
CREATE TABLE a (id serial PRIMARY KEY);
CREATE TABLE b (id serial PRIMARY KEY, a_id int REFERENCES a);
SELECT statement FROM snowflake_convert_online('a', 'id') WHERE phase = 'prepare' \gexec
SELECT * FROM snowflake_convert_online('b', 'id');
ALTER TABLE b DROP CONSTRAINT b_a_id_fkey;
SELECT * FROM snowflake_convert_online('a', 'id');
SELECT statement FROM snowflake_convert_cancel('a', 'id') ORDER BY step \gexec
SELECT * FROM a, b;

-- The trigger function checks how it is used.
CREATE TRIGGER misused BEFORE INSERT ON a FOR EACH ROW EXECUTE FUNCTION idgen_convert_copy('id', 'id', '');
INSERT INTO a DEFAULT VALUES;
CREATE TRIGGER misused AFTER INSERT ON b EXECUTE FUNCTION idgen_convert_copy();
INSERT INTO b DEFAULT VALUES;

DROP SCHEMA live CASCADE;
