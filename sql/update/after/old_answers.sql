-- Settles what users have built on answers that 2.0 no longer gives.
--
-- The decoders are immutable, yet a number below a layout's first ID is now NULL, and text that has lost a character is
-- refused. Indexes and statistics are rebuilt. Rows are the user's to change, so where they no longer agree with a generated
-- column, a constraint or a partition key, the update is refused. The library gives the new answers already, so the user can
-- mend them first.
--
-- As in a restore, users' functions get only this search_path.

SET LOCAL search_path = pg_catalog, pg_temp;

-- The server does not record what a quoted body calls, so there we look for the name's first word. A false find costs only time.
CREATE FUNCTION @extschema@.idgen_update_dependents(OUT class regclass, OUT object oid, OUT number integer) RETURNS SETOF record
	LANGUAGE sql SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE bodies AS MATERIALIZED (
		SELECT oid, prosrc FROM pg_proc WHERE oid >= 16384 AND probin IS NULL
	), mentions AS MATERIALIZED (
		SELECT jsonb_object_agg(word, callers) AS by_word
		FROM (SELECT word, jsonb_agg(DISTINCT oid) FROM bodies, regexp_split_to_table(lower(prosrc), '\W+') AS word GROUP BY word) AS words (word, callers)
	), reached (class, object, number) AS (
		SELECT tableoid, oid, 0 FROM pg_proc
		WHERE pronamespace = '@extschema@'::regnamespace AND proname ~
			'^(snowflake_(time|worker|sequence|datacenter|decode|make|backfill|in_range|describe)|(snowflake|uuid)_from_text(_or_null)?|uuid_parse)$'
		UNION
		SELECT next.* FROM reached, LATERAL (
			SELECT classid, objid, objsubid FROM pg_depend
			WHERE (refclassid, refobjid) = (class, object)
				AND (class <> 'pg_class'::regclass OR (SELECT relkind IN ('v', 'm') FROM pg_class WHERE oid = object))
			UNION ALL
			SELECT 'pg_class'::regclass, ev_class, 0 FROM pg_rewrite WHERE (tableoid, oid) = (class, object) AND ev_type = '1'
			UNION ALL
			SELECT 'pg_type'::regclass, contypid, 0 FROM pg_constraint WHERE (tableoid, oid) = (class, object) AND contypid <> 0
			UNION ALL
			SELECT tableoid, caller::oid, 0
			FROM pg_proc, mentions, jsonb_array_elements_text(by_word -> substring(lower(proname) FROM '\w+')) AS caller
			WHERE (tableoid, oid) = (class, object)
			UNION ALL
			SELECT 'pg_proc'::regclass, bodies.oid, 0 FROM pg_operator AS called, bodies
			WHERE (tableoid, called.oid) = (class, object) AND strpos(prosrc, oprname) > 0) AS next
	)
	TABLE reached
$$;

-- Why not all of a table's rows pass a test, or NULL if they do. The test is a user's code, so it is parsed and run as the
-- table's owner, and whatever it does is rolled back. Indexes and constraints may be stale, so the plan must not use them.
CREATE FUNCTION @extschema@.idgen_update_test_rows(relation regclass, test text) RETURNS text
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = on SET enable_indexscan = off
	SET enable_bitmapscan = off SET constraint_exclusion = off
AS $$
DECLARE
	entry CONSTANT pg_class := pg_class FROM pg_class WHERE oid = relation;
BEGIN
	PERFORM set_config('idgen.check_layouts', 'off', true);
	IF entry.relforcerowsecurity THEN
		EXECUTE format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY', relation);
	END IF;
	EXECUTE format('CREATE FUNCTION %s.idgen_update_as_owner() RETURNS void LANGUAGE plpgsql SECURITY DEFINER AS %L', '@extschema@',
		format('#variable_conflict use_column BEGIN IF EXISTS (SELECT FROM ONLY %s WHERE (%s) IS FALSE) THEN RAISE %L; END IF; END',
			relation, test, 'some rows do not agree with it'));
	EXECUTE format('ALTER FUNCTION %s.idgen_update_as_owner() OWNER TO %s', '@extschema@', entry.relowner::regrole);
	EXECUTE format('SELECT %s.idgen_update_as_owner()', '@extschema@');
	RAISE SQLSTATE 'IDUND';
EXCEPTION
	WHEN SQLSTATE 'IDUND' THEN RETURN NULL;
	WHEN OTHERS THEN RETURN SQLERRM;
END
$$;

DO $$
DECLARE
	installed_at timestamptz;
	problems text;
	indexes regclass[];
	tables regclass[];
	snapshots text;
	relation regclass;
