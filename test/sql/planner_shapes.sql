-- Unusual statements give the same rows with a decoder as with a function that
-- hides it from the planner. Each runs for every kind of key and of table, both
-- with the plan that is cheapest and with one that uses indexes.
SET timezone = 'America/New_York';
SET jit = off;
SET client_min_messages = warning;
CREATE SCHEMA planner_shapes;
SET search_path = planner_shapes, public;

-- Two keys an hour for two days, and some keys that have no time.
CREATE DOMAIN number_key AS bigint CHECK (VALUE <> 7);
CREATE DOMAIN moment AS timestamptz;
CREATE TABLE plain (n int, number number_key UNIQUE, wide flake UNIQUE, v7 uuid UNIQUE);
INSERT INTO plain
SELECT 2 * hour + 1, snowflake_min(at, 'js53'), flake_min(at), uuid_v7_min(at)
FROM generate_series(0, 47) AS hour, LATERAL (SELECT timestamptz '2025-03-08' + hour * interval '1 hour') AS times (at)
UNION ALL
SELECT 2 * hour, snowflake_max(at, 'js53'), flake_max(at), uuid_v7_max(at)
FROM generate_series(0, 47) AS hour, LATERAL (SELECT timestamptz '2025-03-08' + hour * interval '1 hour') AS times (at)
UNION ALL
VALUES (100, -1, NULL::flake, '01957839-0000-4000-8000-000000000000'::uuid), (101, NULL, NULL, NULL),
	(102, 2 ^ 60::numeric, 'ffffffff-ffff-ffff-ffff-ffffffffffff', 'ffffffff-ffff-ffff-ffff-ffffffffffff');

CREATE TABLE parted (LIKE plain) PARTITION BY RANGE (number);
CREATE TABLE parted_old PARTITION OF parted FOR VALUES FROM (0) TO (snowflake_min('2025-03-09', 'js53'));
CREATE TABLE parted_rest (v7 uuid, wide flake, number number_key, n int);
ALTER TABLE parted ATTACH PARTITION parted_rest DEFAULT;
CREATE INDEX ON parted (number);
CREATE INDEX ON parted (wide);
INSERT INTO parted TABLE plain;

CREATE TABLE secured (LIKE plain INCLUDING ALL);
INSERT INTO secured TABLE plain;
ALTER TABLE secured ENABLE ROW LEVEL SECURITY;
CREATE POLICY most ON secured USING (n % 3 > 0 OR flake_time(wide) < '2025-03-08 05:00');

CREATE VIEW guarded WITH (security_barrier) AS SELECT * FROM plain WHERE n % 3 > 0;
CREATE VIEW united AS SELECT * FROM plain UNION ALL SELECT n + 200, number, wide, v7 FROM parted;

CREATE TABLE marks (k int PRIMARY KEY, at moment, day date);
INSERT INTO marks VALUES (1, '2025-03-08 03:00', '2025-03-09'), (2, '2025-03-09 03:00:00.0005', NULL),
	(60, '2025-03-09 20:00', '2025-03-08'), (100, NULL, 'infinity'), (500, 'infinity', '-infinity');
ANALYZE plain, parted, secured, marks;

CREATE FUNCTION hidden(at timestamptz) RETURNS timestamptz LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS 'BEGIN RETURN at; END';

