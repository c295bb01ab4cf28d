-- Which partitions a time skips. PostgreSQL can prune one that holds matching rows, and idgen must not lead a query into that.
SET timezone = 'UTC';
SET max_parallel_workers_per_gather = 0;
SET jit = off;
CREATE SCHEMA planner_pruning;
SET search_path = planner_pruning, public;

CREATE FUNCTION day(n int) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN snowflake_min(timestamptz '2025-01-01Z' + n * interval '24 h', 'default');
CREATE TABLE week AS SELECT tenant, day(n) AS id FROM generate_series(1, 3) AS tenant, generate_series(0, 7) AS n;

-- In each table, a partition named "old" holds nothing of the last two days.
CREATE TABLE simple (LIKE week) PARTITION BY RANGE (id);
CREATE TABLE simple_new PARTITION OF simple FOR VALUES FROM (day(2) + 1) TO (MAXVALUE);
CREATE TABLE simple_old PARTITION OF simple FOR VALUES FROM (MINVALUE) TO (day(2) + 1);

CREATE TABLE with_default (LIKE week) PARTITION BY RANGE (id);
CREATE TABLE with_default_old PARTITION OF with_default FOR VALUES FROM (day(2)) TO (day(5));
CREATE TABLE with_default_rest PARTITION OF with_default DEFAULT;

CREATE TABLE two_columns (LIKE week) PARTITION BY RANGE (id, tenant);
CREATE TABLE two_columns_old PARTITION OF two_columns FOR VALUES FROM (day(2), MINVALUE) TO (day(4), MAXVALUE);
CREATE TABLE two_columns_rest PARTITION OF two_columns DEFAULT;

CREATE TABLE by_tenant (LIKE week) PARTITION BY RANGE (tenant, id);
CREATE TABLE by_tenant_one PARTITION OF by_tenant FOR VALUES FROM (1, MINVALUE) TO (1, MAXVALUE);
CREATE TABLE by_tenant_rest PARTITION OF by_tenant DEFAULT;

-- The constraint of lower_level says "id IS NOT NULL", and compares id with nothing.
CREATE TABLE two_levels (LIKE week) PARTITION BY RANGE (id);
CREATE TABLE lower_level PARTITION OF two_levels FOR VALUES FROM (MINVALUE) TO (MAXVALUE) PARTITION BY RANGE (id);
CREATE TABLE lower_level_old PARTITION OF lower_level FOR VALUES FROM (day(2)) TO (day(5));
CREATE TABLE lower_level_rest PARTITION OF lower_level DEFAULT;

CREATE TABLE by_time (LIKE week) PARTITION BY RANGE (snowflake_time(id));
CREATE TABLE by_time_days PARTITION OF by_time FOR VALUES FROM ('2025-01-03') TO ('2025-01-06');
CREATE TABLE by_time_rest PARTITION OF by_time DEFAULT;

CREATE TABLE sources (name) AS VALUES ('simple'), ('with_default'), ('two_columns'), ('by_tenant'), ('two_levels'), ('by_time');
SELECT string_agg(format('CREATE INDEX ON %1$s (id); INSERT INTO %1$s TABLE week; ANALYZE %1$s', name), '; ') AS fill FROM sources \gset
:fill;
CREATE VIEW in_union AS TABLE simple UNION ALL TABLE with_default;
INSERT INTO sources VALUES ('in_union'), ('lower_level');

CREATE FUNCTION plan_of(query text, OUT plan text) LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'EXPLAIN (FORMAT yaml) ' || query INTO plan; END $$;
CREATE FUNCTION result_of(query text, OUT result text) LANGUAGE plpgsql AS $$ BEGIN EXECUTE query INTO result; END $$;
CREATE FUNCTION result_alone(query text) RETURNS text LANGUAGE sql SET idgen.enable_time_index = off RETURN result_of(query);

-- A FILTER gives the truth. A query that PostgreSQL gets wrong by itself is no fault of ours.
CREATE FUNCTION try(source text, aggregate text, condition text, OUT wrong boolean, OUT plan text) LANGUAGE sql
BEGIN ATOMIC
	SELECT result_of(query) IS DISTINCT FROM truth AND result_alone(query) IS NOT DISTINCT FROM truth, plan_of(query)
	FROM format('SELECT %s FROM %s WHERE %s', aggregate, source, condition) AS query,
		result_of(format('SELECT %s FILTER (WHERE %s) FROM %s', aggregate, condition, source)) AS truth;
