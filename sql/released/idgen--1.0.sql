\echo Use "CREATE EXTENSION idgen" to load this file. \quit

-- The extension is trusted, so this script runs as a superuser in a schema
-- where others may have created objects. Functions and operators are therefore
-- qualified, or run with a search_path of their own.

-- The reservation; src/reservation.c explains it.

CREATE SEQUENCE idgen_reservation AS bigint MINVALUE 0;
COMMENT ON SEQUENCE idgen_reservation IS
	'Unix milliseconds that no Snowflake or Flake ID of this database has reached; kept by idgen';

-- Whoever dumps the database reads the value, and its owner restores it.
SELECT pg_catalog.pg_extension_config_dump('@extschema@.idgen_reservation', '');
GRANT SELECT ON SEQUENCE idgen_reservation TO PUBLIC;
GRANT UPDATE ON SEQUENCE idgen_reservation TO pg_database_owner;

-- The type snowflake_layout.

CREATE TYPE snowflake_layout;

CREATE FUNCTION snowflake_layout_in(pg_catalog.cstring) RETURNS snowflake_layout
	AS 'MODULE_PATHNAME', 'idgen_layout_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_in(pg_catalog.cstring) IS 'text input of snowflake_layout';

CREATE FUNCTION snowflake_layout_out(snowflake_layout) RETURNS pg_catalog.cstring
	AS 'MODULE_PATHNAME', 'idgen_layout_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_out(snowflake_layout) IS 'text output of snowflake_layout';

CREATE FUNCTION snowflake_layout_recv(pg_catalog.internal) RETURNS snowflake_layout
	AS 'MODULE_PATHNAME', 'idgen_layout_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_recv(pg_catalog.internal) IS 'binary input of snowflake_layout';

CREATE FUNCTION snowflake_layout_send(snowflake_layout) RETURNS pg_catalog.bytea
	AS 'MODULE_PATHNAME', 'idgen_layout_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_send(snowflake_layout) IS 'binary output of snowflake_layout';

CREATE TYPE snowflake_layout (
	INPUT = snowflake_layout_in, OUTPUT = snowflake_layout_out,
	RECEIVE = snowflake_layout_recv, SEND = snowflake_layout_send,
	INTERNALLENGTH = 16, ALIGNMENT = double
);
COMMENT ON TYPE snowflake_layout IS
	'the fields, tick and epoch of a Snowflake ID: a name from snowflake_layouts, or a list of fields';

CREATE FUNCTION snowflake_layout_lt(snowflake_layout, snowflake_layout) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_layout_lt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_lt(snowflake_layout, snowflake_layout) IS 'implements <';
CREATE OPERATOR < (
	LEFTARG = snowflake_layout, RIGHTARG = snowflake_layout, FUNCTION = snowflake_layout_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = pg_catalog.scalarltsel, JOIN = pg_catalog.scalarltjoinsel
);
COMMENT ON OPERATOR < (snowflake_layout, snowflake_layout) IS 'less than';

CREATE FUNCTION snowflake_layout_le(snowflake_layout, snowflake_layout) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_layout_le' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_le(snowflake_layout, snowflake_layout) IS 'implements <=';
CREATE OPERATOR <= (
	LEFTARG = snowflake_layout, RIGHTARG = snowflake_layout, FUNCTION = snowflake_layout_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = pg_catalog.scalarlesel, JOIN = pg_catalog.scalarlejoinsel
);
COMMENT ON OPERATOR <= (snowflake_layout, snowflake_layout) IS 'less than or equal';

