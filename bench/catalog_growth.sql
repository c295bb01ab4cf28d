-- Fills a scratch database with :tables tables of each shape, and defines
-- timed(), which gives the seconds that one of the jobs below takes on them.
-- bench/parts/catalog.sh compares two such databases.

SET synchronous_commit = off;
CREATE TABLE sub_partitioned (id bigint DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE by_tenant (tenant integer, id uuid DEFAULT uuid_v7()) PARTITION BY LIST (tenant);
CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate());

-- One transaction for each, or the lock table would overflow.
SELECT format('CREATE TABLE day_%s PARTITION OF sub_partitioned FOR VALUES FROM (%s) TO (%s) PARTITION BY RANGE (id)', n,
		snowflake_min(now() + (n - 2) * interval '24 hours', 'default'), snowflake_min(now() + (n - 1) * interval '24 hours', 'default')),
	format('CREATE TABLE day_%s_rest PARTITION OF day_%1$s DEFAULT', n),
	format('CREATE TABLE tenant_%s PARTITION OF by_tenant FOR VALUES IN (%1$s) PARTITION BY RANGE (id)', n),
	format('CREATE TABLE lines_%s (id serial PRIMARY KEY, order_id bigint REFERENCES orders)', n),
	format('DO $$ BEGIN PERFORM idgen_create_partitions(''tenant_%s'', ''2025-01-01Z'', ''2025-02-01Z'', ''1 month''); END $$', n)
FROM generate_series(1, :tables) AS n \gexec

CREATE VIEW tenants AS SELECT inhrelid::regclass AS tenant FROM pg_inherits WHERE inhparent = 'by_tenant'::regclass;
CREATE TABLE jobs (name text, query text);
INSERT INTO jobs VALUES
	('idgen_check()', 'SELECT count(*) FROM idgen_check()'),
	('idgen_partitions() of one table with that many', $$SELECT count(*) FROM idgen_partitions('sub_partitioned')$$),
	('idgen_partitions() of each table', 'SELECT count(*) FROM tenants, idgen_partitions(tenant)'),
	('idgen_create_partitions() of each, with none missing',
		$$SELECT count(*) FROM tenants, idgen_create_partitions(tenant, '2025-01-01Z', '2025-02-01Z', '1 month')$$),
	('idgen_drop_partitions() of each, with none expired',
		$$SELECT count(*) FROM tenants, idgen_drop_partitions(tenant, '2025-01-01Z', dry_run => false)$$);

CREATE FUNCTION timed(job text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
	started CONSTANT timestamptz := clock_timestamp();
BEGIN
	EXECUTE (SELECT query FROM jobs WHERE name = job);
	RETURN extract(epoch FROM clock_timestamp() - started);
END
$$;
