-- Which plans a comparison with an ID's time gets. planner_property.sql checks the results.
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
SET enable_bitmapscan = off;
SET max_parallel_workers_per_gather = 0;
CREATE SCHEMA planner_time;
SET search_path = planner_time, public;

-- One row a minute for a week.
CREATE TABLE events (
	id bigint PRIMARY KEY, js bigint UNIQUE, wide flake UNIQUE, wide_uuid uuid UNIQUE, v7 uuid UNIQUE,
	at timestamptz, n int);
INSERT INTO events
SELECT snowflake_make(at, 1, 0), snowflake_make(at, 1, 0, 0, 'js53'), flake_min(at), flake_min(at), uuid_v7_min(at), at, n
FROM generate_series(0, 10079) AS n, LATERAL (SELECT timestamptz '2025-01-01' + n * interval '1 minute') AS times (at);
ANALYZE events;

-- The scans of a plan with their conditions, which read the same in every version.
CREATE FUNCTION scans(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
	line text;
BEGIN
	FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
		CONTINUE WHEN line !~ 'Scan|Cond|Filter|Removed|Sort';
		RETURN NEXT regexp_replace(regexp_replace(line, '^[ >-]+', ''), '\(InitPlan \w+\)\.col1|\$\d+', '$n', 'g');
	END LOOP;
END
$$;
\pset tuples_only on
\pset format unaligned

-- Each kind of key, in a connection's first query.
\c
EXPLAIN (COSTS OFF) SELECT n FROM planner_time.events WHERE snowflake_time(id) > '2025-01-07 23:00Z';
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
SET enable_bitmapscan = off;
SET max_parallel_workers_per_gather = 0;
SET search_path = planner_time, public;
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(js, 'js53') >= now() - interval '1 hour' $$);
SELECT scans($$ SELECT n FROM events WHERE flake_time(wide) < '2025-01-01 01:00' $$);
SELECT scans($$ SELECT n FROM events WHERE flake_time(wide_uuid::flake) > '2025-01-07 23:00' $$);
SELECT scans($$ SELECT n FROM events WHERE uuid_v7_time(v7) BETWEEN '2025-01-02' AND '2025-01-02 01:00' $$);
SELECT scans($$ SELECT n FROM events WHERE idgen_ulid_time(v7) = '2025-01-02' $$);

-- Either way round, against a date or a timestamp, and beneath OR.
SELECT scans($$ SELECT n FROM events WHERE date '2025-01-01' >= snowflake_time(id) $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) >= timestamp '2025-01-07 23:00' $$);
SET enable_bitmapscan = on;
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) NOT BETWEEN '2025-01-01 00:05' AND '2025-01-07 23:55' $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) = '2025-01-02' OR snowflake_time(id) = '2025-01-03' $$);
SET enable_bitmapscan = off;

-- What dashboards write. Old serial keys and negative numbers have no time, and are not read.
INSERT INTO events (id, js, n) SELECT n, n, -1 FROM generate_series(-2, 2) AS n;
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id)::date = current_date $$);
SELECT scans($$ SELECT n FROM events WHERE date_trunc('hour', flake_time(wide)) >= '2025-01-07 23:00' $$);
SELECT scans($$ SELECT min(snowflake_time(id)), max(uuid_v7_time(v7)) FROM events $$);
SELECT min(snowflake_time(id)), min(snowflake_time(js, 'js53')), max(uuid_v7_time(v7)), max(flake_time(wide)) FROM events;
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) IS NOT NULL ORDER BY snowflake_time(id) LIMIT 3 $$);
SELECT scans($$ SELECT n FROM events WHERE (snowflake_time(id), id) < ('2025-01-02', 33822867456004096)
	ORDER BY snowflake_time(id) DESC, id DESC LIMIT 3 $$);
SELECT count(*) FROM events WHERE snowflake_time(id) < '2025-01-01 00:05';
DELETE FROM events WHERE n = -1;
CREATE TABLE tenants (tenant int, id bigint, n int, PRIMARY KEY (tenant, id));
INSERT INTO tenants SELECT n % 10, id, n FROM events;
ANALYZE tenants;
SELECT scans($$ SELECT n FROM tenants WHERE tenant = 3 AND snowflake_time(id) > '2025-01-07' ORDER BY snowflake_time(id) DESC LIMIT 3 $$);

