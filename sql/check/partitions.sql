-- Findings about tables that run out of partitions.

-- A year that is split into months answers only for that year.
CREATE FUNCTION idgen_partition_share(relation pg_catalog.regclass, key_column pg_catalog.name) RETURNS pg_catalog.int8range
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT range_intersect_agg(ids)
	FROM (
		SELECT inhparent, inhrelid
		FROM pg_inherits, @extschema@.idgen_range_key(inhparent::regclass)
		WHERE inhrelid = ANY (ARRAY(SELECT pg_partition_ancestors(relation))) AND column_name = key_column
		OFFSET 0) AS above,
		@extschema@.idgen_partition_ids(inhparent::regclass)
	WHERE partition = inhrelid
$$;
COMMENT ON FUNCTION idgen_partition_share(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the IDs that the tables above a partition send to it; NULL if they set no bound';

CREATE FUNCTION idgen_check_partitions(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH parents AS MATERIALIZED (
		SELECT relation, filled.column_name, layout, has_default_partition AS has_default,
			int8range(@extschema@.snowflake_min(now(), layout), @extschema@.snowflake_min(now() + interval '7 days', layout)) AS coming
		FROM unnest(defaults) AS filled, @extschema@.idgen_range_key(relation) AS key
		WHERE layout IS NOT NULL AND is_bare AND key.attnum = filled.attnum AND key_type = 'bigint'::regtype
	), gaps AS MATERIALIZED (
		SELECT relation, layout, has_default, last_partition, lower(coming) AS next_id,
			lower(multirange(coming * coalesce(share, '(,)')) - coalesce(taken, '{}')) AS first_id
		FROM parents, LATERAL (
			SELECT range_agg(ids) AS taken,
				(array_agg(ids ORDER BY ids DESC) FILTER (WHERE lower(ids) > 0 AND NOT upper_inf(ids)))[1] AS last_partition
			FROM @extschema@.idgen_partition_ids(relation)
		) AS covered, @extschema@.idgen_partition_share(relation, column_name) AS share
	)
	SELECT CASE WHEN first_id = next_id AND NOT has_default THEN 'error' ELSE 'warning' END, relation::text,
		format('It has no partition for IDs from %s, so those rows %s.',
			CASE WHEN first_id = next_id THEN 'now on' ELSE @extschema@.snowflake_time(first_id, layout)::text END,
			CASE WHEN has_default THEN 'go to the default partition' ELSE 'are refused' END),
		format('SELECT %s.snowflake_create_partitions(%L::regclass, now(), now() + interval ''14 days'', %L::interval);', '@extschema@', relation, step)
	FROM gaps, LATERAL (
		-- Go on with the step in use.
		SELECT coalesce(max(usual), '1 month') AS step
		FROM unnest('{1 hour, 1 day, 1 week, 1 month, 3 months, 1 year}'::interval[]) AS usual
		WHERE @extschema@.snowflake_time(lower(last_partition), layout) + usual
			<= @extschema@.snowflake_time(upper(last_partition), layout)) AS guess
	WHERE first_id IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_check_partitions(idgen_default[]) IS
	'internal: the rows of idgen_check() on tables that run out of partitions within a week';
