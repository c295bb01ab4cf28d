-- Findings about rights on idgen's own objects, as GRANT ALL ON ALL ... IN SCHEMA gives them.

CREATE FUNCTION idgen_members(catalog pg_catalog.regclass) RETURNS SETOF pg_catalog.oid
	LANGUAGE sql STABLE STRICT ROWS 20 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT objid FROM pg_depend
	WHERE (refclassid, classid, deptype) = ('pg_extension'::regclass, catalog, 'e')
		AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen')
$$;
COMMENT ON FUNCTION idgen_members(pg_catalog.regclass) IS 'internal: the extension''s objects in a catalog';

-- The script itself lets the database's owner write, since a restore has to, and truncate, which loses nothing.
CREATE FUNCTION idgen_relation_grants()
	RETURNS TABLE (object pg_catalog.text, grantee pg_catalog.oid, privilege pg_catalog.text, danger pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE ' ELSE 'TABLE ' END || oid::regclass, grantee, privilege_type,
		CASE relkind
			WHEN 'S' THEN 'move the reservation, so that IDs stop or repeat'
			ELSE 'change the coordinator''s records, so that ranges or worker IDs are given twice'
		END
	FROM pg_class,
		LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = pg_class.oid) AS lists (acl),
		aclexplode(acl)
	WHERE oid = ANY (ARRAY(SELECT @extschema@.idgen_members('pg_class'::regclass)))
		AND (relkind = 'S' OR pg_relation_is_updatable(oid, false) <> 0)
		AND privilege_type <> 'SELECT'
		AND NOT (grantee = 'pg_database_owner'::regrole AND (
			(relkind, privilege_type) IN (('S', 'UPDATE'), ('r', 'INSERT'), ('r', 'TRUNCATE'))
			OR (relname, privilege_type) = ('sequencer_ranges', 'DELETE')))
$$;
COMMENT ON FUNCTION idgen_relation_grants() IS 'internal: rights to change idgen''s tables and sequence, beyond its own';

-- These are meant to be granted, but to chosen roles. Only idgen_reset is for superusers alone.
CREATE FUNCTION idgen_function_grants()
	RETURNS TABLE (object pg_catalog.text, grantee pg_catalog.oid, privilege pg_catalog.text, danger pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'FUNCTION ' || oid::regprocedure, grantee, privilege_type,
		CASE proname
			WHEN 'idgen_reset' THEN 'take the generator back, so that IDs repeat'
			WHEN 'idgen_advance' THEN 'make calls wait in every database'
			ELSE 'use up, block or release ranges and worker IDs'
		END
	FROM pg_proc, aclexplode(proacl)
	WHERE oid = ANY (ARRAY(SELECT @extschema@.idgen_members('pg_proc'::regclass)))
		AND (proname IN ('idgen_reset', 'idgen_lock_workers')
			OR (grantee = 0 AND (prosecdef OR proname IN ('idgen_advance', 'idgen_claim_worker'))))
$$;
COMMENT ON FUNCTION idgen_function_grants() IS 'internal: rights on idgen''s functions that go too far';

-- Revoking on a table also revokes on its columns.
CREATE FUNCTION idgen_check_grants() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', regexp_replace(object, '^\w+ ', ''),
		format('%s has %s on it, and so can %s.', role, string_agg(DISTINCT privilege, ', '), danger),
		format('REVOKE %s ON %s FROM %s CASCADE; -- as a superuser', string_agg(DISTINCT privilege, ', '), object, role)
	FROM (
			SELECT * FROM @extschema@.idgen_relation_grants()
			UNION ALL
			SELECT * FROM @extschema@.idgen_function_grants()) AS grants,
		LATERAL (SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END) AS named (role)
	WHERE NOT EXISTS (SELECT FROM pg_roles WHERE oid = grantee AND rolsuper)
	GROUP BY object, role, danger
$$;
COMMENT ON FUNCTION idgen_check_grants() IS 'internal: the rows of idgen_check() on grants that endanger idgen';

-- Only a superuser can enable one ALWAYS, and then means it.
CREATE FUNCTION idgen_check_triggers() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', tgrelid::regclass::text,
		format('It has the trigger %I. That does not fire for idgen''s functions, but runs with the rights of anyone else who writes to the table.', tgname),
		format('DROP TRIGGER %I ON %s; -- as a superuser', tgname, tgrelid::regclass)
	FROM pg_trigger
	WHERE tgrelid = ANY (ARRAY(SELECT @extschema@.idgen_members('pg_class'::regclass))) AND tgenabled = 'O' AND NOT tgisinternal
		AND tgfoid <> ALL (ARRAY(SELECT @extschema@.idgen_members('pg_proc'::regclass)))
$$;
COMMENT ON FUNCTION idgen_check_triggers() IS 'internal: the rows of idgen_check() on triggers on idgen''s own tables';
