-- Findings about the server as a whole, and about its clock.

CREATE FUNCTION idgen_clock_verdict(OUT verdict pg_catalog.text, OUT reached pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_clock_verdict() IS
	'internal: how far the generator has got, and whether calls are therefore failing, waiting or crowded';

CREATE FUNCTION idgen_check_clock() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH clock AS MATERIALIZED (SELECT * FROM @extschema@.idgen_clock_verdict())
	SELECT CASE verdict WHEN 'failing' THEN 'error' ELSE 'warning' END, 'clock',
		format('The clock is behind the generator, which has reached %s, so calls %s.',
			reached, CASE verdict WHEN 'failing' THEN 'fail' ELSE 'wait or fail' END),
		format('SELECT * FROM %s.idgen_reset(); -- a dry run; if the clock is right and you cannot wait, pass dry_run => false',
			'@extschema@')
	FROM clock
	WHERE verdict IN ('failing', 'waiting')
	UNION ALL
	SELECT 'warning', 'idgen.max_lead',
		'IDs have used up most of it, so calls may have to wait. All databases share the rate of layouts that have '
			'the same tick and sequence width, and idgen_advance() in any database moves every layout.',
		format('SELECT clock_lead, waits FROM %s.idgen_status; -- if the lead lasts, find the busy layout or the caller of idgen_advance()',
			'@extschema@')
	FROM clock
	WHERE verdict = 'crowded'
$$;
COMMENT ON FUNCTION idgen_check_clock() IS 'internal: the rows of idgen_check() on a generator that is ahead of the clock';

CREATE FUNCTION idgen_check_server() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_check_rejected_settings()
	UNION ALL SELECT * FROM @extschema@.idgen_check_unapplied_settings()
	UNION ALL SELECT * FROM @extschema@.idgen_check_logical_replication()
	UNION ALL SELECT * FROM @extschema@.idgen_check_copied_worker()
	UNION ALL SELECT * FROM @extschema@.idgen_check_derived_worker()
	UNION ALL SELECT * FROM @extschema@.idgen_check_citus_metadata()
	UNION ALL SELECT * FROM @extschema@.idgen_check_lease()
	UNION ALL SELECT * FROM @extschema@.idgen_check_clock()
	UNION ALL SELECT * FROM @extschema@.idgen_check_grants()
	UNION ALL SELECT * FROM @extschema@.idgen_check_triggers()
$$;
COMMENT ON FUNCTION idgen_check_server() IS 'internal: the rows of idgen_check() that concern no user''s table';
