-- Queries by time on a table that holds 30 days, by the key's time and by an indexed
-- created_at. Each round runs both, in alternating order, and they are compared within it.

SET client_min_messages = warning;
CREATE SCHEMA time_bench;
SET search_path = time_bench, public;

SELECT date_trunc('day', now()) AS ends \gset

-- The keys have defaults, as a user's do, because the layout check reads them.
CREATE TABLE kinds (position int, name text, type text, generator text, make text, decoder text, bound text);
INSERT INTO kinds VALUES
	(1, 'snowflake', 'bigint', 'snowflake_generate()', 'snowflake_make(at, 1, 0)', 'snowflake_time(id)', 'snowflake_min(%s, ''default'')'),
	(2, 'flake', 'flake', 'flake_generate()', 'flake_min(at)', 'flake_time(id)', 'flake_min(%s)'),
	(3, 'uuid_v7', 'uuid', 'uuid_v7()', 'uuid_v7_min(at)', 'uuid_v7_time(id)', 'uuid_v7_min(%s)'),
	(4, 'ulid', 'uuid', 'uuid_v7()', 'idgen_ulid_min(at)', 'idgen_ulid_time(id)', 'idgen_ulid_min(%s)');

-- An index on created_at serves no rounding, so that table is asked for the same rows with a range.
CREATE TABLE shapes (position int, name text, query text, for_column text);
INSERT INTO shapes VALUES
	(1, 'last hour', 'SELECT sum(n) FROM @table WHERE @time >= @hour_ago', NULL),
	(2, 'a day, by range', 'SELECT sum(n) FROM @table WHERE @time >= @day AND @time < @day + 1', NULL),
	(3, 'a day, by ::date', 'SELECT sum(n) FROM @table WHERE @time::date = @day',
		'SELECT sum(n) FROM @table WHERE @time >= @day AND @time < @day + 1'),
	(4, 'last hour, by date_trunc', 'SELECT sum(n) FROM @table WHERE date_trunc(''hour'', @time) >= @hour_ago',
		'SELECT sum(n) FROM @table WHERE @time >= @hour_ago'),
	(5, 'min', 'SELECT min(@time) FROM @table', NULL),
	(6, 'max', 'SELECT max(@time) FROM @table', NULL),
	(7, 'newest 10, bounded', 'SELECT n FROM @table WHERE @time >= @hour_ago ORDER BY @time DESC LIMIT 10', NULL),
	(8, 'newest 10, not null', 'SELECT n FROM @table WHERE @time IS NOT NULL ORDER BY @time DESC LIMIT 10', NULL),
	(9, 'next page', 'SELECT n FROM @table WHERE (@time, id) < @last_row ORDER BY @time DESC, id DESC LIMIT 10', NULL),
	(10, 'last hour of a tenant', 'SELECT sum(n) FROM @table WHERE tenant = 7 AND @time >= @hour_ago', NULL);

CREATE VIEW source AS
	SELECT date_trunc('milliseconds', timestamptz :'ends' - (:rows - n) * (interval '720 hours' / :rows)) AS at, n
	FROM (SELECT generate_series(1, :rows)) AS series (n);

CREATE TABLE loads (kind text, partitioned boolean, with_column boolean, seconds float8, bytes int8);
CREATE TABLE runs (kind text, partitioned boolean, shape int, round int, with_column boolean, seconds float8, plan json, result text);

-- A partitioned table has a partition for each day: by ID, or by created_at if it has that column.
CREATE PROCEDURE load(kind kinds, name text, partitioned boolean, with_column boolean, ends timestamptz)
LANGUAGE plpgsql AS $$
DECLARE
	day timestamptz;
	bound text := CASE WHEN with_column THEN '%s' ELSE kind.bound END;
	seconds float8;
BEGIN
	EXECUTE format('CREATE TABLE %I (id %s DEFAULT %s, n int, tenant int %s, PRIMARY KEY (id %s)) %s', name, kind.type, kind.generator,
		CASE WHEN with_column THEN ', created_at timestamptz' END,
		CASE WHEN with_column AND partitioned THEN ', created_at' END,
		CASE WHEN partitioned THEN format('PARTITION BY RANGE (%s)', CASE WHEN with_column THEN 'created_at' ELSE 'id' END) END);
	FOR days IN 0..30 LOOP
		EXIT WHEN NOT partitioned;
		day := ends - days * interval '24 hours' - interval '12 hours';
		EXECUTE format('CREATE TABLE %I PARTITION OF %I FOR VALUES FROM (%s) TO (%s)', name || days, name,
			format(bound, quote_literal(day)), format(bound, quote_literal(day + interval '24 hours')));
	END LOOP;
	IF with_column THEN
		EXECUTE format('CREATE INDEX ON %I (created_at)', name);
	END IF;

	seconds := seconds_for(format('INSERT INTO %I SELECT %s, n, n %% 100 %s FROM source', name, kind.make,
		CASE WHEN with_column THEN ', at' END));
	INSERT INTO loads
	SELECT kind.name, partitioned, with_column, seconds, sum(pg_total_relation_size(oid))
	FROM pg_class WHERE relkind = 'r' AND relnamespace = 'time_bench'::regnamespace AND starts_with(relname, name);
	EXECUTE format('CREATE INDEX ON %I (tenant, %s)', name, CASE WHEN with_column THEN 'created_at' ELSE 'id' END);
