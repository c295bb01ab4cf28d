-- The steps of snowflake_convert(), each with the statement that undoes it.

CREATE FUNCTION idgen_convert_widen(key_table pg_catalog.regclass, key_column pg_catalog.name)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	PERFORM @extschema@.idgen_convert_check_columns(key_table, key_column);
	PERFORM @extschema@.idgen_convert_check_dependents(key_table, key_column);

	-- One statement, and so one rewrite, for each table.
	RETURN QUERY
	SELECT format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE bigint', column_name), ', ' ORDER BY attnum)),
		format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE %s', column_name, type), ', ' ORDER BY attnum))
	FROM @extschema@.idgen_convert_columns(key_table, key_column)
	WHERE NOT is_inherited
	GROUP BY relation
	ORDER BY relation = key_table, relation::text;
END
$$;
COMMENT ON FUNCTION idgen_convert_widen(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the steps of snowflake_convert that widen columns, or an error if something blocks them';

-- DROP IDENTITY takes its sequence along, so a copy takes over the name first.
-- The position is copied when the steps run, so they may be saved for later.
CREATE FUNCTION idgen_convert_identity(key pg_catalog.pg_attribute, sequence pg_catalog.regclass)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	alter_key CONSTANT text := format('ALTER TABLE %s ALTER COLUMN %I', key.attrelid::regclass, key.attname);
	spare_name CONSTANT name := @extschema@.idgen_free_name(sequence, '_identity');
	copy_position CONSTANT text := 'SELECT pg_catalog.setval(%L, last_value, is_called) FROM %s;';
	old record;
	spare text;
	options text;
BEGIN
	PERFORM @extschema@.idgen_convert_check_sequence(key, sequence);

	SELECT * INTO STRICT old FROM pg_class JOIN pg_sequence ON seqrelid = oid WHERE oid = sequence;
	spare := format('%s.%I', old.relnamespace::regnamespace, spare_name);
	-- A maximum that only comes from the type is left to the type.
	options := concat_ws(' ', 'START', old.seqstart, 'INCREMENT', old.seqincrement, 'MINVALUE', old.seqmin,
		'MAXVALUE ' || nullif(old.seqmax, 2::numeric ^ (8 * key.attlen - 1) - 1)::bigint,
		'CACHE', old.seqcache, CASE WHEN old.seqcycle THEN 'CYCLE' END);

	RETURN QUERY VALUES
		(format('ALTER SEQUENCE %s RENAME TO %I;', sequence, spare_name),
			format('ALTER SEQUENCE %s RENAME TO %I;', spare, old.relname)),
		(format('CREATE SEQUENCE %s AS %s %s;', sequence, old.seqtypid::regtype, options)
				|| CASE WHEN pg_get_userbyid(old.relowner) = current_user THEN ''
					ELSE format(' ALTER SEQUENCE %s OWNER TO %s;', sequence, old.relowner::regrole) END,
			format('DROP SEQUENCE %s;', sequence)),
		(format(copy_position, sequence, spare), format(copy_position, spare, sequence));

	RETURN QUERY
	SELECT format(granting, privileges, sequence, role), format(granting, privileges, spare, role)
	FROM (
		SELECT string_agg(privilege_type, ', ' ORDER BY privilege_type) AS privileges,
			CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role,
			'GRANT %s ON SEQUENCE %s TO %s' || CASE WHEN is_grantable THEN ' WITH GRANT OPTION;' ELSE ';' END AS granting
		FROM aclexplode(old.relacl)
		WHERE grantee <> old.relowner
		GROUP BY grantee, is_grantable) AS grants
	ORDER BY 1;

	RETURN QUERY VALUES (alter_key || ' DROP IDENTITY;',
		format('%s ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s);',
			alter_key, CASE key.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, spare, options));
END
$$;
COMMENT ON FUNCTION idgen_convert_identity(pg_catalog.pg_attribute, pg_catalog.regclass) IS
	'internal: the steps of snowflake_convert that drop an identity and keep its sequence';

CREATE FUNCTION idgen_convert_default(key pg_catalog.pg_attribute, layout snowflake_layout)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (member, depth) AS (
		VALUES (key.attrelid, 0)
		UNION
		SELECT inhrelid, depth + 1 FROM family JOIN pg_inherits ON inhparent = member
	), defaults AS (
		SELECT member::regclass, depth, coalesce('SET DEFAULT ' || pg_get_expr(adbin, 0), 'DROP DEFAULT') AS restore
		FROM family JOIN pg_attribute ON (attrelid, attname) = (member, key.attname)
			LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
	)
	-- SET DEFAULT reaches every child, so one that had another default gets it back by itself.
	SELECT format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.snowflake_generate(%L::%3$s.snowflake_layout);',
			key.attrelid::regclass, key.attname, '@extschema@', layout),
		string_agg(
			format('ALTER TABLE %s%s ALTER COLUMN %I %s;', CASE WHEN depth > 0 THEN 'ONLY ' END, member, key.attname, restore),
			' ' ORDER BY depth, member::text)
	FROM defaults
	WHERE depth = 0 OR restore <> (SELECT restore FROM defaults WHERE depth = 0)
$$;
COMMENT ON FUNCTION idgen_convert_default(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: the step of snowflake_convert that sets the default';
