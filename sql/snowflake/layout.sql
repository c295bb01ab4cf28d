-- Describing layouts.

CREATE FUNCTION snowflake_describe(
	layout snowflake_layout,
	OUT fields pg_catalog.text, OUT starts_at pg_catalog.timestamptz, OUT ends_at pg_catalog.timestamptz,
	OUT workers bigint, OUT ids_per_second bigint, OUT js_safe boolean)
	AS 'MODULE_PATHNAME', 'idgen_snowflake_describe' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_describe(snowflake_layout) IS
	'a layout''s fields, lifetime, workers per datacenter and sustained rate, and whether its IDs fit a JavaScript number';

CREATE FUNCTION idgen_layout_bits(
	layout snowflake_layout,
	OUT time_bits integer, OUT datacenter_bits integer, OUT worker_bits integer, OUT sequence_bits integer,
	OUT spare_bits integer)
	AS 'MODULE_PATHNAME', 'idgen_layout_bits' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_layout_bits(snowflake_layout) IS
	'internal: the width of each field of a layout, and how many bits of a positive bigint it leaves unused';

CREATE FUNCTION idgen_layout_widened(layout snowflake_layout) RETURNS snowflake_layout
	AS 'MODULE_PATHNAME', 'idgen_layout_widened' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_layout_widened(snowflake_layout) IS 'internal: a layout with its unused bits added to its time';

CREATE FUNCTION idgen_layout_with_epoch(layout snowflake_layout, epoch pg_catalog.timestamptz) RETURNS snowflake_layout
	AS 'MODULE_PATHNAME', 'idgen_layout_with_epoch' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_layout_with_epoch(snowflake_layout, pg_catalog.timestamptz) IS
	'internal: a layout with the same fields and another epoch';

CREATE FUNCTION snowflake_layout_presets() RETURNS pg_catalog.text[]
	AS 'MODULE_PATHNAME', 'idgen_layout_presets' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_presets() IS 'internal: the names behind the view snowflake_layouts';

CREATE VIEW snowflake_layouts AS
	SELECT name, described.*
	FROM pg_catalog.unnest(snowflake_layout_presets()) AS name,
		snowflake_describe(name::snowflake_layout) AS described;
COMMENT ON VIEW snowflake_layouts IS 'the preset layouts';
