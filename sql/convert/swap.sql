-- The swap: in one short transaction, each twin takes the place of its column.
-- No statement here reads or writes a row.

CREATE FUNCTION idgen_convert_swap_columns(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	-- A sequence would be dropped with the column that owns it.
	SELECT format('ALTER SEQUENCE %s OWNED BY %s.%I;', objid::regclass, relation, @extschema@.idgen_convert_twin(column_name))
	FROM unnest(columns) JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, attnum)
	WHERE is_narrow AND (classid, deptype) = (refclassid, 'a') AND (SELECT relkind = 'S' FROM pg_class WHERE oid = objid)
		AND objid IS DISTINCT FROM @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname)
	UNION ALL
	SELECT format('DROP TRIGGER %I ON %s; ALTER TABLE %2$s DROP COLUMN %3$I; ALTER TABLE %2$s RENAME COLUMN %4$I TO %3$I;',
		trigger_name, relation, column_name, @extschema@.idgen_convert_twin(column_name))
	FROM unnest(columns) JOIN @extschema@.idgen_convert_twins() USING (relation, column_name)
	WHERE is_narrow
$$;
COMMENT ON FUNCTION idgen_convert_swap_columns(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the statements that drop each column and give its name to the twin';

-- From PostgreSQL 18 the constraint has a name. A partition keeps a name of its own only if it comes before its parent.
CREATE FUNCTION idgen_convert_swap_not_null(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH not_null AS MATERIALIZED (
		SELECT relation, column_name, conname, connoinherit, obj_description(pg_constraint.oid, 'pg_constraint') AS comment
		FROM unnest(columns) JOIN pg_attribute USING (attnum)
			LEFT JOIN pg_constraint ON (conrelid, contype, conkey) = (relation, 'n', ARRAY[attnum])
		WHERE attrelid = relation AND is_narrow AND attnotnull
	)
	(SELECT CASE WHEN conname IS NULL THEN format('ALTER TABLE %s ALTER COLUMN %I SET NOT NULL;', relation, column_name)
		ELSE format('ALTER TABLE %s ADD CONSTRAINT %I NOT NULL %I%s;', relation, conname, column_name,
			CASE WHEN connoinherit THEN ' NO INHERIT' END) END
	FROM not_null AS child
	WHERE NOT EXISTS (
		SELECT FROM pg_inherits JOIN not_null AS parent ON parent.relation = inhparent
		WHERE inhrelid = child.relation AND parent.column_name = child.column_name AND parent.conname IS NOT DISTINCT FROM child.conname)
	ORDER BY (SELECT count(*) FROM pg_partition_ancestors(relation)) DESC)
	UNION ALL
	SELECT @extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, relation), comment) FROM not_null WHERE comment IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_swap_not_null(idgen_convert_column[]) IS
	'internal: the statements that make the new columns NOT NULL';

CREATE FUNCTION idgen_convert_swap_properties(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT concat_ws(' ',
		alter_column || ' SET DEFAULT ' || pg_get_expr(adbin, adrelid) || ';',
		alter_column || ' SET STATISTICS ' || nullif(attstattarget, -1) || ';',
		alter_column || ' SET (' || array_to_string(attoptions, ', ') || ');',
		@extschema@.idgen_convert_grants(attacl, relowner, 'TABLE ' || relation, column_name),
		format('COMMENT ON COLUMN %s.%I IS %L;', relation, column_name, col_description(relation, attnum)))
	FROM unnest(columns) JOIN pg_attribute USING (attnum) JOIN pg_class ON pg_class.oid = relation
		LEFT JOIN pg_attrdef ON (adrelid, adnum) = (relation, attnum),
		format('ALTER TABLE ONLY %s ALTER COLUMN %I', relation, column_name) AS alter_column
	WHERE attrelid = relation AND is_narrow
$$;
COMMENT ON FUNCTION idgen_convert_swap_properties(idgen_convert_column[]) IS
	'internal: the statements that give the new columns the defaults, options, grants and comments of the old';

CREATE FUNCTION idgen_convert_swap_checks(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH copies AS MATERIALIZED (
		SELECT relation, name, conname FROM @extschema@.idgen_convert_checks(columns) JOIN pg_constraint ON oid = original
	)
	SELECT format('ALTER TABLE %s RENAME CONSTRAINT %I TO %I;', relation, name, conname) FROM copies
	UNION ALL
	SELECT @extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, conrelid::regclass), obj_description(oid, 'pg_constraint'))
	FROM copies JOIN pg_constraint USING (conname)
	WHERE conrelid = ANY (@extschema@.idgen_convert_family(relation))
	UNION ALL
	SELECT format('ALTER TABLE %s DROP CONSTRAINT IF EXISTS %I;', conrelid::regclass, conname)
	FROM pg_constraint
	WHERE conrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND starts_with(conname, '~idgen_convert_') AND coninhcount = 0
		AND conname NOT IN (SELECT name FROM copies)
