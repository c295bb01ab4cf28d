-- idgen_check(): what is wrong now, and what will be.
--
-- Each topic has a function. They read the catalogs, and tables only through
-- idgen_largest_id(), so they wait for no lock and keep none. A hint is SQL,
-- and what is left to the reader follows it as a comment. Its arguments have exactly
-- the declared types, so that no overload of another role's can capture the call.

CREATE FUNCTION idgen_subject(relation pg_catalog.regclass, column_name pg_catalog.name) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('%s.%I', relation, column_name)
$$;
COMMENT ON FUNCTION idgen_subject(pg_catalog.regclass, pg_catalog.name) IS 'internal: how idgen_check() names a column';

-- The planner can only guess at these queries' sizes, and compiling them would take longer than running them.
CREATE FUNCTION idgen_check()
	RETURNS TABLE (severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text)
	LANGUAGE plpgsql STABLE
	SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET jit = off
	SET standard_conforming_strings = on
AS $$
DECLARE
	defaults CONSTANT @extschema@.idgen_default[] := ARRAY(SELECT d FROM @extschema@.idgen_defaults() AS d);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_server()
	UNION ALL SELECT * FROM @extschema@.idgen_check_layouts(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_widths(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_stored_ids(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_serials()
	UNION ALL SELECT * FROM @extschema@.idgen_check_shadows()
	UNION ALL SELECT * FROM @extschema@.idgen_check_partitions()
	ORDER BY 1, 2, 3;

	IF current_setting('idgen.coordinator', true) <> '' THEN
		RETURN QUERY SELECT * FROM @extschema@.idgen_check_coordinator();
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check() IS
	'a row for each thing that fails now (error) or will hurt later (warning), with its remedy; no rows when all is well';
