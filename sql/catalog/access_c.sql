-- What access.sql and locks.sql need from C, and what that allows.
-- The portable script has its own version of this file.

CREATE FUNCTION idgen_run_as(role pg_catalog.regrole, statement pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_run_as' LANGUAGE c VOLATILE STRICT
	SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on;
COMMENT ON FUNCTION idgen_run_as(pg_catalog.regrole, pg_catalog.text) IS
	'internal: runs statements with only the rights of a role that the caller may act as, and counts the rows of the last';

CREATE FUNCTION idgen_query_as(role pg_catalog.regrole, query pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_query_as' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_query_as(pg_catalog.regrole, pg_catalog.text) IS
	'internal: the first value of a query on all committed rows, run with only the rights of a role that the caller may act as';

CREATE FUNCTION idgen_lock_alone(relation pg_catalog.regclass) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_lock_alone' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION idgen_lock_alone(pg_catalog.regclass) IS
	'internal: takes an exclusive lock on a view or sequence of the caller''s, and on nothing else';

CREATE FUNCTION idgen_may_act_as(role pg_catalog.oid) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_has_role(role, 'USAGE')
		AND pg_has_role(role, CASE WHEN current_setting('server_version_num')::integer >= 160000 THEN 'SET' ELSE 'MEMBER' END)
$$;
COMMENT ON FUNCTION idgen_may_act_as(pg_catalog.oid) IS 'internal: whether idgen_run_as takes that role from the caller';
