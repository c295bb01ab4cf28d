-- What follows from a layout's fields.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_largest(bits integer) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN (1::bigint << bits) - 1;
COMMENT ON FUNCTION @schema@.idgen_portable_largest IS 'internal: the largest value of a field of that width';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_time_shift(layout @schema@.idgen_portable_layout) RETURNS integer
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN layout.datacenter_bits + layout.worker_bits + layout.sequence_bits;
COMMENT ON FUNCTION @schema@.idgen_portable_time_shift IS 'internal: how many bits lie below a layout''s time';

-- Serial keys, and the IDs of js53, are smaller than this, and so are never read as times.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_smallest(layout @schema@.idgen_portable_layout) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE layout.name WHEN 'default' THEN 1::bigint << 52 WHEN 'js53' THEN 1::bigint << 40 ELSE 0 END;
COMMENT ON FUNCTION @schema@.idgen_portable_smallest IS 'internal: the smallest number that is an ID of a layout';

-- The number is the first Unix millisecond that timestamptz cannot hold.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_tick_time(layout @schema@.idgen_portable_layout, ticks bigint)
	RETURNS timestamptz
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN ticks < (9224318016000000 - layout.epoch_ms) / layout.tick_ms
		THEN @schema@.idgen_portable_time(layout.epoch_ms + ticks * layout.tick_ms) END;
COMMENT ON FUNCTION @schema@.idgen_portable_tick_time IS
	'internal: the time that many ticks after a layout''s epoch; NULL beyond timestamptz';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_starts_at(layout @schema@.idgen_portable_layout) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_tick_time(layout,
		@schema@.idgen_portable_smallest(layout) >> @schema@.idgen_portable_time_shift(layout));
COMMENT ON FUNCTION @schema@.idgen_portable_starts_at IS 'internal: the first time that a layout holds';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_ends_at(layout @schema@.idgen_portable_layout) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN coalesce(@schema@.idgen_portable_tick_time(layout, 1::bigint << layout.time_bits), 'infinity');
COMMENT ON FUNCTION @schema@.idgen_portable_ends_at IS 'internal: the first time that a layout cannot hold';

CREATE OR REPLACE FUNCTION @schema@.snowflake_describe(
	layout @schema@.snowflake_layout,
	OUT fields text, OUT starts_at timestamptz, OUT ends_at timestamptz,
	OUT workers bigint, OUT ids_per_second bigint, OUT js_safe boolean)
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT @schema@.idgen_portable_fields(parsed), @schema@.idgen_portable_starts_at(parsed),
		@schema@.idgen_portable_ends_at(parsed), 1::bigint << worker_bits, (1000::bigint << sequence_bits) / tick_ms,
		time_bits + @schema@.idgen_portable_time_shift(parsed) <= 53
	FROM @schema@.idgen_portable_parse(layout) AS parsed;
END;
COMMENT ON FUNCTION @schema@.snowflake_describe(@schema@.snowflake_layout) IS
	'a layout''s fields, lifetime, workers per datacenter and sustained rate, and whether its IDs fit a JavaScript number';

CREATE OR REPLACE VIEW @schema@.snowflake_layouts AS
	SELECT name, described.*
	FROM unnest(@schema@.idgen_portable_presets()), @schema@.snowflake_describe(name::@schema@.snowflake_layout) AS described;
COMMENT ON VIEW @schema@.snowflake_layouts IS 'the preset layouts';
