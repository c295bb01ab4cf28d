-- Partitions for every kind of key, and for child tables.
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

-- Bounds with zeros after the time, as other tools write them, leave no gap to fill.
CREATE TABLE uuids_before PARTITION OF uuids FOR VALUES FROM (MINVALUE) TO ('017f1eba-4c00-0000-0000-000000000000');
SELECT idgen_create_partitions('uuids', '2022-02-21', '2022-02-24', '1 day');
SELECT * FROM idgen_partitions('uuids');
SELECT count(*) FROM snowflake_partitions('uuids');

-- A flake has its milliseconds above 64 bits, whichever type holds it. Boundary's example is from 2014-08-17.
CREATE DOMAIN flake_key AS flake DEFAULT flake_generate();
CREATE TABLE flakes (id flake) PARTITION BY RANGE (id);
CREATE TABLE flakes_as_domain (id flake_key) PARTITION BY RANGE (id);
CREATE TABLE flakes_as_uuid (id uuid DEFAULT flake_generate()) PARTITION BY RANGE (id);
CREATE TABLE flakes_as_number (id numeric DEFAULT flake_generate()) PARTITION BY RANGE (id);
SELECT format('INSERT INTO %s VALUES (''8mwFA958SJ2CZVu9nk''::flake) RETURNING tableoid::regclass', relation)
FROM unnest('{flakes, flakes_as_domain, flakes_as_uuid, flakes_as_number}'::regclass[]) AS relation,
	idgen_create_partitions(relation, '2014-08-17', '2014-08-18', '1 day') \gexec
SELECT bounds('flakes_as_number_p2014_08_17') = format('FOR VALUES FROM (%L) TO (%L)',
	1408233600000 * 18446744073709551616, 1408320000000 * 18446744073709551616);
CREATE TABLE flakes_later PARTITION OF flakes FOR VALUES FROM (flake_max('2020-01-01')) TO (MAXVALUE);
CREATE TABLE flakes_odd PARTITION OF flakes FOR VALUES FROM ('MINVALUE') TO (flake_max('2000-01-01'));
SELECT * FROM idgen_partitions('flakes');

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
CREATE TABLE version_6 (id uuid DEFAULT uuid_v6()) PARTITION BY RANGE (id);
CREATE TABLE other_orders (id bigint PRIMARY KEY DEFAULT snowflake_generate());
CREATE TABLE two_parents (id bigint REFERENCES orders REFERENCES other_orders) PARTITION BY RANGE (id);
CREATE TABLE small (id int) PARTITION BY RANGE (id);
SELECT idgen_partitions('random_notes');
SET quote_all_identifiers = on;
SELECT idgen_partitions('random_keys');
RESET quote_all_identifiers;
SELECT idgen_partitions('version_6');
SELECT idgen_partitions('two_parents');
SELECT idgen_partitions('small', 'default');
SELECT idgen_create_partitions('uuids', '-infinity', 'infinity', '1 day');
SELECT count(*) FROM idgen_partitions(NULL);

-- The last partition takes the largest UUID.
SELECT idgen_create_partitions('uuids', '10889-01-01', 'infinity', '1 year');
INSERT INTO uuids VALUES ('ffffffff-ffff-7fff-bfff-ffffffffffff');

DROP SCHEMA keyed CASCADE;
