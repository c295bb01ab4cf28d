-- The default of a converted key. The portable script has its own version of this file.

CREATE FUNCTION snowflake_serial(layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_serial' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION snowflake_serial(snowflake_layout) IS
	'snowflake_generate, after which lastval() gives the new ID, as it does for a serial column';
