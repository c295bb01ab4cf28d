-- Moving rows from the default partition to a new one.
--
-- PostgreSQL creates no partition while the default partition holds rows that belong in it.
-- So they are deleted into a holding table, and inserted once the partition is there. All
-- that happens in one transaction, which has the table to itself. Filling a table and then
-- attaching it would copy less, but logical replication would send only the deletes.

-- The triggers behind foreign keys and unique constraints stay on. PostgreSQL 14 marks a
-- partition's copy of a user's trigger as internal too, and lets only a superuser disable it.
CREATE FUNCTION idgen_run_without_triggers(relation pg_catalog.regclass, event pg_catalog.text, statement pg_catalog.text)
	RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	event_bit CONSTANT integer := CASE event WHEN 'INSERT' THEN 4 WHEN 'DELETE' THEN 8 END;
	trigger record;
	afterwards text[] := '{}';
	command text;
BEGIN
	FOR trigger IN
		SELECT tgname, tgenabled, tgisinternal FROM pg_trigger
		WHERE tgrelid = relation AND tgenabled <> 'D' AND tgtype & event_bit <> 0
			AND NOT EXISTS (SELECT FROM pg_constraint WHERE oid = tgconstraint AND contype <> 't')
	LOOP
		IF trigger.tgisinternal AND NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
			RAISE insufficient_privilege USING
				MESSAGE = format('cannot move rows without firing trigger %I', trigger.tgname),
				DETAIL = 'In this version of PostgreSQL, only a superuser can disable a trigger on a partition.',
				HINT = 'Have a superuser create the partitions.';
		END IF;
		EXECUTE format('ALTER TABLE %s DISABLE TRIGGER %I', relation, trigger.tgname);
		afterwards := afterwards || format('ALTER TABLE %s ENABLE %s TRIGGER %I', relation,
			CASE trigger.tgenabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, trigger.tgname);
	END LOOP;

	PERFORM @extschema@.idgen_run_on_rows(relation, statement, ARRAY[relation]);

	FOREACH command IN ARRAY afterwards LOOP
		EXECUTE command;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_run_without_triggers(pg_catalog.regclass, pg_catalog.text, pg_catalog.text) IS
	'internal: runs an INSERT or DELETE on a partition as its owner, with its triggers disabled';

CREATE FUNCTION idgen_column_list(relation pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
	WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
$$;
COMMENT ON FUNCTION idgen_column_list(pg_catalog.regclass) IS 'internal: the columns of a table that an INSERT can name';

-- The partitions may have different owners. The grant shows the rows to nobody else, since
-- the table is dropped before the transaction ends.
CREATE FUNCTION idgen_create_holding_table(relation pg_catalog.regclass) RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	holding text;
	persistence text;
	generated name;
BEGIN
	SELECT format('%s.%I', relnamespace::regnamespace, @extschema@.idgen_free_name(relation, '_moving'::text)),
		CASE relpersistence WHEN 't' THEN 'TEMP' ELSE 'UNLOGGED' END
	INTO holding, persistence FROM pg_class WHERE oid = relation;

	EXECUTE format('CREATE %s TABLE %s (LIKE %s)', persistence, holding, relation);
	FOR generated IN SELECT attname FROM pg_attribute WHERE attrelid = relation AND attgenerated <> '' AND NOT attisdropped LOOP
		EXECUTE format('ALTER TABLE %s DROP COLUMN %I', holding, generated);
	END LOOP;
	EXECUTE format('GRANT SELECT, INSERT ON %s TO PUBLIC', holding);
	RETURN holding::regclass;
END
$$;
COMMENT ON FUNCTION idgen_create_holding_table(pg_catalog.regclass) IS 'internal: an empty table for rows of a table that are moving';

CREATE FUNCTION idgen_take_default_rows(key idgen_partition_key, ids pg_catalog.numrange) RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	source regclass;
	holding regclass;
BEGIN
	PERFORM @extschema@.idgen_require_movable(key.relation);
	holding := @extschema@.idgen_create_holding_table(key.relation);

	-- The default partition may be partitioned in its turn.
	FOR source IN SELECT member FROM @extschema@.idgen_with_partitions(@extschema@.idgen_default_partition(key.relation)) WHERE kind = 'r' LOOP
		PERFORM @extschema@.idgen_run_without_triggers(source, 'DELETE'::text,
			format('WITH taken AS (DELETE FROM %s WHERE %s RETURNING %s) INSERT INTO %s (%3$s) TABLE taken', source,
				@extschema@.idgen_key_within(key, ids), @extschema@.idgen_column_list(key.relation), holding));
	END LOOP;
	RETURN holding;
END
$$;
COMMENT ON FUNCTION idgen_take_default_rows(idgen_partition_key, pg_catalog.numrange) IS
	'internal: moves a range of rows from the default partition to a holding table, which it returns';

-- A check that was deferred would keep us from enabling the triggers again.
CREATE FUNCTION idgen_return_held_rows(holding pg_catalog.regclass, partition pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	deferrable_keys text;
	deferred_keys text;
BEGIN
	SELECT string_agg(name, ', '), string_agg(name, ', ') FILTER (WHERE condeferred) INTO deferrable_keys, deferred_keys
	FROM pg_constraint, format('%s.%I', connamespace::regnamespace, conname) AS name
	WHERE conrelid = partition AND contype = 'f' AND condeferrable;

	IF deferrable_keys IS NOT NULL THEN
		EXECUTE format('SET CONSTRAINTS %s IMMEDIATE', deferrable_keys);
	END IF;
	PERFORM @extschema@.idgen_run_without_triggers(partition, 'INSERT'::text,
		format('INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %2$s FROM %s',
			partition, @extschema@.idgen_column_list(partition), holding));
	IF deferred_keys IS NOT NULL THEN
		EXECUTE format('SET CONSTRAINTS %s DEFERRED', deferred_keys);
	END IF;
	EXECUTE format('DROP TABLE %s', holding);
END
$$;
COMMENT ON FUNCTION idgen_return_held_rows(pg_catalog.regclass, pg_catalog.regclass) IS
	'internal: moves the rows of a holding table to a partition, and drops the holding table';
