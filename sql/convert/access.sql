CREATE FUNCTION idgen_convert_largest_key(relation pg_catalog.regclass, column_name pg_catalog.name, low bigint, high bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
DECLARE
	query CONSTANT text := format('SELECT max(%I)::bigint FROM %s WHERE %1$I BETWEEN %3$s AND %4$s', column_name, relation, low, high);
	largest bigint;
BEGIN
	IF @extschema@.idgen_convert_is_others_in_citus(relation) THEN
		EXECUTE query INTO largest;
		RETURN largest;
	END IF;
	RETURN @extschema@.idgen_query_as_owner(relation, query)::bigint;
EXCEPTION WHEN insufficient_privilege THEN
	RAISE insufficient_privilege USING
		MESSAGE = SQLERRM,
		DETAIL = format('The keys of %s are read with the rights of its owner.', relation),
		HINT = 'Grant that role USAGE on the schema and SELECT on the table.';
END
$$;
COMMENT ON FUNCTION idgen_convert_largest_key(pg_catalog.regclass, pg_catalog.name, bigint, bigint) IS
	'internal: the largest committed key between two bounds';
