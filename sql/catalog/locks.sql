-- Locking several busy tables at once.
--
-- An application takes them in both orders: an INSERT goes from the referring
-- table to the key's, and a DELETE the other way. So no order is free of deadlocks.
-- Instead, an attempt gives way well before deadlock_timeout, and the next begins
-- with the relation that was in the way.

CREATE FUNCTION idgen_may_lock(relation pg_catalog.regclass) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT has_schema_privilege(relnamespace, 'USAGE') AND NOT pg_is_other_temp_schema(relnamespace)
		AND CASE WHEN relkind IN ('r', 'p') THEN has_table_privilege(oid, 'UPDATE, DELETE, TRUNCATE')
			ELSE pg_has_role(relowner, 'USAGE') END
	FROM pg_class WHERE oid = relation
$$;
COMMENT ON FUNCTION idgen_may_lock(pg_catalog.regclass) IS
	'internal: whether the caller may take an exclusive lock on a relation';

CREATE FUNCTION idgen_try_locks(relations pg_catalog.regclass[], modes pg_catalog.text[], attempt integer, first_wait pg_catalog.interval)
	RETURNS integer
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET lock_timeout = 0
AS $$
DECLARE
	longest CONSTANT interval := least('400 ms', current_setting('deadlock_timeout')::interval / 2);
	-- Most attempts are brief, since a deadlock may use up the wait: 8, 16, 8, 32, 8, 16, 8, 64 ms and so on.
	patience CONSTANT interval := least(longest, (attempt & -attempt) * interval '8 ms');
	deadline timestamptz := clock_timestamp() + coalesce(first_wait, longest);
	wanted regclass;
	n integer := 0;
BEGIN
	FOREACH wanted IN ARRAY relations LOOP
		n := n + 1;
		-- Waiting is useless if someone who has this lock is already waiting for us. Since pg_locks
		-- grows with every lock, we ask only about the first few, which were in the way before.
		IF n BETWEEN 2 AND least(attempt, 10) THEN
			IF EXISTS (
				SELECT FROM pg_locks
				WHERE CASE WHEN relation = wanted AND granted THEN pg_backend_pid() = ANY (pg_blocking_pids(pid)) END)
			THEN
				RAISE lock_not_available;
			END IF;
		END IF;

		PERFORM set_config('lock_timeout', greatest(1, round(1000 * extract(epoch FROM deadline - clock_timestamp())))::text, true);
		IF (SELECT relkind IN ('r', 'p') FROM pg_class WHERE oid = wanted) THEN
			-- Anyone may call this, and must not get to run other SQL.
			EXECUTE format('LOCK TABLE ONLY %s IN %s MODE', wanted, substring(modes[n] FROM '^[A-Z ]+$'));
		ELSE
			PERFORM @extschema@.idgen_lock_alone(wanted);
		END IF;
		IF n = 1 THEN
			deadline := least(deadline, clock_timestamp() + patience);
		END IF;
	END LOOP;
	RETURN NULL;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
	RETURN n;
END
$$;
COMMENT ON FUNCTION idgen_try_locks(pg_catalog.regclass[], pg_catalog.text[], integer, pg_catalog.interval) IS
	'internal: locks all the relations and returns NULL, or locks none and returns the position of the one in the way';

-- "modes" goes with "relations", and where it ends, the mode is ACCESS EXCLUSIVE. If "briefly", even
-- the first lock is not waited for long, since writers queue up behind the request.
CREATE FUNCTION idgen_lock_all(relations pg_catalog.regclass[], modes pg_catalog.text[], briefly boolean) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	give_up_at CONSTANT timestamptz := clock_timestamp() + nullif(current_setting('lock_timeout')::interval, '0');
	reported_at timestamptz := clock_timestamp();
	started_at timestamptz;
	wanted regclass;
	busy integer;
BEGIN
	modes := modes || array_fill('ACCESS EXCLUSIVE'::text, ARRAY[cardinality(relations) - cardinality(modes)]);

	-- Autovacuum yields only to one who has waited for deadlock_timeout. This lock holds up no query.
	FOR wanted IN SELECT oid FROM pg_class WHERE oid = ANY (relations::oid[]) AND relkind IN ('r', 'p') ORDER BY oid LOOP
		EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', wanted);
	END LOOP;

	FOR attempt IN 1..2147483647 LOOP
		started_at := clock_timestamp();
		busy := @extschema@.idgen_try_locks(relations, modes, attempt,
			CASE WHEN NOT briefly THEN coalesce(give_up_at - started_at, '1 day') END);
		EXIT WHEN busy IS NULL;

		IF clock_timestamp() >= give_up_at THEN
			RAISE lock_not_available USING
				MESSAGE = format('could not lock %s within lock_timeout', relations[busy]),
				HINT = 'End the long transactions that use it, or raise lock_timeout, and try again.';
		ELSIF clock_timestamp() > reported_at + '10 s' THEN
			RAISE NOTICE 'still waiting for a moment to lock %', relations[busy]
				USING HINT = 'Look in pg_stat_activity for a long transaction that uses it.';
			reported_at := clock_timestamp();
		END IF;
		relations := relations[busy] || relations[:busy - 1] || relations[busy + 1:];
		modes := modes[busy] || modes[:busy - 1] || modes[busy + 1:];
		PERFORM pg_sleep_for(least('1 s', 2 * (clock_timestamp() - started_at)));
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_lock_all(pg_catalog.regclass[], pg_catalog.text[], boolean) IS
	'internal: locks all the relations without causing a deadlock, within lock_timeout';
