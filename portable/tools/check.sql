-- Where the script's idgen_check() differs from the extension's.

CREATE OR REPLACE FUNCTION @schema@.idgen_setting_hint(setting_name text, new_value bigint) RETURNS text
	LANGUAGE sql STABLE STRICT
	RETURN format('CALL @schema@.idgen_portable_configure(%s => %s);', replace(setting_name, 'idgen.', ''), new_value);
COMMENT ON FUNCTION @schema@.idgen_setting_hint(text, bigint) IS 'internal: the statement that changes the worker or datacenter';

-- GRANT ALL ON ALL ... IN SCHEMA gives these, and so do default privileges in a restore.
CREATE OR REPLACE FUNCTION @schema@.idgen_check_server() RETURNS SETOF @schema@.idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', 'idgen_portable',
		format('%s can change the generator''s sequences, and so make IDs stop or repeat.', role),
		format('REVOKE USAGE, UPDATE ON SEQUENCE %s FROM %s CASCADE;', string_agg(DISTINCT oid::regclass::text, ', '), role)
	FROM pg_class, aclexplode(relacl),
		LATERAL (SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END) AS named (role)
	WHERE oid = ANY (ARRAY(SELECT to_regclass(name) FROM @schema@.idgen_portable_members() WHERE type = 'SEQUENCE'))
		AND grantee <> relowner AND privilege_type <> 'SELECT'
	GROUP BY role
	UNION ALL
	SELECT 'warning', 'idgen_portable',
		'Its counters are logged, as on PostgreSQL 14. That is slower, and replicating sequences could make IDs repeat.',
		'CALL @schema@.idgen_portable_unlog();'
	WHERE EXISTS (SELECT @schema@.idgen_portable_logged())
	UNION ALL
	SELECT severity, subject, problem,
		'-- If both make Snowflake IDs, give each another number: CALL @schema@.idgen_portable_configure(worker_id => 1);'
	FROM @schema@.idgen_check_logical_replication()
$$;
COMMENT ON FUNCTION @schema@.idgen_check_server() IS 'internal: the rows of idgen_check() on the script''s own objects';
