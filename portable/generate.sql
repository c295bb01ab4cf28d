-- Making Snowflake IDs.
--
-- With a constant layout, the planner does all the reading and checking, and
-- leaves one call of idgen_portable_next() for each ID. It also merges the small
-- SQL functions into the expressions that call them.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_pack(generator @schema@.idgen_portable_generator, value bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN (@schema@.idgen_portable_tick(value) - generator.epoch_tick) >> generator.time_bits = 0
		THEN ((@schema@.idgen_portable_tick(value) - generator.epoch_tick) << generator.time_shift)
			| (@schema@.idgen_portable_number(value) << generator.sequence_shift) | generator.node END;
COMMENT ON FUNCTION @schema@.idgen_portable_pack IS 'internal: a counter''s value as an ID; NULL if the layout lacks its time';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_refuse_value(generator @schema@.idgen_portable_generator, value bigint)
	RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_refuse_time(generator.layout,
		@schema@.idgen_portable_time(@schema@.idgen_portable_tick(value) * generator.tick_ms));
COMMENT ON FUNCTION @schema@.idgen_portable_refuse_value IS 'internal: reports that the layout lacks a value''s time';

-- The prefix keeps a made-up generator from changing another setting with our rights.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_last_setting(name text) RETURNS text
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN 'idgen_portable.last_' || name;
COMMENT ON FUNCTION @schema@.idgen_portable_last_setting IS
	'internal: the setting in which a connection keeps its last ID of a layout';

-- This has no search_path of its own. Any role can call it with any argument.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_next(generator @schema@.idgen_portable_generator) RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT SECURITY DEFINER
AS $$
DECLARE
	clock_ms CONSTANT bigint := @schema@.idgen_portable_clock_ms();
	value bigint := pg_catalog.nextval(@schema@.idgen_portable_counter(generator.tick_ms));
	id bigint;
BEGIN
	IF NOT @schema@.idgen_portable_is_usable(value, generator.tick_ms, generator.numbers, clock_ms) THEN
		value := coalesce(@schema@.idgen_portable_follow_clock(value, generator.tick_ms, clock_ms),
			@schema@.idgen_portable_take_slowly(generator.tick_ms, generator.numbers, clock_ms));
	END IF;

	id := @schema@.idgen_portable_pack(generator, value);
	IF id IS NULL THEN
		RETURN @schema@.idgen_portable_refuse_value(generator, value);
	END IF;
	RETURN pg_catalog.set_config(@schema@.idgen_portable_last_setting(generator.setting), id::pg_catalog.text, false)::bigint;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_next IS 'internal: a new ID, which is also kept for snowflake_lastval';

CREATE OR REPLACE FUNCTION @schema@.snowflake_nextval(layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(
		layout, @schema@.idgen_portable_worker_id(), @schema@.idgen_portable_datacenter_id(), true));
COMMENT ON FUNCTION @schema@.snowflake_nextval(@schema@.snowflake_layout) IS
	'a new Snowflake ID, greater than all that were committed before it';

CREATE OR REPLACE FUNCTION @schema@.snowflake_nextval(layout @schema@.snowflake_layout, worker integer) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(
		layout, worker, @schema@.idgen_portable_datacenter_id(), false));
COMMENT ON FUNCTION @schema@.snowflake_nextval(@schema@.snowflake_layout, integer) IS
	'a new Snowflake ID of the given worker, for logical shards';

CREATE OR REPLACE FUNCTION @schema@.snowflake_generate(layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(
		layout, @schema@.idgen_portable_worker_id(), @schema@.idgen_portable_datacenter_id(), true));
COMMENT ON FUNCTION @schema@.snowflake_generate(@schema@.snowflake_layout) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE OR REPLACE FUNCTION @schema@.snowflake_generate(layout @schema@.snowflake_layout, worker integer) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(
		layout, worker, @schema@.idgen_portable_datacenter_id(), false));
COMMENT ON FUNCTION @schema@.snowflake_generate(@schema@.snowflake_layout, integer) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE OR REPLACE FUNCTION @schema@.snowflake_lastval(layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	parsed CONSTANT @schema@.idgen_portable_layout := @schema@.idgen_portable_parse(layout);
	id CONSTANT bigint := nullif(current_setting(
		@schema@.idgen_portable_last_setting(@schema@.idgen_portable_setting_name(parsed)), true), '');
BEGIN
	IF id IS NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('this connection has made no ID of layout "%s"', parsed.name),
			HINT = 'Pass the layout of the column''s default, or use INSERT ... RETURNING.';
	END IF;
	RETURN id;
END
$$;
COMMENT ON FUNCTION @schema@.snowflake_lastval(@schema@.snowflake_layout) IS
	'the last ID of that layout that this connection made, and did not roll back';
