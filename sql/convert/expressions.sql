-- Whether a table's constraints, indexes and generated columns can take a Snowflake ID.
--
-- Each expression is evaluated with such an ID in the column. Since it may fail for
-- other reasons, that counts only if it succeeds with a small number in its place.

-- "test" is false, or fails, for a row that the table would refuse.
CREATE FUNCTION idgen_convert_expressions(relation pg_catalog.regclass) RETURNS TABLE (description pg_catalog.text, test pg_catalog.text, is_index boolean)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
	SELECT pg_describe_object(tableoid, oid, 0), pg_get_expr(conbin, conrelid), false
	FROM pg_constraint
	WHERE conrelid = relation AND contype = 'c' AND coninhcount = 0 AND pg_get_constraintdef(oid) !~ 'NOT ENFORCED( NOT VALID)?$'
	UNION ALL
	SELECT pg_describe_object('pg_class'::regclass, indexrelid, 0),
		format('CASE WHEN %s THEN num_nulls(%s) >= 0 END',
			coalesce(pg_get_expr(indpred, indrelid), 'true'), coalesce(pg_get_expr(indexprs, indrelid), '0')), true
	FROM pg_index
	WHERE indrelid = relation AND num_nonnulls(indexprs, indpred) > 0 AND NOT (SELECT relispartition FROM pg_class WHERE oid = indexrelid)
	UNION ALL
	SELECT pg_describe_object(tableoid, oid, 0), format('num_nulls(%s) >= 0', expression), false
	FROM pg_statistic_ext, unnest(pg_get_statisticsobjdef_expressions(oid)) AS expression
	WHERE stxrelid = relation
	UNION ALL
	-- An explicit cast would cut a string short, where storing it fails.
	SELECT 'generated ' || pg_describe_object('pg_class'::regclass, attrelid, attnum),
		format(CASE WHEN atttypid IN ('varchar'::regtype, 'bpchar'::regtype) THEN '(%1$s)::%2$s::text = rtrim((%1$s)::text) OR (%1$s)::%2$s::text = (%1$s)::text'
			ELSE 'num_nulls((%s)::%s) >= 0' END, pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod)), false
	FROM pg_attribute JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
	WHERE attrelid = relation AND attgenerated <> '' AND attinhcount = 0
$$;
COMMENT ON FUNCTION idgen_convert_expressions(pg_catalog.regclass) IS
	'internal: the expressions that a table evaluates for each new row';

