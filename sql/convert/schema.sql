-- snowflake_convert_schema(): all keys of a schema, with each table rewritten once.
--
-- Each step is a transaction of its own, which locks one table and its neighbours.
-- No key is switched until every column is wide.

CREATE FUNCTION idgen_convert_id_columns(schema pg_catalog.oid, except_tables pg_catalog.regclass[], types pg_catalog.regtype[])
	RETURNS TABLE (relation pg_catalog.regclass, column_name pg_catalog.name)
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT attrelid::regclass, attname
	FROM (
		SELECT attrelid, attname FROM pg_attribute
		WHERE attrelid >= 16384 AND atttypid = ANY (types::oid[]) AND attinhcount = 0 AND attname ~ '._(id|ID)$|[a-z0-9]I[dD]$' OFFSET 0) AS named
	WHERE CASE WHEN (SELECT relnamespace = schema AND relkind IN ('r', 'p') FROM pg_class WHERE oid = attrelid)
		THEN attrelid <> ALL (except_tables::oid[]) AND @extschema@.idgen_convert_is_users(attrelid::regclass) END;
END
$$;
COMMENT ON FUNCTION idgen_convert_id_columns(pg_catalog.oid, pg_catalog.regclass[], pg_catalog.regtype[]) IS
	'internal: the columns of a schema that have one of those types, and are named like user_id or userId';

-- As Redmine's member_roles.inherited_from, or an array of IDs. Widening one that holds no key could change what clients get.
CREATE FUNCTION idgen_convert_suspects(in_schema pg_catalog.oid, except_tables pg_catalog.regclass[], wanted idgen_convert_column[])
	RETURNS pg_catalog.text[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT format('%s.%I', relation, column_name)
		FROM @extschema@.idgen_convert_unexplained('{}'::name[])
		WHERE schema = in_schema AND relation <> ALL (except_tables) AND is_narrow
			AND column_name ~ '._(ids?|IDS?|by|from|to)$|[a-z0-9]I[dD]s?$'
			AND (relation, column_name) NOT IN (SELECT relation, column_name FROM unnest(wanted)))
$$;
COMMENT ON FUNCTION idgen_convert_suspects(pg_catalog.oid, pg_catalog.regclass[], idgen_convert_column[]) IS
	'internal: the columns of a schema that will stay narrow, although their names suggest some table''s key';

-- Beside a primary key, a serial column is something else, such as the number of an invoice.
CREATE FUNCTION idgen_convert_schema_keys(schema pg_catalog.oid, except_tables pg_catalog.regclass[]) RETURNS pg_catalog.pg_attribute[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT (SELECT a FROM pg_attribute AS a WHERE (attrelid, a.attnum) = (relation, serials.attnum))
		FROM @extschema@.idgen_serial_columns() AS serials
		WHERE (SELECT relnamespace FROM pg_class WHERE oid = relation) = schema AND relation <> ALL (except_tables)
			AND @extschema@.idgen_convert_is_users(relation)
			AND coalesce((SELECT attnum = ANY (conkey) FROM pg_constraint WHERE (conrelid, contype) = (relation, 'p')), true)
		ORDER BY relation::text COLLATE "C", attnum)
$$;
COMMENT ON FUNCTION idgen_convert_schema_keys(pg_catalog.oid, pg_catalog.regclass[]) IS
	'internal: the serial and identity keys of a schema';

CREATE FUNCTION idgen_convert_switch_in_schema(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout,
	online boolean, except_tables pg_catalog.regclass[])
	RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
	SET jit = off SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
BEGIN
	PERFORM @extschema@.idgen_convert_require_wide(@extschema@.idgen_convert_key(relation, column_name),
		@extschema@.idgen_convert_columns(ARRAY[narrow_table], ARRAY[narrow_column]))
	FROM @extschema@.idgen_convert_id_columns((SELECT relnamespace FROM pg_class WHERE oid = relation), except_tables,
		'{smallint, integer}'::regtype[]) AS narrow (narrow_table, narrow_column);
	PERFORM @extschema@.idgen_convert_switch_now(relation, column_name, layout, online);
END
$$;
COMMENT ON FUNCTION idgen_convert_switch_in_schema(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean, pg_catalog.regclass[]) IS
	'internal: a step of snowflake_convert_schema that switches a key, if all columns named like IDs are wide';

