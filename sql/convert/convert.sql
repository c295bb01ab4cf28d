-- snowflake_convert(): from a serial or identity key to Snowflake IDs.
--
-- It checks, plans, and only then runs what it planned, so a dry run shows just
-- what the real one would do. All of it is DDL with the caller's rights.

CREATE FUNCTION snowflake_convert(
	relation pg_catalog.regclass, column_name pg_catalog.name,
	layout snowflake_layout DEFAULT 'default', dry_run boolean DEFAULT true)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
	old record;
	sequence regclass;
BEGIN
	IF num_nulls(relation, column_name, layout, dry_run) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_convert() must not be null',
			HINT = 'Leave out "layout" or "dry_run" to get its default.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_table(relation);

	-- No key may arrive between the check and the new default.
	EXECUTE format('LOCK TABLE %s IN ACCESS %s MODE', relation, CASE WHEN dry_run THEN 'SHARE' ELSE 'EXCLUSIVE' END);
	key := @extschema@.idgen_convert_key(relation, column_name);

	SELECT pg_get_expr(adbin, adrelid) AS expression, call.layout INTO old
	FROM pg_attrdef, @extschema@.idgen_read_default(adbin) AS call
	WHERE (adrelid, adnum) = (key.attrelid, key.attnum);
	IF old.layout OPERATOR(@extschema@.=) layout THEN
		RAISE NOTICE 'column % of % already has Snowflake IDs of that layout, skipping', quote_ident(key.attname), relation;
		RETURN;
	ELSIF old.layout IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s already has Snowflake IDs of layout "%s"', key.attname, relation, old.layout),
			DETAIL = format('Under layout "%s" its keys would read as other times, and could come again.', layout),
			HINT = 'Keep the layout that the column has.';
	ELSIF key.attidentity = '' AND coalesce(old.expression, '') !~ '\mnextval\('
		OR (SELECT typcategory FROM pg_type WHERE oid = key.atttypid) <> 'N'
	THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s is neither serial nor an identity', key.attname, relation),
			DETAIL = format('It is of type %s, with %s.', key.atttypid::regtype, coalesce('default ' || old.expression, 'no default')),
			HINT = 'Any other bigint column takes snowflake_generate() through ALTER TABLE ... SET DEFAULT.';
	END IF;

	-- Columns widen first, so that the steps are also safe to run one by one.
	sequence := pg_get_serial_sequence(relation::text, key.attname);
	FOR step, statement, rewrites, undo IN
		SELECT row_number() OVER (ORDER BY phase, n), plan.statement, phase = 1, plan.undo
		FROM (
			SELECT 1, * FROM @extschema@.idgen_convert_widen(relation, key.attname) WITH ORDINALITY
			UNION ALL
			SELECT 2, * FROM @extschema@.idgen_convert_identity(key, sequence) WITH ORDINALITY WHERE key.attidentity <> ''
			UNION ALL
			SELECT 3, * FROM @extschema@.idgen_convert_default(key, layout) WITH ORDINALITY
			UNION ALL
			-- Tools that find an owned sequence reset it to the largest key.
			SELECT 4, format('ALTER SEQUENCE %s OWNED BY NONE;', sequence),
				format('ALTER SEQUENCE %s OWNED BY %s.%I;', sequence, relation, key.attname), 1
			WHERE key.attidentity = '' AND sequence IS NOT NULL
		) AS plan (phase, statement, undo, n)
		ORDER BY 1
	LOOP
		IF step = 1 THEN
			PERFORM @extschema@.idgen_convert_check_ids(key, layout);
		END IF;
		IF NOT dry_run THEN
			EXECUTE statement;
		END IF;
		RETURN NEXT;
	END LOOP;
	IF dry_run THEN
		RAISE NOTICE 'this was a dry run, and nothing has changed' USING HINT = 'Pass dry_run => false to run these steps.';
	END IF;
END
$$;
COMMENT ON FUNCTION snowflake_convert(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean) IS
	'moves a serial or identity key to Snowflake IDs, widening it and its foreign keys; only shows the steps unless dry_run is false';
