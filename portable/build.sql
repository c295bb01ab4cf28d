-- Putting Snowflake IDs together, and bounding them by time.

-- "source" says where the value came from, or is empty for an argument.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_place(
	layout @schema@.idgen_portable_layout, field text, value integer, source text) RETURNS bigint
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	bits CONSTANT integer := CASE field
		WHEN 'worker' THEN layout.worker_bits WHEN 'sequence' THEN layout.sequence_bits ELSE layout.datacenter_bits END;
	noun text;
	neutral integer;
BEGIN
	IF value >> bits = 0 THEN
		RETURN value::bigint << CASE field
			WHEN 'worker' THEN layout.worker_shift WHEN 'sequence' THEN layout.sequence_shift ELSE layout.datacenter_shift END;
	END IF;

	noun := field || CASE field WHEN 'sequence' THEN ' number' ELSE ' ID' END;
	-- With worker 0 set in each database, their other layouts would repeat IDs.
	neutral := CASE WHEN field = 'worker' AND source <> '' THEN -1 ELSE 0 END;
	source := coalesce(nullif(source, ''), format('the %s argument', field));
	RAISE numeric_value_out_of_range USING
		MESSAGE = format('%s %s does not fit layout "%s"', noun, value, layout.name),
		DETAIL = CASE WHEN bits = 0 THEN format('The layout has no %s field.', field)
			ELSE format('The layout has %s %s bits, so the largest %s is %s.', bits, field, noun,
				@schema@.idgen_portable_largest(bits)) END,
		HINT = CASE WHEN bits = 0 THEN format('Set %s to %s, or use a layout with a %s field.', source, neutral, field)
			WHEN value < 0 THEN format('Use a %s of 0 or more.', noun)
			ELSE format('Lower %s, or use a layout with more %s bits.', source, field) END;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_place IS 'internal: a value in its field of an ID, if it fits';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_refuse_time(layout @schema@.idgen_portable_layout, moment timestamptz)
	RETURNS bigint
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET DateStyle = 'ISO'
AS $$
DECLARE
	starts_at CONSTANT timestamptz := @schema@.idgen_portable_starts_at(layout);
BEGIN
	RAISE datetime_field_overflow USING
		MESSAGE = format('layout "%s" has %s %s',
			layout.name, CASE WHEN moment < starts_at THEN 'not begun at' ELSE 'expired by' END, moment),
		DETAIL = format('The layout holds times from %s until %s.', starts_at, @schema@.idgen_portable_ends_at(layout)),
		HINT = 'Check the time, or ' || CASE
			WHEN moment >= starts_at THEN 'use a layout with more time bits, a longer tick or a later epoch.'
			WHEN moment < '0001-01-08Z' THEN 'use a layout with an earlier epoch.'
			-- A week early, since js53 has no IDs in its first.
			ELSE format('give all IDs of the column a layout with an earlier epoch, such as ''%s,epoch=%s-01-01''.',
				split_part(layout.name, ',epoch=', 1), to_char(moment AT TIME ZONE 'UTC' - interval '7 days', 'YYYY')) END;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_refuse_time IS 'internal: reports a time outside a layout';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_first_id(layout @schema@.idgen_portable_layout, moment timestamptz)
	RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN least(greatest(div(@schema@.idgen_portable_unix_ms(moment) - layout.epoch_ms, layout.tick_ms), 0),
		@schema@.idgen_portable_largest(layout.time_bits))::bigint << @schema@.idgen_portable_time_shift(layout);
COMMENT ON FUNCTION @schema@.idgen_portable_first_id IS 'internal: the first ID of the layout''s tick nearest to a time';

CREATE OR REPLACE FUNCTION @schema@.snowflake_make(
	generated_at timestamptz, worker integer, sequence integer,
	datacenter integer DEFAULT 0, layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT CASE WHEN generated_at >= @schema@.idgen_portable_starts_at(parsed)
			AND generated_at < @schema@.idgen_portable_ends_at(parsed)
		THEN @schema@.idgen_portable_first_id(parsed, generated_at)
			| @schema@.idgen_portable_place(parsed, 'worker', worker, '')
			| @schema@.idgen_portable_place(parsed, 'sequence', sequence, '')
			| @schema@.idgen_portable_place(parsed, 'datacenter', datacenter, '')
		ELSE @schema@.idgen_portable_refuse_time(parsed, generated_at) END
	FROM @schema@.idgen_portable_parse(layout) AS parsed;
END;
COMMENT ON FUNCTION @schema@.snowflake_make(timestamptz, integer, integer, integer, @schema@.snowflake_layout) IS
	'the Snowflake ID with these fields, for backfills; keeping it unique is up to the caller';

-- Bounds have no default layout: with the wrong one, a DELETE empties the table.

CREATE OR REPLACE FUNCTION @schema@.snowflake_min(generated_at timestamptz, layout @schema@.snowflake_layout) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_first_id(@schema@.idgen_portable_parse(layout), generated_at);
COMMENT ON FUNCTION @schema@.snowflake_min(timestamptz, @schema@.snowflake_layout) IS
	'the first ID of the tick that holds that time, or of the layout''s nearest tick';

CREATE OR REPLACE FUNCTION @schema@.snowflake_max(generated_at timestamptz, layout @schema@.snowflake_layout) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.snowflake_min(generated_at, layout)
		| @schema@.idgen_portable_largest(@schema@.idgen_portable_time_shift(@schema@.idgen_portable_parse(layout)));
COMMENT ON FUNCTION @schema@.snowflake_max(timestamptz, @schema@.snowflake_layout) IS
	'the last ID of the tick that holds that time, or of the layout''s nearest tick';

CREATE OR REPLACE FUNCTION @schema@.snowflake_in_range(
	id bigint, since timestamptz, until timestamptz, layout @schema@.snowflake_layout) RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN id >= int8larger(@schema@.snowflake_min(since, layout), @schema@.idgen_portable_smallest(@schema@.idgen_portable_parse(layout)))
		AND id < @schema@.snowflake_min(until, layout);
COMMENT ON FUNCTION @schema@.snowflake_in_range(bigint, timestamptz, timestamptz, @schema@.snowflake_layout) IS
	'whether an ID was made from "since" up to "until"; uses an index on the ID and prunes partitions';
