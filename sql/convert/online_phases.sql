-- The phases of widening online. Each function does one transaction's work on one table.
-- A step finds its work in the catalogs, so it may be repeated, or come from a plan that is out of date.

CREATE FUNCTION idgen_widen_remove(relation pg_catalog.regclass) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	PERFORM @extschema@.idgen_shadow_hold(relation);
	IF (@extschema@.idgen_shadow_state(relation)).has_trigger THEN
		PERFORM @extschema@.idgen_convert_lock(ARRAY[relation], true);
	END IF;
	PERFORM @extschema@.idgen_shadow_drop(relation);
	RETURN @extschema@.idgen_shadow_of(relation) IS NULL;
END
$$;
COMMENT ON FUNCTION idgen_widen_remove(pg_catalog.regclass) IS 'internal: takes a shadow apart; true once it is gone';

-- It is better to learn now than after the copying that the shadow cannot have some index.
CREATE FUNCTION idgen_widen_try_indexes(relation pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	work record;
BEGIN
	FOR work IN
		SELECT * FROM @extschema@.idgen_shadow_index_work(relation)
		WHERE NOT EXISTS (SELECT FROM pg_index WHERE indexrelid = original AND indexprs IS NULL AND indpred IS NULL)
	LOOP
		BEGIN
			PERFORM @extschema@.idgen_shadow_create_index(relation, work.digest, work.definition, work.original);
			RAISE 'it can be built';
		EXCEPTION
			WHEN raise_exception THEN
			WHEN syntax_error_or_access_rule_violation OR feature_not_supported THEN
				RAISE feature_not_supported USING
					MESSAGE = format('cannot widen table %s online', relation),
					DETAIL = format('Its shadow cannot keep %s: %s.', work.object, SQLERRM),
					HINT = 'Drop that for the time of the conversion, or use snowflake_convert().';
		END;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_widen_try_indexes(pg_catalog.regclass) IS 'internal: an error unless an empty shadow can get all its indexes';

CREATE FUNCTION idgen_widen_prepare(relation pg_catalog.regclass, attnums smallint[]) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	widened smallint[];
BEGIN
	PERFORM @extschema@.idgen_shadow_hold(relation);
	IF (@extschema@.idgen_shadow_state(relation)).is_current THEN
		widened := @extschema@.idgen_shadow_widens(relation);
	END IF;

	IF widened = attnums THEN
		RETURN true;
	ELSIF NOT widened <@ attnums THEN
		RAISE object_in_use USING
			MESSAGE = format('table %s is in another online conversion', relation),
			HINT = (SELECT format('Finish that one, or run the steps of snowflake_convert_cancel(%L, %L).', relation, min(attname))
				FROM pg_attribute WHERE attrelid = relation AND attnum = ANY (widened));
	ELSIF @extschema@.idgen_shadow_of(relation) IS NOT NULL THEN
		PERFORM @extschema@.idgen_widen_remove(relation);
		RETURN false;
	END IF;

	PERFORM @extschema@.idgen_convert_lock(ARRAY[relation], true);
	PERFORM @extschema@.idgen_shadow_create(relation, attnums);
	PERFORM @extschema@.idgen_widen_try_indexes(relation);
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_widen_prepare(pg_catalog.regclass, smallint[]) IS
	'internal: gives a table a shadow, in place of any that is stale; true once it has one';

-- An index is built while writers only keep the log, so that they need not wait for it.
CREATE FUNCTION idgen_widen_index(relation pg_catalog.regclass) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	shadow CONSTANT record := @extschema@.idgen_shadow_state(relation);
	work record;
BEGIN
	SELECT * INTO work FROM @extschema@.idgen_shadow_index_work(relation) LIMIT 1;
	IF NOT FOUND THEN
		RETURN true;
	ELSIF shadow.is_live THEN
		PERFORM @extschema@.idgen_shadow_hold(relation);
		PERFORM @extschema@.idgen_convert_lock(ARRAY[relation], true);
		PERFORM @extschema@.idgen_shadow_set_live(relation, false);
	ELSIF work.obsolete IS NOT NULL THEN
		PERFORM @extschema@.idgen_shadow_drop_index(relation, work.obsolete);
	ELSE
		IF shadow.pages > 10000 THEN
			RAISE NOTICE 'building % for the shadow of %', work.object, relation;
		END IF;
		PERFORM @extschema@.idgen_shadow_create_index(relation, work.digest, work.definition, work.original);
	END IF;
	RETURN false;
END
$$;
COMMENT ON FUNCTION idgen_widen_index(pg_catalog.regclass) IS 'internal: builds or drops one index of a shadow; true if none is left';

-- Transactions commit in any order, so the log has been applied only if one reading from its start reaches its end.
CREATE FUNCTION idgen_widen_catch_up(relation pg_catalog.regclass, page bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next bigint;
BEGIN
	PERFORM @extschema@.idgen_shadow_hold(relation) WHERE page = 0;
	next := @extschema@.idgen_shadow_drain(relation, page);
	IF next IS NULL AND page = 0 THEN
		PERFORM @extschema@.idgen_convert_lock(ARRAY[relation], true);
		PERFORM @extschema@.idgen_shadow_set_live(relation, true);
	END IF;
	RETURN coalesce(next, 0);
END
$$;
COMMENT ON FUNCTION idgen_widen_catch_up(pg_catalog.regclass, bigint) IS
	'internal: applies some of a shadow''s log, and has it go live if little is left; returns the page to go on from';

CREATE FUNCTION idgen_widen_require(columns idgen_convert_column[], phase pg_catalog.text) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	phases CONSTANT text[] := @extschema@.idgen_shadow_phases();
	next CONSTANT integer := @extschema@.idgen_shadow_next_phase(columns);
BEGIN
	IF next < array_position(phases, phase) THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('phase "%s" of widening %s cannot run before phase "%s" has finished', phase, (columns[1]).relation, phases[next]),
			HINT = 'Mend the cause of any earlier error. Then ask for the steps of the conversion again, and run them in order.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_widen_require(idgen_convert_column[], pg_catalog.text) IS
	'internal: an error unless the phases before this one have finished';

CREATE FUNCTION idgen_widen_emptied(columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET default_tablespace = ''
AS $$
DECLARE
	next text;
BEGIN
	FOREACH next IN ARRAY ARRAY(SELECT statement FROM @extschema@.idgen_convert_widening(columns) ORDER BY step) LOOP
		EXECUTE next;
	END LOOP;
EXCEPTION
	-- The executor takes an emptied table for a materialized view without data.
	WHEN object_not_in_prerequisite_state THEN
		IF NOT EXISTS (SELECT FROM pg_event_trigger WHERE evtenabled <> 'D') THEN
			RAISE;
		END IF;
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('cannot swap %s, because an event trigger seems to use it', (columns[1]).relation),
			DETAIL = format('Its type is changed while it is empty, which gave the error: %s.', SQLERRM),
			HINT = 'Nothing has changed. Disable the event trigger and try again, or use snowflake_convert().';
END
$$;
COMMENT ON FUNCTION idgen_widen_emptied(idgen_convert_column[]) IS
	'internal: the steps of the locked conversion, which idgen_shadow_swap() runs while the tables are empty';

CREATE FUNCTION idgen_widen_swap(relations pg_catalog.regclass[], column_names pg_catalog.name[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	columns @extschema@.idgen_convert_column[] := @extschema@.idgen_convert_columns(relations, column_names);
BEGIN
	PERFORM @extschema@.idgen_shadow_hold(relation) FROM @extschema@.idgen_shadow_tables(columns);
	PERFORM @extschema@.idgen_convert_lock(@extschema@.idgen_convert_to_lock(columns), true);

	-- Only what is seen under the locks counts. Writers are waiting now, so any other lock must come at once.
	SET LOCAL lock_timeout = '200ms';
	columns := @extschema@.idgen_convert_columns(relations, column_names);
	PERFORM @extschema@.idgen_convert_refuse(format('table %s', relations[1]),
		@extschema@.idgen_convert_catalog_blockers(columns) || @extschema@.idgen_convert_online_blockers(columns));
	PERFORM @extschema@.idgen_widen_require(columns, 'swap'::text);
	PERFORM @extschema@.idgen_shadow_swap(ARRAY(SELECT relation FROM @extschema@.idgen_shadow_tables(columns)),
		ARRAY(SELECT oid FROM @extschema@.idgen_convert_foreign_keys(columns) ORDER BY oid), columns);
END
$$;
COMMENT ON FUNCTION idgen_widen_swap(pg_catalog.regclass[], pg_catalog.name[]) IS
	'internal: locks the tables, makes sure that their shadows are ready, and swaps';