$$;
COMMENT ON FUNCTION idgen_convert_swap_checks(idgen_convert_column[]) IS
	'internal: the statements that give the copies of CHECK constraints their names, and drop the conversion''s own';

CREATE FUNCTION idgen_convert_replace_index(index pg_catalog.regclass, twin pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE relkind
		WHEN 'i' THEN concat_ws(' ', format('ALTER INDEX %s RENAME TO %I;', twin, relname),
			add_constraint || CASE WHEN indisprimary THEN 'PRIMARY KEY' ELSE 'UNIQUE' END || format(' USING INDEX %I;', relname))
		ELSE concat_ws(' ',
			coalesce(add_constraint || pg_get_constraintdef(pg_constraint.oid)
				|| coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', ''), pg_get_indexdef(index)) || ';',
			(SELECT format('ALTER INDEX %s SET TABLESPACE %I;', index, spcname) FROM pg_tablespace WHERE oid = reltablespace))
		END
	FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
		LEFT JOIN pg_constraint ON (conrelid, conindid) = (indrelid, indexrelid) AND contype IN ('p', 'u'),
		LATERAL (SELECT format('ALTER TABLE ONLY %s ADD CONSTRAINT ', indrelid::regclass) || quote_ident(conname) || ' ') AS start (add_constraint)
	WHERE indexrelid = index
$$;
COMMENT ON FUNCTION idgen_convert_replace_index(pg_catalog.regclass, pg_catalog.text) IS
	'internal: the statements that put a copy in the place of an index, or create a partitioned one that is still empty';

CREATE FUNCTION idgen_convert_index_properties(index pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT concat_ws(' ',
		(SELECT format('ALTER INDEX %s ATTACH PARTITION %s;', inhparent::regclass, index) FROM pg_inherits WHERE inhrelid = index),
		CASE WHEN indisreplident THEN format('ALTER TABLE ONLY %s REPLICA IDENTITY USING INDEX %I;', indrelid::regclass, relname) END,
		CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I;', indrelid::regclass, relname) END,
		(SELECT string_agg(format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s;', index, attnum, attstattarget), ' ')
			FROM pg_attribute WHERE attrelid = index AND attstattarget >= 0),
		@extschema@.idgen_convert_comment('INDEX ' || index, obj_description(index, 'pg_class')),
		(SELECT @extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, indrelid::regclass), obj_description(oid, 'pg_constraint'))
			FROM pg_constraint WHERE (conrelid, conindid) = (indrelid, index) AND contype IN ('p', 'u')))
	FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
	WHERE indexrelid = index
$$;
COMMENT ON FUNCTION idgen_convert_index_properties(pg_catalog.regclass) IS
	'internal: the statements that give a new index the parent, roles and comments of the old';

CREATE FUNCTION idgen_convert_swap_indexes(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH indexes AS MATERIALIZED (
		SELECT indexrelid::regclass AS index, name AS twin, (SELECT count(*) FROM pg_partition_ancestors(indexrelid)) AS depth
		FROM @extschema@.idgen_convert_indexes(columns) LEFT JOIN @extschema@.idgen_convert_twin_indexes(columns) ON original = indexrelid
	)
	-- First go the copies of indexes that have been dropped or changed since.
	SELECT format('DROP INDEX %s;', indexrelid::regclass)
	FROM pg_index JOIN pg_class ON oid = indexrelid
	WHERE indrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND relname ~ '^idgen_convert_[0-9a-f]{16}$'
		AND NOT EXISTS (SELECT FROM indexes WHERE to_regclass(twin) = indexrelid)
	UNION ALL
	-- An index has its own names for its columns, which psql shows.
	SELECT format('ALTER TABLE %s RENAME COLUMN %I TO %I;', twin, new.attname, old.attname)
	FROM indexes JOIN pg_attribute AS old ON old.attrelid = index
		JOIN pg_attribute AS new ON (new.attrelid, new.attnum) = (to_regclass(twin), old.attnum)
	WHERE new.attname = @extschema@.idgen_convert_twin(old.attname)
	UNION ALL
	SELECT @extschema@.idgen_convert_replace_index(index, twin) FROM indexes
	UNION ALL
	(SELECT @extschema@.idgen_convert_index_properties(index) FROM indexes ORDER BY depth DESC)
$$;
COMMENT ON FUNCTION idgen_convert_swap_indexes(idgen_convert_column[]) IS
	'internal: the statements that put the copies in the place of the indexes';

CREATE FUNCTION idgen_convert_swap_statements(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout)
	RETURNS pg_catalog.text[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	WITH carried AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_convert_carried(columns, true)
	), foreign_keys AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_convert_foreign_keys(columns)
	), statements (phase, statement, n) AS (
		SELECT 1, to_drop, -n FROM carried
		UNION ALL
		SELECT 2, format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname), 0 FROM foreign_keys
		UNION ALL
		SELECT 3, statement, ordinality
		FROM @extschema@.idgen_convert_identity(key, @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname)) WITH ORDINALITY
		WHERE key.attidentity <> ''
		UNION ALL
		SELECT 3, statement, 0 FROM @extschema@.idgen_convert_release(key)
		UNION ALL
		SELECT 4, * FROM @extschema@.idgen_convert_swap_columns(key, columns) WITH ORDINALITY
		UNION ALL
		SELECT 5, * FROM @extschema@.idgen_convert_swap_not_null(columns) WITH ORDINALITY
		UNION ALL
		SELECT 6, * FROM @extschema@.idgen_convert_swap_properties(columns) WITH ORDINALITY
		UNION ALL
		SELECT 7, statement, 0 FROM @extschema@.idgen_convert_default(key, layout)
		UNION ALL
		SELECT 8, * FROM @extschema@.idgen_convert_swap_checks(columns) WITH ORDINALITY
		UNION ALL
		SELECT 9, * FROM @extschema@.idgen_convert_swap_indexes(columns) WITH ORDINALITY
		UNION ALL
		SELECT 10, @extschema@.idgen_convert_add_foreign_key(oid), oid::bigint FROM foreign_keys
		UNION ALL
		SELECT 11, concat_ws(' ', to_create, to_restore), n FROM carried
		UNION ALL
		SELECT 12, @extschema@.idgen_convert_recompile(columns), 0
	)
	SELECT array_agg(statement ORDER BY phase, n) FROM statements WHERE statement <> ''
