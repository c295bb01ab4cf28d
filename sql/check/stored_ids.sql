-- Findings about IDs that tables already hold.

-- The reservation is read after the snapshot was taken, so it covers every ID of ours that can be seen.
CREATE FUNCTION idgen_check_future_ids(stored idgen_stored_id[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', @extschema@.idgen_subject((key).relation, (key).column_name),
		format('Its largest ID, %s, is from %s. New IDs sort before it, and may meet it.',
			@extschema@.idgen_id_text(id, @extschema@.idgen_column_type((key).relation, (key).attnum)), generated_at),
		CASE WHEN generated_at < clock_timestamp() + current_setting('idgen.max_lead')::interval
			THEN format('SELECT %s.idgen_advance(%L::timestamptz);', '@extschema@', generated_at)
			ELSE format('SELECT * FROM %s ORDER BY %I DESC NULLS LAST LIMIT 100; -- renumber the rows from the future, or take a worker ID that none of them has',
				(key).relation, (key).column_name)
		END
	FROM unnest(stored), @extschema@.idgen_generator_kind((key).generator) AS kind,
		@extschema@.idgen_id_time(id, kind, (key).layout) AS generated_at
	WHERE kind IN ('snowflake', 'flake') AND generated_at > clock_timestamp()
		AND generated_at >= (SELECT coalesce(reserved_until, '-infinity') FROM @extschema@.idgen_status)
$$;
COMMENT ON FUNCTION idgen_check_future_ids(idgen_stored_id[]) IS
	'internal: the rows of idgen_check() on IDs that are ahead of the generator';

-- This is what is left of a switch to a narrower layout, such as from default to js53.
CREATE FUNCTION idgen_check_outside_ids(stored idgen_stored_id[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', @extschema@.idgen_subject((key).relation, (key).column_name),
		format('Its largest ID, %s, is beyond layout "%s", whose IDs end at %s. New IDs sort before it, and it has no time.',
			id, (key).layout, last_id),
		format('SELECT * FROM %s WHERE %I > %s LIMIT 100; -- go back to the layout that made these IDs, or renumber them',
			(key).relation, (key).column_name, last_id)
	FROM unnest(stored), @extschema@.snowflake_max('infinity'::timestamptz, (key).layout) AS last_id
	WHERE id > last_id
$$;
COMMENT ON FUNCTION idgen_check_outside_ids(idgen_stored_id[]) IS
	'internal: the rows of idgen_check() on IDs that are too large for their column''s layout';

CREATE FUNCTION idgen_check_stored_ids(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	keys CONSTANT @extschema@.idgen_default[] := ARRAY(
		SELECT key FROM unnest(defaults) AS key
		WHERE is_bare AND @extschema@.idgen_generator_kind(generator) IN ('snowflake', 'flake', 'sequencer'));
	stored CONSTANT @extschema@.idgen_stored_id[] := ARRAY(SELECT largest FROM @extschema@.idgen_largest_ids(keys) AS largest);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_future_ids(stored)
	UNION ALL SELECT * FROM @extschema@.idgen_check_outside_ids(stored)
	UNION ALL SELECT * FROM @extschema@.idgen_check_sequencers(stored);
END
$$;
COMMENT ON FUNCTION idgen_check_stored_ids(idgen_default[]) IS
	'internal: the rows of idgen_check() on stored IDs that new ones would not follow';
