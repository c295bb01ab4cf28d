-- The span of time in each partition.

CREATE FUNCTION idgen_partitions(relation pg_catalog.regclass, layout snowflake_layout DEFAULT NULL)
	RETURNS TABLE (partition pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
BEGIN
	IF relation IS NULL THEN
		RETURN;
	END IF;
	key := @extschema@.idgen_require_partition_key(relation, layout);

	RETURN QUERY
	SELECT ranges.partition, span.since, span.until
	FROM @extschema@.idgen_partition_ranges(relation, key.key_type) AS ranges,
		@extschema@.idgen_compare_name(key, ranges.partition, ids),
		@extschema@.idgen_span(key, CASE WHEN agrees IS NOT FALSE THEN ids END) AS span
	ORDER BY ids;
END
$$;
COMMENT ON FUNCTION idgen_partitions(pg_catalog.regclass, snowflake_layout) IS
	'the span of time in each partition of a table partitioned by range of ID; NULL for the default partition, and for one of another layout';

CREATE FUNCTION snowflake_partitions(relation pg_catalog.regclass)
	RETURNS TABLE (partition pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_partitions(relation, NULL::@extschema@.snowflake_layout)
$$;
COMMENT ON FUNCTION snowflake_partitions(pg_catalog.regclass) IS 'idgen_partitions, without the argument for a layout';
