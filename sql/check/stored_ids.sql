-- Findings about IDs that tables already hold.

-- The reservation is read after the snapshot was taken, so it covers every ID of ours that can be seen.
CREATE FUNCTION idgen_check_stored_ids(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH newest AS MATERIALIZED (
		SELECT relation, attnum, column_name, id, @extschema@.idgen_id_time(id, kind, layout) AS generated_at
		FROM unnest(defaults), @extschema@.idgen_generator_kind(generator) AS kind, @extschema@.idgen_largest_id(relation, attnum) AS id
		WHERE is_bare AND kind IN ('snowflake', 'flake')
	)
	SELECT 'warning', @extschema@.idgen_subject(relation, column_name),
		format('Its largest ID, %s, is from %s. New IDs sort before it, and may meet it.',
			@extschema@.idgen_id_text(id, @extschema@.idgen_column_type(relation, attnum)), generated_at),
		CASE WHEN generated_at < clock_timestamp() + current_setting('idgen.max_lead')::interval
			THEN format('SELECT %s.idgen_advance(%L::timestamptz);', '@extschema@', generated_at)
			ELSE format('SELECT * FROM %s ORDER BY %I DESC NULLS LAST LIMIT 100; -- renumber the rows from the future, or take a worker ID that none of them has',
				relation, column_name)
		END
	FROM newest
	WHERE generated_at > clock_timestamp()
		AND generated_at >= (SELECT coalesce(reserved_until, '-infinity') FROM @extschema@.idgen_status)
$$;
COMMENT ON FUNCTION idgen_check_stored_ids(idgen_default[]) IS
	'internal: the rows of idgen_check() on IDs that are ahead of the generator';
