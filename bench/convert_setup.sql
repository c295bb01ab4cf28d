-- The tables that bench/parts/convert.sh converts, with :rows rows each.
CREATE EXTENSION idgen;
CREATE TABLE users (id serial, name text, visits integer DEFAULT 0);
CREATE TABLE orders (user_id integer NOT NULL, amount integer);

INSERT INTO users (id, name) SELECT n, 'user ' || n FROM generate_series(1, :rows) AS n;
INSERT INTO orders SELECT n, 1 FROM generate_series(1, :rows) AS n;
SELECT setval('users_id_seq', :rows) \gset

ALTER TABLE users ADD PRIMARY KEY (id);
ALTER TABLE orders ADD FOREIGN KEY (user_id) REFERENCES users ON UPDATE CASCADE ON DELETE CASCADE;
CREATE INDEX ON orders (user_id);
VACUUM ANALYZE users, orders;
CHECKPOINT;

-- The online conversion rewrites a table while it is empty, once for each shadow.
CREATE SCHEMA bench;
CREATE TABLE bench.rewrites (relation oid);
CREATE FUNCTION bench.note_rewrite() RETURNS event_trigger LANGUAGE plpgsql AS
	'BEGIN INSERT INTO bench.rewrites VALUES (pg_event_trigger_table_rewrite_oid()); END';
CREATE EVENT TRIGGER note_rewrite ON table_rewrite EXECUTE FUNCTION bench.note_rewrite();