-- Away from a change of offset, rounding reads no row in vain.
SELECT operator, idgen_unrounded(operator, 'month', '2025-02-01'), idgen_unrounded(operator, 'month', '2025-02-10')
FROM unnest('{<, <=, >=, >}'::text[]) AS operator;

-- The switch.
SET idgen.enable_time_index = off;
SELECT scans($$ SELECT max(snowflake_time(id)) FROM events WHERE snowflake_time(id) > '2025-01-07 23:00' $$);
RESET idgen.enable_time_index;

-- These get no range: NULL is not false here, and the bound changes from row to row.
SELECT scans($$ SELECT n FROM events WHERE (snowflake_time(id) > '2025-01-02') IS NULL $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) > clock_timestamp() $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) > at $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id, (CASE WHEN n > 0 THEN 'default' END)::snowflake_layout) > now() $$);
SELECT count(*) FROM events WHERE snowflake_time(id) > (SELECT max(day) FROM (SELECT date '2025-01-07' + n * 0 OFFSET 0) AS days (day));
SELECT scans($$ SELECT n FROM events WHERE uuid_time(v7) > '2025-01-07 23:00' $$);

-- Nor does an OR of more than 100 conditions, which could take long to plan.
SET enable_bitmapscan = on;
SET enable_seqscan = off;
SELECT arms, (SELECT bool_or(line ~ 'Index Cond') FROM scans('SELECT FROM events WHERE ' || condition) AS line) AS indexed
FROM generate_series(100, 101) AS arms,
	LATERAL (SELECT string_agg(format('snowflake_time(id) = %L', at), ' OR ') FROM events WHERE n < arms) AS list (condition);
SET enable_bitmapscan = off;
RESET enable_seqscan;

-- A function is not ours because it has our name.
CREATE FUNCTION planner_time.flake_time(id bigint) RETURNS timestamptz LANGUAGE plpgsql IMMUTABLE
	AS $$ BEGIN RETURN '2000-01-01'; END $$;
SELECT count(*) FROM events WHERE flake_time(id) < '2001-01-01' AND snowflake_time(id) < '2025-01-01 01:00';

-- Estimates are within a tenth of the truth.
CREATE FUNCTION estimate_is_close(condition text, source text DEFAULT 'events') RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	plan json;
	actual float8;
BEGIN
	EXECUTE format('EXPLAIN (FORMAT json) SELECT FROM %s WHERE %s', source, condition) INTO plan;
	EXECUTE format('SELECT count(*) FROM %s WHERE %s', source, condition) INTO actual;
	RETURN (plan->0->'Plan'->>'Plan Rows')::float8 / actual BETWEEN 0.9 AND 1.1;
END
$$;
SELECT decoder, bool_and(estimate_is_close(decoder || condition))
FROM unnest(ARRAY['snowflake_time(id)', $$snowflake_time(js, 'js53')$$, 'flake_time(wide)', 'flake_time(wide_uuid::flake)',
		'uuid_v7_time(v7)', 'idgen_ulid_time(v7)']) AS decoder,
	unnest(ARRAY[$$ > '2025-01-07'$$, $$ < date '2025-01-07'$$, $$ BETWEEN '2025-01-03' AND '2025-01-04'$$,
		$$ > now() - (now() - '2025-01-06')$$]) AS condition
GROUP BY decoder ORDER BY decoder;

-- Some releases plan again once they have removed a join.
SELECT estimate_is_close($$ snowflake_time(id) > '2025-01-04' $$, 'events LEFT JOIN (SELECT DISTINCT n FROM tenants) AS unused USING (n)');

-- The row that was just inserted is among the last hour's.
CREATE TABLE fresh (id bigint PRIMARY KEY DEFAULT snowflake_nextval());
BEGIN;
INSERT INTO fresh SELECT FROM generate_series(1, 300);
SELECT count(*) FROM fresh WHERE snowflake_time(id) > now() - interval '1 hour';
COMMIT;