-- The other columns that hold IDs are NULL, so that a comparison with one of them decides nothing.
CREATE FUNCTION idgen_convert_try(columns idgen_convert_column[], target idgen_convert_column, test pg_catalog.text, id bigint,
	with_sample boolean, OUT code pg_catalog.text, OUT failure pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	query CONSTANT text := format(
		'SELECT count(*) FILTER (WHERE NOT (%s)) FROM (SELECT %s FROM (SELECT) AS one LEFT JOIN (%s) AS sample ON true) AS %I',
		test,
		(SELECT string_agg(CASE
				WHEN attnum = target.attnum THEN format('(%s)::%s AS %I', id,
					CASE WHEN is_narrow THEN 'bigint' ELSE format_type(atttypid, atttypmod) END, attname)
				WHEN is_narrow IS NOT NULL THEN format('NULL::bigint AS %I', attname)
				ELSE quote_ident(attname) END, ', ' ORDER BY attnum)
			FROM pg_attribute LEFT JOIN (SELECT attnum, is_narrow FROM unnest(columns) WHERE relation = target.relation) AS linked USING (attnum)
			WHERE attrelid = target.relation AND attnum > 0 AND NOT attisdropped),
		format(CASE WHEN with_sample THEN 'SELECT * FROM %s LIMIT 1' ELSE 'SELECT (NULL::%s).*' END, target.relation),
		(SELECT relname FROM pg_class WHERE oid = target.relation));
BEGIN
	IF @extschema@.idgen_convert_peek(target.relation, query)::bigint > 0 THEN
		code := '23514';
		failure := 'it is false';
	END IF;
EXCEPTION WHEN OTHERS THEN
	code := SQLSTATE;
	failure := SQLERRM;
END
$$;
COMMENT ON FUNCTION idgen_convert_try(idgen_convert_column[], idgen_convert_column, pg_catalog.text, bigint, boolean) IS
	'internal: how a test fails with that ID in a column, beside NULLs or the values of a stored row; NULLs if it passes';

CREATE FUNCTION idgen_convert_try_ids(columns idgen_convert_column[], target idgen_convert_column, test pg_catalog.text, layout snowflake_layout)
	RETURNS pg_catalog.text
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	first_id CONSTANT bigint := @extschema@.snowflake_min(clock_timestamp(), layout);
	large CONSTANT bigint[] := ARRAY[first_id, first_id + 1, @extschema@.snowflake_min(clock_timestamp() + '1 year', layout)];
	-- Among these is one that a test with bounds lets pass.
	small CONSTANT bigint[] := '{1, 2}'::bigint[] || ARRAY(
		SELECT DISTINCT digits[1]::bigint + offset_by FROM regexp_matches(test, '\m\d{1,10}\M', 'g') AS digits, generate_series(0, 1) AS offset_by);
	with_sample boolean;
	failed text;
BEGIN
	FOREACH with_sample IN ARRAY '{false, true}'::boolean[] LOOP
		SELECT failure INTO failed
		FROM unnest(large) AS id, @extschema@.idgen_convert_try(columns, target, test, id, with_sample)
		WHERE failure IS NOT NULL LIMIT 1;

		IF FOUND THEN
			PERFORM FROM unnest(small) AS id, @extschema@.idgen_convert_try(columns, target, test, id, with_sample) WHERE failure IS NULL LIMIT 1;
			IF FOUND THEN
				RETURN failed;
			END IF;
		END IF;
	END LOOP;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION idgen_convert_try_ids(idgen_convert_column[], idgen_convert_column, pg_catalog.text, snowflake_layout) IS
	'internal: how a test fails for new IDs although it passes for small keys, or NULL';

-- "siblings" are those of the columns that are in the same table.
CREATE FUNCTION idgen_convert_tests(columns idgen_convert_column[])
	RETURNS TABLE (target idgen_convert_column, siblings idgen_convert_column[], description pg_catalog.text, test pg_catalog.text,
		is_index boolean, uses_column boolean)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT target, siblings, description, test, is_index,
		quote_ident((target).column_name) IN (SELECT token FROM @extschema@.idgen_convert_tokens(test))
	FROM (SELECT target, array_agg(target) OVER (PARTITION BY (target).relation) FROM (SELECT unnest(columns)) AS each (target))
			AS linked (target, siblings),
		LATERAL (
			SELECT * FROM @extschema@.idgen_convert_expressions((target).relation)
			UNION ALL
			SELECT 'type ' || format_type(atttypid, atttypmod), format('num_nulls(%I) >= 0', attname), false
			FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
			WHERE (attrelid, attnum) = ((target).relation, (target).attnum) AND typtype = 'd' AND attinhcount = 0) AS expressions
	WHERE @extschema@.idgen_may_act_as((SELECT relowner FROM pg_class WHERE oid = (target).relation))
$$;
COMMENT ON FUNCTION idgen_convert_tests(idgen_convert_column[]) IS
	'internal: each of those columns with each expression of its table';

-- These are evaluated again for the stored rows. Classes 42 and 3F say that a name was not found.
CREATE FUNCTION idgen_convert_broken_expressions(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT ON (description) '42883', NULL,
		format('With a bigint, and with only pg_catalog in search_path, %s fails: %s.', description, failure),
		'Make it accept a bigint, or give the function that it calls a search_path with ALTER FUNCTION ... SET.'
	FROM (SELECT * FROM @extschema@.idgen_convert_tests(columns) WHERE (target).is_narrow AND (uses_column OR is_index) OFFSET 0) AS evaluated,
		unnest('{false, true}'::boolean[]) AS with_sample,
		@extschema@.idgen_convert_try(siblings, target, test, 1::bigint, with_sample)
	WHERE code IN ('42883', '42P01', '42704', '42725', '42804', '3F000')
$$;
COMMENT ON FUNCTION idgen_convert_broken_expressions(idgen_convert_column[]) IS
	'internal: blocker: a constraint or index would fail while a table is widened';

CREATE FUNCTION idgen_convert_failing_expressions(columns idgen_convert_column[], layout snowflake_layout) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '23514', NULL,
		format('A Snowflake ID in column %I of %s would not get past %s: %s.', (target).column_name, (target).relation, description, failure),
		'Drop it, or change it to accept any positive bigint.'
	FROM (SELECT * FROM @extschema@.idgen_convert_tests(columns) WHERE uses_column OFFSET 0) AS affected,
		@extschema@.idgen_convert_try_ids(siblings, target, test, layout) AS failure
	WHERE failure IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_failing_expressions(idgen_convert_column[], snowflake_layout) IS
	'internal: blocker: a constraint, index, domain or generated column would refuse a new ID';
