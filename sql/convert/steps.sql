-- The steps of snowflake_convert(), each with the statement that undoes it.

-- DROP IDENTITY takes its sequence along, so a copy takes over the name first.
-- The position is copied when the steps run, so they may be saved for later.
CREATE FUNCTION idgen_convert_identity(key pg_catalog.pg_attribute, sequence pg_catalog.regclass)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	alter_key CONSTANT text := format('ALTER TABLE %s ALTER COLUMN %I', key.attrelid::regclass, key.attname);
	name CONSTANT text := @extschema@.idgen_convert_name(sequence);
	spare_name CONSTANT name := @extschema@.idgen_free_name(sequence, '_identity'::text);
	copy_position CONSTANT text := 'SELECT pg_catalog.setval(%L, last_value, is_called) FROM %s;';
	old record;
	spare text;
	options text;
BEGIN
	SELECT * INTO STRICT old FROM pg_class JOIN pg_sequence ON seqrelid = oid WHERE oid = sequence;
	spare := format('%s.%I', old.relnamespace::regnamespace, spare_name);
	-- A maximum that only comes from the type is left to the type.
	options := concat_ws(' ', 'START', old.seqstart, 'INCREMENT', old.seqincrement, 'MINVALUE', old.seqmin,
		'MAXVALUE ' || nullif(old.seqmax, 2::numeric ^ (8 * key.attlen - 1) - 1)::bigint,
		'CACHE', old.seqcache, CASE WHEN old.seqcycle THEN 'CYCLE' END);

	RETURN QUERY VALUES
		(format('ALTER SEQUENCE %s RENAME TO %I;', name, spare_name),
			format('ALTER SEQUENCE %s RENAME TO %I;', spare, old.relname)),
		(format('CREATE SEQUENCE %s AS %s %s;', name, old.seqtypid::regtype, options)
				|| CASE WHEN pg_get_userbyid(old.relowner) = current_user THEN ''
					ELSE format(' ALTER SEQUENCE %s OWNER TO %s;', name, old.relowner::regrole) END,
			format('DROP SEQUENCE %s;', name)),
		(format(copy_position, name, spare), format(copy_position, spare, name));

	RETURN QUERY
	SELECT restore[1], restore[2]
	FROM (
		SELECT array_agg(concat_ws(' ', @extschema@.idgen_convert_privileges(sequence, object),
			@extschema@.idgen_convert_comment(object, obj_description(sequence, 'pg_class'))))
		FROM unnest(ARRAY['SEQUENCE ' || name, 'SEQUENCE ' || spare]) AS object) AS both_ways (restore)
	WHERE restore[1] <> '';

	RETURN QUERY VALUES (alter_key || ' DROP IDENTITY;',
		format('%s ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s);',
			alter_key, CASE key.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, spare, options));
END
$$;
COMMENT ON FUNCTION idgen_convert_identity(pg_catalog.pg_attribute, pg_catalog.regclass) IS
	'internal: the steps of a conversion that drop an identity and keep its sequence';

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

-- Tools that find an owned sequence reset it to the largest key. Citus does not let it go.
CREATE FUNCTION idgen_convert_release(key pg_catalog.pg_attribute) RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('ALTER SEQUENCE %s OWNED BY NONE;', sequence),
		format('ALTER SEQUENCE %s OWNED BY %s.%I;', sequence, key.attrelid::regclass, key.attname)
	FROM @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname) AS sequence
	WHERE sequence IS NOT NULL AND key.attidentity = '' AND NOT @extschema@.idgen_convert_is_in_citus(key.attrelid::regclass, sequence)
$$;
COMMENT ON FUNCTION idgen_convert_release(pg_catalog.pg_attribute) IS
	'internal: the step of a conversion that parts a serial column from its sequence';

-- One statement, and so one rewrite, for each table.
CREATE FUNCTION idgen_convert_retype(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE bigint', column_name), ', ' ORDER BY attnum)),
		format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE %s', column_name, type), ', ' ORDER BY attnum))
	FROM unnest(columns)
	WHERE is_narrow AND NOT is_inherited
	GROUP BY relation
	ORDER BY relation = key.attrelid, relation::text
$$;
COMMENT ON FUNCTION idgen_convert_retype(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the steps of snowflake_convert that widen columns';

CREATE FUNCTION idgen_convert_steps(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	WITH carried AS (
		SELECT n, to_drop, concat_ws(' ', to_create, to_restore) AS to_create FROM @extschema@.idgen_convert_carried(columns, false)
	), forced (to_lift, to_force) AS (
		SELECT format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY;', referenced), format('ALTER TABLE %s FORCE ROW LEVEL SECURITY;', referenced)
		FROM (SELECT DISTINCT confrelid::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)) AS tables (referenced)
		WHERE @extschema@.idgen_convert_hides_keys(referenced::oid)
	), locking (statement) AS (
		SELECT concat_ws(' ', @extschema@.idgen_convert_citus_setting(columns),
			format('SELECT %s.idgen_convert_lock(%L::pg_catalog.regclass[], false);',
				'@extschema@', @extschema@.idgen_convert_to_lock(key, columns)))
	), steps (phase, statement, undo, n) AS (
		SELECT 1, statement, statement, 1 FROM locking
		UNION ALL
		SELECT 2, to_drop, to_create, -n FROM carried
		UNION ALL
		SELECT 2, to_lift, to_force, 0 FROM forced
		UNION ALL
		SELECT 4, * FROM @extschema@.idgen_convert_retype(key, columns) WITH ORDINALITY
		UNION ALL
		SELECT 5, to_force, to_lift, 0 FROM forced
		UNION ALL
		SELECT 5, to_create, to_drop, n FROM carried
		UNION ALL
		SELECT 6, recompile, recompile, 1 FROM @extschema@.idgen_convert_recompile(columns) AS recompile WHERE recompile IS NOT NULL
		UNION ALL
		SELECT 7, * FROM @extschema@.idgen_convert_identity(key, @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname)) WITH ORDINALITY
		WHERE key.attidentity <> ''
		UNION ALL
		-- The default comes after the wider type, except that Citus widens no column whose default is a sequence.
		SELECT CASE WHEN key.attrelid IN (SELECT relation FROM @extschema@.idgen_convert_citus_tables()) THEN 3 ELSE 8 END, *
		FROM @extschema@.idgen_convert_default(key, layout) WITH ORDINALITY
		UNION ALL
		SELECT 9, * FROM @extschema@.idgen_convert_release(key) WITH ORDINALITY
	)
	-- The way back starts at the last step, and needs the same locks.
	SELECT row_number() OVER in_order, statement, phase = 4,
		concat_ws(' ', CASE WHEN lead(phase) OVER in_order IS NULL AND phase <> 4 THEN (TABLE locking) END, undo)
	FROM steps
	WINDOW in_order AS (ORDER BY phase, n, statement COLLATE "C")
	ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_convert_steps(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout) IS
	'internal: all steps of snowflake_convert';
