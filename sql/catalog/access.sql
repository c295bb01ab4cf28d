-- Running a statement with no more rights than a table's owner has.

CREATE FUNCTION idgen_run_as_owner(relation pg_catalog.regclass, statement pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_run_as_owner' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_run_as_owner(pg_catalog.regclass, pg_catalog.text) IS
	'internal: runs a statement with no more rights than a table''s owner has, and counts its rows';
