-- The functions that use the columns to widen. PostgreSQL does not record
-- what the text of a function uses, so this goes by the words in it.

CREATE FUNCTION idgen_convert_mentions(source pg_catalog.text, name pg_catalog.name) RETURNS boolean
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	-- Inside quotes, a name has its own quotes doubled.
	RETURN replace(source, '""', '"') COLLATE "default" ~ format('(?<!\w)%s(?!\w)',
		regexp_replace(lower(name::text COLLATE "default"), '[][\\^$.|?*+(){}]', '\\\&', 'g'));
END
$$;
COMMENT ON FUNCTION idgen_convert_mentions(pg_catalog.text, pg_catalog.name) IS
	'internal: whether text in lower case has a name as a whole word';

-- The portable script adds its own.
CREATE FUNCTION idgen_packaged_functions() RETURNS SETOF pg_catalog.oid
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT objid FROM pg_depend WHERE (classid, deptype) = ('pg_proc'::regclass, 'e')
$$;
COMMENT ON FUNCTION idgen_packaged_functions() IS 'internal: the functions that are not the application''s';

-- A trigger's arguments count as part of its function's text, since they often name columns.
CREATE FUNCTION idgen_convert_functions(relations pg_catalog.regclass[])
	RETURNS TABLE (function pg_catalog.regprocedure, relation pg_catalog.regclass, source pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH functions AS MATERIALIZED (
		SELECT oid, lower(prosrc COLLATE "default") AS source
		FROM pg_proc
		WHERE oid >= 16384 AND prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
			AND NOT pg_is_other_temp_schema(pronamespace)
			AND oid NOT IN (SELECT @extschema@.idgen_packaged_functions())
	), tables AS MATERIALIZED (
		SELECT relation, relname, lower(split_part(relname::text, '"', 1) COLLATE "default") AS start
		FROM (SELECT DISTINCT unnest(relations)) AS given (relation), LATERAL (SELECT relname FROM pg_class WHERE oid = relation OFFSET 0) AS found
	)
	SELECT oid::regprocedure, relation, source
	FROM tables JOIN functions ON CASE WHEN strpos(source, start) > 0 THEN @extschema@.idgen_convert_mentions(source, relname) END
	UNION ALL
	SELECT tgfoid::regprocedure, relation,
		lower((SELECT prosrc FROM pg_proc WHERE oid = tgfoid) COLLATE "default" || ' ' || replace(encode(tgargs, 'escape'), '\000', ' '))
	FROM tables, LATERAL (SELECT * FROM pg_trigger WHERE tgrelid = relation AND NOT tgisinternal OFFSET 0) AS triggers
$$;
COMMENT ON FUNCTION idgen_convert_functions(pg_catalog.regclass[]) IS
	'internal: the functions that are triggers of each relation, or whose text mentions it, with that text in lower case';

-- A connection keeps the types that a PL/pgSQL function saw in NEW.id, a record or
-- a %TYPE until the function changes, and fails once they differ.
CREATE FUNCTION idgen_convert_recompile(columns idgen_convert_column[]) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT string_agg(format('ALTER ROUTINE %s SECURITY %s;', oid::regprocedure, CASE WHEN prosecdef THEN 'DEFINER' ELSE 'INVOKER' END),
		' ' ORDER BY oid::regprocedure::text COLLATE "C")
	FROM pg_proc
	WHERE oid = ANY (ARRAY(
			SELECT function::oid FROM @extschema@.idgen_convert_functions(
				@extschema@.idgen_convert_narrow_tables(columns) || ARRAY(SELECT view FROM @extschema@.idgen_convert_views(columns)))))
		AND prolang = (SELECT oid FROM pg_language WHERE lanname = 'plpgsql')
		AND pg_has_role(proowner, 'USAGE') AND has_schema_privilege(pronamespace, 'USAGE')
$$;
COMMENT ON FUNCTION idgen_convert_recompile(idgen_convert_column[]) IS
	'internal: statements that change nothing, but make every connection compile those functions again';
