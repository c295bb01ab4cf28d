-- What may go wrong after a conversion, but cannot be known for certain or is easily mended.

CREATE FUNCTION idgen_convert_warn_of_partitions(columns idgen_convert_column[], layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	first_id CONSTANT bigint := @extschema@.snowflake_min(clock_timestamp(), layout);
	lacking regclass;
BEGIN
	-- Not an error: snowflake_create_partitions() needs the new default.
	FOR lacking IN
		SELECT relation FROM unnest(columns) AS linked
		WHERE CASE WHEN EXISTS (SELECT FROM @extschema@.idgen_range_key(relation) WHERE attnum = linked.attnum)
			THEN NOT EXISTS (SELECT FROM @extschema@.idgen_partition_ids(relation) WHERE ids IS NULL OR ids @> first_id) END
			AND (NOT is_inherited OR NOT EXISTS (
				SELECT FROM @extschema@.idgen_range_key(pg_partition_root(relation)) WHERE column_name = linked.column_name))
	LOOP
		RAISE WARNING USING
			MESSAGE = format('%s has no partition for the new IDs', lacking),
			HINT = 'Call snowflake_create_partitions() in the transaction that converts it.';
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_warn_of_partitions(idgen_convert_column[], snowflake_layout) IS
	'internal: a warning for each table that is partitioned by the key and has no place for new IDs';

-- PostgreSQL does not record what the text of a function uses, so this goes by the words in it.
CREATE FUNCTION idgen_convert_warn_of_functions(columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	suspects text;
BEGIN
	SELECT string_agg(oid::regprocedure::text, ', ' ORDER BY oid::regprocedure::text) INTO suspects
	FROM @extschema@.idgen_convert_functions(columns),
		LATERAL (SELECT ARRAY(SELECT (regexp_matches(lower(prosrc), '\w+', 'g'))[1])) AS source (words)
	WHERE words && '{currval, lastval}'
		OR EXISTS (SELECT FROM unnest(columns) WHERE words @> ARRAY(SELECT (regexp_matches(lower(column_name), '\w+', 'g'))[1])) AND (
			words && '{int, int2, int4, integer, smallint}'
			OR coalesce(proallargtypes, proargtypes::oid[]) || prorettype && '{int2, int4}'::regtype[]::oid[]
			OR words && '{insert, update}' AND EXISTS (
				SELECT FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
				WHERE relname = ANY (words::name[]) AND relkind IN ('r', 'p') AND attnum > 0
					AND atttypid IN ('int2'::regtype, 'int4'::regtype) AND NOT atthasdef AND attidentity = ''
					AND (attrelid, attnum) NOT IN (SELECT relation, attnum FROM unnest(columns))
					AND (attname = ANY (words::name[]) OR attrelid NOT IN (SELECT relation FROM unnest(columns)))))
		-- Nobody else will make open connections forget the old type of NEW.id.
		OR prorettype = 'trigger'::regtype AND NOT pg_has_role(proowner, 'USAGE') AND prosrc ~* '\m(new|old)\.[^*]';

	IF suspects IS NOT NULL THEN
		RAISE WARNING USING
			MESSAGE = 'functions may still take the key for an integer or a sequence''s value',
			DETAIL = format('Check these: %s.', suspects),
			HINT = 'Every variable, argument, result and column that they copy the key into must be a bigint.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_warn_of_functions(idgen_convert_column[]) IS
	'internal: a warning that names the functions that seem to copy the key into an integer';

-- As in USING (user_id = current_setting('app.user_id')::integer), which works until a user has a new ID.
CREATE FUNCTION idgen_convert_warn_of_expressions(columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	suspects text;
BEGIN
	WITH expressions (catalog, object, description, expression) AS (
		SELECT tableoid, oid, pg_describe_object(tableoid, oid, 0), concat(pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
		FROM pg_policy
		WHERE (tableoid, oid) IN (SELECT catalog::oid, object FROM @extschema@.idgen_convert_dependents(columns))
		UNION ALL
		SELECT pg_attrdef.tableoid, oid, 'the default of ' || pg_describe_object('pg_class'::regclass, adrelid, adnum), pg_get_expr(adbin, adrelid)
		FROM unnest(columns) JOIN pg_attrdef ON (adrelid, adnum) = (relation, attnum)
		WHERE is_narrow AND NOT is_inherited AND pg_get_expr(adbin, adrelid) !~ '\mnextval\('
	)
	SELECT string_agg(description, ', ' ORDER BY description COLLATE "C") INTO suspects
	FROM expressions
	WHERE expression ~ '\)::(integer|smallint)' OR EXISTS (
		SELECT FROM pg_depend JOIN pg_proc ON (refclassid, refobjid) = (pg_proc.tableoid, pg_proc.oid)
		WHERE (classid, objid) = (catalog, object) AND prorettype = ANY ('{int2, int4, int2[], int4[]}'::regtype[]));

	IF suspects IS NOT NULL THEN
		RAISE WARNING USING
			MESSAGE = 'policies or defaults may still take the key for an integer',
			DETAIL = format('Check these: %s.', suspects),
			HINT = 'A cast or function that gives them the key must return a bigint.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_warn_of_expressions(idgen_convert_column[]) IS
	'internal: a warning that names the policies and defaults that seem to get the key as an integer';

CREATE FUNCTION idgen_convert_warn(columns idgen_convert_column[], layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_warn_of_partitions(columns, layout);
	SELECT @extschema@.idgen_convert_warn_of_functions(columns);
	SELECT @extschema@.idgen_convert_warn_of_expressions(columns);
$$;
COMMENT ON FUNCTION idgen_convert_warn(idgen_convert_column[], snowflake_layout) IS
	'internal: all warnings of a conversion';
