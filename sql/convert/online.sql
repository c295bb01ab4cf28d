-- snowflake_convert_online() and snowflake_convert_cancel(), and what runs their steps.
--
-- The phases are prepare (twins.sql), fill (fill.sql), index (twins.sql), swap (swap.sql)
-- and validate (foreign_keys.sql). A step finds its work in the catalogs when it runs, so
-- it may be repeated, or run from a plan that is out of date.

CREATE FUNCTION idgen_convert_require(key pg_catalog.pg_attribute, columns idgen_convert_column[], phase pg_catalog.text) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	unfinished CONSTANT text := CASE
		WHEN phase = 'validate' THEN 'swap'
		WHEN EXISTS (SELECT FROM @extschema@.idgen_convert_preparation(key, columns)) THEN 'prepare'
		WHEN phase = 'fill' THEN NULL
		WHEN EXISTS (SELECT FROM @extschema@.idgen_convert_unchecked(columns)) THEN 'fill'
		WHEN EXISTS (SELECT FROM @extschema@.idgen_convert_twin_indexes(columns) WHERE is_valid IS NOT TRUE) THEN 'index' END;
BEGIN
	IF unfinished IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('phase "%s" of converting %s cannot run before phase "%s" has finished',
				phase, @extschema@.idgen_convert_label(key), unfinished),
			HINT = 'Mend the cause of any earlier error, and run the steps of snowflake_convert_online() again.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_require(pg_catalog.pg_attribute, idgen_convert_column[], pg_catalog.text) IS
	'internal: an error unless the phases before this one have finished, for a key that has not been swapped';