-- Views, with and without a barrier; subqueries; UPDATE and DELETE.
CREATE VIEW timed AS SELECT n, snowflake_time(id) AS made FROM events;
CREATE VIEW guarded WITH (security_barrier) AS SELECT id, n FROM events WHERE n % 2 = 0;
SELECT scans($$ SELECT * FROM timed WHERE made > '2025-01-07 23:00' $$);
SELECT scans($$ SELECT * FROM guarded WHERE snowflake_time(id) > now() - interval '1 hour' $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) BETWEEN (SELECT now() - interval '1 hour') AND now() $$);
SELECT scans($$ DELETE FROM events WHERE snowflake_time(id) < '2025-01-01 01:00' $$);
SELECT scans($$ UPDATE timed SET n = 0 WHERE made < '2025-01-01 01:00' $$);

-- Joins.
CREATE TABLE outages (since timestamptz, until timestamptz);
INSERT INTO outages VALUES ('2025-01-02', '2025-01-02 00:10'), ('2030-01-01', NULL);
ANALYZE outages;
SELECT scans($$ SELECT n FROM outages LEFT JOIN events ON snowflake_time(id) > '2025-01-07 23:00' AND at = since $$);
SELECT scans($$ SELECT n FROM outages JOIN events ON snowflake_time(id) BETWEEN since AND until $$);
SELECT line FROM scans($$ SELECT n FROM outages JOIN events ON snowflake_time(id) = since $$) AS line WHERE line ~ 'Index';
SELECT bool_or(line ~ 'Index Cond') FROM scans($$ SELECT n FROM events WHERE snowflake_time(id) IN (SELECT unnest(ARRAY[now(), '2025-01-02'])) $$) AS line;
SELECT since, count(n) FROM outages LEFT JOIN events ON snowflake_time(id) BETWEEN since AND until GROUP BY 1 ORDER BY 1;
SELECT count(*) FROM outages FULL JOIN events ON snowflake_time(id) = since::date;
SELECT count(*) FROM outages WHERE EXISTS (SELECT FROM events WHERE snowflake_time(id) = since);

-- Memoize must not take a range for one of the join's conditions. It would keep only an outer row's first match.
CREATE TABLE repeats AS SELECT timestamptz '2025-01-01 00:01' AS at, 1 AS tenant, n % 2 AS odd FROM generate_series(1, 2000) AS n;
CREATE TABLE pairs (tenant int, id bigint, odd int, UNIQUE (tenant, odd));
CREATE INDEX ON pairs (id);
INSERT INTO pairs SELECT n, id + odd, odd FROM events, generate_series(0, 1) AS odd;
ANALYZE repeats, pairs;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT count(*) FROM repeats JOIN pairs ON snowflake_time(id) = at AND pairs.tenant = repeats.tenant AND pairs.odd = repeats.odd;
RESET enable_hashjoin;
RESET enable_mergejoin;

-- A scan in the order of the time must not take a join's condition for its own.
SET enable_sort = off;
SELECT a.n FROM events AS a JOIN events AS b USING (id) WHERE snowflake_time(a.id) > '2025-01-02' AND b.n < 1444 ORDER BY snowflake_time(a.id) LIMIT 2;
RESET enable_sort;

-- Rows can be locked, too.
SELECT count(*) FROM (SELECT FROM events, outages WHERE snowflake_time(id) = since FOR UPDATE) AS locked;

