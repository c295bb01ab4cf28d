-- snowflake_convert_online(), idgen_widen() and snowflake_convert_cancel(), which change nothing and return steps.

CREATE FUNCTION idgen_convert_online_blockers(columns idgen_convert_column[]) RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH blockers (code, cause, remedy) AS (
		SELECT '0A000', format('Table %s %s.', relation, cause), 'Convert under a lock, with snowflake_convert().'
		FROM @extschema@.idgen_shadow_tables(columns), LATERAL (SELECT * FROM pg_class WHERE oid = relation OFFSET 0) AS found, LATERAL (VALUES
			(relpersistence <> 'p', 'is unlogged or temporary'),
			(relam <> (SELECT oid FROM pg_am WHERE amname = 'heap'), 'has another access method than heap'),
			(relation IN (SELECT citus.relation FROM @extschema@.idgen_convert_citus_tables() AS citus), 'is a table of Citus')) AS kinds (applies, cause)
		WHERE applies
		UNION ALL
		-- It lets rows be pruned that a snapshot still needs, so the swap could not tell that none is left.
		SELECT '0A000', 'The server has old_snapshot_threshold set.', 'Set it to -1 and restart, or use snowflake_convert().'
		WHERE current_setting('old_snapshot_threshold', true) <> '-1' AND EXISTS (SELECT FROM @extschema@.idgen_shadow_tables(columns))
		UNION ALL
		SELECT '55000', format('Index %s is not valid.', indexrelid::regclass), 'Drop it, or complete it with REINDEX.'
		FROM @extschema@.idgen_shadow_tables(columns), LATERAL (SELECT indexrelid FROM pg_index WHERE indrelid = relation AND NOT indisvalid OFFSET 0) AS found
		UNION ALL
		SELECT '42501', format('You lack the right to drop foreign key %I of %s and add it again.', conname, conrelid::regclass),
			'Convert as a role that has the rights of the owners of both its tables.'
		FROM @extschema@.idgen_convert_foreign_keys(columns) AS foreign_key
		WHERE NOT ((SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = conrelid)
			AND @extschema@.idgen_convert_may_refer(quote_ident(current_user)::regrole::oid, foreign_key)
			AND @extschema@.idgen_may_lock(conrelid::regclass) AND @extschema@.idgen_may_lock(confrelid::regclass))
	)
	SELECT ARRAY(SELECT (code, NULL, cause, remedy)::@extschema@.idgen_convert_blocker FROM blockers)
$$;
COMMENT ON FUNCTION idgen_convert_online_blockers(idgen_convert_column[]) IS 'internal: blocker: what only an online conversion refuses';

CREATE FUNCTION idgen_widen_call(phase pg_catalog.text, columns idgen_convert_column[], batch_size integer) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('CALL %s.idgen_widen_step(%L::pg_catalog.text, %L::pg_catalog.regclass[], %L::pg_catalog.name[], %s);',
		'@extschema@', phase, array_agg(relation), array_agg(column_name), batch_size)
	FROM unnest(columns) WHERE NOT is_inherited
$$;
COMMENT ON FUNCTION idgen_widen_call(pg_catalog.text, idgen_convert_column[], integer) IS 'internal: the statement that runs a step';

-- One group at a time needs the least disk and the fewest locks.
CREATE FUNCTION idgen_widen_steps(columns idgen_convert_column[], batch_size integer)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	WITH steps (n, rank, phase, columns) AS (
		SELECT NULL, 0, 'finish', ARRAY(SELECT c FROM unnest(columns) AS c WHERE NOT is_narrow)
		WHERE @extschema@.idgen_shadow_removable(columns, true) <> '{}'
		UNION ALL
		SELECT n, rank, phase, groups.columns
		FROM @extschema@.idgen_convert_groups(columns) AS groups, @extschema@.idgen_shadow_next_phase(groups.columns) AS next,
			unnest(@extschema@.idgen_shadow_phases()) WITH ORDINALITY AS phases (phase, rank)
		WHERE rank >= next
	)
	SELECT row_number() OVER (ORDER BY n NULLS FIRST, rank), phase, @extschema@.idgen_widen_call(phase, columns, batch_size) FROM steps ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_widen_steps(idgen_convert_column[], integer) IS
	'internal: the steps that remain to widen those columns and their sequences online';

