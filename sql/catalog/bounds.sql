-- The bounds of range partitions, as ranges of the numbers that ids.sql makes of IDs.

-- Given no relation, pg_get_expr takes no lock. A bound is in quotes unless it is a
-- plain number, MINVALUE or MAXVALUE.
CREATE FUNCTION idgen_partition_range(partition pg_catalog.regclass, key_type pg_catalog.regtype) RETURNS pg_catalog.numrange
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	bounds CONSTANT text[] := regexp_match((SELECT pg_get_expr(relpartbound, 0) FROM pg_class WHERE oid = partition),
		'^FOR VALUES FROM [(]([^)]+)[)] TO [(]([^)]+)[)]$');
BEGIN
	IF bounds IS NULL THEN
		RETURN NULL;
	END IF;
	RETURN numrange(
		@extschema@.idgen_id_number(btrim(nullif(bounds[1], 'MINVALUE'), ''''), key_type),
		@extschema@.idgen_id_number(btrim(nullif(bounds[2], 'MAXVALUE'), ''''), key_type));
END
$$;
COMMENT ON FUNCTION idgen_partition_range(pg_catalog.regclass, pg_catalog.regtype) IS
	'internal: the IDs that a partition takes; NULL for the default partition';

CREATE FUNCTION idgen_partition_ranges(relation pg_catalog.regclass, key_type pg_catalog.regtype)
	RETURNS TABLE (partition pg_catalog.regclass, ids pg_catalog.numrange)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 10 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT inhrelid::regclass, @extschema@.idgen_partition_range(inhrelid::regclass, key_type)
	FROM pg_inherits WHERE inhparent = relation;
END
$$;
COMMENT ON FUNCTION idgen_partition_ranges(pg_catalog.regclass, pg_catalog.regtype) IS
	'internal: idgen_partition_range of each partition of a table';

CREATE FUNCTION idgen_default_partition(relation pg_catalog.regclass) RETURNS pg_catalog.regclass
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (SELECT nullif(partdefid, 0) FROM pg_partitioned_table WHERE partrelid = relation);
END
$$;
COMMENT ON FUNCTION idgen_default_partition(pg_catalog.regclass) IS 'internal: the default partition of a table, or NULL';

CREATE FUNCTION idgen_with_partitions(relation pg_catalog.regclass)
	RETURNS TABLE (member pg_catalog.regclass, kind pg_catalog."char")
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY SELECT part, (SELECT relkind FROM pg_class WHERE oid = part) FROM unnest(@extschema@.idgen_family(relation)) AS part;
END
$$;
COMMENT ON FUNCTION idgen_with_partitions(pg_catalog.regclass) IS 'internal: each table of idgen_family, with its relkind';
