-- Creating partitions.

-- Creating a partition evaluates the table's index expressions, so its owner does that. An owner who
-- may not create tables in the schema gets a schema of its own for the moment.
CREATE FUNCTION idgen_create_empty_partition(key idgen_partition_key, ids pg_catalog.numrange, suffix pg_catalog.text)
	RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	name CONSTANT text := quote_ident(@extschema@.idgen_free_name(key.relation, suffix));
	parent record;
	staging text;
	statement text;
	partition regclass;
BEGIN
	SELECT relnamespace::regnamespace AS schema, relowner::regrole AS owner, relpersistence = 't' AS is_temporary
	INTO parent FROM pg_class WHERE oid = key.relation;

	IF NOT has_schema_privilege(parent.owner, parent.schema, 'CREATE') AND has_schema_privilege(parent.schema, 'CREATE') THEN
		staging := 'idgen_staging_' || key.relation::oid;
		EXECUTE format('CREATE SCHEMA %s AUTHORIZATION %s', staging, parent.owner);
	END IF;

	statement := format('CREATE TABLE %s.%s PARTITION OF %s FOR VALUES FROM (%L) TO (%s)',
		coalesce(staging, parent.schema::text), name, key.relation, @extschema@.idgen_id_text(lower(ids), key.key_type),
		coalesce(quote_literal(@extschema@.idgen_id_text(upper(ids), key.key_type)), 'MAXVALUE'));
	-- PostgreSQL creates no temporary table while we act as another role.
	IF parent.is_temporary THEN
		EXECUTE statement;
	ELSE
		PERFORM @extschema@.idgen_run_as_owner(key.relation, statement);
	END IF;

	IF staging IS NOT NULL THEN
		EXECUTE format('ALTER TABLE %s.%s SET SCHEMA %s', staging, name, parent.schema);
		EXECUTE format('DROP SCHEMA %s', staging);
	END IF;
	partition := format('%s.%s', parent.schema, name);
	PERFORM @extschema@.idgen_protect_partition(key, partition);
	RETURN partition;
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
	next_id numeric;
	slack numeric;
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

	key := @extschema@.idgen_hold_partition_key(relation, layout);
	slack := @extschema@.idgen_bound_slack(key);
	periods := ARRAY(SELECT @extschema@.idgen_periods(greatest(since, key.starts_at), least(until, key.ends_at), step));
	SELECT range_agg(ids) INTO taken FROM @extschema@.idgen_partition_ranges(relation, key.key_type);

	FOREACH period IN ARRAY periods LOOP
		-- idgen_first_id() stops at the last tick, which the last partition must take too.
		next_id := CASE WHEN period + step < key.ends_at THEN @extschema@.idgen_first_id(key, period + step) END;
		-- Leave no gap below a partition that begins at the same time, but a little higher.
		IF taken @> (next_id + slack) AND NOT taken && numrange(next_id, next_id + slack) THEN
			next_id := next_id + slack;
		END IF;
		wanted := numrange(@extschema@.idgen_first_id(key, period), next_id);

		-- Partitions made by hand, or with another step, may hold a part of the period.
		FOR missing IN SELECT @extschema@.idgen_missing_ranges(key, wanted, taken) LOOP
			IF NOT locked THEN
				PERFORM @extschema@.idgen_lock_to_create(relation);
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
