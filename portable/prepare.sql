-- Checking a generator's arguments. If they are constant, the planner does this
-- once for a statement.

-- Not for PL/pgSQL bodies, which would prefer another role's function of the exact type.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_required(argument anyelement, name text) RETURNS anyelement
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF argument IS NULL THEN
		RAISE null_value_not_allowed USING
			MESSAGE = format('argument "%s" must not be null', name), HINT = format('Pass a value for "%s".', name);
	END IF;
	RETURN argument;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_required IS 'internal: refuses NULL';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_setting_name(layout @schema@.idgen_portable_layout) RETURNS text
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN translate(nullif(layout.name, 'default'), '=,-:.', '_____');
COMMENT ON FUNCTION @schema@.idgen_portable_setting_name IS 'internal: a layout''s name, fit for the name of a setting; NULL for the default layout';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_node(
	layout @schema@.idgen_portable_layout, worker integer, datacenter integer) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN (worker >> layout.worker_bits) | (datacenter >> layout.datacenter_bits) = 0
		THEN (worker::bigint << layout.worker_shift) | (datacenter::bigint << layout.datacenter_shift) END;
COMMENT ON FUNCTION @schema@.idgen_portable_node IS 'internal: a worker and datacenter in their places; NULL unless both fit';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_refuse_node(
	layout @schema@.idgen_portable_layout, worker integer, datacenter integer, is_configured boolean) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_place(
			@schema@.idgen_portable_required(layout, 'layout'), 'worker', @schema@.idgen_portable_required(worker, 'worker'),
			CASE WHEN is_configured THEN 'worker_id with idgen_portable_configure()' ELSE '' END)
		| @schema@.idgen_portable_place(layout, 'datacenter', datacenter, 'datacenter_id with idgen_portable_configure()');
COMMENT ON FUNCTION @schema@.idgen_portable_refuse_node IS 'internal: reports why there is no such node';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_derive(layout @schema@.idgen_portable_layout, node bigint, draw bigint)
	RETURNS @schema@.idgen_portable_generator
	LANGUAGE sql STABLE PARALLEL SAFE
	RETURN ROW(layout.tick_ms, 1 << layout.sequence_bits, layout.epoch_ms / layout.tick_ms,
		layout.time_bits, @schema@.idgen_portable_time_shift(layout), layout.sequence_shift,
		node, @schema@.idgen_portable_setting_name(layout), layout,
		@schema@.idgen_portable_smallest(layout), @schema@.idgen_portable_offset(draw), @schema@.idgen_portable_resets())::@schema@.idgen_portable_generator;
COMMENT ON FUNCTION @schema@.idgen_portable_derive IS 'internal: the generator of a layout and node';

-- IMMUTABLE makes the planner call this. A plan may keep the result: the draw and the
-- turn outlast a primary's connections, and idgen_portable_replan() follows any other change.
--
-- This has no search_path of its own. SECURITY DEFINER lets a role use a column's
-- default without USAGE on our schema.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_prepare(typed @schema@.snowflake_layout, worker integer, is_configured boolean)
	RETURNS @schema@.idgen_portable_generator
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SECURITY DEFINER
AS $$
DECLARE
	layout CONSTANT @schema@.idgen_portable_layout :=
		coalesce(@schema@.idgen_portable_preset(typed::pg_catalog.text), @schema@.idgen_portable_parse(typed));
	draw CONSTANT bigint := @schema@.idgen_portable_draw();
	node bigint;
BEGIN
	IF is_configured THEN
		worker := coalesce(@schema@.idgen_portable_worker_id(),
			@schema@.idgen_portable_drawn_worker(layout.worker_bits, draw, @schema@.idgen_portable_turn()));
	END IF;
	node := @schema@.idgen_portable_node(layout, worker, @schema@.idgen_portable_datacenter_id());
	IF node IS NULL THEN
		node := @schema@.idgen_portable_refuse_node(layout, worker, @schema@.idgen_portable_datacenter_id(), is_configured);
	END IF;
	RETURN @schema@.idgen_portable_derive(layout, node, draw);
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_prepare(@schema@.snowflake_layout, integer, boolean) IS
	'internal: the generator for these arguments, if they are valid';
