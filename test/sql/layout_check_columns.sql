-- idgen.check_layouts: a query reads a column with a layout that is not the column's.
CREATE TEMP TABLE orders (
	id bigint PRIMARY KEY DEFAULT snowflake_generate('js53'),
	plain bigint DEFAULT snowflake_nextval(),
	shard bigint DEFAULT snowflake_nextval(worker => 3, layout => 'instagram'),
	scaled bigint DEFAULT snowflake_nextval('js53') * 2,
	other bigint);
INSERT INTO orders DEFAULT VALUES;
\pset tuples_only on
\pset format unaligned

-- The forgotten argument would make this row look old. Following the hint cures it.
DELETE FROM orders WHERE snowflake_time(shard) < now() - interval '2 months';
\echo :LAST_ERROR_SQLSTATE
DELETE FROM orders WHERE snowflake_time(shard, 'instagram') < now() - interval '2 months';
SELECT count(*) FROM orders;
\set VERBOSITY terse

-- A warning comes once for a statement. A plan does not outlive a lenient setting.
SET idgen.check_layouts = warning;
PREPARE warned AS SELECT count(snowflake_time(id)), count(snowflake_worker(id)), (SELECT count(snowflake_time(shard)) FROM orders)
	FROM orders WHERE id > snowflake_min('2025-01-01', 'twitter');
EXECUTE warned;
RESET idgen.check_layouts;
EXECUTE warned;
BEGIN;
SET LOCAL idgen.check_layouts = off;
EXECUTE warned;
COMMIT;
EXECUTE warned;

-- A statement that was planned inside another does not excuse that one.
CREATE FUNCTION pg_temp.folded() RETURNS bigint IMMUTABLE LANGUAGE plpgsql
	AS $$ BEGIN RETURN (SELECT count(snowflake_time(id, 'js53')) FROM orders); END $$;
SELECT pg_temp.folded() FROM orders WHERE id < snowflake_min('2025-01-01', 'default');

-- Only a field that would differ counts. These layouts have the same sequence, and pgedge the same worker too.
SELECT count(snowflake_sequence(plain, 'twitter')), count(snowflake_worker(plain, 'pgedge')),
	count(snowflake_datacenter(plain, 'hazelcast')) FROM orders;
SELECT count(snowflake_time(plain, 'twitter,epoch=1727712000000')) FROM orders WHERE plain > snowflake_min('2025-01-01', 'twitter,epoch=1727712000000');
SELECT snowflake_worker(plain, 'twitter') FROM orders;
SELECT snowflake_datacenter(plain, 'twitter') FROM orders;
SELECT snowflake_sequence(plain, 'hazelcast') FROM orders;
SELECT FROM orders, snowflake_decode(plain, 'pgedge');

-- Nothing is known of these.
SELECT count(snowflake_time(other)), count(snowflake_time(scaled)), count(snowflake_time(id + 0)),
	count(snowflake_time(id, name::snowflake_layout)), count(*) FILTER (WHERE id < snowflake_min(now(), name::snowflake_layout))
FROM orders, unnest('{twitter}'::text[]) AS name;

-- Bounds, whether the planner computes them or not.
DELETE FROM orders WHERE id < snowflake_min(now() - interval '1 year', 'default');
DELETE FROM orders WHERE id < snowflake_min('2025-01-01', 'default');
DELETE FROM orders WHERE snowflake_max(layout => 'default', generated_at => '2025-01-01') >= id;
DELETE FROM orders WHERE id BETWEEN 0 AND (SELECT snowflake_max('2025-01-01', 'default'));
WITH cutoff AS (SELECT snowflake_min(now(), 'default') AS first) DELETE FROM orders USING cutoff WHERE id < first;
DELETE FROM orders WHERE snowflake_in_range(id, '-infinity', '2025-01-01', 'twitter');
DELETE FROM orders WHERE snowflake_in_range(id, '-infinity', now(), 'twitter');
PREPARE expire (timestamptz, snowflake_layout) AS DELETE FROM orders WHERE id < snowflake_min($1, $2);
EXECUTE expire('2025-01-01', 'default');
EXECUTE expire('2025-01-01', 'js53');
SELECT count(*) FROM orders
WHERE id >= snowflake_min('2025-01-01', 'js53') AND plain <= snowflake_max('infinity', 'default')
	AND snowflake_in_range(id, '2025-01-01', 'infinity', 'js53') AND id - snowflake_min(now(), 'default') < 0;

