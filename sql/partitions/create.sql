-- Creating partitions.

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

CREATE FUNCTION idgen_create_empty_partition(key idgen_partition_key, ids pg_catalog.numrange, suffix pg_catalog.text)
	RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	partition text;
	owner regrole;
BEGIN
	SELECT format('%s.%I', relnamespace::regnamespace, @extschema@.idgen_free_name(key.relation, suffix)), relowner
	INTO partition, owner FROM pg_class WHERE oid = key.relation;

	EXECUTE format('CREATE TABLE %s PARTITION OF %s FOR VALUES FROM (%L) TO (%s)', partition, key.relation,
		@extschema@.idgen_id_text(lower(ids), key.key_type),
		coalesce(quote_literal(@extschema@.idgen_id_text(upper(ids), key.key_type)), 'MAXVALUE'));
	-- Whoever runs the job, the table's owner must be able to alter and drop all of it.
	EXECUTE format('ALTER TABLE %s OWNER TO %s', partition, owner);
	RETURN partition::regclass;
END
$$;
COMMENT ON FUNCTION idgen_create_empty_partition(idgen_partition_key, pg_catalog.numrange, pg_catalog.text) IS
	'internal: creates the partition for a range of IDs';

-- PostgreSQL reads the default partition in any case, and says whether rows are in the way.
CREATE FUNCTION idgen_create_partition(key idgen_partition_key, ids pg_catalog.numrange, suffix pg_catalog.text)
	RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	holding regclass;
	partition regclass;
BEGIN
	IF @extschema@.idgen_default_partition(key.relation) IS NULL THEN
		RETURN @extschema@.idgen_create_empty_partition(key, ids, suffix);
	END IF;

	BEGIN
		partition := @extschema@.idgen_create_empty_partition(key, ids, suffix);
	EXCEPTION WHEN check_violation THEN
		holding := @extschema@.idgen_take_default_rows(key, ids);
		partition := @extschema@.idgen_create_empty_partition(key, ids, suffix);
		PERFORM @extschema@.idgen_return_held_rows(holding, partition);
	END;
	RETURN partition;
END
$$;
COMMENT ON FUNCTION idgen_create_partition(idgen_partition_key, pg_catalog.numrange, pg_catalog.text) IS
	'internal: creates the partition for a range of IDs, with the rows that the default partition has for it';

CREATE FUNCTION idgen_create_partitions(
	relation pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval,
	layout snowflake_layout DEFAULT NULL)
	RETURNS SETOF pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
	periods timestamptz[];
	period timestamptz;
	wanted numrange;
	taken nummultirange;
	missing numrange;
	starts timestamptz;
	locked boolean := false;
BEGIN
	IF num_nulls(relation, since, until, step) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'the table, the times and the step must not be null',
			HINT = 'Pass a table, two times and a step.';
	END IF;
	IF since > until THEN
		RAISE invalid_parameter_value USING
			MESSAGE = '"since" is later than "until"',
			DETAIL = format('They are %s and %s.', since, until),
			HINT = 'Pass the earlier time first.';
	END IF;

	key := @extschema@.idgen_require_partition_key(relation, layout);
	periods := ARRAY(SELECT @extschema@.idgen_periods(greatest(since, key.starts_at), least(until, key.ends_at), step));

	PERFORM @extschema@.idgen_lock_partition_list(relation);
	SELECT range_agg(ids) INTO taken FROM @extschema@.idgen_partition_ranges(relation, key.key_type);

	FOREACH period IN ARRAY periods LOOP
		-- idgen_first_id() stops at the last tick, which the last partition must take too.
		wanted := numrange(@extschema@.idgen_first_id(key, period),
			CASE WHEN period + step < key.ends_at THEN @extschema@.idgen_first_id(key, period + step) END);

		-- Partitions made by hand, or with another step, may hold a part of the period.
		FOR missing IN SELECT @extschema@.idgen_missing_ranges(key, wanted, taken) LOOP
			IF NOT locked THEN
				PERFORM @extschema@.idgen_lock_for_partition_change(relation, 'SHARE ROW EXCLUSIVE'::text);
				locked := true;
			END IF;
			starts := CASE WHEN lower(missing) = lower(wanted) THEN period
				ELSE coalesce(@extschema@.idgen_id_time(lower(missing), key.kind, key.layout), key.ends_at) END;
			RETURN NEXT @extschema@.idgen_create_partition(key, missing, @extschema@.idgen_partition_suffix(starts, period, step));
		END LOOP;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_create_partitions(
	pg_catalog.regclass, pg_catalog.timestamptz, pg_catalog.timestamptz, interval, snowflake_layout) IS
	'creates the missing partitions of a table partitioned by range of ID, on UTC calendar boundaries';

CREATE FUNCTION snowflake_create_partitions(
	relation pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval)
	RETURNS SETOF pg_catalog.regclass
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_create_partitions(relation, since, until, step, NULL::@extschema@.snowflake_layout)
$$;
COMMENT ON FUNCTION snowflake_create_partitions(pg_catalog.regclass, pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'idgen_create_partitions, without the argument for a layout';
