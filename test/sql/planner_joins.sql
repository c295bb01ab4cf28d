-- Random joins of random kinds of table give the same result with and without
-- idgen's paths, whichever ways to scan, join and sort the planner may use.
-- To try other cases, change the seed.
SELECT setseed(0.21);
SET jit = off;
SET client_min_messages = warning;
CREATE SCHEMA planner_joins;
SET search_path = planner_joins, public;

-- Around each noon and midnight of a week, and some keys that have no time.
CREATE FUNCTION day(n float8) RETURNS bigint IMMUTABLE RETURN snowflake_min(timestamptz '2025-03-06Z' + n * interval '24 h', 'default');
CREATE TABLE keys AS
SELECT id, (id % 3)::int AS tenant, (row_number() OVER ())::int AS n,
	coalesce(snowflake_time(id), '2025-03-08Z') + (id % 5 - 2) * interval '12 h' AS at
FROM (SELECT day(half / 2.0) + step FROM generate_series(0, 13) AS half, generate_series(-1, 2) AS step
	UNION ALL VALUES (1), (2), (-7), (9223372036854775807)) AS ids (id);

CREATE TABLE small AS SELECT * FROM keys WHERE n % 13 = 0 UNION ALL SELECT NULL, NULL, 0, NULL;
CREATE TABLE plain (LIKE keys, UNIQUE (id));
CREATE TABLE tenants (LIKE keys, UNIQUE (tenant, id));
CREATE TABLE unusual (LIKE keys);
CREATE INDEX ON unusual (id DESC NULLS LAST) INCLUDE (tenant);
CREATE INDEX ON unusual (tenant, id) WHERE n > 5;
CREATE INDEX ON unusual USING brin (id);
CREATE TABLE ancestor (LIKE keys, UNIQUE (id));
CREATE TABLE child (UNIQUE (id)) INHERITS (ancestor);

CREATE TABLE ranges (LIKE keys, UNIQUE (id)) PARTITION BY RANGE (id);
CREATE TABLE ranges_new PARTITION OF ranges FOR VALUES FROM (day(4) + 1) TO (MAXVALUE);
CREATE TABLE ranges_old PARTITION OF ranges FOR VALUES FROM (MINVALUE) TO (day(2) + 1);
CREATE TABLE ranges_middle PARTITION OF ranges FOR VALUES FROM (day(2) + 1) TO (day(4) + 1);
CREATE TABLE gaps (LIKE keys, UNIQUE (id)) PARTITION BY RANGE (id);
CREATE TABLE gaps_early PARTITION OF gaps FOR VALUES FROM (day(1)) TO (day(2) + 1);
CREATE TABLE gaps_middle PARTITION OF gaps FOR VALUES FROM (day(2) + 1) TO (day(4) + 1);
CREATE TABLE gaps_rest PARTITION OF gaps DEFAULT;
CREATE TABLE lists (LIKE keys, UNIQUE (id)) PARTITION BY LIST (id);
CREATE TABLE lists_some PARTITION OF lists FOR VALUES IN (day(1), day(4), NULL);
CREATE TABLE lists_rest PARTITION OF lists DEFAULT;

SELECT string_agg(format('INSERT INTO %1$s TABLE keys; ANALYZE %1$s', name), '; ') AS fill
FROM unnest('{plain, tenants, unusual, child, ranges, gaps, lists}'::text[]) AS name \gset
:fill;
VACUUM ANALYZE small, plain, ranges, ancestor;

CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text RETURN choices[1 + floor(random() * cardinality(choices))];

-- These take the aliases of the tables that they may name.
CREATE FUNCTION random_time(aliases text[]) RETURNS text
RETURN format(
	pick('timestamptz %L', 'timestamptz %L', 'timestamp %L', 'date %L', '(SELECT timestamptz %L)', '(now() - (now() - %L))',
		'%2$s.at', '%2$s.at', 'snowflake_time(%2$s.id)', '%2$s.at::date', 'coalesce(%2$s.at, %1$L)'),
	timestamptz '2025-03-06Z' + floor(random() * 15) * interval '12 h' + pick('0', '0', '0', '-1 ms', '1 us')::interval,
	pick(VARIADIC aliases));

