-- Tables that Citus manages, on which it allows only some DDL.

CREATE FUNCTION idgen_convert_citus_tables() RETURNS TABLE (relation pg_catalog.regclass, distribution_column pg_catalog.name)
	LANGUAGE plpgsql STABLE ROWS 10 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF @extschema@.idgen_has_citus() THEN
		RETURN QUERY
		SELECT logicalrelid, CASE WHEN partkey IS NOT NULL THEN column_to_column_name(logicalrelid, partkey)::name END
		FROM pg_dist_partition;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_citus_tables() IS
	'internal: the distributed, reference and local tables of Citus; no rows without it';

-- A sequence stays distributed after undistribute_table().
CREATE FUNCTION idgen_convert_is_in_citus(relation pg_catalog.regclass, sequence pg_catalog.regclass) RETURNS boolean
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT @extschema@.idgen_has_citus() THEN
		RETURN false;
	END IF;
	RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = relation)
		OR EXISTS (SELECT FROM pg_dist_object WHERE (classid, objid) = ('pg_class'::regclass, sequence));
END
$$;
COMMENT ON FUNCTION idgen_convert_is_in_citus(pg_catalog.regclass, pg_catalog.regclass) IS
	'internal: whether Citus manages a table or its sequence';

CREATE FUNCTION idgen_convert_citus_limits(changed idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format(cause, column_name, relation), remedy
	FROM unnest(changed) JOIN @extschema@.idgen_convert_citus_tables() USING (relation)
		JOIN pg_attribute USING (attnum) JOIN pg_class ON oid = relation,
		LATERAL (VALUES
			(column_name = distribution_column,
				'Citus cannot change column %I, by which %s is distributed.',
				'Call undistribute_table(), convert, and distribute the table again.'),
			(attidentity <> '',
				'Citus cannot change the identity in column %I of %s.',
				'Copy the rows to a new table in which that column is a plain bigint, with snowflake_generate() as the key''s default.'),
			(is_narrow AND attidentity = '' AND (@extschema@.idgen_convert_sequence(relation, attnum)).is_owned,
				'Citus cannot widen column %I of %s, which owns a sequence.',
				'Call undistribute_table(), convert, and distribute the table again.'),
			(pg_get_userbyid(relowner) <> current_user,
				'Citus cannot change column %I of %s as its owner in a transaction of another role.',
				format('SET ROLE %s;', relowner::regrole))) AS limits (applies, cause, remedy)
	WHERE attrelid = relation AND NOT is_inherited AND applies
$$;
COMMENT ON FUNCTION idgen_convert_citus_limits(idgen_convert_column[]) IS
	'internal: blocker: Citus would refuse to change the type or default of one of those columns';

-- Citus changes a view, a function or a reference table only in a transaction that uses one connection to each node.
CREATE FUNCTION idgen_convert_citus_setting(columns idgen_convert_column[]) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'SET LOCAL citus.multi_shard_modify_mode = sequential;'
	FROM unnest(columns) JOIN @extschema@.idgen_convert_citus_tables() USING (relation)
	WHERE is_narrow LIMIT 1
$$;
COMMENT ON FUNCTION idgen_convert_citus_setting(idgen_convert_column[]) IS
	'internal: the statement that must come first if a table to widen is one of Citus, or NULL';
