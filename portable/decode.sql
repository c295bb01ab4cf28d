-- Taking Snowflake IDs apart.
--
-- With a constant layout, the planner reduces these to shifts and masks. STRICT
-- would keep it from that, and they give NULL for NULL without it.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_field_of(id bigint, layout @schema@.idgen_portable_layout, field text)
	RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN id >= @schema@.idgen_portable_smallest(layout)
		AND id >> (layout.time_bits + @schema@.idgen_portable_time_shift(layout)) = 0
	THEN
		CASE field
			WHEN 'time' THEN id >> @schema@.idgen_portable_time_shift(layout)
			WHEN 'datacenter' THEN (id >> layout.datacenter_shift) & @schema@.idgen_portable_largest(layout.datacenter_bits)
			WHEN 'worker' THEN (id >> layout.worker_shift) & @schema@.idgen_portable_largest(layout.worker_bits)
			WHEN 'sequence' THEN (id >> layout.sequence_shift) & @schema@.idgen_portable_largest(layout.sequence_bits)
		END
	END;
COMMENT ON FUNCTION @schema@.idgen_portable_field_of IS 'internal: a field of an ID; NULL for a number outside the layout';

CREATE OR REPLACE FUNCTION @schema@.snowflake_time(id bigint, layout @schema@.snowflake_layout DEFAULT 'default')
	RETURNS timestamptz
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_tick_time(@schema@.idgen_portable_parse(layout),
		@schema@.idgen_portable_field_of(id, @schema@.idgen_portable_parse(layout), 'time'));
COMMENT ON FUNCTION @schema@.snowflake_time(bigint, @schema@.snowflake_layout) IS 'when a Snowflake ID was made';

CREATE OR REPLACE FUNCTION @schema@.snowflake_worker(id bigint, layout @schema@.snowflake_layout DEFAULT 'default')
	RETURNS integer
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_field_of(id, @schema@.idgen_portable_parse(layout), 'worker');
COMMENT ON FUNCTION @schema@.snowflake_worker(bigint, @schema@.snowflake_layout) IS 'the worker of a Snowflake ID';

CREATE OR REPLACE FUNCTION @schema@.snowflake_sequence(id bigint, layout @schema@.snowflake_layout DEFAULT 'default')
	RETURNS integer
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_field_of(id, @schema@.idgen_portable_parse(layout), 'sequence');
COMMENT ON FUNCTION @schema@.snowflake_sequence(bigint, @schema@.snowflake_layout) IS 'the number of a Snowflake ID within its tick';

CREATE OR REPLACE FUNCTION @schema@.snowflake_datacenter(id bigint, layout @schema@.snowflake_layout DEFAULT 'default')
	RETURNS integer
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_field_of(id, @schema@.idgen_portable_parse(layout), 'datacenter');
COMMENT ON FUNCTION @schema@.snowflake_datacenter(bigint, @schema@.snowflake_layout) IS 'the datacenter of a Snowflake ID';

CREATE OR REPLACE FUNCTION @schema@.snowflake_decode(
	id bigint, layout @schema@.snowflake_layout DEFAULT 'default',
	OUT generated_at timestamptz, OUT worker integer, OUT sequence integer, OUT datacenter integer)
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT @schema@.idgen_portable_tick_time(parsed, @schema@.idgen_portable_field_of(id, parsed, 'time')),
		@schema@.idgen_portable_field_of(id, parsed, 'worker'),
		@schema@.idgen_portable_field_of(id, parsed, 'sequence'),
		@schema@.idgen_portable_field_of(id, parsed, 'datacenter')
	FROM @schema@.idgen_portable_parse(layout) AS parsed;
END;
COMMENT ON FUNCTION @schema@.snowflake_decode(bigint, @schema@.snowflake_layout) IS
	'the fields of a Snowflake ID; all NULL for a number outside the layout';
