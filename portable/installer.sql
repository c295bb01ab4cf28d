-- idgen @version@ without its C library: Snowflake IDs, version 7 UUIDs, tokens and the
-- tools, in SQL and PL/pgSQL. The manual's page is docs/portable.md.
--
-- This is one statement, so it installs everything or nothing, however it is
-- run. It installs into the current schema, and writes that schema's name into
-- each file below.
--
-- No other role's function or operator may be taken for one of ours. A body
-- written as RETURN or BEGIN ATOMIC chooses them now, from pg_catalog and by
-- their full names. A PL/pgSQL body chooses as it runs, so it calls our functions
-- with exactly their declared types, and has a search_path of its own. Those that
-- make every ID or token cannot afford to set one, and name everything in full instead.

DO $installer$
DECLARE
	-- Pairs of a file's name and its text.
	files CONSTANT pg_catalog.text[] := ARRAY[
@files@
	];
	target CONSTANT pg_catalog.text := pg_catalog.current_schema();
	callers_path CONSTANT pg_catalog.text := pg_catalog.current_setting('search_path');
	callers_check CONSTANT pg_catalog.text := pg_catalog.current_setting('check_function_bodies');
	callers_strings CONSTANT pg_catalog.text := pg_catalog.current_setting('standard_conforming_strings');
	callers_role CONSTANT pg_catalog.text := pg_catalog.current_setting('role');
	file pg_catalog.text[];
	is_installed boolean;
	old_version pg_catalog.text;
	is_due boolean;
	obstacle pg_catalog.text;
BEGIN
	PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

	IF current_setting('server_version_num')::integer < 140000 THEN
		RAISE feature_not_supported USING
			MESSAGE = 'the portable idgen needs PostgreSQL 14 or later',
			HINT = 'Upgrade the server.';
	END IF;
	IF EXISTS (SELECT FROM pg_extension WHERE extname = 'idgen') THEN
		RAISE duplicate_object USING
			MESSAGE = 'the extension idgen is installed in this database',
			DETAIL = 'The portable idgen would count on its own, and the two could make the same ID.',
			HINT = 'Use the extension, which has all the same functions for IDs.';
	END IF;
	IF target IS NULL OR target ~ E'^pg_|["$''\\\\\n\r]' THEN
		RAISE invalid_schema_name USING
			MESSAGE = coalesce('cannot install the portable idgen in schema "' || target || '"',
				'no schema has been selected for the portable idgen'),
			HINT = 'Start search_path with an ordinary schema whose name has no quote, dollar sign, backslash or line break.';
	END IF;

	SELECT nspname INTO obstacle
	FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
	WHERE (relname, relkind) = ('idgen_portable_counter_1ms', 'S') AND relpersistence <> 't' AND nspname <> target
		AND pg_has_role(relowner, 'USAGE');
	IF FOUND THEN
		RAISE duplicate_object USING
			MESSAGE = format('the portable idgen is already installed in schema "%s"', obstacle),
			DETAIL = 'A second copy would count on its own, and the two could make the same ID.',
			HINT = 'To update it, start search_path with that schema.';
	END IF;

	-- Replacing an object would destroy it, and leave its owner free to change it.
	is_installed := to_regclass(format('%I.idgen_portable_counter_1ms', target)) IS NOT NULL;
	SELECT format('%s of role "%s"', pg_describe_object(catalog, object, 0), pg_get_userbyid(owner)) INTO obstacle
	FROM (
		SELECT tableoid, oid, proname, pronamespace, proowner FROM pg_proc
		UNION ALL SELECT tableoid, oid, relname, relnamespace, relowner FROM pg_class
		UNION ALL SELECT tableoid, oid, typname, typnamespace, typowner FROM pg_type
	) AS objects (catalog, object, name, namespace, owner)
	WHERE namespace = quote_ident(target)::regnamespace
		AND name IN (SELECT (regexp_matches(files::text, E'\nCREATE (?:OR REPLACE )?[A-Z]+ (?:@schema@[.])?([a-z0-9_]+)', 'g'))[1])
		AND NOT (is_installed AND pg_get_userbyid(owner) = current_user);
	IF FOUND THEN
		RAISE duplicate_object USING
			MESSAGE = format('%s has a name that the portable idgen needs', obstacle),
			HINT = 'To update the portable idgen, run this as that role, or after SET ROLE to it. '
				'Otherwise rename that object, or use another schema.';
	END IF;

	-- A schema's owner can replace what is in it, and our SECURITY DEFINER functions
	-- would run the replacement. So a superuser installs as that owner, also when
	-- restoring the dump of a pg_tle extension. The check above has shown that no
	-- function of the owner's has one of our names.
	IF NOT is_installed AND (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
		PERFORM set_config('role', rolname, true)
		FROM pg_namespace, pg_database, pg_roles
		WHERE nspname = target AND datname = current_database() AND NOT rolsuper
			AND pg_roles.oid = coalesce(nullif(nspowner, 'pg_database_owner'::regrole), datdba);
	END IF;

	-- The first script had no function for its version.
	IF to_regprocedure(format('%I.idgen_portable_version()', target)) IS NOT NULL THEN
		EXECUTE format('SELECT %I.idgen_portable_version()', target) INTO old_version;
	ELSIF is_installed THEN
		old_version := '1.1';
	END IF;
	IF string_to_array(old_version, '.')::integer[] > string_to_array('@version@', '.')::integer[] THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('version %s of the portable idgen is installed, and this script is of @version@', old_version),
			HINT = 'Run the script of that version, or a later one.';
	END IF;

	-- grants.sql leaves these as they are.
	PERFORM set_config('idgen_portable.existing', ARRAY(
		SELECT oid FROM pg_proc WHERE pronamespace = quote_ident(target)::regnamespace
		UNION ALL SELECT oid FROM pg_class WHERE relnamespace = quote_ident(target)::regnamespace)::text, true);

	-- The extension's files expect the settings of CREATE EXTENSION.
	PERFORM set_config('check_function_bodies', 'off', true), set_config('standard_conforming_strings', 'on', true);
	FOREACH file SLICE 1 IN ARRAY files LOOP
		is_due := string_to_array(old_version, '.')::integer[]
			< string_to_array(substring(file[1] FROM '[.]once-(.*)[.]sql$'), '.')::integer[];
		CONTINUE WHEN NOT coalesce(is_due, file[1] NOT LIKE '%update/%');
		EXECUTE CASE WHEN file[1] LIKE 'sql/%' THEN format('SET LOCAL search_path = %I, pg_temp;', target) ELSE '' END
			|| replace(file[2], '@schema@', quote_ident(target)) || 'SET LOCAL search_path = pg_catalog, pg_temp';
	END LOOP;

	PERFORM set_config('check_function_bodies', callers_check, true), set_config('standard_conforming_strings', callers_strings, true);
	PERFORM set_config('role', callers_role, true) WHERE current_setting('role') <> callers_role;
	PERFORM set_config('search_path', callers_path, true);
END
$installer$;
