-- Findings about settings that are not what somebody wrote.

-- A setting is best changed where it was set, or that value would still win.
CREATE FUNCTION idgen_setting_statement(setting_name pg_catalog.text, new_value pg_catalog.text, source pg_catalog.text)
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format(
		CASE source
			WHEN 'session' THEN 'SET %s = %s;'
			WHEN 'client' THEN 'SET %s = %s;'
			WHEN 'database' THEN 'ALTER DATABASE %3$I SET %1$s = %s;'
			WHEN 'user' THEN 'ALTER ROLE %4$I SET %1$s = %s;'
			WHEN 'database user' THEN 'ALTER ROLE %4$I IN DATABASE %3$I SET %1$s = %s;'
			ELSE 'LOAD ''idgen''; ALTER SYSTEM SET %s = %s; SELECT pg_reload_conf();'
		END, setting_name, new_value, current_database(), session_user)
$$;
COMMENT ON FUNCTION idgen_setting_statement(pg_catalog.text, pg_catalog.text, pg_catalog.text) IS
	'internal: the statements that change a setting at a source that pg_settings names';

CREATE FUNCTION idgen_setting_hint(setting_name pg_catalog.text, new_value bigint) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_setting_statement(name, new_value::text, source) FROM pg_settings WHERE name = setting_name
$$;
COMMENT ON FUNCTION idgen_setting_hint(pg_catalog.text, bigint) IS 'internal: the statements that change a setting';

CREATE FUNCTION idgen_rejected_setting() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_rejected_setting() IS
	'internal: the setting whose value makes generators fail in this connection, or NULL';

CREATE FUNCTION idgen_file_settings(OUT names pg_catalog.text[], OUT unapplied pg_catalog.text[], OUT by_alter_system pg_catalog.text[])
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_file_settings() IS 'internal: the idgen.* names in the configuration files';

CREATE FUNCTION idgen_check_rejected_settings() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', 'settings', format('Generators fail: the value given for %s was rejected.', name),
		'SELECT * FROM pg_file_settings WHERE name LIKE ''idgen.%''; -- correct it there or in the connection''s options, then reload or reconnect'
	FROM @extschema@.idgen_rejected_setting() AS name
	WHERE name IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_check_rejected_settings() IS 'internal: the row of idgen_check() on a value that makes generators fail';

CREATE FUNCTION idgen_check_unapplied_settings() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	-- A reload applies nothing at all if any line names an unknown setting of PostgreSQL's own.
	SELECT CASE WHEN vartype = 'string' THEN 'error' ELSE 'warning' END,
		name, 'Its value in the configuration files is not in effect. They have an error, or have not been reloaded.',
		'SELECT * FROM pg_file_settings WHERE error IS NOT NULL; SELECT pg_reload_conf(); -- correct any line that this lists'
	FROM @extschema@.idgen_file_settings(), unnest(unapplied) AS given JOIN pg_settings ON name = lower(given)
	WHERE context = 'superuser' AND source IN ('default', 'configuration file')
		AND @extschema@.idgen_rejected_setting() IS NULL
	UNION ALL
	SELECT 'error', given, 'There is no such setting, so its value has no effect.', hint
	FROM (
		SELECT setting_name, format('SELECT * FROM pg_file_settings WHERE name = %L; -- correct that line, and reload', setting_name)
		FROM @extschema@.idgen_file_settings(), unnest(names) AS setting_name
		UNION ALL
		SELECT split_part(item, '=', 1), 'SELECT * FROM pg_db_role_setting; -- correct it with ALTER DATABASE or ALTER ROLE'
		FROM pg_db_role_setting, unnest(setconfig) AS item
		WHERE item ILIKE 'idgen.%' AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
	) AS names (given, hint)
	WHERE lower(given) NOT IN (SELECT name FROM pg_settings)
$$;
COMMENT ON FUNCTION idgen_check_unapplied_settings() IS 'internal: the rows of idgen_check() on values that have no effect';
