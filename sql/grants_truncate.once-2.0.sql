-- The database's owner may truncate the coordinator's tables, which keep what they must.
SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	relation regclass;
BEGIN
	FOREACH relation IN ARRAY ARRAY[
		'@extschema@.idgen_sequencers', '@extschema@.idgen_worker_claims', '@extschema@.idgen_worker_leases']::regclass[]
	LOOP
		EXECUTE format('CREATE TRIGGER idgen_save_rows BEFORE TRUNCATE ON %s EXECUTE FUNCTION %s', relation, '@extschema@.idgen_keep_rows()');
		EXECUTE format('CREATE TRIGGER idgen_restore_rows AFTER TRUNCATE ON %s EXECUTE FUNCTION %s', relation, '@extschema@.idgen_keep_rows()');
	END LOOP;

	-- An update leaves alone a table whose privileges were changed since it was installed. A grant
	-- here would make those changes the extension's own, and pg_dump would leave them out.
	FOR relation IN
		SELECT oid FROM pg_class JOIN pg_init_privs ON (objoid, classoid, objsubid) = (oid, pg_class.tableoid, 0)
		WHERE relacl @> initprivs AND relacl <@ initprivs AND oid = ANY (ARRAY[
			'@extschema@.idgen_sequencers', '@extschema@.idgen_worker_claims', '@extschema@.idgen_worker_leases',
			'@extschema@.sequencer_ranges']::regclass[])
	LOOP
		EXECUTE format('GRANT TRUNCATE ON %s TO pg_database_owner', relation);
	END LOOP;
END
$$;
