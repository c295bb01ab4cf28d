-- Findings about tables that run out of partitions, and partitions that lack their table's protection.

-- A year that is split into months answers only for that year, and a default partition for what the others leave.
CREATE FUNCTION idgen_ids_sent_elsewhere(key idgen_partition_key) RETURNS SETOF pg_catalog.numrange
	LANGUAGE plpgsql STABLE ROWS 2 SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	lineage CONSTANT regclass[] := ARRAY(SELECT pg_partition_ancestors(key.relation));
	level record;
BEGIN
	FOR level IN
		SELECT parent, @extschema@.idgen_partition_range(child, key.key_type) AS share
		FROM unnest(lineage, lineage[2:]) AS link (child, parent)
		WHERE (SELECT column_name FROM @extschema@.idgen_range_key(parent)) = key.column_name
	LOOP
		IF level.share IS NULL THEN
			RETURN QUERY SELECT ids FROM @extschema@.idgen_partition_ranges(level.parent, key.key_type);
		ELSE
			RETURN QUERY SELECT unnest('{(,)}'::nummultirange - multirange(level.share));
		END IF;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_ids_sent_elsewhere(idgen_partition_key) IS
	'internal: the IDs that the tables above a partition do not send to it';

CREATE FUNCTION idgen_step_in_use(key idgen_partition_key) RETURNS interval
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
BEGIN
	RETURN (
		SELECT coalesce(max(usual), '1 month')
		FROM (
			SELECT ids FROM @extschema@.idgen_partition_ranges(key.relation, key.key_type)
			WHERE lower(ids) > 0 AND NOT upper_inf(ids) ORDER BY ids DESC LIMIT 1) AS last_partition,
			@extschema@.idgen_span(key, ids),
			unnest('{1 hour, 1 day, 1 week, 1 month, 3 months, 1 year}'::interval[]) AS usual
		WHERE isfinite(until) AND since + usual <= until);
END
$$;
COMMENT ON FUNCTION idgen_step_in_use(idgen_partition_key) IS 'internal: the usual step that fits a table''s last partition';

-- Where the largest ID cannot be had, any rows that the statistics know of count.
CREATE FUNCTION idgen_default_may_hold(key idgen_partition_key, first_id numeric) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM @extschema@.idgen_with_partitions(@extschema@.idgen_default_partition((key).relation))
		WHERE coalesce(
			(SELECT @extschema@.idgen_largest_id(member, attnum) >= first_id FROM pg_attribute
			WHERE (attrelid, attname) = (member, (key).column_name)),
			(SELECT kind = 'r' AND reltuples > 0 FROM pg_class WHERE oid = member)))
$$;
COMMENT ON FUNCTION idgen_default_may_hold(idgen_partition_key, numeric) IS
	'internal: whether a table''s default partition seems to hold IDs from this one on';

-- If rows cannot leave the default partition, the present period stays there.
CREATE FUNCTION idgen_partition_hint(key idgen_partition_key) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	step CONSTANT interval := @extschema@.idgen_step_in_use(key);
	period CONSTANT timestamptz := (SELECT @extschema@.idgen_periods(now(), now() + interval '1 us', step));
	since text := 'now()';
	remark text;
BEGIN
	IF @extschema@.idgen_default_may_hold(key, @extschema@.idgen_first_id(key, period))
		AND EXISTS (SELECT FROM @extschema@.idgen_move_obstacles(key.relation))
	THEN
		since := format('timestamptz %L', period + step);
		remark := CASE WHEN EXISTS (SELECT FROM @extschema@.idgen_referring_tables(@extschema@.idgen_default_partition(key.relation)))
			THEN ' -- from the next period on, since a foreign key keeps the present rows in the default partition'
			ELSE ' -- from the next period on, since the present rows cannot leave the default partition' END;
	END IF;
	RETURN format('SELECT %s.idgen_create_partitions(%L::regclass, %s, %3$s + interval ''14 days'', interval %L, NULL::%1$s.snowflake_layout);%5$s',
		'@extschema@', key.relation, since, step, remark);
END
$$;
COMMENT ON FUNCTION idgen_partition_hint(idgen_partition_key) IS 'internal: the statement that creates a table''s next partitions';

