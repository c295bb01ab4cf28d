-- Partitions for UUIDs and ULIDs, and for child tables.
SET client_min_messages = warning;
CREATE SCHEMA keyed;
SET search_path = keyed, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on

CREATE FUNCTION bounds(regclass) RETURNS text RETURN (SELECT pg_get_expr(relpartbound, oid) FROM pg_class WHERE oid = $1);

-- RFC 9562's example is from 2022-02-22 19:22:22. That day begins at 0x017f1eba4c00 ms, and ends at 0x017f23e0a800.
CREATE TABLE uuids (id uuid PRIMARY KEY DEFAULT uuid_v7()) PARTITION BY RANGE (id);
SELECT bounds(created) FROM idgen_create_partitions('uuids', '2022-02-22', '2022-02-23', '1 day') AS created;
INSERT INTO uuids VALUES ('017F22E2-79B0-7CC3-98C4-DC0C0C07398F') RETURNING tableoid::regclass;

-- New partitions meet those whose bounds are version 7 UUIDs, without a gap.
CREATE TABLE uuids_later PARTITION OF uuids FOR VALUES FROM (uuid_v7_min('2022-02-24')) TO (uuid_v7_min('2022-02-25'));
SELECT created, bounds(created) FROM idgen_create_partitions('uuids', '2022-02-22', '2022-02-26', '1 day') AS created;
SELECT * FROM idgen_partitions('uuids');
SELECT count(*) FROM snowflake_partitions('uuids');

-- The first ULID of February 2025 is in February, whatever its other bits are.
CREATE TABLE ulids (id uuid) PARTITION BY RANGE (id);
SELECT count(*) FROM idgen_create_partitions('ulids', '2025-01-01', '2025-03-01', '1 month');
INSERT INTO ulids VALUES ('0194bece-9fff-ffff-ffff-ffffffffffff'), ('0194bece-a000-0000-0000-000000000000'),
	('0194bece-a000-1234-a000-000000000001') RETURNING tableoid::regclass;

-- A child follows its foreign keys, however far, and also round a circle.
CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate('js53')) PARTITION BY RANGE (id);
CREATE TABLE lines (n int, order_id bigint REFERENCES orders, PRIMARY KEY (n, order_id)) PARTITION BY RANGE (order_id);
CREATE TABLE notes (order_id bigint, n int, FOREIGN KEY (n, order_id) REFERENCES lines) PARTITION BY RANGE (order_id);
CREATE TABLE uuid_notes (id uuid REFERENCES uuids) PARTITION BY RANGE (id);
SELECT created, bounds(created) FROM unnest('{orders, lines, notes}'::regclass[]) AS relation,
	idgen_create_partitions(relation, '2000-01-02', '2000-01-03', '1 day') AS created;
SELECT idgen_create_partitions('uuid_notes', '2022-02-22', '2022-02-23', '1 day');
SELECT 86400::bigint << 21, 172800::bigint << 21;
CREATE TABLE circle (id bigint PRIMARY KEY REFERENCES circle) PARTITION BY RANGE (id);
SELECT count(*) FROM idgen_partitions('circle');
\echo :LAST_ERROR_SQLSTATE

-- Without a default or a foreign key, a bigint needs its layout.
SELECT idgen_create_partitions('circle', '2016-04-30', '2016-05-01', '1 day', 'discord');
INSERT INTO circle VALUES (175928847299117063) RETURNING tableoid::regclass;
SELECT * FROM idgen_partitions('circle', 'discord');
SELECT * FROM idgen_drop_partitions('circle', '2017-01-01', 'discord');

-- Refusals
SELECT count(*) FROM idgen_partitions('orders', 'js53');
SELECT count(*) FROM idgen_drop_partitions('lines', now(), 'default', dry_run => false);
\echo :LAST_ERROR_SQLSTATE
SELECT count(*) FROM idgen_partitions('uuids', 'default');
CREATE TABLE random_keys (id uuid PRIMARY KEY DEFAULT gen_random_uuid()) PARTITION BY RANGE (id);
SELECT idgen_create_partitions('random_keys', now(), now() + '1 day', '1 day');
\set VERBOSITY terse
CREATE TABLE random_notes (id uuid REFERENCES random_keys) PARTITION BY RANGE (id);
CREATE TABLE other_orders (id bigint PRIMARY KEY DEFAULT snowflake_generate());
CREATE TABLE two_parents (id bigint REFERENCES orders REFERENCES other_orders) PARTITION BY RANGE (id);
CREATE TABLE small (id int) PARTITION BY RANGE (id);
SELECT idgen_partitions('random_notes');
SET quote_all_identifiers = on;
SELECT idgen_partitions('random_keys');
RESET quote_all_identifiers;
SELECT idgen_partitions('two_parents');
SELECT idgen_partitions('small', 'default');
SELECT idgen_create_partitions('uuids', '-infinity', 'infinity', '1 day');
SELECT count(*) FROM idgen_partitions(NULL);

-- The last partition takes the largest UUID.
SELECT idgen_create_partitions('uuids', '10889-01-01', 'infinity', '1 year');
INSERT INTO uuids VALUES ('ffffffff-ffff-7fff-bfff-ffffffffffff');

DROP SCHEMA keyed CASCADE;
