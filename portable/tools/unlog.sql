-- Making the busy sequences unlogged, for the reasons in counters.sql.
--
-- PostgreSQL 14 cannot, and a database from there keeps them logged on a later server.
-- So every run of the script does this, and idgen_check() asks for it.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_logged() RETURNS SETOF regclass
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT oid FROM pg_class
	WHERE relnamespace = '@schema@'::regnamespace AND relname ~ '^idgen_portable_(counter|last)_' AND (relkind, relpersistence) = ('S', 'p')
		AND current_setting('server_version_num')::integer >= 150000
	ORDER BY oid
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_logged IS 'internal: the sequences that should be unlogged, and are not';

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_unlog()
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	sequence regclass;
	value bigint;
BEGIN
	FOR sequence IN SELECT @schema@.idgen_portable_logged() LOOP
		EXECUTE format('ALTER SEQUENCE %s SET UNLOGGED', sequence);
		value := pg_sequence_last_value(sequence);

		-- A crash takes an unlogged sequence back to where it was at its last ALTER.
		EXECUTE format('ALTER SEQUENCE %s RESTART', sequence);
		PERFORM setval(sequence, value);
	END LOOP;
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_unlog IS 'makes the counters of a database from PostgreSQL 14 unlogged';

CALL @schema@.idgen_portable_unlog();
