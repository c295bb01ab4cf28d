-- Dropping old partitions.

-- Keys from before a table moved to its present kind of ID say nothing about their rows' age.
-- Serial keys read as the layout's first moments. We take a key for one if it reads as the
-- first week and is below 2^40, which a sequence takes three years to reach at 10,000 a second.
CREATE FUNCTION idgen_timeless_keys(
	key idgen_partition_key, ids pg_catalog.numrange, OUT condition pg_catalog.text, OUT description pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	first_real_id numeric := @extschema@.idgen_first_id(key, key.starts_at + interval '7 days');
BEGIN
	IF key.kind = 'uuid_v7' THEN
		condition := format('%s.uuid_version(%I::uuid) IS DISTINCT FROM 7', '@extschema@', key.column_name);
		description := 'UUIDs that are not of version 7';
		RETURN;
	END IF;

	IF key.kind = 'snowflake' THEN
		first_real_id := least(first_real_id, 1::bigint << 40);
	END IF;
	IF ids && numrange(NULL, first_real_id) THEN
		condition := @extschema@.idgen_key_condition(key, '<'::text, first_real_id);
		description := 'old serial keys';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_timeless_keys(idgen_partition_key, pg_catalog.numrange) IS
	'internal: SQL that finds keys without a time in a range of IDs; NULL if there can be none';

CREATE FUNCTION idgen_must_keep(key idgen_partition_key, partition pg_catalog.regclass) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	timeless CONSTANT record := @extschema@.idgen_timeless_keys(key, @extschema@.idgen_partition_range(partition, key.key_type));
BEGIN
	IF timeless.condition IS NULL
		OR @extschema@.idgen_run_on_rows(partition, format('SELECT FROM %s WHERE %s LIMIT 1', partition, timeless.condition)) = 0
	THEN
		RETURN false;
	END IF;
	RAISE WARNING USING
		MESSAGE = format('keeping partition %s, which holds %s', partition, timeless.description),
		DETAIL = 'Such keys do not say how old their rows are.',
		HINT = 'Delete those rows when they are no longer needed, and the partition will be dropped.';
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_must_keep(idgen_partition_key, pg_catalog.regclass) IS
	'internal: whether a partition holds rows of unknown age; warns if so';

CREATE FUNCTION idgen_without_kept(key idgen_partition_key, partitions pg_catalog.regclass[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(SELECT partition FROM unnest(partitions) AS partition WHERE NOT @extschema@.idgen_must_keep(key, partition))
$$;
COMMENT ON FUNCTION idgen_without_kept(idgen_partition_key, pg_catalog.regclass[]) IS
	'internal: those of the partitions that hold no rows of unknown age';

-- DETACH fails if a row is still referenced, and takes the partition out of each foreign key
-- to the table. It looks for such rows with a query, from which row security must hide none.
CREATE FUNCTION idgen_drop_partition(relation pg_catalog.regclass, partition pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
BEGIN
	EXECUTE format('ALTER TABLE %s DETACH PARTITION %s', relation, partition);
	EXECUTE format('DROP %s TABLE %s', (SELECT 'FOREIGN' FROM pg_foreign_table WHERE ftrelid = partition), partition);
END
$$;
COMMENT ON FUNCTION idgen_drop_partition(pg_catalog.regclass, pg_catalog.regclass) IS 'internal: detaches and drops a partition';

-- The names are text, because a regclass prints as a number once its table is gone.
CREATE FUNCTION idgen_drop_partitions(
	relation pg_catalog.regclass, older_than pg_catalog.timestamptz, layout snowflake_layout DEFAULT NULL,
	dry_run boolean DEFAULT true)
	RETURNS TABLE (partition pg_catalog.text, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
	expired regclass[];
BEGIN
	IF num_nulls(relation, older_than, dry_run) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'the table, the time and "dry_run" must not be null',
			HINT = 'Pass a table and a time, and dry_run => false to drop the partitions.';
	END IF;
	key := @extschema@.idgen_require_partition_key(relation, layout);
	IF NOT dry_run THEN
		PERFORM @extschema@.idgen_require_read_committed('drop partitions'::text);
		PERFORM @extschema@.idgen_lock_partition_list(relation);
	END IF;

	expired := @extschema@.idgen_without_kept(key, ARRAY(
		SELECT listed.partition FROM @extschema@.idgen_partitions(relation, layout) AS listed
		WHERE listed.until <= older_than AND isfinite(listed.until)));

	IF NOT dry_run AND expired <> '{}' THEN
		PERFORM @extschema@.idgen_lock_for_partition_change(relation, 'ACCESS EXCLUSIVE'::text);
		-- We may have waited for an import of serial keys. UUIDs would take too long a scan under this lock.
		IF key.kind <> 'uuid_v7' THEN
			expired := @extschema@.idgen_without_kept(key, expired);
		END IF;
	END IF;

	RETURN QUERY
	SELECT old::text, span.since, span.until
	FROM unnest(expired) AS old, @extschema@.idgen_span(key, @extschema@.idgen_partition_range(old, key.key_type)) AS span;

	IF NOT dry_run THEN
		-- In a table that refers to itself, newer rows refer to older ones.
		FOR n IN REVERSE cardinality(expired)..1 LOOP
			PERFORM @extschema@.idgen_drop_partition(relation, expired[n]);
		END LOOP;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_drop_partitions(pg_catalog.regclass, pg_catalog.timestamptz, snowflake_layout, boolean) IS
	'the partitions whose IDs were all made before a time; with dry_run => false, detaches and drops them';
