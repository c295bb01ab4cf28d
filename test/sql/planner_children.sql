-- A partition or child keeps an index or constraint that reaches the decoder in a way that pg_depend does not record.
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET max_parallel_workers_per_gather = 0;
SET random_page_cost = 1.1;
CREATE SCHEMA planner_children;
SET search_path = planner_children, public;
\pset tuples_only on

CREATE FUNCTION made(id bigint) RETURNS timestamptz LANGUAGE sql IMMUTABLE AS 'SELECT public.snowflake_time(id)';
CREATE OPERATOR @@@ (FUNCTION = made, RIGHTARG = bigint);

-- What the plan reads, and whether the rows are those that a filter, which is never rewritten, selects.
CREATE FUNCTION reads(source text, condition text, OUT relations text, OUT rows bigint, OUT same boolean) LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE format('EXPLAIN (FORMAT json) SELECT n FROM %s WHERE %s', source, condition) INTO plan;
	SELECT string_agg(DISTINCT coalesce(node ->> 'Index Name', 'all of ' || (node ->> 'Relation Name')), ', ') INTO relations
	FROM jsonb_path_query(plan, 'strict $.** ? (exists(@."Index Name") || @."Node Type" == "Seq Scan")') AS node;
	EXECUTE format('SELECT count(*) FROM %s WHERE %s', source, condition) INTO rows;
	EXECUTE format('SELECT count(*) FILTER (WHERE %s) = $1 FROM %s', condition, source) INTO same USING rows;
END
$$;

-- One row a minute for a week, and a number that has no time.
CREATE TABLE week AS
SELECT snowflake_make(timestamptz '2025-01-01' + n * interval '1 minute', 1, 0) AS id, n FROM generate_series(0, 10079) AS n
UNION ALL VALUES (-1, -1);
CREATE TABLE one AS SELECT 1 AS k;

-- Each partition is indexed in its own way. One is two levels down, with its columns in another order.
CREATE TABLE parts (id bigint, n int, part int) PARTITION BY LIST (part);
CREATE TABLE by_function PARTITION OF parts FOR VALUES IN (1);
CREATE TABLE by_key PARTITION OF parts (PRIMARY KEY (id)) FOR VALUES IN (2);
CREATE TABLE middle PARTITION OF parts FOR VALUES IN (3) PARTITION BY RANGE (n);
CREATE TABLE by_operator (part int, n int, id bigint);
ALTER TABLE middle ATTACH PARTITION by_operator FOR VALUES FROM (MINVALUE) TO (MAXVALUE);
CREATE INDEX by_function_time ON by_function (made(id));
CREATE INDEX by_operator_time ON by_operator ((@@@ id));
INSERT INTO parts SELECT id, n, part FROM week, generate_series(1, 3) AS part;
ANALYZE parts, one;

SELECT condition, reads.* FROM unnest(ARRAY[
	$$made(id) > '2025-01-07 23:00'$$,
	$$@@@ id < date '2025-01-01' + time '01:00'$$,
	$$snowflake_time(id) = '2025-01-03'$$,
	$$made(id) BETWEEN '2025-01-03 01:00' AND '2025-01-03 02:00'$$,
	$$made(id) > (SELECT timestamptz '2025-01-07 23:00') AND made(id) < '2025-01-07 23:30'$$,
	$$made(id) < '2025-01-01 00:10' OR made(id) > '2025-01-07 23:50'$$]) AS condition, reads('parts', condition);

-- Only a partition that has a use for the comparison gets it.
EXPLAIN (COSTS OFF) SELECT n FROM parts WHERE made(id) = '2025-01-03' AND part < 3;

-- Through a union, and through an OR that also involves another table or a subquery.
SELECT * FROM reads('(TABLE parts UNION ALL TABLE parts) AS twice', $$made(id) > '2025-01-07 23:00'$$);
SELECT * FROM reads('parts, one', $$made(id) = '2025-01-03' AND k = 1 OR made(id) = '2025-01-04' AND k = 2$$);
SELECT * FROM reads('parts', $$made(id) = '2025-01-03' OR made(id) > '2025-01-07 23:50' AND n IN (SELECT 10079 * k FROM one)$$);
SELECT * FROM reads('parts, one', $$made(id) = '2025-01-03' OR made(id) = '2025-01-04' OR n = k$$);
SELECT * FROM reads('parts, one', $$made(id) > '2025-01-07 23:00' AND (made(id) > '2025-01-01' AND k = 1 OR n > 0 AND k = 2)$$);

