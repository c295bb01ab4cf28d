-- The type flake. It is stored as uuid is, and borrows that type's code. It
-- needs operators of its own so that a literal beside it is read as a flake.

CREATE TYPE flake;

CREATE FUNCTION flake_in(pg_catalog.cstring) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_in(pg_catalog.cstring) IS 'text input of flake';

CREATE FUNCTION flake_out(flake) RETURNS pg_catalog.cstring
	AS 'MODULE_PATHNAME', 'idgen_flake_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_out(flake) IS 'text output of flake';

CREATE FUNCTION flake_recv(pg_catalog.internal) RETURNS flake
	AS 'uuid_recv' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_recv(pg_catalog.internal) IS 'binary input of flake';

CREATE FUNCTION flake_send(flake) RETURNS pg_catalog.bytea
	AS 'uuid_send' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_send(flake) IS 'binary output of flake';

CREATE TYPE flake (
	INPUT = flake_in, OUTPUT = flake_out, RECEIVE = flake_recv, SEND = flake_send,
	INTERNALLENGTH = 16, ALIGNMENT = char
);
COMMENT ON TYPE flake IS 'a 128-bit ID of time, worker and sequence, written in base62';

CREATE FUNCTION flake_to_numeric(flake) RETURNS numeric
	AS 'MODULE_PATHNAME', 'idgen_flake_to_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_to_numeric(flake) IS 'implements the cast';

CREATE FUNCTION flake_from_numeric(numeric) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_from_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_from_numeric(numeric) IS 'implements the cast';

CREATE FUNCTION flake_from_bytea(pg_catalog.bytea) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_from_bytea' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_from_bytea(pg_catalog.bytea) IS 'implements the cast';

CREATE CAST (flake AS pg_catalog.uuid) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (flake AS pg_catalog.uuid) IS 'the same 16 bytes';
CREATE CAST (pg_catalog.uuid AS flake) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (pg_catalog.uuid AS flake) IS 'the same 16 bytes';
CREATE CAST (flake AS numeric) WITH FUNCTION flake_to_numeric(flake) AS ASSIGNMENT;
COMMENT ON CAST (flake AS numeric) IS 'the flake as an unsigned number';
CREATE CAST (numeric AS flake) WITH FUNCTION flake_from_numeric(numeric) AS ASSIGNMENT;
COMMENT ON CAST (numeric AS flake) IS 'a whole number below 2^128 as a flake';
CREATE CAST (flake AS pg_catalog.bytea) WITH FUNCTION flake_send(flake) AS ASSIGNMENT;
COMMENT ON CAST (flake AS pg_catalog.bytea) IS '16 big-endian bytes';
CREATE CAST (pg_catalog.bytea AS flake) WITH FUNCTION flake_from_bytea(pg_catalog.bytea) AS ASSIGNMENT;
COMMENT ON CAST (pg_catalog.bytea AS flake) IS '16 big-endian bytes';

CREATE FUNCTION flake_lt(flake, flake) RETURNS boolean
	AS 'uuid_lt' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION flake_lt(flake, flake) IS 'implements <';
CREATE OPERATOR < (
	LEFTARG = flake, RIGHTARG = flake, FUNCTION = flake_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = pg_catalog.scalarltsel, JOIN = pg_catalog.scalarltjoinsel
);
COMMENT ON OPERATOR < (flake, flake) IS 'less than';

CREATE FUNCTION flake_le(flake, flake) RETURNS boolean
	AS 'uuid_le' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION flake_le(flake, flake) IS 'implements <=';
CREATE OPERATOR <= (
	LEFTARG = flake, RIGHTARG = flake, FUNCTION = flake_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = pg_catalog.scalarlesel, JOIN = pg_catalog.scalarlejoinsel
);
COMMENT ON OPERATOR <= (flake, flake) IS 'less than or equal';

CREATE FUNCTION flake_eq(flake, flake) RETURNS boolean
	AS 'uuid_eq' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION flake_eq(flake, flake) IS 'implements =';