$$;
COMMENT ON FUNCTION idgen_convert_swap_statements(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout) IS
	'internal: all statements of the swap, made while the old columns are still there';

-- A snapshot from before the filling sees rows without a twin, and would read their keys as NULL.
CREATE FUNCTION idgen_convert_old_transactions(columns idgen_convert_column[]) RETURNS pg_catalog.text[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT virtualxid
		FROM pg_stat_activity JOIN pg_locks USING (pid)
		WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL AND virtualxid = virtualtransaction
			AND age(backend_xmin) >= (
				SELECT min(age(xmin)) FROM pg_constraint
				WHERE conrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND starts_with(conname, '~idgen_convert_')))
$$;
COMMENT ON FUNCTION idgen_convert_old_transactions(idgen_convert_column[]) IS
	'internal: the transactions whose snapshots may be older than the validation of a twin';

CREATE FUNCTION idgen_convert_swap_now(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET default_tablespace = ''
AS $$
DECLARE
	key pg_attribute := @extschema@.idgen_convert_key(relation, column_name);
	columns @extschema@.idgen_convert_column[] := @extschema@.idgen_convert_linked(key);
	locked CONSTANT regclass[] := @extschema@.idgen_convert_to_lock(key, columns);
	statement text;
BEGIN
	PERFORM @extschema@.idgen_convert_lock(locked, true);

	-- Only what is seen under the locks counts.
	key := @extschema@.idgen_convert_key(relation, column_name);
	IF @extschema@.idgen_convert_is_done(key, layout) THEN
		RETURN;
	END IF;
	columns := @extschema@.idgen_convert_linked(key);
	IF NOT @extschema@.idgen_convert_to_lock(key, columns) <@ locked THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('the schema changed while the conversion of %s waited for its locks', relation),
			HINT = 'Run the steps of snowflake_convert_online() again.';
	END IF;
	PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_catalog_blockers(key, columns, true));
	PERFORM @extschema@.idgen_convert_require(key, columns, 'swap'::text);

	-- Writers are waiting now, so any other lock must come at once.
	SET LOCAL lock_timeout = '200ms';
	SET LOCAL client_min_messages = warning;
	FOREACH statement IN ARRAY @extschema@.idgen_convert_swap_statements(key, columns, layout) LOOP
		EXECUTE statement;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_swap_now(pg_catalog.regclass, pg_catalog.name, snowflake_layout) IS
	'internal: locks the tables, makes sure that the twins are complete, and swaps';

