-- What largest.sql needs from C. The portable script has its own version of this file.

CREATE FUNCTION idgen_largest_number(relation pg_catalog.regclass, attnum smallint) RETURNS numeric
	AS 'MODULE_PATHNAME', 'idgen_largest_number' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_number(pg_catalog.regclass, smallint) IS
	'internal: the largest value of a column of integers, numbers, flakes or UUIDs, or where a sequence is';