CREATE FUNCTION random_condition(aliases text[], depth int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	alias CONSTANT text := pick(VARIADIC aliases);
BEGIN
	IF depth > 0 AND random() < 0.6 THEN
		RETURN format('(%s %s %s)', random_condition(aliases, depth - 1), pick('AND', 'AND', 'AND', 'OR'), random_condition(aliases, depth - 1));
	END IF;
	RETURN format(
		pick('%1$s %2$s %3$s', '%1$s %2$s %3$s', '%1$s %2$s %3$s', '%3$s %2$s %1$s', '%1$s BETWEEN %3$s AND %4$s', '%1$s IS NOT NULL',
			'%1$s IS NULL', '%1$s::date %2$s %3$s', 'date_trunc(''day'', %1$s) %2$s %3$s', '(%1$s, %5$s.id) %2$s (%3$s, %6$s.id)',
			'(%1$s, %5$s.id) %2$s (%3$s, %7$s)', '(%1$s::date, %5$s.id) %2$s (%3$s, %7$s)', '%5$s.id = %6$s.id',
			'%5$s.tenant = %6$s.tenant', '%5$s.tenant = 1', '%5$s.tenant IN (0, 2)', '%5$s.id %2$s %7$s', '%5$s.id %2$s (SELECT %7$s)'),
		format('snowflake_time(%s.id)', alias), pick('<', '<=', '=', '>=', '>'), random_time(aliases), random_time(aliases),
		alias, pick(VARIADIC aliases), format('day(%s)', floor(random() * 7)));
END
$$;

CREATE FUNCTION random_table() RETURNS text
RETURN format(
	pick('%s', '%s', '%s', '%s', '%s', '(SELECT * FROM %s AS x WHERE %s)', '(TABLE %s UNION ALL TABLE ranges)',
		'(SELECT id, tenant, n, timestamptz ''2025-03-09Z'' AS at FROM %s)',
		'(SELECT * FROM %s AS x WHERE %s ORDER BY snowflake_time(id) DESC, id DESC LIMIT 20)'),
	pick('small', 'small', 'plain', 'tenants', 'unusual', 'ancestor', 'ranges', 'ranges', 'ranges', 'gaps', 'gaps', 'lists'),
	random_condition('{x}', 1));

-- Joins the last alias to the others.
CREATE FUNCTION random_join(aliases text[]) RETURNS text
RETURN format(
	pick(' %1$s JOIN %2$s AS %3$s ON %5$s', ' %1$s JOIN %2$s AS %3$s ON %3$s.id = %4$s.id',
		' %1$s JOIN %2$s AS %3$s ON %3$s.id = %4$s.id AND %5$s', ' FULL JOIN %2$s AS %3$s ON %3$s.id = %4$s.id AND %5$s',
		' LEFT JOIN LATERAL (SELECT id, tenant, n, %4$s.at FROM %2$s AS %3$s WHERE %5$s %6$s) AS %3$s ON true'),
	pick('', '', 'LEFT', 'RIGHT'), random_table(), aliases[cardinality(aliases)], aliases[1], random_condition(aliases, 1),
	pick('', 'ORDER BY snowflake_time(id), id LIMIT 2', 'UNION ALL TABLE small'));

CREATE FUNCTION random_query(aliases text[]) RETURNS text
RETURN format(
	pick('SELECT (count(*), sum(%2$s.id), sum(a.n)) %1$s', 'SELECT (min(snowflake_time(%2$s.id)), max(snowflake_time(%2$s.id))) %1$s',
		'SELECT ARRAY(SELECT snowflake_time(%2$s.id) %1$s ORDER BY 1 %3$s LIMIT 30)',
		'SELECT ARRAY(SELECT %2$s.id %1$s ORDER BY snowflake_time(%2$s.id) %3$s, %2$s.id %4$s LIMIT 9)',
		'SELECT ARRAY(SELECT count(*) %1$s GROUP BY snowflake_time(%2$s.id) ORDER BY snowflake_time(%2$s.id) %3$s)',
		'SELECT sum(rank) FROM (SELECT rank() OVER (ORDER BY snowflake_time(%2$s.id) %3$s) %1$s) AS ranks'),
	format('FROM %s AS a %s WHERE %s %s', random_table(),
		(SELECT string_agg(random_join(aliases[:n]), '') FROM generate_series(2, cardinality(aliases)) AS n), random_condition(aliases, 2),
		format(pick('', '', '', '', 'AND %s EXISTS (SELECT FROM %s AS e WHERE %s)'), pick('', 'NOT'), random_table(), random_condition('{a, e, e}', 1))),
	pick(VARIADIC aliases), pick('', 'DESC', 'DESC', 'NULLS FIRST'), pick('', 'DESC'));

CREATE FUNCTION result_of(query text, OUT result text) LANGUAGE plpgsql AS $$ BEGIN EXECUTE query INTO result; END $$;
CREATE FUNCTION result_alone(query text) RETURNS text SET idgen.enable_time_index = off RETURN result_of(query);

CREATE FUNCTION try(query text, OUT settings text, OUT actual text, OUT expected text) LANGUAGE plpgsql AS $$
BEGIN
	SELECT string_agg(name || '=' || set_config('enable_' || name, pick('on', 'off'), true), ' ') INTO settings
	FROM unnest('{seqscan, bitmapscan, hashjoin, mergejoin, sort, hashagg, partitionwise_join, partitionwise_aggregate}'::text[]) AS name;
	actual := result_of(query);
	expected := result_alone(query);
END
$$;

SET timezone = 'America/Havana';
CREATE TABLE queries AS SELECT random_query(pick('{a}', '{a, b}', '{a, b}', '{a, b}', '{a, b, c}')::text[]) AS query FROM generate_series(1, 1000);
CREATE TABLE trials AS SELECT * FROM queries, try(query);
SELECT * FROM trials WHERE actual IS DISTINCT FROM expected LIMIT 5;

-- The trials were not idle.
SELECT avg((expected ~ '[1-9]' IS TRUE)::int) > 0.4 AS many_found FROM trials;

DROP SCHEMA planner_joins CASCADE;
