-- Dropping old partitions.

-- Rows can arrive until the partitions are locked, so they are judged once more after that. For
-- UUIDs this is a scan, so we first try it with only the writers of these partitions locked out.
-- If one of those is then waiting for us, waiting for the table could deadlock with it.
CREATE FUNCTION idgen_lock_known_old(key idgen_partition_key, partitions pg_catalog.regclass[], older_than pg_catalog.timestamptz)
	RETURNS pg_catalog.regclass[]
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	old CONSTANT regclass[] := @extschema@.idgen_lockable_partitions(partitions);
	everything CONSTANT regclass[] := key.relation || ARRAY(SELECT @extschema@.idgen_linked_tables(key.relation))
		|| @extschema@.idgen_lockable_partitions(ARRAY[@extschema@.idgen_default_partition(key.relation)]) || old;
	exclusive CONSTANT text[] := array_fill('ACCESS EXCLUSIVE'::text, ARRAY[cardinality(everything)]);
	patient_attempt CONSTANT integer := 64;
BEGIN
	IF key.kind = 'uuid_v7' THEN
		BEGIN
			PERFORM @extschema@.idgen_lock_all(old, array_fill('SHARE'::text, ARRAY[cardinality(old)]), false);
			partitions := @extschema@.idgen_known_old(key, partitions, older_than);
			IF NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = ANY (old::oid[])
				AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
			THEN
				IF @extschema@.idgen_try_locks(everything, exclusive, patient_attempt, NULL::interval) IS NULL THEN
					RETURN partitions;
				END IF;
			END IF;
			RAISE SQLSTATE 'IDP00';
		EXCEPTION WHEN SQLSTATE 'IDP00' THEN
			-- That has given up the locks.
		END;
	END IF;

	PERFORM @extschema@.idgen_lock_all(everything, exclusive, false);
	RETURN @extschema@.idgen_known_old(key, partitions, older_than);
END
$$;
COMMENT ON FUNCTION idgen_lock_known_old(idgen_partition_key, pg_catalog.regclass[], pg_catalog.timestamptz) IS
	'internal: takes the locks for dropping partitions, and returns those that are still known to be old';

CREATE FUNCTION idgen_drop_tables(tables pg_catalog.regclass[]) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	statement text;
BEGIN
	FOR statement IN
		SELECT format('DROP %s TABLE %s', (SELECT 'FOREIGN' WHERE is_foreign), string_agg(old::text, ', '))
		FROM unnest(tables) AS old, LATERAL (SELECT relkind = 'f' FROM pg_class WHERE oid = old OFFSET 0) AS kind (is_foreign)
		GROUP BY is_foreign
	LOOP
		EXECUTE statement;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_drop_tables(pg_catalog.regclass[]) IS 'internal: drops tables, foreign ones too';

-- DETACH fails if a row is still referenced, and takes the partition out of each foreign key to the
-- table. It goes through all the partitions each time, so we use it only where there is such a key.
CREATE FUNCTION idgen_remove_partitions(relation pg_catalog.regclass, partitions pg_catalog.regclass[]) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	referring CONSTANT regclass[] := ARRAY(
		SELECT other FROM @extschema@.idgen_referring_tables(relation) AS other
		WHERE EXISTS (SELECT FROM pg_constraint WHERE conrelid = other AND contype = 'f' AND conparentid = 0));
BEGIN
	IF referring = '{}' THEN
		PERFORM @extschema@.idgen_drop_tables(partitions);
		RETURN;
	END IF;

	-- In a table that refers to itself, newer rows refer to older ones.
	FOR n IN REVERSE cardinality(partitions)..1 LOOP
		PERFORM @extschema@.idgen_run_on_rows(relation,
			format('ALTER TABLE %s DETACH PARTITION %s', relation, partitions[n]), referring || partitions[n]);
		PERFORM @extschema@.idgen_drop_tables(partitions[n:n]);
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_remove_partitions(pg_catalog.regclass, pg_catalog.regclass[]) IS
	'internal: drops partitions, unless one of their rows is referenced';

-- The names are text, because a regclass prints as a number once its table is gone.
CREATE FUNCTION idgen_drop_partitions(
	relation pg_catalog.regclass, older_than pg_catalog.timestamptz, layout snowflake_layout DEFAULT NULL,
	dry_run boolean DEFAULT true)
	RETURNS TABLE (partition pg_catalog.text, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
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
	IF dry_run THEN
		key := @extschema@.idgen_require_partition_key(relation, layout);
	ELSE
		PERFORM @extschema@.idgen_require_read_committed('drop partitions'::text);
		key := @extschema@.idgen_hold_partition_key(relation, layout);
	END IF;

	expired := ARRAY(
		SELECT ranges.partition
		FROM @extschema@.idgen_partition_ranges(relation, key.key_type) AS ranges, @extschema@.idgen_span(key, ids) AS span
		WHERE span.until <= older_than AND isfinite(span.until)
		ORDER BY ids);
	IF expired <> '{}' THEN
		expired := @extschema@.idgen_known_old(key, expired, older_than);
	END IF;
	IF expired <> '{}' AND NOT dry_run THEN
		expired := @extschema@.idgen_lock_known_old(key, expired, older_than);
	END IF;

	RETURN QUERY
	SELECT old::text, span.since, span.until
	FROM unnest(expired) AS old, @extschema@.idgen_span(key, @extschema@.idgen_partition_range(old, key.key_type)) AS span;

	IF expired <> '{}' AND NOT dry_run THEN
		PERFORM @extschema@.idgen_remove_partitions(relation, expired);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_drop_partitions(pg_catalog.regclass, pg_catalog.timestamptz, snowflake_layout, boolean) IS
	'the partitions whose rows are all known to be older than a time; with dry_run => false, drops them';
