-- What largest.sql needs from C. The portable script has its own version of this file.

CREATE FUNCTION idgen_largest_number(relation pg_catalog.regclass, attnum smallint) RETURNS numeric
	AS 'MODULE_PATHNAME', 'idgen_largest_number' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_number(pg_catalog.regclass, smallint) IS
	'internal: idgen_largest_id for a column of integers or of type numeric';

CREATE FUNCTION idgen_largest_flake(relation pg_catalog.regclass, attnum smallint) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_largest_flake' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_flake(pg_catalog.regclass, smallint) IS
	'internal: idgen_largest_id for a column of type flake or uuid';
