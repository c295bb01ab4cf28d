-- Settles what belongs to the extension, once this version's objects are in place.
-- sql/assemble fills in the list of this version's functions.
--
-- A cast finds a function by its exact signature, so no overload can take part.

SELECT pg_catalog.set_config('idgen_update.functions', ARRAY[
@signatures@
]::pg_catalog.regprocedure[]::pg_catalog.oid[]::pg_catalog.text, true);

SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	declared CONSTANT oid[] := current_setting('idgen_update.functions');
	installer CONSTANT oid := (SELECT typowner FROM pg_type WHERE oid = '@extschema@.flake'::regtype);
	functions oid[];
	relations oid[];
	object text;
BEGIN
	SELECT array_agg(objid) FILTER (WHERE classid = 'pg_proc'::regclass), array_agg(objid) FILTER (WHERE classid = 'pg_class'::regclass)
	INTO functions, relations
	FROM pg_depend JOIN pg_extension ON (refclassid, refobjid) = (pg_extension.tableoid, pg_extension.oid)
	WHERE deptype = 'e' AND extname = 'idgen';

	-- The extension's owner need be no superuser, and can add objects of their own to it. They
	-- would still own one that this script has replaced, and could change it at will.
	FOR object IN
		SELECT pg_describe_object(class, member, 0)
		FROM (
			SELECT tableoid, oid, proowner FROM pg_proc WHERE oid = ANY (functions)
			UNION ALL
			SELECT tableoid, oid, relowner FROM pg_class WHERE oid = ANY (relations)) AS members (class, member, owner)
		WHERE owner <> installer AND NOT (SELECT rolsuper FROM pg_roles WHERE oid = owner)
	LOOP
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('%s belongs to idgen, but not to the role that installed it', object),
			HINT = 'If it is your own, drop it. Otherwise give it to a superuser with ALTER ... OWNER TO.';
	END LOOP;

	-- Gone are the internal functions that this version lacks, and the old forms of those that have gained arguments.
	EXECUTE coalesce((
		SELECT 'DROP ROUTINE ' || string_agg(oid::regprocedure::text, ', ')
		FROM pg_proc
		WHERE oid = ANY (functions) AND oid <> ALL (declared)
			AND (obj_description(oid, 'pg_proc') LIKE 'internal:%' OR proname IN (SELECT proname FROM pg_proc WHERE oid = ANY (declared)))), '');

	-- These need a superuser's rights, which the installer may have given up since.
	FOR object IN
		SELECT oid::regprocedure FROM pg_proc
		WHERE oid = ANY (declared) AND prosecdef AND NOT (SELECT rolsuper FROM pg_roles WHERE oid = proowner)
	LOOP
		EXECUTE format('ALTER FUNCTION %s OWNER TO CURRENT_USER', object);
	END LOOP;
END
$$;
