-- Tables partitioned by range of Snowflake ID, that is, by time.

CREATE FUNCTION idgen_partition_layout(relation pg_catalog.regclass) RETURNS snowflake_layout
	LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key_column name;
	key_type regtype;
	key_layout @extschema@.snowflake_layout;
BEGIN
	SELECT key.column_name, key.key_type INTO key_column, key_type FROM @extschema@.idgen_range_key(relation) AS key;
	IF NOT FOUND THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not partitioned by range of one column', relation),
			DETAIL = coalesce('It is partitioned by ' || pg_get_partkeydef(relation) || '.', 'It is not partitioned.'),
			HINT = 'Create the table with PARTITION BY RANGE (id), where id has a Snowflake default.';
	END IF;

	SELECT layout INTO key_layout
	FROM @extschema@.idgen_defaults() AS d
	WHERE d.relation = idgen_partition_layout.relation AND column_name = key_column AND is_bare;
	IF key_layout IS NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s has no Snowflake default', key_column, relation),
			DETAIL = 'The times of the partitions follow from the layout, which must be a constant in that default.',
			HINT = format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.snowflake_generate();',
				relation, key_column, '@extschema@');
	END IF;

	-- Text would sort IDs by their digits.
	IF key_type <> 'bigint'::regtype THEN
		RAISE datatype_mismatch USING
			MESSAGE = format('column %I of %s is not a bigint', key_column, relation),
			DETAIL = 'The bounds of the partitions are Snowflake IDs.',
			HINT = 'Create the table with a partition key of type bigint.';
	END IF;
	RETURN key_layout;
END
$$;
COMMENT ON FUNCTION idgen_partition_layout(pg_catalog.regclass) IS
	'internal: the layout of a table partitioned by range of Snowflake ID, else an error';

