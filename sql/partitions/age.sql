-- Whether the bounds of a partition tell the truth about the age of its rows.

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

-- Where no name confirms the layout, the column's default must, and nothing may suggest that it has changed.
CREATE FUNCTION idgen_doubt_about_default(key idgen_partition_key) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF (@extschema@.idgen_find_partition_key(key.relation, NULL::@extschema@.snowflake_layout)).kind IS NULL THEN
		RETURN 'Neither a date in its name nor the column''s default confirms that layout.';
	END IF;
	RETURN (
		SELECT format('Its name has no date, and %s was made for another layout.', partition)
		FROM @extschema@.idgen_partition_ranges(key.relation, key.key_type), @extschema@.idgen_compare_name(key, partition, ids)
		WHERE NOT agrees ORDER BY ids LIMIT 1);
END
$$;
COMMENT ON FUNCTION idgen_doubt_about_default(idgen_partition_key) IS
	'internal: why the layout of a table''s partitions without a date is in doubt, or NULL';

CREATE FUNCTION idgen_doubt_about_keys(
	key idgen_partition_key, partition pg_catalog.regclass, ids pg_catalog.numrange, older_than pg_catalog.timestamptz)
	RETURNS pg_catalog.text
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (
		SELECT format('Its name has no date, and it holds keys that are recent in layout "%s".', name)
		FROM @extschema@.snowflake_layouts, CAST(name::text AS @extschema@.snowflake_layout) AS preset
		WHERE CASE WHEN older_than < now() THEN @extschema@.idgen_holds_ids(key, partition,
			ids * numrange(@extschema@.snowflake_min(older_than, preset), @extschema@.snowflake_min(now() + interval '1 day', preset))) END
		LIMIT 1);
END
$$;
COMMENT ON FUNCTION idgen_doubt_about_keys(idgen_partition_key, pg_catalog.regclass, pg_catalog.numrange, pg_catalog.timestamptz) IS
	'internal: says so if a preset layout reads a key of a partition as made since that time';

CREATE FUNCTION idgen_known_old(key idgen_partition_key, partitions pg_catalog.regclass[], older_than pg_catalog.timestamptz)
	RETURNS pg_catalog.regclass[]
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO'
AS $$
DECLARE
	timeless CONSTANT numrange := @extschema@.idgen_timeless_ids(key);
	default_doubt CONSTANT text := CASE key.kind WHEN 'snowflake' THEN @extschema@.idgen_doubt_about_default(key) END;
	random_uuids CONSTANT text := CASE key.kind WHEN 'uuid_v7' THEN @extschema@.idgen_random_uuid_clauses(key) END;
	part record;
	unaged text;
	doubt text;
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

		unaged := CASE
			WHEN @extschema@.idgen_holds_ids(key, part.partition, part.ids * timeless) THEN 'old serial keys, or other numbers that are no IDs'
			WHEN @extschema@.idgen_finds_rows(part.partition, random_uuids) THEN 'UUIDs that are not of version 7'
		END;
		doubt := CASE
			WHEN NOT part.agrees THEN format('In that layout it begins at %s, which its name contradicts.', part.since)
			WHEN part.agrees IS NULL AND key.kind = 'snowflake' AND unaged IS NULL
				THEN coalesce(default_doubt, @extschema@.idgen_doubt_about_keys(key, part.partition, part.ids, older_than))
		END;

		IF doubt IS NOT NULL THEN
			RAISE WARNING USING
				MESSAGE = format('keeping partition %s, whose IDs may not be of layout "%s"', part.partition, key.layout),
				DETAIL = doubt,
				HINT = CASE WHEN part.agrees IS NULL AND isfinite(part.since)
					THEN format('If they are, rename it to end in %s. If not, drop it yourself when it is old enough.',
						@extschema@.idgen_partition_suffix(part.since, part.since, interval '1 day'))
					ELSE 'Check the layout. If the column''s has changed, drop the partition yourself when it is old enough.' END;
		ELSIF unaged IS NOT NULL THEN
			RAISE WARNING USING
				MESSAGE = format('keeping partition %s, which holds %s', part.partition, unaged),
				DETAIL = 'Such keys do not say how old their rows are.',
				HINT = 'Delete those rows when they are no longer needed, and the partition will be dropped.';
		ELSE
			known := known || part.partition;
		END IF;
	END LOOP;
	RETURN known;
END
$$;
COMMENT ON FUNCTION idgen_known_old(idgen_partition_key, pg_catalog.regclass[], pg_catalog.timestamptz) IS
	'internal: those of the partitions whose rows are all known to be older than that; warns about those in doubt';
