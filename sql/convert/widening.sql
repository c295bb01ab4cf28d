-- The steps that make a set of columns bigint, each with the statement that undoes it.

-- One statement, and so one rewrite, for each table. The first of the columns is the key, whose table comes last.
CREATE FUNCTION idgen_convert_retype(columns idgen_convert_column[]) RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_as(owner, format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE bigint', column_name), ', ' ORDER BY attnum))),
		@extschema@.idgen_convert_as(owner, format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE %s', column_name, type), ', ' ORDER BY attnum)))
	FROM unnest(columns) WITH ORDINALITY, LATERAL (SELECT relowner FROM pg_class WHERE oid = relation OFFSET 0) AS found (owner)
	WHERE is_narrow AND NOT is_inherited
	GROUP BY relation, owner
	ORDER BY min(ordinality) = 1, relation::text COLLATE "C"
$$;
COMMENT ON FUNCTION idgen_convert_retype(idgen_convert_column[]) IS
	'internal: the steps that change the type of the columns';

CREATE FUNCTION idgen_convert_widening(columns idgen_convert_column[])
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH carried AS (
		SELECT n, to_drop, concat_ws(' ',
			CASE WHEN catalog = ANY ('{pg_class, pg_policy, pg_trigger}'::regclass[])
				THEN @extschema@.idgen_convert_parse_as(owner, to_create) ELSE to_create END,
			to_restore) AS to_create
		FROM @extschema@.idgen_convert_carried(columns)
	), forced (to_lift, to_force) AS (
		SELECT format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY;', referenced), format('ALTER TABLE %s FORCE ROW LEVEL SECURITY;', referenced)
		FROM (SELECT DISTINCT confrelid::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)) AS tables (referenced)
		WHERE @extschema@.idgen_convert_hides_keys(referenced::oid)
	), afterwards (statement) AS (
		-- These are needed after a change in either direction.
		SELECT nullif(concat_ws(' ', @extschema@.idgen_convert_forgotten(columns), @extschema@.idgen_convert_recompile(columns)), '')
	), retyped AS (
		SELECT * FROM @extschema@.idgen_convert_retype(columns) WITH ORDINALITY
	), steps (phase, statement, undo, n) AS (
		SELECT 1, to_lift, to_force, 0 FROM forced
		UNION ALL
		SELECT 2, to_drop, to_create, -n FROM carried
		UNION ALL
		SELECT 3, statement, concat_ws(' ', undo, CASE WHEN ordinality = 1 THEN (TABLE afterwards) END), ordinality FROM retyped
		UNION ALL
		-- That of an identity follows its column.
		SELECT DISTINCT 4, format('ALTER SEQUENCE %s AS bigint;', sequence), format('ALTER SEQUENCE %s AS %s;', sequence, type), 0
		FROM @extschema@.idgen_convert_narrow_sequences(columns)
		WHERE NOT is_identity OR relation <> ALL (@extschema@.idgen_convert_narrow_tables(columns))
		UNION ALL
		SELECT 5, to_create, to_drop, n FROM carried
		UNION ALL
		SELECT 6, to_force, to_lift, 0 FROM forced
		UNION ALL
		SELECT 7, statement, '', 0 FROM afterwards WHERE statement IS NOT NULL
	)
	SELECT row_number() OVER (ORDER BY phase, n, statement COLLATE "C"), statement, phase = 3, undo FROM steps ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_convert_widening(idgen_convert_column[]) IS
	'internal: the steps that widen those columns and their sequences, once all is locked';

-- Under an older snapshot than the locks, a view could come back as it once was.
CREATE FUNCTION idgen_convert_old_snapshot(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '25000', NULL,
		format('At isolation level %s, recent changes to the objects to carry across would be missed.', upper(level)),
		'Convert in a transaction that starts with BEGIN ISOLATION LEVEL READ COMMITTED.'
	FROM current_setting('transaction_isolation') AS level
	WHERE CASE WHEN level NOT LIKE 'read %' THEN EXISTS (SELECT FROM @extschema@.idgen_convert_carried(columns)) END
$$;
COMMENT ON FUNCTION idgen_convert_old_snapshot(idgen_convert_column[]) IS
	'internal: blocker: the transaction cannot see the catalogs as they are now';

CREATE FUNCTION idgen_convert_widen_now(relations pg_catalog.regclass[], column_names pg_catalog.name[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
	SET jit = off SET quote_all_identifiers = off SET standard_conforming_strings = on SET default_tablespace = ''
AS $$
DECLARE
	columns @extschema@.idgen_convert_column[];
	next text;
BEGIN
	PERFORM @extschema@.idgen_convert_check_table(relation), @extschema@.idgen_convert_key(relation, column_name)
	FROM unnest(relations, column_names) AS given (relation, column_name);
	PERFORM @extschema@.idgen_convert_lock(@extschema@.idgen_convert_to_lock(@extschema@.idgen_convert_columns(relations, column_names)), false);

	columns := @extschema@.idgen_convert_columns(relations, column_names);
	EXECUTE coalesce(@extschema@.idgen_convert_citus_setting(columns), '');
	PERFORM @extschema@.idgen_convert_refuse(format('table %s', relations[1]),
		@extschema@.idgen_convert_catalog_blockers(columns) || ARRAY(SELECT @extschema@.idgen_convert_old_snapshot(columns)));
	FOREACH next IN ARRAY ARRAY(SELECT statement FROM @extschema@.idgen_convert_widening(columns) ORDER BY step) LOOP
		EXECUTE next;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_widen_now(pg_catalog.regclass[], pg_catalog.name[]) IS
	'internal: a step of snowflake_convert_schema that locks tables and widens those of their columns';