END;
SET enable_seqscan = off;

\set late 'snowflake_time(id) > ''2025-01-07'''
\set late_when_run 'snowflake_time(id) > date ''2025-01-07'''
\set either '(snowflake_time(id) = ''2025-01-06'' OR snowflake_time(id) > ''2025-01-07'')'
SELECT label, string_agg(name || '/' || aggregate, ' ') FILTER (WHERE wrong) AS wrong,
	string_agg(name, ' ' ORDER BY name COLLATE "C") FILTER (WHERE aggregate = 'count(*)' AND name !~ '^by_' AND plan !~ '_old') AS pruned,
	bool_and(plan ~ 'Index Cond: .*id [<>]= ') FILTER (WHERE aggregate = 'count(*)' AND label !~ 'either') AS indexed
FROM (VALUES
		(1, 'late', :'late'),
		(2, 'known only when run', :'late_when_run'),
		(3, 'a day', $$snowflake_time(id)::date = '2025-01-07'$$),
		(4, 'of a tenant', 'tenant = 2 AND ' || :'late'),
		(5, 'of some tenants', 'tenant IN (2, 3) AND ' || :'late'),
		(6, 'not null', 'id IS NOT NULL AND ' || :'late'),
		(7, 'not null in an OR', '(id IS NOT NULL OR id = 0) AND ' || :'late'),
		(8, 'not null in an OR, when run', '(id IS NOT NULL OR id = 0) AND ' || :'late_when_run'),
		(9, 'either', :'either'),
		(10, 'either, and not null', 'id IS NOT NULL AND ' || :'either')) AS conditions (n, label, condition),
	sources, unnest('{count(*), max(id), max(snowflake_time(id))}'::text[]) AS aggregate, try(name, aggregate, condition)
GROUP BY n, label ORDER BY n;

\pset tuples_only on
\pset format unaligned

-- A constant time prunes before the partitions are opened, and leaves no trace in those that remain.
BEGIN;
SELECT count(*) FROM simple WHERE :late;
SELECT relation::regclass FROM pg_locks WHERE pid = pg_backend_pid() AND relation IN ('simple_old'::regclass, 'simple_new'::regclass);
SET LOCAL enable_indexscan = off;
SET LOCAL enable_bitmapscan = off;
SELECT plan ~ 'id >=' FROM plan_of('SELECT FROM simple WHERE ' || :'late') AS plan;
COMMIT;

-- A partition's bounds give the estimate for an end of the range that lies in another, without statistics. The scan still tests it.
CREATE TABLE spans (LIKE week) PARTITION BY RANGE (id);
CREATE TABLE spans_1 PARTITION OF spans FOR VALUES FROM (MINVALUE) TO (day(1));
CREATE TABLE spans_2 (id bigint, tenant int);
ALTER TABLE spans ATTACH PARTITION spans_2 FOR VALUES FROM (day(1)) TO (day(2) + 1);
CREATE TABLE spans_3 PARTITION OF spans FOR VALUES FROM (day(3)) TO (day(4)) PARTITION BY RANGE (id);
CREATE TABLE spans_3_all PARTITION OF spans_3 FOR VALUES FROM (day(3)) TO (MAXVALUE);
CREATE TABLE spans_4 PARTITION OF spans FOR VALUES FROM (day(4)) TO (day(6));
CREATE TABLE spans_rest PARTITION OF spans DEFAULT;
CREATE INDEX ON spans (id);
INSERT INTO spans SELECT tenant, id + step FROM week, generate_series(-1, 1) AS step UNION ALL VALUES (1, 5), (1, NULL);
CREATE FUNCTION scans_of(condition text) RETURNS TABLE (name text, ends text, rows int) LANGUAGE plpgsql SET enable_bitmapscan = off AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT json) SELECT tenant FROM spans WHERE ' || condition INTO plan;
	RETURN QUERY SELECT scan->>'Relation Name', ARRAY(SELECT (regexp_matches(scan->>'Index Cond', 'id [<>]=', 'g'))[1])::text,
		(scan->>'Plan Rows')::numeric::int
	FROM jsonb_path_query(plan, 'strict $.** ? (exists(@."Index Name"))') AS scan;
