-- Making Snowflake IDs.
--
-- With a constant layout, the planner does all the reading and checking, and
-- leaves one call of idgen_portable_next() for each ID. It also merges the small
-- SQL functions into the expressions that call them.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_refuse_value(generator @schema@.idgen_portable_generator, value bigint)
	RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_refuse_time(generator.layout,
		@schema@.idgen_portable_time(@schema@.idgen_portable_tick(value) * generator.tick_ms));
COMMENT ON FUNCTION @schema@.idgen_portable_refuse_value IS 'internal: reports that the layout lacks a value''s time';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_compose(
	value bigint, epoch_tick bigint, time_shift integer, sequence_shift integer, node bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN ((@schema@.idgen_portable_tick(value) - epoch_tick) << time_shift) | (@schema@.idgen_portable_number(value) << sequence_shift) | node;
COMMENT ON FUNCTION @schema@.idgen_portable_compose IS 'internal: a counter''s value as an ID';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_pack(generator @schema@.idgen_portable_generator, value bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN (@schema@.idgen_portable_tick(value) - generator.epoch_tick) >> generator.time_bits = 0
		THEN @schema@.idgen_portable_compose(value, generator.epoch_tick, generator.time_shift, generator.sequence_shift, generator.node) END;
COMMENT ON FUNCTION @schema@.idgen_portable_pack IS 'internal: a counter''s value as an ID; NULL if its time does not fit';

-- The prefix keeps a made-up generator from changing another setting with our rights.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_last_setting(name text) RETURNS text
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN 'idgen_portable.last_' || name;
COMMENT ON FUNCTION @schema@.idgen_portable_last_setting IS
	'internal: the setting in which a connection keeps its last ID of a layout';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_keep(setting text, id bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN set_config(@schema@.idgen_portable_last_setting(setting), id::text, false)::bigint;
COMMENT ON FUNCTION @schema@.idgen_portable_keep IS 'internal: keeps an ID in a setting for snowflake_lastval, and returns it';

-- A setting is slow, so the two usual layouts have a sequence each for snowflake_lastval().
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_last(setting text) RETURNS regclass
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN setting IS NULL THEN '@schema@.idgen_portable_last_default'::regclass
		WHEN setting = 'js53' THEN '@schema@.idgen_portable_last_js53'::regclass
		ELSE '@schema@.idgen_portable_last_other'::regclass END;
COMMENT ON FUNCTION @schema@.idgen_portable_last IS 'internal: the sequence behind lastval() for a layout';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_has_sequence(setting text) RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN setting IS NULL OR setting = 'js53';
COMMENT ON FUNCTION @schema@.idgen_portable_has_sequence IS 'internal: whether no other layout shares that sequence';

-- lastval() would give the counter's value. nextval() makes another sequence the
-- connection's last, and setval() then sets what lastval() and currval() report.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_remember(setting text, id bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN setval(@schema@.idgen_portable_last(setting), id, nextval(@schema@.idgen_portable_last(setting)) IS NOT NULL);
COMMENT ON FUNCTION @schema@.idgen_portable_remember IS 'internal: makes an ID the last value of its layout''s sequence, and returns it';

-- The usual case: one of those layouts, and a value that can be used as it is. PL/pgSQL pays for
-- each statement and each operator, so this is one expression, in which the planner makes
-- constants of the layout's numbers. Without its sign bit, a negative lead is too large.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_usual_id(
	layout @schema@.idgen_portable_layout, value bigint, clock_tick bigint, resets integer, node bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN CASE WHEN resets = @schema@.idgen_portable_resets()
			AND value < 1::bigint << (42 + layout.sequence_bits)
			AND (@schema@.idgen_portable_tick(value) - clock_tick) & 9223372036854775807 <= @schema@.idgen_portable_max_lead_ms() / layout.tick_ms
			AND @schema@.idgen_portable_tick(value)
				BETWEEN layout.epoch_ms / layout.tick_ms + (@schema@.idgen_portable_smallest(layout) >> @schema@.idgen_portable_time_shift(layout))
				AND layout.epoch_ms / layout.tick_ms + @schema@.idgen_portable_largest(layout.time_bits)
		THEN @schema@.idgen_portable_remember(@schema@.idgen_portable_setting_name(layout),
			@schema@.idgen_portable_compose(value, layout.epoch_ms / layout.tick_ms, @schema@.idgen_portable_time_shift(layout), layout.sequence_shift, node)) END;
COMMENT ON FUNCTION @schema@.idgen_portable_usual_id IS 'internal: what idgen_portable_next returns, if that is quickly told; else NULL';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_refuse_stale() RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RAISE serialization_failure USING
		MESSAGE = 'idgen_reset() has changed the worker since this statement began', HINT = 'Run it again.';
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_refuse_stale IS 'internal: reports a statement that was planned before a reset';

-- This has no search_path of its own. Any role can call it with any argument.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_next(generator @schema@.idgen_portable_generator) RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT SECURITY DEFINER
AS $$
DECLARE
	value bigint := pg_catalog.nextval(@schema@.idgen_portable_counter(generator.tick_ms));
	clock_ms bigint;
	id bigint;
BEGIN
	-- The default layout tries the value as it is, and then one from the clock's tick.
	WHILE generator.setting IS NULL LOOP
		id := @schema@.idgen_portable_usual_id(@schema@.idgen_portable_preset('default'::pg_catalog.text),
			value, coalesce(clock_ms, @schema@.idgen_portable_clock_ms()), generator.resets, generator.node);
		IF id IS NOT NULL THEN
			RETURN id;
		END IF;
		EXIT WHEN clock_ms IS NOT NULL;
		clock_ms := @schema@.idgen_portable_clock_ms();
		value := @schema@.idgen_portable_begin_tick(value, 1, clock_ms, 4096, generator.tick_offset);
	END LOOP;
	IF generator.setting OPERATOR(pg_catalog.=) 'js53'::pg_catalog.text THEN
		id := @schema@.idgen_portable_usual_id(@schema@.idgen_portable_preset('js53'::pg_catalog.text),
			value, @schema@.idgen_portable_clock_ms() OPERATOR(pg_catalog./) 1000, generator.resets, generator.node);
		IF id IS NOT NULL THEN
			RETURN id;
		END IF;
	END IF;

	IF generator.resets OPERATOR(pg_catalog.<>) @schema@.idgen_portable_resets() THEN
		RETURN @schema@.idgen_portable_refuse_stale();
	END IF;

	-- A caller that has waited for the lock keeps its reading of the clock, or it would only queue again.
	clock_ms := coalesce(clock_ms, @schema@.idgen_portable_clock_ms());
	IF @schema@.idgen_portable_is_usable(value, generator.tick_ms, generator.numbers, clock_ms) IS NOT TRUE THEN
		value := coalesce(
			@schema@.idgen_portable_begin_tick(value, generator.tick_ms, clock_ms OPERATOR(pg_catalog./) generator.tick_ms,
				generator.numbers, generator.tick_offset),
			@schema@.idgen_portable_take_slowly(generator.tick_ms, generator.numbers, clock_ms));
	END IF;

	id := @schema@.idgen_portable_pack(generator, value);
	IF id IS NULL OR id OPERATOR(pg_catalog.<) generator.smallest THEN
		RETURN @schema@.idgen_portable_refuse_value(generator, value);
	END IF;

	IF @schema@.idgen_portable_has_sequence(generator.setting) THEN
		RETURN @schema@.idgen_portable_remember(generator.setting, id);
	END IF;
	RETURN @schema@.idgen_portable_remember('other'::pg_catalog.text, @schema@.idgen_portable_keep(generator.setting, id));
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_next IS 'internal: a new ID';

CREATE OR REPLACE FUNCTION @schema@.snowflake_nextval(layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(layout, NULL::integer, true));
COMMENT ON FUNCTION @schema@.snowflake_nextval(@schema@.snowflake_layout) IS
	'a new Snowflake ID, greater than all that were committed before it';

CREATE OR REPLACE FUNCTION @schema@.snowflake_nextval(layout @schema@.snowflake_layout, worker integer) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(layout, worker, false));
COMMENT ON FUNCTION @schema@.snowflake_nextval(@schema@.snowflake_layout, integer) IS
	'a new Snowflake ID of the given worker, for logical shards';

CREATE OR REPLACE FUNCTION @schema@.snowflake_generate(layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(layout, NULL::integer, true));
COMMENT ON FUNCTION @schema@.snowflake_generate(@schema@.snowflake_layout) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE OR REPLACE FUNCTION @schema@.snowflake_generate(layout @schema@.snowflake_layout, worker integer) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_next(@schema@.idgen_portable_prepare(layout, worker, false));
COMMENT ON FUNCTION @schema@.snowflake_generate(@schema@.snowflake_layout, integer) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE OR REPLACE FUNCTION @schema@.snowflake_serial(layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.snowflake_generate(layout);
COMMENT ON FUNCTION @schema@.snowflake_serial(@schema@.snowflake_layout) IS
	'the default of a converted key; in this script, lastval() follows the other generators too';

CREATE OR REPLACE FUNCTION @schema@.snowflake_lastval(layout @schema@.snowflake_layout DEFAULT 'default') RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	parsed CONSTANT @schema@.idgen_portable_layout := @schema@.idgen_portable_parse(layout);
	setting CONSTANT text := @schema@.idgen_portable_setting_name(parsed);
	id bigint;
BEGIN
	IF @schema@.idgen_portable_has_sequence(setting) THEN
		RETURN currval(@schema@.idgen_portable_last(setting));
	END IF;
	id := nullif(current_setting(@schema@.idgen_portable_last_setting(setting), true), '');
	IF id IS NULL THEN
		RAISE object_not_in_prerequisite_state;
	END IF;
	RETURN id;
EXCEPTION WHEN object_not_in_prerequisite_state THEN
	RAISE object_not_in_prerequisite_state USING
		MESSAGE = format('this connection has made no ID of layout "%s"', parsed.name),
		HINT = 'Pass the layout of the column''s default, or use INSERT ... RETURNING.';
END
$$;
COMMENT ON FUNCTION @schema@.snowflake_lastval(@schema@.snowflake_layout) IS
	'the last ID of that layout that this connection made';

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_replan()
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	ALTER FUNCTION @schema@.snowflake_nextval(@schema@.snowflake_layout) VOLATILE;
	ALTER FUNCTION @schema@.snowflake_nextval(@schema@.snowflake_layout, integer) VOLATILE;
	ALTER FUNCTION @schema@.snowflake_generate(@schema@.snowflake_layout) VOLATILE;
	ALTER FUNCTION @schema@.snowflake_generate(@schema@.snowflake_layout, integer) VOLATILE;
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_replan IS 'internal: makes every connection plan its calls of the generators again';