CREATE FUNCTION idgen_convert_pending(key pg_catalog.pg_attribute, phase pg_catalog.text) RETURNS TABLE (root pg_catalog.regclass, n integer, statement pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_convert_preparation(key, @extschema@.idgen_convert_linked(key)) WHERE phase = 'prepare'
	UNION ALL
	SELECT * FROM @extschema@.idgen_convert_removal(key) WHERE phase = 'cancel'
$$;
COMMENT ON FUNCTION idgen_convert_pending(pg_catalog.pg_attribute, pg_catalog.text) IS
	'internal: the statements that phase "prepare" or "cancel" has yet to run';

-- One table at a time, so that writers wait for no other.
CREATE FUNCTION idgen_convert_alter_next(key pg_catalog.pg_attribute, phase pg_catalog.text) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next CONSTANT regclass := (SELECT root FROM @extschema@.idgen_convert_pending(key, phase) ORDER BY root <> key.attrelid, root::text LIMIT 1);
	pending text;
BEGIN
	IF next IS NULL THEN
		RETURN false;
	END IF;
	PERFORM @extschema@.idgen_convert_lock(@extschema@.idgen_convert_family(next), true);

	-- Another connection may have got ahead while we waited.
	key := @extschema@.idgen_convert_key(key.attrelid::regclass, key.attname);
	FOR pending IN SELECT statement FROM @extschema@.idgen_convert_pending(key, phase) WHERE root = next ORDER BY n LOOP
		EXECUTE pending;
	END LOOP;
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_convert_alter_next(pg_catalog.pg_attribute, pg_catalog.text) IS
	'internal: prepares or cancels in one more table; false if none is left';

CREATE FUNCTION idgen_convert_advance(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout,
	phase pg_catalog.text, batch_size integer, progress idgen_convert_progress)
	RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
BEGIN
	PERFORM @extschema@.idgen_convert_check_arguments(relation, column_name, layout, batch_size);
	key := @extschema@.idgen_convert_key(relation, column_name);

	IF phase = 'cancel' THEN
		progress.finished := NOT @extschema@.idgen_convert_alter_next(key, phase);
	ELSIF @extschema@.idgen_convert_is_done(key, layout) THEN
		progress.finished := CASE phase WHEN 'validate' THEN NOT @extschema@.idgen_convert_finish_key(@extschema@.idgen_convert_linked(key)) ELSE true END;
	ELSIF phase = 'prepare' THEN
		IF progress.finished IS NULL THEN
			PERFORM @extschema@.idgen_convert_refuse_online(key, layout);
		END IF;
		progress.finished := NOT @extschema@.idgen_convert_alter_next(key, phase);
	ELSIF phase = 'fill' THEN
		progress := @extschema@.idgen_convert_fill(key, batch_size, progress);
	ELSIF phase = 'swap' THEN
		progress := @extschema@.idgen_convert_swap(key, layout, progress);
	ELSIF phase = 'validate' THEN
		PERFORM @extschema@.idgen_convert_require(key, @extschema@.idgen_convert_linked(key), phase);
	ELSE
		RAISE invalid_parameter_value USING
			MESSAGE = format('a conversion has no step "%s"', phase),
			HINT = 'Run the statements that snowflake_convert_online() returns.';
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_advance(pg_catalog.regclass, pg_catalog.name, snowflake_layout, pg_catalog.text, integer, idgen_convert_progress) IS
	'internal: one transaction of a step of an online conversion';

CREATE PROCEDURE idgen_convert_step(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout,
	phase pg_catalog.text, batch_size integer)
	AS 'MODULE_PATHNAME', 'idgen_convert_step' LANGUAGE c;
COMMENT ON PROCEDURE idgen_convert_step(pg_catalog.regclass, pg_catalog.name, snowflake_layout, pg_catalog.text, integer) IS
	'internal: runs a step of an online conversion, in as many transactions as it takes';

CREATE FUNCTION idgen_convert_call(key pg_catalog.pg_attribute, layout snowflake_layout, phase pg_catalog.text, batch_size integer) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('CALL %s.idgen_convert_step(%L::pg_catalog.regclass, %L::pg_catalog.name, %L::%1$s.snowflake_layout, '
		'%5$L::pg_catalog.text, %6$s);', '@extschema@', key.attrelid::regclass, key.attname, layout, phase, batch_size)
$$;
COMMENT ON FUNCTION idgen_convert_call(pg_catalog.pg_attribute, snowflake_layout, pg_catalog.text, integer) IS
	'internal: the statement that runs a step';

CREATE FUNCTION idgen_convert_check_arguments(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout, batch_size integer)
	RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF num_nulls(relation, column_name, layout, batch_size) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of an online conversion must not be null',
			HINT = 'Leave out "layout" or "batch_size" to get its default.';
	ELSIF batch_size NOT BETWEEN 1 AND 1000000 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('batch size %s is out of range', batch_size),
			HINT = 'Pass a number of rows from 1 to 1000000. A writer may have to wait for one batch.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_table(relation);
END
$$;
COMMENT ON FUNCTION idgen_convert_check_arguments(pg_catalog.regclass, pg_catalog.name, snowflake_layout, integer) IS
	'internal: an error unless the arguments of an online conversion make sense';

CREATE FUNCTION idgen_convert_refuse_online(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_blockers(key, columns, layout, true) || @extschema@.idgen_convert_fill_blockers(columns))
	FROM @extschema@.idgen_convert_linked(key) AS columns
$$;
COMMENT ON FUNCTION idgen_convert_refuse_online(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: an error if something blocks an online conversion';

CREATE FUNCTION idgen_convert_announce(columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	tables CONSTANT regclass[] := @extschema@.idgen_convert_narrow_tables(columns);
BEGIN
	RAISE NOTICE USING
		MESSAGE = format('each of these columns will become the last of its table: %s', (
			SELECT string_agg(format('%s.%I', relation, column_name), ', ') FROM unnest(columns) WHERE is_narrow AND NOT is_inherited)),
		DETAIL = 'Until then, SELECT * also shows its twin. A prepared statement whose result changes fails until it is prepared again.',
		HINT = 'Make sure that every INSERT and COPY names its columns.';
	IF EXISTS (SELECT FROM @extschema@.idgen_convert_update_hooks(tables) WHERE enabled = 'O') THEN
		RAISE NOTICE 'filling will set session_replication_role to replica, so that your triggers do not fire';
	END IF;
	IF current_setting('statement_timeout') <> '0' THEN
		RAISE WARNING 'statement_timeout may end a step before it has finished' USING HINT = 'Run SET statement_timeout = 0 first.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_announce(idgen_convert_column[]) IS
	'internal: says what an online conversion will mean for the application';

CREATE FUNCTION idgen_convert_online_steps(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout, batch_size integer)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH steps (rank, phase, statement, index) AS (
		SELECT rank, phase, @extschema@.idgen_convert_call(key, layout, phase, batch_size), NULL
		FROM (VALUES
			(1, 'prepare', EXISTS (SELECT FROM @extschema@.idgen_convert_preparation(key, columns))),
			(2, 'fill', EXISTS (SELECT FROM @extschema@.idgen_convert_unchecked(columns))),
			(5, 'swap', true),
			(6, 'validate', EXISTS (SELECT FROM @extschema@.idgen_convert_foreign_keys(columns)))) AS calls (rank, phase, is_needed)
		WHERE is_needed
		UNION ALL
		-- No procedure can run these. A build that was interrupted has left an invalid index.
		SELECT rank, 'index', command, original::text
		FROM @extschema@.idgen_convert_twin_indexes(columns), LATERAL (VALUES
			(3, format('DROP INDEX CONCURRENTLY IF EXISTS %s;', name), NOT is_valid),
			(4, statement, is_valid IS NOT TRUE)) AS commands (rank, command, is_needed)
		WHERE is_needed
	)
	SELECT row_number() OVER (ORDER BY rank, index COLLATE "C"), phase, statement FROM steps ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_convert_online_steps(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout, integer) IS
	'internal: the steps that remain for a key that has not been swapped';

CREATE FUNCTION snowflake_convert_online(
	relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout DEFAULT 'default', batch_size integer DEFAULT 10000)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
	columns @extschema@.idgen_convert_column[];
BEGIN
	PERFORM @extschema@.idgen_convert_check_arguments(relation, column_name, layout, batch_size);
	key := @extschema@.idgen_convert_key(relation, column_name);
	columns := @extschema@.idgen_convert_linked(key);

	IF @extschema@.idgen_convert_is_done(key, layout) THEN
		RETURN QUERY
		SELECT 1, 'validate', @extschema@.idgen_convert_call(key, layout, 'validate'::text, batch_size)
		WHERE EXISTS (SELECT FROM @extschema@.idgen_convert_unfinished_keys(columns));
		RETURN;
	END IF;

	PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_blockers(key, columns, layout, true)
		|| @extschema@.idgen_convert_fill_blockers(columns) || ARRAY(SELECT @extschema@.idgen_convert_subscribers(columns)));
	PERFORM @extschema@.idgen_convert_warn(columns, layout);
	IF EXISTS (SELECT FROM @extschema@.idgen_convert_preparation(key, columns)) THEN
		PERFORM @extschema@.idgen_convert_announce(columns);
	END IF;
	RETURN QUERY SELECT * FROM @extschema@.idgen_convert_online_steps(key, columns, layout, batch_size);
END
$$;
COMMENT ON FUNCTION snowflake_convert_online(pg_catalog.regclass, pg_catalog.name, snowflake_layout, integer) IS
	'the steps still to do to move a serial or identity key to Snowflake IDs while its table is in use; run them with \gexec';

CREATE FUNCTION snowflake_convert_cancel(relation pg_catalog.regclass, column_name pg_catalog.name)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
	layout @extschema@.snowflake_layout := 'default';
BEGIN
	PERFORM @extschema@.idgen_convert_check_arguments(relation, column_name, layout, 1);
	key := @extschema@.idgen_convert_key(relation, column_name);

	IF EXISTS (SELECT FROM @extschema@.idgen_convert_removal(key)) THEN
		RETURN QUERY SELECT 1, 'cancel', @extschema@.idgen_convert_call(key, layout, 'cancel'::text, 1);
		RETURN;
	END IF;

	SELECT call.layout INTO layout
	FROM pg_attrdef, @extschema@.idgen_read_default(adbin) AS call
	WHERE (adrelid, adnum) = (key.attrelid, key.attnum);
	IF layout IS NOT NULL AND EXISTS (SELECT FROM @extschema@.idgen_convert_unfinished_keys(@extschema@.idgen_convert_linked(key))) THEN
		RAISE WARNING USING
			MESSAGE = format('it is too late to cancel the conversion of %s', @extschema@.idgen_convert_label(key)),
			DETAIL = 'The column already takes Snowflake IDs. The step that remains validates its foreign keys.';
		RETURN QUERY SELECT 1, 'validate', @extschema@.idgen_convert_call(key, layout, 'validate'::text, 1);
	END IF;
END
$$;
COMMENT ON FUNCTION snowflake_convert_cancel(pg_catalog.regclass, pg_catalog.name) IS
	'the steps that remove an unfinished online conversion; run them with \gexec';