END
$$;
SELECT name, ends FROM scans_of($$snowflake_time(id) BETWEEN '2025-01-01' AND '2025-01-05'$$);
SELECT name, ends, CASE WHEN name IN ('spans_1', 'spans_2') THEN rows = 1 WHEN name = 'spans_4' THEN rows > 1000 END
FROM scans_of($$snowflake_time(id) >= date '2025-01-04'$$);
SELECT count(*), count(*) FILTER (WHERE wrong)
FROM generate_series(0, 7) AS n, unnest('{<, <=, =, >=, >}'::text[]) AS operator, unnest('{timestamptz, date}'::text[]) AS type,
	try('spans', 'sum(id)', format('snowflake_time(id) %s %s %L', operator, type, date '2025-01-01' + n));

-- A snapshot from before ATTACH PARTITION sees rows outside the bounds, which must still be tested. A stable function keeps its caller's.
CREATE TABLE trimmed AS TABLE week;
CREATE INDEX ON trimmed (id);
CREATE TABLE adopter (LIKE week) PARTITION BY RANGE (id);
CREATE FUNCTION trim_and_attach() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	DELETE FROM trimmed WHERE id < day(5);
	ALTER TABLE adopter ATTACH PARTITION trimmed FOR VALUES FROM (day(5)) TO (MAXVALUE);
END
$$;
CREATE FUNCTION first_adopted() RETURNS date LANGUAGE plpgsql STABLE AS $$
BEGIN
	RETURN (SELECT snowflake_time(id) FROM adopter WHERE snowflake_time(id) >= '2025-01-03' ORDER BY id LIMIT 1);
END
$$;
SELECT trim_and_attach(), first_adopted() - date '2025-01-03';

-- Only a qual that can remove the table's own rows prunes it.
CREATE TABLE wanted AS SELECT timestamptz '2025-01-04' AS at, 1 AS one, 3 AS three, day(0) AS early, day(6) AS late;
ANALYZE wanted;
SELECT source, wrong, plan !~ '_old' AS pruned
FROM (VALUES ('wanted LEFT JOIN simple ON %s', 'true'), ('wanted JOIN simple ON %s', 'true'), ('simple LEFT JOIN wanted ON %s', 'true'),
		('wanted FULL JOIN simple ON id = late AND %s', 'true'),
		('simple LEFT JOIN LATERAL (SELECT FROM wanted WHERE %s) AS matches ON true', 'true'),
		('simple', 'NOT EXISTS (SELECT FROM wanted WHERE %s)'),
		('wanted LEFT JOIN simple ON id = early', '%s OR id IS NULL')) AS cases (source, condition),
	try(format(source, :'late'), 'count(*)', format(condition, :'late'));

-- So does a policy, and its ORs count too.
CREATE ROLE regress_pruning_reader;
GRANT USAGE ON SCHEMA planner_pruning TO regress_pruning_reader;
GRANT SELECT ON simple, with_default TO regress_pruning_reader;
ALTER TABLE simple ENABLE ROW LEVEL SECURITY;
ALTER TABLE with_default ENABLE ROW LEVEL SECURITY;
CREATE POLICY late ON simple USING (:late);
CREATE POLICY has_id ON with_default USING (id IS NOT NULL OR id = 0);
SET ROLE regress_pruning_reader;
SELECT plan !~ '_old' FROM plan_of('TABLE simple') AS plan;
SELECT wrong, plan !~ '_old' FROM try('with_default', 'count(*)', :'late');
RESET ROLE;

