-- A condition on a time selects the same rows whether or not an index serves it,
-- for random layouts, operators, operand types, time zones and shapes of query,
-- with IDs and times at and beyond each edge. The truth comes from an aggregate's
-- FILTER, which the planner leaves alone. To try other cases, change the seed.
SELECT setseed(0.13);
SET datestyle = 'ISO';
SET jit = off;

CREATE FUNCTION pg_temp.below(n numeric) RETURNS numeric LANGUAGE sql RETURN floor(random()::numeric * n);
CREATE FUNCTION pg_temp.pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql
	RETURN choices[pg_temp.below(cardinality(choices)) + 1];

CREATE TEMP TABLE keys (n serial, number bigint, wide flake, plain uuid, tenant int DEFAULT pg_temp.below(2));
CREATE INDEX ON keys (number);
CREATE INDEX ON keys (wide DESC);
CREATE INDEX ON keys (plain NULLS FIRST);

-- One bound of each lies within a tick.
CREATE TEMP TABLE parts (LIKE keys INCLUDING INDEXES) PARTITION BY RANGE (number);
CREATE TEMP TABLE parts_low PARTITION OF parts FOR VALUES FROM (MINVALUE) TO (0);
CREATE TEMP TABLE parts_middle PARTITION OF parts FOR VALUES FROM (0) TO (4503599627370497);
CREATE TEMP TABLE parts_rest PARTITION OF parts DEFAULT;
CREATE TEMP TABLE ordered (LIKE keys INCLUDING INDEXES) PARTITION BY RANGE (plain);
CREATE TEMP TABLE ordered_new PARTITION OF ordered FOR VALUES FROM ('01941f29-7c00-7000-8000-000000000000') TO (MAXVALUE);
CREATE TEMP TABLE ordered_old PARTITION OF ordered FOR VALUES FROM (MINVALUE) TO ('01941f29-7c00-7000-8000-000000000000');
CREATE TEMP TABLE tenants (LIKE keys, UNIQUE (tenant, number, n), UNIQUE (tenant, wide, n), UNIQUE (tenant, plain, n));