-- Partitions are pruned when the plan is made, when it starts, and in a generic plan.
CREATE TABLE parts (id bigint PRIMARY KEY, n int) PARTITION BY RANGE (id);
CREATE TABLE parts_1 PARTITION OF parts FOR VALUES FROM (MINVALUE) TO (snowflake_min('2025-01-04', 'default'));
CREATE TABLE parts_2 PARTITION OF parts FOR VALUES FROM (snowflake_min('2025-01-04', 'default')) TO (MAXVALUE);
INSERT INTO parts SELECT id, n FROM events;
ANALYZE parts;
SELECT scans($$ SELECT n FROM parts WHERE snowflake_time(id) > '2025-01-07 23:00' $$);
SELECT scans($$ SELECT n FROM parts WHERE snowflake_time(id) > now() - interval '1 hour' $$);
SET plan_cache_mode = force_generic_plan;
PREPARE span (timestamptz, date, snowflake_layout) AS SELECT count(*) FROM parts WHERE snowflake_time(id, $3) BETWEEN $1 AND $2;
SELECT scans($$ EXECUTE span('2025-01-05 23:00', '2025-01-06', 'default') $$);
EXECUTE span('2025-01-05 23:00', '2025-01-06', 'default');
EXECUTE span(NULL, '2025-01-06', 'default');
RESET plan_cache_mode;

SELECT estimate_is_close($$ snowflake_time(id) > '2025-01-03' $$, 'parts CROSS JOIN (SELECT FROM outages LIMIT 1) AS one');

-- UNION ALL, whose members may differ in their keys, be partitioned, or be unions.
CREATE VIEW feed AS
	SELECT n, snowflake_time(js, 'js53') AS made FROM events
	UNION ALL SELECT n, snowflake_time(id) FROM parts
	UNION ALL SELECT n, flake_time(wide) FROM events WHERE n > 0
	UNION ALL SELECT 0, since FROM outages;
SELECT scans($$ SELECT * FROM feed WHERE made > now() - interval '1 hour' $$);
SELECT count(*) FROM feed WHERE made > '2025-01-07 23:00';
SELECT count(*) FROM (TABLE feed UNION ALL TABLE timed) AS more WHERE made = '2025-01-02';
SELECT scans($$ SELECT * FROM (SELECT id, n FROM events UNION ALL TABLE parts) AS both_tables
	WHERE snowflake_time(id) < '2025-01-01 01:00' $$);
SELECT feed FROM feed WHERE made = '2025-01-02' ORDER BY 1;

-- ORDER BY the time reads the index, if the query bounds the time.
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) > '2025-01-02' ORDER BY snowflake_time(id) DESC LIMIT 3 $$);
SELECT scans($$ SELECT n FROM events WHERE uuid_v7_time(v7) > '2025-01-02' ORDER BY uuid_v7_time(v7), v7 LIMIT 3 $$);
SELECT scans($$ SELECT n FROM parts WHERE snowflake_time(id) < now() ORDER BY snowflake_time(id) DESC NULLS LAST LIMIT 3 $$);
SELECT scans($$ SELECT max(made) FROM timed WHERE made > '2025-01-02' $$);
SELECT * FROM timed WHERE made > '2025-01-02' ORDER BY made DESC LIMIT 2;
SELECT min(made), max(made) FROM timed WHERE made > '2025-01-02';
SELECT * FROM (SELECT * FROM timed WHERE made > '2025-01-02' ORDER BY made LIMIT 2) AS first ORDER BY n DESC;

-- Elsewhere the order of the IDs would be wrong.
BEGIN;
INSERT INTO events (id, n) VALUES (snowflake_make('2025-01-07 23:59', 2, 0), -1), (-5, -2);
SELECT n FROM timed ORDER BY made DESC LIMIT 1;
SELECT n FROM timed WHERE made > '2025-01-07' OR n = -2 ORDER BY made DESC LIMIT 1;
SELECT n FROM timed WHERE made > '2025-01-07' ORDER BY made DESC, n DESC LIMIT 1;
SELECT n FROM events WHERE snowflake_time(id) > '2025-01-07' ORDER BY snowflake_time(id) DESC, id LIMIT 1;
SELECT count(*) FROM (SELECT FROM timed WHERE made > '2025-01-07' ORDER BY made DESC FETCH FIRST ROW WITH TIES) AS ties;
SELECT count(*) FROM (SELECT DISTINCT made FROM timed WHERE made > '2025-01-07 23:58' ORDER BY made LIMIT 5) AS times;
SELECT n FROM outages LEFT JOIN events ON snowflake_time(id) > '2025-01-01' AND at = since ORDER BY snowflake_time(id) NULLS FIRST;
ROLLBACK;