-- @t is the table, @a and @b are the times of its keys under those aliases, and @x is a time.
CREATE TABLE shapes (statement text);
COPY shapes FROM stdin;
SELECT k, a.n FROM marks LEFT JOIN @t a ON @a > @x AND n < k
SELECT k, a.n FROM @t a LEFT JOIN marks ON @a > @x AND n = k
SELECT k, a.n FROM @t a RIGHT JOIN marks ON @a = at WHERE @a > @x OR a.n IS NULL
SELECT k, a.n FROM marks LEFT JOIN @t a ON @a <= day WHERE @a IS NULL
SELECT k, a.n FROM marks FULL JOIN (SELECT * FROM @t a WHERE @a > @x) a ON n = k ORDER BY @a DESC, k, n LIMIT 5
SELECT k, a.n FROM marks FULL JOIN @t a ON n = k AND @a > @x WHERE @a < '2025-03-10' OR k > 1
SELECT k, a.n, b.n FROM marks LEFT JOIN @t a ON a.n = k LEFT JOIN @t b ON @b = @a AND @a < @x
SELECT k, a.n, b.n FROM marks LEFT JOIN (@t a LEFT JOIN @t b ON @b > @a AND b.n < a.n + 4) ON @a = at
SELECT k, a.n FROM marks LEFT JOIN (SELECT *, coalesce(@a, @x) AS t FROM @t a) a ON n = k WHERE t >= @x OR @a < @x
SELECT a.n FROM @t a, (marks LEFT JOIN (SELECT @x AS t) s ON k = 1) WHERE @a > t
SELECT a.n FROM @t a JOIN @t b USING (number) WHERE @a > @x AND @b < '2025-03-09 12:00'
SELECT a.n FROM @t a LEFT JOIN @t b ON a.wide = b.wide AND @b > @x AND @a > @x
SELECT a.n, b.n FROM @t a JOIN @t b ON @a = @b WHERE @b = '2025-03-09 03:00'
SELECT k FROM marks WHERE NOT EXISTS (SELECT FROM @t a WHERE @a >= at)
SELECT n FROM @t a WHERE NOT EXISTS (SELECT FROM marks WHERE @a < at AND @a > @x AND k < 100)
SELECT n FROM @t a WHERE EXISTS (SELECT FROM marks WHERE @a = day) OR n = 100
SELECT n FROM @t a WHERE @a IN (SELECT at FROM marks)
SELECT n FROM @t a WHERE @a NOT IN (SELECT at FROM marks WHERE k < 100)
SELECT n FROM @t a WHERE @a > ANY (SELECT at FROM marks) AND @a < ALL (SELECT at FROM marks WHERE k = 60)
SELECT k FROM marks WHERE at IN (SELECT @a FROM @t a WHERE @a < @x)
SELECT n FROM @t a WHERE @a > (SELECT max(at) FROM marks WHERE k < n)
SELECT k, (SELECT max(@a) FROM @t a WHERE @a < at), (SELECT min(@a) FROM @t a WHERE @a >= day) FROM marks
SELECT k, t FROM marks LEFT JOIN LATERAL (SELECT @a AS t FROM @t a WHERE @a < at ORDER BY 1 DESC LIMIT 3) s ON true
SELECT k, n FROM marks, LATERAL (SELECT n, @a AS t FROM @t a UNION ALL SELECT k, at UNION ALL SELECT n, at FROM plain) s WHERE t < @x
SELECT n, s FROM @t a LEFT JOIN LATERAL (SELECT k, @a AS t FROM marks WHERE @a > at) s ON t > @x
SELECT u FROM (SELECT n, @a > @x AS late FROM @t a UNION ALL SELECT k, at > @x FROM marks) u WHERE late
SELECT n, late FROM (SELECT n, @a > @x AS late FROM @t a UNION ALL SELECT k, at > @x FROM marks) u WHERE late OR n = 1
SELECT n FROM (SELECT n, @a > @x AS late FROM @t a UNION ALL SELECT k, at > @x FROM marks) u WHERE NOT late
(SELECT @a FROM @t a WHERE @a > @x ORDER BY 1 LIMIT 3) UNION (SELECT @b FROM @t b WHERE @b < @x ORDER BY 1 DESC LIMIT 3)
(SELECT @a FROM @t a WHERE @a > @x ORDER BY 1 LIMIT 5) EXCEPT ALL (SELECT @b FROM @t b WHERE @b > @x ORDER BY 1 LIMIT 1)
WITH w AS MATERIALIZED (SELECT @a AS t FROM @t a WHERE @a > @x ORDER BY 1 LIMIT 5) SELECT w, v FROM w JOIN w AS v USING (t) ORDER BY t
WITH RECURSIVE r (t) AS (SELECT @x UNION SELECT @a FROM r, @t a WHERE @a > t AND @a <= t + interval '1 hour') TABLE r
SELECT ARRAY(SELECT @a FROM @t a WHERE @a > @x ORDER BY 1 DESC LIMIT 5 OFFSET 1)
SELECT k FROM marks WHERE at IN (SELECT @a FROM @t a WHERE @a < @x ORDER BY 1 LIMIT 20)
SELECT t, rank() OVER (ORDER BY t) FROM (SELECT @a AS t FROM @t a WHERE @a > @x ORDER BY 1 LIMIT 6) s
SELECT n, rank() OVER (ORDER BY @a), count(*) OVER (PARTITION BY @a) FROM @t a WHERE @a > @x ORDER BY @a
SELECT DISTINCT ON (@a) n FROM @t a WHERE @a > @x ORDER BY @a, n
SELECT @a, count(*) FROM @t a WHERE @a > @x GROUP BY GROUPING SETS (1, ()) ORDER BY 1 DESC LIMIT 3
SELECT @a, count(*) FROM @t a GROUP BY ROLLUP (1) HAVING @a > @x
SELECT @a, count(*) FROM @t a GROUP BY 1 HAVING @a > @x
SELECT n FROM @t a WHERE @a > @x ORDER BY @a FETCH FIRST 1 ROW WITH TIES
SELECT @a, generate_series(1, 2) FROM @t a WHERE @a > @x ORDER BY 1 LIMIT 8
SELECT n % 2, @a FROM @t a WHERE @a > @x ORDER BY 1, 2 DESC LIMIT 5
SELECT n FROM @t a WHERE (@a, n) > (@x, 50) OR @a BETWEEN SYMMETRIC '2025-03-08 04:00' AND '2025-03-08 02:00'
SELECT n FROM @t a WHERE CASE WHEN n > 9 THEN @a > @x END IS NOT TRUE
SELECT n FROM @t a WHERE @a >= timestamp '2025-03-09 02:30' AND @a < @x + (random() * 0 + 1) * interval '9 hours'
SELECT n FROM @t a WHERE @a = '2025-03-09 03:00:00.0005' OR @a = @x OR @a > 'infinity'
SELECT n FROM @t a WHERE wide = ANY (ARRAY(SELECT wide::uuid FROM plain WHERE n < 9)) AND @a < @x
SELECT n FROM @t a WHERE @a::date = @x::date OR date_trunc('hour', @a) < '2025-03-08 03:00'
SELECT k, a.n FROM marks LEFT JOIN @t a ON @a::date = day
SELECT k, a.n FROM marks LEFT JOIN @t a ON (@a, n) < (at, k) AND (@a, n) > (@x - interval '9 hours', k)
SELECT k, a.n FROM marks JOIN marks AS other USING (k) LEFT JOIN @t a ON (@a, n) <= (marks.at, other.k)
SELECT a.n, k FROM @t a LEFT JOIN LATERAL (SELECT k FROM marks WHERE @a > @x) s ON true
SELECT k, a.n FROM marks LEFT JOIN @t a ON n = k WHERE @a > @x OR number IS NULL
SELECT min(@a), max(@a) FROM @t a
SELECT @a FROM @t a WHERE @a > @x ORDER BY 1 LIMIT 3 FOR UPDATE
UPDATE @t a SET n = n + 300 FROM marks WHERE @a BETWEEN at AND @x AND k = 1 RETURNING n, @a > @x
UPDATE marks SET day = NULL FROM @t a WHERE @a = at AND @a < @x RETURNING k
DELETE FROM @t a WHERE @a < @x AND NOT EXISTS (SELECT FROM @t b WHERE @b > @a AND b.n = 9) RETURNING n
WITH gone AS (DELETE FROM @t a WHERE @a > @x RETURNING *) SELECT n FROM gone a WHERE @a < '2025-03-09 12:00'
INSERT INTO plain AS b SELECT * FROM @t a WHERE @a < @x AND n < 200 ON CONFLICT (wide) DO UPDATE SET n = -b.n WHERE @b > '2025-03-08 12:00' RETURNING n
\.

