-- The finding about an online conversion that has been left unfinished.

CREATE FUNCTION idgen_check_shadows() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', relation::text,
		'Its online conversion has not finished. Until it does, its shadow takes up disk and slows every write.',
		format(E'SELECT statement FROM %s.snowflake_convert_cancel(%L::regclass, %L::name) ORDER BY step \\gexec\n'
			'-- Or run the conversion again to finish it, unless it is still running.',
			'@extschema@', coalesce(pg_partition_root(relation), relation), (
				SELECT attname FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
				ORDER BY attnum <> ALL (@extschema@.idgen_shadow_widens(relation)), attnum LIMIT 1))
	FROM (
		SELECT split_part(relname, '_', 3)::oid::regclass FROM pg_class
		WHERE relname LIKE 'idgen\_shadow\_%' AND relnamespace = 'pg_toast'::regnamespace AND relkind = 'm' OFFSET 0) AS shadowed (relation)
$$;
COMMENT ON FUNCTION idgen_check_shadows() IS 'internal: findings about tables that have a shadow';