-- What served the decoder itself goes on doing so: an index, also through a function that is inlined,
CREATE TABLE by_time AS SELECT id, n FROM events;
CREATE FUNCTION made(id bigint) RETURNS timestamptz LANGUAGE sql IMMUTABLE AS 'SELECT public.snowflake_time(id)';
CREATE INDEX by_time_index ON by_time (made(id));
ANALYZE by_time;
SELECT scans($$ SELECT n FROM by_time WHERE made(id) > '2025-01-07 23:00' ORDER BY made(id) LIMIT 3 $$);
-- a partial index,
DROP INDEX by_time_index;
CREATE INDEX by_time_partial ON by_time (n) WHERE snowflake_time(id) > '2025-01-07';
SELECT scans($$ SELECT n FROM by_time WHERE snowflake_time(id) > '2025-01-07 12:00' AND n = 10000 $$);
-- a partition key, at any level,
CREATE TABLE keyed (id bigint, n int) PARTITION BY RANGE (n);
CREATE TABLE keyed_low PARTITION OF keyed FOR VALUES FROM (0) TO (20000) PARTITION BY RANGE (snowflake_time(id));
CREATE TABLE keyed_old PARTITION OF keyed_low FOR VALUES FROM (MINVALUE) TO ('2025-01-04');
CREATE TABLE keyed_new PARTITION OF keyed_low FOR VALUES FROM ('2025-01-04') TO (MAXVALUE);
SELECT scans($$ SELECT n FROM keyed WHERE snowflake_time(id) > now() $$);
-- and a child's constraint.
CREATE TABLE ancestor (id bigint);
CREATE TABLE child (CHECK (snowflake_time(id) < '2025-01-04')) INHERITS (ancestor);
SELECT scans($$ SELECT FROM ancestor WHERE snowflake_time(id) > '2025-01-07' $$);

-- Each partition uses the index that it has, wherever its columns are.
CREATE TABLE own_keys (id bigint, n int) PARTITION BY RANGE (n);
CREATE TABLE own_key (n int, id bigint PRIMARY KEY);
ALTER TABLE own_keys ATTACH PARTITION own_key FOR VALUES FROM (0) TO (5000);
CREATE TABLE own_time PARTITION OF own_keys DEFAULT;
CREATE INDEX ON own_time (made(id));
INSERT INTO own_keys TABLE by_time;
ANALYZE own_keys;
SELECT scans($$ SELECT n FROM own_keys WHERE made(id) BETWEEN '2025-01-07 23:00' AND '2025-01-08' $$);

-- An index that sorts IDs in another way gives no order of time.
CREATE FUNCTION backward(a bigint, b bigint) RETURNS int LANGUAGE sql IMMUTABLE RETURN btint8cmp(b, a);
CREATE OPERATOR CLASS backward_ops FOR TYPE bigint USING btree AS
	OPERATOR 1 >, OPERATOR 2 >=, OPERATOR 3 =, OPERATOR 4 <=, OPERATOR 5 <, FUNCTION 1 backward(bigint, bigint);
CREATE TABLE reversed AS SELECT id FROM events WHERE n < 1000;
CREATE INDEX ON reversed (id backward_ops);
SELECT max(snowflake_time(id)) FROM reversed;

-- Under row security the index serves both the policy and the query, and a
-- function that leaks still sees no hidden row.
CREATE ROLE regress_reader;
GRANT USAGE ON SCHEMA planner_time TO regress_reader;
GRANT SELECT ON events, guarded, feed TO regress_reader;
ALTER TABLE events ENABLE ROW LEVEL SECURITY;
CREATE POLICY recent_even ON events USING (n % 2 = 0 AND snowflake_time(id) > '2025-01-07 23:00');
CREATE FUNCTION leak(n int, at timestamptz) RETURNS timestamptz LANGUAGE plpgsql STABLE COST 0.0001
	AS $$ BEGIN RAISE NOTICE 'saw %', n; RETURN at; END $$;