CREATE FUNCTION idgen_convert_swap(key pg_catalog.pg_attribute, layout snowflake_layout, progress idgen_convert_progress)
	RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	columns @extschema@.idgen_convert_column[];
	root regclass;
BEGIN
	IF progress.old_transactions IS NULL THEN
		columns := @extschema@.idgen_convert_linked(key);
		PERFORM @extschema@.idgen_convert_require(key, columns, 'swap'::text);
		PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_blockers(key, columns, layout, true));
		-- The new columns need statistics from their first query on.
		FOR root IN SELECT DISTINCT relation FROM unnest(columns) WHERE is_narrow AND NOT is_inherited LOOP
			EXECUTE format('ANALYZE %s', root);
		END LOOP;
		progress.old_transactions := @extschema@.idgen_convert_old_transactions(columns);
		progress.reported_at := clock_timestamp();
	ELSIF EXISTS (SELECT FROM pg_locks WHERE virtualxid = ANY (progress.old_transactions) AND virtualxid = virtualtransaction) THEN
		IF clock_timestamp() > progress.reported_at + '10 s' THEN
			RAISE NOTICE 'waiting for the transactions that began before the twins were filled, in processes %',
				(SELECT string_agg(DISTINCT pid::text, ', ') FROM pg_locks WHERE virtualtransaction = ANY (progress.old_transactions));
			progress.reported_at := clock_timestamp();
		END IF;
		PERFORM pg_sleep(0.1);
	ELSE
		PERFORM @extschema@.idgen_convert_swap_now(key.attrelid::regclass, key.attname, layout);
		progress.finished := true;
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_swap(pg_catalog.pg_attribute, snowflake_layout, idgen_convert_progress) IS
	'internal: one transaction of the step that gets ready, waits for old snapshots, and swaps';
