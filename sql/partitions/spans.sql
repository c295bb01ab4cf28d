-- Between spans of time and ranges of a partition key.

CREATE FUNCTION idgen_first_id(key idgen_partition_key, generated_at pg_catalog.timestamptz) RETURNS numeric
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	per_ms numeric;
BEGIN
	IF key.kind = 'snowflake' THEN
		RETURN @extschema@.snowflake_min(generated_at, key.layout);
	ELSIF generated_at IS NULL THEN
		RETURN NULL;
	END IF;
	per_ms := @extschema@.idgen_ids_per_ms(key.kind);
	RETURN per_ms * least(greatest(floor(extract(epoch FROM generated_at) * 1000), 0), div(2::numeric ^ 128, per_ms) - 1);
END
$$;
COMMENT ON FUNCTION idgen_first_id(idgen_partition_key, pg_catalog.timestamptz) IS
	'internal: the first ID of the tick that holds a time, or of the nearest tick';

-- We bound a millisecond of UUIDs with zeros, which suits ULIDs too. A bound at its first UUID
-- of version 7, as uuid_v7_min() and idgen 1.1 make it, stands for the same time.
CREATE FUNCTION idgen_bound_slack(key idgen_partition_key) RETURNS numeric
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN CASE key.kind WHEN 'uuid_v7' THEN x'70008000'::bigint * (1::bigint << 48)::numeric ELSE 0 END;
END
$$;
COMMENT ON FUNCTION idgen_bound_slack(idgen_partition_key) IS 'internal: how far into a tick a bound still counts as its start';

-- A bound within a tick is rounded outward, so that retention never drops a row early.
CREATE FUNCTION idgen_span(
	key idgen_partition_key, ids pg_catalog.numrange, OUT since pg_catalog.timestamptz, OUT until pg_catalog.timestamptz)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	since := CASE WHEN lower_inf(ids) OR lower(ids) < 0 THEN '-infinity'
		ELSE coalesce(@extschema@.idgen_id_time(lower(ids), key.kind, key.layout), 'infinity') END;

	until := CASE WHEN upper(ids) < 0 THEN key.starts_at ELSE @extschema@.idgen_id_time(upper(ids), key.kind, key.layout) END;
	IF upper(ids) > @extschema@.idgen_first_id(key, until) + @extschema@.idgen_bound_slack(key) THEN
		until := CASE key.kind
			WHEN 'snowflake' THEN @extschema@.idgen_id_time(@extschema@.snowflake_max(until, key.layout) + 1::numeric, key.kind, key.layout)
			ELSE until + interval '1 ms'
		END;
	END IF;
	until := coalesce(until, 'infinity');
END
$$;
COMMENT ON FUNCTION idgen_span(idgen_partition_key, pg_catalog.numrange) IS 'internal: the time in which a range of IDs is made';

-- What lies between two bounds that stand for the same time gets no partition of its own.
CREATE FUNCTION idgen_missing_ranges(key idgen_partition_key, wanted pg_catalog.numrange, taken pg_catalog.nummultirange)
	RETURNS SETOF pg_catalog.numrange
	LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT ids FROM unnest(multirange(wanted) - coalesce(taken, '{}')) AS ids
	WHERE (upper(ids) - @extschema@.idgen_bound_slack(key)
		<= @extschema@.idgen_first_id(key, @extschema@.idgen_id_time(lower(ids), key.kind, key.layout))) IS NOT TRUE;
END
$$;
COMMENT ON FUNCTION idgen_missing_ranges(idgen_partition_key, pg_catalog.numrange, pg_catalog.nummultirange) IS
	'internal: the parts of a range of IDs that no partition takes';

-- The cast leaves a domain behind, so that no operator that was made for the domain applies.
CREATE FUNCTION idgen_key_comparison(key idgen_partition_key, operator pg_catalog.text, operand pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN format('%I::%s OPERATOR(%s.%s) %s::%2$s',
		key.column_name, key.key_type, (SELECT typnamespace::regnamespace FROM pg_type WHERE oid = key.key_type), operator, operand);
END
$$;
COMMENT ON FUNCTION idgen_key_comparison(idgen_partition_key, pg_catalog.text, pg_catalog.text) IS
	'internal: SQL that compares a partition key with a literal or a column';

CREATE FUNCTION idgen_key_within(key idgen_partition_key, ids pg_catalog.numrange) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN concat_ws(' AND ',
		@extschema@.idgen_key_comparison(key, '>='::text, quote_literal(@extschema@.idgen_id_text(lower(ids), key.key_type))),
		@extschema@.idgen_key_comparison(key, '<'::text, quote_literal(@extschema@.idgen_id_text(upper(ids), key.key_type))));
END
$$;
COMMENT ON FUNCTION idgen_key_within(idgen_partition_key, pg_catalog.numrange) IS
	'internal: SQL that tells whether a partition key is in a range of IDs with at least one end';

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
