-- What may break the application after a conversion, and only its author can judge.
-- A hazard is refused until "accept" names it.

CREATE FUNCTION idgen_convert_accepted(accept pg_catalog.text[]) RETURNS pg_catalog.text[]
	LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	hazard text;
BEGIN
	accept := ARRAY(SELECT lower(btrim(typed, E' \t\r\n')) FROM unnest(accept) AS typed);
	FOREACH hazard IN ARRAY accept LOOP
		IF hazard IS NULL OR hazard NOT IN ('unlinked_columns', 'integer_code', 'old_key_times') THEN
			RAISE invalid_parameter_value USING
				MESSAGE = format('there is no hazard "%s" to accept', left(coalesce(hazard, 'NULL'), 100)),
				HINT = 'Pass an array of any of these: accept => ''{unlinked_columns, integer_code, old_key_times}''.';
		END IF;
	END LOOP;
	RETURN accept;
END
$$;
COMMENT ON FUNCTION idgen_convert_accepted(pg_catalog.text[]) IS
	'internal: the hazards that an "accept" argument names, else an error';

-- Any use of a column whose type changes counts, since a call such as pg_advisory_lock(1, NEW.id) shows
-- no sign of an integer. A column that is wide already has been in use so, and only its values will grow.
CREATE FUNCTION idgen_convert_integer_functions(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH named (relation, column_name, is_narrow) AS MATERIALIZED (
		SELECT relation, column_name, is_narrow FROM unnest(columns)
		UNION ALL
		SELECT view, attname, true
		FROM @extschema@.idgen_convert_views(columns),
			LATERAL (SELECT attname FROM pg_attribute WHERE attrelid = view AND atttypid IN ('int2'::regtype, 'int4'::regtype) OFFSET 0) AS shown
	)
	SELECT DISTINCT 'function ' || function
	FROM @extschema@.idgen_convert_functions(ARRAY(SELECT relation FROM named)) JOIN named USING (relation)
	WHERE (@extschema@.idgen_convert_mentions(source, column_name) OR source ~ '(\.|\mselect|\mreturning)\s*\*|\mcurrval\M')
		AND (is_narrow OR source ~ '\m(int[24]?|integer|smallint|currval)\M' OR (
			SELECT coalesce(proallargtypes, proargtypes::oid[]) || prorettype && '{int2, int4, int2[], int4[]}'::regtype[]::oid[]
			FROM pg_proc WHERE oid = function))
$$;
COMMENT ON FUNCTION idgen_convert_integer_functions(idgen_convert_column[]) IS
	'internal: the functions whose text may take one of those columns for an integer';

-- As in USING (user_id = current_setting('app.user_id')::integer), which works until a user has a new ID.
CREATE FUNCTION idgen_convert_integer_expressions(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH expressions (catalog, object, description, expression) AS (
		SELECT classid, objid, pg_describe_object(classid, objid, 0), CASE classid
			WHEN 'pg_policy'::regclass THEN (
				SELECT concat(pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid)) FROM pg_policy WHERE oid = objid)
			WHEN 'pg_trigger'::regclass THEN pg_get_triggerdef(objid) END
		FROM unnest(columns), LATERAL (
			SELECT classid, objid FROM pg_depend
			WHERE (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, attnum)
				AND classid IN ('pg_policy'::regclass, 'pg_trigger'::regclass) OFFSET 0) AS users
		UNION
		SELECT tableoid, oid, 'the default of ' || pg_describe_object('pg_class'::regclass, relation, attnum), expression
		FROM unnest(columns), LATERAL (
			SELECT tableoid, oid, pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE (adrelid, adnum) = (relation, attnum) OFFSET 0
		) AS defaults (tableoid, oid, expression)
		WHERE NOT is_inherited AND expression !~ '\mnextval\('
	)
	SELECT description
	FROM expressions
	WHERE expression ~ '\)::(integer|smallint)|\mcurrval\(' OR EXISTS (
		SELECT FROM pg_depend
		WHERE (classid, objid, refclassid) = (catalog, object, 'pg_proc'::regclass)
			AND (SELECT prorettype = ANY ('{int2, int4, int2[], int4[]}'::regtype[]) FROM pg_proc WHERE oid = refobjid) OFFSET 0)
$$;
COMMENT ON FUNCTION idgen_convert_integer_expressions(idgen_convert_column[]) IS
	'internal: the policies, triggers and defaults that get a value for one of those columns as an integer';

-- Django 5 takes an AutoField for 32 bits, and finds no row by a larger key. A BigAutoField
-- would be wide already. Its own models keep their AutoFields even if the column is widened.
CREATE FUNCTION idgen_convert_django_keys(keys pg_catalog.pg_attribute[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('the Django model of %s', attrelid::regclass)
	FROM unnest(keys), LATERAL (SELECT relname, relnamespace FROM pg_class WHERE oid = attrelid OFFSET 0) AS own
	WHERE EXISTS (SELECT FROM pg_class WHERE (relname, relnamespace) = ('django_migrations', own.relnamespace) OFFSET 0)
		AND (atttypid <> 'bigint'::regtype OR own.relname ~ '^(auth|django)_')
$$;
COMMENT ON FUNCTION idgen_convert_django_keys(pg_catalog.pg_attribute[]) IS
	'internal: the keys that Django takes for integers';

CREATE FUNCTION idgen_convert_old_key_time(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS pg_catalog.text
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	largest CONSTANT bigint := @extschema@.idgen_convert_largest_key(key,
		@extschema@.snowflake_min((@extschema@.snowflake_describe(layout)).starts_at, layout), @extschema@.snowflake_min(clock_timestamp(), layout));
BEGIN
	RETURN format('%s.%I', key.attrelid::regclass, key.attname)
		|| ' (' || largest || to_char(@extschema@.snowflake_time(largest, layout) AT TIME ZONE 'UTC', '" reads as "YYYY-MM-DD)');
END
$$;
COMMENT ON FUNCTION idgen_convert_old_key_time(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: an existing key that the layout would decode as a time, or NULL';

CREATE FUNCTION idgen_convert_has_rows(columns idgen_convert_column[]) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN EXISTS (
		SELECT FROM (SELECT DISTINCT relation FROM unnest(columns) WHERE NOT is_inherited) AS tables
		WHERE @extschema@.idgen_convert_peek(relation, format('SELECT true FROM %s LIMIT 1', relation)) IS NOT NULL);
EXCEPTION WHEN insufficient_privilege THEN
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_convert_has_rows(idgen_convert_column[]) IS
	'internal: whether a table of those columns has a row, or cannot be read';

-- "holders" will hold the new IDs, and are among "columns". Without a layout there are none.
-- "suspects" name more columns that may hold a key.
CREATE FUNCTION idgen_convert_hazards(keys pg_catalog.pg_attribute[], holders idgen_convert_column[], columns idgen_convert_column[],
	suspects pg_catalog.text[], layout snowflake_layout, accept pg_catalog.text[])
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	changing CONSTANT @extschema@.idgen_convert_column[] := ARRAY(
		SELECT c FROM unnest(columns) AS c WHERE is_narrow OR (relation, attnum) IN (SELECT relation, attnum FROM unnest(holders)));
	has_rows boolean;
	hazard record;
BEGIN
	FOR hazard IN
		WITH objects (name, object) AS (
			SELECT 'unlinked_columns', format('%s.%I', relation, column_name) FROM @extschema@.idgen_convert_look_alikes(keys)
			WHERE layout IS NOT NULL AND 'unlinked_columns' <> ALL (accept)
				AND is_narrow AND (relation, column_name) NOT IN (SELECT relation, column_name FROM unnest(columns))
			UNION
			SELECT 'unlinked_columns', unnest(suspects) WHERE 'unlinked_columns' <> ALL (accept)
			UNION ALL
			SELECT 'integer_code', @extschema@.idgen_convert_integer_functions(changing) WHERE 'integer_code' <> ALL (accept)
			UNION ALL
			SELECT 'integer_code', @extschema@.idgen_convert_integer_expressions(changing) WHERE 'integer_code' <> ALL (accept)
			UNION ALL
			SELECT 'integer_code', @extschema@.idgen_convert_django_keys(keys) WHERE 'integer_code' <> ALL (accept)
			UNION ALL
			SELECT 'old_key_times', @extschema@.idgen_convert_old_key_time(unnest(keys), layout)
			WHERE layout IS NOT NULL AND 'old_key_times' <> ALL (accept)
		)
		SELECT name, format('%s: %s.', cause, string_agg(object, ', ' ORDER BY object COLLATE "C")) AS cause, remedy
		FROM objects JOIN (VALUES
			(1, 'unlinked_columns', 'These columns seem to hold the key, have no foreign key, and are too narrow for new IDs',
				'Widen each with idgen_widen() or ALTER TABLE; snowflake_convert_schema() widens all integers named like user_id. If none holds the key'),
			(2, 'integer_code', 'These may take a key for an integer or the currval() of a sequence, in a way that cannot be tried',
				'Make every variable, argument, result, cast, column and model that gets the key a bigint. Once you have checked them'),
			(3, 'old_key_times', 'The layout would read existing keys as times, so a query or a retention job would take them for that old',
				'Use the layout "default" or "js53", which read a serial key as NULL. If those times are right or do no harm')
		) AS hazards (n, name, cause, remedy) USING (name)
		WHERE object IS NOT NULL
		GROUP BY n, name, hazards.cause, remedy
		ORDER BY n
	LOOP
		-- Nobody can add "accept" to an old migration, which must still replay on a new database.
		has_rows := coalesce(has_rows, @extschema@.idgen_convert_has_rows(columns));
		IF has_rows THEN
			RETURN NEXT ('55000'::text, NULL::text, hazard.cause, format('%s, pass accept => ''{%s}''.', hazard.remedy, hazard.name));
		ELSE
			RAISE WARNING USING
				MESSAGE = format('hazard %s would stop this conversion if the tables had rows', hazard.name),
				DETAIL = hazard.cause,
				HINT = format('%s, pass accept => ''{%s}''.', hazard.remedy, hazard.name);
		END IF;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_hazards(pg_catalog.pg_attribute[], idgen_convert_column[], idgen_convert_column[], pg_catalog.text[],
	snowflake_layout, pg_catalog.text[]) IS
	'internal: blocker: the hazards that have not been accepted; only warnings if all the tables are empty';
