-- These keep their argument types, but not their argument names or results.
SET LOCAL search_path = pg_catalog, pg_temp;
DO $$
DECLARE
	changed regprocedure;
BEGIN
	FOR changed IN
		SELECT objid FROM pg_depend JOIN pg_proc ON (classid, objid) = (pg_proc.tableoid, pg_proc.oid)
		WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen')
			AND proname = ANY ('{idgen_convert_privileges, idgen_convert_definitions, idgen_convert_failing_definitions, idgen_convert_release}')
	LOOP
		EXECUTE format('DROP FUNCTION %s', changed);
	END LOOP;
END
$$;
