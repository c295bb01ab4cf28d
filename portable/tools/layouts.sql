-- What the tools ask about layouts: the rest of sql/snowflake/layout.sql, without C.

CREATE OR REPLACE FUNCTION @schema@.idgen_layout_first_id(layout @schema@.snowflake_layout) RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN @schema@.idgen_portable_smallest(@schema@.idgen_portable_parse(layout));
COMMENT ON FUNCTION @schema@.idgen_layout_first_id(@schema@.snowflake_layout) IS 'internal: the smallest number that is an ID of the layout';

CREATE OR REPLACE FUNCTION @schema@.idgen_layout_bits(
	layout @schema@.snowflake_layout,
	OUT time_bits integer, OUT datacenter_bits integer, OUT worker_bits integer, OUT sequence_bits integer, OUT spare_bits integer)
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT time_bits, datacenter_bits, worker_bits, sequence_bits, 63 - time_bits - @schema@.idgen_portable_time_shift(parsed)
	FROM @schema@.idgen_portable_parse(layout) AS parsed;
END;
COMMENT ON FUNCTION @schema@.idgen_layout_bits(@schema@.snowflake_layout) IS
	'internal: the width of each field of a layout, and how many bits of a positive bigint it leaves unused';

CREATE OR REPLACE FUNCTION @schema@.idgen_layout_widened(layout @schema@.snowflake_layout) RETURNS @schema@.snowflake_layout
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT (@schema@.idgen_portable_parse(regexp_replace(fields, '^time=[0-9]+', 'time=' || time_bits + spare_bits)::@schema@.snowflake_layout)).name
	FROM @schema@.snowflake_describe(layout), @schema@.idgen_layout_bits(layout);
END;
COMMENT ON FUNCTION @schema@.idgen_layout_widened(@schema@.snowflake_layout) IS 'internal: a layout with its unused bits added to its time';

CREATE OR REPLACE FUNCTION @schema@.idgen_layout_with_epoch(layout @schema@.snowflake_layout, epoch timestamptz)
	RETURNS @schema@.snowflake_layout
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN (@schema@.idgen_portable_parse(regexp_replace((@schema@.snowflake_describe(layout)).fields,
		'epoch=.*', 'epoch=' || @schema@.idgen_portable_unix_ms(epoch)::text)::@schema@.snowflake_layout)).name;
COMMENT ON FUNCTION @schema@.idgen_layout_with_epoch(@schema@.snowflake_layout, timestamptz) IS
	'internal: a layout with the same fields and another epoch';