-- MERGE came with PostgreSQL 15, and its last clause here with 17.
INSERT INTO shapes
SELECT statement || '; SELECT array_agg(plain::text) FROM plain'
FROM (VALUES
	(15, $$MERGE INTO plain a USING marks ON @a = at AND @a < @x WHEN MATCHED THEN UPDATE SET n = -k WHEN NOT MATCHED THEN INSERT VALUES (k)$$),
	(15, $$MERGE INTO plain b USING (SELECT * FROM @t a WHERE @a > @x AND n < 200) a ON a.n = b.n AND @b < '2025-03-09 12:00'
		WHEN MATCHED AND @b < '2025-03-09 08:00' THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (-a.n)$$),
	(17, $$MERGE INTO plain a USING marks ON n = k AND @a < @x WHEN NOT MATCHED BY SOURCE THEN DELETE$$)
) AS merges (major, statement)
WHERE current_setting('server_version_num')::int >= major * 10000;

-- The rows as sorted text, or the error. Whatever the statement changes is undone.
CREATE FUNCTION outcome(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	result record;
	rows text[];
BEGIN
	IF statement ~ 'RETURNING|FOR UPDATE' THEN
		FOR result IN EXECUTE statement LOOP
			rows := rows || result::text;
		END LOOP;
	ELSIF statement ~ '^MERGE' THEN
		EXECUTE statement INTO rows;
	ELSE
		EXECUTE format('SELECT array_agg(result::text) FROM (%s) AS result', statement) INTO rows;
	END IF;
	RAISE '%', ARRAY(SELECT unnest(rows) ORDER BY 1);
EXCEPTION WHEN OTHERS THEN
	RETURN SQLERRM;
END
$$;

CREATE FUNCTION fill(shape text, source text, decoder text, bound text) RETURNS text LANGUAGE sql
RETURN replace(replace(replace(replace(shape, '@t', source), '@a', format(decoder, 'a')), '@b', format(decoder, 'b')), '@x', bound);

CREATE VIEW trials AS
	SELECT source, decoder, fill(statement, source, decoder, bound) AS statement,
		outcome(fill(statement, source, decoder, bound)) AS actual,
		outcome(fill(statement, source, format('hidden(%s)', decoder), bound)) AS expected
	FROM shapes, unnest('{plain, parted, secured, guarded, united}'::text[]) AS source,
		(VALUES ($$snowflake_time(%s.number, 'js53')$$, $$timestamptz '2025-03-09 03:00'$$),
			('flake_time(%s.wide)', $$(timestamptz '2025-03-08 01:00' + interval '1 day')$$),
			('uuid_v7_time(%s.v7)', $$(SELECT date '2025-03-09')::timestamptz$$)) AS kinds (decoder, bound)
	WHERE source <> 'united' OR statement !~ '(UPDATE|DELETE FROM) @t|FOR UPDATE';

-- A statement that fails or finds nothing proves nothing, so it is listed too.
CREATE FUNCTION faults(sources text, decoders text) RETURNS SETOF trials LANGUAGE sql AS $$
	WITH results AS MATERIALIZED (SELECT * FROM trials WHERE source ~ sources AND decoder ~ decoders)
	SELECT * FROM results WHERE actual <> expected OR actual !~ '^\{.+\}$'
$$;

CREATE ROLE regress_shapes;
GRANT USAGE ON SCHEMA planner_shapes TO regress_shapes;
GRANT ALL ON ALL TABLES IN SCHEMA planner_shapes TO regress_shapes;
SET ROLE regress_shapes;

SELECT statement, actual, expected FROM faults('.', '.');

SET enable_seqscan = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT statement, actual, expected FROM faults('.', '.');

RESET enable_seqscan;
RESET enable_hashjoin;
RESET enable_mergejoin;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET min_parallel_index_scan_size = 0;
SELECT statement, actual, expected FROM faults('united', 'v7');

RESET ROLE;
DROP SCHEMA planner_shapes CASCADE;
DROP ROLE regress_shapes;
