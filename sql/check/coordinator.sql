-- Findings that take a call to the coordinator.

CREATE FUNCTION idgen_check_coordinator()
	RETURNS TABLE (severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text)
	LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	source text := (@extschema@.idgen_worker('default'::@extschema@.snowflake_layout)).source;
	asked_at timestamptz := clock_timestamp();
	answer json;
	their_clock timestamptz;
	skew interval;
	worker integer;
	detail text;
BEGIN
	BEGIN
		answer := @extschema@.idgen_poll_coordinator();
	EXCEPTION WHEN OTHERS THEN
		GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
		-- A database that lacks the foreign server of a server-wide setting has no coordinator, unless that is a typo.
		severity := 'error';
		IF source = 'derived' AND SQLSTATE = '42704' THEN
			severity := 'warning';
			hint := format('%s If it needs no coordinator, run ALTER DATABASE %I SET idgen.coordinator = ''''.', hint, current_database());
		END IF;
		RETURN QUERY VALUES (severity, 'idgen.coordinator', concat_ws(': ', SQLERRM, nullif(detail, '')), hint);
		RETURN;
	END;

	-- It read its clock while we waited, so a slow answer is never taken for skew.
	their_clock := answer ->> 'clock';
	skew := greatest(asked_at - their_clock, their_clock - clock_timestamp());
	IF skew > '1 second' THEN
		RETURN QUERY VALUES ('warning', 'clock',
			format('this server''s clock is %s seconds %s the coordinator''s', round(extract(epoch FROM skew), 1),
				CASE WHEN asked_at > their_clock THEN 'ahead of' ELSE 'behind' END),
			'Synchronize the clocks, or IDs of different servers will not sort by time.');
	END IF;

	IF source = 'leased' AND answer ->> 'may_lease' = 'false' THEN
		RETURN QUERY VALUES ('error', 'idgen.lease', 'the role that this node connects as may not take or extend a lease',
			'On the coordinator, grant it EXECUTE on idgen_lease_worker.');
	END IF;

	SELECT worker_id INTO worker FROM @extschema@.idgen_status;
	IF worker >= 0 AND answer ->> 'holder' IS NULL THEN
		RETURN QUERY VALUES ('warning', 'idgen.worker_id',
			format('worker ID %s is not registered, so the coordinator may give it to another node', worker),
			format('Run idgen_claim_worker() with this node''s name and worker => %s.', worker));
	ELSIF answer ->> 'same' = 'false' THEN
		-- A standby makes no IDs yet.
		RETURN QUERY VALUES (CASE WHEN pg_is_in_recovery() THEN 'warning' ELSE 'error' END, 'idgen.worker_id',
			format('worker ID %s is held by another server: node "%s" at %s', worker, answer ->> 'holder', answer ->> 'server'),
			'Claim a worker ID under a new name and set it. If this server has replaced that one, claim its name again.');
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check_coordinator() IS 'internal: the rows of idgen_check that need the coordinator';