CREATE FUNCTION pg_temp.random_layout() RETURNS snowflake_layout LANGUAGE sql
RETURN (
	SELECT CASE WHEN random() < 0.2 THEN pg_temp.pick('default', 'js53')
		WHEN random() < 0.2 THEN pg_temp.pick(VARIADIC ARRAY(SELECT name FROM snowflake_layouts ORDER BY name))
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
		SELECT unnest(ARRAY[-2 ^ 63::numeric, 0, 1000, 2 ^ 40::numeric, 2 ^ 52::numeric, 2 ^ 63::numeric - 1,
			snowflake_max('infinity', layout)])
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

CREATE FUNCTION pg_temp.random_comparison(call text, key text, times timestamptz[], ids text[]) RETURNS text LANGUAGE sql
RETURN format(
	pg_temp.pick('%1$s %2$s %3$s', '%1$s %2$s %3$s', '%3$s %2$s %1$s', '%3$s %2$s %1$s', '%1$s BETWEEN %3$s AND %4$s',
		'%1$s NOT BETWEEN %3$s AND %4$s', 'NOT (%1$s %2$s %3$s)', '%1$s %2$s %3$s AND %4$s %5$s %1$s',
		'(%1$s %2$s %3$s OR %6$s = %7$s)', '(%1$s %2$s %3$s AND n %% 2 = 0 OR %1$s %5$s %4$s)',
		'%1$s %2$s %3$s AND n > 0 AND %1$s %5$s %4$s', '%1$s IS NOT NULL', '%1$s::date %2$s %3$s',
		'(%1$s, %6$s) %2$s (%3$s, %7$s)', '(%3$s, %7$s) %2$s (%1$s, %6$s)', '(%1$s, n %% 3) %2$s (%3$s, 1)'),
	call, pg_temp.pick('<', '<=', '=', '>=', '>'), pg_temp.random_time(times), pg_temp.random_time(times),
	pg_temp.pick('<', '<=', '=', '>=', '>'), key, pg_temp.pick(VARIADIC ids));

CREATE TEMP TABLE trials (decoder text, query text, zone text, same boolean, served boolean, selective boolean);

-- "truth" must give what the query does. "sign" is what its plan shows if an index serves it.
CREATE PROCEDURE pg_temp.compare(call text, query text, truth text, sign text) LANGUAGE plpgsql AS $$
DECLARE
	plan json;
	expected text;
	actual text;
BEGIN
	EXECUTE format('SELECT (%s)::text', query) INTO actual;
	EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
	SET LOCAL idgen.enable_time_index = off;
	EXECUTE format('SELECT (%s)::text', truth) INTO expected;
	SET LOCAL idgen.enable_time_index = on;
	INSERT INTO trials VALUES (substring(call FROM '\w+'), query, current_setting('timezone'),
		actual IS NOT DISTINCT FROM expected, plan::text ~ sign, expected !~ '^[{(,)}]*$');
END
$$;

CREATE PROCEDURE pg_temp.try(call text, rounds int) LANGUAGE plpgsql AS $$
DECLARE
	key CONSTANT text := substring(call FROM '\((\w+)');
	times timestamptz[];
	ids text[];
	source text;
	condition text;
	sorting text;
	query text;
BEGIN
	INSERT INTO keys DEFAULT VALUES;
	INSERT INTO parts TABLE keys;
	INSERT INTO ordered SELECT * FROM keys WHERE plain IS NOT NULL;
	INSERT INTO tenants TABLE keys;
	EXECUTE format('SELECT array_agg(DISTINCT %s), array_agg(format(''%%L::%%s'', %s, pg_typeof(%2$s))) FROM keys', call, key)
		INTO times, ids;

	FOR round IN 1..rounds LOOP
		PERFORM set_config('timezone', pg_temp.pick('UTC', 'America/New_York', 'Asia/Kathmandu', 'Pacific/Kiritimati', 'Etc/GMT+12'), true),
			set_config('enable_bitmapscan', pg_temp.pick('on', 'off'), true), set_config('enable_sort', pg_temp.pick('on', 'off'), true);
		source := pg_temp.pick('keys', 'parts', CASE key WHEN 'number' THEN 'keys' ELSE 'ordered' END,
			'(TABLE keys UNION ALL TABLE parts) AS twice', '(SELECT * FROM tenants WHERE tenant = 1) AS one',
			'(SELECT * FROM tenants WHERE tenant IN (0, 1)) AS two');
		condition := pg_temp.random_comparison(call, key, times, ids);

		CALL pg_temp.compare(call, format('SELECT array_agg(n ORDER BY n) FROM %s WHERE %s', source, condition),
			format('SELECT array_agg(n ORDER BY n) FILTER (WHERE %s) FROM %s', condition, source),
			'"Index Cond": "[^"]*\((number|wide|plain) [<>]= ');

		-- The first rows in some order, the ends, or a join on the time.
		sorting := pg_temp.pick(call, call, call || ', ' || key, call || ', n', 'tenant, ' || call);
		query := CASE pg_temp.below(4)
			WHEN 0 THEN format('SELECT (min(%s), max(%1$s)) FROM %s WHERE %s', call, source, pg_temp.pick('true', condition))
			WHEN 1 THEN format('SELECT array_agg((at, n) ORDER BY at, n) FROM (VALUES (%s), (NULL), (%1$s)) AS wanted (at) %s JOIN %s ON %s %s at AND %s',
				pg_temp.random_time(times), pg_temp.pick('', 'LEFT'), source, call,
				pg_temp.pick('<', '=', '=', '>='), pg_temp.pick('true', condition))
			ELSE format('SELECT ARRAY(SELECT ROW(%s) FROM %s WHERE %s ORDER BY %s LIMIT %s)', sorting, source, condition,
				regexp_replace(sorting, '(\)|^tenant)(?=, (n|number|wide|plain|\w+_time.*)$)', '\1 ' || pg_temp.pick('ASC', 'DESC'))
					|| pg_temp.pick('', ' DESC', ' NULLS FIRST', ' DESC NULLS LAST'), pg_temp.pick('5', '100')) END;
		CALL pg_temp.compare('others', query, query, '"Index Cond": "[^"]*\((number|wide|plain) [<>]= ');
	END LOOP;
	TRUNCATE keys, parts, ordered, tenants;
END
$$;

SET enable_seqscan = off;
DO $$
DECLARE
	layout snowflake_layout;
	call text;
BEGIN
	FOR round IN 1..40 LOOP
		layout := pg_temp.random_layout();
		CALL pg_temp.fill_numbers(layout);
		CALL pg_temp.try(format(pg_temp.pick('snowflake_time(number, %L)', 'snowflake_time(number, %L)',
			'snowflake_time(number, coalesce(current_setting(''no.such'', true), %L)::snowflake_layout)'), layout), 25);
	END LOOP;
	FOREACH call IN ARRAY '{flake_time(wide), flake_time(plain::flake), uuid_v7_time(plain), uuid_v7_time(wide), idgen_ulid_time(plain)}'::text[] LOOP
		CALL pg_temp.fill_wide(CASE WHEN call ~ 'flake_time' THEN 64 ELSE 80 END);
		CALL pg_temp.try(call, 200);
	END LOOP;
END
$$;

-- Rounding, around changes of offset that repeat a midnight, skip one, or skip or repeat a whole day.
DO $$
DECLARE
	call CONSTANT text := $call$snowflake_time(number, 'time=43,worker=1,sequence=1,tick=1s,epoch=1800-01-01T00:00:00Z')$call$;
	zone text;
	change timestamptz;
	rounded text;
	value text;
	condition text;
BEGIN
	FOR zone, change IN VALUES ('America/Havana', timestamptz '2018-11-04 05:00Z'), ('America/Havana', '2023-10-01 04:00Z'),
		('America/St_Johns', '2009-11-01 02:31Z'), ('America/Sao_Paulo', '2018-11-04 03:00Z'), ('America/Sao_Paulo', '2018-02-18 02:00Z'),
		('America/Asuncion', '2023-10-01 04:00Z'), ('Pacific/Apia', '2011-12-30 10:00Z'), ('America/Juneau', '1867-10-19 00:31:13Z'),
		('Australia/Lord_Howe', '2024-04-06 15:00Z'), ('Asia/Kathmandu', '1985-12-31 18:30Z'), ('Africa/Monrovia', '1972-01-07 00:44:30Z')
	LOOP
		PERFORM set_config('timezone', zone, true), set_config('enable_bitmapscan', 'off', true);
		INSERT INTO keys (number)
		SELECT (extract(epoch FROM change - timestamptz '1800-01-01Z') + sign * seconds + step)::bigint << 2
		FROM unnest('{0, 60, 900, 1800, 3540, 3600, 7200, 43200, 82800, 86400, 90000, 172800, 604800, 1209600, 2678400, 3456000, 7948800, 31622400}'::int[]) AS seconds,
			unnest('{-1, 1}'::int[]) AS sign, generate_series(-1, 0) AS step;
		FOR round IN 1..120 LOOP
			rounded := format(pg_temp.pick('%s::date', 'date_trunc(%2$L, %1$s)', 'date_trunc(%2$L, %1$s)'), call,
				pg_temp.pick('second', 'minute', 'hour', 'hour', 'day', 'DAYS', 'week', 'month', 'quarter', 'year'));
			EXECUTE format('SELECT %s FROM keys ORDER BY abs(extract(epoch FROM %s - $1)) * random() ^ 4, random() LIMIT 1',
				pg_temp.pick(rounded, rounded, call), call) INTO value USING change + pg_temp.pick('-1 h', '10 min', '1 h')::interval;
			condition := format('%s %s %L::%s', rounded, pg_temp.pick('<', '<=', '=', '>=', '>'), value,
				pg_temp.pick('timestamptz', 'timestamptz', 'timestamp', 'date'));
			CALL pg_temp.compare('rounded', 'SELECT array_agg(n ORDER BY n) FROM keys WHERE ' || condition,
				format('SELECT array_agg(n ORDER BY n) FILTER (WHERE %s) FROM keys', condition), 'idgen_unrounded');
		END LOOP;
		TRUNCATE keys;
	END LOOP;
END
$$;

SELECT query, zone FROM trials WHERE same IS NOT TRUE LIMIT 5;

-- The trials were not idle: an index served many, and many found rows.
SELECT decoder, count(*) AS trials, avg(served::int) > 0.5 AS many_served, avg((selective IS TRUE)::int) > 0.4 AS many_found
FROM trials GROUP BY decoder ORDER BY decoder;
