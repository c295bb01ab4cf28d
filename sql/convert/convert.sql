-- snowflake_convert(): from a serial or identity key to Snowflake IDs, in one transaction.
--
-- It checks, plans, and only then runs what it planned, so a dry run shows just
-- what the real one would do.

CREATE FUNCTION idgen_convert_steps(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	WITH locking (statement) AS (
		SELECT concat_ws(' ', @extschema@.idgen_convert_citus_setting(columns),
			format('SELECT %s.idgen_convert_lock(%L::pg_catalog.regclass[], false);',
				'@extschema@', @extschema@.idgen_convert_to_lock(key, columns)))
	), steps (phase, n, statement, rewrites, undo) AS (
		SELECT 1, 1, statement, false, statement FROM locking
		UNION ALL
		SELECT 3, * FROM @extschema@.idgen_convert_widening(columns)
		UNION ALL
		-- The default comes after the wider type, except that Citus widens no column whose default is a sequence.
		SELECT CASE WHEN key.attrelid IN (SELECT relation FROM @extschema@.idgen_convert_citus_tables()) THEN 2 ELSE 4 END, *
		FROM @extschema@.idgen_convert_switching(key, layout)
	)
	-- The way back starts at the last step, and needs the same locks.
	SELECT row_number() OVER in_order, statement, rewrites,
		concat_ws(' ', CASE WHEN lead(phase) OVER in_order IS NULL AND NOT rewrites THEN (TABLE locking) END, undo)
	FROM steps
	WINDOW in_order AS (ORDER BY phase, n)
	ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_convert_steps(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout) IS
	'internal: all steps of snowflake_convert';

CREATE FUNCTION snowflake_convert(
	relation pg_catalog.regclass, column_name pg_catalog.name,
	layout snowflake_layout DEFAULT 'default', dry_run boolean DEFAULT true, accept pg_catalog.text[] DEFAULT '{}')
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
	SET jit = off SET quote_all_identifiers = off SET standard_conforming_strings = on SET default_tablespace = ''
AS $$
DECLARE
	key pg_attribute;
	columns @extschema@.idgen_convert_column[];
BEGIN
	IF num_nulls(relation, column_name, layout, dry_run, accept) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_convert() must not be null',
			HINT = 'Leave out "layout", "dry_run" or "accept" to get its default.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_table(relation);
	key := @extschema@.idgen_convert_key(relation, column_name);

	-- No key may arrive between the check and the new default.
	IF NOT dry_run AND NOT @extschema@.idgen_convert_is_done(key, layout) THEN
		PERFORM @extschema@.idgen_convert_lock(@extschema@.idgen_convert_to_lock(key, @extschema@.idgen_convert_linked(key)), false);
		key := @extschema@.idgen_convert_key(relation, column_name);
	END IF;
	IF @extschema@.idgen_convert_is_done(key, layout) THEN
		RAISE NOTICE 'column % of % already has Snowflake IDs of that layout, skipping', quote_ident(key.attname), relation;
		RETURN;
	END IF;

	columns := @extschema@.idgen_convert_linked(key);
	EXECUTE coalesce(@extschema@.idgen_convert_citus_setting(columns), '');
	PERFORM @extschema@.idgen_convert_check(key, layout, accept, ARRAY(SELECT @extschema@.idgen_convert_old_snapshot(columns)));

	FOR step, statement, rewrites, undo IN SELECT * FROM @extschema@.idgen_convert_steps(key, columns, layout) LOOP
		IF NOT dry_run THEN
			EXECUTE statement;
		END IF;
		RETURN NEXT;
	END LOOP;
	IF dry_run THEN
		RAISE NOTICE 'this was a dry run, and nothing has changed'
			USING HINT = 'Pass dry_run => false, or run these steps in one transaction.';
	END IF;
END
$$;
COMMENT ON FUNCTION snowflake_convert(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean, pg_catalog.text[]) IS
	'moves a serial or identity key to Snowflake IDs, widening it and its foreign keys; only shows the steps unless dry_run is false';
