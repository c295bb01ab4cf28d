-- Tables partitioned by range of Snowflake ID.
SET client_min_messages = warning;
CREATE SCHEMA parted;
SET search_path = parted, public;
SET DateStyle = 'ISO';
SET IntervalStyle = 'postgres';
\set SHOW_CONTEXT never

CREATE PROCEDURE make(name text, layout text DEFAULT 'default') LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('CREATE TABLE %I (id bigint PRIMARY KEY DEFAULT snowflake_generate(%L)) PARTITION BY RANGE (id)', name, layout);
END $$;

-- Boundaries are those of UTC, even across a change of daylight saving time.
CALL make('months');
CALL make('days');
SET TimeZone = 'America/New_York';
SELECT snowflake_create_partitions('months', '2025-01-31 20:00', '2025-04-01 00:00Z', '1 month');
SELECT snowflake_create_partitions('days', '2025-03-08 12:00', '2025-03-10 12:00', '1 day');
SET TimeZone = 'Asia/Kathmandu';
SELECT snowflake_create_partitions('months', '2025-02-15', '2025-04-15', '1 month');
SELECT snowflake_create_partitions('days', '2025-03-09', '2025-03-10', '24 hours');
SET TimeZone = 'UTC';
SELECT * FROM snowflake_partitions('months') UNION ALL SELECT * FROM snowflake_partitions('days');

-- (Unix ms - epoch) << 22, worked out apart from the extension
SELECT pg_get_expr(relpartbound, oid) = format('FOR VALUES FROM (%L) TO (%L)',
	(1738368000000 - 1727712000000) << 22, (1740787200000 - 1727712000000) << 22) AS february
FROM pg_class WHERE oid = 'months_p2025_02'::regclass;
INSERT INTO months VALUES (snowflake_max('2025-02-28 23:59:59.999', 'default')), (snowflake_min('2025-03-01', 'default'))
RETURNING tableoid::regclass;

-- Weeks begin on Monday, quarters and years in January.
CALL make('steps', 'sonyflake');
SELECT count(snowflake_create_partitions) FROM (VALUES
	(timestamptz '2020-05-05', interval '1 year'), ('2021-05-05', '3 months'), ('2022-05-05', '1 week'),
	('2023-05-05 14:10', '6 hours'), ('2024-05-05 14:10:10', '30 s')) AS wanted (at, step),
	snowflake_create_partitions('steps', at, at + '1 s', step);
SELECT * FROM snowflake_partitions('steps');

-- Other partitions are worked around. A bound within a tick is rounded outward.
CALL make('mixed');
CREATE TABLE mixed_old PARTITION OF mixed FOR VALUES FROM (MINVALUE) TO (1000000);
CREATE TABLE mixed_rest PARTITION OF mixed DEFAULT;
CREATE TABLE mixed_p2024_11 ();
SELECT count(*) FROM snowflake_create_partitions('mixed', '2024-10-10', '2024-10-11', '1 week');
SELECT count(*) FROM snowflake_create_partitions('mixed', '-infinity', '2024-12-01', '1 month');
SELECT * FROM snowflake_partitions('mixed');

-- Time outside the layout is skipped, and every ID inside it has a place.
CALL make('short', 'time=22,worker=1,sequence=4,tick=1s,epoch=2020-01-15');
SELECT count(*) FROM snowflake_create_partitions('short', '2010-01-01', '2020-01-15', '1 month');
SELECT count(*) FROM snowflake_create_partitions('short', '2021-01-01', 'infinity', '1 month');
SELECT count(*) FROM snowflake_create_partitions('short', '-infinity', 'infinity', '1 month');
SELECT * FROM snowflake_partitions('short');
INSERT INTO short VALUES (0), ((1 << 27) - 1) RETURNING tableoid::regclass;
CALL make('last');
SELECT snowflake_create_partitions('last', '2094-01-01', 'infinity', '1 year');
INSERT INTO last VALUES (9223372036854775807);

-- Retention
SELECT format('DROP TABLE %s', partition) FROM snowflake_partitions('months') WHERE until <= '2025-03-01' \gexec
SELECT snowflake_time(id) FROM months;

-- Long and odd names, and a partition that has its default only from the root
CALL make('%s "odd" ééééééééééééééééééééééééééé');
SELECT snowflake_create_partitions('"%s ""odd"" ééééééééééééééééééééééééééé"', '2025-01-01', '2025-03-01', '1 month')::text
	~ '^"%s ""odd"" é+_p2025_0[12]"$' AS keeps_the_date;
CREATE TABLE tenants (tenant int, id bigint DEFAULT snowflake_generate('discord')) PARTITION BY LIST (tenant);
CREATE TABLE tenant_1 (id bigint, tenant int) PARTITION BY RANGE (id);
ALTER TABLE tenants ATTACH PARTITION tenant_1 FOR VALUES IN (1);
SELECT snowflake_create_partitions('tenant_1', '2016-04-30', '2016-05-01', '1 day');
INSERT INTO tenants VALUES (1, 175928847299117063) RETURNING tableoid::regclass;

-- Refusals
SELECT snowflake_create_partitions('days', '2026-01-01', '2026-01-02', '0');
\echo :LAST_ERROR_SQLSTATE
SELECT snowflake_create_partitions('days', '2026-01-01', '2026-01-01 02:46:41', '1 s');
\echo :LAST_ERROR_SQLSTATE
SELECT snowflake_create_partitions('days', '2026-01-02', '2026-01-01', '1 day');
SELECT snowflake_partitions('tenants');
SELECT snowflake_partitions('mixed_p2024_11');
CREATE TABLE no_default (id bigint) PARTITION BY RANGE (id);
SELECT snowflake_partitions('no_default');
CREATE TABLE as_text (id text DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
SELECT snowflake_partitions('as_text');
\set VERBOSITY terse
SELECT snowflake_create_partitions('days', '2026-01-01', '2026-01-02', '-1 month');
SELECT snowflake_create_partitions('days', '2026-01-01', '2026-01-02', '1 month 1 day');
SELECT snowflake_create_partitions('days', '2026-01-01', '2026-01-02', '1 year -1 day');
SELECT snowflake_create_partitions('days', '2026-01-01', '2026-01-02', '1.5 s');
SELECT snowflake_create_partitions('days', '-infinity', 'infinity', '1 s');
SELECT snowflake_create_partitions('days', NULL, '2026-01-02', '1 day');
SELECT count(*) FROM snowflake_partitions('days');

DROP SCHEMA parted CASCADE;