-- A join on the time invites a nested loop, which prunes by the join's other conditions.
CREATE TABLE hours AS SELECT day(0) + (n::bigint * 3600000 << 22) AS id, 1 + n % 4 AS tenant, 1 AS kind FROM generate_series(0, 3999) AS n;
CREATE TABLE by_kind (LIKE hours) PARTITION BY RANGE (tenant, kind);
CREATE TABLE by_kind_one PARTITION OF by_kind FOR VALUES FROM (1, MINVALUE) TO (1, MAXVALUE);
CREATE TABLE by_kind_rest PARTITION OF by_kind DEFAULT;
CREATE TABLE by_range (LIKE hours) PARTITION BY RANGE (tenant);
CREATE TABLE by_range_one PARTITION OF by_range FOR VALUES FROM (1) TO (2);
CREATE TABLE by_range_rest PARTITION OF by_range DEFAULT;
CREATE INDEX ON by_kind (id);
CREATE INDEX ON by_range (id);
INSERT INTO by_kind TABLE hours;
INSERT INTO by_range TABLE hours;
ANALYZE by_kind, by_range;
SELECT name, own, wrong, plan ~ 'idgen_snowflake_bound' AS indexed
FROM (VALUES ('by_range', 'tenant >= one'), ('by_range', 'tenant IN (one, three) AND tenant IS NOT NULL'),
		('by_kind', 'tenant = three AND kind >= one')) AS cases (name, own),
	try('wanted, ' || name, 'count(*)', own || $$ AND snowflake_time(id) BETWEEN at AND at + '1 week'$$);

-- To find max(), the planner adds "time IS NOT NULL", which must not meet an OR on a key that is the time.
SELECT wrong, plan ~ 'Limit' FROM try('by_time', 'max(snowflake_time(id))', $$snowflake_time(id) IN ('2025-01-04', '2025-01-08')$$);

-- A statement that changes or locks rows, in any of its parts, prunes only by a constant.
SELECT statement, plan_of(format(statement, :'late')) !~ '_old"?\n *Alias: "simple' AS constant,
	plan_of(format(statement, :'late_when_run')) ~ 'Subplans Removed: 1' AS when_run
FROM unnest(ARRAY['SELECT FROM simple WHERE %s', 'DELETE FROM simple WHERE %s', 'UPDATE week SET id = (SELECT sum(id) FROM simple WHERE %s)',
	'SELECT (SELECT sum(id) FROM simple WHERE %s), (SELECT one FROM wanted FOR UPDATE)',
	'SELECT (SELECT one FROM wanted FOR UPDATE) FROM simple WHERE %s',
	'WITH gone AS (DELETE FROM wanted) SELECT FROM simple WHERE %s']) AS statement;

-- WHERE CURRENT OF needs every partition in the cursor's plan.
BEGIN;
DECLARE plain CURSOR FOR SELECT FROM simple WHERE :late;
DECLARE when_run CURSOR FOR SELECT FROM simple WHERE :late_when_run OFFSET 1;
DECLARE limited CURSOR FOR SELECT FROM simple WHERE :late LIMIT 5 OFFSET 2;
SET LOCAL cursor_tuple_fraction = 1;
DECLARE whole CURSOR FOR SELECT FROM simple WHERE :late OFFSET 2;
DECLARE locking CURSOR FOR SELECT FROM simple WHERE :late ORDER BY snowflake_time(id) DESC LIMIT 5 FOR UPDATE;
MOVE plain;
MOVE when_run;
DELETE FROM simple WHERE CURRENT OF plain RETURNING tenant;
DELETE FROM simple WHERE CURRENT OF when_run RETURNING tenant;
MOVE locking;
DELETE FROM simple WHERE CURRENT OF locking RETURNING tenant;
MOVE limited;
DELETE FROM simple WHERE CURRENT OF limited;
MOVE whole;
DELETE FROM simple WHERE CURRENT OF whole;
ROLLBACK;
SELECT plan_of('SELECT FROM simple WHERE ' || :'late' || ' LIMIT 5') !~ '_old';

-- The same when that query is what loads the library.
\c
BEGIN;
DECLARE limited CURSOR FOR SELECT FROM planner_pruning.simple WHERE :late LIMIT 5;
MOVE limited;
DELETE FROM planner_pruning.simple WHERE CURRENT OF limited RETURNING tenant;
ROLLBACK;
\c
SELECT planner_pruning.plan_of('SELECT FROM planner_pruning.simple WHERE ' || :'late' || ' LIMIT 5') !~ '_old';
SET timezone = 'UTC';
SET max_parallel_workers_per_gather = 0;
SET jit = off;
SET search_path = planner_pruning, public;
SET enable_seqscan = off;

