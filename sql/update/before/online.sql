-- An online conversion of 1.1 has twin columns, or foreign keys to validate, which only 1.1 can finish.

SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	unfinished CONSTANT text := (
		SELECT string_agg(relation::regclass::text, ', ' ORDER BY relation)
		FROM (
			SELECT tgrelid FROM pg_trigger WHERE tgfoid = to_regprocedure('@extschema@.idgen_convert_copy()')
			UNION
			SELECT conrelid FROM pg_constraint
			WHERE contype = 'f' AND starts_with(obj_description(oid, 'pg_constraint'), 'idgen has yet to finish this: {')) AS tables (relation));
BEGIN
	IF unfinished IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = 'cannot update idgen while an online conversion is unfinished',
			DETAIL = format('It has left work in %s.', unfinished),
			HINT = 'Install the files of idgen 1.1 again, and run the steps of snowflake_convert_online() or snowflake_convert_cancel().';
	END IF;
END
$$;
