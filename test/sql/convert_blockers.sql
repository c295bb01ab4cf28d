-- What a conversion refuses before it changes anything, and that the remedies work.
SET client_min_messages = warning;
CREATE SCHEMA blocked;
SET search_path = blocked, public;
\pset format unaligned
\set SHOW_CONTEXT never

-- Every INSERT would fail afterwards. One error names all the causes.
CREATE DOMAIN modest AS bigint CHECK (VALUE < 1e12);
CREATE TABLE bounded (id serial PRIMARY KEY CHECK (id BETWEEN 1000 AND 2147483647), kind text, CHECK (id < 9999 OR kind <> 'old'));
CREATE TABLE bounded_refs (a modest REFERENCES bounded, b bigint REFERENCES bounded,
	small int GENERATED ALWAYS AS (b) STORED, short varchar(10) GENERATED ALWAYS AS (b) STORED);
CREATE INDEX narrowed ON bounded_refs ((b::int));
INSERT INTO bounded VALUES (1000, 'old');
SELECT * FROM snowflake_convert('bounded', 'id');
\echo :LAST_ERROR_SQLSTATE

-- These are no obstacle.
CREATE TABLE pairs (id serial PRIMARY KEY CHECK (id > 0), a int REFERENCES pairs, b int REFERENCES pairs, kind text,
	CHECK (a < b), CHECK (num_nonnulls(a, b) <> 1), CHECK (a IS NULL OR kind IS NOT NULL));
CREATE INDEX ON pairs ((id % 16)) WHERE id < 100;
INSERT INTO pairs (a, b, kind) VALUES (1, 2, 'x'), (1, 2, 'y');
SELECT count(*) FROM snowflake_convert('pairs', 'id', dry_run => false);
INSERT INTO pairs DEFAULT VALUES;

-- ALTER TABLE itself would fail.
CREATE TABLE stored (id serial);
CREATE TABLE archive (rows stored[]);
SELECT * FROM snowflake_convert('stored', 'id');
CREATE TABLE father (id serial);
CREATE TABLE mother (id int);
CREATE TABLE child () INHERITS (father, mother);
SELECT * FROM snowflake_convert('father', 'id');
ALTER TABLE child NO INHERIT mother;
SELECT count(*) FROM snowflake_convert('father', 'id', dry_run => false);
CREATE TABLE spans (id serial, EXCLUDE USING gist (int4range(id, id + 1) WITH &&));
SELECT * FROM snowflake_convert('spans', 'id');
CREATE TYPE form AS (id int);
CREATE SEQUENCE numbers;
CREATE TABLE typed OF form (id DEFAULT nextval('numbers'));
SELECT * FROM snowflake_convert('typed', 'id');
ALTER TABLE typed NOT OF, SET (user_catalog_table);
SELECT * FROM snowflake_convert('typed', 'id');
ALTER TABLE typed RESET (user_catalog_table);
SELECT count(*) FROM snowflake_convert('typed', 'id', dry_run => false);

CREATE FUNCTION helper(bigint) RETURNS boolean LANGUAGE sql RETURN true;
CREATE FUNCTION is_good(bigint) RETURNS boolean LANGUAGE plpgsql STRICT AS 'BEGIN RETURN helper($1); END';
CREATE TABLE pathless (id serial CHECK (is_good(id)));
INSERT INTO pathless DEFAULT VALUES;
SELECT * FROM snowflake_convert('pathless', 'id');
ALTER FUNCTION is_good SET search_path = blocked;
SELECT count(*) FROM snowflake_convert('pathless', 'id', dry_run => false);

-- A view or policy that is not valid with a bigint, however far from the table
CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql RETURN 2 * $1;
CREATE TABLE viewed (id serial);
CREATE VIEW near AS SELECT id FROM viewed;
CREATE VIEW far AS SELECT twice(id) FROM near;
CREATE POLICY doubled ON viewed USING (twice(id) > 0);
SELECT * FROM snowflake_convert('viewed', 'id');
SELECT count(*) AS left_behind FROM pg_class WHERE relnamespace = pg_my_temp_schema();
DROP VIEW far;
DROP POLICY doubled ON viewed;
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT * FROM snowflake_convert('viewed', 'id');
ROLLBACK;
CREATE FUNCTION all_near() RETURNS SETOF near LANGUAGE sql AS 'TABLE near';
CREATE RULE keep AS ON DELETE TO near DO INSTEAD NOTHING;
SELECT * FROM snowflake_convert('viewed', 'id');

DROP SCHEMA blocked CASCADE;
