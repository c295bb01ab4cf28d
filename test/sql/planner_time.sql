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
		RETURN NEXT regexp_replace(regexp_replace(line, '^[ >-]+', ''), '\(InitPlan \d+\)\.col1|\$\d+', '$n', 'g');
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

-- These stay as they are: NULL is not false here, and the bound changes from row to row.
SELECT scans($$ SELECT n FROM events WHERE (snowflake_time(id) > '2025-01-02') IS NULL $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) > clock_timestamp() $$);
SELECT scans($$ SELECT n FROM events WHERE snowflake_time(id) > at $$);
SELECT scans($$ SELECT n FROM events WHERE uuid_time(v7) > '2025-01-07 23:00' $$);

-- So does an OR of more than 100 conditions, which could take long to plan.
SELECT arms, (SELECT bool_or(line ~ 'snowflake_time') FROM scans('SELECT FROM events WHERE ' || condition) AS line) AS left_alone
FROM generate_series(100, 101) AS arms,
	LATERAL (SELECT string_agg(format('snowflake_time(id) = %L', at), ' OR ') FROM events WHERE n < arms) AS list (condition);

-- A function is not ours because it has our name.
CREATE FUNCTION planner_time.flake_time(id bigint) RETURNS timestamptz LANGUAGE plpgsql IMMUTABLE
	AS $$ BEGIN RETURN '2000-01-01'; END $$;
SELECT count(*) FROM events WHERE flake_time(id) < '2001-01-01' AND snowflake_time(id) < '2025-01-01 01:00';

-- Estimates are within a tenth of the truth.
CREATE FUNCTION estimate_is_close(condition text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	plan json;
	actual float8;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT json) SELECT FROM events WHERE ' || condition INTO plan;
	EXECUTE 'SELECT count(*) FROM events WHERE ' || condition INTO actual;
	RETURN (plan->0->'Plan'->>'Plan Rows')::float8 / actual BETWEEN 0.9 AND 1.1;
END
$$;
SELECT decoder, bool_and(estimate_is_close(decoder || condition))
FROM unnest(ARRAY['snowflake_time(id)', $$snowflake_time(js, 'js53')$$, 'flake_time(wide)', 'flake_time(wide_uuid::flake)',
		'uuid_v7_time(v7)', 'idgen_ulid_time(v7)']) AS decoder,
	unnest(ARRAY[$$ > '2025-01-07'$$, $$ < date '2025-01-07'$$, $$ BETWEEN '2025-01-03' AND '2025-01-04'$$,
		$$ > now() - (now() - '2025-01-06')$$]) AS condition
GROUP BY decoder ORDER BY decoder;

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

-- Joins. A time from another table adds a range, and the comparison stays for that table's indexes.
CREATE TABLE outages (since timestamptz, until timestamptz);
INSERT INTO outages VALUES ('2025-01-02', '2025-01-02 00:10'), ('2030-01-01', NULL);
ANALYZE outages;
SELECT scans($$ SELECT n FROM outages LEFT JOIN events ON snowflake_time(id) > '2025-01-07 23:00' AND at = since $$);
SELECT scans($$ SELECT n FROM outages JOIN events ON snowflake_time(id) BETWEEN since AND until $$);
SELECT since, count(n) FROM outages LEFT JOIN events ON snowflake_time(id) BETWEEN since AND until GROUP BY 1 ORDER BY 1;
SELECT count(*) FROM outages FULL JOIN events ON snowflake_time(id) = since::date;
SELECT count(*) FROM outages WHERE EXISTS (SELECT FROM events WHERE snowflake_time(id) = since);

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

-- A cursor that locks its rows keeps every partition for WHERE CURRENT OF, but reads only those in the range.
BEGIN;
DECLARE constant CURSOR FOR SELECT n FROM parts WHERE snowflake_time(id) > '2025-01-07 23:00' FOR UPDATE;
FETCH constant;
DELETE FROM parts WHERE CURRENT OF constant RETURNING n;
DECLARE limited CURSOR FOR SELECT n FROM parts WHERE snowflake_time(id) < now() - (now() - '2025-01-02')
	ORDER BY snowflake_time(id) DESC LIMIT 5 FOR UPDATE SKIP LOCKED;
FETCH limited;
UPDATE parts SET n = -n WHERE CURRENT OF limited RETURNING n;
SELECT scans($$ DECLARE shown CURSOR FOR SELECT n FROM parts WHERE snowflake_time(id) BETWEEN '2025-01-05' AND '2025-01-06' FOR UPDATE $$);
SELECT scans($$ DECLARE shown CURSOR FOR SELECT n FROM parts WHERE snowflake_time(id) > '2025-01-07 23:00' $$);
SELECT scans($$ SELECT n FROM parts WHERE snowflake_time(id) > '2025-01-07 23:00' FOR UPDATE $$);
ROLLBACK;

-- The range need not stop where the layout does, for as long as the partitions stop before that.
CREATE TABLE narrow (id bigint) PARTITION BY RANGE (id);
CREATE TABLE narrow_1 PARTITION OF narrow FOR VALUES FROM (0) TO (1000);
PREPARE outside AS SELECT count(*) FROM narrow WHERE snowflake_time(id, 'js53') > '1990-01-01' OR snowflake_time(id, 'js53') < '2100-01-01';
SELECT scans('EXECUTE outside');
CREATE TABLE narrow_0 PARTITION OF narrow FOR VALUES FROM (-1) TO (0);
CREATE TABLE narrow_2 PARTITION OF narrow FOR VALUES FROM (1000) TO (9007199254740993);
INSERT INTO narrow VALUES (-1), (0), (9007199254740991), (9007199254740992);
EXECUTE outside;
DROP TABLE narrow_0, narrow_2;
CREATE TABLE narrow_rest PARTITION OF narrow DEFAULT;
INSERT INTO narrow VALUES (-1), (9007199254740991), (9007199254740992);
EXECUTE outside;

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

