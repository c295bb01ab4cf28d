-- snowflake_convert(): from a serial or identity key to Snowflake IDs, in one transaction.
--
-- It checks, plans, and only then runs what it planned, so a dry run shows just
-- what the real one would do. All of it is DDL with the caller's rights.

-- Under an older snapshot than the locks, a view could come back as it once was.
CREATE FUNCTION idgen_convert_old_snapshot(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '25000', NULL,
		format('At isolation level %s, recent changes to the objects to carry across would be missed.', upper(level)),
		'Convert in a transaction that starts with BEGIN ISOLATION LEVEL READ COMMITTED.'
	FROM current_setting('transaction_isolation') AS level
	WHERE level NOT LIKE 'read %' AND EXISTS (SELECT FROM @extschema@.idgen_convert_carried(columns, false))
$$;
COMMENT ON FUNCTION idgen_convert_old_snapshot(idgen_convert_column[]) IS
	'internal: blocker: the transaction cannot see the catalogs as they are now';

CREATE FUNCTION snowflake_convert(
	relation pg_catalog.regclass, column_name pg_catalog.name,
	layout snowflake_layout DEFAULT 'default', dry_run boolean DEFAULT true)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
	columns @extschema@.idgen_convert_column[];
BEGIN
	IF num_nulls(relation, column_name, layout, dry_run) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_convert() must not be null',
			HINT = 'Leave out "layout" or "dry_run" to get its default.';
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
	PERFORM @extschema@.idgen_convert_refuse(key,
		@extschema@.idgen_convert_blockers(key, columns, layout, false) || ARRAY(SELECT @extschema@.idgen_convert_old_snapshot(columns)));
	PERFORM @extschema@.idgen_convert_warn(columns, layout);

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
COMMENT ON FUNCTION snowflake_convert(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean) IS
	'moves a serial or identity key to Snowflake IDs, widening it and its foreign keys; only shows the steps unless dry_run is false';
