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
	WHERE root <> pg_partition_root(relation) AND @extschema@.idgen_may_lock(root)
	ORDER BY root
$$;
COMMENT ON FUNCTION idgen_linked_tables(pg_catalog.regclass) IS
	'internal: the tables at the other end of the foreign keys from and to a table';

-- Two callers take turns, and one with nothing to do holds up no reader or writer. So do the
-- callers for a parent and its child, each of which would otherwise hold what the other needs next.
CREATE FUNCTION idgen_hold_partition_key(relation pg_catalog.regclass, layout snowflake_layout) RETURNS idgen_partition_key
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	partitioned regclass;
BEGIN
	FOR partitioned IN
		SELECT held FROM (SELECT relation UNION SELECT @extschema@.idgen_linked_tables(relation)) AS tables (held)
		WHERE (SELECT relkind FROM pg_class WHERE oid = held) = 'p'
		ORDER BY held
	LOOP
		EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', partitioned);
	END LOOP;
	RETURN @extschema@.idgen_require_partition_key(relation, layout);
END
$$;
COMMENT ON FUNCTION idgen_hold_partition_key(pg_catalog.regclass, snowflake_layout) IS
	'internal: idgen_require_partition_key, once nobody else can change the table''s default or partitions, or those of linked tables';

-- PostgreSQL also locks the linked tables and the default partition, one by one, which could deadlock.
CREATE FUNCTION idgen_lock_to_create(relation pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	own CONSTANT regclass[] := relation || @extschema@.idgen_lockable_partitions(ARRAY[@extschema@.idgen_default_partition(relation)]);
	linked CONSTANT regclass[] := ARRAY(SELECT @extschema@.idgen_linked_tables(relation));
BEGIN
	PERFORM @extschema@.idgen_lock_all(own || linked,
		array_fill('ACCESS EXCLUSIVE'::text, ARRAY[cardinality(own)]) || array_fill('SHARE ROW EXCLUSIVE'::text, ARRAY[cardinality(linked)]),
		false);
END
$$;
COMMENT ON FUNCTION idgen_lock_to_create(pg_catalog.regclass) IS 'internal: takes the locks that creating a partition of a table needs';

-- LOCK refuses a foreign table, and dropping one loses no row.
CREATE FUNCTION idgen_lockable_partitions(partitions pg_catalog.regclass[]) RETURNS pg_catalog.regclass[]
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	partitioned regclass;
BEGIN
	FOR partitioned IN SELECT part FROM unnest(partitions) AS part WHERE (SELECT relkind FROM pg_class WHERE oid = part) = 'p' LOOP
		EXECUTE format('LOCK TABLE %s IN SHARE UPDATE EXCLUSIVE MODE', partitioned);
	END LOOP;
	RETURN ARRAY(SELECT member FROM unnest(partitions) AS part, @extschema@.idgen_with_partitions(part) WHERE kind <> 'f');
END
$$;
COMMENT ON FUNCTION idgen_lockable_partitions(pg_catalog.regclass[]) IS
	'internal: these partitions and their own, to which nobody can now add one';