-- ORDER BY the time reads the index, if the query bounds the time and nothing follows but the ID.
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
-- an index on the comparison,
DROP INDEX by_time_partial;
CREATE INDEX by_time_late ON by_time ((snowflake_time(id) > '2025-01-07 23:00'));
ANALYZE by_time;
SELECT scans($$ SELECT n FROM by_time WHERE snowflake_time(id) > '2025-01-07 23:00' $$);
-- an index on one partition, also through functions whose bodies are not strings,
CREATE TABLE keyed (id bigint, n int) PARTITION BY RANGE (n);
CREATE TABLE keyed_low PARTITION OF keyed FOR VALUES FROM (0) TO (20000);
CREATE INDEX ON keyed_low (snowflake_time(id));
INSERT INTO keyed TABLE by_time;
ANALYZE keyed;
SELECT scans($$ SELECT n FROM keyed WHERE snowflake_time(id) > '2025-01-07 23:00' $$);
DROP INDEX keyed_low_snowflake_time_idx;
CREATE FUNCTION inner_time(id bigint) RETURNS timestamptz LANGUAGE sql IMMUTABLE RETURN snowflake_time(id);
CREATE FUNCTION outer_time(id bigint) RETURNS timestamptz LANGUAGE sql IMMUTABLE RETURN inner_time(id);
CREATE INDEX ON keyed_low (outer_time(id));
SELECT scans($$ SELECT n FROM keyed WHERE outer_time(id) BETWEEN '2025-01-07 23:00' AND '2025-01-08' $$);
-- a partition key, at any level,
DROP TABLE keyed_low;
CREATE TABLE keyed_low PARTITION OF keyed FOR VALUES FROM (0) TO (20000) PARTITION BY RANGE (snowflake_time(id));
CREATE TABLE keyed_old PARTITION OF keyed_low FOR VALUES FROM (MINVALUE) TO ('2025-01-04');
CREATE TABLE keyed_new PARTITION OF keyed_low FOR VALUES FROM ('2025-01-04') TO (MAXVALUE);
SELECT scans($$ SELECT n FROM keyed WHERE snowflake_time(id) > now() $$);
-- a child's constraint,
CREATE TABLE ancestor (id bigint);
CREATE TABLE child (CHECK (snowflake_time(id) < '2025-01-04')) INHERITS (ancestor);
SELECT scans($$ SELECT FROM ancestor WHERE snowflake_time(id) > '2025-01-07' $$);
-- and another table's index, reached by a join, through an equality or for its order.
CREATE INDEX ON events (at);
INSERT INTO child SELECT id FROM events WHERE n = 1;
ANALYZE child;
SELECT scans($$ SELECT n FROM child JOIN events ON at = snowflake_time(child.id) $$);
SELECT scans($$ SELECT n FROM child, events WHERE at = snowflake_time(child.id) AND snowflake_time(child.id) = '2025-01-01 00:01' $$);
DROP INDEX by_time_late;
CREATE INDEX ON by_time (n, id);
SET enable_sort = off;
SELECT line FROM scans($$ SELECT FROM by_time JOIN events ON at = snowflake_time(by_time.id)
	WHERE snowflake_time(by_time.id) > '2025-01-01' ORDER BY snowflake_time(by_time.id) LIMIT 3 $$) AS line
WHERE line ~ 'Sort|on events';
RESET enable_sort;

-- Partitions use keys of their own, whatever other indexes and functions there are.
CREATE TABLE own_keys (id bigint, n int) PARTITION BY RANGE (n);
CREATE TABLE own_keys_all PARTITION OF own_keys (PRIMARY KEY (id)) DEFAULT;
INSERT INTO own_keys TABLE by_time;
CREATE FUNCTION made_on(id bigint) RETURNS date LANGUAGE sql IMMUTABLE AS $$ SELECT (made(id) AT TIME ZONE 'UTC')::date $$
	SET search_path = planner_time;
CREATE INDEX ON own_keys_all (made_on(id));
ANALYZE own_keys;
SELECT scans($$ SELECT n FROM own_keys WHERE snowflake_time(id) BETWEEN '2025-01-07 23:00' AND '2025-01-08' $$);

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
SELECT n FROM events WHERE leak(n, at) IS NOT NULL AND snowflake_time(id) > '2025-01-07 23:56';
SELECT n FROM guarded WHERE leak(n, now()) IS NOT NULL AND snowflake_time(id) > '2025-01-07 23:56';
SELECT n FROM (SELECT id, n FROM events UNION ALL SELECT id, n FROM events) AS twice
WHERE snowflake_time(id) > '2025-01-07 23:56' AND (snowflake_time(id) > now() OR leak(n, now()) IS NOT NULL);
SELECT count(*) FROM events AS a JOIN events AS b ON snowflake_time(a.id) > leak(b.n, b.at)
WHERE snowflake_time(b.id) > '2025-01-07 23:56' AND snowflake_time(a.id) > '2025-01-07 23:56';

-- The rewrite neither needs a privilege nor spares one, even in a saved plan.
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

SELECT idgen_flake_bound('=', now());
SELECT idgen_flake_bound(repeat('<', 10000), now());

SET client_min_messages = warning;
DROP SCHEMA planner_time CASCADE;
DROP ROLE regress_reader;