-- A bound within a tick is rounded outward, so that retention never drops a row early.
CREATE FUNCTION snowflake_partitions(relation pg_catalog.regclass)
	RETURNS TABLE (partition pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	layout CONSTANT @extschema@.snowflake_layout := @extschema@.idgen_partition_layout(relation);
	last_tick CONSTANT bigint := @extschema@.snowflake_min('infinity'::timestamptz, layout);
BEGIN
	RETURN QUERY
	SELECT p.partition,
		CASE
			WHEN ids IS NULL THEN NULL
			WHEN lower_inf(ids) OR lower(ids) < 0 THEN '-infinity'
			ELSE coalesce(@extschema@.snowflake_time(lower(ids), layout), 'infinity')
		END,
		CASE
			WHEN upper_inf(ids) OR upper(ids) > last_tick THEN 'infinity'
			WHEN upper(ids) <= 0 THEN @extschema@.snowflake_time(0::bigint, layout)
			ELSE @extschema@.snowflake_time(
				@extschema@.snowflake_max(@extschema@.snowflake_time(upper(ids) - 1, layout), layout) + 1, layout)
		END
	FROM @extschema@.idgen_partition_ids(relation) AS p
	ORDER BY ids;
END
$$;
COMMENT ON FUNCTION snowflake_partitions(pg_catalog.regclass) IS
	'the span of time in each partition of a table partitioned by range of Snowflake ID; NULL for the default partition';

-- Months count from the year 0 and other steps from a Monday, 1 January, so that
-- quarters, weeks and hours begin where a calendar has them, whatever "since" is.
CREATE FUNCTION idgen_periods(since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval)
	RETURNS SETOF pg_catalog.timestamptz
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	max_periods CONSTANT integer := 10000;
	months CONSTANT numeric := extract(year FROM step) * 12 + extract(month FROM step);
	seconds CONSTANT numeric := extract(epoch FROM step);
	period timestamptz;
BEGIN
	IF step <= '0' OR step > '1000 years' OR seconds % 1 <> 0 OR (months <> 0 AND step <> date_trunc('month', step)) THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('invalid step "%s"', step),
			DETAIL = 'A step is positive, at most 1000 years, and either whole months or whole seconds.',
			HINT = 'Use a step such as ''1 day'', ''1 week'' or ''1 month''.';
	END IF;
	IF since >= until THEN
		RETURN;
	END IF;

	IF months = 0 THEN
		period := date_bin(step, since, '2001-01-01');
	ELSE
		period := date_trunc('month', since)
			- (extract(year FROM since) * 12 + extract(month FROM since) - 1) % months * interval '1 month';
	END IF;
	FOR n IN 1..max_periods LOOP
		RETURN NEXT period;
		period := period + step;
		IF period >= until THEN
			RETURN;
		END IF;
	END LOOP;

	RAISE program_limit_exceeded USING
		MESSAGE = format('cannot create more than %s partitions at once', max_periods),
		DETAIL = format('The span from %s until %s has more steps of %s than that.', since, until, step),
		HINT = 'Use a longer step or a shorter span.';
END
$$;
COMMENT ON FUNCTION idgen_periods(pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'internal: the start of each UTC calendar period that overlaps a span';

CREATE FUNCTION snowflake_create_partitions(
	relation pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval)
	RETURNS SETOF pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	layout @extschema@.snowflake_layout;
	lifetime record;
	parent record;
	periods timestamptz[];
	period timestamptz;
	wanted int8range;
	taken int8multirange;
	missing int8range;
	starts timestamptz;
	partition text;
BEGIN
	IF num_nulls(relation, since, until, step) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_create_partitions() must not be null',
			HINT = 'Pass a table, two times and a step.';
	END IF;
	IF since > until THEN
		RAISE invalid_parameter_value USING
			MESSAGE = '"since" is later than "until"',
			DETAIL = format('They are %s and %s.', since, until),
			HINT = 'Pass the earlier time first.';
	END IF;

	layout := @extschema@.idgen_partition_layout(relation);
	lifetime := @extschema@.snowflake_describe(layout);
	periods := ARRAY(
		SELECT @extschema@.idgen_periods(greatest(since, lifetime.starts_at), least(until, lifetime.ends_at), step));

	-- Two callers take turns, and one with nothing to do holds up no reader or writer.
	EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', relation);
	SELECT relnamespace::regnamespace AS schema, relowner::regrole AS owner INTO parent FROM pg_class WHERE oid = relation;
	SELECT coalesce(range_agg(ids), '{}') INTO taken FROM @extschema@.idgen_partition_ids(relation);

	FOREACH period IN ARRAY periods LOOP
		-- snowflake_min() stops at the layout's last tick, which the last partition must take too.
		wanted := int8range(@extschema@.snowflake_min(period, layout),
			CASE WHEN period + step < lifetime.ends_at THEN @extschema@.snowflake_min(period + step, layout) END);

		-- Partitions made by hand, or with another step, may hold a part of the period.
		FOR missing IN SELECT unnest(multirange(wanted) - taken) LOOP
			starts := CASE WHEN lower(missing) = lower(wanted) THEN period
				ELSE coalesce(@extschema@.snowflake_time(lower(missing), layout), lifetime.ends_at) END;
			partition := format('%s.%I', parent.schema, @extschema@.idgen_free_name(relation, '_p' || to_char(starts,
				CASE
					WHEN step = date_trunc('month', step) AND starts = period THEN 'YYYY_MM'
					WHEN step = date_trunc('day', justify_hours(step)) AND starts = date_trunc('day', starts) THEN 'YYYY_MM_DD'
					ELSE 'YYYY_MM_DD_HH24MISS'
				END)));

			EXECUTE format('CREATE TABLE %s PARTITION OF %s FOR VALUES FROM (%s) TO (%s)',
				partition, relation, lower(missing), coalesce(upper(missing)::text, 'MAXVALUE'));
			-- Whoever runs the job, the table's owner must be able to alter and drop all of it.
			EXECUTE format('ALTER TABLE %s OWNER TO %s', partition, parent.owner);
			RETURN NEXT partition::regclass;
		END LOOP;
	END LOOP;
END
$$;
COMMENT ON FUNCTION snowflake_create_partitions(pg_catalog.regclass, pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'creates the missing partitions of a table partitioned by range of Snowflake ID, on UTC calendar boundaries';
