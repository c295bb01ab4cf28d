-- The locks that changing a table's partitions takes.

-- Those that the caller may not lock by name are left for PostgreSQL to lock when it needs them.
CREATE FUNCTION idgen_linked_tables(relation pg_catalog.regclass) RETURNS SETOF pg_catalog.regclass
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT root
	FROM (
		SELECT confrelid::regclass FROM pg_constraint WHERE conrelid = relation AND contype = 'f'
		UNION
		SELECT @extschema@.idgen_referring_tables(relation)) AS linked (other),
		coalesce(pg_partition_root(other), other) AS root
	WHERE root <> pg_partition_root(relation) AND has_table_privilege(root, 'UPDATE, DELETE, TRUNCATE')
		AND has_schema_privilege((SELECT relnamespace FROM pg_class WHERE oid = root), 'USAGE')
	ORDER BY root
$$;
COMMENT ON FUNCTION idgen_linked_tables(pg_catalog.regclass) IS
	'internal: the tables at the other end of the foreign keys from and to a table';

-- Two callers take turns, and one with nothing to do holds up no reader or writer. So do the
-- callers for a parent and its child, each of which would otherwise hold what the other needs next.
CREATE FUNCTION idgen_lock_partition_list(relation pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	partitioned regclass;
BEGIN
	FOR partitioned IN
		SELECT relation
		UNION
		SELECT linked FROM @extschema@.idgen_linked_tables(relation) AS linked
		WHERE (SELECT relkind FROM pg_class WHERE oid = linked) = 'p'
		ORDER BY 1
	LOOP
		EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', partitioned);
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_lock_partition_list(pg_catalog.regclass) IS
	'internal: keeps others from changing the partitions of a table, or of those linked to it';

CREATE FUNCTION idgen_lock_without_delay(statement pg_catalog.text) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET lock_timeout = '100ms'
AS $$
BEGIN
	EXECUTE statement;
END
$$;
COMMENT ON FUNCTION idgen_lock_without_delay(pg_catalog.text) IS 'internal: runs a LOCK that gives up long before a deadlock is detected';

-- PostgreSQL also locks the linked tables. Applications use those in any order, so waiting for
-- one while holding another would deadlock with them. We wait long only for the first lock.
-- If a later one is busy, we let go of all and begin again with that one.
CREATE FUNCTION idgen_lock_for_partition_change(relation pg_catalog.regclass, linked_mode pg_catalog.text) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	max_attempts CONSTANT integer := 100;
	locks text[] := format('LOCK TABLE ONLY %s IN ACCESS EXCLUSIVE MODE', relation) || ARRAY(
		SELECT format('LOCK TABLE ONLY %s IN %s MODE', linked, linked_mode) FROM @extschema@.idgen_linked_tables(relation) AS linked);
	wanted text;
BEGIN
	FOR attempt IN 1..max_attempts LOOP
		BEGIN
			wanted := locks[1];
			EXECUTE wanted;
			FOREACH wanted IN ARRAY locks[2:] LOOP
				PERFORM @extschema@.idgen_lock_without_delay(wanted);
			END LOOP;
			RETURN;
		EXCEPTION WHEN lock_not_available THEN
			-- For the first lock, it was the caller's own lock_timeout that ran out.
			IF wanted = locks[1] OR attempt = max_attempts THEN
				RAISE;
			END IF;
			locks := wanted || array_remove(locks, wanted);
			-- Those who queued behind us go first.
			PERFORM pg_sleep(0.05);
		END;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_lock_for_partition_change(pg_catalog.regclass, pg_catalog.text) IS
	'internal: locks a table against all others, and the tables linked to it by foreign keys in the given mode';