CREATE OPERATOR = (
	LEFTARG = flake, RIGHTARG = flake, FUNCTION = flake_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = pg_catalog.eqsel, JOIN = pg_catalog.eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (flake, flake) IS 'equal';

CREATE FUNCTION flake_ne(flake, flake) RETURNS boolean
	AS 'uuid_ne' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION flake_ne(flake, flake) IS 'implements <>';
CREATE OPERATOR <> (
	LEFTARG = flake, RIGHTARG = flake, FUNCTION = flake_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = pg_catalog.neqsel, JOIN = pg_catalog.neqjoinsel
);
COMMENT ON OPERATOR <> (flake, flake) IS 'not equal';

CREATE FUNCTION flake_ge(flake, flake) RETURNS boolean
	AS 'uuid_ge' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION flake_ge(flake, flake) IS 'implements >=';
CREATE OPERATOR >= (
	LEFTARG = flake, RIGHTARG = flake, FUNCTION = flake_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = pg_catalog.scalargesel, JOIN = pg_catalog.scalargejoinsel
);
COMMENT ON OPERATOR >= (flake, flake) IS 'greater than or equal';

CREATE FUNCTION flake_gt(flake, flake) RETURNS boolean
	AS 'uuid_gt' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION flake_gt(flake, flake) IS 'implements >';
CREATE OPERATOR > (
	LEFTARG = flake, RIGHTARG = flake, FUNCTION = flake_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = pg_catalog.scalargtsel, JOIN = pg_catalog.scalargtjoinsel
);
COMMENT ON OPERATOR > (flake, flake) IS 'greater than';

CREATE FUNCTION flake_cmp(flake, flake) RETURNS integer
	AS 'uuid_cmp' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION flake_cmp(flake, flake) IS 'btree comparison';
CREATE OPERATOR CLASS flake_ops DEFAULT FOR TYPE flake USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 flake_cmp(flake, flake),
	FUNCTION 2 pg_catalog.uuid_sortsupport(pg_catalog.internal),
	FUNCTION 4 pg_catalog.btequalimage(pg_catalog.oid);
COMMENT ON OPERATOR CLASS flake_ops USING btree IS 'sorts flakes, by time first';
COMMENT ON OPERATOR FAMILY flake_ops USING btree IS 'sorts flakes, by time first';

CREATE FUNCTION flake_hash(flake) RETURNS integer
	AS 'uuid_hash' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_hash(flake) IS 'hash';
CREATE FUNCTION flake_hash_extended(flake, bigint) RETURNS bigint
	AS 'uuid_hash_extended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_hash_extended(flake, bigint) IS 'hash with a seed';
CREATE OPERATOR CLASS flake_ops DEFAULT FOR TYPE flake USING hash AS
	OPERATOR 1 =, FUNCTION 1 flake_hash(flake), FUNCTION 2 flake_hash_extended(flake, bigint);
COMMENT ON OPERATOR CLASS flake_ops USING hash IS 'hashes flakes';
COMMENT ON OPERATOR FAMILY flake_ops USING hash IS 'hashes flakes';

-- Without this, a BRIN index would get uuid's class and never match our operators.
CREATE OPERATOR CLASS flake_minmax_ops DEFAULT FOR TYPE flake USING brin AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 pg_catalog.brin_minmax_opcinfo,
	FUNCTION 2 pg_catalog.brin_minmax_add_value,
	FUNCTION 3 pg_catalog.brin_minmax_consistent,
	FUNCTION 4 pg_catalog.brin_minmax_union;
COMMENT ON OPERATOR CLASS flake_minmax_ops USING brin IS 'summarizes flakes by their range';
COMMENT ON OPERATOR FAMILY flake_minmax_ops USING brin IS 'summarizes flakes by their range';

CREATE FUNCTION flake_smaller(flake, flake) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_smaller' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_smaller(flake, flake) IS 'implements min';
CREATE AGGREGATE min(flake) (
	SFUNC = flake_smaller, COMBINEFUNC = flake_smaller, STYPE = flake, SORTOP = <, PARALLEL = SAFE
);
COMMENT ON AGGREGATE min(flake) IS 'the smallest flake';

CREATE FUNCTION flake_larger(flake, flake) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_larger' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_larger(flake, flake) IS 'implements max';
CREATE AGGREGATE max(flake) (
	SFUNC = flake_larger, COMBINEFUNC = flake_larger, STYPE = flake, SORTOP = >, PARALLEL = SAFE
);
COMMENT ON AGGREGATE max(flake) IS 'the largest flake';