CREATE FUNCTION idgen_check_coming_week(key idgen_partition_key) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next_id CONSTANT numeric := @extschema@.idgen_first_id(key, now());
	coming CONSTANT numrange := numrange(next_id, @extschema@.idgen_first_id(key, now() + interval '7 days'));
	has_default CONSTANT boolean := @extschema@.idgen_default_partition(key.relation) IS NOT NULL;
	taken nummultirange;
	first_missing numeric;
BEGIN
	SELECT range_agg(ids) INTO taken
	FROM (
		SELECT ids FROM @extschema@.idgen_partition_ranges(key.relation, key.key_type)
		UNION ALL
		SELECT @extschema@.idgen_ids_sent_elsewhere(key)) AS placed;
	SELECT min(lower(ids)) INTO first_missing FROM @extschema@.idgen_missing_ranges(key, coming, taken) AS ids;

	IF first_missing IS NOT NULL THEN
		RETURN NEXT (CASE WHEN first_missing = next_id AND NOT has_default THEN 'error' ELSE 'warning' END, key.relation::text,
			format('It has no partition for IDs from %s, so those rows %s.',
				CASE WHEN first_missing = next_id THEN 'now on' ELSE @extschema@.idgen_id_time(first_missing, key.kind, key.layout)::text END,
				CASE WHEN has_default THEN 'go to the default partition' ELSE 'are refused' END),
			@extschema@.idgen_partition_hint(key));
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check_coming_week(idgen_partition_key) IS
	'internal: the row of idgen_check() on a table that lacks a partition for the coming week';

-- A uuid that nothing describes is taken as version 7, but may as well be a tenant's random key.
-- Such a table splits the whole range of UUIDs, so its bounds read as centuries from now.
CREATE FUNCTION idgen_bounds_are_not_times(key idgen_partition_key) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM @extschema@.idgen_range_key((key).relation) AS by_range,
			@extschema@.idgen_column_kind((key).relation, by_range.attnum) AS described,
			@extschema@.idgen_partition_ranges((key).relation, (key).key_type)
		WHERE (key).kind = 'uuid_v7' AND described.kind IS NULL
			AND greatest(lower(ids), upper(ids)) > @extschema@.idgen_first_id(key, now() + interval '200 years'))
$$;
COMMENT ON FUNCTION idgen_bounds_are_not_times(idgen_partition_key) IS
	'internal: whether a table only seems to be partitioned by version 7 UUIDs';

-- A bigint that nothing describes has partitions from idgen if they are named like ours.
CREATE FUNCTION idgen_check_protection(key idgen_partition_key, by_time boolean) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT 'warning', member::text, problem, remedy
	FROM @extschema@.idgen_with_partitions(key.relation), @extschema@.idgen_protection_gaps(key, member)
	WHERE member <> key.relation AND (by_time OR key.key_type = 'bigint'::regtype AND @extschema@.idgen_named_time(member) IS NOT NULL);
END
$$;
COMMENT ON FUNCTION idgen_check_protection(idgen_partition_key, boolean) IS
	'internal: the rows of idgen_check() on partitions that are less protected than their table';

-- A partition of a partition may lack something that both tables above it have. It is named once.
CREATE FUNCTION idgen_check_partitions() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH keys AS MATERIALIZED (
		SELECT @extschema@.idgen_find_partition_key(partrelid::regclass, NULL::@extschema@.snowflake_layout) AS key
		FROM pg_partitioned_table
		WHERE partstrat = 'r' AND NOT pg_is_other_temp_schema((SELECT relnamespace FROM pg_class WHERE oid = partrelid))
	), tables AS MATERIALIZED (
		SELECT key, CASE WHEN @extschema@.idgen_sorts_by_time(key) THEN NOT @extschema@.idgen_bounds_are_not_times(key) ELSE false END AS by_time
		FROM keys
	)
	SELECT finding.* FROM (SELECT key FROM tables WHERE by_time OFFSET 0) AS timed, @extschema@.idgen_check_coming_week(key) AS finding
	UNION ALL
	(SELECT DISTINCT ON (subject, lack) finding.*
	FROM tables, @extschema@.idgen_check_protection(key, by_time) AS finding, split_part(problem, ' of ', 1) AS lack
	ORDER BY subject, lack, problem COLLATE "C")
$$;
COMMENT ON FUNCTION idgen_check_partitions() IS 'internal: the rows of idgen_check() on tables that are partitioned by ID';
