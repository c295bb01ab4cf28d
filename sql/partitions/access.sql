-- How the partition functions get at rows: as whom, and under which snapshot.

-- Citus reaches shards through one connection for each role, and the owner's would wait for the caller's.
CREATE FUNCTION idgen_run_on_rows(partition pg_catalog.regclass, statement pg_catalog.text) RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
DECLARE
	owner CONSTANT name := (SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = partition);
BEGIN
	IF owner <> current_user AND @extschema@.idgen_has_citus() THEN
		IF EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = partition) THEN
			RAISE insufficient_privilege USING
				MESSAGE = format('must be the owner of %s to read or move its rows', partition),
				DETAIL = 'Citus does not let a transaction work on a table as two roles.',
				HINT = format('SET ROLE %I;', owner);
		END IF;
	END IF;
	RETURN @extschema@.idgen_run_as_owner(partition, statement);
END
$$;
COMMENT ON FUNCTION idgen_run_on_rows(pg_catalog.regclass, pg_catalog.text) IS
	'internal: runs a statement on all rows of a partition, as its owner, and counts them; fails if row security would hide any';

CREATE FUNCTION idgen_require_read_committed(action pg_catalog.text) RETURNS void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable') THEN
		RAISE invalid_transaction_state USING
			MESSAGE = format('cannot %s at isolation level %s', action, upper(current_setting('transaction_isolation'))),
			DETAIL = 'The transaction would not see rows and foreign keys that were added after it began.',
			HINT = 'Call the function after BEGIN ISOLATION LEVEL READ COMMITTED.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_require_read_committed(pg_catalog.text) IS 'internal: refuses a transaction that keeps one snapshot';
