-- What a table's shadow should be, and how far it has come. src/convert/README has the design.

CREATE FUNCTION idgen_shadow_of(relation pg_catalog.regclass) RETURNS pg_catalog.oid
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (SELECT oid FROM pg_class WHERE (relname, relnamespace) = (('idgen_shadow_' || relation::oid)::name, 'pg_toast'::regnamespace));
END
$$;
COMMENT ON FUNCTION idgen_shadow_of(pg_catalog.regclass) IS 'internal: a table''s shadow, current or not, or NULL';

CREATE FUNCTION idgen_shadow_widens(relation pg_catalog.regclass) RETURNS smallint[]
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	shadow CONSTANT oid := @extschema@.idgen_shadow_of(relation);
BEGIN
	RETURN ARRAY(
		SELECT attnum FROM pg_attribute AS narrow
		WHERE attrelid = relation AND atttypid <> (SELECT atttypid FROM pg_attribute WHERE (attrelid, attnum) = (shadow, narrow.attnum))
		ORDER BY 1);
END
$$;
COMMENT ON FUNCTION idgen_shadow_widens(pg_catalog.regclass) IS 'internal: the columns that a table''s current shadow has as bigints';

CREATE FUNCTION idgen_shadow_tables(columns idgen_convert_column[]) RETURNS TABLE (relation pg_catalog.regclass, attnums smallint[])
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT relation, array_agg(attnum ORDER BY attnum)
	FROM unnest(columns)
	WHERE is_narrow AND (SELECT relkind = 'r' FROM pg_class WHERE oid = relation)
	GROUP BY relation ORDER BY relation::oid
$$;
COMMENT ON FUNCTION idgen_shadow_tables(idgen_convert_column[]) IS 'internal: the tables that need a shadow, with their columns to widen';

-- The second argument keeps the call from being evaluated in advance.
CREATE FUNCTION idgen_shadow_differs(object pg_catalog.text, widened bigint) RETURNS boolean
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RAISE check_violation USING
		MESSAGE = format('with a bigint, %s gives another result for some row', object),
		HINT = 'Change it, or run the steps of snowflake_convert_cancel() and use snowflake_convert().';
END
$$;
COMMENT ON FUNCTION idgen_shadow_differs(pg_catalog.text, bigint) IS 'internal: the error that a guard on a shadow raises';

-- The swap validates no constraint. So for each expression that a constraint has on a column to widen,
-- the shadow gets a guard: an empty index, whose predicate fails if the type changes the result for a row.
CREATE FUNCTION idgen_shadow_guards(relation pg_catalog.regclass, attnums smallint[])
	RETURNS TABLE (object pg_catalog.text, body pg_catalog.text)
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	WITH expressions (object, condition, wide) AS (
		SELECT format('constraint %I', conname), NULL, pg_get_expr(conbin, relation)
		FROM pg_constraint WHERE conrelid = relation AND contype = 'c' AND convalidated AND conkey && attnums
		UNION ALL
		SELECT format('index %s', indexrelid::regclass), parts.*
		FROM pg_index, pg_get_expr(indpred, relation) AS predicate, LATERAL (
			SELECT NULL, predicate
			UNION ALL
			SELECT predicate, pg_get_indexdef(indexrelid, n, false) FROM generate_series(1, indnkeyatts) AS n WHERE indkey[n - 1] = 0) AS parts
		WHERE indrelid = relation AND (indisunique OR indisexclusion)
	), names AS (
		SELECT jsonb_object_agg(quote_ident(attname), format('(%I::%s)', attname, atttypid::regtype)) AS casts, min(attname) AS any_column
		FROM pg_attribute WHERE attrelid = relation AND attnum = ANY (attnums)
	)
	SELECT expressions.object,
		format('(%I) WHERE CASE WHEN (%s) IS NOT TRUE THEN false WHEN (%s) IS DISTINCT FROM (%s) THEN %s.idgen_shadow_differs(%L::text, %1$I) END',
			any_column, coalesce(condition, 'true'), wide, narrow, '@extschema@', expressions.object)
	FROM expressions, names, @extschema@.idgen_convert_rename(wide, casts) AS narrow
	WHERE narrow <> wide;
