-- idgen.check_layouts: a column is decoded with a layout that is not its default's.
CREATE TEMP TABLE orders (
	id bigint PRIMARY KEY DEFAULT snowflake_generate('js53'),
	plain bigint DEFAULT snowflake_nextval(),
	shard bigint DEFAULT snowflake_nextval(worker => 3, layout => 'instagram'),
	scaled bigint DEFAULT snowflake_nextval('js53') * 2,
	other bigint);
INSERT INTO orders DEFAULT VALUES;
\pset tuples_only on
\pset format unaligned

-- The forgotten argument makes every row look old. Following the hint cures it.
SELECT count(*) FROM orders WHERE snowflake_time(id) < now() - interval '2 months';
SELECT count(*) FROM orders WHERE snowflake_time(id, 'js53') < now() - interval '2 months';

SET idgen.check_layouts = error;
DELETE FROM orders WHERE snowflake_time(id) < now() - interval '2 months';
\echo :LAST_ERROR_SQLSTATE
SELECT count(*) FROM orders;
SET idgen.check_layouts = off;
SELECT count(snowflake_time(id)) FROM orders;
RESET idgen.check_layouts;
\set VERBOSITY terse

-- Once for a statement, and again for the next.
SELECT count(snowflake_time(id)), count(snowflake_worker(id)), (SELECT count(snowflake_time(shard)) FROM orders) FROM orders;
SELECT count(snowflake_time(shard)) FROM orders;

-- Only a field that would differ counts. These layouts have the same sequence, and pgedge the same worker too.
SELECT count(snowflake_sequence(plain, 'twitter')), count(snowflake_worker(plain, 'pgedge')),
	count(snowflake_datacenter(plain, 'hazelcast')) FROM orders;
SELECT count(snowflake_worker(plain, 'twitter')) FROM orders;
SELECT count(snowflake_datacenter(plain, 'twitter')) FROM orders;
SELECT count(snowflake_sequence(plain, 'hazelcast')) FROM orders;
SELECT count(*) FROM orders, snowflake_decode(plain, 'pgedge');

-- Nothing is known of these.
SELECT count(snowflake_time(other)), count(snowflake_time(scaled)), count(snowflake_time(id + 0)),
	count(snowflake_time(id, name::snowflake_layout))
FROM orders, unnest('{twitter}'::text[]) AS name;

-- The column is followed through whatever passes it on.
CREATE TEMP VIEW guarded WITH (security_barrier) AS SELECT id FROM orders;
CREATE DOMAIN pg_temp.order_key AS bigint DEFAULT snowflake_generate('js53');
CREATE TEMP TABLE parts (id pg_temp.order_key) PARTITION BY RANGE (id);
CREATE TEMP TABLE parts_all PARTITION OF parts DEFAULT;
SELECT count(snowflake_time(id)) FROM guarded;
SELECT count(*) FROM parts WHERE snowflake_time(id) < now();
SELECT count(snowflake_time(id)) FROM (SELECT plain AS id FROM orders UNION SELECT id FROM orders) AS either;
SELECT count(snowflake_time(id)) FROM (SELECT plain AS id FROM orders UNION ALL SELECT id FROM orders) AS either;
SELECT count(*) FROM (orders JOIN guarded USING (id)) AS joined, snowflake_decode(joined.id);
SELECT snowflake_time(id) IS NULL FROM orders GROUP BY id;
SELECT (SELECT snowflake_time(id) IS NULL) FROM orders;
WITH RECURSIVE ids AS (SELECT id FROM orders UNION SELECT id FROM ids) SELECT count(snowflake_time(id)) FROM ids;
WITH added AS (INSERT INTO orders DEFAULT VALUES RETURNING id) SELECT count(snowflake_time(id)) FROM added;
INSERT INTO orders DEFAULT VALUES RETURNING snowflake_time(id) IS NULL;
