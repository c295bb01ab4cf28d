-- idgen_widen_step(), which takes a phase through its tables in many transactions, and reports on it.

CREATE FUNCTION idgen_widen_begin(phase pg_catalog.text, relations pg_catalog.regclass[], column_names pg_catalog.name[], batch_size integer)
	RETURNS idgen_widen_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	progress @extschema@.idgen_widen_progress;
	root regclass;
BEGIN
	IF (phase = ANY (@extschema@.idgen_shadow_phases() || 'cancel'::text) AND cardinality(relations) = cardinality(column_names)
		AND cardinality(relations) > 0 AND batch_size > 0) IS NOT TRUE
	THEN
		RAISE invalid_parameter_value USING
			MESSAGE = 'that is no step of an online conversion',
			HINT = 'Run the statements that snowflake_convert_online() returns.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_table(relation), @extschema@.idgen_convert_key(relation, column_name)
	FROM unnest(relations, column_names) AS given (relation, column_name);
	progress.columns := @extschema@.idgen_convert_columns(relations, column_names);

	IF phase IN ('finish', 'cancel') THEN
		progress.tables := @extschema@.idgen_shadow_removable(progress.columns, phase = 'finish');
	ELSE
		PERFORM @extschema@.idgen_widen_require(progress.columns, phase);
		progress.tables := ARRAY(SELECT relation FROM @extschema@.idgen_shadow_tables(progress.columns));
	END IF;

	-- A widened column has lost its statistics. While the shadows are there, they show that this remains to do.
	IF phase IN ('finish', 'cancel') AND @extschema@.idgen_shadow_removable(progress.columns, true) <> '{}' THEN
		FOR root IN SELECT DISTINCT unnest(relations) LOOP
			EXECUTE format('ANALYZE %s', root);
		END LOOP;
	END IF;
	progress.began := CASE phase WHEN 'verify' THEN pg_current_xact_id()::xid END;
	progress.page := 0;
	progress.reported_at := clock_timestamp();
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_widen_begin(pg_catalog.text, pg_catalog.regclass[], pg_catalog.name[], integer) IS
	'internal: checks a step''s arguments, and finds its tables';

CREATE FUNCTION idgen_widen_report(phase pg_catalog.text, progress idgen_widen_progress) RETURNS idgen_widen_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	relation CONSTANT regclass := progress.tables[1];
	shadow CONSTANT record := @extschema@.idgen_shadow_state(relation);
	backlog CONSTANT bigint := shadow.log_pages - progress.page;
BEGIN
	IF phase = 'copy' THEN
		RAISE NOTICE 'copied % of % pages of %', shadow.pages_copied, shadow.pages, relation;
	ELSIF phase = 'swap' OR progress.began IS NOT NULL THEN
		RAISE NOTICE 'waiting for older transactions before % can go on', relation USING
			HINT = 'Look for the oldest in pg_stat_activity, pg_prepared_xacts, pg_stat_replication and pg_replication_slots.';
	ELSIF phase = 'verify' AND NOT shadow.is_live THEN
		RAISE NOTICE 'catching up with the writes to %: % pages of its log remain', relation, backlog;
		progress.setbacks := CASE WHEN backlog >= progress.backlog THEN progress.setbacks + 1 ELSE 0 END;
		progress.backlog := backlog;
		IF progress.setbacks >= 12 THEN
			RAISE object_in_use USING
				MESSAGE = format('the shadow of table %s cannot catch up with its writers', relation),
				HINT = 'Run the steps again when less is written, or those of snowflake_convert_cancel().';
		END IF;
	ELSE
		RAISE NOTICE 'phase "%" has % tables left', phase, cardinality(progress.tables);
	END IF;
	progress.reported_at := clock_timestamp();
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_widen_report(pg_catalog.text, idgen_widen_progress) IS
	'internal: says how far a step has come, and ends one that has fallen further behind for a minute';