CREATE FUNCTION idgen_widen_key(relation pg_catalog.regclass, column_name pg_catalog.name, batch_size integer, has_nulls boolean)
	RETURNS pg_catalog.pg_attribute
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF has_nulls OR num_nulls(relation, column_name, batch_size) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of an online conversion must not be null',
			HINT = 'Leave out an optional argument to get its default.';
	ELSIF batch_size NOT BETWEEN 1 AND 1000000 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('batch size %s is out of range', batch_size),
			HINT = 'Pass a number of rows from 1 to 1000000.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_table(relation);
	RETURN @extschema@.idgen_convert_key(relation, column_name);
END
$$;
COMMENT ON FUNCTION idgen_widen_key(pg_catalog.regclass, pg_catalog.name, integer, boolean) IS
	'internal: the column that an online conversion was asked for, if its arguments make sense';

CREATE FUNCTION idgen_widen_plan(key pg_catalog.pg_attribute, layout snowflake_layout, batch_size integer, accept pg_catalog.text[])
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
	SET jit = off SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
DECLARE
	columns CONSTANT @extschema@.idgen_convert_column[] := @extschema@.idgen_convert_linked(key);
	must_switch CONSTANT boolean := CASE WHEN layout IS NULL THEN false ELSE NOT @extschema@.idgen_convert_is_done(key, layout) END;
	last integer;
BEGIN
	IF must_switch OR layout IS NULL OR @extschema@.idgen_convert_narrow_tables(columns) <> '{}' THEN
		PERFORM @extschema@.idgen_convert_check(key, CASE WHEN must_switch THEN layout END, accept, @extschema@.idgen_convert_online_blockers(columns));
	END IF;

	RETURN QUERY SELECT * FROM @extschema@.idgen_widen_steps(columns, batch_size);
	GET DIAGNOSTICS last = ROW_COUNT;
	IF last > 0 AND current_setting('statement_timeout') <> '0' THEN
		RAISE WARNING 'statement_timeout may end a step before it has finished' USING HINT = 'Run SET statement_timeout = 0 first.';
	END IF;

	RETURN QUERY
	SELECT last + 1, 'switch',
		format('SELECT %s.idgen_convert_switch_now(%L::pg_catalog.regclass, %L::pg_catalog.name, %L::%1$s.snowflake_layout, true);',
			'@extschema@', key.attrelid::regclass, key.attname, layout)
	WHERE must_switch;
END
$$;
COMMENT ON FUNCTION idgen_widen_plan(pg_catalog.pg_attribute, snowflake_layout, integer, pg_catalog.text[]) IS
	'internal: checks, and returns the steps that widen a column online and, given a layout, switch its default';

CREATE FUNCTION snowflake_convert_online(relation pg_catalog.regclass, column_name pg_catalog.name,
	layout snowflake_layout DEFAULT 'default', batch_size integer DEFAULT 10000, accept pg_catalog.text[] DEFAULT '{}')
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_widen_plan(
		@extschema@.idgen_widen_key(relation, column_name, batch_size, num_nulls(layout, accept) > 0), layout, batch_size, accept)
$$;
COMMENT ON FUNCTION snowflake_convert_online(pg_catalog.regclass, pg_catalog.name, snowflake_layout, integer, pg_catalog.text[]) IS
	'the steps still to do to move a serial or identity key to Snowflake IDs while its table is in use; run them with \gexec';

CREATE FUNCTION idgen_widen(relation pg_catalog.regclass, column_name pg_catalog.name,
	batch_size integer DEFAULT 10000, accept pg_catalog.text[] DEFAULT '{}')
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_widen_plan(
		@extschema@.idgen_widen_key(relation, column_name, batch_size, accept IS NULL), NULL::@extschema@.snowflake_layout, batch_size, accept)
$$;
COMMENT ON FUNCTION idgen_widen(pg_catalog.regclass, pg_catalog.name, integer, pg_catalog.text[]) IS
	'the steps still to do to make a column, those that refer to it and its sequence bigint while in use; run them with \gexec';

CREATE FUNCTION snowflake_convert_cancel(relation pg_catalog.regclass, column_name pg_catalog.name)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
	SELECT 1, 'cancel', @extschema@.idgen_widen_call('cancel'::text, columns, 1)
	FROM @extschema@.idgen_convert_linked(@extschema@.idgen_widen_key(relation, column_name, 1, false)) AS columns
	WHERE @extschema@.idgen_shadow_removable(columns, false) <> '{}'
$$;
COMMENT ON FUNCTION snowflake_convert_cancel(pg_catalog.regclass, pg_catalog.name) IS
	'the steps that remove what an unfinished online conversion has added; run them with \gexec';
