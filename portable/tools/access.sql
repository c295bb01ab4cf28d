-- What the tools need to get at a table: sql/catalog/access_c.sql, without C.
--
-- Code that runs after SET ROLE can undo it, so the script cannot act as another role,
-- and the caller must be the table's owner.

CREATE OR REPLACE FUNCTION @schema@.idgen_may_act_as(role oid) RETURNS boolean
	LANGUAGE sql STABLE STRICT
	RETURN pg_get_userbyid(role) = current_user;
COMMENT ON FUNCTION @schema@.idgen_may_act_as(oid) IS 'internal: whether the caller is that role';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_require_role(role regrole) RETURNS void
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT @schema@.idgen_may_act_as(role::oid) THEN
		RAISE insufficient_privilege USING
			MESSAGE = format('the portable idgen cannot act as role %s', role), HINT = format('SET ROLE %s;', role);
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_require_role(regrole) IS 'internal: refuses any other caller than that role';

CREATE OR REPLACE FUNCTION @schema@.idgen_run_as(role regrole, statement text) RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	rows bigint;
BEGIN
	PERFORM @schema@.idgen_portable_require_role(role);
	EXECUTE statement;
	GET DIAGNOSTICS rows = ROW_COUNT;
	RETURN rows;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_run_as(regrole, text) IS 'internal: runs statements if the caller is that role, and counts the rows of the last';

CREATE OR REPLACE FUNCTION @schema@.idgen_query_as(role regrole, query text) RETURNS text
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	answer text;
BEGIN
	PERFORM @schema@.idgen_portable_require_role(role), @schema@.idgen_require_read_committed('read a table''s rows'::text);
	EXECUTE query INTO answer;
	RETURN answer;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_query_as(regrole, text) IS
	'internal: the first value of a query on all committed rows, if the caller is that role';

-- LOCK refuses a sequence, and locks a view's tables too. This changes nothing, and locks just one.
CREATE OR REPLACE FUNCTION @schema@.idgen_lock_alone(relation regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	EXECUTE format('ALTER TABLE %s OWNER TO %s', relation, (SELECT relowner::regrole FROM pg_class WHERE oid = relation));
END
$$;
COMMENT ON FUNCTION @schema@.idgen_lock_alone(regclass) IS 'internal: takes an exclusive lock on a view or sequence of the caller''s';

-- Only the caller's own tables are read, since a query runs code of the owner's. The
-- block rolls back, which gives up the lock.
CREATE OR REPLACE FUNCTION @schema@.idgen_largest_number(relation regclass, attnum smallint) RETURNS numeric
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' SET row_security = off
AS $$
DECLARE
	column_name CONSTANT name := (
		SELECT attname FROM pg_class, pg_attribute AS own
		WHERE (oid, attrelid, own.attnum) = (relation, relation, idgen_largest_number.attnum)
			AND (relkind = 'S' OR relkind = 'r' AND @schema@.idgen_may_act_as(relowner)));
	largest numeric;
BEGIN
	IF column_name IS NULL THEN
		RETURN NULL;
	END IF;
	BEGIN
		EXECUTE format('SELECT max(%I) FROM ONLY %s', column_name, relation) INTO largest;
		RAISE SQLSTATE 'IDUNL';
	EXCEPTION WHEN SQLSTATE 'IDUNL' OR lock_not_available OR insufficient_privilege OR undefined_table OR feature_not_supported THEN
		RETURN largest;
	END;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_largest_number(regclass, smallint) IS
	'internal: where a sequence is, or the largest number in a column of the caller''s; NULL if that takes a wait or more rights';

CREATE OR REPLACE FUNCTION @schema@.idgen_packaged_functions() RETURNS SETOF oid
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT objid FROM pg_depend WHERE (classid, deptype) = ('pg_proc'::regclass, 'e')
	UNION ALL
	SELECT oid FROM pg_proc
	WHERE pronamespace = '@schema@'::regnamespace
		AND proname = ANY (ARRAY(SELECT substring(name FROM '([a-z0-9_]+)(?:[(][^()]*[)])?$')::name FROM @schema@.idgen_portable_members()))
$$;
COMMENT ON FUNCTION @schema@.idgen_packaged_functions() IS 'internal: the functions of extensions, and of this script';
