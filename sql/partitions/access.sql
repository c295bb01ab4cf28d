-- How the partition functions get at rows: as whom, and under which snapshot.

-- idgen_run_as() sees past row security that is forced on the owner, except in Citus's shards
-- and in the portable script. There we stop forcing it for the moment.
CREATE FUNCTION idgen_lift_row_security(relation pg_catalog.regclass) RETURNS boolean
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT (SELECT relrowsecurity AND relforcerowsecurity AND pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = relation) THEN
		RETURN false;
	ELSIF NOT @extschema@.idgen_has_citus()
		AND NOT @extschema@.idgen_query_as_owner(relation, format('SELECT row_security_active(%s::oid)', relation::oid))::boolean
	THEN
		RETURN false;
	END IF;
	EXECUTE format('ALTER TABLE ONLY %s NO FORCE ROW LEVEL SECURITY', relation);
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_lift_row_security(pg_catalog.regclass) IS
	'internal: stops forcing row security on a table of the caller''s if that would hide rows, and says whether it did';

CREATE FUNCTION idgen_run_on_rows(relation pg_catalog.regclass, statement pg_catalog.text, reads pg_catalog.regclass[]) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	lifted CONSTANT regclass[] := ARRAY(SELECT read FROM unnest(reads) AS read WHERE @extschema@.idgen_lift_row_security(read));
	forced regclass;
BEGIN
	PERFORM @extschema@.idgen_run_as_owner(relation, statement);
	FOREACH forced IN ARRAY lifted LOOP
		EXECUTE format('ALTER TABLE ONLY %s FORCE ROW LEVEL SECURITY', forced);
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_run_on_rows(pg_catalog.regclass, pg_catalog.text, pg_catalog.regclass[]) IS
	'internal: runs a statement as a table''s owner, on all rows of the tables that it reads; fails if row security would hide any';

-- Each query is rolled back, which gives up its locks and forces row security again.
CREATE FUNCTION idgen_finds_rows(partition pg_catalog.regclass, clauses pg_catalog.text) RETURNS boolean
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	leaf regclass;
	answer boolean;
BEGIN
	FOR leaf IN SELECT member FROM @extschema@.idgen_with_partitions(partition) WHERE kind <> 'p' LOOP
		BEGIN
			PERFORM @extschema@.idgen_lift_row_security(leaf);
			answer := @extschema@.idgen_query_as_owner(leaf, format('SELECT true FROM %s %s LIMIT 1', leaf, clauses));
			RAISE SQLSTATE 'IDP00';
		EXCEPTION WHEN SQLSTATE 'IDP00' THEN
			EXIT WHEN answer;
		END;
	END LOOP;
	RETURN answer IS TRUE;
END
$$;
COMMENT ON FUNCTION idgen_finds_rows(pg_catalog.regclass, pg_catalog.text) IS
	'internal: whether a query with this WHERE and HAVING gives a row for a partition, or for one of its own';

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
