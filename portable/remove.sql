-- Removing the portable idgen. Nothing is dropped with CASCADE, so whatever still
-- uses it makes this fail, and is named in the error.

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_remove()
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	extension CONSTANT name := (
		SELECT extname FROM pg_depend JOIN pg_extension ON pg_extension.oid = refobjid
		WHERE (classid, objid, deptype) = ('pg_class'::regclass, @schema@.idgen_portable_counter(1), 'e'));
	drops text[];
	dependents text;
BEGIN
	IF extension IS NOT NULL THEN
		EXECUTE format('DROP EXTENSION %I', extension);
		RETURN;
	END IF;

	-- The extension's files name their objects without the schema.
	drops := ARRAY(
		SELECT format('DROP %s %s', kind, string_agg(name, ', '))
		FROM @schema@.idgen_portable_members(),
			LATERAL (VALUES (CASE WHEN type IN ('FUNCTION', 'PROCEDURE') THEN 'ROUTINE' WHEN type = 'DOMAIN' THEN 'TYPE' ELSE type END)) AS as_dropped (kind)
		GROUP BY kind ORDER BY array_position('{VIEW, OPERATOR, ROUTINE, TYPE, SEQUENCE}', kind));
	SET LOCAL search_path = @schema@, pg_temp;
	EXECUTE pg_catalog.array_to_string(drops, ';'::pg_catalog.text);
EXCEPTION WHEN dependent_objects_still_exist THEN
	GET STACKED DIAGNOSTICS dependents = PG_EXCEPTION_DETAIL;
	RAISE dependent_objects_still_exist USING
		MESSAGE = 'other objects use the portable idgen', DETAIL = dependents,
		HINT = 'Drop or change those objects first.';
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_remove IS 'drops the portable idgen, and its memory of the IDs that it made';
