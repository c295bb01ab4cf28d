-- Snowflake IDs for rows from the past.

CREATE FUNCTION snowflake_backfill(
	generated_at pg_catalog.timestamptz, worker integer, layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_backfill' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_backfill(pg_catalog.timestamptz, integer, snowflake_layout) IS
	'window function: rising, distinct IDs for old rows, each in the tick of its time or the next with room';
