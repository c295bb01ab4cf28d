-- A rewritten comparison selects the same rows as the plain one, for random
-- layouts, operators, operand types, time zones and shapes of query, with IDs
-- and times at and beyond each edge. The plain one is evaluated in an aggregate's
-- FILTER, which is never rewritten. To try other cases, change the seed.
SELECT setseed(0.13);
SET datestyle = 'ISO';
SET jit = off;

CREATE FUNCTION pg_temp.below(n numeric) RETURNS numeric LANGUAGE sql RETURN floor(random()::numeric * n);
CREATE FUNCTION pg_temp.pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql
	RETURN choices[pg_temp.below(cardinality(choices)) + 1];

CREATE TEMP TABLE keys (n serial, number bigint, wide flake, plain uuid);
CREATE INDEX ON keys (number);
CREATE INDEX ON keys (wide);
CREATE INDEX ON keys (plain);
CREATE TEMP TABLE parts (LIKE keys) PARTITION BY RANGE (number);
CREATE TEMP TABLE parts_low PARTITION OF parts FOR VALUES FROM (MINVALUE) TO (0);
CREATE TEMP TABLE parts_middle PARTITION OF parts FOR VALUES FROM (0) TO (4503599627370496);
CREATE TEMP TABLE parts_rest PARTITION OF parts DEFAULT;

CREATE FUNCTION pg_temp.random_layout() RETURNS snowflake_layout LANGUAGE sql
RETURN (
	SELECT CASE WHEN random() < 0.3 THEN pg_temp.pick(VARIADIC ARRAY(SELECT name FROM snowflake_layouts ORDER BY name))
		ELSE format('time=%s,worker=%s,sequence=%s,tick=%s,epoch=%s',
			63 - worker - sequence - pg_temp.below(63 - worker - sequence) * pg_temp.below(2), worker, sequence,
			pg_temp.pick('1ms', '10ms', '100ms', '1s'),
			pg_temp.pick('0001-01-01T00:00:00Z', '1969-12-31T23:59:59Z', '2000-01-01T00:00:00Z',
				'2024-03-10T06:59:59Z', '2024-11-03T05:00:00Z', '9999-12-31T23:59:59Z')) END::snowflake_layout
	FROM (SELECT 1 + pg_temp.below(12) * pg_temp.below(2), 1 + pg_temp.below(20)) AS bits (worker, sequence));

-- The ends of the type and of the layout, some ticks, and the numbers next to each.
CREATE PROCEDURE pg_temp.fill_numbers(layout snowflake_layout) LANGUAGE sql AS $$
	INSERT INTO keys (number)
	SELECT edge + step
	FROM (
		SELECT unnest(ARRAY[-2 ^ 63::numeric, 0, 2 ^ 63::numeric - 1, snowflake_max('infinity', layout)])
		UNION ALL
		SELECT unnest(ARRAY[snowflake_min(at, layout), snowflake_max(at, layout)])
		FROM (SELECT snowflake_time(pg_temp.below(snowflake_max('infinity', layout))::bigint, layout) FROM generate_series(1, 4)
			UNION ALL VALUES (timestamptz '294276-12-31 23:59:59.999999Z'), ('2024-11-03 06:00Z'), ('2025-01-01Z')) AS times (at)
	) AS edges (edge), generate_series(-1, 1) AS step
	WHERE edge + step BETWEEN -2 ^ 63::numeric AND 2 ^ 63::numeric - 1 OR edge IS NULL
$$;

-- The same for 128 bits, whose time lies above "shift" bits, and with each version and variant.
CREATE PROCEDURE pg_temp.fill_wide(shift int) LANGUAGE sql AS $$
	INSERT INTO keys (wide, plain)
	SELECT value::flake, value::flake
	FROM unnest(ARRAY[0, 1, 1730613600000, 1735689600000, pg_temp.below(2 ^ 48::numeric), 2 ^ 48::numeric - 1, 2 ^ 48::numeric,
			9224318015999999, 9224318016000000, 2 ^ 63::numeric, 2 ^ 64::numeric]) AS unix_ms,
		unnest(ARRAY[-1, 0, 7 * 2 ^ 76::numeric + 2 ^ 63::numeric, 7 * 2 ^ 76::numeric, 4 * 2 ^ 76::numeric + 2 ^ 63::numeric,
			-8 * 2 ^ 76::numeric - 2 ^ 62::numeric - 1]) AS rest,
		LATERAL (SELECT round(unix_ms * 2 ^ shift::numeric + rest)) AS number (value)
	WHERE value >= 0 AND value < 2 ^ 128::numeric
$$;

-- A time at or near that of some key, or an extreme one, as SQL.
CREATE FUNCTION pg_temp.random_time(times timestamptz[]) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	type text := pg_temp.pick('timestamptz', 'timestamptz', 'timestamp', 'date');
	value text;