SET ROLE regress_reader;
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) < date '2025-01-08' $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id)::date = '2025-01-08' $$);
SELECT n FROM events WHERE leak(n, at) IS NOT NULL AND snowflake_time(id) > '2025-01-07 23:56';
SELECT n FROM guarded WHERE leak(n, now()) IS NOT NULL AND snowflake_time(id) > '2025-01-07 23:56';
SELECT n FROM (SELECT id, n FROM events UNION ALL SELECT id, n FROM events) AS twice
WHERE snowflake_time(id) > '2025-01-07 23:56' AND (snowflake_time(id) > now() OR leak(n, now()) IS NOT NULL);
SELECT count(*) FROM events AS a JOIN events AS b ON snowflake_time(a.id) > leak(b.n, b.at)
WHERE snowflake_time(b.id) > '2025-01-07 23:56' AND snowflake_time(a.id) > '2025-01-07 23:56';

-- A policy's range leaves WHERE CURRENT OF its TID scan.
RESET ROLE;
GRANT UPDATE ON events TO regress_reader;
BEGIN;
SET LOCAL ROLE regress_reader;
SET LOCAL enable_tidscan = off;
DECLARE latest CURSOR FOR SELECT FROM events WHERE n = 10078 FOR UPDATE;
MOVE latest;
UPDATE events SET n = n WHERE CURRENT OF latest RETURNING n;
ROLLBACK;
SET ROLE regress_reader;

-- A range neither needs a privilege nor spares one, even in a saved plan.
PREPARE recent AS SELECT count(*) FROM guarded WHERE snowflake_time(id) > now() - interval '100 years';
EXECUTE recent;
RESET ROLE;
BEGIN;
REVOKE EXECUTE ON FUNCTION idgen_snowflake_bound FROM PUBLIC;
SET LOCAL ROLE regress_reader;
EXECUTE recent;
ROLLBACK;
BEGIN;
REVOKE EXECUTE ON FUNCTION snowflake_time FROM PUBLIC;
EXECUTE recent;
SET LOCAL ROLE regress_reader;
EXECUTE recent;
ROLLBACK;

BEGIN;
REVOKE EXECUTE ON FUNCTION flake_ge FROM PUBLIC;
REVOKE EXECUTE ON FUNCTION idgen_ulid_time FROM PUBLIC;
SET LOCAL ROLE regress_reader;
SELECT count(*) FROM events WHERE flake_time(wide) > '2025-01-07 23:56';
SELECT count(*) FROM events WHERE idgen_ulid_time(v7) IS NOT NULL AND v7 = uuid_v7_min('2025-01-07 23:58');
ROLLBACK;

-- To try a partial index, the planner runs operators that neither the query nor its range has.
BEGIN;
CREATE INDEX ON events (wide) WHERE wide >= flake_min('2025-01-05');
CREATE INDEX ON events (wide) WHERE wide <> flake_min('2025-01-06');
DO $$
DECLARE
	name text;
BEGIN
	FOREACH name IN ARRAY '{flake_lt, flake_le, flake_eq, flake_ne, flake_ge, flake_gt}'::text[] LOOP
		EXECUTE format('REVOKE EXECUTE ON FUNCTION %I FROM PUBLIC', name);
		SET LOCAL ROLE regress_reader;
		RAISE NOTICE 'without %: % and %', name,
			(SELECT count(*) FROM events WHERE flake_time(wide) < '2025-01-01 00:10' OR flake_time(wide) > '2025-01-07 23:56'),
			(SELECT count(*) FROM events WHERE wide = '00000194-1e54-3be5-709a-dd4346dd0000'::uuid OR wide = ANY ('{00000194-1e54-3be5-709a-dd4346dd0001}'::uuid[]));
		RESET ROLE;
		EXECUTE format('GRANT EXECUTE ON FUNCTION %I TO PUBLIC', name);
	END LOOP;
END
$$;
ROLLBACK;

SELECT idgen_flake_bound('=', now());
SELECT idgen_flake_bound(repeat('<', 10000), now());

SET client_min_messages = warning;
DROP SCHEMA planner_time CASCADE;
DROP ROLE regress_reader;