BEGIN
	WITH dependents AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_update_dependents()
	), relations AS (
		SELECT pg_class.* FROM dependents JOIN pg_class ON (tableoid, oid) = (class, object) WHERE number = 0
	), tests (table_id, subject, test, remedy) AS (
		-- On 14 it is the column that depends on what it calls, and later its expression.
		SELECT attrelid, format('Generated column %I of %s', attname, attrelid::regclass),
			format('%I::text IS NOT DISTINCT FROM (%s)::%s::text', attname, pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod)),
			concat(CASE WHEN attnotnull THEN format('ALTER TABLE %s ALTER %I DROP NOT NULL; ', attrelid::regclass, attname) END,
				'UPDATE ', attrelid::regclass, ' SET ', (
				SELECT string_agg(format('%1$I = %1$I', source.attname), ', ')
				FROM pg_depend JOIN pg_attribute AS source ON (source.attrelid, source.attnum) = (refobjid, refobjsubid)
				WHERE (classid, objid, objsubid) IN ((pg_attrdef.tableoid, pg_attrdef.oid, 0), ('pg_class'::regclass, adrelid, adnum))
					AND source.attgenerated = ''),
				'; -- computes it again; or drop the column')
		FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
		WHERE attgenerated = 's' AND ((pg_attrdef.tableoid, oid, 0) IN (TABLE dependents) OR ('pg_class'::regclass, adrelid, adnum) IN (TABLE dependents))
		UNION ALL
		SELECT conrelid, format('Constraint %I of %s', conname, conrelid::regclass), pg_get_expr(conbin, conrelid),
			format('ALTER TABLE %s DROP CONSTRAINT %I; -- or change the rows', conrelid::regclass, conname)
		FROM dependents JOIN pg_constraint ON (tableoid, oid) = (class, object)
		WHERE contype = 'c' AND convalidated AND conrelid <> 0
		UNION ALL
		SELECT attrelid, format('The type of column %I of %s', attname, attrelid::regclass),
			format('%I::text::%s IS NULL OR %1$I IS NOT NULL', attname, format_type(atttypid, atttypmod)),
			'-- Change the rows, or the domain''s constraint.'
		FROM dependents JOIN pg_attribute ON (class, attrelid, attnum) = ('pg_class'::regclass, object, number)
		WHERE ('pg_type'::regclass, atttypid, 0) IN (TABLE dependents)
		UNION ALL
		SELECT relid, format('The bound of partition %s', relid), pg_get_partition_constraintdef(relid),
			format('UPDATE %s SET %I = %2$I WHERE tableoid = %s; -- moves them, given a default partition', pg_partition_root(relid),
				(SELECT attname FROM pg_attribute WHERE attrelid = relid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' AND attidentity <> 'a'
					ORDER BY attnum LIMIT 1), relid::oid)
		FROM (SELECT DISTINCT relid FROM relations, pg_partition_tree(oid) WHERE relkind = 'p' AND isleaf) AS leaves
	), failures AS MATERIALIZED (
		SELECT subject, remedy, @extschema@.idgen_update_test_rows(table_id::regclass, test) AS reason
		FROM tests JOIN pg_class ON oid = table_id
		WHERE relkind = 'r' AND relpersistence <> 't' AND test IS NOT NULL
	), stale_indexes AS (
		SELECT indexrelid, indrelid FROM relations JOIN pg_index ON indexrelid = oid
		WHERE relkind = 'i' AND relpersistence <> 't' AND indisvalid
	)
	SELECT
		(SELECT string_agg(format(E'%s: %s.\n  %s', subject, reason, remedy), E'\n' ORDER BY subject) FROM failures WHERE reason IS NOT NULL),
		ARRAY(SELECT indexrelid FROM stale_indexes ORDER BY 1),
		ARRAY(SELECT indrelid FROM stale_indexes
			UNION SELECT stxrelid FROM dependents JOIN pg_statistic_ext ON (tableoid, oid) = (class, object) ORDER BY 1),
		(SELECT string_agg(format('REFRESH MATERIALIZED VIEW %s;', oid::regclass), ' ' ORDER BY oid) FROM relations
			WHERE relkind = 'm' AND relispopulated)
	INTO problems, indexes, tables, snapshots;

	IF problems IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = 'some rows rely on an answer that idgen no longer gives',
			DETAIL = problems,
			HINT = 'A number below 2^52 is no ID of layout "default", nor one below 2^40 of "js53". Mend each object as shown, and update again. '
				'Where a name was not found, give the function that uses it a search_path.';
	END IF;

	-- A connection from before the files were installed could put old answers into a rebuilt index.
	IF indexes <> '{}' AND EXISTS (SELECT FROM pg_extension WHERE extname = 'idgen') THEN
		installed_at := (pg_stat_file(setting || '/idgen.so', true)).change FROM pg_config WHERE name = 'PKGLIBDIR';
	END IF;
	SELECT string_agg(pid::text, ', ' ORDER BY pid) INTO problems FROM pg_stat_activity
	WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_start < installed_at + interval '1 second'
		AND backend_type NOT IN ('autovacuum worker', 'parallel worker', 'walsender');
	IF problems IS NOT NULL THEN
		RAISE object_in_use USING
			MESSAGE = format('cannot rebuild index %s while connections may have the old library', indexes[1]),
			DETAIL = format('These processes began before the new one was installed: %s.', problems),
			HINT = 'Let them reconnect, and update again.';
	END IF;

	-- The server runs both commands as the table's owner.
	FOREACH relation IN ARRAY indexes LOOP
		EXECUTE format('REINDEX INDEX %s', relation);
	END LOOP;
	FOREACH relation IN ARRAY tables LOOP
		EXECUTE format('ANALYZE %s', relation);
	END LOOP;

	IF snapshots IS NOT NULL THEN
		RAISE WARNING 'materialized views keep what they decoded until they are refreshed' USING HINT = snapshots;
	END IF;
END
$$;

DROP FUNCTION @extschema@.idgen_update_dependents(), @extschema@.idgen_update_test_rows(regclass, text);
