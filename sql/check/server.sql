-- Findings about the settings and the clock.

-- A setting is best changed where it was set, or that value would still win.
CREATE FUNCTION idgen_setting_hint(setting_name pg_catalog.text, new_value bigint) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format(
		CASE source
			WHEN 'session' THEN 'SET %s = %s;'
			WHEN 'client' THEN 'SET %s = %s;'
			WHEN 'database' THEN 'ALTER DATABASE %3$I SET %1$s = %s;'
			WHEN 'user' THEN 'ALTER ROLE %4$I SET %1$s = %s;'
			WHEN 'database user' THEN 'ALTER ROLE %4$I IN DATABASE %3$I SET %1$s = %s;'
			ELSE 'LOAD ''idgen''; ALTER SYSTEM SET %s = %s; SELECT pg_reload_conf();'
		END, name, new_value, current_database(), session_user)
	FROM pg_settings
	WHERE name = setting_name
$$;
COMMENT ON FUNCTION idgen_setting_hint(pg_catalog.text, bigint) IS 'internal: the statements that change a setting';

CREATE FUNCTION idgen_check_server() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', 'settings', format('Generators fail: %s.', message),
		'SELECT * FROM pg_file_settings WHERE name LIKE ''idgen.%''; -- correct it there or in the connection''s options, then reload or reconnect'
	FROM @extschema@.idgen_rejected_setting() AS message
	WHERE message IS NOT NULL
	UNION ALL
	SELECT 'warning', 'idgen.worker_id', 'It is not set, so this server acts as worker 0, like any other that has none.',
		@extschema@.idgen_setting_hint('idgen.worker_id'::text, 1::bigint) || ' -- or any number that no other server has'
	FROM @extschema@.idgen_status
	WHERE worker_id IS NULL AND current_setting('idgen.coordinator') = '' AND @extschema@.idgen_rejected_setting() IS NULL
	UNION ALL
	SELECT 'error', 'idgen.worker_id', 'It is not set although idgen.coordinator is, so Snowflake generators fail.',
		-- Not a sample name: two servers that pasted it would get the same worker ID.
		format('SELECT %s.idgen_claim_worker(:''node_name''); -- with a name for this server; set idgen.worker_id to the result',
			'@extschema@')
	FROM @extschema@.idgen_status
	WHERE worker_id IS NULL AND current_setting('idgen.coordinator') <> ''
	UNION ALL
	-- Generators allow the reservation 3 s more than an ID. After a restart even max_lead = 0 leaves a short lead.
	SELECT CASE WHEN failing THEN 'error' ELSE 'warning' END, 'clock',
		format('The clock is behind the generator, which has reached %s, so calls %s.',
			greatest(reserved_until, clock + clock_lead), CASE WHEN failing THEN 'fail' ELSE 'wait or fail' END),
		format('SELECT * FROM %s.idgen_reset(); -- a dry run; if the clock is right and you cannot wait, pass dry_run => false',
			'@extschema@')
	FROM @extschema@.idgen_status, clock_timestamp() AS clock,
		CAST(current_setting('idgen.max_lead') AS interval) AS max_lead,
		CAST(current_setting('idgen.max_wait') AS interval) AS max_wait,
		greatest(reserved_until - interval '3 s', clock + clock_lead) AS reached,
		LATERAL (SELECT reached > clock + max_lead + max_wait AS failing) AS verdict
	WHERE reached > clock + greatest(max_lead, '2 s')
$$;
COMMENT ON FUNCTION idgen_check_server() IS 'internal: the rows of idgen_check() on settings and the clock';
