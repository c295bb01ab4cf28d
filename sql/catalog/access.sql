-- Getting at a table's rows. Even planning a query runs functions that the table's owner
-- chose, in indexes and constraints, so it is always done with that owner's rights.

-- Citus reaches shards through one connection for each role, and the owner's would wait for the caller's.
CREATE FUNCTION idgen_acting_owner(relation pg_catalog.regclass) RETURNS pg_catalog.regrole
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	owner CONSTANT regrole := (SELECT relowner FROM pg_class WHERE oid = relation);
BEGIN
	IF owner IS NULL THEN
		RAISE undefined_table USING MESSAGE = format('relation with OID %s does not exist', relation::oid);
	ELSIF NOT @extschema@.idgen_may_act_as(owner::oid) THEN
		RAISE insufficient_privilege USING
			MESSAGE = format('must be owner of table %s', relation),
			HINT = format('Connect as %s, or as a member that inherits its rights and may SET ROLE to it.', owner);
	ELSIF pg_get_userbyid(owner) <> current_user AND @extschema@.idgen_has_citus() THEN
		IF EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = relation) THEN
			RAISE insufficient_privilege USING
				MESSAGE = format('must be owner of table %s', relation),
				DETAIL = 'Citus does not let a transaction work on a table as two roles.',
				HINT = format('SET ROLE %s;', owner);
		END IF;
	END IF;
	RETURN owner;
END
$$;
COMMENT ON FUNCTION idgen_acting_owner(pg_catalog.regclass) IS
	'internal: the owner of a table; an error if the caller cannot work on it as that role';

CREATE FUNCTION idgen_run_as_owner(relation pg_catalog.regclass, statement pg_catalog.text) RETURNS bigint
	LANGUAGE sql VOLATILE STRICT SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
	SELECT @extschema@.idgen_run_as(@extschema@.idgen_acting_owner(relation), statement)
$$;
COMMENT ON FUNCTION idgen_run_as_owner(pg_catalog.regclass, pg_catalog.text) IS
	'internal: runs a statement on all rows of a table, as its owner, and counts them';

CREATE FUNCTION idgen_query_as_owner(relation pg_catalog.regclass, query pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql VOLATILE STRICT SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
	SELECT @extschema@.idgen_query_as(@extschema@.idgen_acting_owner(relation), query)
$$;
COMMENT ON FUNCTION idgen_query_as_owner(pg_catalog.regclass, pg_catalog.text) IS
	'internal: the first value of a query on all committed rows of a table, run as its owner';
