-- Only a fresh install warns: whoever updates has seen this before.
SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	finding @extschema@.idgen_finding;
BEGIN
	FOR finding IN SELECT * FROM @extschema@.idgen_check_worker_mode() LOOP
		RAISE WARNING USING
			MESSAGE = rtrim(regexp_replace(finding.problem, '^It', finding.subject), '.'),
			DETAIL = 'Two servers with the same worker ID can make the same IDs.',
			HINT = finding.hint;
	END LOOP;
END
$$;