CREATE FUNCTION idgen_convert_widen_online(subject pg_catalog.text, wanted idgen_convert_column[])
	RETURNS TABLE (phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_refuse(subject, @extschema@.idgen_convert_online_blockers(wanted));
	SELECT phase, statement FROM @extschema@.idgen_widen_steps(wanted, 10000) ORDER BY step;
$$;
COMMENT ON FUNCTION idgen_convert_widen_online(pg_catalog.text, idgen_convert_column[]) IS
	'internal: the steps that widen those columns while they are in use, a group at a time';

CREATE FUNCTION snowflake_convert_schema(
	schema_name pg_catalog.name, layout snowflake_layout DEFAULT 'default', except_tables pg_catalog.regclass[] DEFAULT '{}',
	widen_only boolean DEFAULT false, online boolean DEFAULT true, accept pg_catalog.text[] DEFAULT '{}')
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
	SET jit = off SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
DECLARE
	-- The name as it is stored, else as SQL would read it.
	schema CONSTANT oid := (
		SELECT oid FROM pg_namespace, btrim(schema_name, E' \t\r\n') AS trimmed
		WHERE nspname IN (schema_name, trimmed, lower(trimmed)) OR '"' || replace(nspname, '"', '""') || '"' = trimmed
		ORDER BY nspname <> schema_name, nspname <> trimmed LIMIT 1);
	subject CONSTANT text := format('schema %s', schema::regnamespace);
	keys pg_attribute[];
	wanted @extschema@.idgen_convert_column[];
BEGIN
	IF num_nulls(schema_name, layout, except_tables, widen_only, online, accept) > 0
		OR EXISTS (SELECT FROM unnest(except_tables) AS excepted WHERE excepted IS NULL)
	THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_convert_schema() must not be null',
			HINT = 'Leave out an argument to get its default.';
	ELSIF schema IS NULL THEN
		RAISE invalid_schema_name USING
			MESSAGE = format('schema "%s" does not exist', schema_name),
			HINT = 'Pass the name of one schema, such as ''public''.';
	END IF;

	keys := @extschema@.idgen_convert_schema_keys(schema, except_tables);
	PERFORM @extschema@.idgen_convert_check_table(attrelid::regclass) FROM unnest(keys);
	SELECT @extschema@.idgen_convert_reach(array_agg(relation), array_agg(column_name), true) INTO wanted
	FROM (
		SELECT attrelid::regclass, attname FROM unnest(keys)
		UNION ALL
		SELECT * FROM @extschema@.idgen_convert_id_columns(schema, except_tables, '{smallint, integer, bigint}'::regtype[])
	) AS seeds (relation, column_name);

	PERFORM @extschema@.idgen_convert_check_all(subject, keys, wanted, @extschema@.idgen_convert_suspects(schema, except_tables, wanted),
		CASE WHEN NOT widen_only AND cardinality(keys) > 0 THEN layout END, accept, '{}'::@extschema@.idgen_convert_blocker[]);

	RETURN QUERY
	SELECT row_number() OVER (ORDER BY part, n)::integer, steps.phase, steps.statement
	FROM (
		SELECT 1, ordinality, widening.phase, widening.statement
		FROM @extschema@.idgen_convert_widen_online(subject, wanted) WITH ORDINALITY AS widening
		WHERE online
		UNION ALL
		SELECT 1, n, 'widen', format('SELECT %s.idgen_convert_widen_now(%L::pg_catalog.regclass[], %L::pg_catalog.name[]);',
			'@extschema@', relations, column_names)
		FROM @extschema@.idgen_convert_groups(wanted)
		WHERE NOT online
		UNION ALL
		SELECT 2, ordinality, 'switch',
			format('SELECT %s.idgen_convert_switch_in_schema(%L::pg_catalog.regclass, %L::pg_catalog.name, %L::%1$s.snowflake_layout, '
				'%5$s, %6$L::pg_catalog.regclass[]);', '@extschema@', attrelid::regclass, attname, layout, online::text, except_tables)
		FROM unnest(keys) WITH ORDINALITY
		WHERE NOT widen_only) AS steps (part, n, phase, statement)
	ORDER BY 1;
END
$$;
COMMENT ON FUNCTION snowflake_convert_schema(pg_catalog.name, snowflake_layout, pg_catalog.regclass[], boolean, boolean, pg_catalog.text[]) IS
	'the steps still to do to widen the keys and ID columns of a schema, and move its keys to Snowflake IDs; run them with \gexec';