-- Definitions are printed under these settings, and must be read under the same.
CREATE FUNCTION idgen_widen_advance(phase pg_catalog.text, relations pg_catalog.regclass[], column_names pg_catalog.name[], batch_size integer,
	progress idgen_widen_progress)
	RETURNS idgen_widen_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3 SET array_nulls = on
	SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
DECLARE
	this CONSTANT regclass := progress.tables[1];
	shadow record;
	is_done boolean := false;
BEGIN
	IF progress.tables IS NULL THEN
		RETURN @extschema@.idgen_widen_begin(phase, relations, column_names, batch_size);
	ELSIF this IS NULL THEN
		PERFORM @extschema@.idgen_widen_swap(relations, column_names) WHERE phase = 'swap';
		progress.finished := true;
		RETURN progress;
	ELSIF clock_timestamp() > progress.reported_at + '5 s' THEN
		progress := @extschema@.idgen_widen_report(phase, progress);
	END IF;

	CASE phase
	WHEN 'prepare' THEN
		is_done := @extschema@.idgen_widen_prepare(this,
			ARRAY(SELECT attnum FROM unnest(progress.columns) WHERE relation = this AND is_narrow ORDER BY 1));
	WHEN 'copy' THEN
		PERFORM @extschema@.idgen_shadow_copy(this, batch_size);
		is_done := (SELECT pages_copied >= pages FROM @extschema@.idgen_shadow_state(this));
	WHEN 'index' THEN
		is_done := @extschema@.idgen_widen_index(this);
	WHEN 'verify' THEN
		shadow := @extschema@.idgen_shadow_state(this);
		IF shadow.is_verified THEN
			is_done := true;
		ELSIF shadow.is_live THEN
			IF NOT @extschema@.idgen_shadow_verify(this) THEN
				RAISE WARNING 'the shadow of table % has other rows than the table, and will not be used', this
					USING HINT = 'Something has written to the table without firing its triggers. The table is unharmed.';
			END IF;
		-- Writing costs more from going live until the swap, which must wait for these transactions too.
		ELSIF progress.began IS NOT NULL THEN
			IF age(@extschema@.idgen_shadow_horizon(this)) < age(progress.began) THEN
				progress.began := NULL;
			ELSE
				PERFORM pg_sleep(0.02);
			END IF;
		ELSE
			progress.page := @extschema@.idgen_widen_catch_up(this, progress.page);
		END IF;
	WHEN 'swap' THEN
		is_done := @extschema@.idgen_shadow_is_old(this);
		PERFORM pg_sleep(0.02) WHERE NOT is_done;
	ELSE
		is_done := @extschema@.idgen_widen_remove(this);
	END CASE;

	IF is_done THEN
		progress.tables := progress.tables[2:];
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_widen_advance(pg_catalog.text, pg_catalog.regclass[], pg_catalog.name[], integer, idgen_widen_progress) IS
	'internal: one transaction of a step of an online conversion';

-- A procedure that commits can have no SET clause. So this one has the caller's search_path, and must use no operator or unqualified name.
CREATE PROCEDURE idgen_widen_step(phase pg_catalog.text, relations pg_catalog.regclass[], column_names pg_catalog.name[], batch_size integer)
	LANGUAGE plpgsql
AS $$
DECLARE
	progress @extschema@.idgen_widen_progress;
BEGIN
	IF NOT @extschema@.idgen_widen_may_commit() THEN
		RAISE active_sql_transaction USING
			MESSAGE = 'a step of an online conversion cannot run inside a transaction block',
			HINT = 'Send each statement by itself, in autocommit mode.';
	END IF;

	-- Each look at the catalogs needs a snapshot of its own.
	COMMIT;
	SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
	LOOP
		progress := @extschema@.idgen_widen_advance(phase, relations, column_names, batch_size, progress);
		EXIT WHEN progress.finished;
		COMMIT AND CHAIN;
	END LOOP;
END
$$;
COMMENT ON PROCEDURE idgen_widen_step(pg_catalog.text, pg_catalog.regclass[], pg_catalog.name[], integer) IS
	'internal: runs a step of an online conversion, in as many transactions as it takes';
