-- Findings about IDs that tables already hold.

CREATE FUNCTION idgen_largest_value(relation pg_catalog.regclass, attnum smallint, type pg_catalog.anyelement)
	RETURNS pg_catalog.anyelement
	AS 'MODULE_PATHNAME', 'idgen_largest_value' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_value(pg_catalog.regclass, smallint, pg_catalog.anyelement) IS
	'internal: the largest value in a column of that type; NULL if that takes a wait, a long scan or rights that the caller lacks';

-- The reservation is read after the snapshot was taken, so it covers every ID of ours that can be seen.
CREATE FUNCTION idgen_check_stored_ids(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH keys AS MATERIALIZED (
		SELECT * FROM unnest(defaults) WHERE is_bare
	), newest (relation, column_name, id, generated_at) AS MATERIALIZED (
		SELECT relation, column_name, id::text, @extschema@.snowflake_time(id, layout)
		FROM keys, @extschema@.idgen_largest_value(relation, attnum, NULL::bigint) AS id
		WHERE layout IS NOT NULL
		UNION ALL
		SELECT relation, column_name, coalesce(as_uuid::text, as_number::text, as_flake::text),
			@extschema@.flake_time(coalesce(as_flake, as_uuid::@extschema@.flake,
				CASE WHEN as_number BETWEEN 0 AND 3e38 THEN trunc(as_number)::@extschema@.flake END))
		FROM keys,
			@extschema@.idgen_largest_value(relation, attnum, NULL::@extschema@.flake) AS as_flake,
			@extschema@.idgen_largest_value(relation, attnum, NULL::uuid) AS as_uuid,
			@extschema@.idgen_largest_value(relation, attnum, NULL::numeric) AS as_number
		WHERE @extschema@.idgen_generator_kind(generator) = 'flake'
	)
	SELECT 'warning', format('%s.%I', relation, column_name),
		format('Its largest ID, %s, is from %s. New IDs sort before it, and may meet it.', id, generated_at),
		CASE WHEN generated_at < clock_timestamp() + current_setting('idgen.max_lead')::interval
			THEN format('SELECT %s.idgen_advance(%L);', '@extschema@', generated_at)
			ELSE format('SELECT * FROM %s ORDER BY %I DESC NULLS LAST LIMIT 100; -- renumber the rows from the future, or take a worker ID that none of them has',
				relation, column_name)
		END
	FROM newest
	WHERE generated_at > clock_timestamp()
		AND generated_at >= (SELECT coalesce(reserved_until, '-infinity') FROM @extschema@.idgen_status)
$$;
COMMENT ON FUNCTION idgen_check_stored_ids(idgen_default[]) IS
	'internal: the rows of idgen_check() on IDs that are ahead of the generator';
