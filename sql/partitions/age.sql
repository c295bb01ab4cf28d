-- Whether the bounds of a partition tell the truth about the age of its rows.
--
-- They do if its keys begin with their time. Bounds of Snowflake IDs do not say which layout they were made
-- for, and an argument or a default can be wrong about that, so there the partition's name must agree too.

-- Serial keys and IDs of a smaller kind read as a layout's first moments. No sequence reaches
-- 2^52, even on Citus, and no Snowflake ID is older than 2006 unless it was backfilled.
CREATE FUNCTION idgen_timeless_ids(key idgen_partition_key) RETURNS pg_catalog.numrange
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
BEGIN
	RETURN numrange(NULL, CASE key.kind
		WHEN 'snowflake' THEN least(1::bigint << 52, @extschema@.idgen_first_id(key, greatest(key.starts_at + interval '14 days', '2006-01-01')))
		ELSE @extschema@.idgen_first_id(key, timestamptz '1971-01-01') END);
END
$$;
COMMENT ON FUNCTION idgen_timeless_ids(idgen_partition_key) IS 'internal: the keys that are too small to be taken for IDs';

-- A UUID that is not of version 7 is either a ULID or one that sorts anywhere. A table that has the
-- latter has nearly all of them in the far future. And only one ULID in 16 looks like another version.
CREATE FUNCTION idgen_random_uuid_clauses(key idgen_partition_key) RETURNS pg_catalog.text
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	far_future CONSTANT numrange := numrange(@extschema@.idgen_first_id(key, now() + interval '200 years'), NULL);
	id CONSTANT text := format('%I::uuid', key.column_name);
	clauses CONSTANT text := format('WHERE %s.uuid_v7_time(%s) IS NULL', '@extschema@', id);
BEGIN
	IF EXISTS (
		SELECT FROM @extschema@.idgen_partition_ranges(key.relation, key.key_type)
		WHERE CASE WHEN ids IS NULL OR ids && far_future
			THEN @extschema@.idgen_finds_rows(partition, 'WHERE ' || @extschema@.idgen_key_within(key, far_future)) END)
	THEN
		RETURN clauses;
	END IF;
	RETURN format(
		$sql$%1$s HAVING avg((%2$s.uuid_time(%3$s) BETWEEN '1990-01-01Z' AND now()
			OR get_byte(uuid_send(%3$s), 8) >> 6 = 2 AND get_byte(uuid_send(%3$s), 6) >> 4 IN (3, 4, 5, 8)) IS TRUE::integer) >= 0.5$sql$,
		clauses, '@extschema@', id);
END
$$;
COMMENT ON FUNCTION idgen_random_uuid_clauses(idgen_partition_key) IS
	'internal: the clauses for idgen_finds_rows that find UUIDs which do not begin with their time';

CREATE FUNCTION idgen_holds_ids(key idgen_partition_key, partition pg_catalog.regclass, ids pg_catalog.numrange) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN NOT isempty(ids) AND @extschema@.idgen_finds_rows(partition, 'WHERE ' || @extschema@.idgen_key_within(key, ids));
END
$$;
COMMENT ON FUNCTION idgen_holds_ids(idgen_partition_key, pg_catalog.regclass, pg_catalog.numrange) IS
	'internal: whether a partition has a key in a range of IDs';

CREATE FUNCTION idgen_known_old(key idgen_partition_key, partitions pg_catalog.regclass[], older_than pg_catalog.timestamptz)
	RETURNS pg_catalog.regclass[]
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO'
AS $$
DECLARE
	timeless CONSTANT numrange := @extschema@.idgen_timeless_ids(key);
	random_uuids CONSTANT text := CASE key.kind WHEN 'uuid_v7' THEN @extschema@.idgen_random_uuid_clauses(key) END;
	part record;
	known regclass[] := '{}';
BEGIN
	FOR part IN
		SELECT partition, ids, since, until, agrees, later_by
		FROM unnest(partitions) AS partition, @extschema@.idgen_partition_range(partition, key.key_type) AS ids,
			@extschema@.idgen_span(key, ids), @extschema@.idgen_compare_name(key, partition, ids)
	LOOP
		-- A name in local time may make it younger. So may ULIDs below a bound that was made for version 7.
		CONTINUE WHEN part.until + part.later_by > older_than;
		CONTINUE WHEN key.kind = 'uuid_v7'
			AND @extschema@.idgen_holds_ids(key, part.partition, part.ids * numrange(@extschema@.idgen_first_id(key, older_than), NULL));

		IF NOT part.agrees THEN
			RAISE WARNING USING
				MESSAGE = format('keeping partition %s, whose IDs may not be of layout "%s"', part.partition, key.layout),
				DETAIL = format('In that layout it begins at %s, which its name contradicts.', part.since),
				HINT = 'Check the layout. If the column''s has changed, drop the partition yourself when it is old enough.';
		ELSIF @extschema@.idgen_holds_ids(key, part.partition, part.ids * timeless)
			OR @extschema@.idgen_finds_rows(part.partition, random_uuids)
		THEN
			RAISE WARNING USING
				MESSAGE = format('keeping partition %s, which holds %s', part.partition,
					CASE key.kind WHEN 'uuid_v7' THEN 'keys that are neither version 7 UUIDs nor ULIDs' ELSE 'old serial keys, or other numbers that are no IDs' END),
				DETAIL = 'Such keys do not say how old their rows are.',
				HINT = 'Delete those rows when they are no longer needed, and the partition will be dropped.';
		ELSIF key.kind = 'snowflake' AND part.agrees IS NULL AND @extschema@.idgen_holds_ids(key, part.partition, part.ids) THEN
			RAISE WARNING USING
				MESSAGE = format('keeping partition %s, whose IDs may not be of layout "%s"', part.partition, key.layout),
				DETAIL = 'Its name has no date to confirm that layout.',
				HINT = CASE WHEN isfinite(part.since)
					THEN format('If its rows are from %s until %s, run: ALTER TABLE %s RENAME TO %I;', part.since, part.until, part.partition,
						@extschema@.idgen_free_name(key.relation, @extschema@.idgen_partition_suffix(part.since, part.since, interval '1 day')))
					ELSE 'Drop it yourself when it is old enough.' END;
		ELSE
			known := known || part.partition;
		END IF;
	END LOOP;
	RETURN known;
END
$$;
COMMENT ON FUNCTION idgen_known_old(idgen_partition_key, pg_catalog.regclass[], pg_catalog.timestamptz) IS
	'internal: those of the partitions whose rows are all known to be older than that; warns about those in doubt';
