-- Describing layouts.

CREATE FUNCTION snowflake_describe(
	layout snowflake_layout,
	OUT fields pg_catalog.text, OUT starts_at pg_catalog.timestamptz, OUT ends_at pg_catalog.timestamptz,
	OUT workers bigint, OUT ids_per_second bigint, OUT js_safe boolean)
	AS 'MODULE_PATHNAME', 'idgen_snowflake_describe' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_describe(snowflake_layout) IS
	'a layout''s fields, lifetime, workers per datacenter and sustained rate, and whether its IDs fit a JavaScript number';

CREATE FUNCTION snowflake_layout_presets() RETURNS pg_catalog.text[]
	AS 'MODULE_PATHNAME', 'idgen_layout_presets' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_presets() IS 'internal: the names behind the view snowflake_layouts';

CREATE VIEW snowflake_layouts AS
	SELECT name, described.*
	FROM pg_catalog.unnest(snowflake_layout_presets()) AS name,
		snowflake_describe(name::snowflake_layout) AS described;
COMMENT ON VIEW snowflake_layouts IS 'the preset layouts';