END
$$;
COMMENT ON FUNCTION idgen_shadow_guards(pg_catalog.regclass, smallint[]) IS
	'internal: the indexes that make sure that a table''s constraints hold for its shadow';

-- An index is named after its definition, so it is never taken for that of a definition that has changed.
CREATE FUNCTION idgen_shadow_index_work(relation pg_catalog.regclass)
	RETURNS TABLE (obsolete pg_catalog.oid, object pg_catalog.text, digest bigint, definition pg_catalog.text, original pg_catalog.oid)
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3 SET bytea_output = hex
	SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
DECLARE
	shadow CONSTANT oid := @extschema@.idgen_shadow_of(relation);
	attnums CONSTANT smallint[] := @extschema@.idgen_shadow_widens(relation);
BEGIN
	RETURN QUERY
	WITH bodies (what, body, index, tablespace) AS (
		SELECT format('index %s', indexrelid::regclass), @extschema@.idgen_convert_index_body(indexrelid::regclass), indexrelid,
			(SELECT reltablespace FROM pg_class WHERE oid = indexrelid)
		FROM pg_index WHERE indrelid = relation AND indisvalid
		UNION ALL
		SELECT *, 0, 0 FROM @extschema@.idgen_shadow_guards(relation, attnums)
	), wanted AS (
		SELECT *, hashtextextended(body || tablespace, row_number() OVER (PARTITION BY body, tablespace ORDER BY index)) AS hash FROM bodies
	), built AS (
		SELECT indexrelid, (SELECT split_part(relname, '_', 4)::bigint FROM pg_class WHERE oid = indexrelid) AS hash
		FROM pg_index WHERE indrelid = shadow
	)
	SELECT indexrelid, what, hash, 'CREATE INDEX ON shadow ' || body, index
	FROM wanted FULL JOIN built USING (hash)
	WHERE indexrelid IS NULL OR body IS NULL
	ORDER BY indexrelid, index;
END
$$;
COMMENT ON FUNCTION idgen_shadow_index_work(pg_catalog.regclass) IS
	'internal: the indexes that a table''s shadow no longer needs, and then those that it lacks';

CREATE FUNCTION idgen_shadow_phases() RETURNS pg_catalog.text[]
	LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '{prepare, copy, index, verify, swap, finish}'::text[]
$$;
COMMENT ON FUNCTION idgen_shadow_phases() IS 'internal: the phases of widening online, in order';

CREATE FUNCTION idgen_shadow_next_phase(columns idgen_convert_column[]) RETURNS integer
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(min(CASE
		WHEN is_current IS NOT TRUE THEN 1
		WHEN @extschema@.idgen_shadow_widens(relation) <> attnums THEN 1
		WHEN pages_copied < pages THEN 2
		WHEN EXISTS (SELECT FROM @extschema@.idgen_shadow_index_work(relation)) THEN 3
		WHEN NOT is_verified THEN 4 END), 5)
	FROM @extschema@.idgen_shadow_tables(columns), @extschema@.idgen_shadow_state(relation)
$$;
COMMENT ON FUNCTION idgen_shadow_next_phase(idgen_convert_column[]) IS
	'internal: the position of the first phase that one of the shadows for those columns still needs';

-- Leftovers are what a swap leaves for the next step, and the shadows that went stale when a table was widened in another way.
CREATE FUNCTION idgen_shadow_removable(columns idgen_convert_column[], only_leftovers boolean) RETURNS pg_catalog.regclass[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT relation
		FROM (SELECT relation, array_agg(attnum) AS attnums, bool_or(is_narrow) AS is_narrow FROM unnest(columns) GROUP BY relation) AS tables
		WHERE CASE
			WHEN @extschema@.idgen_shadow_of(relation) IS NULL OR only_leftovers AND is_narrow THEN false
			WHEN (@extschema@.idgen_shadow_state(relation)).is_current THEN @extschema@.idgen_shadow_widens(relation) && attnums
			ELSE true END
		ORDER BY relation::oid)
$$;
COMMENT ON FUNCTION idgen_shadow_removable(idgen_convert_column[], boolean) IS
	'internal: the tables whose shadow is stale, or widens one of those columns';