-- The column is followed through whatever passes it on.
CREATE TEMP VIEW guarded WITH (security_barrier) AS SELECT id FROM orders;
SELECT snowflake_time(id) FROM guarded;
SELECT FROM guarded WHERE id < snowflake_min('2025-01-01', 'default');
SELECT snowflake_time(id) FROM (SELECT other AS id FROM orders UNION SELECT id FROM orders) AS either;
SELECT snowflake_time(id) FROM (SELECT shard AS id FROM orders UNION ALL SELECT id FROM orders) AS either;
SELECT FROM (orders JOIN guarded USING (id)) AS joined, snowflake_decode(joined.id);
SELECT snowflake_time(id) FROM orders FULL JOIN guarded USING (id);
SELECT snowflake_time(id) FROM orders GROUP BY id;
SELECT snowflake_time(max(id)) FROM orders;
SELECT snowflake_time((SELECT min(id) FROM orders));
SELECT (SELECT snowflake_time(id)) FROM orders;
WITH RECURSIVE ids AS (SELECT id FROM orders UNION SELECT id FROM ids) SELECT snowflake_time(id) FROM ids;
WITH added AS (INSERT INTO orders DEFAULT VALUES RETURNING id) SELECT snowflake_time(id) FROM added;
INSERT INTO orders DEFAULT VALUES RETURNING snowflake_time(id);
CREATE FUNCTION pg_temp.made_at(id bigint) RETURNS timestamptz LANGUAGE sql AS 'SELECT snowflake_time(id)';
SELECT pg_temp.made_at(id) FROM orders;

-- A column also has the layout of its domain, of its parent, and of what it refers to.
CREATE DOMAIN pg_temp.order_key AS bigint DEFAULT snowflake_generate('js53');
CREATE TEMP TABLE carts (id pg_temp.order_key);
SELECT snowflake_time(id) FROM carts;
CREATE TEMP TABLE parts (kind integer, id bigint DEFAULT snowflake_generate('js53'), PRIMARY KEY (kind, id)) PARTITION BY RANGE (id);
CREATE TEMP TABLE attached (id bigint NOT NULL, kind integer NOT NULL);
ALTER TABLE parts ATTACH PARTITION attached DEFAULT;
SELECT snowflake_time(id) FROM parts;
SELECT snowflake_time(id) FROM attached;
CREATE TEMP TABLE lines (
	part_id bigint UNIQUE, kind bigint, loop bigint UNIQUE REFERENCES lines (loop),
	FOREIGN KEY (kind, part_id) REFERENCES parts (kind, id));
CREATE TEMP TABLE notes (part_id bigint REFERENCES lines (part_id));
DELETE FROM lines WHERE snowflake_time(part_id) < now();
DELETE FROM notes WHERE part_id < snowflake_min(now(), 'default');
BEGIN;
SELECT count(snowflake_time(part_id, 'js53')), count(snowflake_time(kind)), count(snowflake_time(loop)) FROM lines;
SELECT count(*) AS locks_on_parts FROM pg_locks WHERE relation = 'parts'::regclass;
COMMIT;

-- These queries are right: they choose the layout by the row.
SELECT count(snowflake_time(id, 'js53'))
FROM (SELECT 1 AS kind, plain AS id FROM orders UNION ALL SELECT 2, id FROM orders) AS either WHERE kind = 2;
SELECT count(coalesce(snowflake_time(plain), snowflake_time(plain, 'js53'))),
	count(CASE WHEN plain < 2 ^ 52 THEN snowflake_time(plain, 'js53') ELSE snowflake_time(plain) END) FROM orders;
CREATE FUNCTION pg_temp.either_time(id bigint) RETURNS timestamptz
	LANGUAGE sql AS $$ SELECT coalesce(snowflake_time(id), snowflake_time(id, 'js53')) $$;
SELECT count(pg_temp.either_time(id)), count(pg_temp.either_time(plain)) FROM orders;
-- These are not.
SELECT coalesce(snowflake_time(id), now()) FROM orders;
SELECT snowflake_time(id, 'js53') FROM orders WHERE snowflake_time(id) < now();
