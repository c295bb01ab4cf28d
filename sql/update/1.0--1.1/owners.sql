-- These now set session_replication_role, which takes a superuser. The role that
-- installed them may have stopped being one.
SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	demoted regprocedure;
BEGIN
	FOR demoted IN
		SELECT oid FROM pg_proc
		WHERE NOT (SELECT rolsuper FROM pg_roles WHERE oid = proowner) AND oid = ANY (ARRAY[
			'@extschema@.idgen_register_worker(text, text, integer, integer)',
			'@extschema@.idgen_release_worker(text)',
			'@extschema@.sequencer_create(text, bigint, bigint, bigint)',
			'@extschema@.sequencer_drop(text)',
			'@extschema@.sequencer_advance(text, bigint)',
			'@extschema@.sequencer_grant(text, integer, text, bigint)']::regprocedure[])
	LOOP
		EXECUTE format('ALTER FUNCTION %s OWNER TO CURRENT_USER', demoted);
	END LOOP;
END
$$;
