-- Locking several busy tables at once.
--
-- An application takes them in both orders: an INSERT goes from the referring
-- table to the key's, and a DELETE the other way. So no order is free of deadlocks.
-- Instead, an attempt gives way well before deadlock_timeout, and is repeated.

CREATE FUNCTION idgen_convert_lock_alone(relation pg_catalog.regclass) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_convert_lock_alone' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION idgen_convert_lock_alone(pg_catalog.regclass) IS
	'internal: takes an exclusive lock on a view or sequence of the caller''s, and on nothing else';

CREATE FUNCTION idgen_convert_may_lock(relation pg_catalog.regclass) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT has_schema_privilege(relnamespace, 'USAGE') AND NOT pg_is_other_temp_schema(relnamespace)
		AND CASE WHEN relkind IN ('r', 'p') THEN has_table_privilege(oid, 'UPDATE, DELETE, TRUNCATE')
			ELSE pg_has_role(relowner, 'USAGE') END
	FROM pg_class WHERE oid = relation
$$;
COMMENT ON FUNCTION idgen_convert_may_lock(pg_catalog.regclass) IS
	'internal: whether the caller may take an exclusive lock on a relation';

-- The order is that of the first attempt: a query locks a view before its tables, and a sequence after them.
CREATE FUNCTION idgen_convert_to_lock(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH changed AS (
		SELECT * FROM unnest(columns) WITH ORDINALITY WHERE is_narrow OR relation = ANY (@extschema@.idgen_convert_family(key.attrelid::regclass))
	), relations (relation, rank, n) AS (
		SELECT view, 1, -depth FROM @extschema@.idgen_convert_views(columns)
		UNION ALL
		SELECT relation, 2, ordinality FROM changed
		UNION ALL
		SELECT member, 3, level
		FROM (
			SELECT unnest(ARRAY[conrelid, confrelid])::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)
			UNION
			SELECT relation FROM @extschema@.idgen_convert_carried(columns, false)) AS others (other),
			unnest(@extschema@.idgen_convert_family(other)) WITH ORDINALITY AS family (member, level)
		UNION ALL
		SELECT @extschema@.idgen_convert_sequence(relation, column_name), 4, 0 FROM changed
	)
	SELECT ARRAY(
		SELECT relation FROM relations WHERE @extschema@.idgen_convert_may_lock(relation)
		GROUP BY relation ORDER BY min(ARRAY[rank, n]), relation::text)
$$;
COMMENT ON FUNCTION idgen_convert_to_lock(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the relations that a conversion locks';

CREATE FUNCTION idgen_convert_try_lock(relations pg_catalog.regclass[], attempt integer, first_wait pg_catalog.interval)
	RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET lock_timeout = 0
AS $$
DECLARE
	longest CONSTANT interval := least('400 ms', current_setting('deadlock_timeout')::interval / 2);
	-- Most attempts are brief, since a deadlock may use up the wait: 8, 16, 8, 32, 8, 16, 8, 64 ms and so on.
	patience CONSTANT interval := least(longest, (attempt & -attempt) * interval '8 ms');
	deadline timestamptz := clock_timestamp() + coalesce(first_wait, longest);
	wanted regclass;
BEGIN
	FOREACH wanted IN ARRAY relations LOOP
		-- Waiting is useless if someone who has this lock is already waiting for us.
		IF wanted <> relations[1] AND EXISTS (
			SELECT FROM pg_locks
			WHERE CASE WHEN relation = wanted AND granted THEN pg_backend_pid() = ANY (pg_blocking_pids(pid)) END)
		THEN
			RAISE lock_not_available;
		END IF;

		PERFORM set_config('lock_timeout', greatest(1, round(1000 * extract(epoch FROM deadline - clock_timestamp())))::text, true);
		IF (SELECT relkind IN ('r', 'p') FROM pg_class WHERE oid = wanted) THEN
			EXECUTE format('LOCK TABLE ONLY %s IN ACCESS EXCLUSIVE MODE', wanted);
		ELSE
			PERFORM @extschema@.idgen_convert_lock_alone(wanted);
		END IF;
		IF wanted = relations[1] THEN
			deadline := least(deadline, clock_timestamp() + patience);
		END IF;
	END LOOP;
	RETURN NULL;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
	RETURN wanted;
END
$$;
COMMENT ON FUNCTION idgen_convert_try_lock(pg_catalog.regclass[], integer, pg_catalog.interval) IS
	'internal: locks all the relations and returns NULL, or locks none and returns the one in the way';

-- Online, even the first lock is not waited for long, since writers queue up behind the request.
CREATE FUNCTION idgen_convert_lock(relations pg_catalog.regclass[], online boolean) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	give_up_at CONSTANT timestamptz := clock_timestamp() + nullif(current_setting('lock_timeout')::interval, '0');
	reported_at timestamptz := clock_timestamp();
	started_at timestamptz;
	busy regclass;
BEGIN
	-- Autovacuum yields only to one who has waited for deadlock_timeout. This lock holds up no query.
	FOR busy IN SELECT oid FROM pg_class WHERE oid = ANY (relations) AND relkind IN ('r', 'p') ORDER BY oid LOOP
		EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', busy);
	END LOOP;

	FOR attempt IN 1..2147483647 LOOP
		started_at := clock_timestamp();
		busy := @extschema@.idgen_convert_try_lock(relations, attempt,
			CASE WHEN NOT online THEN coalesce(give_up_at - started_at, '1 day') END);
		EXIT WHEN busy IS NULL;

		IF clock_timestamp() >= give_up_at THEN
			RAISE lock_not_available USING
				MESSAGE = format('could not lock %s within lock_timeout', busy),
				HINT = 'End the long transactions that use it, or raise lock_timeout, and try again.';
		ELSIF clock_timestamp() > reported_at + '10 s' THEN
			RAISE NOTICE 'still waiting for a moment to lock %', busy
				USING HINT = 'Look in pg_stat_activity for a long transaction that uses it.';
			reported_at := clock_timestamp();
		END IF;
		relations := busy || array_remove(relations, busy);
		PERFORM pg_sleep_for(least('1 s', 2 * (clock_timestamp() - started_at)));
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_lock(pg_catalog.regclass[], boolean) IS
	'internal: takes ACCESS EXCLUSIVE locks on all the relations without causing a deadlock, within lock_timeout';
