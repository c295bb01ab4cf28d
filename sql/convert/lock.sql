-- The locks that a conversion takes.

-- The order is that of the first attempt: a query locks a view before its tables, and a sequence after them.
CREATE FUNCTION idgen_convert_to_lock(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH changed AS (
		SELECT * FROM unnest(columns) WITH ORDINALITY WHERE is_narrow OR relation = ANY (@extschema@.idgen_convert_family(key.attrelid::regclass))
	), relations (relation, rank, n) AS (
		SELECT view, 1, -depth FROM @extschema@.idgen_convert_views(columns)
		UNION ALL
		SELECT relation, 2, ordinality FROM changed
		UNION ALL
		SELECT member, 3, level
		FROM (
			SELECT unnest(ARRAY[conrelid, confrelid])::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)
			UNION
			SELECT relation FROM @extschema@.idgen_convert_carried(columns, false)) AS others (other),
			unnest(@extschema@.idgen_convert_family(other)) WITH ORDINALITY AS family (member, level)
		UNION ALL
		SELECT @extschema@.idgen_convert_sequence(relation, column_name), 4, 0 FROM changed
	)
	SELECT ARRAY(
		SELECT relation FROM relations WHERE @extschema@.idgen_may_lock(relation)
		GROUP BY relation ORDER BY min(ARRAY[rank, n]), relation::text)
$$;
COMMENT ON FUNCTION idgen_convert_to_lock(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the relations that a conversion locks';

CREATE FUNCTION idgen_convert_lock(relations pg_catalog.regclass[], online boolean) RETURNS pg_catalog.void
	LANGUAGE sql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_lock_all(relations, '{}'::text[], online)
$$;
COMMENT ON FUNCTION idgen_convert_lock(pg_catalog.regclass[], boolean) IS
	'internal: the first step of a conversion, which takes ACCESS EXCLUSIVE locks';