-- An outer join's condition serves the side that it filters, and takes no row from the other.
SELECT * FROM reads($$one LEFT JOIN parts ON made(id) > '2025-01-07 23:00'$$, 'true');
SELECT * FROM reads($$parts LEFT JOIN one ON made(id) > '2025-01-07 23:00'$$, 'true');
SELECT * FROM reads($$parts LEFT JOIN one ON made(id) BETWEEN '2025-01-03' AND '2025-01-04'$$,
	format('id <= %L::bigint', snowflake_max('2025-01-04', 'default')));

-- A volatile function runs once for each row.
CREATE SEQUENCE calls;
SELECT count(*) FROM parts WHERE nextval('calls') > 0 OR made(id) > '2025-01-07 23:00';
SELECT currval('calls');

-- A partial index, and a partition key further down.
DROP INDEX by_function_time;
CREATE INDEX by_function_late ON by_function (n) WHERE made(id) > '2025-01-07';
SELECT * FROM reads('parts', $$part = 1 AND made(id) > '2025-01-07 12:00' AND n = 10000$$);
CREATE TABLE timed PARTITION OF parts FOR VALUES IN (4) PARTITION BY RANGE (made(id));
CREATE TABLE timed_old PARTITION OF timed FOR VALUES FROM (MINVALUE) TO ('2025-01-04');
CREATE TABLE timed_new PARTITION OF timed FOR VALUES FROM ('2025-01-04') TO (MAXVALUE);
SELECT * FROM reads('parts', $$part = 4 AND made(id) > '2025-01-07'$$);

-- A child, whatever index its parent has.
CREATE TABLE forebear (id bigint PRIMARY KEY, n int);
CREATE TABLE heir () INHERITS (forebear);
INSERT INTO heir TABLE week;
CREATE INDEX heir_time ON heir (made(id));
ANALYZE forebear, heir;
SELECT * FROM reads('forebear', $$made(id) > '2025-01-07 23:00'$$);

-- A constraint rules out a child, and a table by itself where the planner is told to look.
CREATE TABLE early (CHECK (made(id) < '2025-01-01')) INHERITS (forebear);
SELECT * FROM reads('forebear', $$made(id) > '2025-01-07 23:00'$$);
SELECT * FROM reads('forebear', $$made(id) < '2025-01-01 01:00'$$);
SET constraint_exclusion = on;
SELECT * FROM reads('early', $$made(id) > '2025-01-07 23:00'$$);
RESET constraint_exclusion;
DROP TABLE early;

-- A policy uses the index too, and a function in the same OR as a comparison sees no hidden row.
CREATE ROLE regress_child_reader;
GRANT USAGE ON SCHEMA planner_children TO regress_child_reader;
GRANT SELECT ON forebear TO regress_child_reader;
ALTER TABLE forebear ENABLE ROW LEVEL SECURITY;
CREATE POLICY recent ON forebear USING (made(id) > '2025-01-07 23:57');
CREATE FUNCTION is_even(n int) RETURNS boolean LANGUAGE plpgsql STABLE COST 1000 AS 'BEGIN RETURN n % 2 = 0; END';
CREATE POLICY costly ON forebear AS RESTRICTIVE USING (is_even(n));
CREATE FUNCTION leak(n int) RETURNS boolean LANGUAGE plpgsql STABLE COST 0.001 AS $$
BEGIN
	IF n <> 10078 THEN
		RAISE 'saw row %', n;
	END IF;
	RETURN true;
END
$$;
SET ROLE regress_child_reader;
SELECT * FROM reads('forebear', 'true');
SET enable_indexscan = off;
SET enable_bitmapscan = off;
SELECT * FROM reads('forebear', $$leak(n) OR made(id) = '2025-01-03'$$);
RESET ROLE;

SET client_min_messages = warning;
DROP SCHEMA planner_children CASCADE;
DROP ROLE regress_child_reader;
