-- The locks that a conversion takes.

-- The order is that of the first attempt: a query locks a view before its tables, and a sequence after them.
CREATE FUNCTION idgen_convert_to_lock(columns idgen_convert_column[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH relations (relation, rank, n) AS (
		SELECT view, 1, -depth FROM @extschema@.idgen_convert_views(columns)
		UNION ALL
		SELECT relation, 2, ordinality FROM unnest(columns) WITH ORDINALITY WHERE is_narrow
		UNION ALL
		SELECT member, 3, level
		FROM (
			SELECT unnest(ARRAY[conrelid, confrelid])::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)
			UNION
			SELECT (SELECT polrelid FROM pg_policy WHERE oid = object) FROM @extschema@.idgen_convert_dependents(columns)
			WHERE catalog = 'pg_policy'::regclass) AS others (other),
			unnest(@extschema@.idgen_family(other)) WITH ORDINALITY AS family (member, level)
		UNION ALL
		SELECT sequence, 4, 0 FROM @extschema@.idgen_convert_narrow_sequences(columns)
	)
	SELECT ARRAY(
		SELECT relation FROM relations WHERE @extschema@.idgen_may_lock(relation)
		GROUP BY relation ORDER BY min(ARRAY[rank, n]), relation::text COLLATE "C")
$$;
COMMENT ON FUNCTION idgen_convert_to_lock(idgen_convert_column[]) IS
	'internal: the relations to lock for widening those columns';

CREATE FUNCTION idgen_convert_to_lock(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT relation
		FROM @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attnum),
			unnest(@extschema@.idgen_convert_to_lock(columns) || @extschema@.idgen_family(key.attrelid::regclass) || sequence)
				WITH ORDINALITY AS relations (relation, n)
		WHERE @extschema@.idgen_may_lock(relation)
		GROUP BY relation ORDER BY bool_or(relation = sequence), min(n))
$$;
COMMENT ON FUNCTION idgen_convert_to_lock(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the relations to lock for widening those columns and switching that key';

CREATE FUNCTION idgen_convert_lock(relations pg_catalog.regclass[], online boolean) RETURNS pg_catalog.void
	LANGUAGE sql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_lock_all(relations, '{}'::text[], online)
$$;
COMMENT ON FUNCTION idgen_convert_lock(pg_catalog.regclass[], boolean) IS
	'internal: the first step of a conversion, which takes ACCESS EXCLUSIVE locks';
