-- Settling what users built on the answers of 1.1's script, as the extension's update does.

-- Each connection keeps the expressions of indexes, partition keys and domains with the old
-- functions merged into them. These changes make them all read those again.
DO $$
DECLARE
	relation regclass;
BEGIN
	FOR relation IN
		SELECT oid
		FROM (
			SELECT indexrelid, concat(indexprs, indpred) FROM pg_index
			UNION ALL
			SELECT partrelid, partexprs::text FROM pg_partitioned_table
			UNION ALL
			SELECT relid, partexprs::text FROM pg_partitioned_table, pg_partition_tree(partrelid) WHERE level > 0
		) AS computed (oid, tree) JOIN pg_class USING (oid)
		WHERE tree ~ 'funcid [0-9]{5}' AND relkind IN ('i', 'p', 'r') AND relpersistence <> 't' AND pg_has_role(relowner, 'USAGE')
	LOOP
		EXECUTE format('ALTER TABLE %s RESET (no_such_option)', relation);

		-- Our own connection had the relation open just then, and lets go of it only in a rollback.
		BEGIN
			EXECUTE format('ALTER TABLE %s RESET (no_such_option)', relation);
			RAISE SQLSTATE 'IDUND';
		EXCEPTION WHEN SQLSTATE 'IDUND' THEN
			NULL;
		END;
	END LOOP;

	CREATE DOMAIN @schema@.idgen_portable_touch AS integer CHECK (true);
	DROP DOMAIN @schema@.idgen_portable_touch;
END
$$;

-- A refusal also takes back the new functions, so the extension's remedies do not work here.
DO $update$
DECLARE
	problems text;
BEGIN
	EXECUTE $extension$
@include sql/update/after/old_answers.sql
	$extension$;
EXCEPTION WHEN object_not_in_prerequisite_state THEN
	GET STACKED DIAGNOSTICS problems = PG_EXCEPTION_DETAIL;
	RAISE object_not_in_prerequisite_state USING
		MESSAGE = SQLERRM,
		DETAIL = regexp_replace(problems, E'\n  [^\n]*', '', 'g'),
		HINT = 'A number below 2^52 is no ID of layout "default", nor one below 2^40 of "js53". Drop each column or constraint, '
			'or detach the partition, and run the script again. Then put it back.';
WHEN insufficient_privilege THEN
	RAISE insufficient_privilege USING
		MESSAGE = SQLERRM,
		DETAIL = 'The update must rebuild each index that decodes IDs.',
		HINT = format('Grant its owner''s role to %I, or drop the index and create it again afterwards.', current_user);
END
$update$;