BEGIN
	IF random() < 0.2 THEN
		value := pg_temp.pick(NULL, 'infinity', '-infinity', '4714-11-24 BC', '1970-01-01', '2024-11-03 01:00', '2024-03-10 02:30',
			CASE type WHEN 'date' THEN '5874897-12-31' ELSE '294276-12-31 23:59:59.999999' END);
	ELSE
		value := times[pg_temp.below(cardinality(times)) + 1] + pg_temp.pick('0', '0', '0', '1 us', '-1 us', '999 us', '1 ms',
			'-1 ms', '10 ms', '999999 us', '1 s', '-1 s')::interval;
	END IF;
	EXECUTE format('SELECT %L::%s', value, type);
	RETURN format(pg_temp.pick('%L::%s', '%L::%s', '(SELECT %L::%s)'), value, type);
EXCEPTION WHEN datetime_field_overflow THEN
	RETURN pg_temp.random_time(times);
END
$$;

CREATE FUNCTION pg_temp.random_comparison(call text, times timestamptz[]) RETURNS text LANGUAGE sql
RETURN format(
	pg_temp.pick('%1$s %2$s %3$s', '%1$s %2$s %3$s', '%3$s %2$s %1$s', '%3$s %2$s %1$s', '%1$s BETWEEN %3$s AND %4$s',
		'%1$s NOT BETWEEN %3$s AND %4$s', 'NOT (%1$s %2$s %3$s)', '%1$s %2$s %3$s AND %4$s %5$s %1$s', '(%1$s %2$s %3$s OR n %% 5 = 0)',
		'%1$s %2$s %3$s AND n > 0 AND %1$s %5$s %4$s'),
	call, pg_temp.pick('<', '<=', '=', '>=', '>'), pg_temp.random_time(times), pg_temp.random_time(times),
	pg_temp.pick('<', '<=', '=', '>=', '>'));

CREATE TEMP TABLE trials (decoder text, query text, zone text, same boolean, rewritten boolean, selected int, total int);

CREATE PROCEDURE pg_temp.try(call text, rounds int) LANGUAGE plpgsql AS $$
DECLARE
	times timestamptz[];
	source text;
	condition text;
	query text;
	plan json;
	expected int[];
	actual int[];
	total int;
BEGIN
	INSERT INTO keys DEFAULT VALUES;
	INSERT INTO parts TABLE keys;
	EXECUTE format('SELECT array_agg(DISTINCT %s) FROM keys', call) INTO times;

	FOR round IN 1..rounds LOOP
		PERFORM set_config('timezone', pg_temp.pick('UTC', 'America/New_York', 'Asia/Kathmandu', 'Pacific/Kiritimati', 'Etc/GMT+12'), true),
			set_config('enable_seqscan', pg_temp.pick('on', 'off'), true);
		source := pg_temp.pick('keys', 'keys', 'parts', '(TABLE keys UNION ALL TABLE parts) AS twice');
		condition := pg_temp.random_comparison(call, times);
		query := format('SELECT array_agg(n ORDER BY n) FROM %s WHERE %s', source, condition);

		EXECUTE format('SELECT array_agg(n ORDER BY n) FILTER (WHERE %s), count(*) FROM %s', condition, source) INTO expected, total;
		EXECUTE query INTO actual;
		EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
		INSERT INTO trials VALUES (substring(call FROM '\w+'), query, current_setting('timezone'),
			actual IS NOT DISTINCT FROM expected, plan::text ~ '\((number|wide|plain) [<>]= |"One-Time Filter": "false"|"Subplans Removed": 3',
			coalesce(cardinality(expected), 0), total);

		-- The times of the first rows in order must be the same too.
		query := format('SELECT %s AS at FROM %s WHERE %s', call, source, condition);
		EXECUTE format('INSERT INTO trials (query, same) SELECT $1, ARRAY(%1$s ORDER BY 1 %2$s LIMIT 5) = ARRAY(SELECT at FROM (%1$s OFFSET 0) AS plain ORDER BY 1 %2$s LIMIT 5)',
			query, pg_temp.pick('ASC', 'DESC', 'ASC NULLS FIRST', 'DESC NULLS LAST')) USING query;
	END LOOP;
	TRUNCATE keys, parts;
END
$$;

DO $$
DECLARE
	layout snowflake_layout;
	call text;
BEGIN
	FOR round IN 1..50 LOOP
		layout := pg_temp.random_layout();
		CALL pg_temp.fill_numbers(layout);
		CALL pg_temp.try(format(pg_temp.pick('snowflake_time(number, %L)', 'snowflake_time(number, %L)',
			'snowflake_time(number, coalesce(current_setting(''no.such'', true), %L)::snowflake_layout)'), layout), 30);
	END LOOP;
	FOREACH call IN ARRAY '{flake_time(wide), flake_time(plain::flake), uuid_v7_time(plain), uuid_v7_time(wide), idgen_ulid_time(plain)}'::text[] LOOP
		CALL pg_temp.fill_wide(CASE WHEN call ~ 'flake_time' THEN 64 ELSE 80 END);
		CALL pg_temp.try(call, 250);
	END LOOP;
END
$$;

SELECT query, zone FROM trials WHERE same IS NOT TRUE LIMIT 5;

-- The trials were not idle: most were rewritten, and many selected some rows but not all.
SELECT decoder, count(*) AS trials, avg(rewritten::int) > 0.9 AS most_rewritten,
	avg((selected BETWEEN 1 AND total - 1)::int) > 0.4 AS many_selective
FROM trials WHERE decoder IS NOT NULL GROUP BY decoder ORDER BY decoder;
