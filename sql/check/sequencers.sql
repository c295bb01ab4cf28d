-- Findings about sequencers that would hand out IDs which a column already holds.

CREATE FUNCTION idgen_sequencer_state(sequencer pg_catalog.text, id bigint) RETURNS pg_catalog.json
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(
		(SELECT json_build_object('granted_through', granted_through, 'was_granted', @extschema@.sequencer_owner(sequencer, id) IS NOT NULL)
		FROM @extschema@.idgen_sequencers WHERE name = sequencer),
		'{}')
$$;
COMMENT ON FUNCTION idgen_sequencer_state(pg_catalog.text, bigint) IS
	'internal: on the coordinator, how far a sequencer has got, and whether it has granted an ID to any node';

CREATE FUNCTION idgen_poll_sequencer(sequencer pg_catalog.text, id bigint) RETURNS pg_catalog.json
	AS 'MODULE_PATHNAME', 'idgen_poll_sequencer' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_poll_sequencer(pg_catalog.text, bigint) IS 'internal: what idgen_sequencer_state says on the coordinator';

CREATE FUNCTION idgen_sequencer_columns(stored idgen_stored_id[])
	RETURNS TABLE (subject pg_catalog.text, sequencer pg_catalog.text, largest bigint)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_subject(coalesce(pg_partition_root((key).relation), (key).relation), (key).column_name),
		@extschema@.idgen_registry_name(given), max(id)::bigint
	FROM (SELECT * FROM unnest(stored) WHERE @extschema@.idgen_generator_kind((key).generator) = 'sequencer' OFFSET 0) AS filled,
		@extschema@.idgen_read_sequencer(@extschema@.idgen_default_expression((key).relation, (key).attnum)) AS given
	-- A default with an invalid name makes no IDs, and idgen_registry_name() would raise its error.
	WHERE octet_length(given) < 64 AND given ~ '[^[:space:]]' AND id BETWEEN 0 AND 9223372036854775807
	GROUP BY 1, 2
$$;
COMMENT ON FUNCTION idgen_sequencer_columns(idgen_stored_id[]) IS 'internal: the columns that sequencers fill, and their largest IDs';

-- Advancing a sequencer leaves a node the ranges that it holds. Those may lie below IDs that
-- other nodes were granted since, but not around a stored ID, or below one that came from outside.
CREATE FUNCTION idgen_check_sequencer(subject pg_catalog.text, sequencer pg_catalog.text, largest bigint, state pg_catalog.json)
	RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	WITH behind (step, next_id, hint) AS (
		SELECT 1, granted_through + 1,
			format('SELECT %s.sequencer_advance(%L::text, %s::bigint);', '@extschema@', sequencer, largest)
		FROM json_to_record(state) AS coordinator (granted_through bigint)
		WHERE granted_through < largest
		UNION ALL
		SELECT 2, next_id,
			format('SELECT count(%s.sequencer_nextval(%L::text)) FROM generate_series(1, %s);', '@extschema@', sequencer,
				least(largest - next_id + 1, remaining + prefetched))
		FROM @extschema@.sequencer_status
		WHERE name = sequencer AND next_id <= largest AND (largest - next_id < remaining OR state ->> 'was_granted' = 'false')
	)
	SELECT 'error', subject,
		format('Its largest ID is %s, and sequencer "%s" goes on from %s, so new IDs may meet old ones.', largest, sequencer, min(next_id)),
		CASE
			WHEN min(step) = 2 THEN min(hint) || ' -- uses up the IDs that this database holds'
			WHEN EXISTS (SELECT FROM @extschema@.idgen_sequencers WHERE name = sequencer) THEN string_agg(hint, ' ' ORDER BY step)
			ELSE min(hint) FILTER (WHERE step = 1) || ' -- run this on the coordinator, then check each node again'
		END
	FROM behind
	HAVING count(*) > 0
$$;
COMMENT ON FUNCTION idgen_check_sequencer(pg_catalog.text, pg_catalog.text, bigint, pg_catalog.json) IS
	'internal: the row of idgen_check() on a sequencer that is behind a column, given its idgen_sequencer_state';

CREATE FUNCTION idgen_check_sequencers(stored idgen_stored_id[]) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	can_ask boolean := current_setting('idgen.coordinator') <> '';
	filled record;
	state json;
BEGIN
	FOR filled IN SELECT * FROM @extschema@.idgen_sequencer_columns(stored) LOOP
		state := @extschema@.idgen_sequencer_state(filled.sequencer, filled.largest);
		IF can_ask THEN
			BEGIN
				state := @extschema@.idgen_poll_sequencer(filled.sequencer, filled.largest);
			EXCEPTION WHEN OTHERS THEN
				-- idgen_check_coordinator() will say what is wrong.
				can_ask := false;
			END;
		END IF;
		RETURN QUERY SELECT * FROM @extschema@.idgen_check_sequencer(filled.subject, filled.sequencer, filled.largest, state);
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_check_sequencers(idgen_stored_id[]) IS 'internal: the rows of idgen_check() on sequencers that are behind';