END
$$;

-- The step is 'Planning' or 'Plan'.
CREATE FUNCTION pages_of(plan json, step text) RETURNS int
	RETURN (plan->0->step->>'Shared Hit Blocks')::int + (plan->0->step->>'Shared Read Blocks')::int;

-- Every run is planned anew, as a client's query is. now() stands still during the call.
CREATE PROCEDURE measure(kind kinds, partitioned boolean, ends timestamptz, by_tenant boolean) LANGUAGE plpgsql AS $$
DECLARE
	hour_ago CONSTANT text := format('now() - interval %L', now() - ends + '1 hour');
	day CONSTANT text := format('date %L', ends::date - 3);
	last_row text;
	run record;
	statement text;
	seconds float8;
	plan json;
	result text;
BEGIN
	EXECUTE format('SELECT format(''(timestamptz %%L, %%L::%s)'', at, %s) FROM (VALUES ($1 - interval ''10 days'')) AS page (at)',
		kind.type, kind.make) INTO last_row USING ends;
	FOR run IN
		SELECT round, position, name, with_column, CASE WHEN with_column THEN coalesce(for_column, query) ELSE query END AS query
		FROM generate_series(0, 21) AS round, shapes, unnest('{false, true}'::boolean[]) AS with_column
		WHERE (query ~ 'tenant') = by_tenant
		ORDER BY round, position, with_column = (round % 2 = 0)
	LOOP
		statement := replace(replace(replace(run.query, '@hour_ago', hour_ago), '@day', day), '@last_row', last_row);
		statement := CASE WHEN run.with_column THEN replace(replace(statement, '@table', 'stamped'), '@time', 'created_at')
			ELSE replace(replace(statement, '@table', 'keyed'), '@time', kind.decoder) END;
		seconds := (SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY seconds_for(statement))
			FROM generate_series(1, CASE WHEN run.name ~ 'day' THEN 1 ELSE 9 END));
		CONTINUE WHEN run.round = 0;
		plan := NULL;
		result := NULL;
		IF run.round = 1 THEN
			EXECUTE 'EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, FORMAT json) ' || statement INTO plan;
			EXECUTE format('SELECT ARRAY(%s)', statement) INTO result;
		END IF;
		INSERT INTO runs VALUES (kind.name, partitioned, run.position, run.round, run.with_column, seconds, plan, result);
	END LOOP;
END
$$;

-- A tenant's rows are read with only the index that begins with the tenant. Beside one on the time,
-- the two cost so nearly the same that ANALYZE's sample would choose, for each table anew.
SELECT format('CALL load(%L, ''keyed'', %L, false, %L)', kinds, partitioned, :'ends'),
	format('CALL load(%L, ''stamped'', %L, true, %L)', kinds, partitioned, :'ends'),
	'VACUUM ANALYZE keyed, stamped',
	format('CALL measure(%L, %L, %L, false)', kinds, partitioned, :'ends'),
	'ALTER TABLE keyed DROP CONSTRAINT keyed_pkey', 'ALTER TABLE stamped DROP CONSTRAINT stamped_pkey', 'DROP INDEX stamped_created_at_idx',
	format('CALL measure(%L, %L, %L, true)', kinds, partitioned, :'ends'),
	'DROP TABLE keyed, stamped', 'CHECKPOINT'
FROM kinds, unnest(ARRAY[false, true]) AS partitioned WHERE name ~ :'kinds' ORDER BY position, partitioned \gexec

\pset title 'The key''s time beside an indexed created_at: median and range of the rounds'
SELECT shapes.name AS query, kind, partitioned,
	round(median(array_agg(by_key.seconds)) * 1000, 3) AS ms,
	round(median(array_agg(by_key.seconds - by_column.seconds)) * 1000, 3) AS ms_more,
	median_and_range(array_agg(by_column.seconds / by_key.seconds)) AS times_as_fast,
	max(pages_of(by_key.plan, 'Plan')) AS pages, max(pages_of(by_column.plan, 'Plan')) AS created_at_pages,
	max(pages_of(by_key.plan, 'Planning') - pages_of(by_column.plan, 'Planning')) AS more_pages_to_plan,
	bool_and(by_key.result = by_column.result) AS same_rows
FROM runs AS by_key
	JOIN runs AS by_column USING (kind, partitioned, shape, round)
	JOIN kinds ON kinds.name = kind
	JOIN shapes ON shapes.position = shape
WHERE by_column.with_column AND NOT by_key.with_column
GROUP BY shape, shapes.name, kinds.position, kind, partitioned ORDER BY shape, kinds.position, partitioned;

\pset title 'What an indexed created_at column costs: one load each'
SELECT kind, partitioned,
	round((:rows / keyed.seconds)::numeric, -3) AS rows_per_second, round((:rows / stamped.seconds)::numeric, -3) AS with_created_at,
	round(keyed.bytes / 2 ^ 20) AS mb, round(stamped.bytes / 2 ^ 20) AS mb_with_created_at
FROM loads AS keyed JOIN loads AS stamped USING (kind, partitioned) JOIN kinds ON name = kind
WHERE stamped.with_column AND NOT keyed.with_column ORDER BY position, partitioned;

DROP SCHEMA time_bench CASCADE;
