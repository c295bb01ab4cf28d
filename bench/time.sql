-- Queries for the last hour of a table that holds 30 days. Each round runs every
-- form of the query, in alternating order, and ratios are taken within a round.

SET client_min_messages = warning;
CREATE SCHEMA time_bench;
SET search_path = time_bench, public;

-- The clock stands still for the benchmark, so that the hour holds the same rows throughout.
SELECT format('now() - (now() - %L::timestamptz) - interval ''1 hour''', now()) AS hour_ago, now() AS ends \gset

-- A bound alone lets UUIDs of other versions through. With the filter, it selects what the plain form does.
CREATE TABLE kinds (position int, name text, type text, make text, decoder text, bound text, filter text);
INSERT INTO kinds VALUES
	(1, 'snowflake', 'bigint', 'snowflake_make(at, 1, 0)', 'snowflake_time(id)', 'snowflake_min(%s, ''default'')', NULL),
	(2, 'flake', 'flake', 'flake_min(at)', 'flake_time(id)', 'flake_min(%s)', NULL),
	(3, 'uuid_v7', 'uuid', 'uuid_v7_min(at)', 'uuid_v7_time(id)', 'uuid_v7_min(%s)', 'uuid_version(id) = 7');

CREATE VIEW source AS
	SELECT timestamptz :'ends' - (:rows - n) * (interval '720 hours' / :rows) AS at, n
	FROM (SELECT generate_series(1, :rows)) AS series (n);

CREATE TABLE loads (kind text, partitioned boolean, with_column boolean, seconds float8, bytes int8);
CREATE TABLE runs (kind text, partitioned boolean, query text, round int, form text, seconds float8);

-- A partitioned table has a partition for each day: by ID, or by created_at if it has that column.
CREATE PROCEDURE load(kind kinds, name text, partitioned boolean, with_column boolean, ends timestamptz)
LANGUAGE plpgsql AS $$
DECLARE
	day timestamptz;
	bound text := CASE WHEN with_column THEN '%s' ELSE kind.bound END;
	seconds float8;
BEGIN
	EXECUTE format('CREATE TABLE %I (id %s, n int %s, PRIMARY KEY (id %s)) %s', name, kind.type,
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

	seconds := seconds_for(format('INSERT INTO %I SELECT %s, n %s FROM source', name, kind.make,
		CASE WHEN with_column THEN ', at' END));
	INSERT INTO loads
	SELECT kind.name, partitioned, with_column, seconds, sum(pg_total_relation_size(oid))
	FROM pg_class WHERE relkind = 'r' AND relnamespace = 'time_bench'::regnamespace AND starts_with(relname, name);
END
$$;

-- Every run is planned anew, as a client's query is.
CREATE PROCEDURE measure(kind kinds, partitioned boolean, hour_ago text) LANGUAGE plpgsql AS $$
DECLARE
	run record;
	seconds float8;
BEGIN
	FOR run IN
		SELECT round, query, form, format(template, source, condition, sort_key) AS statement
		FROM generate_series(0, 41) AS round,
			(VALUES ('all rows', 'SELECT sum(n) FROM %s WHERE %s'),
				('newest 10', 'SELECT n FROM %s WHERE %s ORDER BY %s DESC LIMIT 10')) AS queries (query, template),
			(VALUES (1, 'by hand', 'keyed', 'id >= ' || format(kind.bound, hour_ago), 'id'),
				(2, 'plain', 'keyed', kind.decoder || ' >= ' || hour_ago, kind.decoder),
				(3, 'filtered', 'keyed', 'id >= ' || format(kind.bound, hour_ago) || ' AND ' || kind.filter, 'id'),
				(4, 'column', 'stamped', 'created_at >= ' || hour_ago, 'created_at')) AS forms (position, form, source, condition, sort_key)
		WHERE condition IS NOT NULL
		ORDER BY round, query, position * (-1) ^ round
	LOOP
		seconds := (SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY seconds_for(run.statement)) FROM generate_series(1, 9));
		CONTINUE WHEN run.round = 0;
		INSERT INTO runs VALUES (kind.name, partitioned, run.query, run.round, run.form, seconds);
	END LOOP;
END
$$;

SELECT format('CALL load(%L, ''keyed'', %L, false, %L)', kinds, partitioned, :'ends'),
	format('CALL load(%L, ''stamped'', %L, true, %L)', kinds, partitioned, :'ends'),
	'VACUUM ANALYZE keyed, stamped',
	format('CALL measure(%L, %L, %L)', kinds, partitioned, :'hour_ago'),
	'DROP TABLE keyed, stamped', 'CHECKPOINT'
FROM kinds, unnest(ARRAY[false, true]) AS partitioned ORDER BY position, partitioned \gexec

\pset title 'The last hour: speed of the plain form, as median and range of the rounds'
SELECT kind, partitioned, query,
	round(median(array_agg(plain.seconds)) * 1000, 3) AS plain_ms,
	median_and_range(array_agg(by_hand.seconds / plain.seconds)) AS against_bound_by_hand,
	median_and_range(array_agg(coalesce(filtered.seconds, by_hand.seconds) / plain.seconds)) AS with_filter_if_needed,
	median_and_range(array_agg(by_column.seconds / plain.seconds)) AS against_created_at
FROM runs AS plain
	JOIN runs AS by_hand USING (kind, partitioned, query, round)
	JOIN runs AS by_column USING (kind, partitioned, query, round)
	LEFT JOIN (SELECT * FROM runs WHERE form = 'filtered') AS filtered USING (kind, partitioned, query, round)
	JOIN kinds ON name = kind
WHERE (plain.form, by_hand.form, by_column.form) = ('plain', 'by hand', 'column')
GROUP BY position, kind, partitioned, query ORDER BY query, position, partitioned;

\pset title 'What an indexed created_at column costs: one load each'
SELECT kind, partitioned,
	round((:rows / keyed.seconds)::numeric, -3) AS rows_per_second, round((:rows / stamped.seconds)::numeric, -3) AS with_created_at,
	round(keyed.bytes / 2 ^ 20) AS mb, round(stamped.bytes / 2 ^ 20) AS mb_with_created_at
FROM loads AS keyed JOIN loads AS stamped USING (kind, partitioned) JOIN kinds ON name = kind
WHERE stamped.with_column AND NOT keyed.with_column ORDER BY position, partitioned;

DROP SCHEMA time_bench CASCADE;
