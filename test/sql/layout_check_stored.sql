-- idgen.check_layouts: what is stored with a table reads a column with a layout that is not the column's.
CREATE SCHEMA stored_layouts;
SET search_path = stored_layouts, public;
CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate('js53'), note text);
INSERT INTO orders DEFAULT VALUES;
\pset tuples_only on
\pset format unaligned

CREATE INDEX ON orders (snowflake_time(id));
\set VERBOSITY terse
CREATE INDEX CONCURRENTLY ON orders (snowflake_time(id));
CREATE INDEX ON orders (note) WHERE id < snowflake_min('2025-01-01', 'default');
ALTER TABLE orders ADD made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED;
CREATE TABLE carts (made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED, id bigint DEFAULT snowflake_generate('js53'));
CREATE TABLE lines (order_id bigint REFERENCES orders, ordered_at timestamptz GENERATED ALWAYS AS (snowflake_time(order_id)) STORED);
ALTER TABLE orders ADD CHECK (snowflake_time(id) > '2025-01-01');
CREATE TABLE visits (order_id bigint REFERENCES orders) PARTITION BY RANGE (snowflake_time(order_id));
CREATE DOMAIN pg_temp.dated AS bigint CHECK (snowflake_time(VALUE) IS NOT NULL);
SELECT relname, relnatts FROM pg_class WHERE relnamespace = 'stored_layouts'::regnamespace ORDER BY relname;

-- Also in a statement that loads the library.
\connect
CREATE INDEX ON stored_layouts.orders (snowflake_time(id));
\connect
ALTER TABLE stored_layouts.orders ADD made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED;
\connect
CREATE TABLE stored_layouts.visits (id bigint DEFAULT snowflake_generate('js53')) PARTITION BY RANGE (snowflake_time(id));
\connect
DELETE FROM stored_layouts.orders WHERE snowflake_time(id) < now();
\connect
DELETE FROM stored_layouts.orders WHERE id < snowflake_min('2025-01-01', 'default');
SET search_path = stored_layouts, public;

-- Only what the transaction leaves behind counts.
BEGIN;
SAVEPOINT mistake;
CREATE INDEX ON orders (snowflake_time(id));
ROLLBACK TO mistake;
CREATE INDEX ON orders (snowflake_time(id, 'js53'));
ALTER TABLE orders ADD made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id, 'js53')) STORED;
COMMIT;
BEGIN;
CREATE TABLE notes (order_id bigint, ordered_at timestamptz GENERATED ALWAYS AS (snowflake_time(order_id)) STORED);
ALTER TABLE notes ADD FOREIGN KEY (order_id) REFERENCES orders;
COMMIT;

-- A dump with such mistakes restores.
SET check_function_bodies = off;
CREATE TABLE events (
	id bigint DEFAULT snowflake_generate('js53') CHECK (snowflake_worker(id) < 5) CHECK (id < snowflake_max('infinity', 'default')),
	made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED,
	note varchar(10)) PARTITION BY RANGE (id);
CREATE TABLE events_rest PARTITION OF events DEFAULT;
CREATE INDEX ON events (snowflake_time(id), note) WHERE id < snowflake_max('infinity', 'default');
CREATE STATISTICS event_times ON (snowflake_time(id)) FROM events_rest;
CREATE MATERIALIZED VIEW times AS SELECT snowflake_time(id) FROM events WITH NO DATA;
REFRESH MATERIALIZED VIEW times;
RESET check_function_bodies;

-- And its table can be used and maintained, without a word.
INSERT INTO events DEFAULT VALUES;
COPY events (note) FROM STDIN;
copied
\.
UPDATE events SET id = id + 1 WHERE id > 0;
SELECT count(*) FROM events WHERE snowflake_time(id, 'js53') > '2025-01-01';
DELETE FROM events WHERE note = 'copied';
VACUUM ANALYZE events;
VACUUM FULL events;
REINDEX TABLE events;
REINDEX TABLE CONCURRENTLY events;
ALTER TABLE events ALTER note TYPE varchar(5);
CREATE TABLE events_old PARTITION OF events FOR VALUES FROM (0) TO (10);
BEGIN;
CREATE TABLE events_older (LIKE events INCLUDING ALL);
ALTER TABLE events ATTACH PARTITION events_older FOR VALUES FROM (-10) TO (0);
COMMIT;

SET client_min_messages = warning;
DROP SCHEMA stored_layouts CASCADE;