CREATE FUNCTION snowflake_layout_eq(snowflake_layout, snowflake_layout) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_layout_eq' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_eq(snowflake_layout, snowflake_layout) IS 'implements =';
CREATE OPERATOR = (
	LEFTARG = snowflake_layout, RIGHTARG = snowflake_layout, FUNCTION = snowflake_layout_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = pg_catalog.eqsel, JOIN = pg_catalog.eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (snowflake_layout, snowflake_layout) IS 'equal';

CREATE FUNCTION snowflake_layout_ne(snowflake_layout, snowflake_layout) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_layout_ne' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_ne(snowflake_layout, snowflake_layout) IS 'implements <>';
CREATE OPERATOR <> (
	LEFTARG = snowflake_layout, RIGHTARG = snowflake_layout, FUNCTION = snowflake_layout_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = pg_catalog.neqsel, JOIN = pg_catalog.neqjoinsel
);
COMMENT ON OPERATOR <> (snowflake_layout, snowflake_layout) IS 'not equal';

CREATE FUNCTION snowflake_layout_ge(snowflake_layout, snowflake_layout) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_layout_ge' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_ge(snowflake_layout, snowflake_layout) IS 'implements >=';
CREATE OPERATOR >= (
	LEFTARG = snowflake_layout, RIGHTARG = snowflake_layout, FUNCTION = snowflake_layout_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = pg_catalog.scalargesel, JOIN = pg_catalog.scalargejoinsel
);
COMMENT ON OPERATOR >= (snowflake_layout, snowflake_layout) IS 'greater than or equal';

CREATE FUNCTION snowflake_layout_gt(snowflake_layout, snowflake_layout) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_layout_gt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_gt(snowflake_layout, snowflake_layout) IS 'implements >';
CREATE OPERATOR > (
	LEFTARG = snowflake_layout, RIGHTARG = snowflake_layout, FUNCTION = snowflake_layout_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = pg_catalog.scalargtsel, JOIN = pg_catalog.scalargtjoinsel
);
COMMENT ON OPERATOR > (snowflake_layout, snowflake_layout) IS 'greater than';

CREATE FUNCTION snowflake_layout_cmp(snowflake_layout, snowflake_layout) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_layout_cmp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_cmp(snowflake_layout, snowflake_layout) IS 'btree comparison';
CREATE OPERATOR CLASS snowflake_layout_ops DEFAULT FOR TYPE snowflake_layout USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 snowflake_layout_cmp(snowflake_layout, snowflake_layout);
COMMENT ON OPERATOR CLASS snowflake_layout_ops USING btree IS 'sorts layouts, by epoch first';
COMMENT ON OPERATOR FAMILY snowflake_layout_ops USING btree IS 'sorts layouts, by epoch first';

CREATE FUNCTION snowflake_layout_hash(snowflake_layout) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_layout_hash' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_hash(snowflake_layout) IS 'hash';
CREATE OPERATOR CLASS snowflake_layout_ops DEFAULT FOR TYPE snowflake_layout USING hash AS
	OPERATOR 1 =, FUNCTION 1 snowflake_layout_hash(snowflake_layout);
COMMENT ON OPERATOR CLASS snowflake_layout_ops USING hash IS 'hashes layouts';
COMMENT ON OPERATOR FAMILY snowflake_layout_ops USING hash IS 'hashes layouts';

CREATE FUNCTION snowflake_describe(
	layout snowflake_layout,
	OUT fields pg_catalog.text, OUT starts_at pg_catalog.timestamptz, OUT ends_at pg_catalog.timestamptz,
	OUT workers bigint, OUT ids_per_second bigint, OUT js_safe boolean)
	AS 'MODULE_PATHNAME', 'idgen_snowflake_describe' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_describe(snowflake_layout) IS
	'a layout''s fields, lifetime, workers per datacenter and sustained rate, and whether its IDs fit a JavaScript number';

CREATE FUNCTION snowflake_layout_presets() RETURNS pg_catalog.text[]
	AS 'MODULE_PATHNAME', 'idgen_layout_presets' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_presets() IS 'internal: the names behind the view snowflake_layouts';

CREATE VIEW snowflake_layouts AS
	SELECT name, described.*
	FROM pg_catalog.unnest(snowflake_layout_presets()) AS name,
		snowflake_describe(name::snowflake_layout) AS described;
COMMENT ON VIEW snowflake_layouts IS 'the preset layouts';
GRANT SELECT ON snowflake_layouts TO PUBLIC;

-- Snowflake: 64-bit IDs.

CREATE FUNCTION snowflake_nextval(layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_nextval(snowflake_layout) IS
	'a new Snowflake ID, greater than all before it';

CREATE FUNCTION snowflake_nextval(layout snowflake_layout, worker integer) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_nextval(snowflake_layout, integer) IS
	'a new Snowflake ID of the given worker, for logical shards';

CREATE FUNCTION snowflake_generate(layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_generate(snowflake_layout) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE FUNCTION snowflake_generate(layout snowflake_layout, worker integer) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_generate(snowflake_layout, integer) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE FUNCTION snowflake_lastval(layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_lastval' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_lastval(snowflake_layout) IS
	'the last ID of that layout that this connection made';

CREATE FUNCTION snowflake_decode(
	id bigint, layout snowflake_layout DEFAULT 'default',
	OUT generated_at pg_catalog.timestamptz, OUT worker integer, OUT sequence integer, OUT datacenter integer)
	AS 'MODULE_PATHNAME', 'idgen_snowflake_decode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_decode(bigint, snowflake_layout) IS
	'the fields of a Snowflake ID; all NULL for a number outside the layout';

CREATE FUNCTION snowflake_time(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_snowflake_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_time(bigint, snowflake_layout) IS 'when a Snowflake ID was made';

CREATE FUNCTION snowflake_worker(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_worker' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_worker(bigint, snowflake_layout) IS 'the worker of a Snowflake ID';

CREATE FUNCTION snowflake_sequence(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_sequence' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_sequence(bigint, snowflake_layout) IS 'the number of a Snowflake ID within its tick';

CREATE FUNCTION snowflake_datacenter(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_datacenter' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_datacenter(bigint, snowflake_layout) IS 'the datacenter of a Snowflake ID';

CREATE FUNCTION snowflake_make(
	generated_at pg_catalog.timestamptz, worker integer, sequence integer,
	datacenter integer DEFAULT 0, layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_make' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_make(pg_catalog.timestamptz, integer, integer, integer, snowflake_layout) IS
	'the Snowflake ID with these fields, for backfills; keeping it unique is up to the caller';

-- Bounds have no default layout: with the wrong one, a DELETE empties the table.

CREATE FUNCTION snowflake_min(generated_at pg_catalog.timestamptz, layout snowflake_layout) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_min(pg_catalog.timestamptz, snowflake_layout) IS
	'the first ID of the tick that holds that time, or of the layout''s nearest tick';

CREATE FUNCTION snowflake_max(generated_at pg_catalog.timestamptz, layout snowflake_layout) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_max(pg_catalog.timestamptz, snowflake_layout) IS
	'the last ID of the tick that holds that time, or of the layout''s nearest tick';

-- Not STRICT, which would keep the planner from inlining the AND.
CREATE FUNCTION snowflake_in_range(
	id bigint, since pg_catalog.timestamptz, until pg_catalog.timestamptz, layout snowflake_layout) RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN id OPERATOR(pg_catalog.>=) snowflake_min(since, layout)
		AND id OPERATOR(pg_catalog.<) snowflake_min(until, layout);
COMMENT ON FUNCTION snowflake_in_range(bigint, pg_catalog.timestamptz, pg_catalog.timestamptz, snowflake_layout) IS
	'whether an ID was made from "since" up to "until"; uses an index on the ID and prunes partitions';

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

-- Flake: 128-bit IDs.

CREATE FUNCTION flake_generate() RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_generate' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION flake_generate() IS 'a new flake, later than all before it';

CREATE FUNCTION flake_generate(worker pg_catalog.macaddr) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_generate_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION flake_generate(pg_catalog.macaddr) IS 'a new flake of the given worker';

CREATE FUNCTION flake_decode(
	id flake,
	OUT generated_at pg_catalog.timestamptz, OUT worker pg_catalog.macaddr, OUT sequence integer)
	AS 'MODULE_PATHNAME', 'idgen_flake_decode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_decode(flake) IS 'the fields of a flake';

CREATE FUNCTION flake_time(id flake) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_flake_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_time(flake) IS 'when a flake was made; NULL beyond the range of timestamptz';

CREATE FUNCTION flake_worker(id flake) RETURNS pg_catalog.macaddr
	AS 'MODULE_PATHNAME', 'idgen_flake_worker' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_worker(flake) IS 'the worker of a flake';

CREATE FUNCTION flake_sequence(id flake) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_flake_sequence' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_sequence(flake) IS 'the number of a flake within its millisecond';

CREATE FUNCTION flake_make(generated_at pg_catalog.timestamptz, worker pg_catalog.macaddr, sequence integer) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_make' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_make(pg_catalog.timestamptz, pg_catalog.macaddr, integer) IS
	'the flake with these fields, for backfills; keeping it unique is up to the caller';

CREATE FUNCTION flake_min(generated_at pg_catalog.timestamptz) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_min(pg_catalog.timestamptz) IS
	'the first flake of the millisecond that holds that time, or of the nearest one';

CREATE FUNCTION flake_max(generated_at pg_catalog.timestamptz) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_max(pg_catalog.timestamptz) IS
	'the last flake of the millisecond that holds that time, or of the nearest one';

-- UUIDs, as RFC 9562 defines them.

CREATE FUNCTION uuid_v4() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v4' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v4() IS 'a new random UUID';

CREATE FUNCTION uuid_v7() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v7() IS 'a new UUID of Unix time, greater than all since the server started';

CREATE FUNCTION uuid_v7(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7_at' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v7(pg_catalog.timestamptz) IS 'a new version 7 UUID of the given time, for backfills';

CREATE FUNCTION uuid_v7_min(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v7_min(pg_catalog.timestamptz) IS
	'the first version 7 UUID of the millisecond that holds that time, or of the nearest one';

CREATE FUNCTION uuid_v7_max(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v7_max(pg_catalog.timestamptz) IS
	'the last version 7 UUID of the millisecond that holds that time, or of the nearest one';

CREATE FUNCTION uuid_v1() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v1' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v1() IS 'a new UUID of Gregorian time, with a random node';

CREATE FUNCTION uuid_v1(node pg_catalog.macaddr) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v1_node' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v1(pg_catalog.macaddr) IS 'a new UUID of Gregorian time, with the given node';

CREATE FUNCTION uuid_v6() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v6' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v6() IS 'a new UUID of Gregorian time that sorts by it';

-- An untyped literal picks the text variant.

CREATE FUNCTION uuid_v3(namespace pg_catalog.uuid, name pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v3_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v3(pg_catalog.uuid, pg_catalog.text) IS 'the UUID of a name in UTF-8, by MD5';

CREATE FUNCTION uuid_v3(namespace pg_catalog.uuid, name pg_catalog.bytea) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v3_bytea' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v3(pg_catalog.uuid, pg_catalog.bytea) IS 'the UUID of these bytes, by MD5';

CREATE FUNCTION uuid_v5(namespace pg_catalog.uuid, name pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v5_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v5(pg_catalog.uuid, pg_catalog.text) IS 'the UUID of a name in UTF-8, by SHA-1';

CREATE FUNCTION uuid_v5(namespace pg_catalog.uuid, name pg_catalog.bytea) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v5_bytea' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v5(pg_catalog.uuid, pg_catalog.bytea) IS 'the UUID of these bytes, by SHA-1';

CREATE FUNCTION uuid_v3(name pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v3_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v3(pg_catalog.text) IS 'Java''s UUID.nameUUIDFromBytes of a name in UTF-8';

CREATE FUNCTION uuid_v3(name pg_catalog.bytea) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v3_bytea' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v3(pg_catalog.bytea) IS 'Java''s UUID.nameUUIDFromBytes of these bytes';

CREATE FUNCTION uuid_namespace(name pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_namespace' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_namespace(pg_catalog.text) IS 'the namespace dns, url, oid, x500 or nil';

CREATE FUNCTION uuid_decode(
	id pg_catalog.uuid,
	OUT version integer, OUT variant pg_catalog.text, OUT generated_at pg_catalog.timestamptz,
	OUT clock_sequence integer, OUT node pg_catalog.macaddr, OUT gregorian_ticks bigint)
	AS 'MODULE_PATHNAME', 'idgen_uuid_decode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_decode(pg_catalog.uuid) IS 'the fields of a UUID; NULL for those that it lacks';

CREATE FUNCTION uuid_version(id pg_catalog.uuid) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_uuid_version' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_version(pg_catalog.uuid) IS
	'the version of a UUID; NULL unless its variant is that of the RFC';

CREATE FUNCTION uuid_time(id pg_catalog.uuid) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_uuid_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_time(pg_catalog.uuid) IS 'when a UUID of version 1, 6 or 7 was made; else NULL';

CREATE FUNCTION uuid_parse(input pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_parse' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_parse(pg_catalog.text) IS
	'reads a UUID, also with spaces around it, urn:uuid: or Java''s short groups';

CREATE FUNCTION uuid_from_bits(msb bigint, lsb bigint) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_from_bits' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_from_bits(bigint, bigint) IS 'Java''s new UUID(msb, lsb)';

CREATE FUNCTION uuid_msb(id pg_catalog.uuid) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_uuid_msb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_msb(pg_catalog.uuid) IS 'Java''s UUID.getMostSignificantBits';

CREATE FUNCTION uuid_lsb(id pg_catalog.uuid) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_uuid_lsb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_lsb(pg_catalog.uuid) IS 'Java''s UUID.getLeastSignificantBits';

CREATE FUNCTION uuid_java_hash(id pg_catalog.uuid) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_uuid_java_hash' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_java_hash(pg_catalog.uuid) IS 'Java''s UUID.hashCode';

CREATE FUNCTION uuid_java_compare(a pg_catalog.uuid, b pg_catalog.uuid) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_uuid_java_compare' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_java_compare(pg_catalog.uuid, pg_catalog.uuid) IS
	'Java''s UUID.compareTo, which compares signed halves';

-- IDs as short text.

CREATE FUNCTION snowflake_to_text(id bigint, format pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_snowflake_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_to_text(bigint, pg_catalog.text) IS
	'a 64-bit ID as base62, base32 or base64url of fixed width';

CREATE FUNCTION snowflake_from_text(input pg_catalog.text, format pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_from_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_from_text(pg_catalog.text, pg_catalog.text) IS
	'reads a 64-bit ID from base62, base32 or base64url';

CREATE FUNCTION uuid_to_text(id pg_catalog.uuid, format pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_uuid_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_to_text(pg_catalog.uuid, pg_catalog.text) IS
	'a UUID or flake as base62, base32 or base64url of fixed width';

CREATE FUNCTION uuid_from_text(input pg_catalog.text, format pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_from_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_from_text(pg_catalog.text, pg_catalog.text) IS
	'reads a UUID or flake from base62, base32 or base64url';

-- Watching the generator, and moving it by hand.

CREATE FUNCTION idgen_status_row(
	OUT worker_id integer, OUT datacenter_id integer, OUT flake_worker pg_catalog.macaddr,
	OUT reserved_until pg_catalog.timestamptz, OUT clock_lead interval,
	OUT waits bigint, OUT clock_errors bigint, OUT last_clock_error_at pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_status_row() IS 'internal: the row behind the view idgen_status';

CREATE VIEW idgen_status AS SELECT * FROM idgen_status_row();
COMMENT ON VIEW idgen_status IS
	'this server''s worker, this database''s reservation, and trouble with the clock since the server started';
GRANT SELECT ON idgen_status TO PUBLIC;

CREATE FUNCTION idgen_rejected_setting() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_rejected_setting() IS
	'internal: the error that a rejected setting gives generators in this connection, or NULL';

CREATE FUNCTION idgen_advance(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_advance(pg_catalog.timestamptz) IS
	'makes later Snowflake and Flake IDs newer than that time, which may lie up to idgen.max_lead ahead';
REVOKE ALL ON FUNCTION idgen_advance(pg_catalog.timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION idgen_advance(pg_catalog.timestamptz) TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION idgen_reset(
	dry_run boolean DEFAULT true,
	OUT repeat_since pg_catalog.timestamptz, OUT repeat_until pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_reset(boolean) IS
	'takes the generator back to the clock after that was wrongly far ahead, and returns the span whose IDs may repeat';
REVOKE ALL ON FUNCTION idgen_reset(boolean) FROM PUBLIC;

-- What the coordinator's worker registry and sequencers share.
--
-- Functions that write to their tables run as the extension's superuser. They have
-- SQL bodies, which are bound to OIDs right here. PL/pgSQL would look its tables
-- up by name on each call, and whoever owns the schema can rename that and put
-- objects of their own in its place.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_refuse(condition text, message text, detail text, hint text) RETURNS void
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE USING ERRCODE = condition, MESSAGE = message, DETAIL = detail, HINT = hint;
END
$$;
COMMENT ON FUNCTION @extschema@.idgen_refuse(text, text, text, text) IS 'internal: RAISE, for SQL functions';

CREATE FUNCTION @extschema@.idgen_registry_name(name text) RETURNS text
	AS 'MODULE_PATHNAME', 'idgen_registry_name' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_registry_name(text) IS
	'internal: the name of a sequencer or node as it is stored';

SET LOCAL search_path = @extschema@, pg_temp;

-- The coordinator's registry of worker IDs.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE TABLE @extschema@.idgen_worker_claims (
	worker integer PRIMARY KEY,
	node_name text COLLATE "C" NOT NULL,
	server text NOT NULL,
	claimed_at timestamptz NOT NULL,
	released_at timestamptz
);
CREATE UNIQUE INDEX idgen_worker_claims_node_name ON @extschema@.idgen_worker_claims (node_name)
	WHERE released_at IS NULL;
COMMENT ON TABLE @extschema@.idgen_worker_claims IS 'the latest claim of each worker ID, even if released; kept by idgen';
COMMENT ON INDEX @extschema@.idgen_worker_claims_node_name IS 'a name holds one worker ID';

CREATE VIEW @extschema@.idgen_workers AS
	SELECT node_name, worker, server, claimed_at FROM @extschema@.idgen_worker_claims WHERE released_at IS NULL;
COMMENT ON VIEW @extschema@.idgen_workers IS 'on the coordinator, the node names and their worker IDs';

-- A worker ID never used comes first, then the one released longest ago.
CREATE FUNCTION @extschema@.idgen_free_worker(largest integer) RETURNS integer
	LANGUAGE sql STABLE
	RETURN (
		SELECT free.worker::integer
		FROM (
			(SELECT 1::bigint AS worker, NULL::timestamptz AS released_at
			 UNION SELECT worker + 1::bigint AS worker, NULL AS released_at FROM @extschema@.idgen_worker_claims
			 EXCEPT SELECT worker, NULL AS released_at FROM @extschema@.idgen_worker_claims)
			UNION ALL
			SELECT worker, released_at FROM @extschema@.idgen_worker_claims WHERE released_at IS NOT NULL
		) AS free
		WHERE free.worker BETWEEN 1 AND largest
		ORDER BY free.released_at NULLS FIRST, free.worker
		LIMIT 1);
COMMENT ON FUNCTION @extschema@.idgen_free_worker(integer) IS 'internal: the worker ID that the next claim gets';

CREATE FUNCTION @extschema@.idgen_lock_workers() RETURNS void
	LANGUAGE sql
	BEGIN ATOMIC
		SELECT pg_advisory_xact_lock('@extschema@.idgen_worker_claims'::regclass::integer, 0);
	END;
COMMENT ON FUNCTION @extschema@.idgen_lock_workers() IS 'internal: makes claims and releases take turns';

-- Answers with the worker ID and, if the name has moved, a space and its last server.
CREATE FUNCTION @extschema@.idgen_register_worker(node text, claimant text, largest integer, wanted integer) RETURNS text
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('node "%s" already holds worker ID %s', node_name, worker),
			CASE WHEN worker > largest THEN format('The largest worker ID of the layout is %s.', largest)
				ELSE format('Worker ID %s was asked for.', wanted) END,
			'Run idgen_release_worker() on the coordinator first, or claim under another name.'::text)
		FROM @extschema@.idgen_workers
		WHERE node_name = node AND (worker <> wanted OR worker > largest);

		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('worker ID %s is taken', worker),
			format('Node "%s" holds it.', node_name),
			'Ask for another, or leave the choice to the coordinator.'::text)
		FROM @extschema@.idgen_workers
		WHERE worker = wanted AND node_name <> node;

		SELECT @extschema@.idgen_refuse('configuration_limit_exceeded'::text,
			'no worker ID is free'::text,
			format('The largest worker ID of the layout is %s, and 0 is given only when asked for.', largest),
			'Run idgen_release_worker() for a node that is gone, or use a layout with more worker bits.'::text)
		WHERE coalesce(
			(SELECT worker FROM @extschema@.idgen_workers WHERE node_name = node),
			wanted, @extschema@.idgen_free_worker(largest)) IS NULL;

		WITH held AS (SELECT * FROM @extschema@.idgen_workers WHERE node_name = node)
		INSERT INTO @extschema@.idgen_worker_claims (worker, node_name, server, claimed_at)
		VALUES (
			coalesce((SELECT worker FROM held), wanted, @extschema@.idgen_free_worker(largest)),
			@extschema@.idgen_registry_name(node), claimant, clock_timestamp())
		ON CONFLICT (worker) DO UPDATE
		SET node_name = excluded.node_name, server = excluded.server,
			claimed_at = excluded.claimed_at, released_at = NULL
		RETURNING concat_ws(' ', worker, (SELECT held.server FROM held WHERE held.server <> claimant));
	END;
COMMENT ON FUNCTION @extschema@.idgen_register_worker(text, text, integer, integer) IS
	'internal: the coordinator''s side of idgen_claim_worker; grant it to the role that nodes connect as';

CREATE FUNCTION @extschema@.idgen_release_worker(node_name text) RETURNS integer
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('node "%s" holds no worker ID', given),
			'It has not claimed one from this database, or it was released already.'::text,
			'On the coordinator, idgen_workers lists the names.'::text)
		FROM @extschema@.idgen_registry_name(node_name) AS given
		WHERE given NOT IN (SELECT held.node_name FROM @extschema@.idgen_workers AS held);

		UPDATE @extschema@.idgen_worker_claims AS claim SET released_at = clock_timestamp()
		WHERE claim.node_name = @extschema@.idgen_registry_name(idgen_release_worker.node_name)
			AND claim.released_at IS NULL
		RETURNING claim.worker;
	END;
COMMENT ON FUNCTION @extschema@.idgen_release_worker(text) IS
	'on the coordinator, frees the worker ID of a node that is gone, and returns it';

CREATE FUNCTION @extschema@.idgen_answer_poll(asker text, its_worker integer) RETURNS json
	LANGUAGE sql
	RETURN (
		SELECT json_build_object('clock', clock_timestamp(), 'holder', node_name, 'server', server, 'same', server = asker)
		FROM (SELECT) AS one_row LEFT JOIN @extschema@.idgen_workers ON worker = its_worker);
COMMENT ON FUNCTION @extschema@.idgen_answer_poll(text, integer) IS
	'internal: the coordinator''s clock, and who holds a worker ID';

-- Whoever dumps the database reads the table, and its owner restores it.
SELECT pg_extension_config_dump('@extschema@.idgen_worker_claims', '');

SET LOCAL search_path = @extschema@, pg_temp;

GRANT SELECT ON idgen_worker_claims, idgen_workers TO PUBLIC;
GRANT INSERT ON idgen_worker_claims TO pg_database_owner;

REVOKE ALL ON FUNCTION idgen_lock_workers(),
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text)
	TO pg_database_owner WITH GRANT OPTION;

-- The coordinator's sequencers.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE TABLE @extschema@.idgen_sequencers (
	name text COLLATE "C" PRIMARY KEY,
	granted_through bigint NOT NULL,
	range_size bigint NOT NULL,
	max_value bigint NOT NULL,
	dropped_at timestamptz
);
COMMENT ON TABLE @extschema@.idgen_sequencers IS 'each sequencer, even if dropped, and how far it has got; kept by idgen';

CREATE TABLE @extschema@.sequencer_ranges (
	name text COLLATE "C" NOT NULL,
	first_id bigint NOT NULL,
	last_id bigint NOT NULL,
	node text NOT NULL,
	granted_at timestamptz NOT NULL,
	PRIMARY KEY (name, first_id)
);
COMMENT ON TABLE @extschema@.sequencer_ranges IS
	'on the coordinator, which node was granted which range; only a record, so old rows may be deleted';

CREATE FUNCTION @extschema@.sequencer_known(given text) RETURNS text
	LANGUAGE sql
	BEGIN ATOMIC
		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('sequencer "%s" does not exist', stored),
			format('Database "%s" has none of that name.', current_database()),
			'Run sequencer_create() on the coordinator, and commit.'::text)
		FROM @extschema@.idgen_registry_name(given) AS stored
		WHERE NOT EXISTS (SELECT FROM @extschema@.idgen_sequencers WHERE name = stored);

		SELECT @extschema@.idgen_registry_name(given);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_known(text) IS 'internal: the stored name of a sequencer, which must exist';

CREATE FUNCTION @extschema@.sequencer_lock(given text) RETURNS @extschema@.idgen_sequencers
	LANGUAGE sql
	BEGIN ATOMIC
		SELECT @extschema@.sequencer_known(given);
		SELECT FROM @extschema@.idgen_sequencers WHERE name = @extschema@.idgen_registry_name(given) FOR UPDATE;

		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('sequencer "%s" was dropped', name),
			format('It had granted IDs up to %s.', granted_through),
			'Create a sequencer of another name that starts above that.'::text)
		FROM @extschema@.idgen_sequencers
		WHERE name = @extschema@.idgen_registry_name(given) AND dropped_at IS NOT NULL;

		SELECT found FROM @extschema@.idgen_sequencers AS found WHERE name = @extschema@.idgen_registry_name(given);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_lock(text) IS 'internal: locks and returns a sequencer, which must be in use';

CREATE FUNCTION @extschema@.sequencer_create(
	name text, start bigint DEFAULT 1, range_size bigint DEFAULT 100000, max_value bigint DEFAULT NULL) RETURNS void
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.idgen_refuse('invalid_parameter_value'::text,
			format('invalid %s for sequencer "%s"', argument, @extschema@.idgen_registry_name(name)),
			format('It is %s.', coalesce(value::text, 'null')),
			format('Use a value from %s to %s.', low, high))
		FROM (VALUES
			('start', start, 0, 9223372036854775807),
			('range_size', range_size, 1, 1000000000),
			('max_value', coalesce(max_value, start), start, 9223372036854775807)) AS limits (argument, value, low, high)
		WHERE value BETWEEN low AND high IS NOT TRUE;

		WITH created AS (
			INSERT INTO @extschema@.idgen_sequencers (name, granted_through, range_size, max_value)
			VALUES (@extschema@.idgen_registry_name(name), start - 1, range_size, coalesce(max_value, 9223372036854775807))
			ON CONFLICT DO NOTHING
			RETURNING true)
		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('the name "%s" is taken', @extschema@.idgen_registry_name(name)),
			'A sequencer keeps its name even when dropped, since nodes may still hold its ranges.'::text,
			'Choose another name.'::text)
		WHERE NOT EXISTS (SELECT FROM created);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_create(text, bigint, bigint, bigint) IS
	'on the coordinator, makes a named source of small, dense IDs';

CREATE FUNCTION @extschema@.sequencer_drop(name text) RETURNS void
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.sequencer_lock(name);

		UPDATE @extschema@.idgen_sequencers AS sequencer SET dropped_at = clock_timestamp()
		WHERE sequencer.name = @extschema@.idgen_registry_name(sequencer_drop.name);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_drop(text) IS
	'on the coordinator, ends a sequencer''s grants; nodes still use up what they hold';

CREATE FUNCTION @extschema@.sequencer_advance(name text, past bigint) RETURNS bigint
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.idgen_refuse('invalid_parameter_value'::text,
			format('cannot advance sequencer "%s" past %s', sequencer.name, coalesce(past::text, 'null')),
			format('Its max_value is %s.', max_value),
			'Pass the largest ID that may be in use.'::text)
		FROM @extschema@.sequencer_lock(name) AS sequencer
		WHERE past <= max_value IS NOT TRUE;

		UPDATE @extschema@.idgen_sequencers AS sequencer SET granted_through = greatest(granted_through, past)
		WHERE sequencer.name = @extschema@.idgen_registry_name(sequencer_advance.name)
		RETURNING granted_through;
	END;
COMMENT ON FUNCTION @extschema@.sequencer_advance(text, bigint) IS
	'on the coordinator, makes later grants start above a number; returns what they now start above';

-- "held" is the end of the asker's last range, or -1. src/restock.c says why a
-- node may ask for up to 32 ranges.
CREATE FUNCTION @extschema@.sequencer_grant(
	sequencer text, ranges integer, asker text, held bigint, OUT first_id bigint, OUT last_id bigint)
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT CASE
			WHEN held > granted_through THEN @extschema@.idgen_refuse('data_corrupted'::text,
				format('the coordinator has lost grants of sequencer "%s"', name),
				format('It remembers IDs up to %s, but this node was granted IDs up to %s.', granted_through, held),
				'Run sequencer_advance() on the coordinator, past every ID that any node has used or holds.'::text)
			WHEN granted_through >= max_value THEN @extschema@.idgen_refuse('sequence_generator_limit_exceeded'::text,
				format('sequencer "%s" has reached its max_value', name),
				format('All IDs up to %s have been granted.', max_value),
				'Create a sequencer of another name that starts above that.'::text)
			END
		FROM @extschema@.sequencer_lock(sequencer);

		WITH granted AS (
			INSERT INTO @extschema@.sequencer_ranges (name, first_id, last_id, node, granted_at)
			SELECT name, granted_through + 1,
				granted_through + least(range_size * least(greatest(ranges, 1), 32), max_value::numeric - granted_through),
				coalesce((SELECT min(node_name) FROM @extschema@.idgen_workers WHERE server = asker), asker),
				clock_timestamp()
			FROM @extschema@.idgen_sequencers WHERE name = @extschema@.idgen_registry_name(sequencer)
			RETURNING name, first_id, last_id)
		UPDATE @extschema@.idgen_sequencers AS source SET granted_through = granted.last_id
		FROM granted WHERE source.name = granted.name
		RETURNING granted.first_id, granted.last_id;
	END;
COMMENT ON FUNCTION @extschema@.sequencer_grant(text, integer, text, bigint) IS
	'internal: the coordinator''s side of sequencer_nextval; grant it to the role that nodes connect as';

CREATE FUNCTION @extschema@.sequencer_owner(name text, id bigint) RETURNS text
	LANGUAGE sql STABLE STRICT
	RETURN (
		SELECT nearest.node
		FROM @extschema@.sequencer_known(name) AS stored,
			LATERAL (
				SELECT node, last_id FROM @extschema@.sequencer_ranges AS granted
				WHERE granted.name = stored AND first_id <= id ORDER BY first_id DESC LIMIT 1) AS nearest
		WHERE id <= nearest.last_id);
COMMENT ON FUNCTION @extschema@.sequencer_owner(text, bigint) IS
	'on the coordinator, the node that was granted an ID, or NULL';

-- Whoever dumps the database reads the tables, and its owner restores them.
SELECT pg_extension_config_dump('@extschema@.idgen_sequencers', '');
SELECT pg_extension_config_dump('@extschema@.sequencer_ranges', '');

SET LOCAL search_path = @extschema@, pg_temp;

GRANT SELECT ON idgen_sequencers, sequencer_ranges TO PUBLIC;
GRANT INSERT ON idgen_sequencers, sequencer_ranges TO pg_database_owner;
GRANT DELETE ON sequencer_ranges TO pg_database_owner;

REVOKE ALL ON FUNCTION sequencer_lock(pg_catalog.text),
	sequencer_create(pg_catalog.text, bigint, bigint, bigint), sequencer_drop(pg_catalog.text),
	sequencer_advance(pg_catalog.text, bigint), sequencer_grant(pg_catalog.text, integer, pg_catalog.text, bigint)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	sequencer_create(pg_catalog.text, bigint, bigint, bigint), sequencer_drop(pg_catalog.text),
	sequencer_advance(pg_catalog.text, bigint), sequencer_grant(pg_catalog.text, integer, pg_catalog.text, bigint)
	TO pg_database_owner WITH GRANT OPTION;

-- A node: what asks the coordinator. src/coordinator.c says as whom.

CREATE FUNCTION sequencer_nextval(name pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_sequencer_nextval' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION sequencer_nextval(pg_catalog.text) IS
	'the next ID from the range that the coordinator has granted this database';

CREATE FUNCTION idgen_claim_worker(
	node_name pg_catalog.text, layout snowflake_layout DEFAULT 'default', worker integer DEFAULT NULL) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_claim_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_claim_worker(pg_catalog.text, snowflake_layout, integer) IS
	'a worker ID that no other name holds, the same on every call; put it in idgen.worker_id';

REVOKE ALL ON FUNCTION
	sequencer_nextval(pg_catalog.text), idgen_claim_worker(pg_catalog.text, snowflake_layout, integer)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	sequencer_nextval(pg_catalog.text), idgen_claim_worker(pg_catalog.text, snowflake_layout, integer)
	TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION sequencer_stock(
	OUT name pg_catalog.text, OUT next_id bigint, OUT remaining bigint, OUT prefetched bigint,
	OUT fetched_at pg_catalog.timestamptz) RETURNS SETOF pg_catalog.record
	AS 'MODULE_PATHNAME', 'idgen_sequencer_stock' LANGUAGE c VOLATILE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION sequencer_stock() IS 'internal: the rows of sequencer_status';

CREATE VIEW sequencer_status AS SELECT * FROM sequencer_stock();
COMMENT ON VIEW sequencer_status IS 'on a node, what is left of each range that this database holds';
GRANT SELECT ON sequencer_status TO PUBLIC;

CREATE FUNCTION idgen_poll_coordinator() RETURNS pg_catalog.json
	AS 'MODULE_PATHNAME', 'idgen_poll_coordinator' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_poll_coordinator() IS 'internal: what idgen_answer_poll says on the coordinator';

CREATE FUNCTION idgen_check_coordinator()
	RETURNS TABLE (severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text)
	LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	asked_at timestamptz := clock_timestamp();
	answer json;
	their_clock timestamptz;
	skew interval;
	worker integer;
	detail text;
BEGIN
	BEGIN
		answer := @extschema@.idgen_poll_coordinator();
	EXCEPTION WHEN OTHERS THEN
		GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
		RETURN QUERY VALUES ('error', 'idgen.coordinator', concat_ws(': ', SQLERRM, nullif(detail, '')), hint);
		RETURN;
	END;

	-- It read its clock while we waited, so a slow answer is never taken for skew.
	their_clock := answer ->> 'clock';
	skew := greatest(asked_at - their_clock, their_clock - clock_timestamp());
	IF skew > '1 second' THEN
		RETURN QUERY VALUES ('warning', 'clock',
			format('this server''s clock is %s seconds %s the coordinator''s', round(extract(epoch FROM skew), 1),
				CASE WHEN asked_at > their_clock THEN 'ahead of' ELSE 'behind' END),
			'Synchronize the clocks, or IDs of different servers will not sort by time.');
	END IF;

	worker := current_setting('idgen.worker_id');
	IF worker >= 0 AND answer ->> 'holder' IS NULL THEN
		RETURN QUERY VALUES ('warning', 'idgen.worker_id',
			format('worker ID %s is not registered, so the coordinator may give it to another node', worker),
			format('Run idgen_claim_worker() with this node''s name and worker => %s.', worker));
	ELSIF answer ->> 'same' = 'false' THEN
		-- A standby makes no IDs yet.
		RETURN QUERY VALUES (CASE WHEN pg_is_in_recovery() THEN 'warning' ELSE 'error' END, 'idgen.worker_id',
			format('worker ID %s is held by another server: node "%s" at %s', worker, answer ->> 'holder', answer ->> 'server'),
			'Claim a worker ID under a new name and set it. If this server has replaced that one, claim its name again.');
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check_coordinator() IS 'internal: the rows of idgen_check that need the coordinator';

-- The columns that idgen fills. Nothing here locks a table.

CREATE FUNCTION idgen_read_default(
	expression pg_catalog.pg_node_tree,
	OUT generator pg_catalog.text, OUT layout snowflake_layout, OUT worker integer,
	OUT names_worker boolean, OUT is_bare boolean)
	AS 'MODULE_PATHNAME', 'idgen_read_default' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_read_default(pg_catalog.pg_node_tree) IS
	'internal: the generator that a default calls, its constant arguments, and whether only casts surround it';

CREATE TYPE idgen_default AS (
	relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name,
	generator pg_catalog.text, layout snowflake_layout, worker integer, names_worker boolean, is_bare boolean,
	is_own boolean);
COMMENT ON TYPE idgen_default IS 'internal: a column that idgen fills';

-- Right after a migration the catalogs' statistics are far off, and a join could
-- take quadratic time. OFFSET 0, here and in idgen_check(), keeps a subquery as one
-- lookup for each row.
CREATE FUNCTION idgen_defaults() RETURNS SETOF idgen_default
	LANGUAGE sql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
	WITH RECURSIVE calls AS MATERIALIZED (
		SELECT adrelid AS relation, adnum AS number, @extschema@.idgen_read_default(adbin) AS call, false AS by_domain
		FROM pg_attrdef
		UNION ALL
		SELECT attrelid, attnum, @extschema@.idgen_read_default(typdefaultbin), true
		FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
		WHERE NOT atthasdef AND typdefaultbin IS NOT NULL
	), filled AS (
		SELECT relation, number, attname, call, relkind, true AS is_own
		FROM calls, LATERAL (
			SELECT attname, relkind, relnamespace
			FROM pg_class, pg_attribute
			WHERE pg_class.oid = relation AND (attrelid, attnum) = (relation, number) OFFSET 0) AS found
		WHERE (call).generator IS NOT NULL AND (relkind IN ('r', 'p', 'f') OR NOT by_domain)
			AND NOT pg_is_other_temp_schema(relnamespace)
		UNION ALL
		-- An attached partition may have no default, and still gets its rows through its parent.
		SELECT inhrelid, attnum, filled.attname, call, (SELECT relkind FROM pg_class WHERE oid = inhrelid), false
		FROM filled,
			LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = relation OFFSET 0) AS child,
			LATERAL (
				SELECT attnum FROM pg_attribute
				WHERE (attrelid, attname) = (inhrelid, filled.attname) AND NOT atthasdef
					AND (SELECT typdefaultbin IS NULL FROM pg_type WHERE oid = atttypid) OFFSET 0) AS without_default
		WHERE relkind = 'p'
	)
	SELECT relation, number, attname, (call).*, is_own FROM filled
$$;
COMMENT ON FUNCTION idgen_defaults() IS 'internal: the columns behind idgen_columns, and partitions filled through them';

CREATE VIEW idgen_columns AS
	SELECT relation, column_name, generator, layout, (snowflake_describe(layout)).ends_at
	FROM idgen_defaults()
	WHERE is_own;
COMMENT ON VIEW idgen_columns IS 'each column whose default calls an idgen generator';
GRANT SELECT ON idgen_columns TO PUBLIC;

-- A worker ID for servers that differ by address.

-- The binary form of an address ends with its low bytes, for IPv4 and IPv6 alike.
CREATE FUNCTION idgen_worker_from_ip(address pg_catalog.inet, layout snowflake_layout DEFAULT 'default') RETURNS integer
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ('x' || right(encode(inet_send(address), 'hex'), 8))::bit(32)::bigint % workers
	FROM @extschema@.snowflake_describe(layout)
$$;
COMMENT ON FUNCTION idgen_worker_from_ip(pg_catalog.inet, snowflake_layout) IS
	'the low bits of an address as a worker ID: distinct within a subnet that has as many addresses as the layout has workers';

-- Tables partitioned by range of Snowflake ID, that is, by time.

-- Given no relation, pg_get_expr takes no lock.
CREATE FUNCTION idgen_partition_ids(relation pg_catalog.regclass)
	RETURNS TABLE (partition pg_catalog.regclass, ids pg_catalog.int8range)
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT inhrelid,
		CASE WHEN bounds IS NOT NULL THEN
			int8range(nullif(bounds[1], 'MINVALUE')::bigint, nullif(bounds[2], 'MAXVALUE')::bigint)
		END
	FROM pg_inherits,
		regexp_match((SELECT pg_get_expr(relpartbound, 0) FROM pg_class WHERE oid = inhrelid),
			$re$^FOR VALUES FROM \('?(-?\d+|MINVALUE)'?\) TO \('?(-?\d+|MAXVALUE)'?\)$re$) AS bounds
	WHERE inhparent = relation
$$;
COMMENT ON FUNCTION idgen_partition_ids(pg_catalog.regclass) IS
	'internal: the IDs that each partition takes; NULL for the default partition';

CREATE FUNCTION idgen_partition_layout(relation pg_catalog.regclass) RETURNS snowflake_layout
	LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key_column name;
	key_layout @extschema@.snowflake_layout;
BEGIN
	SELECT attname INTO key_column
	FROM pg_partitioned_table JOIN pg_attribute ON (attrelid, attnum) = (partrelid, partattrs[0])
	WHERE partrelid = relation AND partstrat = 'r' AND partnatts = 1;
	IF NOT FOUND THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not partitioned by range of one column', relation),
			DETAIL = coalesce('It is partitioned by ' || pg_get_partkeydef(relation) || '.', 'It is not partitioned.'),
			HINT = 'Create the table with PARTITION BY RANGE (id), where id has a Snowflake default.';
	END IF;

	SELECT layout INTO key_layout
	FROM @extschema@.idgen_defaults() AS d
	WHERE d.relation = idgen_partition_layout.relation AND column_name = key_column AND is_bare;
	IF key_layout IS NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s has no Snowflake default', key_column, relation),
			DETAIL = 'The times of the partitions follow from the layout, which must be a constant in that default.',
			HINT = format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.snowflake_generate();',
				relation, key_column, '@extschema@');
	END IF;

	-- Text would sort IDs by their digits.
	IF NOT EXISTS (
		SELECT FROM pg_partitioned_table JOIN pg_opclass ON pg_opclass.oid = partclass[0]
		WHERE partrelid = relation AND opcintype = 'bigint'::regtype)
	THEN
		RAISE datatype_mismatch USING
			MESSAGE = format('column %I of %s is not a bigint', key_column, relation),
			DETAIL = 'The bounds of the partitions are Snowflake IDs.',
			HINT = 'Create the table with a partition key of type bigint.';
	END IF;
	RETURN key_layout;
END
$$;
COMMENT ON FUNCTION idgen_partition_layout(pg_catalog.regclass) IS
	'internal: the layout of a table partitioned by range of Snowflake ID, else an error';

-- A bound within a tick is rounded outward, so that retention never drops a row early.
CREATE FUNCTION snowflake_partitions(relation pg_catalog.regclass)
	RETURNS TABLE (partition pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	layout CONSTANT @extschema@.snowflake_layout := @extschema@.idgen_partition_layout(relation);
	last_tick CONSTANT bigint := @extschema@.snowflake_min('infinity'::timestamptz, layout);
BEGIN
	RETURN QUERY
	SELECT p.partition,
		CASE
			WHEN ids IS NULL THEN NULL
			WHEN lower_inf(ids) OR lower(ids) < 0 THEN '-infinity'
			ELSE coalesce(@extschema@.snowflake_time(lower(ids), layout), 'infinity')
		END,
		CASE
			WHEN upper_inf(ids) OR upper(ids) > last_tick THEN 'infinity'
			WHEN upper(ids) <= 0 THEN @extschema@.snowflake_time(0::bigint, layout)
			ELSE @extschema@.snowflake_time(
				@extschema@.snowflake_max(@extschema@.snowflake_time(upper(ids) - 1, layout), layout) + 1, layout)
		END
	FROM @extschema@.idgen_partition_ids(relation) AS p
	ORDER BY ids;
END
$$;
COMMENT ON FUNCTION snowflake_partitions(pg_catalog.regclass) IS
	'the span of time in each partition of a table partitioned by range of Snowflake ID; NULL for the default partition';

-- Months count from the year 0 and other steps from a Monday, 1 January, so that
-- quarters, weeks and hours begin where a calendar has them, whatever "since" is.
CREATE FUNCTION idgen_periods(since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval)
	RETURNS SETOF pg_catalog.timestamptz
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	max_periods CONSTANT integer := 10000;
	months CONSTANT numeric := extract(year FROM step) * 12 + extract(month FROM step);
	seconds CONSTANT numeric := extract(epoch FROM step);
	period timestamptz;
BEGIN
	IF step <= '0' OR step > '1000 years' OR seconds % 1 <> 0 OR (months <> 0 AND step <> date_trunc('month', step)) THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('invalid step "%s"', step),
			DETAIL = 'A step is positive, at most 1000 years, and either whole months or whole seconds.',
			HINT = 'Use a step such as ''1 day'', ''1 week'' or ''1 month''.';
	END IF;
	IF since >= until THEN
		RETURN;
	END IF;

	IF months = 0 THEN
		period := date_bin(step, since, '2001-01-01');
	ELSE
		period := date_trunc('month', since)
			- (extract(year FROM since) * 12 + extract(month FROM since) - 1) % months * interval '1 month';
	END IF;
	FOR n IN 1..max_periods LOOP
		RETURN NEXT period;
		period := period + step;
		IF period >= until THEN
			RETURN;
		END IF;
	END LOOP;

	RAISE program_limit_exceeded USING
		MESSAGE = format('cannot create more than %s partitions at once', max_periods),
		DETAIL = format('The span from %s until %s has more steps of %s than that.', since, until, step),
		HINT = 'Use a longer step or a shorter span.';
END
$$;
COMMENT ON FUNCTION idgen_periods(pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'internal: the start of each UTC calendar period that overlaps a span';

CREATE FUNCTION idgen_free_name(relation pg_catalog.regclass, suffix pg_catalog.text) RETURNS pg_catalog.name
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	stem text;
	schema oid;
	ending text := suffix;
	attempt integer := 0;
BEGIN
	SELECT relname, relnamespace INTO STRICT stem, schema FROM pg_class WHERE oid = relation;
	LOOP
		-- The server would cut off the ending, which is the part that differs.
		WHILE stem <> '' AND (stem || ending)::name::text <> stem || ending LOOP
			stem := left(stem, -1);
		END LOOP;
		EXIT WHEN NOT EXISTS (SELECT FROM pg_class WHERE relname = (stem || ending)::name AND relnamespace = schema)
			AND NOT EXISTS (SELECT FROM pg_type WHERE typname = (stem || ending)::name AND typnamespace = schema);
		attempt := attempt + 1;
		ending := left(suffix, 40) || '_' || attempt;
	END LOOP;
	RETURN stem || ending;
END
$$;
COMMENT ON FUNCTION idgen_free_name(pg_catalog.regclass, pg_catalog.text) IS
	'internal: a name that is free in a relation''s schema, made of its name and a suffix';

CREATE FUNCTION snowflake_create_partitions(
	relation pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval)
	RETURNS SETOF pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	layout @extschema@.snowflake_layout;
	lifetime record;
	parent record;
	periods timestamptz[];
	period timestamptz;
	wanted int8range;
	taken int8multirange;
	missing int8range;
	starts timestamptz;
	partition text;
BEGIN
	IF num_nulls(relation, since, until, step) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_create_partitions() must not be null',
			HINT = 'Pass a table, two times and a step.';
	END IF;
	IF since > until THEN
		RAISE invalid_parameter_value USING
			MESSAGE = '"since" is later than "until"',
			DETAIL = format('They are %s and %s.', since, until),
			HINT = 'Pass the earlier time first.';
	END IF;

	layout := @extschema@.idgen_partition_layout(relation);
	lifetime := @extschema@.snowflake_describe(layout);
	periods := ARRAY(
		SELECT @extschema@.idgen_periods(greatest(since, lifetime.starts_at), least(until, lifetime.ends_at), step));

	-- Two callers take turns, and one with nothing to do holds up no reader or writer.
	EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', relation);
	SELECT relnamespace::regnamespace AS schema, relowner::regrole AS owner INTO parent FROM pg_class WHERE oid = relation;
	SELECT coalesce(range_agg(ids), '{}') INTO taken FROM @extschema@.idgen_partition_ids(relation);

	FOREACH period IN ARRAY periods LOOP
		-- snowflake_min() stops at the layout's last tick, which the last partition must take too.
		wanted := int8range(@extschema@.snowflake_min(period, layout),
			CASE WHEN period + step < lifetime.ends_at THEN @extschema@.snowflake_min(period + step, layout) END);

		-- Partitions made by hand, or with another step, may hold a part of the period.
		FOR missing IN SELECT unnest(multirange(wanted) - taken) LOOP
			starts := CASE WHEN lower(missing) = lower(wanted) THEN period
				ELSE coalesce(@extschema@.snowflake_time(lower(missing), layout), lifetime.ends_at) END;
			partition := format('%s.%I', parent.schema, @extschema@.idgen_free_name(relation, '_p' || to_char(starts,
				CASE
					WHEN step = date_trunc('month', step) AND starts = period THEN 'YYYY_MM'
					WHEN step = date_trunc('day', justify_hours(step)) AND starts = date_trunc('day', starts) THEN 'YYYY_MM_DD'
					ELSE 'YYYY_MM_DD_HH24MISS'
				END)));

			EXECUTE format('CREATE TABLE %s PARTITION OF %s FOR VALUES FROM (%s) TO (%s)',
				partition, relation, lower(missing), coalesce(upper(missing)::text, 'MAXVALUE'));
			-- Whoever runs the job, the table's owner must be able to alter and drop all of it.
			EXECUTE format('ALTER TABLE %s OWNER TO %s', partition, parent.owner);
			RETURN NEXT partition::regclass;
		END LOOP;
	END LOOP;
END
$$;
COMMENT ON FUNCTION snowflake_create_partitions(pg_catalog.regclass, pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'creates the missing partitions of a table partitioned by range of Snowflake ID, on UTC calendar boundaries';

-- snowflake_convert(): from a serial or identity key to Snowflake IDs.
--
-- It checks, plans, and only then runs what it planned, so a dry run shows just
-- what the real one would do. All of it is DDL with the caller's rights.

CREATE FUNCTION idgen_type_holds(type pg_catalog.oid, typmod integer, id bigint) RETURNS boolean
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE
		WHEN typtype = 'd' THEN @extschema@.idgen_type_holds(typbasetype, typtypmod, id)
		WHEN type = 'smallint'::regtype THEN id < 2::numeric ^ 15
		WHEN type = 'integer'::regtype THEN id < 2::numeric ^ 31
		WHEN type = 'real'::regtype THEN id <= 2::numeric ^ 24
		WHEN type = 'double precision'::regtype THEN id <= 2::numeric ^ 53
		WHEN type IN ('numeric'::regtype, 'varchar'::regtype, 'bpchar'::regtype) AND typmod >= 0
			THEN length(id::text) <= size[1]::integer - coalesce(size[2]::integer, 0)
		ELSE true
	END
	FROM pg_type, regexp_match(format_type(type, typmod), '\((\d+)(?:,(-?\d+))?\)') AS size
	WHERE oid = type
$$;
COMMENT ON FUNCTION idgen_type_holds(pg_catalog.oid, integer, bigint) IS
	'internal: whether a column of that type keeps every number up to that ID';

CREATE FUNCTION idgen_convert_columns(key_table pg_catalog.regclass, key_column pg_catalog.name)
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name, type pg_catalog.regtype,
		is_inherited boolean)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE linked AS (
		SELECT attrelid, attnum, attname FROM pg_attribute WHERE attrelid = key_table AND attname = key_column
		UNION
		SELECT next.*
		FROM linked, LATERAL (
			SELECT attrelid, attnum, attname
			FROM pg_constraint, unnest(conkey, confkey) AS pair (referencing, referenced), pg_attribute
			WHERE contype = 'f' AND (confrelid, referenced) = (linked.attrelid, linked.attnum)
				AND (attrelid, attnum) = (conrelid, referencing)
			UNION ALL
			-- Parents and children share a column's type.
			SELECT attrelid, attnum, attname
			FROM pg_attribute
			WHERE attname = linked.attname AND attrelid = ANY (ARRAY(
				SELECT inhrelid FROM pg_inherits WHERE inhparent = linked.attrelid
				UNION ALL
				SELECT inhparent FROM pg_inherits WHERE inhrelid = linked.attrelid))
		) AS next
	)
	SELECT attrelid, attnum, linked.attname, atttypid, attinhcount > 0
	FROM linked JOIN pg_attribute USING (attrelid, attnum)
	WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, 9223372036854775807)
$$;
COMMENT ON FUNCTION idgen_convert_columns(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the columns narrower than bigint among a key and all that refer to it';

CREATE FUNCTION idgen_convert_widen(key_table pg_catalog.regclass, key_column pg_catalog.name)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	narrow record;
	blockers text;
BEGIN
	FOR narrow IN
		SELECT c.*, relowner::regrole AS owner
		FROM @extschema@.idgen_convert_columns(key_table, key_column) AS c JOIN pg_class ON oid = relation
		ORDER BY is_inherited, relation::text, attnum
	LOOP
		IF NOT pg_has_role(narrow.owner::oid, 'USAGE') THEN
			RAISE insufficient_privilege USING
				MESSAGE = format('must be owner of table %s', narrow.relation),
				DETAIL = format('Its column %I has to become a bigint.', narrow.column_name),
				HINT = format('Convert as a role that is also a member of %s.', narrow.owner);
		ELSIF narrow.type NOT IN ('smallint'::regtype, 'integer'::regtype) THEN
			RAISE feature_not_supported USING
				MESSAGE = format('cannot widen column %I of %s', narrow.column_name, narrow.relation),
				DETAIL = format('It is of type %s, whose rules a plain bigint would lose.', narrow.type),
				HINT = 'Change it to bigint, or to a domain over bigint, and convert again.';
		-- That is how a column of a partition key, or of an expression in it, is recorded.
		ELSIF EXISTS (
			SELECT FROM pg_depend
			WHERE (classid, objid, objsubid) = ('pg_class'::regclass, narrow.relation, narrow.attnum)
				AND (refclassid, refobjid, deptype) = (classid, objid, 'i'))
		THEN
			RAISE feature_not_supported USING
				MESSAGE = format('cannot widen column %I of %s', narrow.column_name, narrow.relation),
				DETAIL = 'It is part of the partition key, whose type PostgreSQL cannot change.',
				HINT = 'Copy the rows to a table in which that column is a bigint, and convert again.';
		END IF;
	END LOOP;

	-- What ALTER COLUMN TYPE does not rebuild. That includes a foreign key straight to a
	-- partition, and a generated column: its expression or, on PostgreSQL 14, itself.
	SELECT string_agg(DISTINCT blocker, ', ' ORDER BY blocker) INTO blockers
	FROM @extschema@.idgen_convert_columns(key_table, key_column)
		JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, attnum)
		LEFT JOIN pg_rewrite AS view ON (classid, objid, '_RETURN') = (view.tableoid, view.oid, rulename)
		LEFT JOIN pg_attrdef AS generated ON (classid, objid) = (generated.tableoid, generated.oid)
		LEFT JOIN pg_constraint AS foreign_key ON (classid, objid) = (foreign_key.tableoid, foreign_key.oid),
		coalesce(
			pg_describe_object(refclassid, ev_class, 0),
			pg_describe_object(refclassid, adrelid, adnum),
			pg_describe_object(classid, objid, objsubid)) AS blocker
	WHERE classid = ANY ('{pg_rewrite, pg_trigger, pg_policy, pg_proc, pg_publication_rel}'::regclass[])
		OR (confrelid = relation AND conparentid = 0 AND pg_partition_root(relation) <> relation)
		OR adnum <> attnum
		OR (classid = refclassid AND objsubid > 0);
	IF blockers IS NOT NULL THEN
		RAISE dependent_objects_still_exist USING
			MESSAGE = format('cannot convert column %I of %s because other objects depend on its type', key_column, key_table),
			DETAIL = format('These use a column that has to become a bigint: %s.', blockers),
			HINT = 'Drop them, convert, and create them again, all in one transaction.';
	END IF;

	-- One statement, and so one rewrite, for each table.
	RETURN QUERY
	SELECT format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE bigint', column_name), ', ' ORDER BY attnum)),
		format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE %s', column_name, type), ', ' ORDER BY attnum))
	FROM @extschema@.idgen_convert_columns(key_table, key_column)
	WHERE NOT is_inherited
	GROUP BY relation
	ORDER BY relation = key_table, relation::text;
END
$$;
COMMENT ON FUNCTION idgen_convert_widen(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the steps of snowflake_convert that widen columns, or an error if something blocks them';

-- DROP IDENTITY takes its sequence along, so a copy takes over the name first.
-- The position is copied when the steps run, so they may be saved for later.
CREATE FUNCTION idgen_convert_identity(key pg_catalog.pg_attribute, sequence pg_catalog.regclass)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	alter_key CONSTANT text := format('ALTER TABLE %s ALTER COLUMN %I', key.attrelid::regclass, key.attname);
	spare_name CONSTANT name := @extschema@.idgen_free_name(sequence, '_identity');
	copy_position CONSTANT text := 'SELECT pg_catalog.setval(%L, last_value, is_called) FROM %s;';
	old record;
	spare text;
	options text;
	users text;
BEGIN
	SELECT string_agg(pg_describe_object(classid, objid, objsubid), ', ' ORDER BY objid) INTO users
	FROM pg_depend WHERE (refclassid, refobjid, deptype) = ('pg_class'::regclass, sequence, 'n');
	IF users IS NOT NULL THEN
		RAISE dependent_objects_still_exist USING
			MESSAGE = format('cannot convert column %I of %s because other objects depend on its identity',
				key.attname, key.attrelid::regclass),
			DETAIL = format('These use sequence %s: %s.', sequence, users),
			HINT = 'Convert or drop those first.';
	END IF;

	SELECT * INTO STRICT old FROM pg_class JOIN pg_sequence ON seqrelid = oid WHERE oid = sequence;
	spare := format('%s.%I', old.relnamespace::regnamespace, spare_name);
	-- A maximum that only comes from the type is left to the type.
	options := concat_ws(' ', 'START', old.seqstart, 'INCREMENT', old.seqincrement, 'MINVALUE', old.seqmin,
		'MAXVALUE ' || nullif(old.seqmax, 2::numeric ^ (8 * key.attlen - 1) - 1)::bigint,
		'CACHE', old.seqcache, CASE WHEN old.seqcycle THEN 'CYCLE' END);

	RETURN QUERY VALUES
		(format('ALTER SEQUENCE %s RENAME TO %I;', sequence, spare_name),
			format('ALTER SEQUENCE %s RENAME TO %I;', spare, old.relname)),
		(format('CREATE SEQUENCE %s AS %s %s;', sequence, old.seqtypid::regtype, options)
				|| CASE WHEN pg_get_userbyid(old.relowner) = current_user THEN ''
					ELSE format(' ALTER SEQUENCE %s OWNER TO %s;', sequence, old.relowner::regrole) END,
			format('DROP SEQUENCE %s;', sequence)),
		(format(copy_position, sequence, spare), format(copy_position, spare, sequence));

	RETURN QUERY
	SELECT format(granting, privileges, sequence, role), format(granting, privileges, spare, role)
	FROM (
		SELECT string_agg(privilege_type, ', ' ORDER BY privilege_type) AS privileges,
			CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role,
			'GRANT %s ON SEQUENCE %s TO %s' || CASE WHEN is_grantable THEN ' WITH GRANT OPTION;' ELSE ';' END AS granting
		FROM aclexplode(old.relacl)
		WHERE grantee <> old.relowner
		GROUP BY grantee, is_grantable) AS grants
	ORDER BY 1;

	RETURN QUERY VALUES (alter_key || ' DROP IDENTITY;',
		format('%s ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s);',
			alter_key, CASE key.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, spare, options));
END
$$;
COMMENT ON FUNCTION idgen_convert_identity(pg_catalog.pg_attribute, pg_catalog.regclass) IS
	'internal: the steps of snowflake_convert that drop an identity and keep its sequence';

CREATE FUNCTION idgen_convert_default(key pg_catalog.pg_attribute, layout snowflake_layout)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (member, depth) AS (
		VALUES (key.attrelid, 0)
		UNION
		SELECT inhrelid, depth + 1 FROM family JOIN pg_inherits ON inhparent = member
	), defaults AS (
		SELECT member::regclass, depth, coalesce('SET DEFAULT ' || pg_get_expr(adbin, 0), 'DROP DEFAULT') AS restore
		FROM family JOIN pg_attribute ON (attrelid, attname) = (member, key.attname)
			LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
	)
	-- SET DEFAULT reaches every child, so one that had another default gets it back by itself.
	SELECT format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.snowflake_generate(%L::%3$s.snowflake_layout);',
			key.attrelid::regclass, key.attname, '@extschema@', layout),
		string_agg(
			format('ALTER TABLE %s%s ALTER COLUMN %I %s;', CASE WHEN depth > 0 THEN 'ONLY ' END, member, key.attname, restore),
			' ' ORDER BY depth, member::text)
	FROM defaults
	WHERE depth = 0 OR restore <> (SELECT restore FROM defaults WHERE depth = 0)
$$;
COMMENT ON FUNCTION idgen_convert_default(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: the step of snowflake_convert that sets the default';

CREATE FUNCTION idgen_convert_key(relation pg_catalog.regclass, column_name pg_catalog.name)
	RETURNS pg_catalog.pg_attribute
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	trimmed CONSTANT text := btrim(column_name, E' \t\r\n');
	key pg_attribute;
BEGIN
	-- The name as it is stored, else as SQL would read it, else in any case if only one fits.
	WITH alike AS (
		SELECT a, attname, count(*) OVER () AS choices
		FROM pg_attribute AS a
		WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
			AND (attname = column_name OR lower(trimmed) IN (lower(attname), lower(quote_ident(attname)), '"' || lower(attname) || '"'))
	)
	SELECT (a).* INTO key FROM alike
	WHERE attname IN (column_name, trimmed) OR '"' || attname || '"' = trimmed OR choices = 1
	ORDER BY attname <> column_name LIMIT 1;

	IF NOT FOUND THEN
		RAISE undefined_column USING
			MESSAGE = format('column "%s" of %s does not exist', column_name, relation),
			DETAIL = (SELECT format('Its columns are %s.', string_agg(quote_ident(attname), ', ' ORDER BY attnum))
				FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped),
			HINT = 'Pass the name of the serial or identity column.';
	ELSIF key.attinhcount > 0 THEN
		RAISE wrong_object_type USING
			MESSAGE = format('cannot convert inherited column %I of %s', key.attname, relation),
			DETAIL = 'A parent table is converted together with its partitions and children.',
			HINT = format('Convert %s.', coalesce(pg_partition_root(relation),
				(SELECT inhparent FROM pg_inherits WHERE inhrelid = relation AND inhseqno = 1)::regclass));
	END IF;
	RETURN key;
END
$$;
COMMENT ON FUNCTION idgen_convert_key(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the column that snowflake_convert was asked for, else an error';

CREATE FUNCTION idgen_convert_check_ids(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
DECLARE
	relation CONSTANT regclass := key.attrelid;
	first_id CONSTANT bigint := @extschema@.snowflake_min(clock_timestamp(), layout);
	largest bigint;
	message text;
	detail text;
BEGIN
	-- Better to fail now than at the first INSERT.
	BEGIN
		PERFORM @extschema@.snowflake_make(clock_timestamp(), greatest(current_setting('idgen.worker_id')::integer, 0),
			0, current_setting('idgen.datacenter_id')::integer, layout);
	EXCEPTION WHEN numeric_value_out_of_range THEN
		GET STACKED DIAGNOSTICS message = MESSAGE_TEXT, detail = PG_EXCEPTION_DETAIL;
		RAISE numeric_value_out_of_range USING MESSAGE = message, DETAIL = detail,
			HINT = 'Use another layout, or change idgen.worker_id or idgen.datacenter_id.';
	END;

	EXECUTE format('SELECT max(%I) FROM %s WHERE %1$I BETWEEN $1 AND $2', key.attname, relation) INTO largest
		USING first_id, @extschema@.snowflake_max('infinity'::timestamptz, layout);
	IF largest IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('existing keys of %s could collide with new IDs', relation),
			DETAIL = format('Column %I holds %s, which layout "%s" has yet to reach.', key.attname, largest, layout),
			HINT = 'Use a layout with an earlier epoch, or the one that made these keys; idgen_inspect() may tell which.';
	END IF;

	-- Not an error: snowflake_create_partitions() needs the new default.
	IF EXISTS (
			SELECT FROM pg_partitioned_table
			WHERE partrelid = relation AND partstrat = 'r' AND partnatts = 1 AND partattrs[0] = key.attnum)
		AND NOT EXISTS (SELECT FROM @extschema@.idgen_partition_ids(relation) WHERE ids IS NULL OR ids @> first_id)
	THEN
		RAISE WARNING USING
			MESSAGE = format('%s has no partition for the new IDs', relation),
			HINT = 'Call snowflake_create_partitions() in the transaction that converts it.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_check_ids(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: an error unless new IDs of that layout can be made, and differ from all keys in the column';

CREATE FUNCTION snowflake_convert(
	relation pg_catalog.regclass, column_name pg_catalog.name,
	layout snowflake_layout DEFAULT 'default', dry_run boolean DEFAULT true)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	target pg_class;
	key pg_attribute;
	old record;
	sequence regclass;
	statements text[];
	undos text[];
	rewriting integer;
BEGIN
	IF num_nulls(relation, column_name, layout, dry_run) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_convert() must not be null',
			HINT = 'Leave out "layout" or "dry_run" to get its default.';
	END IF;
	SELECT * INTO target FROM pg_class WHERE oid = relation AND relkind IN ('r', 'p');
	IF NOT FOUND THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not a table', relation),
			HINT = 'Pass the table that has the serial or identity column.';
	ELSIF NOT pg_has_role(target.relowner, 'USAGE') THEN
		RAISE insufficient_privilege USING
			MESSAGE = format('must be owner of table %s', relation),
			HINT = format('Convert as a member of %s.', target.relowner::regrole);
	END IF;

	-- No key may arrive between the check and the new default.
	EXECUTE format('LOCK TABLE %s IN ACCESS %s MODE', relation, CASE WHEN dry_run THEN 'SHARE' ELSE 'EXCLUSIVE' END);
	key := @extschema@.idgen_convert_key(relation, column_name);

	SELECT pg_get_expr(adbin, adrelid) AS expression, call.layout INTO old
	FROM pg_attrdef, @extschema@.idgen_read_default(adbin) AS call
	WHERE (adrelid, adnum) = (key.attrelid, key.attnum);
	IF old.layout OPERATOR(@extschema@.=) layout THEN
		RAISE NOTICE 'column % of % already has Snowflake IDs of that layout, skipping', quote_ident(key.attname), relation;
		RETURN;
	ELSIF old.layout IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s already has Snowflake IDs of layout "%s"', key.attname, relation, old.layout),
			DETAIL = format('Under layout "%s" its keys would read as other times, and could come again.', layout),
			HINT = 'Keep the layout that the column has.';
	ELSIF key.attidentity = '' AND coalesce(old.expression, '') !~ '\mnextval\('
		OR (SELECT typcategory FROM pg_type WHERE oid = key.atttypid) <> 'N'
	THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s is neither serial nor an identity', key.attname, relation),
			DETAIL = format('It is of type %s, with %s.', key.atttypid::regtype, coalesce('default ' || old.expression, 'no default')),
			HINT = 'Any other bigint column takes snowflake_generate() through ALTER TABLE ... SET DEFAULT.';
	END IF;

	-- Columns widen first, so that the steps are also safe to run one by one.
	sequence := pg_get_serial_sequence(relation::text, key.attname);
	SELECT array_agg(plan.statement ORDER BY phase, n), array_agg(plan.undo ORDER BY phase, n), count(*) FILTER (WHERE phase = 1)
	INTO statements, undos, rewriting
	FROM (
		SELECT 1, * FROM @extschema@.idgen_convert_widen(relation, key.attname) WITH ORDINALITY
		UNION ALL
		SELECT 2, * FROM @extschema@.idgen_convert_identity(key, sequence) WITH ORDINALITY WHERE key.attidentity <> ''
		UNION ALL
		SELECT 3, * FROM @extschema@.idgen_convert_default(key, layout) WITH ORDINALITY
		UNION ALL
		-- Tools that find an owned sequence reset it to the largest key.
		SELECT 4, format('ALTER SEQUENCE %s OWNED BY NONE;', sequence),
			format('ALTER SEQUENCE %s OWNED BY %s.%I;', sequence, relation, key.attname), 1
		WHERE key.attidentity = '' AND sequence IS NOT NULL
	) AS plan (phase, statement, undo, n);
	PERFORM @extschema@.idgen_convert_check_ids(key, layout);

	FOR n IN 1..cardinality(statements) LOOP
		step := n;
		statement := statements[n];
		rewrites := n <= rewriting;
		undo := undos[n];
		IF NOT dry_run THEN
			EXECUTE statement;
		END IF;
		RETURN NEXT;
	END LOOP;
	IF dry_run THEN
		RAISE NOTICE 'this was a dry run, and nothing has changed' USING HINT = 'Pass dry_run => false to run these steps.';
	END IF;
END
$$;
COMMENT ON FUNCTION snowflake_convert(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean) IS
	'moves a serial or identity key to Snowflake IDs, widening it and its foreign keys; only shows the steps unless dry_run is false';

-- idgen_check(): what is wrong now, and what will be.
--
-- Each topic has a function. They read the catalogs, and tables only through
-- idgen_largest_value(), so they wait for no lock and keep none. A hint is SQL,
-- and what is left to the reader follows it as a comment.

CREATE TYPE idgen_finding AS (
	severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text);
COMMENT ON TYPE idgen_finding IS 'internal: a row of idgen_check()';

-- A setting is best changed where it was set, or that value would still win.
CREATE FUNCTION idgen_setting_hint(setting_name pg_catalog.text, new_value bigint) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format(
		CASE source
			WHEN 'session' THEN 'SET %s = %s;'
			WHEN 'client' THEN 'SET %s = %s;'
			WHEN 'database' THEN 'ALTER DATABASE %3$I SET %1$s = %s;'
			WHEN 'user' THEN 'ALTER ROLE %4$I SET %1$s = %s;'
			WHEN 'database user' THEN 'ALTER ROLE %4$I IN DATABASE %3$I SET %1$s = %s;'
			ELSE 'LOAD ''idgen''; ALTER SYSTEM SET %s = %s; SELECT pg_reload_conf();'
		END, name, new_value, current_database(), session_user)
	FROM pg_settings
	WHERE name = setting_name
$$;
COMMENT ON FUNCTION idgen_setting_hint(pg_catalog.text, bigint) IS 'internal: the statements that change a setting';

CREATE FUNCTION idgen_check_server() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', 'settings', format('Generators fail: %s.', message),
		'SELECT * FROM pg_file_settings WHERE name LIKE ''idgen.%''; -- correct it there or in the connection''s options, then reload or reconnect'
	FROM @extschema@.idgen_rejected_setting() AS message
	WHERE message IS NOT NULL
	UNION ALL
	SELECT 'warning', 'idgen.worker_id', 'It is not set, so this server acts as worker 0, like any other that has none.',
		@extschema@.idgen_setting_hint('idgen.worker_id'::text, 1::bigint) || ' -- or any number that no other server has'
	FROM @extschema@.idgen_status
	WHERE worker_id IS NULL AND current_setting('idgen.coordinator') = '' AND @extschema@.idgen_rejected_setting() IS NULL
	UNION ALL
	SELECT 'error', 'idgen.worker_id', 'It is not set although idgen.coordinator is, so Snowflake generators fail.',
		-- Not a sample name: two servers that pasted it would get the same worker ID.
		format('SELECT %s.idgen_claim_worker(:''node_name''); -- with a name for this server; set idgen.worker_id to the result',
			'@extschema@')
	FROM @extschema@.idgen_status
	WHERE worker_id IS NULL AND current_setting('idgen.coordinator') <> ''
	UNION ALL
	-- Generators allow the reservation 3 s more than an ID. After a restart even max_lead = 0 leaves a short lead.
	SELECT CASE WHEN failing THEN 'error' ELSE 'warning' END, 'clock',
		format('The clock is behind the generator, which has reached %s, so calls %s.',
			greatest(reserved_until, clock + clock_lead), CASE WHEN failing THEN 'fail' ELSE 'wait or fail' END),
		format('SELECT * FROM %s.idgen_reset(); -- a dry run; if the clock is right and you cannot wait, pass dry_run => false',
			'@extschema@')
	FROM @extschema@.idgen_status, clock_timestamp() AS clock,
		CAST(current_setting('idgen.max_lead') AS interval) AS max_lead,
		CAST(current_setting('idgen.max_wait') AS interval) AS max_wait,
		greatest(reserved_until - interval '3 s', clock + clock_lead) AS reached,
		LATERAL (SELECT reached > clock + max_lead + max_wait AS failing) AS verdict
	WHERE reached > clock + greatest(max_lead, '2 s')
$$;
COMMENT ON FUNCTION idgen_check_server() IS 'internal: the rows of idgen_check() on settings and the clock';

CREATE FUNCTION idgen_check_layouts(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH keys AS MATERIALIZED (
		-- A partition that only repeats its table's default is not reported again.
		SELECT DISTINCT ON (coalesce(pg_partition_root(relation), relation), column_name, layout, worker) *
		FROM unnest(defaults)
		WHERE layout IS NOT NULL AND is_own
		ORDER BY coalesce(pg_partition_root(relation), relation), column_name, layout, worker,
			relation <> pg_partition_root(relation), relation
	), layouts AS MATERIALIZED (
		SELECT layout, described.*, uses_worker_id,
			1::bigint << coalesce(substring(fields FROM 'datacenter=(\d+)')::integer, 0) AS datacenters,
			substring(fields FROM '^time=(\d+)')::integer AS time_bits,
			(SELECT 63 - sum(bits[1]::integer) FROM regexp_matches(fields, '=(\d+),', 'g') AS bits) AS spare_bits
		FROM (SELECT layout, bool_or(NOT names_worker) AS uses_worker_id FROM keys GROUP BY layout) AS used,
			@extschema@.snowflake_describe(layout) AS described
	)
	(SELECT DISTINCT ON (setting) 'error', setting, format('It is %s, and layout "%s" takes at most %s, so its IDs fail.', value, layout, room - 1),
		@extschema@.idgen_setting_hint(setting, value % room) || ' -- or another number, such that no two servers are alike'
	FROM layouts, @extschema@.idgen_status, LATERAL (VALUES
		('idgen.worker_id', CASE WHEN uses_worker_id THEN worker_id END, workers),
		('idgen.datacenter_id', datacenter_id, datacenters)) AS field (setting, value, room)
	WHERE value >= room
	ORDER BY setting, room, layout::text)
	UNION ALL
	SELECT severity, format('%s.%I', relation, column_name), problem,
		-- Pasted as it is, a new default would drop what the old one computes. The comment
		-- has no real names, since a line break in one would end it.
		CASE WHEN is_bare AND names_worker = (worker IS NOT NULL)
			THEN format(hint, relation, column_name, '@extschema@')
			ELSE '-- Work this into the present default: ' || format(hint, '...', 'id', '@extschema@')
		END
	FROM keys JOIN layouts ON keys.layout OPERATOR(@extschema@.=) layouts.layout, LATERAL (
		SELECT 'error', format('Its default names worker %s, and layout "%s" takes 0 to %s.', worker, keys.layout, workers - 1),
			format('ALTER TABLE %%s ALTER COLUMN %%I SET DEFAULT %%s.snowflake_generate(%L, %s); -- or another free worker',
				keys.layout, worker & (workers - 1))
		WHERE worker NOT BETWEEN 0 AND workers - 1
		UNION ALL
		SELECT 'error', format('Layout "%s" does not begin until %s.', keys.layout, starts_at),
			format('ALTER TABLE %%s ALTER COLUMN %%I SET DEFAULT %%s.snowflake_generate(%L%s); -- unless the clock is wrong',
				regexp_replace(fields, 'epoch=.*', to_char(now() - interval '1 day', '"epoch="YYYY-MM-DD')), ', ' || worker)
		WHERE starts_at > now()
		UNION ALL
		-- More time bits continue the same IDs. With none to spare, only a wider number sorts after them.
		SELECT CASE WHEN ends_at <= now() THEN 'error' ELSE 'warning' END,
			format('Layout "%s" %s at %s.', keys.layout, CASE WHEN ends_at <= now() THEN 'ended' ELSE 'ends' END, ends_at),
			CASE WHEN spare_bits > 0
				THEN format('ALTER TABLE %%s ALTER COLUMN %%I SET DEFAULT %%s.snowflake_generate(%L%s); -- the same IDs, which grow past %s bits',
					regexp_replace(fields, '\d+', (time_bits + spare_bits)::text), ', ' || worker, 63 - spare_bits)
				ELSE 'ALTER TABLE %s ALTER COLUMN %I TYPE numeric, ALTER COLUMN %2$I SET DEFAULT %s.flake_generate(); -- rewrites the table; change its foreign keys too'
			END
		WHERE ends_at < now() + interval '5 years'
	) AS finding (severity, problem, hint)
$$;
COMMENT ON FUNCTION idgen_check_layouts(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that do not fit the server or the date';

CREATE FUNCTION idgen_check_widths(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (relation, number, last_id) AS (
		SELECT relation, attnum, coalesce(@extschema@.snowflake_max('infinity'::timestamptz, layout), 9223372036854775807)
		FROM unnest(defaults)
		WHERE generator LIKE 'snowflake%' AND is_bare
		UNION
		-- pg_depend has the index on the referenced column that pg_constraint lacks.
		SELECT conrelid::regclass, conkey[array_position(confkey, number)], last_id
		FROM holders,
			LATERAL (
				SELECT objid FROM pg_depend
				WHERE (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, number)
					AND classid = 'pg_constraint'::regclass AND deptype = 'n' OFFSET 0) AS dependent,
			LATERAL (SELECT * FROM pg_constraint WHERE oid = objid OFFSET 0) AS foreign_key
		WHERE confrelid = relation AND number = ANY (confkey)
	), narrow AS MATERIALIZED (
		SELECT relation, attname, attinhcount, format_type(atttypid, atttypmod) AS type, last_id,
			(SELECT CASE typcategory WHEN 'S' THEN 'text' ELSE 'bigint' END FROM pg_type WHERE oid = atttypid) AS wider_type
		FROM holders, LATERAL (
			SELECT attrelid, attname, attinhcount, atttypid, atttypmod FROM pg_attribute
			WHERE (attrelid, attnum) = (relation, number) AND atttypid <> 'bigint'::regtype OFFSET 0) AS not_bigint
		WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, last_id)
			AND (SELECT relkind <> 'v' FROM pg_class WHERE oid = attrelid)
	)
	-- A type is changed on the parent, so its children are not reported.
	SELECT 'error', format('%s.%I', owner, attname),
		format('It is of type %s, and takes Snowflake IDs, which reach %s.', type, max(last_id)),
		format('ALTER TABLE %s ALTER COLUMN %I TYPE %s; -- may rewrite the table', owner, attname, wider_type)
	FROM narrow, coalesce(pg_partition_root(relation), relation) AS owner
	WHERE owner <> relation OR attinhcount = 0 OR NOT EXISTS (
		SELECT FROM pg_inherits JOIN narrow AS parent ON parent.relation = inhparent
		WHERE inhrelid = narrow.relation AND parent.attname = narrow.attname)
	GROUP BY owner, attname, type, wider_type
$$;
COMMENT ON FUNCTION idgen_check_widths(idgen_default[]) IS
	'internal: the rows of idgen_check() on keys and foreign keys too narrow for their IDs';

CREATE FUNCTION idgen_largest_value(relation pg_catalog.regclass, attnum smallint, type pg_catalog.anyelement)
	RETURNS pg_catalog.anyelement
	AS 'MODULE_PATHNAME', 'idgen_largest_value' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_largest_value(pg_catalog.regclass, smallint, pg_catalog.anyelement) IS
	'internal: the largest value in a column of that type; NULL if that takes a wait, a long scan or rights that the caller lacks';

-- The reservation is read after the snapshot was taken, so it covers every ID of ours that can be seen.
CREATE FUNCTION idgen_check_stored_ids(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH keys AS MATERIALIZED (
		SELECT * FROM unnest(defaults) WHERE is_bare
	), newest (relation, column_name, id, generated_at) AS MATERIALIZED (
		SELECT relation, column_name, id::text, @extschema@.snowflake_time(id, layout)
		FROM keys, @extschema@.idgen_largest_value(relation, attnum, NULL::bigint) AS id
		WHERE layout IS NOT NULL
		UNION ALL
		SELECT relation, column_name, coalesce(as_uuid::text, as_number::text, as_flake::text),
			@extschema@.flake_time(coalesce(as_flake, as_uuid::@extschema@.flake,
				CASE WHEN as_number BETWEEN 0 AND 3e38 THEN trunc(as_number)::@extschema@.flake END))
		FROM keys,
			@extschema@.idgen_largest_value(relation, attnum, NULL::@extschema@.flake) AS as_flake,
			@extschema@.idgen_largest_value(relation, attnum, NULL::uuid) AS as_uuid,
			@extschema@.idgen_largest_value(relation, attnum, NULL::numeric) AS as_number
		WHERE generator = 'flake_generate'
	)
	SELECT 'warning', format('%s.%I', relation, column_name),
		format('Its largest ID, %s, is from %s. New IDs sort before it, and may meet it.', id, generated_at),
		CASE WHEN generated_at < clock_timestamp() + current_setting('idgen.max_lead')::interval
			THEN format('SELECT %s.idgen_advance(%L);', '@extschema@', generated_at)
			ELSE format('SELECT * FROM %s ORDER BY %I DESC NULLS LAST LIMIT 100; -- renumber the rows from the future, or take a worker ID that none of them has',
				relation, column_name)
		END
	FROM newest
	WHERE generated_at > clock_timestamp()
		AND generated_at >= (SELECT coalesce(reserved_until, '-infinity') FROM @extschema@.idgen_status)
$$;
COMMENT ON FUNCTION idgen_check_stored_ids(idgen_default[]) IS
	'internal: the rows of idgen_check() on IDs that are ahead of the generator';

CREATE FUNCTION idgen_check_partitions(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH parents AS MATERIALIZED (
		SELECT relation, column_name, layout, has_default,
			int8range(@extschema@.snowflake_min(now(), layout), @extschema@.snowflake_min(now() + interval '7 days', layout)) AS coming
		FROM unnest(defaults), LATERAL (
			SELECT partdefid <> 0 AS has_default
			FROM pg_partitioned_table
			WHERE partrelid = relation AND partstrat = 'r' AND partnatts = 1 AND partattrs[0] = attnum
				AND (SELECT opcintype FROM pg_opclass WHERE oid = partclass[0]) = 'bigint'::regtype OFFSET 0) AS by_id
		WHERE layout IS NOT NULL AND is_bare
	), gaps AS MATERIALIZED (
		SELECT relation, layout, has_default, last_partition, lower(coming) AS next_id,
			lower(multirange(coming * coalesce(share, '(,)')) - coalesce(taken, '{}')) AS first_id
		FROM parents, LATERAL (
			SELECT range_agg(ids) AS taken,
				(array_agg(ids ORDER BY ids DESC) FILTER (WHERE lower(ids) > 0 AND NOT upper_inf(ids)))[1] AS last_partition
			FROM @extschema@.idgen_partition_ids(relation)
		) AS covered, LATERAL (
			-- A year that is split into months answers only for that year.
			SELECT range_intersect_agg(ids) AS share
			FROM (
				SELECT inhparent, inhrelid
				FROM pg_inherits JOIN pg_partitioned_table ON partrelid = inhparent
				WHERE inhrelid = ANY (ARRAY(SELECT pg_partition_ancestors(relation)))
					AND (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (partrelid, partattrs[0])) = column_name
				OFFSET 0) AS above,
				@extschema@.idgen_partition_ids(inhparent::regclass)
			WHERE partition = inhrelid
		) AS shared
	)
	SELECT CASE WHEN first_id = next_id AND NOT has_default THEN 'error' ELSE 'warning' END, relation::text,
		format('It has no partition for IDs from %s, so those rows %s.',
			CASE WHEN first_id = next_id THEN 'now on' ELSE @extschema@.snowflake_time(first_id, layout)::text END,
			CASE WHEN has_default THEN 'go to the default partition' ELSE 'are refused' END),
		format('SELECT %s.snowflake_create_partitions(%L, now(), now() + interval ''14 days'', %L);', '@extschema@', relation, step)
	FROM gaps, LATERAL (
		-- Go on with the step in use.
		SELECT coalesce(max(usual), '1 month') AS step
		FROM unnest('{1 hour, 1 day, 1 week, 1 month, 3 months, 1 year}'::interval[]) AS usual
		WHERE @extschema@.snowflake_time(lower(last_partition), layout) + usual
			<= @extschema@.snowflake_time(upper(last_partition), layout)) AS guess
	WHERE first_id IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_check_partitions(idgen_default[]) IS
	'internal: the rows of idgen_check() on tables that run out of partitions within a week';

-- The planner can only guess at these queries' sizes, and compiling them would take longer than running them.
CREATE FUNCTION idgen_check()
	RETURNS TABLE (severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text)
	LANGUAGE plpgsql STABLE
	SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET jit = off
AS $$
DECLARE
	defaults CONSTANT @extschema@.idgen_default[] := ARRAY(SELECT d FROM @extschema@.idgen_defaults() AS d);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_server()
	UNION ALL SELECT * FROM @extschema@.idgen_check_layouts(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_widths(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_stored_ids(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_partitions(defaults)
	ORDER BY 1, 2, 3;

	IF current_setting('idgen.coordinator') <> '' THEN
		RETURN QUERY SELECT * FROM @extschema@.idgen_check_coordinator();
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check() IS
	'a row for each thing that fails now (error) or will hurt later (warning), with its remedy; no rows when all is well';

-- idgen_inspect(): what a pasted ID could be.
--
-- No ID names its own format. So text is read in every way its shape allows, and
-- a reading stays if it puts the ID at a time when it could have been made.
-- Before 2006 none of these formats existed.

CREATE FUNCTION idgen_inspect_64(id bigint, format pg_catalog.text)
	RETURNS TABLE (layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH layouts AS (
		SELECT layout, bool_or(in_use) AS in_use
		FROM (
			SELECT layout, true FROM @extschema@.idgen_defaults() WHERE layout IS NOT NULL
			UNION ALL
			SELECT name::@extschema@.snowflake_layout, false FROM @extschema@.snowflake_layouts) AS known (layout, in_use)
		GROUP BY layout
	)
	SELECT layout, generated_at,
		jsonb_build_object('id', id::text, 'format', format, 'in_use', in_use,
			'worker', worker, 'sequence', sequence, 'datacenter', datacenter),
		CASE WHEN in_use THEN 1 WHEN format = 'base32' AND layout::text = 'tsid' THEN 2 ELSE 4 END
	FROM layouts, @extschema@.snowflake_describe(layout), @extschema@.snowflake_decode(id, layout)
	-- Any small number reads as a layout's first moments. Our own layouts get the
	-- benefit of the doubt: one may be new, or the clock may have been a year ahead.
	WHERE CASE WHEN in_use
		THEN generated_at BETWEEN starts_at + interval '1 minute' AND now() + interval '2 years'
		ELSE generated_at BETWEEN greatest(starts_at + interval '1 day', '2006-01-01Z') AND now() + interval '1 day'
	END
$$;
COMMENT ON FUNCTION idgen_inspect_64(bigint, pg_catalog.text) IS 'internal: the plausible readings of 64 bits, for idgen_inspect';

CREATE FUNCTION idgen_inspect_128(id pg_catalog.uuid, format pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH readings (kind, generated_at, details, rank) AS (
		-- One in eight of any 128 bits looks like a UUID, so this ranks below a reading with a plausible time.
		SELECT 'uuid', generated_at,
			jsonb_build_object('id', id, 'version', version, 'variant', variant,
				'clock_sequence', clock_sequence, 'node', node, 'gregorian_ticks', gregorian_ticks::text),
			CASE WHEN format = 'uuid' AND version BETWEEN 1 AND 8 THEN 3 ELSE 5 END
		FROM @extschema@.uuid_decode(id)
		WHERE format = 'uuid' OR version BETWEEN 1 AND 8
		UNION ALL
		SELECT 'flake', generated_at,
			jsonb_build_object('id', id::@extschema@.flake::text, 'uuid', id, 'worker', worker, 'sequence', sequence), 2
		FROM @extschema@.flake_decode(id::@extschema@.flake)
		UNION ALL
		SELECT 'ulid', timestamptz 'epoch' + (@extschema@.uuid_msb(id) >> 16)::double precision * interval '1 ms',
			jsonb_build_object('id', @extschema@.uuid_to_text(id, 'base32'::text), 'uuid', id), 4
		WHERE @extschema@.uuid_msb(id) >= 0
			AND (format = 'base32' OR coalesce(@extschema@.uuid_version(id), 0) NOT BETWEEN 1 AND 8)
	)
	SELECT kind, generated_at, jsonb_strip_nulls(details) || jsonb_build_object('format', format), rank
	FROM readings
	WHERE kind = 'uuid' OR generated_at BETWEEN '2006-01-01Z' AND now() + interval '2 years'
$$;
COMMENT ON FUNCTION idgen_inspect_128(pg_catalog.uuid, pg_catalog.text) IS 'internal: the plausible readings of 128 bits, for idgen_inspect';

CREATE FUNCTION idgen_inspect_parse(pasted pg_catalog.text)
	RETURNS TABLE (format pg_catalog.text, bits_64 bigint, bits_128 pg_catalog.uuid)
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	around CONSTANT text := E' \t\r\n"''`()[]<>,;.';
	token text := btrim(pasted, around);
	width integer;
BEGIN
	IF octet_length(pasted) > 2048 THEN
		RETURN;
	END IF;
	-- Of a URL, the last part of its path.
	token := coalesce(substring(token FROM '^[^?#]*/([^/?#]+)/?(?:[?#].*)?$'), token);
	-- Words are valid base62, but hardly any ID is spelled like one.
	IF token COLLATE "C" ~ '^[A-Z]?[a-z]+([-_][a-z]+)*$' AND token !~ '^[-a-f]{32,}$' THEN
		RETURN;
	END IF;

	FOR format, width IN
		SELECT shapes.format, shapes.width
		FROM (VALUES
			('decimal', 64, '^\d{1,20}$'),
			('decimal', 128, '^\d{23,39}$'),
			-- uuid_parse() also takes short groups, but in a log those mean that a digit got lost.
			('uuid', 128, '(?i)^(urn:uuid:)?[{]?([0-9a-f]-?){32}[}]?$'),
			('base32', 64, '^(?!\d+$)\w{13}$'),
			('base32', 128, '^(?!\d+$)\w{26}$'),
			('base62', 64, '^(?!\d+$)\w{8,11}$'),
			('base62', 128, '^(?!\d+$)\w{17,22}$'),
			('base64url', 64, '^(?!\d+$)[-\w]{11}$'),
			('base64url', 128, '^(?!\d+$)[-\w]{22}$')) AS shapes (format, width, pattern)
		WHERE token COLLATE "C" ~ pattern
	LOOP
		bits_64 := NULL;
		bits_128 := NULL;
		BEGIN
			CASE
				WHEN format = 'uuid' THEN bits_128 := @extschema@.uuid_parse(token);
				WHEN format = 'decimal' AND width = 64 THEN bits_64 := token::bigint;
				WHEN format = 'decimal' THEN bits_128 := token::numeric::@extschema@.flake::uuid;
				WHEN width = 64 THEN bits_64 := @extschema@.snowflake_from_text(token, format);
				ELSE bits_128 := @extschema@.uuid_from_text(token, format);
			END CASE;
			RETURN NEXT;
		EXCEPTION WHEN data_exception THEN
			NULL;	-- not this format, then
		END;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_inspect_parse(pg_catalog.text) IS 'internal: the bits of a text in each format that reads it';

-- Among equals the reading nearest to now comes first, since most IDs in a log are new.
CREATE FUNCTION idgen_inspect(id pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
	SELECT kind, layout, generated_at, details
	FROM @extschema@.idgen_inspect_parse(id) AS parsed, LATERAL (
		SELECT 'snowflake', * FROM @extschema@.idgen_inspect_64(bits_64, parsed.format)
		UNION ALL
		SELECT kind, NULL, generated_at, details, rank FROM @extschema@.idgen_inspect_128(bits_128, parsed.format)
	) AS reading (kind, layout, generated_at, details, rank)
	ORDER BY rank, abs(extract(epoch FROM now()) - extract(epoch FROM generated_at)), layout::text, parsed.format
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.text) IS
	'each plausible reading of an ID in decimal, UUID, ULID, TSID, base62 or base64url form, likeliest first';

CREATE FUNCTION idgen_inspect(id bigint)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_inspect(id::text) WHERE id >= 0
$$;
COMMENT ON FUNCTION idgen_inspect(bigint) IS 'each plausible reading of a 64-bit ID, likeliest first';

CREATE FUNCTION idgen_inspect(id pg_catalog.uuid)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_inspect(id::text)
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.uuid) IS 'each plausible reading of a UUID or flake, likeliest first';

-- Lets COPY insert in batches, as it does with nextval; see src/copy_support.c.

CREATE FUNCTION idgen_call(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_call(pg_catalog.internal) IS 'internal: calls a generator for idgen_copy_support';

CREATE FUNCTION idgen_copy_support(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_copy_support(pg_catalog.internal) IS
	'internal: planner support that lets COPY insert in batches';

ALTER FUNCTION snowflake_nextval(snowflake_layout) SUPPORT idgen_copy_support;
ALTER FUNCTION snowflake_nextval(snowflake_layout, integer) SUPPORT idgen_copy_support;
ALTER FUNCTION snowflake_generate(snowflake_layout) SUPPORT idgen_copy_support;
ALTER FUNCTION snowflake_generate(snowflake_layout, integer) SUPPORT idgen_copy_support;
ALTER FUNCTION flake_generate() SUPPORT idgen_copy_support;
ALTER FUNCTION flake_generate(pg_catalog.macaddr) SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v1() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v1(pg_catalog.macaddr) SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v4() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v6() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v7() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v7(pg_catalog.timestamptz) SUPPORT idgen_copy_support;
ALTER FUNCTION sequencer_nextval(pg_catalog.text) SUPPORT idgen_copy_support;

DO $$
BEGIN
	IF pg_catalog.current_setting('idgen.worker_id') OPERATOR(pg_catalog.=) '-1' THEN
		RAISE WARNING 'idgen.worker_id is not set, so this server acts as worker 0'
			USING DETAIL = 'That is safe for one server. Two servers with the same worker ID can make the same IDs.',
				HINT = 'Give each server its own idgen.worker_id in postgresql.conf, and reload.';
	END IF;
END
$$;
