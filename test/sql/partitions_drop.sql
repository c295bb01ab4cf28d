-- Retention: idgen_drop_partitions().
SET client_min_messages = warning;
CREATE SCHEMA kept AUTHORIZATION pg_database_owner;
SET search_path = kept, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
-- A role that is no superuser, and that whoever runs this test can take.
SET ROLE pg_database_owner;

CREATE FUNCTION in_month(month int) RETURNS bigint RETURN snowflake_min(make_timestamptz(2025, month, 15, 0, 0, 0), 'default');
CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE lines (order_id bigint REFERENCES orders ON DELETE CASCADE) PARTITION BY RANGE (order_id);
CREATE TABLE refunds (order_id bigint REFERENCES orders ON DELETE CASCADE);
CREATE TABLE orders_rest PARTITION OF orders DEFAULT;
SELECT count(*) FROM unnest('{orders, lines}'::regclass[]) AS relation, idgen_create_partitions(relation, '2025-01-01', '2025-05-01', '1 month');
INSERT INTO orders SELECT in_month(generate_series(1, 5));
INSERT INTO lines SELECT in_month(generate_series(1, 4));
INSERT INTO refunds VALUES (in_month(1));
CREATE VIEW counts AS SELECT (SELECT count(*) FROM orders) AS orders, (SELECT count(*) FROM lines) AS lines, count(*) FROM refunds;

-- By default nothing is dropped. A partition that reaches past the time is not listed.
SELECT * FROM idgen_drop_partitions('orders', '2025-03-31 23:59:59.999');
SELECT count(*) FROM idgen_drop_partitions('orders', '2025-04-01');
SELECT count(*) FROM idgen_drop_partitions('orders', '-infinity');
TABLE counts;

-- A row that is still referenced is an error, even if row security hides the row that refers to it.
SELECT * FROM idgen_drop_partitions('lines', '2025-03-01', dry_run => false);
\set VERBOSITY sqlstate
SELECT * FROM idgen_drop_partitions('orders', '2025-03-01', dry_run => false);
ALTER TABLE refunds ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
SELECT * FROM idgen_drop_partitions('orders', '2025-03-01', dry_run => false);
ALTER TABLE refunds DISABLE ROW LEVEL SECURITY;
TABLE counts;
DELETE FROM refunds;
SELECT * FROM idgen_drop_partitions('orders', '2025-03-01', dry_run => false);
TABLE counts;
SELECT to_regclass('orders_p2025_01') IS NULL;

-- The foreign keys are still there.
INSERT INTO refunds VALUES (in_month(1));
INSERT INTO lines VALUES (in_month(3) + 1);
DELETE FROM orders WHERE id = in_month(4);
TABLE counts;

-- Nor does it drop a foreign key to one partition, or a view.
CREATE TABLE disputes (order_id bigint REFERENCES orders_p2025_04);
DELETE FROM lines;
SELECT * FROM idgen_drop_partitions('orders', '2025-05-01', dry_run => false);
CREATE VIEW march AS TABLE orders_p2025_03;
SELECT * FROM idgen_drop_partitions('orders', '2025-04-01', dry_run => false);
SELECT * FROM idgen_drop_partitions('orders', NULL);
SELECT * FROM idgen_drop_partitions('orders', now(), dry_run => NULL);
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT * FROM idgen_drop_partitions('lines', '2025-04-01', dry_run => false);
ROLLBACK;
TABLE counts;
\set VERBOSITY default

-- A partition goes with its own partitions. Replies go together with what they answer.
CREATE TABLE posts (id bigint PRIMARY KEY DEFAULT snowflake_generate(), answers bigint) PARTITION BY RANGE (id);
CREATE TABLE posts_p2025_01_15 PARTITION OF posts FOR VALUES FROM (in_month(1)) TO (in_month(2)) PARTITION BY HASH (id);
CREATE TABLE posts_january_all PARTITION OF posts_p2025_01_15 FOR VALUES WITH (MODULUS 1, REMAINDER 0);
SELECT count(*) FROM idgen_create_partitions('posts', '2025-03-01', '2025-05-01', '1 month');
ALTER TABLE posts ADD FOREIGN KEY (answers) REFERENCES posts;
INSERT INTO posts VALUES (in_month(1), NULL), (in_month(3), in_month(1)), (in_month(4), NULL);
SELECT partition FROM idgen_drop_partitions('posts', '2025-04-01', dry_run => false);
SELECT count(*) FROM posts;

RESET ROLE;
DROP SCHEMA kept CASCADE;
