-- The date in a partition's name.
--
-- Bounds do not say which Snowflake layout they were made for, and a column's default can
-- change. The name is the record of that: every release has written it, and it survives a dump.

CREATE FUNCTION idgen_partition_suffix(starts pg_catalog.timestamptz, period pg_catalog.timestamptz, step interval)
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
	SELECT '_p' || to_char(starts,
		CASE
			WHEN step = date_trunc('month', step) AND starts = period THEN 'YYYY_MM'
			WHEN step = date_trunc('day', justify_hours(step)) AND starts = date_trunc('day', starts) THEN 'YYYY_MM_DD'
			ELSE 'YYYY_MM_DD_HH24MISS'
		END)
$$;
COMMENT ON FUNCTION idgen_partition_suffix(pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'internal: the end of the name of a partition that starts at or within a period';

-- A name may end in a number that idgen_free_name() added.
CREATE FUNCTION idgen_named_time(partition pg_catalog.regclass) RETURNS pg_catalog.timestamptz
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	field CONSTANT integer[] := regexp_match((SELECT relname FROM pg_class WHERE oid = partition),
		'_p?([1-9][0-9]{3})_(0[1-9]|1[0-2])(?:_([0-3][0-9])(?:_([0-9]{2})([0-9]{2})([0-9]{2}))?)?(?:_[0-9]+)?$');
BEGIN
	RETURN (make_date(field[1], field[2], 1)
		+ make_interval(0, 0, 0, coalesce(field[3], 1) - 1, coalesce(field[4], 0), coalesce(field[5], 0), coalesce(field[6], 0))) AT TIME ZONE 'UTC';
END
$$;
COMMENT ON FUNCTION idgen_named_time(pg_catalog.regclass) IS 'internal: the time in a partition''s name, or NULL';

-- A name that is less than a day off may be in local time, so it agrees with the bounds.
CREATE FUNCTION idgen_compare_name(
	key idgen_partition_key, partition pg_catalog.regclass, ids pg_catalog.numrange, OUT agrees boolean, OUT later_by interval)
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	named timestamptz;
	bounded timestamptz;
BEGIN
	later_by := '0';
	IF key.kind = 'snowflake' AND lower(ids) >= 0 THEN
		named := @extschema@.idgen_id_time(@extschema@.idgen_first_id(key, @extschema@.idgen_named_time(partition)), key.kind, key.layout);
		bounded := coalesce(@extschema@.idgen_id_time(lower(ids), key.kind, key.layout), key.ends_at);
		agrees := abs(extract(epoch FROM named) - extract(epoch FROM bounded)) < 86400;
		IF agrees AND named > bounded THEN
			later_by := named - bounded;
		END IF;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_compare_name(idgen_partition_key, pg_catalog.regclass, pg_catalog.numrange) IS
	'internal: whether a partition begins when its name says, or NULL if that has no date or none is needed; and how much later the name is';
