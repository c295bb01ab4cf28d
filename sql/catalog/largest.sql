-- The largest ID in a column, if it can be had at once. src/admin/column_max.c says how.

CREATE FUNCTION idgen_largest_number(relation pg_catalog.regclass, attnum smallint) RETURNS numeric
	AS 'MODULE_PATHNAME', 'idgen_largest_number' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_number(pg_catalog.regclass, smallint) IS
	'internal: idgen_largest_id for a column of integers or of type numeric';

CREATE FUNCTION idgen_largest_flake(relation pg_catalog.regclass, attnum smallint) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_largest_flake' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_flake(pg_catalog.regclass, smallint) IS
	'internal: idgen_largest_id for a column of type flake or uuid';

CREATE FUNCTION idgen_largest_id(relation pg_catalog.regclass, attnum smallint) RETURNS numeric
	LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN coalesce(@extschema@.idgen_largest_number(relation, attnum), @extschema@.idgen_largest_flake(relation, attnum)::numeric);
END
$$;
COMMENT ON FUNCTION idgen_largest_id(pg_catalog.regclass, smallint) IS
	'internal: the largest ID in a column; NULL if that takes a wait, a long scan or rights that the caller lacks';