-- Partitions are read one after the other where that gives the order. The tick of January 3 lies in both of simple's.
INSERT INTO simple VALUES (0, day(2) + 1), (4, day(2) + 2), (1, 5), (1, -5);
CREATE INDEX ON simple (snowflake_time(id), tenant);
SET enable_sort = off;
SELECT source, sorting, result_of(query) = result_alone(query) AS same, plan_of(query) !~ 'Merge Append|"(Incremental )?Sort"' AS in_turn
FROM (VALUES ('simple', 'at', 'at'), ('simple', 'at', 'at DESC'), ('simple', 'at, id', 'at DESC, id DESC'),
		('simple', 'at, id', 'at DESC, id'), ('simple', 'at, tenant', 'at, tenant'), ('with_default', 'at', 'at')) AS cases (source, columns, sorting),
	format('SELECT ARRAY(SELECT ROW(%s) FROM (SELECT *, snowflake_time(id) AS at FROM %s) AS timed WHERE at IS NOT NULL ORDER BY %s LIMIT 50)',
		columns, source, sorting) AS query;
CREATE INDEX ON simple (snowflake_time(id), id DESC);
SELECT result_of(query) = result_alone(query)
FROM unnest(ARRAY['WHERE snowflake_time(id) IS NOT NULL ORDER BY snowflake_time(id), id DESC', 'ORDER BY snowflake_time(id), id']) AS rest,
	format('SELECT ARRAY(SELECT id FROM simple %s LIMIT 50)', rest) AS query;
RESET enable_sort;

-- Random conditions, also such as meet PostgreSQL's bugs, in queries and through cursors.
SELECT setseed(0.21);
CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql RETURN choices[1 + floor(random() * cardinality(choices))];
CREATE FUNCTION random_condition(depth int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	IF depth > 0 AND random() < 0.8 THEN
		RETURN format('(%s %s %s)', random_condition(depth - 1), pick('AND', 'AND', 'OR'), random_condition(depth - 1));
	END IF;
	RETURN format(pick('snowflake_time(id) %s ''2025-01-0%s''', 'snowflake_time(id) %s ''2025-01-0%s''', 'snowflake_time(id) %s date ''2025-01-0%s''',
			'snowflake_time(id)::date %s (SELECT date ''2025-01-0%s'')', 'id %s day(%s)', 'id IN (day(3), day(%2$s))', 'id IS NOT NULL', 'tenant %s 2'),
		pick('<', '<=', '=', '>=', '>'), 1 + floor(random() * 8));
END
$$;
CREATE FUNCTION deleted_by_cursor(source text, condition text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
	rows refcursor;
	deleted bigint := 0;
BEGIN
	OPEN rows FOR EXECUTE format('SELECT FROM %s WHERE %s %s', source, condition, pick('', 'LIMIT 100', 'FOR UPDATE'));
	LOOP
		MOVE rows;
		EXIT WHEN NOT FOUND;
		EXECUTE format('DELETE FROM %s WHERE CURRENT OF %I', source, rows);
		deleted := deleted + 1;
	END LOOP;
	RAISE 'undo';
EXCEPTION WHEN raise_exception THEN
	RETURN deleted;
END
$$;
CREATE TABLE trials AS
SELECT name, pick('count(*)', 'count(*)', 'max(id)', 'min(snowflake_time(id))') AS aggregate, random_condition(2) AS condition
FROM sources, generate_series(1, 150);
SELECT trials.* FROM trials, try(name, aggregate, condition) WHERE wrong;
SELECT count(*) > 10, bool_and(deleted_by_cursor(name, condition)::text = result_alone(format('SELECT count(*) FROM %s WHERE %s', name, condition)))
FROM trials WHERE name IN ('simple', 'with_default') AND condition !~ ' id |^id|\(id [^)]';

SET client_min_messages = warning;
DROP SCHEMA planner_pruning CASCADE;
DROP ROLE regress_pruning_reader;
