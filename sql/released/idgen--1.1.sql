\echo Use "CREATE EXTENSION idgen" to load this file. \quit

-- The extension is trusted, so this script runs as a superuser in a schema
-- where others may have created objects. Functions and operators are therefore
-- qualified, or run with a search_path of their own.

-- sql/snowflake/layout_type.once-1.0.sql
SET LOCAL search_path = @extschema@, pg_temp;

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

-- sql/flake/type.once-1.0.sql
SET LOCAL search_path = @extschema@, pg_temp;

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

-- sql/engine/reservation.once-1.0.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The reservation; src/engine/reservation.c explains it.

CREATE SEQUENCE idgen_reservation AS bigint MINVALUE 0;
COMMENT ON SEQUENCE idgen_reservation IS
	'Unix milliseconds that no Snowflake or Flake ID of this database has reached; kept by idgen';

-- Whoever dumps the database reads the value, and its owner restores it.
SELECT pg_catalog.pg_extension_config_dump('@extschema@.idgen_reservation', '');

-- sql/cluster/tables.once-1.0.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The coordinator's tables: claims of worker IDs, sequencers, and their ranges.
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

-- Whoever dumps the database reads the tables, and its owner restores them.
SELECT pg_extension_config_dump('@extschema@.idgen_sequencers', '');
SELECT pg_extension_config_dump('@extschema@.sequencer_ranges', '');
SELECT pg_extension_config_dump('@extschema@.idgen_worker_claims', '');

-- sql/cluster/tables.once-1.1.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The coordinator's leases of worker IDs.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE TABLE @extschema@.idgen_worker_leases (
	worker integer PRIMARY KEY,
	server text NOT NULL,
	since timestamptz NOT NULL,
	until timestamptz NOT NULL,
	request bigint NOT NULL,
	released_at timestamptz
);
COMMENT ON TABLE @extschema@.idgen_worker_leases IS 'the latest lease of each worker ID, even if released; kept by idgen';

SELECT pg_extension_config_dump('@extschema@.idgen_worker_leases', '');

-- sql/catalog/types.once-1.0.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Row types that the administrative functions pass to each other.

-- layout, worker  The generator's arguments. Each is NULL unless it is a constant.
-- names_worker    The call passes a worker, constant or computed, so idgen.worker_id does not apply.
-- is_bare         Nothing but casts surrounds the call, so the column holds the ID itself.
-- is_own          The default is the column's or its domain's. False for a partition that has
--                 none, and is filled through the default of the table above it.
CREATE TYPE idgen_default AS (
	relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name,
	generator pg_catalog.text, layout snowflake_layout, worker integer, names_worker boolean, is_bare boolean,
	is_own boolean);
COMMENT ON TYPE idgen_default IS 'internal: a column that idgen fills';

CREATE TYPE idgen_finding AS (
	severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text);
COMMENT ON TYPE idgen_finding IS 'internal: a row of idgen_check()';

-- sql/catalog/types.once-1.1.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- More row types that the administrative functions pass to each other.

CREATE TYPE idgen_stored_id AS (key idgen_default, id numeric);
COMMENT ON TYPE idgen_stored_id IS 'internal: a column that idgen fills, and the largest ID in it';

-- sql/convert/types.once-1.1.sql
SET LOCAL search_path = @extschema@, pg_temp;

CREATE TYPE idgen_convert_column AS (
	relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name, type pg_catalog.regtype,
	is_inherited boolean, is_narrow boolean);
COMMENT ON TYPE idgen_convert_column IS 'internal: a column that will hold the IDs of a converted key';

CREATE TYPE idgen_convert_blocker AS (
	code pg_catalog.text, message pg_catalog.text, cause pg_catalog.text, remedy pg_catalog.text);
COMMENT ON TYPE idgen_convert_blocker IS
	'internal: a reason to refuse a conversion; without a message, it gets the general one';

CREATE TYPE idgen_convert_progress AS (
	finished boolean,
	leaf pg_catalog.regclass, page bigint, pages bigint, rows bigint, reported_at pg_catalog.timestamptz,
	old_transactions pg_catalog.text[]);
COMMENT ON TYPE idgen_convert_progress IS
	'internal: what a step of an online conversion remembers from one transaction to the next';

-- sql/partitions/types.once-1.1.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What the partition functions know about a table.

-- key_type            The column's type, or the type under its domains.
-- kind                What it holds, as idgen_generator_kind() names it. NULL if that is unknown.
-- layout              For kind snowflake.
-- starts_at, ends_at  The time that such IDs span.
CREATE TYPE idgen_partition_key AS (
	relation pg_catalog.regclass, column_name pg_catalog.name, key_type pg_catalog.regtype,
	kind pg_catalog.text, layout snowflake_layout, starts_at pg_catalog.timestamptz, ends_at pg_catalog.timestamptz);
COMMENT ON TYPE idgen_partition_key IS 'internal: the key of a table that is partitioned by range of ID';

-- sql/planner/copy_batching.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Lets COPY insert in batches, as it does with nextval; see src/planner/copy_batching.c.

CREATE FUNCTION idgen_call(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_call(pg_catalog.internal) IS 'internal: calls a generator for idgen_copy_support';

CREATE FUNCTION idgen_copy_support(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_copy_support(pg_catalog.internal) IS
	'internal: planner support that lets COPY insert in batches';

-- sql/planner/time_bounds.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Lets a comparison with an ID's time use an index on the ID; see src/planner/README.

CREATE FUNCTION idgen_decoder_support(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_decoder_support(pg_catalog.internal) IS
	'internal: planner support that turns a time into a range of IDs, and checks layouts';

-- The bounds are immutable. They say STABLE so that postgres_fdw never sends them
-- to a server that may lack them.

CREATE FUNCTION idgen_snowflake_bound(pg_catalog.text, pg_catalog.timestamptz, snowflake_layout) RETURNS bigint
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_snowflake_bound(pg_catalog.text, pg_catalog.timestamptz, snowflake_layout) IS
	'internal: the first or last Snowflake ID whose time passes a comparison';

CREATE FUNCTION idgen_flake_bound(pg_catalog.text, pg_catalog.timestamptz) RETURNS flake
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_flake_bound(pg_catalog.text, pg_catalog.timestamptz) IS
	'internal: the first or last flake whose time passes a comparison';

CREATE FUNCTION idgen_uuid_bound(pg_catalog.text, pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_uuid_bound(pg_catalog.text, pg_catalog.timestamptz) IS
	'internal: the first or last uuid whose leading 48 bits, as a time, pass a comparison';

CREATE FUNCTION idgen_as_time(pg_catalog.date) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_date_as_time' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_as_time(pg_catalog.date) IS
	'internal: the cast to timestamptz, but infinite where that would overflow';

CREATE FUNCTION idgen_as_time(pg_catalog.timestamp) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_timestamp_as_time' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_as_time(pg_catalog.timestamp) IS
	'internal: the cast to timestamptz, but infinite where that would overflow';

-- sql/snowflake/backfill.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Snowflake IDs for rows from the past.

CREATE FUNCTION snowflake_backfill(
	generated_at pg_catalog.timestamptz, worker integer, layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_backfill' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_backfill(pg_catalog.timestamptz, integer, snowflake_layout) IS
	'window function: rising, distinct IDs for old rows, each in the tick of its time or the next with room';

-- sql/snowflake/decode.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Taking Snowflake IDs apart, building them, and bounding them by time.

CREATE FUNCTION snowflake_decode(
	id bigint, layout snowflake_layout DEFAULT 'default',
	OUT generated_at pg_catalog.timestamptz, OUT worker integer, OUT sequence integer, OUT datacenter integer)
	AS 'MODULE_PATHNAME', 'idgen_snowflake_decode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION snowflake_decode(bigint, snowflake_layout) IS
	'the fields of a Snowflake ID; all NULL for a number outside the layout';

CREATE FUNCTION snowflake_time(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_snowflake_time' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION snowflake_time(bigint, snowflake_layout) IS 'when a Snowflake ID was made';

CREATE FUNCTION snowflake_worker(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_worker' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION snowflake_worker(bigint, snowflake_layout) IS 'the worker of a Snowflake ID';

CREATE FUNCTION snowflake_sequence(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_sequence' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION snowflake_sequence(bigint, snowflake_layout) IS 'the number of a Snowflake ID within its tick';

CREATE FUNCTION snowflake_datacenter(id bigint, layout snowflake_layout DEFAULT 'default') RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_snowflake_datacenter' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT idgen_decoder_support;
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

-- sql/snowflake/generate.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Making Snowflake IDs.

CREATE FUNCTION snowflake_nextval(layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION snowflake_nextval(snowflake_layout) IS
	'a new Snowflake ID, greater than all before it';

CREATE FUNCTION snowflake_nextval(layout snowflake_layout, worker integer) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION snowflake_nextval(snowflake_layout, integer) IS
	'a new Snowflake ID of the given worker, for logical shards';

CREATE FUNCTION snowflake_generate(layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION snowflake_generate(snowflake_layout) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE FUNCTION snowflake_generate(layout snowflake_layout, worker integer) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_nextval_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION snowflake_generate(snowflake_layout, integer) IS
	'snowflake_nextval, for ORMs that take any "nextval" for a sequence';

CREATE FUNCTION snowflake_reserve(count integer, layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_reserve' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_reserve(integer, snowflake_layout) IS
	'the first of that many consecutive new Snowflake IDs, for clients that take a block';

CREATE FUNCTION snowflake_lastval(layout snowflake_layout DEFAULT 'default') RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_lastval' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION snowflake_lastval(snowflake_layout) IS
	'the last ID of that layout that this connection made';

-- sql/snowflake/layout.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Describing layouts.

CREATE FUNCTION snowflake_describe(
	layout snowflake_layout,
	OUT fields pg_catalog.text, OUT starts_at pg_catalog.timestamptz, OUT ends_at pg_catalog.timestamptz,
	OUT workers bigint, OUT ids_per_second bigint, OUT js_safe boolean)
	AS 'MODULE_PATHNAME', 'idgen_snowflake_describe' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_describe(snowflake_layout) IS
	'a layout''s fields, lifetime, workers per datacenter and sustained rate, and whether its IDs fit a JavaScript number';

CREATE FUNCTION idgen_layout_bits(
	layout snowflake_layout,
	OUT time_bits integer, OUT datacenter_bits integer, OUT worker_bits integer, OUT sequence_bits integer,
	OUT spare_bits integer)
	AS 'MODULE_PATHNAME', 'idgen_layout_bits' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_layout_bits(snowflake_layout) IS
	'internal: the width of each field of a layout, and how many bits of a positive bigint it leaves unused';

CREATE FUNCTION idgen_layout_widened(layout snowflake_layout) RETURNS snowflake_layout
	AS 'MODULE_PATHNAME', 'idgen_layout_widened' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_layout_widened(snowflake_layout) IS 'internal: a layout with its unused bits added to its time';

CREATE FUNCTION idgen_layout_with_epoch(layout snowflake_layout, epoch pg_catalog.timestamptz) RETURNS snowflake_layout
	AS 'MODULE_PATHNAME', 'idgen_layout_with_epoch' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_layout_with_epoch(snowflake_layout, pg_catalog.timestamptz) IS
	'internal: a layout with the same fields and another epoch';

CREATE FUNCTION snowflake_layout_presets() RETURNS pg_catalog.text[]
	AS 'MODULE_PATHNAME', 'idgen_layout_presets' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_layout_presets() IS 'internal: the names behind the view snowflake_layouts';

CREATE VIEW snowflake_layouts AS
	SELECT name, described.*
	FROM pg_catalog.unnest(snowflake_layout_presets()) AS name,
		snowflake_describe(name::snowflake_layout) AS described;
COMMENT ON VIEW snowflake_layouts IS 'the preset layouts';

-- sql/flake/decode.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Taking flakes apart, building them, and bounding them by time.

CREATE FUNCTION flake_decode(
	id flake,
	OUT generated_at pg_catalog.timestamptz, OUT worker pg_catalog.macaddr, OUT sequence integer)
	AS 'MODULE_PATHNAME', 'idgen_flake_decode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_decode(flake) IS 'the fields of a flake';

CREATE FUNCTION flake_time(id flake) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_flake_time' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE
	SUPPORT idgen_decoder_support;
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

-- sql/flake/generate.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Making flakes.

CREATE FUNCTION flake_generate() RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_generate' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION flake_generate() IS 'a new flake, later than all before it';

CREATE FUNCTION flake_generate(worker pg_catalog.macaddr) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_generate_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION flake_generate(pg_catalog.macaddr) IS 'a new flake of the given worker';

-- sql/uuid/decode.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Reading UUIDs, and bounding them by time.

CREATE FUNCTION uuid_v7_min(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v7_min(pg_catalog.timestamptz) IS
	'the first version 7 UUID of the millisecond that holds that time, or of the nearest one';

CREATE FUNCTION uuid_v7_max(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_v7_max(pg_catalog.timestamptz) IS
	'the last version 7 UUID of the millisecond that holds that time, or of the nearest one';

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

CREATE FUNCTION uuid_v7_time(id pg_catalog.uuid) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7_time' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION uuid_v7_time(pg_catalog.uuid) IS 'when a UUID of version 7 was made; else NULL';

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

-- sql/uuid/generate.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Making UUIDs, as RFC 9562 defines them.

CREATE FUNCTION uuid_v4() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v4' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION uuid_v4() IS 'a new random UUID';

CREATE FUNCTION uuid_v7() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION uuid_v7() IS 'a new UUID of Unix time, greater than all since the server started';

CREATE FUNCTION uuid_v7(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v7_at' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION uuid_v7(pg_catalog.timestamptz) IS 'a new version 7 UUID of the given time, for backfills';

CREATE FUNCTION uuid_v1() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v1' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION uuid_v1() IS 'a new UUID of Gregorian time, with a random node';

CREATE FUNCTION uuid_v1(node pg_catalog.macaddr) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v1_node' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION uuid_v1(pg_catalog.macaddr) IS 'a new UUID of Gregorian time, with the given node';

CREATE FUNCTION uuid_v6() RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_v6' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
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

-- sql/uuid/ulid_time.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The time of a ULID that is kept as a uuid, and its bounds.

CREATE FUNCTION idgen_ulid_time(id pg_catalog.uuid) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_ulid_time' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION idgen_ulid_time(pg_catalog.uuid) IS 'when a ULID that is kept as a uuid was made';

CREATE FUNCTION idgen_ulid_min(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_ulid_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_ulid_min(pg_catalog.timestamptz) IS
	'the first ULID of the millisecond that holds that time, or of the nearest one';

CREATE FUNCTION idgen_ulid_max(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_ulid_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_ulid_max(pg_catalog.timestamptz) IS
	'the last ULID of the millisecond that holds that time, or of the nearest one';

-- sql/text/forms.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- IDs as short text.

CREATE FUNCTION snowflake_to_text(id bigint, format pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_snowflake_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_to_text(bigint, pg_catalog.text) IS
	'a 64-bit ID as decimal, or as base62, base32 or base64url of fixed width';

CREATE FUNCTION snowflake_from_text(input pg_catalog.text, format pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_from_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_from_text(pg_catalog.text, pg_catalog.text) IS
	'reads a 64-bit ID from decimal, base62, base32 or base64url';

CREATE FUNCTION uuid_to_text(id pg_catalog.uuid, format pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_uuid_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_to_text(pg_catalog.uuid, pg_catalog.text) IS
	'a UUID or flake as hex, base62, base32 or base64url of fixed width';

CREATE FUNCTION uuid_from_text(input pg_catalog.text, format pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_from_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_from_text(pg_catalog.text, pg_catalog.text) IS
	'reads a UUID or flake from hex, base62, base32 or base64url';

CREATE FUNCTION snowflake_from_text_or_null(input pg_catalog.text, format pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_from_text_or_null' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_from_text_or_null(pg_catalog.text, pg_catalog.text) IS
	'as snowflake_from_text, but NULL for input that it would refuse';

CREATE FUNCTION uuid_from_text_or_null(input pg_catalog.text, format pg_catalog.text) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_from_text_or_null' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_from_text_or_null(pg_catalog.text, pg_catalog.text) IS
	'as uuid_from_text, but NULL for input that it would refuse';

-- sql/text/ksuid.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- KSUID: a time in seconds and 128 random bits, as text.

CREATE FUNCTION idgen_ksuid() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_ksuid' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION idgen_ksuid() IS 'a new KSUID';

CREATE FUNCTION idgen_ksuid_time(id pg_catalog.text) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_ksuid_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_ksuid_time(pg_catalog.text) IS 'when a KSUID was made, to the second';

CREATE FUNCTION idgen_ksuid_payload(id pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_ksuid_payload' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_ksuid_payload(pg_catalog.text) IS 'internal: the random part of a KSUID in hex, for idgen_inspect';

-- sql/text/nanoid.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Random text, as the nanoid libraries make it.

CREATE FUNCTION idgen_nanoid(
	size integer DEFAULT 21,
	alphabet pg_catalog.text DEFAULT '_-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ')
	RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_nanoid' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION idgen_nanoid(integer, pg_catalog.text) IS 'new random text, in which each character of the alphabet is equally likely';

-- sql/text/public_ids.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Public IDs, which map back to a bigint and show neither its time nor its order.

CREATE FUNCTION snowflake_mask(id bigint, key pg_catalog.bytea) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_mask' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_mask(bigint, pg_catalog.bytea) IS
	'any bigint encrypted to another, by Speck64/128 with a key of 16 bytes';

CREATE FUNCTION snowflake_unmask(masked bigint, key pg_catalog.bytea) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_unmask' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_unmask(bigint, pg_catalog.bytea) IS 'the inverse of snowflake_mask';

CREATE FUNCTION snowflake_to_token(id bigint, prefix pg_catalog.text, key pg_catalog.bytea) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_snowflake_to_token' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_to_token(bigint, pg_catalog.text, pg_catalog.bytea) IS
	'any bigint as a public token such as order_5mK2qXbT0aZ9fLw1, with a key of 16 to 64 bytes';

CREATE FUNCTION snowflake_from_token(token pg_catalog.text, prefix pg_catalog.text, VARIADIC keys pg_catalog.bytea[]) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_from_token' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION snowflake_from_token(pg_catalog.text, pg_catalog.text, pg_catalog.bytea[]) IS
	'the ID of a token; NULL unless one of the keys made it with that prefix';

-- sql/text/typeid.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- TypeID 0.3: a prefix and a UUID, as text.

CREATE FUNCTION idgen_typeid(prefix pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_typeid' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION idgen_typeid(pg_catalog.text) IS 'a new TypeID: the prefix and a version 7 UUID';

CREATE FUNCTION uuid_to_typeid(id pg_catalog.uuid, prefix pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_uuid_to_typeid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_to_typeid(pg_catalog.uuid, pg_catalog.text) IS 'a UUID as a TypeID with that prefix';

CREATE FUNCTION uuid_from_typeid(input pg_catalog.text, prefix pg_catalog.text DEFAULT NULL) RETURNS pg_catalog.uuid
	AS 'MODULE_PATHNAME', 'idgen_uuid_from_typeid' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION uuid_from_typeid(pg_catalog.text, pg_catalog.text) IS
	'the UUID of a TypeID, which must have the prefix if one is given';

-- sql/engine/advance_reset.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Moving the generator by hand.

CREATE FUNCTION idgen_advance(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_advance(pg_catalog.timestamptz) IS
	'makes later Snowflake and Flake IDs newer than that time, which may lie up to idgen.max_lead ahead';

CREATE FUNCTION idgen_reset(
	dry_run boolean DEFAULT true,
	OUT repeat_since pg_catalog.timestamptz, OUT repeat_until pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_reset(boolean) IS
	'takes the generator back to the clock after that was wrongly far ahead, and returns the span whose IDs may repeat';

-- sql/engine/metrics.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Figures for a monitoring system. Like idgen_status, they can be read while generators fail.

CREATE FUNCTION idgen_event_totals(OUT names pg_catalog.text[], OUT totals bigint[])
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION idgen_event_totals() IS 'internal: each kind of wait and failure, and how often it has occurred';

CREATE FUNCTION idgen_metric_rows() RETURNS TABLE (name pg_catalog.text, value double precision)
	LANGUAGE sql VOLATILE PARALLEL RESTRICTED ROWS 30 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT figure.*
	FROM @extschema@.idgen_status_row() AS status,
		@extschema@.idgen_worker('default'::@extschema@.snowflake_layout) AS current,
		LATERAL (VALUES
			('worker_id', current.worker::float8),
			('datacenter_id', status.datacenter_id),
			('reserved_until_seconds', extract(epoch FROM status.reserved_until)),
			('clock_lead_seconds', extract(epoch FROM status.clock_lead)),
			('max_lead_seconds', (SELECT setting::float8 / 1000 FROM pg_settings WHERE name = 'idgen.max_lead')),
			('lease_left_seconds', CASE current.source
				WHEN 'leased' THEN greatest(extract(epoch FROM current.lease_until - clock_timestamp()), 0) END),
			('lease_failing', CASE current.source
				WHEN 'leased' THEN (@extschema@.idgen_lease_failure() IS NOT NULL)::integer END),
			('waits', status.waits),
			('clock_errors', status.clock_errors),
			('last_clock_error_at_seconds', extract(epoch FROM status.last_clock_error_at))) AS figure
	UNION ALL
	SELECT event.* FROM @extschema@.idgen_event_totals(), unnest(names, totals) AS event
$$;
COMMENT ON FUNCTION idgen_metric_rows() IS 'internal: the rows of the view idgen_metrics';

CREATE VIEW idgen_metrics AS SELECT * FROM idgen_metric_rows();
COMMENT ON VIEW idgen_metrics IS 'figures to monitor: the worker, the clock, the lease, and counts of waits and failures';

-- sql/engine/status.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Watching the generator.

CREATE FUNCTION idgen_status_row(
	OUT worker_id integer, OUT datacenter_id integer, OUT flake_worker pg_catalog.macaddr,
	OUT reserved_until pg_catalog.timestamptz, OUT clock_lead interval,
	OUT waits bigint, OUT clock_errors bigint, OUT last_clock_error_at pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_status_row() IS 'internal: the row behind the view idgen_status';

CREATE VIEW idgen_status AS SELECT * FROM idgen_status_row();
COMMENT ON VIEW idgen_status IS
	'this server''s worker, this database''s reservation, and trouble with the clock since the server started';

CREATE FUNCTION idgen_worker(
	layout snowflake_layout DEFAULT 'default',
	OUT worker integer, OUT source pg_catalog.text, OUT lease_until pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_worker(snowflake_layout) IS
	'the worker of this connection''s Snowflake IDs and where it comes from; NULL while there is none';

-- sql/cluster/helpers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What the coordinator's worker registry and sequencers share.
--
-- Functions that write to their tables run as the extension's superuser. They have
-- SQL bodies, which are bound to OIDs right here. PL/pgSQL would look its tables
-- up by name on each call, and whoever owns the schema can rename that and put
-- objects of their own in its place.
--
-- They also set session_replication_role. A role that was granted ALL on the tables
-- can add a trigger, which would otherwise run as that superuser.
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

-- sql/cluster/workers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The coordinator's registry of worker IDs.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE VIEW @extschema@.idgen_workers AS
	SELECT node_name, worker, server, claimed_at FROM @extschema@.idgen_worker_claims WHERE released_at IS NULL;
COMMENT ON VIEW @extschema@.idgen_workers IS 'on the coordinator, the node names and their worker IDs';

CREATE VIEW @extschema@.idgen_leases AS
	SELECT worker, server, since, until FROM @extschema@.idgen_worker_leases WHERE released_at IS NULL;
COMMENT ON VIEW @extschema@.idgen_leases IS 'on the coordinator, the latest lease of each worker ID';

-- A worker ID never used comes first, then the one released longest ago. A lease counts even
-- after its end, since the claimant's clock may be behind.
CREATE FUNCTION @extschema@.idgen_free_worker(largest integer) RETURNS integer
	LANGUAGE sql STABLE
	RETURN (
		WITH used AS (
			SELECT worker, max(coalesce(released_at, 'infinity')) AS free_since
			FROM (
				SELECT worker, released_at FROM @extschema@.idgen_worker_claims
				UNION ALL
				SELECT worker, released_at FROM @extschema@.idgen_worker_leases) AS holders
			GROUP BY worker
		), candidates AS (
			SELECT 1::bigint AS worker
			UNION SELECT worker FROM used
			UNION SELECT worker + 1::bigint AS worker FROM used
		)
		SELECT candidates.worker::integer
		FROM candidates LEFT JOIN used ON used.worker = candidates.worker
		WHERE candidates.worker BETWEEN 1 AND largest AND (free_since IS NULL OR free_since < 'infinity')
		ORDER BY free_since NULLS FIRST, candidates.worker
		LIMIT 1);
COMMENT ON FUNCTION @extschema@.idgen_free_worker(integer) IS 'internal: the worker ID that the next claim gets';

CREATE FUNCTION @extschema@.idgen_lock_workers() RETURNS void
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_lock_workers() IS 'internal: makes claims, leases and releases take turns';

-- Answers with the worker ID and, if the name has moved, a space and its last server.
CREATE FUNCTION @extschema@.idgen_register_worker(node text, claimant text, largest integer, wanted integer) RETURNS text
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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

		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('worker ID %s is taken', worker),
			format('It was leased to %s.', server),
			'Ask for another. If that server has stopped, run idgen_release_lease() on the coordinator.'::text)
		FROM @extschema@.idgen_leases
		WHERE worker = wanted;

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
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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
		SELECT json_build_object('clock', clock_timestamp(), 'holder', node_name, 'server', server, 'same', server = asker,
			'may_lease', (
				SELECT has_function_privilege(oid, 'EXECUTE') FROM pg_proc
				WHERE proname = 'idgen_lease_worker' AND (SELECT rolsuper FROM pg_roles WHERE oid = proowner) LIMIT 1))
		FROM (SELECT) AS one_row LEFT JOIN @extschema@.idgen_workers ON worker = its_worker);
COMMENT ON FUNCTION @extschema@.idgen_answer_poll(text, integer) IS
	'internal: the coordinator''s clock, who holds a worker ID, and whether the caller may lease one';

-- sql/cluster/leases.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The coordinator's side of leases; src/worker/lease.c is the node's.
--
-- A worker ID is leased for a span of ID time, and its next span never starts before the last
-- one ends. Nodes name times in Unix seconds, so that a span holds whole ticks of any layout.
--
-- A failover of the coordinator can lose its latest grants, and the old primary may even go on
-- granting. So each timeline leases only the worker IDs that equal it, modulo 4.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_timeline() RETURNS bigint
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE;
COMMENT ON FUNCTION @extschema@.idgen_timeline() IS 'internal: the timeline of a primary';

-- A server that has stopped may have left IDs that lead the clock by the default idgen.max_lead.
CREATE FUNCTION @extschema@.idgen_reusable_at(released_at timestamptz) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE STRICT
	RETURN to_timestamp(ceil(extract(epoch FROM released_at)) + 15);
COMMENT ON FUNCTION @extschema@.idgen_reusable_at(timestamptz) IS
	'internal: the first ID time for which a released worker ID may be leased';

-- The lowest worker ID that is free at "earliest", else the first to come free. What is left of a
-- released span comes last, since a holder with a wrong clock may have made IDs in it.
CREATE FUNCTION @extschema@.idgen_leasable_worker(largest integer, earliest timestamptz, latest timestamptz)
	RETURNS TABLE (worker integer, since timestamptz)
	LANGUAGE sql STABLE
	BEGIN ATOMIC
		WITH used AS (
			SELECT worker, max(free_at) AS free_at, max(leased_until) AS leased_until
			FROM (
				SELECT worker, least(until, @extschema@.idgen_reusable_at(released_at)) AS free_at, until AS leased_until
				FROM @extschema@.idgen_worker_leases
				UNION ALL
				SELECT worker, coalesce(@extschema@.idgen_reusable_at(released_at), 'infinity') AS free_at, NULL AS leased_until
				FROM @extschema@.idgen_worker_claims) AS holders
			GROUP BY worker
		), candidates AS (
			SELECT generate_series(1::bigint, 4::bigint) AS worker
			UNION SELECT worker FROM used
			UNION SELECT worker + 4::bigint AS worker FROM used
		)
		SELECT candidates.worker::integer, greatest(free_at, earliest, CASE WHEN leased_until <= latest THEN leased_until END)
		FROM candidates LEFT JOIN used ON used.worker = candidates.worker
		WHERE candidates.worker BETWEEN 1 AND largest AND candidates.worker % 4 = @extschema@.idgen_timeline() % 4
			AND greatest(free_at, earliest) <= latest
		ORDER BY (leased_until > latest) IS TRUE, 2, 1
		LIMIT 1;
	END;
COMMENT ON FUNCTION @extschema@.idgen_leasable_worker(integer, timestamptz, timestamptz) IS
	'internal: the worker ID that a new lease gets, and when its span can start';

-- A node may go on with the lease that it holds if nobody has changed that since: a compare-and-swap
-- on its end. If the answer to a request got lost, the request's number finds what it was granted.
CREATE FUNCTION @extschema@.idgen_extensible_lease(
	request_number bigint, largest integer, latest timestamptz,
	held_worker integer, held_since timestamptz, held_until timestamptz)
	RETURNS TABLE (worker integer, since timestamptz, until timestamptz)
	LANGUAGE sql STABLE
	BEGIN ATOMIC
		SELECT worker, since, until
		FROM @extschema@.idgen_worker_leases
		WHERE ((worker, since, until) = (held_worker, held_since, held_until) OR request = request_number)
			AND released_at IS NULL AND worker <= largest AND since <= latest
			AND worker % 4 = @extschema@.idgen_timeline() % 4
		ORDER BY worker
		LIMIT 1;
	END;
COMMENT ON FUNCTION @extschema@.idgen_extensible_lease(bigint, integer, timestamptz, integer, timestamptz, timestamptz) IS
	'internal: the lease that a request may extend, if any';

-- The node wants the span from wanted_since until wanted_until, and can do with one that starts
-- by latest_since. The answer is the worker ID, its span and our timeline, between spaces.
CREATE FUNCTION @extschema@.idgen_lease_worker(
	claimant text, request_number bigint, largest integer,
	wanted_since bigint, wanted_until bigint, latest_since bigint,
	held_worker integer, held_since bigint, held_until bigint, held_timeline bigint) RETURNS text
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		SELECT @extschema@.idgen_refuse('data_corrupted'::text,
			format('the coordinator has lost its lease of worker ID %s', held_worker),
			'It was restored or copied without starting a new timeline, so it may have lost other leases too.'::text,
			'Move the coordinator to a new timeline, or wait for idgen.lease after the end of this lease.'::text)
		WHERE held_timeline >= @extschema@.idgen_timeline() AND NOT EXISTS (
			SELECT FROM @extschema@.idgen_worker_leases
			WHERE worker = held_worker AND (since, until) >= (to_timestamp(held_since), to_timestamp(held_until)));

		WITH extended AS (
			SELECT worker, since, greatest(until, to_timestamp(wanted_until)) AS until
			FROM @extschema@.idgen_extensible_lease(request_number, largest, to_timestamp(latest_since),
				held_worker, to_timestamp(held_since), to_timestamp(held_until))
		), granted AS (
			INSERT INTO @extschema@.idgen_worker_leases (worker, server, since, until, request)
			SELECT worker, claimant, since, until, request_number FROM extended
			UNION ALL
			SELECT worker, claimant, since, since + (wanted_until - wanted_since) * interval '1 second', request_number
			FROM @extschema@.idgen_leasable_worker(largest, to_timestamp(wanted_since), to_timestamp(latest_since))
			WHERE NOT EXISTS (SELECT FROM extended)
			ON CONFLICT (worker) DO UPDATE
			SET server = excluded.server, since = excluded.since, until = excluded.until,
				request = excluded.request, released_at = NULL
			RETURNING worker, extract(epoch FROM since)::bigint AS since, extract(epoch FROM until)::bigint AS until
		)
		SELECT coalesce(
			(SELECT concat_ws(' ', worker, since, until, @extschema@.idgen_timeline()) FROM granted),
			@extschema@.idgen_refuse('configuration_limit_exceeded'::text,
				'no worker ID is free to lease'::text,
				format('The largest worker ID of the layout is %s, and this timeline leases every fourth.', largest),
				'Wait for a lease in idgen_leases to end, run idgen_release_lease() or idgen_release_worker() for a server that is gone, or use a layout with more worker bits.'::text)::text);
	END;
COMMENT ON FUNCTION @extschema@.idgen_lease_worker(text, bigint, integer, bigint, bigint, bigint, integer, bigint, bigint, bigint) IS
	'internal: the coordinator''s side of idgen.auto_worker = leased; grant it to the role that nodes connect as';

CREATE FUNCTION @extschema@.idgen_release_lease(worker integer) RETURNS void
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		WITH released AS (
			UPDATE @extschema@.idgen_worker_leases AS lease
			SET released_at = clock_timestamp()
			WHERE lease.worker = idgen_release_lease.worker AND released_at IS NULL
			RETURNING true)
		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('worker ID %s is not leased', coalesce(idgen_release_lease.worker::text, 'null')),
			'This database has not leased it, or it was released already.'::text,
			'On the coordinator, idgen_leases lists the leases.'::text)
		WHERE NOT EXISTS (SELECT FROM released);
	END;
COMMENT ON FUNCTION @extschema@.idgen_release_lease(integer) IS
	'on the coordinator, frees a leased worker ID whose holder has stopped';

-- sql/cluster/node.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- A node: what asks the coordinator. src/cluster/coordinator.c says as whom.

CREATE FUNCTION sequencer_nextval(name pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_sequencer_nextval' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION sequencer_nextval(pg_catalog.text) IS
	'the next ID from the range that the coordinator has granted this database';

CREATE FUNCTION idgen_claim_worker(
	node_name pg_catalog.text, layout snowflake_layout DEFAULT 'default', worker integer DEFAULT NULL) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_claim_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_claim_worker(pg_catalog.text, snowflake_layout, integer) IS
	'a worker ID that no other name holds, the same on every call; put it in idgen.worker_id';

CREATE FUNCTION sequencer_stock(
	OUT name pg_catalog.text, OUT next_id bigint, OUT remaining bigint, OUT prefetched bigint,
	OUT fetched_at pg_catalog.timestamptz) RETURNS SETOF pg_catalog.record
	AS 'MODULE_PATHNAME', 'idgen_sequencer_stock' LANGUAGE c VOLATILE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION sequencer_stock() IS 'internal: the rows of sequencer_status';

CREATE VIEW sequencer_status AS SELECT * FROM sequencer_stock();
COMMENT ON VIEW sequencer_status IS 'on a node, what is left of each range that this database holds';

CREATE FUNCTION idgen_poll_coordinator() RETURNS pg_catalog.json
	AS 'MODULE_PATHNAME', 'idgen_poll_coordinator' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_poll_coordinator() IS 'internal: what idgen_answer_poll says on the coordinator';

-- sql/cluster/sequencers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The coordinator's sequencers.
SET LOCAL search_path = pg_catalog, pg_temp;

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
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.sequencer_lock(name);

		UPDATE @extschema@.idgen_sequencers AS sequencer SET dropped_at = clock_timestamp()
		WHERE sequencer.name = @extschema@.idgen_registry_name(sequencer_drop.name);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_drop(text) IS
	'on the coordinator, ends a sequencer''s grants; nodes still use up what they hold';

CREATE FUNCTION @extschema@.sequencer_advance(name text, past bigint) RETURNS bigint
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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

-- "held" is the end of the asker's last range, or -1. src/cluster/range_fetch.c says
-- why a node may ask for up to 32 ranges.
CREATE FUNCTION @extschema@.sequencer_grant(
	sequencer text, ranges integer, asker text, held bigint, OUT first_id bigint, OUT last_id bigint)
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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

-- sql/cluster/worker_from_ip.sql
SET LOCAL search_path = @extschema@, pg_temp;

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

-- sql/catalog/bounds.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The bounds of range partitions, as ranges of the numbers that ids.sql makes of IDs.

-- Given no relation, pg_get_expr takes no lock. A bound is in quotes unless it is a
-- plain number, MINVALUE or MAXVALUE.
CREATE FUNCTION idgen_partition_range(partition pg_catalog.regclass, key_type pg_catalog.regtype) RETURNS pg_catalog.numrange
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	bounds CONSTANT text[] := regexp_match((SELECT pg_get_expr(relpartbound, 0) FROM pg_class WHERE oid = partition),
		'^FOR VALUES FROM [(]([^)]+)[)] TO [(]([^)]+)[)]$');
BEGIN
	IF bounds IS NULL THEN
		RETURN NULL;
	END IF;
	RETURN numrange(
		@extschema@.idgen_id_number(btrim(nullif(bounds[1], 'MINVALUE'), ''''), key_type),
		@extschema@.idgen_id_number(btrim(nullif(bounds[2], 'MAXVALUE'), ''''), key_type));
END
$$;
COMMENT ON FUNCTION idgen_partition_range(pg_catalog.regclass, pg_catalog.regtype) IS
	'internal: the IDs that a partition takes; NULL for the default partition';

CREATE FUNCTION idgen_partition_ranges(relation pg_catalog.regclass, key_type pg_catalog.regtype)
	RETURNS TABLE (partition pg_catalog.regclass, ids pg_catalog.numrange)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 10 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT inhrelid::regclass, @extschema@.idgen_partition_range(inhrelid::regclass, key_type)
	FROM pg_inherits WHERE inhparent = relation;
END
$$;
COMMENT ON FUNCTION idgen_partition_ranges(pg_catalog.regclass, pg_catalog.regtype) IS
	'internal: idgen_partition_range of each partition of a table';

-- sql/catalog/columns.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The columns that idgen fills. Nothing here locks a table.

CREATE FUNCTION idgen_read_default(
	expression pg_catalog.pg_node_tree,
	OUT generator pg_catalog.text, OUT layout snowflake_layout, OUT worker integer,
	OUT names_worker boolean, OUT is_bare boolean)
	AS 'MODULE_PATHNAME', 'idgen_read_default' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_read_default(pg_catalog.pg_node_tree) IS
	'internal: the generator that a default calls, its constant arguments, and whether only casts surround it';

CREATE FUNCTION idgen_read_sequencer(expression pg_catalog.pg_node_tree) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_read_sequencer' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_read_sequencer(pg_catalog.pg_node_tree) IS
	'internal: the constant name that a default passes to sequencer_nextval, or NULL';

CREATE FUNCTION idgen_read_sequence(expression pg_catalog.pg_node_tree) RETURNS pg_catalog.regclass
	AS 'MODULE_PATHNAME', 'idgen_read_sequence' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_read_sequence(pg_catalog.pg_node_tree) IS
	'internal: the sequence of a default that is a call of nextval, cast or not, or NULL';

CREATE FUNCTION idgen_generator_kind(generator pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_generator_kind' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_generator_kind(pg_catalog.text) IS
	'internal: what a generator makes: snowflake, flake, sequencer, uuid_v7, or uuid for any other version';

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

-- idgen_defaults() for one column, whatever its default calls.
CREATE FUNCTION idgen_default_expression(relation pg_catalog.regclass, column_number smallint)
	RETURNS pg_catalog.pg_node_tree
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	column_name CONSTANT name := (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (relation, column_number));
	holder regclass;
	expression pg_node_tree;
BEGIN
	FOREACH holder IN ARRAY relation || (ARRAY(SELECT pg_partition_ancestors(relation)))[2:] LOOP
		SELECT coalesce(
			(SELECT adbin FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum)),
			(SELECT typdefaultbin FROM pg_type WHERE oid = atttypid))
		INTO expression
		FROM pg_attribute WHERE (attrelid, attname) = (holder, column_name) AND attgenerated = '';
		EXIT WHEN expression IS NOT NULL;
	END LOOP;
	RETURN expression;
END
$$;
COMMENT ON FUNCTION idgen_default_expression(pg_catalog.regclass, smallint) IS
	'internal: the default of a column, else of its domain, else of the partitioned table above it';

CREATE VIEW idgen_columns AS
	SELECT relation, column_name, generator, layout, (snowflake_describe(layout)).ends_at
	FROM idgen_defaults()
	WHERE is_own;
COMMENT ON VIEW idgen_columns IS 'each column whose default calls an idgen generator';

-- sql/catalog/helpers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Questions about the catalogs that the check, the conversion and the partition functions share.

CREATE FUNCTION idgen_has_citus() RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')
$$;
COMMENT ON FUNCTION idgen_has_citus() IS 'internal: whether this database has Citus and its catalogs';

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
	FROM pg_type, regexp_match(format_type(type, typmod), '[(]([0-9]+)(?:,(-?[0-9]+))?[)]') AS size
	WHERE oid = type
$$;
COMMENT ON FUNCTION idgen_type_holds(pg_catalog.oid, integer, bigint) IS
	'internal: whether a column of that type keeps every number up to that ID';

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

CREATE FUNCTION idgen_partition_ids(relation pg_catalog.regclass)
	RETURNS TABLE (partition pg_catalog.regclass, ids pg_catalog.int8range)
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT partition, CASE WHEN ids IS NOT NULL THEN int8range(lower(ids)::bigint, upper(ids)::bigint) END
	FROM @extschema@.idgen_partition_ranges(relation, 'bigint'::regtype)
$$;
COMMENT ON FUNCTION idgen_partition_ids(pg_catalog.regclass) IS
	'internal: idgen_partition_ranges for a key of integers';

-- pg_depend has the index on the referenced column that pg_constraint lacks.
CREATE FUNCTION idgen_referring_columns(key_table pg_catalog.regclass, key_attnum smallint)
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint)
	LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT conrelid::regclass, referring
	FROM pg_depend,
		LATERAL (SELECT * FROM pg_constraint WHERE oid = objid OFFSET 0) AS foreign_key,
		unnest(conkey, confkey) AS pair (referring, referenced)
	WHERE (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, key_table, key_attnum)
		AND classid = 'pg_constraint'::regclass AND deptype = 'n'
		AND (confrelid, referenced) = (key_table, key_attnum)
$$;
COMMENT ON FUNCTION idgen_referring_columns(pg_catalog.regclass, smallint) IS
	'internal: the columns that refer straight to a column through a foreign key';

-- A foreign key to a table is repeated for each of its partitions, so this works for those too.
CREATE FUNCTION idgen_referring_tables(key_table pg_catalog.regclass) RETURNS SETOF pg_catalog.regclass
	LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT referring.relation
	FROM pg_attribute, @extschema@.idgen_referring_columns(key_table, pg_attribute.attnum) AS referring
	WHERE attrelid = key_table AND pg_attribute.attnum > 0
$$;
COMMENT ON FUNCTION idgen_referring_tables(pg_catalog.regclass) IS 'internal: the tables that have a foreign key to a table';

CREATE FUNCTION idgen_range_key(relation pg_catalog.regclass)
	RETURNS TABLE (attnum smallint, column_name pg_catalog.name)
	LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT attnum, attname
	FROM pg_partitioned_table JOIN pg_attribute ON (attrelid, attnum) = (partrelid, partattrs[0])
	WHERE partrelid = relation AND partstrat = 'r' AND partnatts = 1
$$;
COMMENT ON FUNCTION idgen_range_key(pg_catalog.regclass) IS
	'internal: the partition key of a table that is partitioned by range of one column, else no row';

-- sql/catalog/ids.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- IDs of every kind as numbers, so that one piece of code can compare them all.
-- A flake or UUID counts as an unsigned number of 128 bits.

CREATE FUNCTION idgen_column_type(relation pg_catalog.regclass, column_number smallint) RETURNS pg_catalog.regtype
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	type oid := (SELECT atttypid FROM pg_attribute WHERE (attrelid, attnum) = (relation, column_number));
	base oid;
BEGIN
	LOOP
		SELECT typbasetype INTO base FROM pg_type WHERE oid = type AND typtype = 'd';
		EXIT WHEN NOT FOUND;
		type := base;
	END LOOP;
	RETURN type;
END
$$;
COMMENT ON FUNCTION idgen_column_type(pg_catalog.regclass, smallint) IS
	'internal: the type of a column, or the type under its domains';

CREATE FUNCTION idgen_id_text(id numeric, type pg_catalog.regtype) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF type = 'uuid'::regtype THEN
		RETURN id::@extschema@.flake::uuid::text;
	ELSIF type = pg_typeof(NULL::@extschema@.flake) THEN
		RETURN id::@extschema@.flake::text;
	END IF;
	RETURN id::text;
END
$$;
COMMENT ON FUNCTION idgen_id_text(numeric, pg_catalog.regtype) IS 'internal: an ID as a column of that type prints it';

CREATE FUNCTION idgen_id_number(id pg_catalog.text, type pg_catalog.regtype) RETURNS numeric
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF type = 'uuid'::regtype THEN
		RETURN id::uuid::@extschema@.flake::numeric;
	ELSIF type = pg_typeof(NULL::@extschema@.flake) THEN
		RETURN id::@extschema@.flake::numeric;
	END IF;
	RETURN id::numeric;
END
$$;
COMMENT ON FUNCTION idgen_id_number(pg_catalog.text, pg_catalog.regtype) IS 'internal: the inverse of idgen_id_text';

CREATE FUNCTION idgen_id_time(id numeric, kind pg_catalog.text, layout snowflake_layout) RETURNS pg_catalog.timestamptz
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF id < 0 OR id >= 2::numeric ^ (CASE kind WHEN 'snowflake' THEN 63 ELSE 128 END) THEN
		RETURN NULL;
	ELSIF kind = 'snowflake' THEN
		RETURN @extschema@.snowflake_time(trunc(id)::bigint, layout);
	ELSIF kind = 'flake' THEN
		RETURN @extschema@.flake_time(trunc(id)::@extschema@.flake);
	END IF;
	-- A version 7 UUID has its milliseconds 16 bits higher than a flake has.
	RETURN @extschema@.flake_time(div(id, 65536)::@extschema@.flake);
END
$$;
COMMENT ON FUNCTION idgen_id_time(numeric, pg_catalog.text, snowflake_layout) IS
	'internal: the time at which a number sorts among IDs of kind snowflake, flake or uuid_v7; NULL if before or after them all';

-- sql/catalog/largest.sql
SET LOCAL search_path = @extschema@, pg_temp;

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

CREATE FUNCTION idgen_largest_in_local_shards(shards pg_catalog.json) RETURNS pg_catalog.json
	LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(json_agg(largest), '[]')
	FROM (
		SELECT wanted.relation, wanted.attnum, max(@extschema@.idgen_largest_id(found.attrelid::regclass, found.attnum)) AS id
		FROM json_to_recordset(shards) AS wanted (relation oid, attnum smallint, schema name, shard name, column_name name),
			LATERAL (
				SELECT attrelid, attnum FROM pg_attribute
				WHERE attname = column_name AND attrelid = (
					SELECT oid FROM pg_class
					WHERE relname = shard AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = schema))
				OFFSET 0) AS found
		GROUP BY 1, 2) AS largest
$$;
COMMENT ON FUNCTION idgen_largest_in_local_shards(pg_catalog.json) IS
	'internal: on a Citus node, the largest ID of each column in those of the given shards that are here';

-- The rows of a Citus table are in its shards. SELECT max() would reach them, with all the
-- drawbacks that idgen_largest_id() avoids, so each node is asked to call that instead.
CREATE FUNCTION idgen_largest_in_shards(columns idgen_default[])
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint, id numeric)
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	shards json;
BEGIN
	IF NOT @extschema@.idgen_has_citus() THEN
		RETURN;
	END IF;

	SELECT json_agg(json_build_object('relation', wanted.relation::oid, 'attnum', wanted.attnum, 'column_name', column_name,
		'schema', (parse_ident(wanted.relation::text))[1], 'shard', shard[cardinality(shard)]))
	INTO shards
	FROM unnest(columns) AS wanted,
		LATERAL (SELECT shardid FROM pg_dist_shard WHERE logicalrelid = wanted.relation OFFSET 0) AS of_table,
		parse_ident(shard_name(wanted.relation, shardid)) AS shard;

	IF shards IS NOT NULL THEN
		RETURN QUERY
		SELECT answer.relation::regclass, answer.attnum, answer.id
		FROM run_command_on_all_nodes(format('SELECT %s.idgen_largest_in_local_shards(%L::pg_catalog.json)', '@extschema@', shards),
				give_warning_for_connection_errors => true),
			json_to_recordset(CASE WHEN success THEN result::json END) AS answer (relation oid, attnum smallint, id numeric);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_largest_in_shards(idgen_default[]) IS
	'internal: the largest ID that each Citus node has in each of these columns';

CREATE FUNCTION idgen_largest_ids(columns idgen_default[]) RETURNS SETOF idgen_stored_id
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT (array_agg(key) FILTER (WHERE is_local))[1], max(id)
	FROM (
		SELECT relation, attnum, @extschema@.idgen_largest_id(relation, attnum) AS id, key, true AS is_local FROM unnest(columns) AS key
		UNION ALL
		SELECT relation, attnum, id, NULL, false FROM @extschema@.idgen_largest_in_shards(columns)) AS found
	GROUP BY relation, attnum
	HAVING max(id) IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_largest_ids(idgen_default[]) IS 'internal: the largest ID of each of these columns that has one to show';

-- sql/partitions/access.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- How the partition functions get at rows: as whom, and under which snapshot.

CREATE FUNCTION idgen_run_as_owner(relation pg_catalog.regclass, statement pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_run_as_owner' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_run_as_owner(pg_catalog.regclass, pg_catalog.text) IS
	'internal: runs a statement with no more rights than a table''s owner has, and counts its rows';

-- Citus reaches shards through one connection for each role, and the owner's would wait for the caller's.
CREATE FUNCTION idgen_run_on_rows(partition pg_catalog.regclass, statement pg_catalog.text) RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
DECLARE
	owner CONSTANT name := (SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = partition);
BEGIN
	IF owner <> current_user AND @extschema@.idgen_has_citus() THEN
		IF EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = partition) THEN
			RAISE insufficient_privilege USING
				MESSAGE = format('must be the owner of %s to read or move its rows', partition),
				DETAIL = 'Citus does not let a transaction work on a table as two roles.',
				HINT = format('SET ROLE %I;', owner);
		END IF;
	END IF;
	RETURN @extschema@.idgen_run_as_owner(partition, statement);
END
$$;
COMMENT ON FUNCTION idgen_run_on_rows(pg_catalog.regclass, pg_catalog.text) IS
	'internal: runs a statement on all rows of a partition, as its owner, and counts them; fails if row security would hide any';

CREATE FUNCTION idgen_require_read_committed(action pg_catalog.text) RETURNS void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable') THEN
		RAISE invalid_transaction_state USING
			MESSAGE = format('cannot %s at isolation level %s', action, upper(current_setting('transaction_isolation'))),
			DETAIL = 'The transaction would not see rows and foreign keys that were added after it began.',
			HINT = 'Call the function after BEGIN ISOLATION LEVEL READ COMMITTED.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_require_read_committed(pg_catalog.text) IS 'internal: refuses a transaction that keeps one snapshot';

-- sql/partitions/create.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Creating partitions.

CREATE FUNCTION idgen_partition_suffix(starts pg_catalog.timestamptz, period pg_catalog.timestamptz, step interval)
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
	SELECT '_p' || to_char(starts,
		CASE
			WHEN step = date_trunc('month', step) AND starts = period THEN 'YYYY_MM'
			WHEN step = date_trunc('day', justify_hours(step)) AND starts = date_trunc('day', starts) THEN 'YYYY_MM_DD'
			ELSE 'YYYY_MM_DD_HH24MISS'
		END)
$$;
COMMENT ON FUNCTION idgen_partition_suffix(pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'internal: the end of the name of a partition that starts at or within a period';

CREATE FUNCTION idgen_create_empty_partition(key idgen_partition_key, ids pg_catalog.numrange, suffix pg_catalog.text)
	RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	partition text;
	owner regrole;
BEGIN
	SELECT format('%s.%I', relnamespace::regnamespace, @extschema@.idgen_free_name(key.relation, suffix)), relowner
	INTO partition, owner FROM pg_class WHERE oid = key.relation;

	EXECUTE format('CREATE TABLE %s PARTITION OF %s FOR VALUES FROM (%L) TO (%s)', partition, key.relation,
		@extschema@.idgen_id_text(lower(ids), key.key_type),
		coalesce(quote_literal(@extschema@.idgen_id_text(upper(ids), key.key_type)), 'MAXVALUE'));
	-- Whoever runs the job, the table's owner must be able to alter and drop all of it.
	EXECUTE format('ALTER TABLE %s OWNER TO %s', partition, owner);
	RETURN partition::regclass;
END
$$;
COMMENT ON FUNCTION idgen_create_empty_partition(idgen_partition_key, pg_catalog.numrange, pg_catalog.text) IS
	'internal: creates the partition for a range of IDs';

-- PostgreSQL reads the default partition in any case, and says whether rows are in the way.
CREATE FUNCTION idgen_create_partition(key idgen_partition_key, ids pg_catalog.numrange, suffix pg_catalog.text)
	RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	holding regclass;
	partition regclass;
BEGIN
	IF @extschema@.idgen_default_partition(key.relation) IS NULL THEN
		RETURN @extschema@.idgen_create_empty_partition(key, ids, suffix);
	END IF;

	BEGIN
		partition := @extschema@.idgen_create_empty_partition(key, ids, suffix);
	EXCEPTION WHEN check_violation THEN
		holding := @extschema@.idgen_take_default_rows(key, ids);
		partition := @extschema@.idgen_create_empty_partition(key, ids, suffix);
		PERFORM @extschema@.idgen_return_held_rows(holding, partition);
	END;
	RETURN partition;
END
$$;
COMMENT ON FUNCTION idgen_create_partition(idgen_partition_key, pg_catalog.numrange, pg_catalog.text) IS
	'internal: creates the partition for a range of IDs, with the rows that the default partition has for it';

CREATE FUNCTION idgen_create_partitions(
	relation pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval,
	layout snowflake_layout DEFAULT NULL)
	RETURNS SETOF pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
	periods timestamptz[];
	period timestamptz;
	wanted numrange;
	taken nummultirange;
	missing numrange;
	starts timestamptz;
	locked boolean := false;
BEGIN
	IF num_nulls(relation, since, until, step) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'the table, the times and the step must not be null',
			HINT = 'Pass a table, two times and a step.';
	END IF;
	IF since > until THEN
		RAISE invalid_parameter_value USING
			MESSAGE = '"since" is later than "until"',
			DETAIL = format('They are %s and %s.', since, until),
			HINT = 'Pass the earlier time first.';
	END IF;

	key := @extschema@.idgen_require_partition_key(relation, layout);
	periods := ARRAY(SELECT @extschema@.idgen_periods(greatest(since, key.starts_at), least(until, key.ends_at), step));

	PERFORM @extschema@.idgen_lock_partition_list(relation);
	SELECT range_agg(ids) INTO taken FROM @extschema@.idgen_partition_ranges(relation, key.key_type);

	FOREACH period IN ARRAY periods LOOP
		-- idgen_first_id() stops at the last tick, which the last partition must take too.
		wanted := numrange(@extschema@.idgen_first_id(key, period),
			CASE WHEN period + step < key.ends_at THEN @extschema@.idgen_first_id(key, period + step) END);

		-- Partitions made by hand, or with another step, may hold a part of the period.
		FOR missing IN SELECT @extschema@.idgen_missing_ranges(key, wanted, taken) LOOP
			IF NOT locked THEN
				PERFORM @extschema@.idgen_lock_for_partition_change(relation, 'SHARE ROW EXCLUSIVE'::text);
				locked := true;
			END IF;
			starts := CASE WHEN lower(missing) = lower(wanted) THEN period
				ELSE coalesce(@extschema@.idgen_id_time(lower(missing), key.kind, key.layout), key.ends_at) END;
			RETURN NEXT @extschema@.idgen_create_partition(key, missing, @extschema@.idgen_partition_suffix(starts, period, step));
		END LOOP;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_create_partitions(
	pg_catalog.regclass, pg_catalog.timestamptz, pg_catalog.timestamptz, interval, snowflake_layout) IS
	'creates the missing partitions of a table partitioned by range of ID, on UTC calendar boundaries';

CREATE FUNCTION snowflake_create_partitions(
	relation pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz, step interval)
	RETURNS SETOF pg_catalog.regclass
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_create_partitions(relation, since, until, step, NULL::@extschema@.snowflake_layout)
$$;
COMMENT ON FUNCTION snowflake_create_partitions(pg_catalog.regclass, pg_catalog.timestamptz, pg_catalog.timestamptz, interval) IS
	'idgen_create_partitions, without the argument for a layout';

-- sql/partitions/drop.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Dropping old partitions.

-- Keys from before a table moved to its present kind of ID say nothing about their rows' age.
-- Serial keys read as the layout's first moments. We take a key for one if it reads as the
-- first week and is below 2^40, which a sequence takes three years to reach at 10,000 a second.
CREATE FUNCTION idgen_timeless_keys(
	key idgen_partition_key, ids pg_catalog.numrange, OUT condition pg_catalog.text, OUT description pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	first_real_id numeric := @extschema@.idgen_first_id(key, key.starts_at + interval '7 days');
BEGIN
	IF key.kind = 'uuid_v7' THEN
		condition := format('%s.uuid_version(%I::uuid) IS DISTINCT FROM 7', '@extschema@', key.column_name);
		description := 'UUIDs that are not of version 7';
		RETURN;
	END IF;

	IF key.kind = 'snowflake' THEN
		first_real_id := least(first_real_id, 1::bigint << 40);
	END IF;
	IF ids && numrange(NULL, first_real_id) THEN
		condition := @extschema@.idgen_key_condition(key, '<'::text, first_real_id);
		description := 'old serial keys';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_timeless_keys(idgen_partition_key, pg_catalog.numrange) IS
	'internal: SQL that finds keys without a time in a range of IDs; NULL if there can be none';

CREATE FUNCTION idgen_must_keep(key idgen_partition_key, partition pg_catalog.regclass) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	timeless CONSTANT record := @extschema@.idgen_timeless_keys(key, @extschema@.idgen_partition_range(partition, key.key_type));
BEGIN
	IF timeless.condition IS NULL
		OR @extschema@.idgen_run_on_rows(partition, format('SELECT FROM %s WHERE %s LIMIT 1', partition, timeless.condition)) = 0
	THEN
		RETURN false;
	END IF;
	RAISE WARNING USING
		MESSAGE = format('keeping partition %s, which holds %s', partition, timeless.description),
		DETAIL = 'Such keys do not say how old their rows are.',
		HINT = 'Delete those rows when they are no longer needed, and the partition will be dropped.';
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_must_keep(idgen_partition_key, pg_catalog.regclass) IS
	'internal: whether a partition holds rows of unknown age; warns if so';

CREATE FUNCTION idgen_without_kept(key idgen_partition_key, partitions pg_catalog.regclass[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(SELECT partition FROM unnest(partitions) AS partition WHERE NOT @extschema@.idgen_must_keep(key, partition))
$$;
COMMENT ON FUNCTION idgen_without_kept(idgen_partition_key, pg_catalog.regclass[]) IS
	'internal: those of the partitions that hold no rows of unknown age';

-- DETACH fails if a row is still referenced, and takes the partition out of each foreign key
-- to the table. It looks for such rows with a query, from which row security must hide none.
CREATE FUNCTION idgen_drop_partition(relation pg_catalog.regclass, partition pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
BEGIN
	EXECUTE format('ALTER TABLE %s DETACH PARTITION %s', relation, partition);
	EXECUTE format('DROP %s TABLE %s', (SELECT 'FOREIGN' FROM pg_foreign_table WHERE ftrelid = partition), partition);
END
$$;
COMMENT ON FUNCTION idgen_drop_partition(pg_catalog.regclass, pg_catalog.regclass) IS 'internal: detaches and drops a partition';

-- The names are text, because a regclass prints as a number once its table is gone.
CREATE FUNCTION idgen_drop_partitions(
	relation pg_catalog.regclass, older_than pg_catalog.timestamptz, layout snowflake_layout DEFAULT NULL,
	dry_run boolean DEFAULT true)
	RETURNS TABLE (partition pg_catalog.text, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
	expired regclass[];
BEGIN
	IF num_nulls(relation, older_than, dry_run) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'the table, the time and "dry_run" must not be null',
			HINT = 'Pass a table and a time, and dry_run => false to drop the partitions.';
	END IF;
	key := @extschema@.idgen_require_partition_key(relation, layout);
	IF NOT dry_run THEN
		PERFORM @extschema@.idgen_require_read_committed('drop partitions'::text);
		PERFORM @extschema@.idgen_lock_partition_list(relation);
	END IF;

	expired := @extschema@.idgen_without_kept(key, ARRAY(
		SELECT listed.partition FROM @extschema@.idgen_partitions(relation, layout) AS listed
		WHERE listed.until <= older_than AND isfinite(listed.until)));

	IF NOT dry_run AND expired <> '{}' THEN
		PERFORM @extschema@.idgen_lock_for_partition_change(relation, 'ACCESS EXCLUSIVE'::text);
		-- We may have waited for an import of serial keys. UUIDs would take too long a scan under this lock.
		IF key.kind <> 'uuid_v7' THEN
			expired := @extschema@.idgen_without_kept(key, expired);
		END IF;
	END IF;

	RETURN QUERY
	SELECT old::text, span.since, span.until
	FROM unnest(expired) AS old, @extschema@.idgen_span(key, @extschema@.idgen_partition_range(old, key.key_type)) AS span;

	IF NOT dry_run THEN
		-- In a table that refers to itself, newer rows refer to older ones.
		FOR n IN REVERSE cardinality(expired)..1 LOOP
			PERFORM @extschema@.idgen_drop_partition(relation, expired[n]);
		END LOOP;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_drop_partitions(pg_catalog.regclass, pg_catalog.timestamptz, snowflake_layout, boolean) IS
	'the partitions whose IDs were all made before a time; with dry_run => false, detaches and drops them';

-- sql/partitions/key.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Finding out which kind of ID a table is partitioned by.

CREATE FUNCTION idgen_default_kind(
	relation pg_catalog.regclass, attnum smallint, OUT kind pg_catalog.text, OUT layout snowflake_layout)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
AS $$
DECLARE
	expression CONSTANT pg_node_tree := @extschema@.idgen_default_expression(relation, attnum);
BEGIN
	SELECT @extschema@.idgen_generator_kind(generator), call.layout INTO kind, layout
	FROM @extschema@.idgen_read_default(expression) AS call
	WHERE is_bare;

	-- PostgreSQL's own generators, and those of uuid-ossp, whose UUIDs do not sort by time.
	IF kind IS NULL AND @extschema@.idgen_column_type(relation, attnum) = 'uuid'::regtype
		AND pg_get_expr(expression, 0) ~ '^([^(]*[.])?(gen_random_uuid|uuidv4|uuid_generate_v(1|1mc|4))[(][)]$'
	THEN
		kind := 'uuid';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_default_kind(pg_catalog.regclass, smallint) IS
	'internal: the kind of ID that a column''s default makes, and its layout; NULL if unknown';

-- A foreign key to a partitioned table is repeated for each partition of that table. The repeats are left out.
CREATE FUNCTION idgen_referenced_columns(referring_table pg_catalog.regclass, referring_attnum smallint)
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT confrelid::regclass, referenced
	FROM pg_constraint AS foreign_key, unnest(conkey, confkey) AS pair (referring, referenced)
	WHERE conrelid = referring_table AND contype = 'f' AND referring = referring_attnum
		AND conrelid IS DISTINCT FROM (SELECT conrelid FROM pg_constraint WHERE oid = foreign_key.conparentid);
END
$$;
COMMENT ON FUNCTION idgen_referenced_columns(pg_catalog.regclass, smallint) IS
	'internal: the columns that a column refers straight to through a foreign key';

-- Foreign keys that lead to different kinds say nothing.
CREATE FUNCTION idgen_column_kind(
	start_table pg_catalog.regclass, start_attnum smallint, OUT kind pg_catalog.text, OUT layout snowflake_layout)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	WITH RECURSIVE chain (relation, attnum, kind, layout) AS (
		SELECT start_table, start_attnum, own.* FROM @extschema@.idgen_default_kind(start_table, start_attnum) AS own
		UNION
		SELECT referenced.*, own.*
		FROM chain, @extschema@.idgen_referenced_columns(chain.relation, chain.attnum) AS referenced,
			@extschema@.idgen_default_kind(referenced.relation, referenced.attnum) AS own
		WHERE chain.kind IS NULL
	), sources AS (
		SELECT DISTINCT chain.kind, chain.layout FROM chain WHERE chain.kind IS NOT NULL
		UNION ALL
		SELECT 'flake', NULL FROM chain
		HAVING count(chain.kind) = 0 AND bool_or(@extschema@.idgen_column_type(relation, attnum) = pg_typeof(NULL::@extschema@.flake))
	)
	SELECT * INTO kind, layout FROM sources WHERE (SELECT count(*) FROM sources) = 1;
END
$$;
COMMENT ON FUNCTION idgen_column_kind(pg_catalog.regclass, smallint) IS
	'internal: the kind of ID in a column, going by its default, then its foreign keys, then its type';

CREATE FUNCTION idgen_find_partition_key(relation pg_catalog.regclass, fallback snowflake_layout) RETURNS idgen_partition_key
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
BEGIN
	SELECT relation, column_name, @extschema@.idgen_column_type(relation, attnum), kind, layout
	INTO key.relation, key.column_name, key.key_type, key.kind, key.layout
	FROM @extschema@.idgen_range_key(relation), @extschema@.idgen_column_kind(relation, attnum);

	IF key.kind IS NULL AND key.key_type = 'uuid'::regtype THEN
		key.kind := 'uuid_v7';
	ELSIF key.layout IS NULL AND coalesce(key.kind, 'snowflake') IN ('snowflake', 'sequencer') THEN
		key.kind := CASE WHEN fallback IS NOT NULL THEN 'snowflake' END;
		key.layout := fallback;
	END IF;

	IF key.kind = 'snowflake' THEN
		SELECT starts_at, ends_at INTO key.starts_at, key.ends_at FROM @extschema@.snowflake_describe(key.layout);
	ELSE
		key.starts_at := 'epoch';
		key.ends_at := coalesce(@extschema@.idgen_id_time(2::numeric ^ 128 - 1, key.kind, key.layout), 'infinity');
	END IF;
	RETURN key;
END
$$;
COMMENT ON FUNCTION idgen_find_partition_key(pg_catalog.regclass, snowflake_layout) IS
	'internal: a table''s partition key, with the given layout if the catalogs name none';

-- Text, for one, would sort IDs by their digits.
CREATE FUNCTION idgen_sorts_by_time(key idgen_partition_key) RETURNS boolean
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN CASE key.kind
		WHEN 'snowflake' THEN key.key_type = 'bigint'::regtype
		WHEN 'flake' THEN key.key_type IN (pg_typeof(NULL::@extschema@.flake), 'uuid'::regtype, 'numeric'::regtype)
		WHEN 'uuid_v7' THEN key.key_type IN (pg_typeof(NULL::@extschema@.flake), 'uuid'::regtype)
	END IS TRUE;
END
$$;
COMMENT ON FUNCTION idgen_sorts_by_time(idgen_partition_key) IS 'internal: whether ranges of a key are spans of time';

CREATE FUNCTION idgen_require_partition_key(relation pg_catalog.regclass, layout snowflake_layout) RETURNS idgen_partition_key
	LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key CONSTANT @extschema@.idgen_partition_key := @extschema@.idgen_find_partition_key(relation, layout);
	subject CONSTANT text := format('column %s of %s', quote_ident(key.column_name), relation);
BEGIN
	IF key.relation IS NULL THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not partitioned by range of one column', relation),
			DETAIL = coalesce('It is partitioned by ' || pg_get_partkeydef(relation) || '.', 'It is not partitioned.'),
			HINT = 'Create the table with PARTITION BY RANGE (id), where id holds Snowflake IDs, flakes or version 7 UUIDs.';
	ELSIF key.kind IS NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('cannot tell which kind of ID %s holds', subject),
			DETAIL = 'Neither its default nor a foreign key leads to a generator with a constant layout.',
			HINT = 'For a bigint of Snowflake IDs, pass their layout to idgen_create_partitions(), idgen_partitions() or idgen_drop_partitions().';
	ELSIF key.kind = 'uuid' THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('%s does not hold version 7 UUIDs', subject),
			DETAIL = 'Its default, or that of the key it refers to, makes UUIDs of another version.',
			HINT = 'Partition a key whose default is uuid_v7().';
	ELSIF NOT @extschema@.idgen_sorts_by_time(key) THEN
		RAISE datatype_mismatch USING
			MESSAGE = format('%s is of type %s', subject, key.key_type),
			DETAIL = 'The bounds of the partitions are IDs, so the column must sort as they do.',
			HINT = format('Create the table with a partition key of type %s.',
				CASE key.kind WHEN 'snowflake' THEN 'bigint' WHEN 'flake' THEN 'flake' ELSE 'uuid' END);
	ELSIF layout IS NOT NULL AND (layout OPERATOR(@extschema@.=) key.layout) IS NOT TRUE THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('%s does not have layout "%s"', subject, layout),
			DETAIL = coalesce('Its layout is "' || key.layout::text || '".', 'It does not hold Snowflake IDs.'),
			HINT = 'Leave out the layout.';
	END IF;
	RETURN key;
END
$$;
COMMENT ON FUNCTION idgen_require_partition_key(pg_catalog.regclass, snowflake_layout) IS
	'internal: the key of a table that is partitioned by time through its IDs, else an error';

-- sql/partitions/list.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The span of time in each partition.

CREATE FUNCTION idgen_partitions(relation pg_catalog.regclass, layout snowflake_layout DEFAULT NULL)
	RETURNS TABLE (partition pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
BEGIN
	IF relation IS NULL THEN
		RETURN;
	END IF;
	key := @extschema@.idgen_require_partition_key(relation, layout);

	RETURN QUERY
	SELECT ranges.partition, span.since, span.until
	FROM @extschema@.idgen_partition_ranges(relation, key.key_type) AS ranges, @extschema@.idgen_span(key, ids) AS span
	ORDER BY ids;
END
$$;
COMMENT ON FUNCTION idgen_partitions(pg_catalog.regclass, snowflake_layout) IS
	'the span of time in each partition of a table partitioned by range of ID; NULL for the default partition';

CREATE FUNCTION snowflake_partitions(relation pg_catalog.regclass)
	RETURNS TABLE (partition pg_catalog.regclass, since pg_catalog.timestamptz, until pg_catalog.timestamptz)
	LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_partitions(relation, NULL::@extschema@.snowflake_layout)
$$;
COMMENT ON FUNCTION snowflake_partitions(pg_catalog.regclass) IS 'idgen_partitions, without the argument for a layout';

-- sql/partitions/locks.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The locks that changing a table's partitions takes.

-- Those that the caller may not lock by name are left for PostgreSQL to lock when it needs them.
CREATE FUNCTION idgen_linked_tables(relation pg_catalog.regclass) RETURNS SETOF pg_catalog.regclass
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT root
	FROM (
		SELECT confrelid::regclass FROM pg_constraint WHERE conrelid = relation AND contype = 'f'
		UNION
		SELECT @extschema@.idgen_referring_tables(relation)) AS linked (other),
		coalesce(pg_partition_root(other), other) AS root
	WHERE root <> pg_partition_root(relation) AND has_table_privilege(root, 'UPDATE, DELETE, TRUNCATE')
		AND has_schema_privilege((SELECT relnamespace FROM pg_class WHERE oid = root), 'USAGE')
	ORDER BY root
$$;
COMMENT ON FUNCTION idgen_linked_tables(pg_catalog.regclass) IS
	'internal: the tables at the other end of the foreign keys from and to a table';

-- Two callers take turns, and one with nothing to do holds up no reader or writer. So do the
-- callers for a parent and its child, each of which would otherwise hold what the other needs next.
CREATE FUNCTION idgen_lock_partition_list(relation pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	partitioned regclass;
BEGIN
	FOR partitioned IN
		SELECT relation
		UNION
		SELECT linked FROM @extschema@.idgen_linked_tables(relation) AS linked
		WHERE (SELECT relkind FROM pg_class WHERE oid = linked) = 'p'
		ORDER BY 1
	LOOP
		EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', partitioned);
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_lock_partition_list(pg_catalog.regclass) IS
	'internal: keeps others from changing the partitions of a table, or of those linked to it';

CREATE FUNCTION idgen_lock_without_delay(statement pg_catalog.text) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET lock_timeout = '100ms'
AS $$
BEGIN
	EXECUTE statement;
END
$$;
COMMENT ON FUNCTION idgen_lock_without_delay(pg_catalog.text) IS 'internal: runs a LOCK that gives up long before a deadlock is detected';

-- PostgreSQL also locks the linked tables. Applications use those in any order, so waiting for
-- one while holding another would deadlock with them. We wait long only for the first lock.
-- If a later one is busy, we let go of all and begin again with that one.
CREATE FUNCTION idgen_lock_for_partition_change(relation pg_catalog.regclass, linked_mode pg_catalog.text) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	max_attempts CONSTANT integer := 100;
	locks text[] := format('LOCK TABLE ONLY %s IN ACCESS EXCLUSIVE MODE', relation) || ARRAY(
		SELECT format('LOCK TABLE ONLY %s IN %s MODE', linked, linked_mode) FROM @extschema@.idgen_linked_tables(relation) AS linked);
	wanted text;
BEGIN
	FOR attempt IN 1..max_attempts LOOP
		BEGIN
			wanted := locks[1];
			EXECUTE wanted;
			FOREACH wanted IN ARRAY locks[2:] LOOP
				PERFORM @extschema@.idgen_lock_without_delay(wanted);
			END LOOP;
			RETURN;
		EXCEPTION WHEN lock_not_available THEN
			-- For the first lock, it was the caller's own lock_timeout that ran out.
			IF wanted = locks[1] OR attempt = max_attempts THEN
				RAISE;
			END IF;
			locks := wanted || array_remove(locks, wanted);
			-- Those who queued behind us go first.
			PERFORM pg_sleep(0.05);
		END;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_lock_for_partition_change(pg_catalog.regclass, pg_catalog.text) IS
	'internal: locks a table against all others, and the tables linked to it by foreign keys in the given mode';

-- sql/partitions/move_rows.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Moving rows from the default partition to a new one.
--
-- PostgreSQL creates no partition while the default partition holds rows that belong in it.
-- So they are deleted into a holding table, and inserted once the partition is there. All
-- that happens in one transaction, which has the table to itself. Filling a table and then
-- attaching it would copy less, but logical replication would send only the deletes.

CREATE FUNCTION idgen_default_partition(relation pg_catalog.regclass) RETURNS pg_catalog.regclass
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (SELECT nullif(partdefid, 0) FROM pg_partitioned_table WHERE partrelid = relation);
END
$$;
COMMENT ON FUNCTION idgen_default_partition(pg_catalog.regclass) IS 'internal: the default partition of a table, or NULL';

CREATE FUNCTION idgen_require_movable(relation pg_catalog.regclass, sources pg_catalog.regclass[]) RETURNS void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	refusal CONSTANT text := format('cannot move rows out of the default partition of %s', relation);
	culprit text;
BEGIN
	PERFORM @extschema@.idgen_require_read_committed('move rows out of a default partition'::text);

	-- Deleting a row would delete or orphan the rows that refer to it.
	culprit := (SELECT min(referring::text) FROM unnest(sources) AS source, @extschema@.idgen_referring_tables(source) AS referring);
	IF culprit IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = refusal,
			DETAIL = format('It holds rows that belong in a new partition, and a foreign key of %s refers to them.', culprit),
			HINT = 'Begin at a later time, for which it holds no rows. Or, in one transaction, drop the foreign key, create the partitions and add it again.';
	END IF;

	culprit := (
		SELECT min(pubname::text) FROM pg_publication JOIN pg_publication_tables USING (pubname)
		WHERE pubinsert <> pubdelete AND format('%I.%I', schemaname, tablename) IN (
			SELECT pg_partition_ancestors(source)::text FROM unnest(sources) AS source));
	IF culprit IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = refusal,
			DETAIL = format('A move is a delete and an insert, and publication %I sends only one of the two.', culprit),
			HINT = 'Begin at a later time, for which it holds no rows, or publish both inserts and deletes.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_require_movable(pg_catalog.regclass, pg_catalog.regclass[]) IS
	'internal: refuses to move rows out of these partitions if that could lose data';

-- The triggers behind foreign keys and unique constraints stay on. PostgreSQL 14 marks a
-- partition's copy of a user's trigger as internal too, and lets only a superuser disable it.
CREATE FUNCTION idgen_run_without_triggers(relation pg_catalog.regclass, event pg_catalog.text, statement pg_catalog.text)
	RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	event_bit CONSTANT integer := CASE event WHEN 'INSERT' THEN 4 WHEN 'DELETE' THEN 8 END;
	trigger record;
	afterwards text[] := '{}';
	command text;
BEGIN
	FOR trigger IN
		SELECT tgname, tgenabled, tgisinternal FROM pg_trigger
		WHERE tgrelid = relation AND tgenabled <> 'D' AND tgtype & event_bit <> 0
			AND NOT EXISTS (SELECT FROM pg_constraint WHERE oid = tgconstraint AND contype <> 't')
	LOOP
		IF trigger.tgisinternal AND NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
			RAISE insufficient_privilege USING
				MESSAGE = format('cannot move rows without firing trigger %I', trigger.tgname),
				DETAIL = 'In this version of PostgreSQL, only a superuser can disable a trigger on a partition.',
				HINT = 'Have a superuser create the partitions.';
		END IF;
		EXECUTE format('ALTER TABLE %s DISABLE TRIGGER %I', relation, trigger.tgname);
		afterwards := afterwards || format('ALTER TABLE %s ENABLE %s TRIGGER %I', relation,
			CASE trigger.tgenabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, trigger.tgname);
	END LOOP;

	PERFORM @extschema@.idgen_run_on_rows(relation, statement);

	FOREACH command IN ARRAY afterwards LOOP
		EXECUTE command;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_run_without_triggers(pg_catalog.regclass, pg_catalog.text, pg_catalog.text) IS
	'internal: runs an INSERT or DELETE on a partition as its owner, with its triggers disabled';

CREATE FUNCTION idgen_column_list(relation pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
	WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
$$;
COMMENT ON FUNCTION idgen_column_list(pg_catalog.regclass) IS 'internal: the columns of a table that an INSERT can name';

-- The partitions may have different owners. The grant shows the rows to nobody else, since
-- the table is dropped before the transaction ends.
CREATE FUNCTION idgen_create_holding_table(relation pg_catalog.regclass) RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	holding text;
	persistence text;
	generated name;
BEGIN
	SELECT format('%s.%I', relnamespace::regnamespace, @extschema@.idgen_free_name(relation, '_moving'::text)),
		CASE relpersistence WHEN 't' THEN 'TEMP' ELSE 'UNLOGGED' END
	INTO holding, persistence FROM pg_class WHERE oid = relation;

	EXECUTE format('CREATE %s TABLE %s (LIKE %s)', persistence, holding, relation);
	FOR generated IN SELECT attname FROM pg_attribute WHERE attrelid = relation AND attgenerated <> '' AND NOT attisdropped LOOP
		EXECUTE format('ALTER TABLE %s DROP COLUMN %I', holding, generated);
	END LOOP;
	EXECUTE format('GRANT SELECT, INSERT ON %s TO PUBLIC', holding);
	RETURN holding::regclass;
END
$$;
COMMENT ON FUNCTION idgen_create_holding_table(pg_catalog.regclass) IS 'internal: an empty table for rows of a table that are moving';

CREATE FUNCTION idgen_take_default_rows(key idgen_partition_key, ids pg_catalog.numrange) RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	default_partition CONSTANT regclass := @extschema@.idgen_default_partition(key.relation);
	sources regclass[];
	source regclass;
	holding regclass;
BEGIN
	-- The default partition may be partitioned in its turn.
	EXECUTE format('LOCK TABLE %s IN ACCESS EXCLUSIVE MODE', default_partition);
	sources := ARRAY(
		SELECT relid FROM pg_partition_tree(default_partition) WHERE (SELECT relkind FROM pg_class WHERE oid = relid) = 'r');
	PERFORM @extschema@.idgen_require_movable(key.relation, sources);

	holding := @extschema@.idgen_create_holding_table(key.relation);
	FOREACH source IN ARRAY sources LOOP
		PERFORM @extschema@.idgen_run_without_triggers(source, 'DELETE'::text,
			format('WITH taken AS (DELETE FROM %s WHERE %s RETURNING %s) INSERT INTO %s (%3$s) TABLE taken', source,
				concat_ws(' AND ',
					@extschema@.idgen_key_condition(key, '>='::text, lower(ids)),
					@extschema@.idgen_key_condition(key, '<'::text, upper(ids))),
				@extschema@.idgen_column_list(key.relation), holding));
	END LOOP;
	RETURN holding;
END
$$;
COMMENT ON FUNCTION idgen_take_default_rows(idgen_partition_key, pg_catalog.numrange) IS
	'internal: moves a range of rows from the default partition to a holding table, which it returns';

-- A check that was deferred would keep us from enabling the triggers again.
CREATE FUNCTION idgen_return_held_rows(holding pg_catalog.regclass, partition pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	deferrable_keys text;
	deferred_keys text;
BEGIN
	SELECT string_agg(name, ', '), string_agg(name, ', ') FILTER (WHERE condeferred) INTO deferrable_keys, deferred_keys
	FROM pg_constraint, format('%s.%I', connamespace::regnamespace, conname) AS name
	WHERE conrelid = partition AND contype = 'f' AND condeferrable;

	IF deferrable_keys IS NOT NULL THEN
		EXECUTE format('SET CONSTRAINTS %s IMMEDIATE', deferrable_keys);
	END IF;
	PERFORM @extschema@.idgen_run_without_triggers(partition, 'INSERT'::text,
		format('INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %2$s FROM %s',
			partition, @extschema@.idgen_column_list(partition), holding));
	IF deferred_keys IS NOT NULL THEN
		EXECUTE format('SET CONSTRAINTS %s DEFERRED', deferred_keys);
	END IF;
	EXECUTE format('DROP TABLE %s', holding);
END
$$;
COMMENT ON FUNCTION idgen_return_held_rows(pg_catalog.regclass, pg_catalog.regclass) IS
	'internal: moves the rows of a holding table to a partition, and drops the holding table';

-- sql/partitions/spans.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Between spans of time and ranges of a partition key.

CREATE FUNCTION idgen_first_id(key idgen_partition_key, generated_at pg_catalog.timestamptz) RETURNS numeric
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN CASE key.kind
		WHEN 'snowflake' THEN @extschema@.snowflake_min(generated_at, key.layout)
		WHEN 'flake' THEN @extschema@.flake_min(generated_at)::numeric
		WHEN 'uuid_v7' THEN @extschema@.uuid_v7_min(generated_at)::@extschema@.flake::numeric
	END;
END
$$;
COMMENT ON FUNCTION idgen_first_id(idgen_partition_key, pg_catalog.timestamptz) IS
	'internal: the first ID of the tick that holds a time, or of the nearest tick';

-- A bound within a tick is rounded outward, so that retention never drops a row early.
CREATE FUNCTION idgen_span(
	key idgen_partition_key, ids pg_catalog.numrange, OUT since pg_catalog.timestamptz, OUT until pg_catalog.timestamptz)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	since := CASE WHEN lower_inf(ids) OR lower(ids) < 0 THEN '-infinity'
		ELSE coalesce(@extschema@.idgen_id_time(lower(ids), key.kind, key.layout), 'infinity') END;

	until := CASE WHEN upper(ids) < 0 THEN key.starts_at ELSE @extschema@.idgen_id_time(upper(ids), key.kind, key.layout) END;
	IF upper(ids) > @extschema@.idgen_first_id(key, until) THEN
		until := CASE key.kind
			WHEN 'snowflake' THEN @extschema@.idgen_id_time(@extschema@.snowflake_max(until, key.layout) + 1::numeric, key.kind, key.layout)
			ELSE until + interval '1 ms'
		END;
	END IF;
	until := coalesce(until, 'infinity');
END
$$;
COMMENT ON FUNCTION idgen_span(idgen_partition_key, pg_catalog.numrange) IS 'internal: the time in which a range of IDs is made';

-- Other tools bound a millisecond of UUIDs with zeros, a little below its first UUID of
-- version 7. What lies between the two needs no partition.
CREATE FUNCTION idgen_missing_ranges(key idgen_partition_key, wanted pg_catalog.numrange, taken pg_catalog.nummultirange)
	RETURNS SETOF pg_catalog.numrange
	LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT ids FROM unnest(multirange(wanted) - coalesce(taken, '{}')) AS ids
	WHERE (upper(ids) <= @extschema@.idgen_first_id(key, @extschema@.idgen_id_time(lower(ids), key.kind, key.layout))) IS NOT TRUE;
END
$$;
COMMENT ON FUNCTION idgen_missing_ranges(idgen_partition_key, pg_catalog.numrange, pg_catalog.nummultirange) IS
	'internal: the parts of a range of IDs that no partition takes';

-- The cast leaves a domain behind, so that no operator that was made for the domain applies.
CREATE FUNCTION idgen_key_condition(key idgen_partition_key, operator pg_catalog.text, id numeric) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('%I::%s OPERATOR(%s.%s) %L::%2$s',
		key.column_name, key.key_type, typnamespace::regnamespace, operator, @extschema@.idgen_id_text(id, key.key_type))
	FROM pg_type WHERE oid = key.key_type
$$;
COMMENT ON FUNCTION idgen_key_condition(idgen_partition_key, pg_catalog.text, numeric) IS
	'internal: SQL that compares a partition key with an ID';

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

-- sql/convert/access.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- How a conversion gets at rows. Even planning a query runs functions that the table's
-- owner chose, in indexes and constraints, so they must not get the caller's rights.

CREATE FUNCTION idgen_convert_query_as_owner(relation pg_catalog.regclass, query pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_convert_query_as_owner' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION idgen_convert_query_as_owner(pg_catalog.regclass, pg_catalog.text) IS
	'internal: runs a query for one bigint on all committed rows of a table, as its owner, whose rights the caller must have';

CREATE FUNCTION idgen_convert_run_as_owner(relation pg_catalog.regclass, statement pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_convert_run_as_owner' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION idgen_convert_run_as_owner(pg_catalog.regclass, pg_catalog.text) IS
	'internal: runs a statement on all rows of a table, as its owner, whose rights the caller must have, and counts them';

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
	RETURN @extschema@.idgen_convert_query_as_owner(relation, query);
EXCEPTION WHEN insufficient_privilege THEN
	RAISE insufficient_privilege USING
		MESSAGE = SQLERRM,
		DETAIL = format('The keys of %s are read with the rights of its owner.', relation),
		HINT = 'Grant that role USAGE on the schema and SELECT on the table.';
END
$$;
COMMENT ON FUNCTION idgen_convert_largest_key(pg_catalog.regclass, pg_catalog.name, bigint, bigint) IS
	'internal: the largest committed key between two bounds';

-- sql/convert/blockers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What stands in the way of both kinds of conversion. Each function returns a row
-- for each cause, so that one error can name them all.

CREATE FUNCTION idgen_convert_not_owned(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '42501', format('must be owner of table %s', relation),
		format('Column %I of %s has to become a bigint.', column_name, relation),
		format('Convert as a role that is also a member of %s.', relowner::regrole)
	FROM unnest(columns) JOIN pg_class ON oid = relation
	WHERE is_narrow AND NOT (pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'USAGE'))
$$;
COMMENT ON FUNCTION idgen_convert_not_owned(idgen_convert_column[]) IS
	'internal: blocker: a table to widen has another owner';

CREATE FUNCTION idgen_convert_odd_types(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL,
		format('Column %I of %s is of type %s, whose rules a plain bigint would lose.', column_name, relation, type),
		'Change it to bigint, or to a domain over bigint.'
	FROM unnest(columns)
	WHERE is_narrow AND NOT is_inherited AND type NOT IN ('smallint'::regtype, 'integer'::regtype)
$$;
COMMENT ON FUNCTION idgen_convert_odd_types(idgen_convert_column[]) IS
	'internal: blocker: a column to widen is not a plain integer';

-- A column of a partition key, or of an expression in it, is recorded as internal to its table.
CREATE FUNCTION idgen_convert_partition_keys(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL,
		format('Column %I of %s is part of the partition key, whose type PostgreSQL cannot change.', column_name, relation),
		'Copy the rows to a table in which that column is a bigint.'
	FROM unnest(columns)
	WHERE is_narrow AND EXISTS (
		SELECT FROM pg_depend
		WHERE (classid, objid, objsubid) = ('pg_class'::regclass, relation, attnum)
			AND (refclassid, refobjid, deptype) = (classid, objid, 'i'))
$$;
COMMENT ON FUNCTION idgen_convert_partition_keys(idgen_convert_column[]) IS
	'internal: blocker: a column to widen is part of a partition key';

CREATE FUNCTION idgen_convert_odd_tables(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Table %s takes its columns from type %s.', oid::regclass, reloftype::regtype),
		format('Run ALTER TABLE %s NOT OF.', oid::regclass)
	FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND reloftype <> 0
	UNION ALL
	SELECT '0A000', NULL, format('Table %s is a temporary table of another connection.', oid::regclass), 'End that connection.'
	FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND pg_is_other_temp_schema(relnamespace)
$$;
COMMENT ON FUNCTION idgen_convert_odd_tables(idgen_convert_column[]) IS
	'internal: blocker: a table to widen is typed, or out of reach';

CREATE FUNCTION idgen_convert_two_parents(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (root, member, column_name) AS (
		SELECT relation, relation, column_name FROM unnest(columns) WHERE is_narrow AND NOT is_inherited
		UNION
		SELECT root, inhrelid::regclass, column_name FROM family JOIN pg_inherits ON inhparent = member
	)
	SELECT '0A000', NULL,
		format('Table %s inherits column %I from both %s.', member, column_name, string_agg(root::text, ' and ' ORDER BY root::text)),
		'Remove one parent with ALTER TABLE ... NO INHERIT, and add it again once its column is a bigint too.'
	FROM family GROUP BY member, column_name HAVING count(*) > 1
$$;
COMMENT ON FUNCTION idgen_convert_two_parents(idgen_convert_column[]) IS
	'internal: blocker: a column to widen is inherited from unrelated tables';

-- From PostgreSQL 18, a NOT NULL constraint has a name, and ALTER COLUMN TYPE gives the parent's to its children.
CREATE FUNCTION idgen_convert_own_not_null(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL,
		format('The NOT NULL constraint on column %I has one name in %s and another in its parent.', column_name, relation),
		format('Run: ALTER TABLE %s NO INHERIT %s; ALTER TABLE %1$s RENAME CONSTRAINT %3$I TO %4$I; ALTER TABLE %1$s INHERIT %2$s;',
			relation, inhparent::regclass, own.conname, inherited.conname)
	FROM unnest(columns) AS child JOIN pg_inherits ON inhrelid = relation
		JOIN pg_attribute AS parent ON (attrelid, attname) = (inhparent, column_name)
		JOIN pg_constraint AS own ON (own.conrelid, own.contype, own.conkey) = (relation, 'n', ARRAY[child.attnum])
		JOIN pg_constraint AS inherited ON (inherited.conrelid, inherited.contype, inherited.conkey) = (inhparent, 'n', ARRAY[parent.attnum])
	WHERE is_narrow AND own.conislocal AND own.coninhcount > 0 AND own.conname <> inherited.conname
$$;
COMMENT ON FUNCTION idgen_convert_own_not_null(idgen_convert_column[]) IS
	'internal: blocker: a child has a NOT NULL constraint of its own, which ALTER COLUMN TYPE cannot rebuild';

CREATE FUNCTION idgen_convert_stored_rows(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (source, type, relation, attnum) AS (
		SELECT oid::regclass, reltype, 0::oid, 0 FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns))
		UNION
		-- An array, domain or range over the type, or a relation with a column of it.
		SELECT source, coalesce(reltype, objid), CASE WHEN relkind IN ('r', 'p', 'm', 'i', 'I') THEN objid ELSE 0 END, objsubid
		FROM holders JOIN pg_depend ON (refclassid, refobjid) = ('pg_type'::regclass, type)
			LEFT JOIN pg_class ON (classid, objid) = ('pg_class'::regclass, pg_class.oid)
		WHERE classid = 'pg_type'::regclass OR objsubid > 0
	)
	SELECT DISTINCT '0A000', NULL,
		format('Whole rows of %s are stored in %s.', source, pg_describe_object('pg_class'::regclass, relation, attnum)),
		'Change that column to another type, such as jsonb.'
	FROM holders WHERE relation <> 0
$$;
COMMENT ON FUNCTION idgen_convert_stored_rows(idgen_convert_column[]) IS
	'internal: blocker: the row type of a table to widen is the type of a column elsewhere';

CREATE FUNCTION idgen_convert_not_carried(columns idgen_convert_column[], online boolean) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH stuck AS (
		-- A generated column depends through its expression or, on PostgreSQL 14, by itself.
		SELECT coalesce((SELECT pg_describe_object('pg_class'::regclass, adrelid, adnum) FROM pg_attrdef WHERE (tableoid, oid) = (catalog, object)),
			pg_describe_object(catalog, object, part)) AS description
		FROM @extschema@.idgen_convert_dependents(columns)
		WHERE CASE catalog
			WHEN 'pg_class'::regclass THEN (
				SELECT relkind NOT IN ('v', 'i', 'I', 'S') OR pg_is_other_temp_schema(relnamespace) FROM pg_class WHERE oid = object)
			WHEN 'pg_attrdef'::regclass THEN (
				SELECT attgenerated <> '' FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE oid = object)
			ELSE catalog <> ALL ('{pg_constraint, pg_trigger, pg_policy, pg_statistic_ext, pg_publication_rel}'::regclass[]) END
		UNION ALL
		SELECT pg_describe_object('pg_class'::regclass, view, 0)
		FROM @extschema@.idgen_convert_views(columns)
		WHERE EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, view, 'e'))
			OR EXISTS (SELECT FROM pg_seclabel WHERE (classoid, objoid) = ('pg_class'::regclass, view))
		UNION ALL
		-- ALTER COLUMN TYPE cannot rebuild a foreign key straight to a partition, or one whose index merely includes the column.
		SELECT pg_describe_object('pg_constraint'::regclass, oid, 0)
		FROM @extschema@.idgen_convert_foreign_keys(columns)
		WHERE NOT online AND conindid IN (SELECT indexrelid FROM @extschema@.idgen_convert_indexes(columns))
			AND (pg_partition_root(confrelid) <> confrelid
				OR NOT confkey && ARRAY(SELECT attnum FROM unnest(columns) WHERE relation = confrelid AND is_narrow))
	)
	SELECT '2BP01', NULL,
		format('These depend on a column that has to become a bigint, and cannot be carried across: %s.',
			string_agg(DISTINCT description COLLATE "C", ', ' ORDER BY description COLLATE "C")),
		'Save their definitions and grants with pg_dump --schema-only, drop them, convert, and restore them.'
	FROM stuck HAVING count(*) > 0
$$;
COMMENT ON FUNCTION idgen_convert_not_carried(idgen_convert_column[], boolean) IS
	'internal: blocker: objects that depend on a column to widen, and that a conversion cannot create again as they were';

CREATE FUNCTION idgen_convert_no_right_to_carry(columns idgen_convert_column[], online boolean)
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '42501', NULL, format('You lack the right to drop %s and create it again.', description),
		'Convert as a superuser, or as a role that could create it for its owner and repeat its grants.'
	FROM @extschema@.idgen_convert_carried(columns, online) JOIN pg_class ON oid = relation
	WHERE NOT (pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'USAGE') AND CASE catalog
		WHEN 'pg_class'::regclass THEN @extschema@.idgen_convert_may_create(relnamespace, relowner) AND NOT EXISTS (
			SELECT FROM pg_attribute, aclexplode(relacl || attacl)
			WHERE attrelid = relation AND NOT @extschema@.idgen_convert_may_become(grantor))
		WHEN 'pg_trigger'::regclass THEN (SELECT has_function_privilege(tgfoid, 'EXECUTE') FROM pg_trigger WHERE oid = object)
		WHEN 'pg_statistic_ext'::regclass THEN (
			SELECT @extschema@.idgen_convert_may_create(stxnamespace, stxowner) FROM pg_statistic_ext WHERE oid = object)
		WHEN 'pg_publication_rel'::regclass THEN (
			SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication
			WHERE oid = (SELECT prpubid FROM pg_publication_rel WHERE oid = object))
		ELSE true END)
	ORDER BY n
$$;
COMMENT ON FUNCTION idgen_convert_no_right_to_carry(idgen_convert_column[], boolean) IS
	'internal: blocker: the caller may not replace an object that has to be carried across';

CREATE FUNCTION idgen_convert_identity_in_use(key pg_catalog.pg_attribute) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH sequence AS (
		SELECT * FROM pg_class WHERE oid = @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname) AND key.attidentity <> ''
	)
	SELECT '2BP01', NULL,
		format('These use sequence %s, which belongs to the identity: %s.', oid::regclass,
			string_agg(pg_describe_object(classid, objid, objsubid), ', ' ORDER BY objid)),
		'Convert or drop those first.'
	FROM sequence JOIN pg_depend ON (refclassid, refobjid, deptype) = ('pg_class'::regclass, oid, 'n')
	GROUP BY oid
	UNION ALL
	SELECT '42501', NULL, format('You lack the right to replace sequence %s.', oid::regclass),
		format('Grant CREATE on schema %s to %s.', relnamespace::regnamespace, relowner::regrole)
	FROM sequence WHERE NOT @extschema@.idgen_convert_may_create(relnamespace, relowner)
$$;
COMMENT ON FUNCTION idgen_convert_identity_in_use(pg_catalog.pg_attribute) IS
	'internal: blocker: the sequence of an identity cannot be replaced';

CREATE FUNCTION idgen_convert_unfit_layout(layout snowflake_layout) RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	detail text;
BEGIN
	PERFORM @extschema@.snowflake_make(clock_timestamp(), coalesce((@extschema@.idgen_worker(layout)).worker, 0),
		0, current_setting('idgen.datacenter_id')::integer, layout);
EXCEPTION WHEN numeric_value_out_of_range THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN NEXT (SQLSTATE, SQLERRM, detail, 'Use another layout, or change idgen.worker_id or idgen.datacenter_id.'::text);
END
$$;
COMMENT ON FUNCTION idgen_convert_unfit_layout(snowflake_layout) IS
	'internal: blocker: this server cannot make IDs of the layout';

CREATE FUNCTION idgen_convert_collisions(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '55000', format('existing keys of %s could collide with new IDs', key.attrelid::regclass),
		format('Column %I holds %s, which layout "%s" has yet to reach.', key.attname, largest, layout),
		'Use a layout with an earlier epoch, or the one that made these keys; idgen_inspect() may tell which.'
	FROM @extschema@.snowflake_min(clock_timestamp(), layout) AS first_id,
		coalesce(CASE WHEN @extschema@.idgen_type_holds(key.atttypid, key.atttypmod, first_id) THEN @extschema@.idgen_convert_largest_key(
			key.attrelid::regclass, key.attname, first_id, @extschema@.snowflake_max('infinity'::timestamptz, layout)) END) AS largest
	WHERE largest IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_collisions(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: blocker: the column holds a key that the layout could make again';

CREATE FUNCTION idgen_convert_other_conversions(key pg_catalog.pg_attribute, columns idgen_convert_column[], online boolean)
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT '55000', NULL, format('Table %s is in an unfinished online conversion of %s.', relation, conversion),
		'Finish it with snowflake_convert_online(), or remove it with snowflake_convert_cancel(), under those names.'
	FROM @extschema@.idgen_convert_twins()
	WHERE CASE WHEN conversion = @extschema@.idgen_convert_label(key) THEN NOT online AND @extschema@.idgen_convert_may_take_part(relation, columns)
		ELSE relation = ANY (@extschema@.idgen_convert_narrow_tables(columns)) END
$$;
COMMENT ON FUNCTION idgen_convert_other_conversions(pg_catalog.pg_attribute, idgen_convert_column[], boolean) IS
	'internal: blocker: another conversion is under way in one of the tables';

CREATE FUNCTION idgen_convert_catalog_blockers(key pg_catalog.pg_attribute, columns idgen_convert_column[], online boolean)
	RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT @extschema@.idgen_convert_not_owned(columns)
		UNION ALL SELECT @extschema@.idgen_convert_odd_types(columns)
		UNION ALL SELECT @extschema@.idgen_convert_partition_keys(columns)
		UNION ALL SELECT @extschema@.idgen_convert_not_carried(columns, online)
		UNION ALL SELECT @extschema@.idgen_convert_identity_in_use(key)
		UNION ALL SELECT @extschema@.idgen_convert_odd_tables(columns)
		UNION ALL SELECT @extschema@.idgen_convert_two_parents(columns)
		UNION ALL SELECT @extschema@.idgen_convert_own_not_null(columns) WHERE NOT online
		UNION ALL SELECT @extschema@.idgen_convert_stored_rows(columns)
		UNION ALL SELECT @extschema@.idgen_convert_no_right_to_carry(columns, online)
		UNION ALL SELECT @extschema@.idgen_convert_other_conversions(key, columns, online)
		UNION ALL SELECT @extschema@.idgen_convert_citus_limits(key, columns, online)
		UNION ALL SELECT unnest(@extschema@.idgen_convert_online_blockers(key, columns)) WHERE online)
$$;
COMMENT ON FUNCTION idgen_convert_catalog_blockers(pg_catalog.pg_attribute, idgen_convert_column[], boolean) IS
	'internal: the blockers that the catalogs show, which are quick enough to look for under a lock';

CREATE FUNCTION idgen_convert_blockers(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout, online boolean)
	RETURNS idgen_convert_blocker[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_catalog_blockers(key, columns, online) || ARRAY(
		SELECT @extschema@.idgen_convert_unfit_layout(layout)
		UNION ALL SELECT @extschema@.idgen_convert_collisions(key, layout)
		UNION ALL SELECT @extschema@.idgen_convert_failing_expressions(columns, layout, online)
		UNION ALL SELECT @extschema@.idgen_convert_failing_definitions(columns))
$$;
COMMENT ON FUNCTION idgen_convert_blockers(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout, boolean) IS
	'internal: all that stands in the way of a conversion';

-- Causes with the same remedy stand together, and the first gives the error its code.
CREATE FUNCTION idgen_convert_refuse(key pg_catalog.pg_attribute, blockers idgen_convert_blocker[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	blockers := ARRAY(
		SELECT (code, message, cause, remedy)::@extschema@.idgen_convert_blocker
		FROM unnest(blockers) WITH ORDINALITY
		ORDER BY min(ordinality) OVER (PARTITION BY code, remedy), cause COLLATE "C");
	IF cardinality(blockers) > 0 THEN
		RAISE USING
			ERRCODE = (blockers[1]).code,
			MESSAGE = coalesce((blockers[1]).message, format('cannot convert column %I of %s', key.attname, key.attrelid::regclass)),
			DETAIL = (
				SELECT string_agg(concat(CASE WHEN cardinality(blockers) > 1 THEN ordinality || '. ' END,
					CASE WHEN ordinality > 1 THEN upper(left(message, 1)) || substr(message, 2) || '. ' END, cause), E'\n' ORDER BY ordinality)
				FROM unnest(blockers) WITH ORDINALITY),
			HINT = (
				SELECT string_agg(concat(CASE WHEN cardinality(blockers) > 1 THEN numbers || '. ' END, remedy), E'\n' ORDER BY first)
				FROM (
					SELECT remedy, min(ordinality) AS first, string_agg(ordinality::text, ', ' ORDER BY ordinality) AS numbers
					FROM unnest(blockers) WITH ORDINALITY GROUP BY remedy) AS remedies);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_refuse(pg_catalog.pg_attribute, idgen_convert_blocker[]) IS
	'internal: one error that names every blocker and its remedy, if there are any';

-- sql/convert/citus.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Tables that Citus manages, on which it allows only some DDL.

CREATE FUNCTION idgen_convert_citus_tables() RETURNS TABLE (relation pg_catalog.regclass, distribution_column pg_catalog.name)
	LANGUAGE plpgsql STABLE ROWS 10 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF @extschema@.idgen_has_citus() THEN
		RETURN QUERY
		SELECT logicalrelid, CASE WHEN partkey IS NOT NULL THEN column_to_column_name(logicalrelid, partkey)::name END
		FROM pg_dist_partition;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_citus_tables() IS
	'internal: the distributed, reference and local tables of Citus; no rows without it';

-- A sequence stays distributed after undistribute_table().
CREATE FUNCTION idgen_convert_is_in_citus(relation pg_catalog.regclass, sequence pg_catalog.regclass) RETURNS boolean
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT @extschema@.idgen_has_citus() THEN
		RETURN false;
	END IF;
	RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = relation)
		OR EXISTS (SELECT FROM pg_dist_object WHERE (classid, objid) = ('pg_class'::regclass, sequence));
END
$$;
COMMENT ON FUNCTION idgen_convert_is_in_citus(pg_catalog.regclass, pg_catalog.regclass) IS
	'internal: whether Citus manages a table or its sequence';

-- Citus reaches shards through one connection for each role, and refuses DDL on a shard that was read through two.
CREATE FUNCTION idgen_convert_is_others_in_citus(table_oid pg_catalog.regclass) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM @extschema@.idgen_convert_citus_tables() JOIN pg_class ON oid = relation
		WHERE relation = table_oid AND pg_get_userbyid(relowner) <> current_user)
$$;
COMMENT ON FUNCTION idgen_convert_is_others_in_citus(pg_catalog.regclass) IS
	'internal: whether a table is one of Citus and has another owner, as whom it must then not be read';

CREATE FUNCTION idgen_convert_citus_limits(key pg_catalog.pg_attribute, columns idgen_convert_column[], online boolean)
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format(cause, column_name, relation), remedy
	FROM unnest(columns) JOIN @extschema@.idgen_convert_citus_tables() USING (relation)
		JOIN pg_attribute USING (attnum),
		LATERAL (SELECT (relation, attnum) = (key.attrelid, key.attnum)) AS which (is_key),
		LATERAL (VALUES
			(column_name = distribution_column AND (is_key OR is_narrow),
				'Citus cannot change column %I, by which %s is distributed.',
				'Call undistribute_table(), convert, and distribute the table again.'),
			(attidentity <> '' AND (is_key OR is_narrow),
				'Citus cannot change the identity in column %I of %s.',
				'Copy the rows to a new table in which that column is a plain bigint, with snowflake_generate() as the key''s default.'),
			(is_narrow AND attidentity = '' AND @extschema@.idgen_convert_sequence(relation, column_name) IS NOT NULL,
				'Citus cannot widen column %I of %s, which owns a sequence.',
				'Call undistribute_table(), convert, and distribute the table again.'),
			(is_narrow AND online,
				'Column %I of %s cannot be widened online, since Citus keeps the rows in shards.',
				'Use snowflake_convert().')) AS limits (applies, cause, remedy)
	WHERE attrelid = relation AND NOT is_inherited AND applies
$$;
COMMENT ON FUNCTION idgen_convert_citus_limits(pg_catalog.pg_attribute, idgen_convert_column[], boolean) IS
	'internal: blocker: Citus would refuse a step';

-- Citus changes a view, a function or a reference table only in a transaction that uses one connection to each node.
CREATE FUNCTION idgen_convert_citus_setting(columns idgen_convert_column[]) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'SET LOCAL citus.multi_shard_modify_mode = sequential;'
	FROM unnest(columns) JOIN @extschema@.idgen_convert_citus_tables() USING (relation)
	WHERE is_narrow LIMIT 1
$$;
COMMENT ON FUNCTION idgen_convert_citus_setting(idgen_convert_column[]) IS
	'internal: the statement that must come first if a table to widen is one of Citus, or NULL';

-- sql/convert/columns.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The key to convert, and the columns that will hold its IDs.

CREATE FUNCTION idgen_convert_check_table(relation pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	owner CONSTANT oid := (SELECT relowner FROM pg_class WHERE oid = relation AND relkind IN ('r', 'p'));
BEGIN
	IF owner IS NULL THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not a table', relation),
			HINT = 'Pass the table that has the serial or identity column.';
	ELSIF NOT pg_has_role(owner, 'USAGE') THEN
		RAISE insufficient_privilege USING
			MESSAGE = format('must be owner of table %s', relation),
			HINT = format('Convert as a member of %s.', owner::regrole);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_check_table(pg_catalog.regclass) IS
	'internal: an error unless the relation is a table that the caller owns';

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

CREATE FUNCTION idgen_convert_is_done(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS boolean
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	relation CONSTANT regclass := key.attrelid;
	old record;
BEGIN
	SELECT pg_get_expr(adbin, adrelid) AS expression, call.layout INTO old
	FROM pg_attrdef, @extschema@.idgen_read_default(adbin) AS call
	WHERE (adrelid, adnum) = (key.attrelid, key.attnum);

	IF old.layout OPERATOR(@extschema@.=) layout THEN
		RETURN true;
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
	RETURN false;
END
$$;
COMMENT ON FUNCTION idgen_convert_is_done(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: true if the key has IDs of that layout, false if it is serial or an identity, else an error';

CREATE FUNCTION idgen_convert_linked(key pg_catalog.pg_attribute) RETURNS idgen_convert_column[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE linked AS (
		SELECT key.attrelid, key.attnum, key.attname
		UNION
		SELECT next.*
		FROM linked, LATERAL (
			SELECT attrelid, attnum, attname
			FROM @extschema@.idgen_referring_columns(linked.attrelid::regclass, linked.attnum) AS referring
				JOIN pg_attribute USING (attnum)
			WHERE attrelid = referring.relation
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
	SELECT array_agg(
		(attrelid, attnum, linked.attname, atttypid, attinhcount > 0,
			NOT @extschema@.idgen_type_holds(atttypid, atttypmod, 9223372036854775807))::@extschema@.idgen_convert_column
		ORDER BY attinhcount > 0, attrelid <> key.attrelid, attrelid::regclass::text, attnum)
	FROM linked JOIN pg_attribute USING (attrelid, attnum)
$$;
COMMENT ON FUNCTION idgen_convert_linked(pg_catalog.pg_attribute) IS
	'internal: a key and all columns that refer to it, with parents before their children';

CREATE FUNCTION idgen_convert_narrow_tables(columns idgen_convert_column[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT relation FROM unnest(columns) WITH ORDINALITY WHERE is_narrow GROUP BY relation ORDER BY min(ordinality))
$$;
COMMENT ON FUNCTION idgen_convert_narrow_tables(idgen_convert_column[]) IS
	'internal: the tables that have a column to widen, in the same order';

CREATE FUNCTION idgen_convert_sequence(relation pg_catalog.regclass, column_name pg_catalog.name) RETURNS pg_catalog.regclass
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_get_serial_sequence(relation::text, column_name)::regclass
$$;
COMMENT ON FUNCTION idgen_convert_sequence(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the sequence that a column owns, or NULL';

-- sql/convert/convert.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- snowflake_convert(): from a serial or identity key to Snowflake IDs, in one transaction.
--
-- It checks, plans, and only then runs what it planned, so a dry run shows just
-- what the real one would do. All of it is DDL with the caller's rights.

-- Under an older snapshot than the locks, a view could come back as it once was.
CREATE FUNCTION idgen_convert_old_snapshot(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '25000', NULL,
		format('At isolation level %s, recent changes to the objects to carry across would be missed.', upper(level)),
		'Convert in a transaction that starts with BEGIN ISOLATION LEVEL READ COMMITTED.'
	FROM current_setting('transaction_isolation') AS level
	WHERE level NOT LIKE 'read %' AND EXISTS (SELECT FROM @extschema@.idgen_convert_carried(columns, false))
$$;
COMMENT ON FUNCTION idgen_convert_old_snapshot(idgen_convert_column[]) IS
	'internal: blocker: the transaction cannot see the catalogs as they are now';

CREATE FUNCTION snowflake_convert(
	relation pg_catalog.regclass, column_name pg_catalog.name,
	layout snowflake_layout DEFAULT 'default', dry_run boolean DEFAULT true)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
	columns @extschema@.idgen_convert_column[];
BEGIN
	IF num_nulls(relation, column_name, layout, dry_run) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_convert() must not be null',
			HINT = 'Leave out "layout" or "dry_run" to get its default.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_table(relation);
	key := @extschema@.idgen_convert_key(relation, column_name);

	-- No key may arrive between the check and the new default.
	IF NOT dry_run AND NOT @extschema@.idgen_convert_is_done(key, layout) THEN
		PERFORM @extschema@.idgen_convert_lock(@extschema@.idgen_convert_to_lock(key, @extschema@.idgen_convert_linked(key)), false);
		key := @extschema@.idgen_convert_key(relation, column_name);
	END IF;
	IF @extschema@.idgen_convert_is_done(key, layout) THEN
		RAISE NOTICE 'column % of % already has Snowflake IDs of that layout, skipping', quote_ident(key.attname), relation;
		RETURN;
	END IF;

	columns := @extschema@.idgen_convert_linked(key);
	EXECUTE coalesce(@extschema@.idgen_convert_citus_setting(columns), '');
	PERFORM @extschema@.idgen_convert_refuse(key,
		@extschema@.idgen_convert_blockers(key, columns, layout, false) || ARRAY(SELECT @extschema@.idgen_convert_old_snapshot(columns)));
	PERFORM @extschema@.idgen_convert_warn(columns, layout);

	FOR step, statement, rewrites, undo IN SELECT * FROM @extschema@.idgen_convert_steps(key, columns, layout) LOOP
		IF NOT dry_run THEN
			EXECUTE statement;
		END IF;
		RETURN NEXT;
	END LOOP;
	IF dry_run THEN
		RAISE NOTICE 'this was a dry run, and nothing has changed'
			USING HINT = 'Pass dry_run => false, or run these steps in one transaction.';
	END IF;
END
$$;
COMMENT ON FUNCTION snowflake_convert(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean) IS
	'moves a serial or identity key to Snowflake IDs, widening it and its foreign keys; only shows the steps unless dry_run is false';

-- sql/convert/dependents.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What depends on the columns to widen, and how it is carried across: dropped
-- before the change of type, and created again after it.

CREATE FUNCTION idgen_convert_views(columns idgen_convert_column[]) RETURNS TABLE (view pg_catalog.regclass, depth integer)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE used (relation, attnum, depth) AS (
		SELECT relation::oid, attnum, 0 FROM unnest(columns) WHERE is_narrow
		UNION
		SELECT ev_class, NULL, depth + 1
		FROM used, LATERAL (
			SELECT (SELECT ev_class FROM pg_rewrite WHERE oid = objid AND rulename = '_RETURN')
			FROM pg_depend
			WHERE (refclassid, refobjid, classid) = ('pg_class'::regclass, relation, 'pg_rewrite'::regclass)
				AND refobjsubid = coalesce(attnum, refobjsubid) OFFSET 0) AS above
		-- CREATE OR REPLACE can make views that use each other in a circle.
		WHERE ev_class <> relation AND depth < 200
	)
	SELECT relation::regclass, max(depth) FROM used WHERE depth > 0 GROUP BY relation
$$;
COMMENT ON FUNCTION idgen_convert_views(idgen_convert_column[]) IS
	'internal: the views that use a column to widen, and the views on those; each is deeper than all it uses';

-- A view is a row of its own. Its columns, defaults and query belong to it, and are left out.
CREATE FUNCTION idgen_convert_dependents(columns idgen_convert_column[])
	RETURNS TABLE (catalog pg_catalog.regclass, object pg_catalog.oid, part integer)
	LANGUAGE sql STABLE ROWS 20 SET search_path = pg_catalog, pg_temp
AS $$
	WITH views AS MATERIALIZED (
		SELECT pg_class.oid, reltype FROM @extschema@.idgen_convert_views(columns) JOIN pg_class ON pg_class.oid = view
	), replaced (catalog, object, part) AS (
		SELECT 'pg_class'::regclass, relation::oid, attnum FROM unnest(columns) WHERE is_narrow
		UNION ALL
		SELECT 'pg_class', oid, NULL FROM views
		UNION ALL
		SELECT 'pg_type', unnest(ARRAY[pg_type.oid, typarray]), NULL FROM views JOIN pg_type ON pg_type.oid = reltype
	)
	SELECT 'pg_class'::regclass, oid, 0 FROM views
	UNION
	SELECT classid, objid, objsubid
	FROM replaced, LATERAL (
		SELECT * FROM pg_depend
		WHERE (refclassid, refobjid) = (catalog, object) AND refobjsubid = coalesce(part, refobjsubid)
			AND deptype IN ('n', 'a') OFFSET 0) AS dependency
	WHERE coalesce(CASE classid
		WHEN 'pg_class'::regclass THEN objid
		WHEN 'pg_attrdef'::regclass THEN (SELECT adrelid FROM pg_attrdef WHERE oid = objid)
		WHEN 'pg_rewrite'::regclass THEN (SELECT ev_class FROM pg_rewrite WHERE oid = objid AND rulename = '_RETURN')
		END, 0) NOT IN (SELECT oid FROM views)
$$;
COMMENT ON FUNCTION idgen_convert_dependents(idgen_convert_column[]) IS
	'internal: all objects that depend on a column to widen, or on a view that does';

CREATE FUNCTION idgen_convert_carry_view(view pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('DROP VIEW %s;', name),
		format('CREATE VIEW %s%s AS%s', name, ' WITH (' || (
			SELECT string_agg(format('%I = %L', option_name, option_value), ', ') FROM pg_options_to_table(reloptions)) || ')',
			pg_get_viewdef(view)),
		concat_ws(' ',
			format('ALTER VIEW %s OWNER TO %s;', name, relowner::regrole),
			@extschema@.idgen_convert_privileges(view, 'TABLE ' || name),
			@extschema@.idgen_convert_comment('VIEW ' || name, obj_description(view, 'pg_class')),
			(SELECT string_agg(nullif(concat_ws(' ',
					format('ALTER VIEW %s ALTER COLUMN %I SET DEFAULT ', name, attname) || pg_get_expr(adbin, adrelid) || ';',
					@extschema@.idgen_convert_grants(attacl, relowner, 'TABLE ' || name, attname),
					@extschema@.idgen_convert_comment(format('COLUMN %s.%I', name, attname), col_description(view, attnum))), ''),
					' ' ORDER BY attnum)
				FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
				WHERE attrelid = view))
	FROM pg_class, @extschema@.idgen_convert_name(view) AS name
	WHERE oid = view AND relkind = 'v'
$$;
COMMENT ON FUNCTION idgen_convert_carry_view(pg_catalog.regclass) IS
	'internal: the statements that carry a view across';

CREATE FUNCTION idgen_convert_carry_policy(policy pg_catalog.oid,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT polrelid::regclass, format('DROP %s;', name),
		concat_ws(' ', 'CREATE', name, CASE WHEN NOT polpermissive THEN 'AS RESTRICTIVE' END,
			'FOR', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
			'TO', (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ') FROM unnest(polroles) AS role),
			'USING (' || pg_get_expr(polqual, polrelid) || ')',
			'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')') || ';',
		@extschema@.idgen_convert_comment(name, obj_description(policy, 'pg_policy'))
	FROM pg_policy, format('POLICY %I ON %s', polname, @extschema@.idgen_convert_name(polrelid::regclass)) AS name
	WHERE oid = policy
$$;
COMMENT ON FUNCTION idgen_convert_carry_policy(pg_catalog.oid) IS
	'internal: the statements that carry a policy across';

-- A partitioned table's trigger has a clone on each partition, which may be enabled differently.
CREATE FUNCTION idgen_convert_carry_trigger(trigger_oid pg_catalog.oid,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family AS (
		SELECT oid, tgrelid, tgname, tgenabled, tgconstraint, 0 AS depth FROM pg_trigger WHERE oid = trigger_oid
		UNION ALL
		SELECT clone.oid, clone.tgrelid, clone.tgname, clone.tgenabled, clone.tgconstraint, depth + 1
		FROM family JOIN pg_inherits ON inhparent = tgrelid
			JOIN pg_trigger AS clone ON (clone.tgrelid, tgparentid) = (inhrelid, family.oid)
	)
	SELECT tgrelid::regclass, format('DROP TRIGGER %I ON %s;', tgname, tgrelid::regclass), pg_get_triggerdef(oid) || ';',
		(SELECT string_agg(nullif(concat_ws(' ',
				format('ALTER TABLE ONLY %s ', tgrelid::regclass)
					|| CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' END
					|| format(' TRIGGER %I;', tgname),
				@extschema@.idgen_convert_comment('TRIGGER ' || name, obj_description(oid, 'pg_trigger')),
				@extschema@.idgen_convert_comment('CONSTRAINT ' || name, obj_description(tgconstraint, 'pg_constraint'))), ''),
				' ' ORDER BY depth, oid)
			FROM family, format('%I ON %s', tgname, tgrelid::regclass) AS name)
	FROM pg_trigger
	WHERE oid = trigger_oid AND tgparentid = 0 AND tgfoid <> '@extschema@."idgen_convert_copy"()'::regprocedure
$$;
COMMENT ON FUNCTION idgen_convert_carry_trigger(pg_catalog.oid) IS
	'internal: the statements that carry a user''s trigger across';

CREATE FUNCTION idgen_convert_carry_statistics(statistics pg_catalog.oid,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT stxrelid::regclass, format('DROP %s;', name), pg_get_statisticsobjdef(oid) || ';',
		concat_ws(' ',
			format('ALTER %s OWNER TO %s;', name, stxowner::regrole),
			format('ALTER %s SET STATISTICS ', name) || nullif(stxstattarget, -1) || ';',
			@extschema@.idgen_convert_comment(name, obj_description(oid, 'pg_statistic_ext')))
	FROM pg_statistic_ext, format('STATISTICS %s.%I', stxnamespace::regnamespace, stxname) AS name
	WHERE oid = statistics
$$;
COMMENT ON FUNCTION idgen_convert_carry_statistics(pg_catalog.oid) IS
	'internal: the statements that carry extended statistics across';

-- PostgreSQL 14 has neither column lists nor row filters, so it never gets here. In
-- PL/pgSQL, it does not mind the catalog columns that it lacks.
CREATE FUNCTION idgen_convert_carry_publication(membership pg_catalog.oid,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	SELECT prrelid, format('ALTER PUBLICATION %I DROP TABLE ONLY %s;', pubname, prrelid::regclass),
		format('ALTER PUBLICATION %I ADD TABLE ONLY %s%s%s;', pubname, prrelid::regclass,
			' (' || (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
				WHERE attrelid = prrelid AND attnum = ANY (prattrs)) || ')',
			' WHERE (' || pg_get_expr(prqual, prrelid) || ')')
	INTO relation, to_drop, to_create
	FROM pg_publication_rel JOIN pg_publication ON pg_publication.oid = prpubid
	WHERE pg_publication_rel.oid = membership;
END
$$;
COMMENT ON FUNCTION idgen_convert_carry_publication(pg_catalog.oid) IS
	'internal: the statements that carry a table''s column list and row filter in a publication across';

-- ALTER COLUMN TYPE rebuilds extended statistics by itself, but DROP COLUMN does not.
CREATE FUNCTION idgen_convert_carried(columns idgen_convert_column[], online boolean)
	RETURNS TABLE (n bigint, catalog pg_catalog.regclass, object pg_catalog.oid, description pg_catalog.text, relation pg_catalog.regclass,
		to_drop pg_catalog.text, to_create pg_catalog.text, to_restore pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	WITH dependents AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_convert_dependents(columns)
	), carried (depth, catalog, object, relation, to_drop, to_create, to_restore) AS (
		SELECT depth, 'pg_class'::regclass, view::oid, view, carry.*
		FROM @extschema@.idgen_convert_views(columns), @extschema@.idgen_convert_carry_view(view) AS carry
		UNION ALL
		SELECT NULL, catalog, object, carry.* FROM dependents, @extschema@.idgen_convert_carry_policy(object) AS carry
		WHERE catalog = 'pg_policy'::regclass
		UNION ALL
		SELECT NULL, catalog, object, carry.* FROM dependents, @extschema@.idgen_convert_carry_trigger(object) AS carry
		WHERE catalog = 'pg_trigger'::regclass
		UNION ALL
		SELECT NULL, catalog, object, carry.* FROM dependents, @extschema@.idgen_convert_carry_statistics(object) AS carry
		WHERE catalog = 'pg_statistic_ext'::regclass AND online
		UNION ALL
		SELECT NULL, catalog, object, carry.* FROM dependents, @extschema@.idgen_convert_carry_publication(object) AS carry
		WHERE catalog = 'pg_publication_rel'::regclass
	)
	SELECT row_number() OVER (ORDER BY depth, description COLLATE "C"), catalog, object, description,
		relation, to_drop, to_create, to_restore
	FROM carried, pg_describe_object(catalog, object, 0) AS description
	WHERE to_drop IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_carried(idgen_convert_column[], boolean) IS
	'internal: the objects that a conversion drops and creates again, numbered in the order of creation';

-- A connection keeps the types that a PL/pgSQL function saw in NEW.id, a record or
-- a %TYPE until the function changes, and fails once they differ.
CREATE FUNCTION idgen_convert_functions(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_proc
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH tables AS MATERIALIZED (
		SELECT oid, lower(relname) AS name FROM pg_class
		WHERE oid IN (SELECT relation FROM unnest(columns) UNION ALL SELECT view FROM @extschema@.idgen_convert_views(columns))
	)
	SELECT pg_proc
	FROM pg_proc
	WHERE prolang IN (SELECT oid FROM pg_language WHERE lanpltrusted)
		AND pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
		AND NOT pg_is_other_temp_schema(pronamespace)
		AND (oid IN (SELECT tgfoid FROM pg_trigger JOIN tables ON tables.oid = tgrelid)
			OR NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_proc'::regclass, pg_proc.oid, 'e'))
				AND EXISTS (
					SELECT FROM tables
					WHERE CASE WHEN strpos(lower(prosrc), name) > 0
						THEN prosrc ~* ('(?<!\w)' || @extschema@.idgen_convert_pattern(name::name) || '(?!\w)') END))
$$;
COMMENT ON FUNCTION idgen_convert_functions(idgen_convert_column[]) IS
	'internal: the functions that are triggers of the tables, or whose text mentions one of them';

CREATE FUNCTION idgen_convert_recompile(columns idgen_convert_column[]) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT string_agg(format('ALTER ROUTINE %s SECURITY %s;', oid::regprocedure, CASE WHEN prosecdef THEN 'DEFINER' ELSE 'INVOKER' END),
		' ' ORDER BY oid::regprocedure::text)
	FROM @extschema@.idgen_convert_functions(columns)
	WHERE prolang = (SELECT oid FROM pg_language WHERE lanname = 'plpgsql')
		AND pg_has_role(proowner, 'USAGE') AND has_schema_privilege(pronamespace, 'USAGE')
		AND EXISTS (SELECT FROM unnest(columns) WHERE is_narrow)
$$;
COMMENT ON FUNCTION idgen_convert_recompile(idgen_convert_column[]) IS
	'internal: statements that change nothing, but make every connection compile those functions again';

-- sql/convert/expressions.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Whether a table's constraints, indexes and generated columns can take a Snowflake ID.
--
-- Each expression is evaluated with such an ID in the column. Since it may fail for
-- other reasons, that counts only if it succeeds with a small number in its place.

-- "test" is false, or fails, for a row that the table would refuse.
CREATE FUNCTION idgen_convert_expressions(relation pg_catalog.regclass) RETURNS TABLE (description pg_catalog.text, test pg_catalog.text, is_index boolean)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	SELECT pg_describe_object(tableoid, oid, 0), pg_get_expr(conbin, conrelid), false
	FROM pg_constraint
	WHERE conrelid = relation AND contype = 'c' AND coninhcount = 0 AND pg_get_constraintdef(oid) !~ 'NOT ENFORCED( NOT VALID)?$'
	UNION ALL
	SELECT pg_describe_object('pg_class'::regclass, indexrelid, 0),
		format('CASE WHEN %s THEN num_nulls(%s) >= 0 END',
			coalesce(pg_get_expr(indpred, indrelid), 'true'), coalesce(pg_get_expr(indexprs, indrelid), '0')), true
	FROM pg_index
	WHERE indrelid = relation AND num_nonnulls(indexprs, indpred) > 0 AND NOT (SELECT relispartition FROM pg_class WHERE oid = indexrelid)
	UNION ALL
	SELECT pg_describe_object(tableoid, oid, 0), format('num_nulls(%s) >= 0', expression), false
	FROM pg_statistic_ext, unnest(pg_get_statisticsobjdef_expressions(oid)) AS expression
	WHERE stxrelid = relation
	UNION ALL
	-- An explicit cast would cut a string short, where storing it fails.
	SELECT 'generated ' || pg_describe_object('pg_class'::regclass, attrelid, attnum),
		format(CASE WHEN atttypid IN ('varchar'::regtype, 'bpchar'::regtype) THEN '(%1$s)::%2$s::text = rtrim((%1$s)::text) OR (%1$s)::%2$s::text = (%1$s)::text'
			ELSE 'num_nulls((%s)::%s) >= 0' END, pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod)), false
	FROM pg_attribute JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
	WHERE attrelid = relation AND attgenerated <> '' AND attinhcount = 0
$$;
COMMENT ON FUNCTION idgen_convert_expressions(pg_catalog.regclass) IS
	'internal: the expressions that a table evaluates for each new row';

-- The other columns that hold IDs are NULL, so that a comparison with one of them decides nothing.
CREATE FUNCTION idgen_convert_try(columns idgen_convert_column[], target idgen_convert_column, test pg_catalog.text, id bigint,
	with_sample boolean, OUT code pg_catalog.text, OUT failure pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	query CONSTANT text := format(
		'SELECT count(*) FILTER (WHERE NOT (%s)) FROM (SELECT %s FROM (SELECT) AS one LEFT JOIN (%s) AS sample ON true) AS %I',
		test,
		(SELECT string_agg(CASE
				WHEN attnum = target.attnum THEN format('(%s)::%s AS %I', id,
					CASE WHEN is_narrow THEN 'bigint' ELSE format_type(atttypid, atttypmod) END, attname)
				WHEN is_narrow IS NOT NULL THEN format('NULL::bigint AS %I', attname)
				ELSE quote_ident(attname) END, ', ' ORDER BY attnum)
			FROM pg_attribute LEFT JOIN (SELECT attnum, is_narrow FROM unnest(columns) WHERE relation = target.relation) AS linked USING (attnum)
			WHERE attrelid = target.relation AND attnum > 0 AND NOT attisdropped),
		format(CASE WHEN with_sample AND NOT @extschema@.idgen_convert_is_others_in_citus(target.relation)
			THEN 'SELECT * FROM %s LIMIT 1' ELSE 'SELECT (NULL::%s).*' END, target.relation),
		(SELECT relname FROM pg_class WHERE oid = target.relation));
BEGIN
	IF @extschema@.idgen_convert_query_as_owner(target.relation, query) > 0 THEN
		code := '23514';
		failure := 'it is false';
	END IF;
EXCEPTION WHEN OTHERS THEN
	code := SQLSTATE;
	failure := SQLERRM;
END
$$;
COMMENT ON FUNCTION idgen_convert_try(idgen_convert_column[], idgen_convert_column, pg_catalog.text, bigint, boolean) IS
	'internal: how a test fails with that ID in a column, beside NULLs or the values of a stored row; NULLs if it passes';

CREATE FUNCTION idgen_convert_try_ids(columns idgen_convert_column[], target idgen_convert_column, test pg_catalog.text, layout snowflake_layout)
	RETURNS pg_catalog.text
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	first_id CONSTANT bigint := @extschema@.snowflake_min(clock_timestamp(), layout);
	large CONSTANT bigint[] := ARRAY[first_id, first_id + 1, @extschema@.snowflake_min(clock_timestamp() + '1 year', layout)];
	-- Among these is one that a test with bounds lets pass.
	small CONSTANT bigint[] := '{1, 2}'::bigint[] || ARRAY(
		SELECT DISTINCT digits[1]::bigint + offset_by FROM regexp_matches(test, '\m\d{1,10}\M', 'g') AS digits, generate_series(0, 1) AS offset_by);
	with_sample boolean;
	failed text;
BEGIN
	FOREACH with_sample IN ARRAY '{false, true}'::boolean[] LOOP
		SELECT failure INTO failed
		FROM unnest(large) AS id, @extschema@.idgen_convert_try(columns, target, test, id, with_sample)
		WHERE failure IS NOT NULL LIMIT 1;

		IF FOUND THEN
			PERFORM FROM unnest(small) AS id, @extschema@.idgen_convert_try(columns, target, test, id, with_sample) WHERE failure IS NULL LIMIT 1;
			IF FOUND THEN
				RETURN failed;
			END IF;
		END IF;
	END LOOP;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION idgen_convert_try_ids(idgen_convert_column[], idgen_convert_column, pg_catalog.text, snowflake_layout) IS
	'internal: how a test fails for new IDs although it passes for small keys, or NULL';

CREATE FUNCTION idgen_convert_failing_expressions(columns idgen_convert_column[], layout snowflake_layout, online boolean)
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	WITH tests AS MATERIALIZED (
		SELECT target, description, test, is_index,
			quote_ident((target).column_name) IN (SELECT token FROM @extschema@.idgen_convert_tokens(test)) AS uses_column
		FROM (SELECT unnest(columns)) AS linked (target) JOIN pg_class ON oid = (target).relation, LATERAL (
			SELECT * FROM @extschema@.idgen_convert_expressions((target).relation)
			UNION ALL
			SELECT 'type ' || format_type(atttypid, atttypmod), format('num_nulls(%I) >= 0', attname), false
			FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
			WHERE (attrelid, attnum) = ((target).relation, (target).attnum) AND typtype = 'd' AND attinhcount = 0) AS expressions
		WHERE pg_has_role(relowner, 'USAGE') AND description NOT LIKE 'constraint ~idgen\_convert\_%'
	), broken AS (
		-- These are evaluated again for the stored rows. Classes 42 and 3F say that a name was not found.
		SELECT DISTINCT ON (description) description, failure
		FROM (SELECT * FROM tests WHERE (target).is_narrow AND (uses_column OR is_index OR online) OFFSET 0) AS evaluated,
			unnest('{false, true}'::boolean[]) AS with_sample,
			@extschema@.idgen_convert_try(columns, target, test, 1::bigint, with_sample)
		WHERE code IN ('42883', '42P01', '42704', '42725', '42804', '3F000')
	)
	SELECT '42883', NULL, format('With a bigint, and with only pg_catalog in search_path, %s fails: %s.', description, failure),
		'Make it accept a bigint, or give the function that it calls a search_path with ALTER FUNCTION ... SET.'
	FROM broken
	UNION ALL
	SELECT '23514', NULL,
		format('A Snowflake ID in column %I of %s would not get past %s: %s.', (target).column_name, (target).relation, description, failure),
		'Drop it, or change it to accept any positive bigint.'
	FROM (SELECT * FROM tests WHERE uses_column OFFSET 0) AS affected, @extschema@.idgen_convert_try_ids(columns, target, test, layout) AS failure
	WHERE failure IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_failing_expressions(idgen_convert_column[], snowflake_layout, boolean) IS
	'internal: blocker: a constraint, index, domain or generated column would fail in the conversion, or with a new ID';

-- sql/convert/fill.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Filling the twins in the rows that are older than their triggers.
--
-- A table is read once, page by page, which needs no index. The pages that it gains
-- meanwhile hold only rows that went through the trigger. A row that is missed for any
-- reason, such as a VACUUM FULL between two batches, fails the validation at the end.

CREATE FUNCTION idgen_convert_start_fill(leaf pg_catalog.regclass) RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	progress @extschema@.idgen_convert_progress;
	share numeric;
BEGIN
	progress.leaf := leaf;
	progress.page := 0;
	progress.pages := pg_relation_size(leaf) / current_setting('block_size')::integer;
	progress.reported_at := clock_timestamp();

	-- The table's statistics may be far off, or missing. A thousand pages are a fair sample.
	share := least(1, 1000.0 / greatest(progress.pages, 1));
	progress.rows := @extschema@.idgen_convert_query_as_owner(leaf,
		format('SELECT count(*) FROM ONLY %s TABLESAMPLE SYSTEM (%s)', leaf, 100 * share)) / share;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_start_fill(pg_catalog.regclass) IS
	'internal: where filling a table begins, and how much there is to do';

-- Waiting for a row while holding others could deadlock with the application. So a
-- batch skips the locked rows, and waits for one of them only if it has nothing else.
CREATE FUNCTION idgen_convert_fill_pages(leaf pg_catalog.regclass, first_page bigint, end_page bigint, batch_size integer)
	RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
	SET enable_seqscan = off SET enable_indexscan = off SET enable_bitmapscan = off SET enable_tidscan = on SET row_security = off
AS $$
DECLARE
	assignments text;
	differs text;
	is_key boolean;
	unfilled text;
	remains boolean;
	filled bigint;
BEGIN
	SELECT string_agg(format('%I = %I', attname, column_name), ', '),
		string_agg(format('%I IS DISTINCT FROM %I', attname, column_name), ' OR '),
		bool_or(EXISTS (SELECT FROM pg_index WHERE indrelid = leaf AND indisunique AND attnum = ANY (indkey)))
	INTO assignments, differs, is_key
	FROM @extschema@.idgen_convert_twins() JOIN pg_attribute ON (attrelid, attname) = (leaf, @extschema@.idgen_convert_twin(column_name))
	WHERE relation = @extschema@.idgen_convert_root(leaf);
	IF assignments IS NULL THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('the conversion of %s has been cancelled or finished meanwhile', leaf);
	END IF;
	unfilled := format('SELECT ctid FROM ONLY %s WHERE ctid >= ''(%s,0)'' AND ctid < ''(%s,0)'' AND (%s)',
		leaf, first_page, end_page, differs);

	-- With this lock, no trigger can be added between the look and the UPDATE.
	EXECUTE format('LOCK TABLE ONLY %s IN ROW EXCLUSIVE MODE', leaf);
	IF EXISTS (SELECT FROM @extschema@.idgen_convert_update_hooks(ARRAY[leaf]) WHERE enabled = 'O') THEN
		SET LOCAL session_replication_role = replica;
	END IF;

	-- What runs as the owner may leave no trigger waiting for the commit.
	SET CONSTRAINTS ALL IMMEDIATE;

	-- The lock is the one that the UPDATE needs, so that it does not wait for a stronger one.
	filled := @extschema@.idgen_convert_run_as_owner(leaf,
		format('UPDATE ONLY %s SET %s WHERE ctid = ANY (ARRAY(%s LIMIT %s FOR %s SKIP LOCKED))',
			leaf, assignments, unfilled, batch_size, CASE WHEN is_key THEN 'UPDATE' ELSE 'NO KEY UPDATE' END));
	remains := @extschema@.idgen_convert_run_as_owner(leaf, unfilled || ' LIMIT 1') > 0;
	IF remains AND filled = 0 THEN
		PERFORM @extschema@.idgen_convert_run_as_owner(leaf,
			format('UPDATE ONLY %s SET %s WHERE ctid = (%s LIMIT 1) AND (%s)', leaf, assignments, unfilled, differs));
	END IF;
	RETURN NOT remains;
END
$$;
COMMENT ON FUNCTION idgen_convert_fill_pages(pg_catalog.regclass, bigint, bigint, integer) IS
	'internal: fills one batch of rows in those pages, and tells whether the pages are done';

CREATE FUNCTION idgen_convert_fill_batch(progress idgen_convert_progress, batch_size integer) RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	-- A little less than a batch, so that one round usually finishes these pages.
	span CONSTANT numeric := greatest(1, floor(0.9 * batch_size * progress.pages / greatest(progress.rows, 1)));
	end_page CONSTANT bigint := least(progress.pages, progress.page + span);
BEGIN
	IF @extschema@.idgen_convert_fill_pages(progress.leaf, progress.page, end_page, batch_size) THEN
		progress.page := end_page;
	END IF;
	IF progress.page = progress.pages OR clock_timestamp() > progress.reported_at + '5 s' THEN
		RAISE NOTICE 'filled % of about % rows of %',
			round(progress.rows::numeric * progress.page / progress.pages), progress.rows, progress.leaf;
		progress.reported_at := clock_timestamp();
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_fill_batch(idgen_convert_progress, integer) IS
	'internal: fills the next batch, and reports how far it is every few seconds';

CREATE FUNCTION idgen_convert_fill(key pg_catalog.pg_attribute, batch_size integer, progress idgen_convert_progress)
	RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	columns @extschema@.idgen_convert_column[];
	next record;
BEGIN
	IF progress.page < progress.pages THEN
		RETURN @extschema@.idgen_convert_fill_batch(progress, batch_size);
	END IF;

	columns := @extschema@.idgen_convert_linked(key);
	IF progress.leaf IS NULL THEN
		PERFORM @extschema@.idgen_convert_require(key, columns, 'fill'::text);
	END IF;

	-- A partitioned table comes after its partitions, when there is nothing left to read.
	SELECT relation, relkind, string_agg(format('VALIDATE CONSTRAINT %I', name), ', ') AS validation INTO next
	FROM @extschema@.idgen_convert_unchecked(columns) JOIN pg_class ON oid = relation
	GROUP BY relation, relkind
	ORDER BY relation IS DISTINCT FROM progress.leaf, relkind = 'p', relation::text LIMIT 1;

	IF NOT FOUND THEN
		progress.finished := true;
	ELSIF next.relkind = 'p' THEN
		EXECUTE format('ALTER TABLE %s %s', next.relation, next.validation);
	ELSIF next.relation = progress.leaf THEN
		PERFORM @extschema@.idgen_convert_run_as_owner(next.relation, format('ALTER TABLE %s %s', next.relation, next.validation));
	ELSE
		IF progress.leaf IS NULL THEN
			PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_fill_blockers(columns));
		END IF;
		progress := @extschema@.idgen_convert_start_fill(next.relation);
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_fill(pg_catalog.pg_attribute, integer, idgen_convert_progress) IS
	'internal: one transaction of the step that fills each table and then validates its twins';

-- sql/convert/foreign_keys.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The foreign keys of an online conversion.
--
-- The swap adds each one again as NOT VALID, so that it holds for every change from
-- that moment on, and a later step validates it without holding up writers. Until
-- then its comment marks it, which tells it from one that the user left NOT VALID.
--
-- Before PostgreSQL 18, a partitioned table cannot have a foreign key that is NOT VALID.
-- So each partition gets its own, and the parent's adopts them once they are validated.

CREATE FUNCTION idgen_convert_foreign_keys(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_constraint
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT *
	FROM pg_constraint
	WHERE contype = 'f' AND conparentid = 0 AND oid = ANY (ARRAY(
		SELECT objid
		FROM (
			SELECT relation::oid, attnum FROM unnest(columns) WHERE is_narrow
			UNION ALL
			SELECT indexrelid, 0 FROM @extschema@.idgen_convert_indexes(columns)) AS replaced (object, part),
			LATERAL (
				SELECT objid FROM pg_depend
				WHERE (refclassid, refobjid, refobjsubid, classid) = ('pg_class'::regclass, object, part, 'pg_constraint'::regclass)
				OFFSET 0) AS dependency))
$$;
COMMENT ON FUNCTION idgen_convert_foreign_keys(idgen_convert_column[]) IS
	'internal: the foreign keys that use a column to widen or one of its indexes, apart from inherited ones';

-- PostgreSQL validates a foreign key with a plain query if the caller owns the referenced
-- table, so a policy that is forced on the owner makes keys seem to be missing.
CREATE FUNCTION idgen_convert_hides_keys(referenced pg_catalog.oid) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_has_role(relowner, 'USAGE') AND row_security_active(oid) FROM pg_class WHERE oid = referenced
$$;
COMMENT ON FUNCTION idgen_convert_hides_keys(pg_catalog.oid) IS
	'internal: whether row-level security could fail the caller''s validation of a foreign key to that table';

CREATE FUNCTION idgen_convert_add_foreign_key(foreign_key pg_catalog.oid) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE top AS (
		SELECT *, pg_get_constraintdef(oid) AS definition, obj_description(oid, 'pg_constraint') AS comment
		FROM pg_constraint WHERE oid = foreign_key
	), family AS (
		SELECT oid, conrelid, conname, 0 AS depth FROM top
		UNION ALL
		SELECT child.oid, child.conrelid, child.conname, depth + 1
		FROM family JOIN pg_inherits ON inhparent = conrelid
			JOIN pg_constraint AS child ON (child.conrelid, conparentid) = (inhrelid, family.oid)
	)
	SELECT coalesce(
		(SELECT string_agg(
				format('ALTER TABLE %s ADD CONSTRAINT %I %s NOT VALID; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L;',
					family.conrelid::regclass, family.conname, definition,
					'idgen has yet to finish this: ' || jsonb_strip_nulls(jsonb_build_object(
						'comment', obj_description(family.oid, 'pg_constraint'), 'levels_up', depth,
						'name', top.conname, 'parent_comment', CASE WHEN depth > 0 THEN comment END))::text),
				' ' ORDER BY family.oid)
			FROM family WHERE top.convalidated AND (SELECT relkind = 'r' FROM pg_class WHERE oid = family.conrelid)),
		concat_ws(' ', format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, definition),
			@extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, conrelid::regclass), comment)))
	FROM top
$$;
COMMENT ON FUNCTION idgen_convert_add_foreign_key(pg_catalog.oid) IS
	'internal: the statements that add a foreign key again without reading a row';

-- "parent" is the partitioned table that the foreign key belongs to, if any.
CREATE FUNCTION idgen_convert_unfinished_keys(columns idgen_convert_column[])
	RETURNS TABLE (foreign_key pg_catalog.oid, relation pg_catalog.regclass, name pg_catalog.name, referenced pg_catalog.regclass, is_validated boolean,
		parent pg_catalog.regclass, mark pg_catalog.jsonb)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH marked AS MATERIALIZED (
		SELECT pg_constraint.*, description
		FROM pg_constraint JOIN pg_description ON (classoid, objoid) = (pg_constraint.tableoid, oid)
		WHERE contype = 'f' AND starts_with(description, 'idgen has yet to finish this: {')
			AND ARRAY[conrelid, confrelid] && ARRAY(SELECT relation::oid FROM unnest(columns))
			AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = conrelid), 'USAGE')
	)
	SELECT oid, conrelid::regclass, conname, confrelid::regclass, convalidated,
		(SELECT relid FROM pg_partition_ancestors(conrelid) WITH ORDINALITY
			WHERE ordinality = (mark ->> 'levels_up')::integer + 1 AND ordinality > 1 AND conparentid = 0),
		mark
	FROM marked, CAST(substring(description FROM '\{.*') AS jsonb) AS mark
$$;
COMMENT ON FUNCTION idgen_convert_unfinished_keys(idgen_convert_column[]) IS
	'internal: the foreign keys that a swap has marked';

-- For a role that cannot read all of the referenced table, PostgreSQL checks row by row, and
-- locks each key until the end. So between two owners, this is left to the caller.
CREATE FUNCTION idgen_convert_validate_key(relation pg_catalog.regclass, name pg_catalog.name, referenced pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	statement CONSTANT text := format('ALTER TABLE %s VALIDATE CONSTRAINT %I', relation, name);
BEGIN
	IF (SELECT count(DISTINCT relowner) = 1 AND bool_and(has_schema_privilege(relowner, relnamespace, 'USAGE'))
		FROM pg_class WHERE oid IN (relation, referenced))
	THEN
		PERFORM @extschema@.idgen_convert_run_as_owner(relation, statement);
	ELSE
		EXECUTE statement;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_validate_key(pg_catalog.regclass, pg_catalog.name, pg_catalog.regclass) IS
	'internal: validates a foreign key, as the owner of its tables if they have the same';

CREATE FUNCTION idgen_convert_finish_key(columns idgen_convert_column[]) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next record;
	unmark text;
BEGIN
	SELECT * INTO next FROM @extschema@.idgen_convert_unfinished_keys(columns) ORDER BY is_validated, foreign_key LIMIT 1;
	IF NOT FOUND THEN
		RETURN false;
	ELSIF NOT next.is_validated THEN
		PERFORM @extschema@.idgen_convert_validate_key(next.relation, next.name, next.referenced);
		RETURN true;
	END IF;

	SELECT string_agg(format('COMMENT ON CONSTRAINT %I ON %s IS %L;', name, relation, mark ->> 'comment'), ' ') INTO unmark
	FROM @extschema@.idgen_convert_unfinished_keys(columns)
	WHERE foreign_key = next.foreign_key OR (parent, mark -> 'name') = (next.parent, next.mark -> 'name');

	IF next.parent IS NOT NULL THEN
		PERFORM @extschema@.idgen_convert_lock(ARRAY(
			SELECT member FROM unnest(@extschema@.idgen_convert_family(next.referenced) || @extschema@.idgen_convert_family(next.parent)) AS member
			WHERE @extschema@.idgen_convert_may_lock(member)), true);
		EXECUTE format('ALTER TABLE %s ADD CONSTRAINT %I %s; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
			next.parent, next.mark ->> 'name', pg_get_constraintdef(next.foreign_key), next.mark ->> 'parent_comment');
	END IF;
	EXECUTE unmark;
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_convert_finish_key(idgen_convert_column[]) IS
	'internal: validates one marked foreign key or, once all are validated, finishes one; false if none is left';

-- sql/convert/lock.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Locking several busy tables at once.
--
-- An application takes them in both orders: an INSERT goes from the referring
-- table to the key's, and a DELETE the other way. So no order is free of deadlocks.
-- Instead, an attempt gives way well before deadlock_timeout, and is repeated.

CREATE FUNCTION idgen_convert_lock_alone(relation pg_catalog.regclass) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_convert_lock_alone' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION idgen_convert_lock_alone(pg_catalog.regclass) IS
	'internal: takes an exclusive lock on a view or sequence of the caller''s, and on nothing else';

CREATE FUNCTION idgen_convert_may_lock(relation pg_catalog.regclass) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT has_schema_privilege(relnamespace, 'USAGE') AND NOT pg_is_other_temp_schema(relnamespace)
		AND CASE WHEN relkind IN ('r', 'p') THEN has_table_privilege(oid, 'UPDATE, DELETE, TRUNCATE')
			ELSE pg_has_role(relowner, 'USAGE') END
	FROM pg_class WHERE oid = relation
$$;
COMMENT ON FUNCTION idgen_convert_may_lock(pg_catalog.regclass) IS
	'internal: whether the caller may take an exclusive lock on a relation';

-- The order is that of the first attempt: a query locks a view before its tables, and a sequence after them.
CREATE FUNCTION idgen_convert_to_lock(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH changed AS (
		SELECT * FROM unnest(columns) WITH ORDINALITY WHERE is_narrow OR relation = ANY (@extschema@.idgen_convert_family(key.attrelid::regclass))
	), relations (relation, rank, n) AS (
		SELECT view, 1, -depth FROM @extschema@.idgen_convert_views(columns)
		UNION ALL
		SELECT relation, 2, ordinality FROM changed
		UNION ALL
		SELECT member, 3, level
		FROM (
			SELECT unnest(ARRAY[conrelid, confrelid])::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)
			UNION
			SELECT relation FROM @extschema@.idgen_convert_carried(columns, false)) AS others (other),
			unnest(@extschema@.idgen_convert_family(other)) WITH ORDINALITY AS family (member, level)
		UNION ALL
		SELECT @extschema@.idgen_convert_sequence(relation, column_name), 4, 0 FROM changed
	)
	SELECT ARRAY(
		SELECT relation FROM relations WHERE @extschema@.idgen_convert_may_lock(relation)
		GROUP BY relation ORDER BY min(ARRAY[rank, n]), relation::text)
$$;
COMMENT ON FUNCTION idgen_convert_to_lock(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the relations that a conversion locks';

CREATE FUNCTION idgen_convert_try_lock(relations pg_catalog.regclass[], attempt integer, first_wait pg_catalog.interval)
	RETURNS pg_catalog.regclass
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET lock_timeout = 0
AS $$
DECLARE
	longest CONSTANT interval := least('400 ms', current_setting('deadlock_timeout')::interval / 2);
	-- Most attempts are brief, since a deadlock may use up the wait: 8, 16, 8, 32, 8, 16, 8, 64 ms and so on.
	patience CONSTANT interval := least(longest, (attempt & -attempt) * interval '8 ms');
	deadline timestamptz := clock_timestamp() + coalesce(first_wait, longest);
	wanted regclass;
BEGIN
	FOREACH wanted IN ARRAY relations LOOP
		-- Waiting is useless if someone who has this lock is already waiting for us.
		IF wanted <> relations[1] AND EXISTS (
			SELECT FROM pg_locks
			WHERE CASE WHEN relation = wanted AND granted THEN pg_backend_pid() = ANY (pg_blocking_pids(pid)) END)
		THEN
			RAISE lock_not_available;
		END IF;

		PERFORM set_config('lock_timeout', greatest(1, round(1000 * extract(epoch FROM deadline - clock_timestamp())))::text, true);
		IF (SELECT relkind IN ('r', 'p') FROM pg_class WHERE oid = wanted) THEN
			EXECUTE format('LOCK TABLE ONLY %s IN ACCESS EXCLUSIVE MODE', wanted);
		ELSE
			PERFORM @extschema@.idgen_convert_lock_alone(wanted);
		END IF;
		IF wanted = relations[1] THEN
			deadline := least(deadline, clock_timestamp() + patience);
		END IF;
	END LOOP;
	RETURN NULL;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
	RETURN wanted;
END
$$;
COMMENT ON FUNCTION idgen_convert_try_lock(pg_catalog.regclass[], integer, pg_catalog.interval) IS
	'internal: locks all the relations and returns NULL, or locks none and returns the one in the way';

-- Online, even the first lock is not waited for long, since writers queue up behind the request.
CREATE FUNCTION idgen_convert_lock(relations pg_catalog.regclass[], online boolean) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	give_up_at CONSTANT timestamptz := clock_timestamp() + nullif(current_setting('lock_timeout')::interval, '0');
	reported_at timestamptz := clock_timestamp();
	started_at timestamptz;
	busy regclass;
BEGIN
	-- Autovacuum yields only to one who has waited for deadlock_timeout. This lock holds up no query.
	FOR busy IN SELECT oid FROM pg_class WHERE oid = ANY (relations) AND relkind IN ('r', 'p') ORDER BY oid LOOP
		EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', busy);
	END LOOP;

	FOR attempt IN 1..2147483647 LOOP
		started_at := clock_timestamp();
		busy := @extschema@.idgen_convert_try_lock(relations, attempt,
			CASE WHEN NOT online THEN coalesce(give_up_at - started_at, '1 day') END);
		EXIT WHEN busy IS NULL;

		IF clock_timestamp() >= give_up_at THEN
			RAISE lock_not_available USING
				MESSAGE = format('could not lock %s within lock_timeout', busy),
				HINT = 'End the long transactions that use it, or raise lock_timeout, and try again.';
		ELSIF clock_timestamp() > reported_at + '10 s' THEN
			RAISE NOTICE 'still waiting for a moment to lock %', busy
				USING HINT = 'Look in pg_stat_activity for a long transaction that uses it.';
			reported_at := clock_timestamp();
		END IF;
		relations := busy || array_remove(relations, busy);
		PERFORM pg_sleep_for(least('1 s', 2 * (clock_timestamp() - started_at)));
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_lock(pg_catalog.regclass[], boolean) IS
	'internal: takes ACCESS EXCLUSIVE locks on all the relations without causing a deadlock, within lock_timeout';

-- sql/convert/online.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- snowflake_convert_online() and snowflake_convert_cancel(), and what runs their steps.
--
-- The phases are prepare (twins.sql), fill (fill.sql), index (twins.sql), swap (swap.sql)
-- and validate (foreign_keys.sql). A step finds its work in the catalogs when it runs, so
-- it may be repeated, or run from a plan that is out of date.

CREATE FUNCTION idgen_convert_require(key pg_catalog.pg_attribute, columns idgen_convert_column[], phase pg_catalog.text) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	unfinished CONSTANT text := CASE
		WHEN phase = 'validate' THEN 'swap'
		WHEN EXISTS (SELECT FROM @extschema@.idgen_convert_preparation(key, columns)) THEN 'prepare'
		WHEN phase = 'fill' THEN NULL
		WHEN EXISTS (SELECT FROM @extschema@.idgen_convert_unchecked(columns)) THEN 'fill'
		WHEN EXISTS (SELECT FROM @extschema@.idgen_convert_twin_indexes(columns) WHERE is_valid IS NOT TRUE) THEN 'index' END;
BEGIN
	IF unfinished IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('phase "%s" of converting %s cannot run before phase "%s" has finished',
				phase, @extschema@.idgen_convert_label(key), unfinished),
			HINT = 'Mend the cause of any earlier error, and run the steps of snowflake_convert_online() again.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_require(pg_catalog.pg_attribute, idgen_convert_column[], pg_catalog.text) IS
	'internal: an error unless the phases before this one have finished, for a key that has not been swapped';

CREATE FUNCTION idgen_convert_pending(key pg_catalog.pg_attribute, phase pg_catalog.text) RETURNS TABLE (root pg_catalog.regclass, n integer, statement pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_convert_preparation(key, @extschema@.idgen_convert_linked(key)) WHERE phase = 'prepare'
	UNION ALL
	SELECT * FROM @extschema@.idgen_convert_removal(key) WHERE phase = 'cancel'
$$;
COMMENT ON FUNCTION idgen_convert_pending(pg_catalog.pg_attribute, pg_catalog.text) IS
	'internal: the statements that phase "prepare" or "cancel" has yet to run';

-- One table at a time, so that writers wait for no other.
CREATE FUNCTION idgen_convert_alter_next(key pg_catalog.pg_attribute, phase pg_catalog.text) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next CONSTANT regclass := (SELECT root FROM @extschema@.idgen_convert_pending(key, phase) ORDER BY root <> key.attrelid, root::text LIMIT 1);
	pending text;
BEGIN
	IF next IS NULL THEN
		RETURN false;
	END IF;
	PERFORM @extschema@.idgen_convert_lock(@extschema@.idgen_convert_family(next), true);

	-- Another connection may have got ahead while we waited.
	key := @extschema@.idgen_convert_key(key.attrelid::regclass, key.attname);
	FOR pending IN SELECT statement FROM @extschema@.idgen_convert_pending(key, phase) WHERE root = next ORDER BY n LOOP
		EXECUTE pending;
	END LOOP;
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_convert_alter_next(pg_catalog.pg_attribute, pg_catalog.text) IS
	'internal: prepares or cancels in one more table; false if none is left';

CREATE FUNCTION idgen_convert_advance(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout,
	phase pg_catalog.text, batch_size integer, progress idgen_convert_progress)
	RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
BEGIN
	PERFORM @extschema@.idgen_convert_check_arguments(relation, column_name, layout, batch_size);
	key := @extschema@.idgen_convert_key(relation, column_name);

	IF phase = 'cancel' THEN
		progress.finished := NOT @extschema@.idgen_convert_alter_next(key, phase);
	ELSIF @extschema@.idgen_convert_is_done(key, layout) THEN
		progress.finished := CASE phase WHEN 'validate' THEN NOT @extschema@.idgen_convert_finish_key(@extschema@.idgen_convert_linked(key)) ELSE true END;
	ELSIF phase = 'prepare' THEN
		IF progress.finished IS NULL THEN
			PERFORM @extschema@.idgen_convert_refuse_online(key, layout);
		END IF;
		progress.finished := NOT @extschema@.idgen_convert_alter_next(key, phase);
	ELSIF phase = 'fill' THEN
		progress := @extschema@.idgen_convert_fill(key, batch_size, progress);
	ELSIF phase = 'swap' THEN
		progress := @extschema@.idgen_convert_swap(key, layout, progress);
	ELSIF phase = 'validate' THEN
		PERFORM @extschema@.idgen_convert_require(key, @extschema@.idgen_convert_linked(key), phase);
	ELSE
		RAISE invalid_parameter_value USING
			MESSAGE = format('a conversion has no step "%s"', phase),
			HINT = 'Run the statements that snowflake_convert_online() returns.';
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_advance(pg_catalog.regclass, pg_catalog.name, snowflake_layout, pg_catalog.text, integer, idgen_convert_progress) IS
	'internal: one transaction of a step of an online conversion';

CREATE PROCEDURE idgen_convert_step(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout,
	phase pg_catalog.text, batch_size integer)
	AS 'MODULE_PATHNAME', 'idgen_convert_step' LANGUAGE c;
COMMENT ON PROCEDURE idgen_convert_step(pg_catalog.regclass, pg_catalog.name, snowflake_layout, pg_catalog.text, integer) IS
	'internal: runs a step of an online conversion, in as many transactions as it takes';

CREATE FUNCTION idgen_convert_call(key pg_catalog.pg_attribute, layout snowflake_layout, phase pg_catalog.text, batch_size integer) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('CALL %s.idgen_convert_step(%L::pg_catalog.regclass, %L::pg_catalog.name, %L::%1$s.snowflake_layout, '
		'%5$L::pg_catalog.text, %6$s);', '@extschema@', key.attrelid::regclass, key.attname, layout, phase, batch_size)
$$;
COMMENT ON FUNCTION idgen_convert_call(pg_catalog.pg_attribute, snowflake_layout, pg_catalog.text, integer) IS
	'internal: the statement that runs a step';

CREATE FUNCTION idgen_convert_check_arguments(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout, batch_size integer)
	RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF num_nulls(relation, column_name, layout, batch_size) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of an online conversion must not be null',
			HINT = 'Leave out "layout" or "batch_size" to get its default.';
	ELSIF batch_size NOT BETWEEN 1 AND 1000000 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('batch size %s is out of range', batch_size),
			HINT = 'Pass a number of rows from 1 to 1000000. A writer may have to wait for one batch.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_table(relation);
END
$$;
COMMENT ON FUNCTION idgen_convert_check_arguments(pg_catalog.regclass, pg_catalog.name, snowflake_layout, integer) IS
	'internal: an error unless the arguments of an online conversion make sense';

CREATE FUNCTION idgen_convert_refuse_online(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_blockers(key, columns, layout, true) || @extschema@.idgen_convert_fill_blockers(columns))
	FROM @extschema@.idgen_convert_linked(key) AS columns
$$;
COMMENT ON FUNCTION idgen_convert_refuse_online(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: an error if something blocks an online conversion';

CREATE FUNCTION idgen_convert_announce(columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	tables CONSTANT regclass[] := @extschema@.idgen_convert_narrow_tables(columns);
BEGIN
	RAISE NOTICE USING
		MESSAGE = format('each of these columns will become the last of its table: %s', (
			SELECT string_agg(format('%s.%I', relation, column_name), ', ') FROM unnest(columns) WHERE is_narrow AND NOT is_inherited)),
		DETAIL = 'Until then, SELECT * also shows its twin. A prepared statement whose result changes fails until it is prepared again.',
		HINT = 'Make sure that every INSERT and COPY names its columns.';
	IF EXISTS (SELECT FROM @extschema@.idgen_convert_update_hooks(tables) WHERE enabled = 'O') THEN
		RAISE NOTICE 'filling will set session_replication_role to replica, so that your triggers do not fire';
	END IF;
	IF current_setting('statement_timeout') <> '0' THEN
		RAISE WARNING 'statement_timeout may end a step before it has finished' USING HINT = 'Run SET statement_timeout = 0 first.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_announce(idgen_convert_column[]) IS
	'internal: says what an online conversion will mean for the application';

CREATE FUNCTION idgen_convert_online_steps(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout, batch_size integer)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH steps (rank, phase, statement, index) AS (
		SELECT rank, phase, @extschema@.idgen_convert_call(key, layout, phase, batch_size), NULL
		FROM (VALUES
			(1, 'prepare', EXISTS (SELECT FROM @extschema@.idgen_convert_preparation(key, columns))),
			(2, 'fill', EXISTS (SELECT FROM @extschema@.idgen_convert_unchecked(columns))),
			(5, 'swap', true),
			(6, 'validate', EXISTS (SELECT FROM @extschema@.idgen_convert_foreign_keys(columns)))) AS calls (rank, phase, is_needed)
		WHERE is_needed
		UNION ALL
		-- No procedure can run these. A build that was interrupted has left an invalid index.
		SELECT rank, 'index', command, original::text
		FROM @extschema@.idgen_convert_twin_indexes(columns), LATERAL (VALUES
			(3, format('DROP INDEX CONCURRENTLY IF EXISTS %s;', name), NOT is_valid),
			(4, statement, is_valid IS NOT TRUE)) AS commands (rank, command, is_needed)
		WHERE is_needed
	)
	SELECT row_number() OVER (ORDER BY rank, index COLLATE "C"), phase, statement FROM steps ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_convert_online_steps(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout, integer) IS
	'internal: the steps that remain for a key that has not been swapped';

CREATE FUNCTION snowflake_convert_online(
	relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout DEFAULT 'default', batch_size integer DEFAULT 10000)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
	columns @extschema@.idgen_convert_column[];
BEGIN
	PERFORM @extschema@.idgen_convert_check_arguments(relation, column_name, layout, batch_size);
	key := @extschema@.idgen_convert_key(relation, column_name);
	columns := @extschema@.idgen_convert_linked(key);

	IF @extschema@.idgen_convert_is_done(key, layout) THEN
		RETURN QUERY
		SELECT 1, 'validate', @extschema@.idgen_convert_call(key, layout, 'validate'::text, batch_size)
		WHERE EXISTS (SELECT FROM @extschema@.idgen_convert_unfinished_keys(columns));
		RETURN;
	END IF;

	PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_blockers(key, columns, layout, true)
		|| @extschema@.idgen_convert_fill_blockers(columns) || ARRAY(SELECT @extschema@.idgen_convert_subscribers(columns)));
	PERFORM @extschema@.idgen_convert_warn(columns, layout);
	IF EXISTS (SELECT FROM @extschema@.idgen_convert_preparation(key, columns)) THEN
		PERFORM @extschema@.idgen_convert_announce(columns);
	END IF;
	RETURN QUERY SELECT * FROM @extschema@.idgen_convert_online_steps(key, columns, layout, batch_size);
END
$$;
COMMENT ON FUNCTION snowflake_convert_online(pg_catalog.regclass, pg_catalog.name, snowflake_layout, integer) IS
	'the steps still to do to move a serial or identity key to Snowflake IDs while its table is in use; run them with \gexec';

CREATE FUNCTION snowflake_convert_cancel(relation pg_catalog.regclass, column_name pg_catalog.name)
	RETURNS TABLE (step integer, phase pg_catalog.text, statement pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	key pg_attribute;
	layout @extschema@.snowflake_layout := 'default';
BEGIN
	PERFORM @extschema@.idgen_convert_check_arguments(relation, column_name, layout, 1);
	key := @extschema@.idgen_convert_key(relation, column_name);

	IF EXISTS (SELECT FROM @extschema@.idgen_convert_removal(key)) THEN
		RETURN QUERY SELECT 1, 'cancel', @extschema@.idgen_convert_call(key, layout, 'cancel'::text, 1);
		RETURN;
	END IF;

	SELECT call.layout INTO layout
	FROM pg_attrdef, @extschema@.idgen_read_default(adbin) AS call
	WHERE (adrelid, adnum) = (key.attrelid, key.attnum);
	IF layout IS NOT NULL AND EXISTS (SELECT FROM @extschema@.idgen_convert_unfinished_keys(@extschema@.idgen_convert_linked(key))) THEN
		RAISE WARNING USING
			MESSAGE = format('it is too late to cancel the conversion of %s', @extschema@.idgen_convert_label(key)),
			DETAIL = 'The column already takes Snowflake IDs. The step that remains validates its foreign keys.';
		RETURN QUERY SELECT 1, 'validate', @extschema@.idgen_convert_call(key, layout, 'validate'::text, 1);
	END IF;
END
$$;
COMMENT ON FUNCTION snowflake_convert_cancel(pg_catalog.regclass, pg_catalog.name) IS
	'the steps that remove an unfinished online conversion; run them with \gexec';

-- sql/convert/online_blockers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What stands in the way of an online conversion only.

CREATE FUNCTION idgen_convert_offline_tables(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Table %s %s.', oid::regclass, cause), 'Use snowflake_convert().'
	FROM pg_class, LATERAL (VALUES
		(relkind = 'f', 'is a foreign table'),
		(relpersistence = 't', 'is temporary'),
		(NOT relispartition AND EXISTS (SELECT FROM pg_inherits WHERE inhrelid = pg_class.oid), 'inherits without being a partition'))
		AS kinds (applies, cause)
	WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND applies
$$;
COMMENT ON FUNCTION idgen_convert_offline_tables(idgen_convert_column[]) IS
	'internal: blocker: a kind of table that cannot be converted online';

CREATE FUNCTION idgen_convert_offline_columns(key pg_catalog.pg_attribute, columns idgen_convert_column[])
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Column %I of %s %s.', column_name, relation, cause), 'Use snowflake_convert().'
	FROM unnest(columns) JOIN pg_attribute USING (attnum), LATERAL (VALUES
		((relation, attnum) <> (key.attrelid, key.attnum) AND EXISTS (
			SELECT FROM pg_depend
			WHERE (refclassid, refobjid, refobjsubid, classid, deptype) = ('pg_class'::regclass, relation, attnum, refclassid, 'i')
				AND objid <> relation), 'is an identity of its own'),
		(EXISTS (SELECT FROM pg_seclabel WHERE (objoid, classoid, objsubid) = (relation, 'pg_class'::regclass, attnum)),
			'has a security label')) AS kinds (applies, cause)
	WHERE attrelid = relation AND is_narrow AND applies
$$;
COMMENT ON FUNCTION idgen_convert_offline_columns(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: blocker: a column has a property that its twin cannot get';

CREATE FUNCTION idgen_convert_offline_indexes(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Index %s %s.', indexrelid::regclass, cause), remedy
	FROM @extschema@.idgen_convert_indexes(columns), LATERAL (VALUES
		(indisexclusion, 'is that of an exclusion constraint, which cannot be built concurrently', 'Use snowflake_convert().'),
		(NOT indimmediate, 'is that of a deferrable constraint, and its copy could not be deferred', 'Use snowflake_convert().'),
		(NOT indisvalid, 'is not valid', 'Drop it, or complete it with REINDEX or ALTER INDEX ... ATTACH PARTITION.'))
		AS kinds (applies, cause, remedy)
	WHERE applies
$$;
COMMENT ON FUNCTION idgen_convert_offline_indexes(idgen_convert_column[]) IS
	'internal: blocker: an index cannot be copied while the table is in use';

CREATE FUNCTION idgen_convert_unfillable(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '55000', NULL,
		format('Constraint %I of %s is NOT VALID, so filling a row that breaks it would fail.', conname, conrelid::regclass),
		'Validate it, or drop it for the time of the conversion.'
	FROM pg_constraint
	WHERE conrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND contype IN ('c', 'n') AND NOT convalidated
		AND coninhcount = 0 AND NOT starts_with(conname, '~idgen_convert_')
	UNION ALL
	SELECT '42501', NULL, format('Filling runs as %s, the owner of %s, who may not read and update it.', relowner::regrole, oid::regclass),
		format('Grant USAGE on schema %s, and SELECT and UPDATE on %s, to %s for the time of the conversion.',
			relnamespace::regnamespace, oid::regclass, relowner::regrole)
	FROM pg_class
	WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND relkind = 'r' AND NOT (
		has_schema_privilege(relowner, relnamespace, 'USAGE')
		AND has_table_privilege(relowner, oid, 'SELECT') AND has_table_privilege(relowner, oid, 'UPDATE'))
$$;
COMMENT ON FUNCTION idgen_convert_unfillable(idgen_convert_column[]) IS
	'internal: blocker: not every row could be filled';

-- Bit 16 of tgtype says UPDATE. A trigger on UPDATE OF some columns fires only if one is generated.
CREATE FUNCTION idgen_convert_update_hooks(tables pg_catalog.regclass[]) RETURNS TABLE (description pg_catalog.text, enabled "char")
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_describe_object(tableoid, oid, 0), tgenabled
	FROM pg_trigger
	WHERE tgrelid = ANY (tables) AND tgtype & 16 <> 0 AND tgfoid <> '@extschema@."idgen_convert_copy"()'::regprocedure
		AND (NOT tgisinternal OR tgparentid <> 0 AND tgconstrindid = 0)
		AND (cardinality(tgattr) = 0 OR EXISTS (
			SELECT FROM pg_attribute WHERE attrelid = tgrelid AND attnum = ANY (tgattr) AND attgenerated <> ''))
	UNION ALL
	SELECT pg_describe_object(tableoid, oid, 0), ev_enabled FROM pg_rewrite WHERE ev_class = ANY (tables) AND ev_type = '2'
$$;
COMMENT ON FUNCTION idgen_convert_update_hooks(pg_catalog.regclass[]) IS
	'internal: the user''s triggers and rules that an UPDATE of a twin could fire';

CREATE FUNCTION idgen_convert_may_silence() RETURNS boolean
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	-- Before PostgreSQL 15, a setting cannot be granted.
	IF current_setting('server_version_num')::integer < 150000 THEN
		RETURN (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
	END IF;
	RETURN has_parameter_privilege('session_replication_role', 'SET');
END
$$;
COMMENT ON FUNCTION idgen_convert_may_silence() IS
	'internal: whether the caller may set session_replication_role';

CREATE FUNCTION idgen_convert_firing_triggers(tables pg_catalog.regclass[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH hooks AS (
		SELECT hook.*, bool_or(enabled = 'O') OVER (PARTITION BY leaf) AS is_silenced
		FROM unnest(tables) AS leaf JOIN pg_class ON oid = leaf, @extschema@.idgen_convert_update_hooks(ARRAY[leaf]) AS hook
		WHERE relkind = 'r'
	)
	SELECT '42501', NULL, format('Filling must not fire %s, and you may not set session_replication_role.', string_agg(description, ', ')),
		'Convert as a superuser or, from PostgreSQL 15, after GRANT SET ON PARAMETER session_replication_role.'
	FROM hooks WHERE enabled = 'O' HAVING count(*) > 0 AND NOT @extschema@.idgen_convert_may_silence()
	UNION ALL
	SELECT '55000', NULL, format('Filling would fire %s, which session_replication_role does not turn off.', description),
		'Enable it without ALWAYS or REPLICA for the time of the conversion.'
	FROM hooks WHERE enabled = 'A' OR enabled = 'R' AND is_silenced
$$;
COMMENT ON FUNCTION idgen_convert_firing_triggers(pg_catalog.regclass[]) IS
	'internal: blocker: filling the twins would fire a trigger or rule';

-- The twin is one more column, and ends up as the last.
CREATE FUNCTION idgen_convert_by_position(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH tables AS MATERIALIZED (
		SELECT oid, oid::regclass::text AS name, reltype FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns))
	), row_functions AS MATERIALIZED (
		SELECT format('%s.%I(', pronamespace::regnamespace, proname) AS call FROM pg_proc WHERE prorettype IN (SELECT reltype FROM tables)
	), positional (description) AS (
		-- As in INSERT INTO history SELECT now(), NEW.*
		SELECT 'function ' || tgfoid::regprocedure
		FROM tables JOIN pg_trigger ON tgrelid = tables.oid
		WHERE tgenabled <> 'D' AND (SELECT prosrc FROM pg_proc WHERE oid = tgfoid)
			~* '\minsert\s+into\M[^;]*(\mselect|\mvalues\s*\(|,)\s*\(?(new|old|\$1)\)?\.\*'
		UNION
		-- An INSERT without a list of columns, into a table whose columns change places
		SELECT 'function ' || function.oid::regprocedure
		FROM @extschema@.idgen_convert_functions(columns) AS function, pg_class
		WHERE pg_class.oid = ANY (ARRAY(
				SELECT relation FROM unnest(columns) AS moved JOIN pg_attribute ON attrelid = relation
				WHERE is_narrow AND pg_attribute.attnum > moved.attnum AND NOT attisdropped AND attname !~ '^idgen_(new|convert)_'
					AND (relation, attname) NOT IN (SELECT relation, column_name FROM unnest(columns) WHERE is_narrow)))
			AND prosrc ~* format('\minsert\s+into\s+("?%s"?\.)?"?%s"?\s+(values|select|table|with)\M',
				@extschema@.idgen_convert_pattern((SELECT nspname FROM pg_namespace WHERE oid = relnamespace)), @extschema@.idgen_convert_pattern(relname))
		UNION
		-- A list of aliases, after a table, a join, or a function that returns a table's rows
		SELECT description
		FROM @extschema@.idgen_convert_carried(columns, true)
		WHERE catalog IN ('pg_class'::regclass, 'pg_policy'::regclass) AND (
			EXISTS (
				SELECT FROM (SELECT token, lead(token, 2) OVER (ORDER BY n) AS alias FROM @extschema@.idgen_convert_tokens(to_create)) AS pairs
				WHERE token IN (SELECT name FROM tables) AND alias LIKE '%_(')
			OR to_create ~ '(?n)JOIN .* (ON|USING) \(.*\)\) ("[^"]+"|[a-z_]\w*)\('
			OR EXISTS (SELECT FROM row_functions WHERE strpos(to_create, call) > 0))
		UNION
		SELECT pg_describe_object('pg_class'::regclass, indexrelid, 0)
		FROM tables JOIN pg_index ON indrelid = oid WHERE concat(indexprs, indpred) LIKE '%:varattno 0 %'
		UNION
		SELECT pg_describe_object(pg_constraint.tableoid, pg_constraint.oid, 0)
		FROM tables JOIN pg_constraint ON conrelid = tables.oid WHERE contype = 'c' AND 0 = ANY (conkey)
	)
	SELECT '0A000', NULL, format('The number or order of the columns matters to %s.', description),
		'Make it name each column, or use snowflake_convert().'
	FROM positional ORDER BY description COLLATE "C"
$$;
COMMENT ON FUNCTION idgen_convert_by_position(idgen_convert_column[]) IS
	'internal: blocker: something takes the columns of a table by their position';

CREATE FUNCTION idgen_convert_no_right_to_refer(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '42501', NULL, format('You lack the right to drop foreign key %I of %s and add it again.', conname, conrelid::regclass),
		'Convert as a role that has the rights of the owners of both its tables.'
	FROM @extschema@.idgen_convert_foreign_keys(columns) JOIN pg_class ON pg_class.oid = conrelid
	WHERE NOT (pg_has_role(relowner, 'USAGE') AND has_table_privilege(confrelid, 'REFERENCES')
		AND @extschema@.idgen_convert_may_lock(conrelid::regclass) AND @extschema@.idgen_convert_may_lock(confrelid::regclass))
	UNION ALL
	SELECT '42501', NULL, format('Row-level security may hide rows of %s when foreign key %I of %s is validated.', confrelid::regclass, conname, conrelid::regclass),
		'Convert as a role that has BYPASSRLS, or give both tables the same owner.'
	FROM @extschema@.idgen_convert_foreign_keys(columns)
	WHERE @extschema@.idgen_convert_hides_keys(confrelid) AND EXISTS (
		SELECT FROM pg_class AS referring, pg_class AS referenced
		WHERE referring.oid = ANY (@extschema@.idgen_convert_family(conrelid::regclass)) AND referenced.oid = confrelid
			AND referring.relowner <> referenced.relowner)
$$;
COMMENT ON FUNCTION idgen_convert_no_right_to_refer(idgen_convert_column[]) IS
	'internal: blocker: the caller may not replace a foreign key, or could not validate it';

CREATE FUNCTION idgen_convert_stray_twins(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH twins AS MATERIALIZED (SELECT * FROM @extschema@.idgen_convert_twins()), narrow AS (
		SELECT relation, column_name, is_inherited, attrelid, pg_attribute.attnum, attname
		FROM unnest(columns) LEFT JOIN pg_attribute ON (attrelid, attname) = (relation, @extschema@.idgen_convert_twin(column_name))
		WHERE is_narrow
	)
	SELECT '55000', NULL, format('Column %I of %s has a twin, but no longer needs one.', column_name, relation),
		'Run the steps of snowflake_convert_cancel(), and start again.'
	FROM twins
	WHERE conversion = @extschema@.idgen_convert_label(key) AND (relation, column_name) NOT IN (SELECT relation, column_name FROM narrow)
		AND @extschema@.idgen_convert_may_take_part(relation, columns)
	UNION ALL
	SELECT '42701', NULL, format('Table %s already has a column %I, which no trigger keeps in step.', relation, attname),
		'Drop or rename that column.'
	FROM narrow
	WHERE attname IS NOT NULL AND NOT is_inherited AND (relation, column_name) NOT IN (SELECT relation, column_name FROM twins)
	UNION ALL
	SELECT DISTINCT '2BP01', NULL, format('The twin %I is used by %s.', attname, pg_describe_object(classid, objid, 0)),
		'Create it again without the twin, which SELECT * includes.'
	FROM narrow JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, attrelid, attnum)
	WHERE classid = ANY ('{pg_rewrite, pg_policy, pg_proc, pg_publication_rel}'::regclass[])
	UNION ALL
	SELECT '55000', NULL, format('No name of a trigger would sort after %I on %s.', last_trigger, relation), 'Give it a shorter name.'
	FROM narrow, @extschema@.idgen_convert_last_trigger(relation) AS last_trigger
	WHERE NOT is_inherited AND last_trigger COLLATE "C" > '~' AND octet_length(last_trigger) > 44
$$;
COMMENT ON FUNCTION idgen_convert_stray_twins(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: blocker: a twin or its trigger is not as the conversion would make it';

CREATE FUNCTION idgen_convert_online_blockers(key pg_catalog.pg_attribute, columns idgen_convert_column[])
	RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT @extschema@.idgen_convert_offline_tables(columns)
		UNION ALL SELECT @extschema@.idgen_convert_offline_columns(key, columns)
		UNION ALL SELECT @extschema@.idgen_convert_offline_indexes(columns)
		UNION ALL SELECT @extschema@.idgen_convert_by_position(columns)
		UNION ALL SELECT @extschema@.idgen_convert_no_right_to_refer(columns)
		UNION ALL SELECT @extschema@.idgen_convert_stray_twins(key, columns))
$$;
COMMENT ON FUNCTION idgen_convert_online_blockers(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the blockers of an online conversion that the catalogs show';

-- A subscriber stops at the first row with a column that it lacks. The setting is not
-- one of idgen's own, which would be an error to misspell: it is read only here.
CREATE FUNCTION idgen_convert_subscribers(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH published AS MATERIALIZED (
		SELECT member, pubupdate
		FROM pg_publication_tables JOIN pg_publication USING (pubname)
			JOIN pg_namespace ON nspname = schemaname
			JOIN pg_class ON (relnamespace, relname) = (pg_namespace.oid, tablename),
			unnest(@extschema@.idgen_convert_family(pg_class.oid::regclass)) AS member
		WHERE pg_class.oid = ANY (@extschema@.idgen_convert_narrow_tables(columns))
	), new AS (
		SELECT *, @extschema@.idgen_convert_twin(column_name) AS twin
		FROM unnest(columns)
		WHERE is_narrow AND relation IN (SELECT @extschema@.idgen_convert_root(member) FROM published)
			AND (relation, column_name) NOT IN (SELECT relation, column_name FROM @extschema@.idgen_convert_twins())
	)
	SELECT DISTINCT '55000', NULL, format('The updates of %s are published, but no index identifies its rows to a subscriber.', member),
		'Give it a primary key, or REPLICA IDENTITY USING INDEX.'
	FROM published JOIN pg_class ON oid = member
	WHERE pubupdate AND relkind = 'r' AND pg_get_replica_identity_index(member) IS NULL
	UNION ALL
	SELECT '55000', NULL, format('Subscribers would stop at the twins in %s.', string_agg(DISTINCT relation::text, ', ')),
		format('On each subscriber, run: %s Then run SET idgen_convert.subscribers_ready = on here. Afterwards, drop the added columns there.',
			string_agg(format('ALTER TABLE %s ALTER COLUMN %I TYPE bigint, ADD COLUMN %I bigint;', relation, column_name, twin), ' '))
	FROM new
	HAVING count(*) > 0 AND NOT coalesce(nullif(current_setting('idgen_convert.subscribers_ready', true), '')::boolean, false)
$$;
COMMENT ON FUNCTION idgen_convert_subscribers(idgen_convert_column[]) IS
	'internal: blocker: logical replication of a table would stop';

CREATE FUNCTION idgen_convert_fill_blockers(columns idgen_convert_column[]) RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT @extschema@.idgen_convert_unfillable(columns)
		UNION ALL SELECT @extschema@.idgen_convert_firing_triggers(ARRAY(SELECT DISTINCT relation FROM @extschema@.idgen_convert_unchecked(columns))))
$$;
COMMENT ON FUNCTION idgen_convert_fill_blockers(idgen_convert_column[]) IS
	'internal: what stands in the way of filling the twins';

-- sql/convert/privileges.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Giving a new object exactly the privileges of the one that it replaces.

CREATE FUNCTION idgen_convert_grants(acl pg_catalog.aclitem[], owner pg_catalog.oid, object pg_catalog.text, column_name pg_catalog.name)
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH grants AS (
		SELECT n, grantor, is_grantable, format('GRANT %s ON %s TO %s%s;',
			string_agg(privilege_type || coalesce(' (' || quote_ident(column_name) || ')', ''), ', ' ORDER BY privilege_type),
			object, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
			CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) AS statement
		FROM unnest(acl) WITH ORDINALITY AS items (item, n), aclexplode(ARRAY[item])
		GROUP BY n, grantor, grantee, is_grantable
	)
	-- Only its grantor can make a grant that a REVOKE of the grant option will take along.
	SELECT string_agg(
		CASE grantor WHEN owner THEN statement
			ELSE format('SET LOCAL ROLE %s; %s SET LOCAL ROLE %L;', grantor::regrole, statement, current_setting('role')) END,
		' ' ORDER BY grantor <> owner, n, is_grantable)
	FROM grants
$$;
COMMENT ON FUNCTION idgen_convert_grants(pg_catalog.aclitem[], pg_catalog.oid, pg_catalog.text, pg_catalog.name) IS
	'internal: the statements that repeat the grants on an object or, given a name, on a column of it';

-- ALTER DEFAULT PRIVILEGES may have given the new object grants that the old one lacks.
CREATE FUNCTION idgen_convert_privileges(old pg_catalog.regclass, object pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH old_relation AS (
		SELECT relowner, coalesce(relacl, usual) AS acl, usual, ARRAY(
			SELECT grantee FROM pg_default_acl, aclexplode(defaclacl)
			WHERE defaclobjtype::text = CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END AND defaclnamespace IN (0, relnamespace)) AS others
		FROM pg_class, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner) AS usual
		WHERE oid = old
	)
	SELECT CASE WHEN others = '{}' AND acl @> usual
		THEN @extschema@.idgen_convert_grants(array_remove(acl, usual[1]), relowner, object, NULL::name)
		ELSE concat_ws(' ',
			(SELECT format('REVOKE ALL ON %s FROM %s;', object,
					string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', '))
				FROM unnest(others || relowner) AS grantee),
			@extschema@.idgen_convert_grants(acl, relowner, object, NULL::name)) END
	FROM old_relation
$$;
COMMENT ON FUNCTION idgen_convert_privileges(pg_catalog.regclass, pg_catalog.text) IS
	'internal: the statements that give a new view or sequence the privileges of an old one, or NULL if it has them';

CREATE FUNCTION idgen_convert_may_become(role pg_catalog.oid) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_has_role(role, CASE WHEN current_setting('server_version_num')::integer >= 160000 THEN 'SET' ELSE 'MEMBER' END)
$$;
COMMENT ON FUNCTION idgen_convert_may_become(pg_catalog.oid) IS
	'internal: whether the caller may SET ROLE to a role, or give it an object';

CREATE FUNCTION idgen_convert_may_create(schema pg_catalog.oid, owner pg_catalog.oid) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_has_role(owner, 'USAGE') AND @extschema@.idgen_convert_may_become(owner)
		AND has_schema_privilege(schema, 'USAGE') AND has_schema_privilege(schema, 'CREATE')
		AND (has_schema_privilege(owner, schema, 'CREATE') OR (SELECT rolsuper FROM pg_roles WHERE rolname = current_user))
$$;
COMMENT ON FUNCTION idgen_convert_may_create(pg_catalog.oid, pg_catalog.oid) IS
	'internal: whether the caller may replace an object of that owner in that schema';

-- sql/convert/rehearsal.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Whether views, policies, triggers and indexes are still valid once a column is a
-- bigint. Only PostgreSQL can tell, so they are created on empty temporary copies of
-- the tables, in a subtransaction that is then rolled back.

CREATE FUNCTION idgen_convert_copy_table(original pg_catalog.regclass, widened idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	copy CONSTANT text := (SELECT format('pg_temp.%I', relname) FROM pg_class WHERE oid = original);
	statement text;
BEGIN
	EXECUTE format('CREATE TABLE %s (LIKE %s)', copy, original);
	FOR statement IN
		SELECT format('ALTER TABLE %s ALTER COLUMN %I TYPE bigint', copy, column_name)
		FROM unnest(widened) WHERE relation = original AND is_narrow
		UNION ALL
		-- A view may group by the primary key alone.
		SELECT format('ALTER TABLE %s ADD %s', copy, pg_get_constraintdef(oid))
		FROM pg_constraint WHERE conrelid = original AND contype = 'p'
		UNION ALL
		-- The functions in an index run as the table's owner, who must not become a superuser here.
		SELECT format('ALTER TABLE %s OWNER TO %s', copy, relowner::regrole)
		FROM pg_class WHERE oid = original AND (SELECT rolsuper FROM pg_roles WHERE rolname = current_user)
	LOOP
		EXECUTE statement;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_copy_table(pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: makes an empty temporary table of the same name, in which those columns are bigints';

CREATE FUNCTION idgen_convert_definitions(columns idgen_convert_column[])
	RETURNS TABLE (n bigint, description pg_catalog.text, relation pg_catalog.regclass, is_view boolean, statement pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 0, pg_describe_object('pg_class'::regclass, indexrelid, 0), indrelid::regclass, false,
		format('CREATE INDEX ON %s %s', @extschema@.idgen_convert_name(indrelid::regclass), @extschema@.idgen_convert_index_body(indexrelid::regclass))
	FROM @extschema@.idgen_convert_indexes(columns) JOIN pg_class ON oid = indexrelid
	WHERE NOT relispartition AND NOT indisprimary
	UNION ALL
	SELECT n, description, relation, catalog = 'pg_class'::regclass, to_create
	FROM @extschema@.idgen_convert_carried(columns, false)
	WHERE catalog <> 'pg_publication_rel'::regclass
$$;
COMMENT ON FUNCTION idgen_convert_definitions(idgen_convert_column[]) IS
	'internal: the definitions that PostgreSQL will read again with the new type';

CREATE FUNCTION idgen_convert_rehearse(columns idgen_convert_column[], widen boolean)
	RETURNS TABLE (description pg_catalog.text, code pg_catalog.text, failure pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET client_min_messages = error SET default_tablespace = ''
AS $$
DECLARE
	originals text[] := '{}';
	copies text[] := '{}';
	item record;
BEGIN
	FOR item IN
		WITH definitions AS MATERIALIZED (SELECT * FROM @extschema@.idgen_convert_definitions(columns)), items AS (
			SELECT -1 AS n, NULL AS description, relation, true AS makes_copy, NULL AS statement
			FROM (
				SELECT relation FROM definitions WHERE NOT is_view
				UNION
				SELECT narrow FROM unnest(@extschema@.idgen_convert_narrow_tables(columns)) AS narrow
				WHERE EXISTS (SELECT FROM definitions WHERE strpos(statement, narrow::text) > 0)) AS used
			WHERE relation NOT IN (SELECT relation FROM definitions WHERE is_view)
			UNION ALL
			TABLE definitions
		)
		SELECT items.*, @extschema@.idgen_convert_name(relation) AS original, format('pg_temp.%I', relname) AS copy
		FROM items JOIN pg_class ON oid = relation
		ORDER BY n, items.description COLLATE "C"
	LOOP
		-- If the copy could not be made, the statement would reach the real table.
		CONTINUE WHEN NOT item.makes_copy AND item.original <> ALL (originals);
		BEGIN
			IF item.statement IS NULL THEN
				PERFORM @extschema@.idgen_convert_copy_table(item.relation, CASE WHEN widen THEN columns END);
			ELSE
				EXECUTE @extschema@.idgen_convert_rename(item.statement, originals || item.original, copies || item.copy);
			END IF;
			originals := originals || item.original;
			copies := copies || item.copy;
		EXCEPTION WHEN OTHERS THEN
			RETURN QUERY SELECT item.description, SQLSTATE, SQLERRM WHERE item.statement IS NOT NULL;
		END;
	END LOOP;
	RAISE 'the rehearsal is over';
EXCEPTION WHEN raise_exception THEN
	RETURN;
END
$$;
COMMENT ON FUNCTION idgen_convert_rehearse(idgen_convert_column[], boolean) IS
	'internal: the definitions that fail on copies of the tables, with or without the change of type';

CREATE FUNCTION idgen_convert_failing_definitions(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT EXISTS (SELECT FROM @extschema@.idgen_convert_definitions(columns)) THEN
		RETURN;
	ELSIF current_setting('transaction_read_only')::boolean OR NOT has_database_privilege(current_database(), 'TEMPORARY') THEN
		RAISE WARNING 'views, policies, triggers and indexes could not be tried with a bigint'
			USING HINT = 'That takes a transaction that may create temporary tables.';
		RETURN;
	END IF;

	-- What fails with the old type too is a fault of the copies, unless a privilege is missing.
	RETURN QUERY
	SELECT code, NULL, format('With a bigint, %s cannot be created again: %s.', description, failure),
		'Change it so that it can, or drop it for the time of the conversion.'
	FROM @extschema@.idgen_convert_rehearse(columns, true)
	WHERE code = '42501' OR description NOT IN (SELECT description FROM @extschema@.idgen_convert_rehearse(columns, false));
END
$$;
COMMENT ON FUNCTION idgen_convert_failing_definitions(idgen_convert_column[]) IS
	'internal: blocker: a view, policy, trigger or index is not valid with a bigint';

-- sql/convert/steps.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The steps of snowflake_convert(), each with the statement that undoes it.

-- DROP IDENTITY takes its sequence along, so a copy takes over the name first.
-- The position is copied when the steps run, so they may be saved for later.
CREATE FUNCTION idgen_convert_identity(key pg_catalog.pg_attribute, sequence pg_catalog.regclass)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	alter_key CONSTANT text := format('ALTER TABLE %s ALTER COLUMN %I', key.attrelid::regclass, key.attname);
	name CONSTANT text := @extschema@.idgen_convert_name(sequence);
	spare_name CONSTANT name := @extschema@.idgen_free_name(sequence, '_identity'::text);
	copy_position CONSTANT text := 'SELECT pg_catalog.setval(%L, last_value, is_called) FROM %s;';
	old record;
	spare text;
	options text;
BEGIN
	SELECT * INTO STRICT old FROM pg_class JOIN pg_sequence ON seqrelid = oid WHERE oid = sequence;
	spare := format('%s.%I', old.relnamespace::regnamespace, spare_name);
	-- A maximum that only comes from the type is left to the type.
	options := concat_ws(' ', 'START', old.seqstart, 'INCREMENT', old.seqincrement, 'MINVALUE', old.seqmin,
		'MAXVALUE ' || nullif(old.seqmax, 2::numeric ^ (8 * key.attlen - 1) - 1)::bigint,
		'CACHE', old.seqcache, CASE WHEN old.seqcycle THEN 'CYCLE' END);

	RETURN QUERY VALUES
		(format('ALTER SEQUENCE %s RENAME TO %I;', name, spare_name),
			format('ALTER SEQUENCE %s RENAME TO %I;', spare, old.relname)),
		(format('CREATE SEQUENCE %s AS %s %s;', name, old.seqtypid::regtype, options)
				|| CASE WHEN pg_get_userbyid(old.relowner) = current_user THEN ''
					ELSE format(' ALTER SEQUENCE %s OWNER TO %s;', name, old.relowner::regrole) END,
			format('DROP SEQUENCE %s;', name)),
		(format(copy_position, name, spare), format(copy_position, spare, name));

	RETURN QUERY
	SELECT restore[1], restore[2]
	FROM (
		SELECT array_agg(concat_ws(' ', @extschema@.idgen_convert_privileges(sequence, object),
			@extschema@.idgen_convert_comment(object, obj_description(sequence, 'pg_class'))))
		FROM unnest(ARRAY['SEQUENCE ' || name, 'SEQUENCE ' || spare]) AS object) AS both_ways (restore)
	WHERE restore[1] <> '';

	RETURN QUERY VALUES (alter_key || ' DROP IDENTITY;',
		format('%s ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s);',
			alter_key, CASE key.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, spare, options));
END
$$;
COMMENT ON FUNCTION idgen_convert_identity(pg_catalog.pg_attribute, pg_catalog.regclass) IS
	'internal: the steps of a conversion that drop an identity and keep its sequence';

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

-- Tools that find an owned sequence reset it to the largest key. Citus does not let it go.
CREATE FUNCTION idgen_convert_release(key pg_catalog.pg_attribute) RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('ALTER SEQUENCE %s OWNED BY NONE;', sequence),
		format('ALTER SEQUENCE %s OWNED BY %s.%I;', sequence, key.attrelid::regclass, key.attname)
	FROM @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname) AS sequence
	WHERE sequence IS NOT NULL AND key.attidentity = '' AND NOT @extschema@.idgen_convert_is_in_citus(key.attrelid::regclass, sequence)
$$;
COMMENT ON FUNCTION idgen_convert_release(pg_catalog.pg_attribute) IS
	'internal: the step of a conversion that parts a serial column from its sequence';

-- One statement, and so one rewrite, for each table.
CREATE FUNCTION idgen_convert_retype(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE bigint', column_name), ', ' ORDER BY attnum)),
		format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE %s', column_name, type), ', ' ORDER BY attnum))
	FROM unnest(columns)
	WHERE is_narrow AND NOT is_inherited
	GROUP BY relation
	ORDER BY relation = key.attrelid, relation::text
$$;
COMMENT ON FUNCTION idgen_convert_retype(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the steps of snowflake_convert that widen columns';

CREATE FUNCTION idgen_convert_steps(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	WITH carried AS (
		SELECT n, to_drop, concat_ws(' ', to_create, to_restore) AS to_create FROM @extschema@.idgen_convert_carried(columns, false)
	), forced (to_lift, to_force) AS (
		SELECT format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY;', referenced), format('ALTER TABLE %s FORCE ROW LEVEL SECURITY;', referenced)
		FROM (SELECT DISTINCT confrelid::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)) AS tables (referenced)
		WHERE @extschema@.idgen_convert_hides_keys(referenced::oid)
	), locking (statement) AS (
		SELECT concat_ws(' ', @extschema@.idgen_convert_citus_setting(columns),
			format('SELECT %s.idgen_convert_lock(%L::pg_catalog.regclass[], false);',
				'@extschema@', @extschema@.idgen_convert_to_lock(key, columns)))
	), steps (phase, statement, undo, n) AS (
		SELECT 1, statement, statement, 1 FROM locking
		UNION ALL
		SELECT 2, to_drop, to_create, -n FROM carried
		UNION ALL
		SELECT 2, to_lift, to_force, 0 FROM forced
		UNION ALL
		SELECT 4, * FROM @extschema@.idgen_convert_retype(key, columns) WITH ORDINALITY
		UNION ALL
		SELECT 5, to_force, to_lift, 0 FROM forced
		UNION ALL
		SELECT 5, to_create, to_drop, n FROM carried
		UNION ALL
		SELECT 6, recompile, recompile, 1 FROM @extschema@.idgen_convert_recompile(columns) AS recompile WHERE recompile IS NOT NULL
		UNION ALL
		SELECT 7, * FROM @extschema@.idgen_convert_identity(key, @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname)) WITH ORDINALITY
		WHERE key.attidentity <> ''
		UNION ALL
		-- The default comes after the wider type, except that Citus widens no column whose default is a sequence.
		SELECT CASE WHEN key.attrelid IN (SELECT relation FROM @extschema@.idgen_convert_citus_tables()) THEN 3 ELSE 8 END, *
		FROM @extschema@.idgen_convert_default(key, layout) WITH ORDINALITY
		UNION ALL
		SELECT 9, * FROM @extschema@.idgen_convert_release(key) WITH ORDINALITY
	)
	-- The way back starts at the last step, and needs the same locks.
	SELECT row_number() OVER in_order, statement, phase = 4,
		concat_ws(' ', CASE WHEN lead(phase) OVER in_order IS NULL AND phase <> 4 THEN (TABLE locking) END, undo)
	FROM steps
	WINDOW in_order AS (ORDER BY phase, n, statement COLLATE "C")
	ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_convert_steps(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout) IS
	'internal: all steps of snowflake_convert';

-- sql/convert/swap.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The swap: in one short transaction, each twin takes the place of its column.
-- No statement here reads or writes a row.

CREATE FUNCTION idgen_convert_swap_columns(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	-- A sequence would be dropped with the column that owns it.
	SELECT format('ALTER SEQUENCE %s OWNED BY %s.%I;', objid::regclass, relation, @extschema@.idgen_convert_twin(column_name))
	FROM unnest(columns) JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, attnum)
	WHERE is_narrow AND (classid, deptype) = (refclassid, 'a') AND (SELECT relkind = 'S' FROM pg_class WHERE oid = objid)
		AND objid IS DISTINCT FROM @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname)
	UNION ALL
	SELECT format('DROP TRIGGER %I ON %s; ALTER TABLE %2$s DROP COLUMN %3$I; ALTER TABLE %2$s RENAME COLUMN %4$I TO %3$I;',
		trigger_name, relation, column_name, @extschema@.idgen_convert_twin(column_name))
	FROM unnest(columns) JOIN @extschema@.idgen_convert_twins() USING (relation, column_name)
	WHERE is_narrow
$$;
COMMENT ON FUNCTION idgen_convert_swap_columns(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the statements that drop each column and give its name to the twin';

-- From PostgreSQL 18 the constraint has a name. A partition keeps a name of its own only if it comes before its parent.
CREATE FUNCTION idgen_convert_swap_not_null(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH not_null AS MATERIALIZED (
		SELECT relation, column_name, conname, connoinherit, obj_description(pg_constraint.oid, 'pg_constraint') AS comment
		FROM unnest(columns) JOIN pg_attribute USING (attnum)
			LEFT JOIN pg_constraint ON (conrelid, contype, conkey) = (relation, 'n', ARRAY[attnum])
		WHERE attrelid = relation AND is_narrow AND attnotnull
	)
	(SELECT CASE WHEN conname IS NULL THEN format('ALTER TABLE %s ALTER COLUMN %I SET NOT NULL;', relation, column_name)
		ELSE format('ALTER TABLE %s ADD CONSTRAINT %I NOT NULL %I%s;', relation, conname, column_name,
			CASE WHEN connoinherit THEN ' NO INHERIT' END) END
	FROM not_null AS child
	WHERE NOT EXISTS (
		SELECT FROM pg_inherits JOIN not_null AS parent ON parent.relation = inhparent
		WHERE inhrelid = child.relation AND parent.column_name = child.column_name AND parent.conname IS NOT DISTINCT FROM child.conname)
	ORDER BY (SELECT count(*) FROM pg_partition_ancestors(relation)) DESC)
	UNION ALL
	SELECT @extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, relation), comment) FROM not_null WHERE comment IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_swap_not_null(idgen_convert_column[]) IS
	'internal: the statements that make the new columns NOT NULL';

CREATE FUNCTION idgen_convert_swap_properties(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT concat_ws(' ',
		alter_column || ' SET DEFAULT ' || pg_get_expr(adbin, adrelid) || ';',
		alter_column || ' SET STATISTICS ' || nullif(attstattarget, -1) || ';',
		alter_column || ' SET (' || array_to_string(attoptions, ', ') || ');',
		@extschema@.idgen_convert_grants(attacl, relowner, 'TABLE ' || relation, column_name),
		format('COMMENT ON COLUMN %s.%I IS %L;', relation, column_name, col_description(relation, attnum)))
	FROM unnest(columns) JOIN pg_attribute USING (attnum) JOIN pg_class ON pg_class.oid = relation
		LEFT JOIN pg_attrdef ON (adrelid, adnum) = (relation, attnum),
		format('ALTER TABLE ONLY %s ALTER COLUMN %I', relation, column_name) AS alter_column
	WHERE attrelid = relation AND is_narrow
$$;
COMMENT ON FUNCTION idgen_convert_swap_properties(idgen_convert_column[]) IS
	'internal: the statements that give the new columns the defaults, options, grants and comments of the old';

CREATE FUNCTION idgen_convert_swap_checks(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH copies AS MATERIALIZED (
		SELECT relation, name, conname FROM @extschema@.idgen_convert_checks(columns) JOIN pg_constraint ON oid = original
	)
	SELECT format('ALTER TABLE %s RENAME CONSTRAINT %I TO %I;', relation, name, conname) FROM copies
	UNION ALL
	SELECT @extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, conrelid::regclass), obj_description(oid, 'pg_constraint'))
	FROM copies JOIN pg_constraint USING (conname)
	WHERE conrelid = ANY (@extschema@.idgen_convert_family(relation))
	UNION ALL
	SELECT format('ALTER TABLE %s DROP CONSTRAINT IF EXISTS %I;', conrelid::regclass, conname)
	FROM pg_constraint
	WHERE conrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND starts_with(conname, '~idgen_convert_') AND coninhcount = 0
		AND conname NOT IN (SELECT name FROM copies)
$$;
COMMENT ON FUNCTION idgen_convert_swap_checks(idgen_convert_column[]) IS
	'internal: the statements that give the copies of CHECK constraints their names, and drop the conversion''s own';

CREATE FUNCTION idgen_convert_replace_index(index pg_catalog.regclass, twin pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE relkind
		WHEN 'i' THEN concat_ws(' ', format('ALTER INDEX %s RENAME TO %I;', twin, relname),
			add_constraint || CASE WHEN indisprimary THEN 'PRIMARY KEY' ELSE 'UNIQUE' END || format(' USING INDEX %I;', relname))
		ELSE concat_ws(' ',
			coalesce(add_constraint || pg_get_constraintdef(pg_constraint.oid)
				|| coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', ''), pg_get_indexdef(index)) || ';',
			(SELECT format('ALTER INDEX %s SET TABLESPACE %I;', index, spcname) FROM pg_tablespace WHERE oid = reltablespace))
		END
	FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
		LEFT JOIN pg_constraint ON (conrelid, conindid) = (indrelid, indexrelid) AND contype IN ('p', 'u'),
		LATERAL (SELECT format('ALTER TABLE ONLY %s ADD CONSTRAINT ', indrelid::regclass) || quote_ident(conname) || ' ') AS start (add_constraint)
	WHERE indexrelid = index
$$;
COMMENT ON FUNCTION idgen_convert_replace_index(pg_catalog.regclass, pg_catalog.text) IS
	'internal: the statements that put a copy in the place of an index, or create a partitioned one that is still empty';

CREATE FUNCTION idgen_convert_index_properties(index pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT concat_ws(' ',
		(SELECT format('ALTER INDEX %s ATTACH PARTITION %s;', inhparent::regclass, index) FROM pg_inherits WHERE inhrelid = index),
		CASE WHEN indisreplident THEN format('ALTER TABLE ONLY %s REPLICA IDENTITY USING INDEX %I;', indrelid::regclass, relname) END,
		CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I;', indrelid::regclass, relname) END,
		(SELECT string_agg(format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s;', index, attnum, attstattarget), ' ')
			FROM pg_attribute WHERE attrelid = index AND attstattarget >= 0),
		@extschema@.idgen_convert_comment('INDEX ' || index, obj_description(index, 'pg_class')),
		(SELECT @extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, indrelid::regclass), obj_description(oid, 'pg_constraint'))
			FROM pg_constraint WHERE (conrelid, conindid) = (indrelid, index) AND contype IN ('p', 'u')))
	FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
	WHERE indexrelid = index
$$;
COMMENT ON FUNCTION idgen_convert_index_properties(pg_catalog.regclass) IS
	'internal: the statements that give a new index the parent, roles and comments of the old';

CREATE FUNCTION idgen_convert_swap_indexes(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH indexes AS MATERIALIZED (
		SELECT indexrelid::regclass AS index, name AS twin, (SELECT count(*) FROM pg_partition_ancestors(indexrelid)) AS depth
		FROM @extschema@.idgen_convert_indexes(columns) LEFT JOIN @extschema@.idgen_convert_twin_indexes(columns) ON original = indexrelid
	)
	-- First go the copies of indexes that have been dropped or changed since.
	SELECT format('DROP INDEX %s;', indexrelid::regclass)
	FROM pg_index JOIN pg_class ON oid = indexrelid
	WHERE indrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND relname ~ '^idgen_convert_[0-9a-f]{16}$'
		AND NOT EXISTS (SELECT FROM indexes WHERE to_regclass(twin) = indexrelid)
	UNION ALL
	-- An index has its own names for its columns, which psql shows.
	SELECT format('ALTER TABLE %s RENAME COLUMN %I TO %I;', twin, new.attname, old.attname)
	FROM indexes JOIN pg_attribute AS old ON old.attrelid = index
		JOIN pg_attribute AS new ON (new.attrelid, new.attnum) = (to_regclass(twin), old.attnum)
	WHERE new.attname = @extschema@.idgen_convert_twin(old.attname)
	UNION ALL
	SELECT @extschema@.idgen_convert_replace_index(index, twin) FROM indexes
	UNION ALL
	(SELECT @extschema@.idgen_convert_index_properties(index) FROM indexes ORDER BY depth DESC)
$$;
COMMENT ON FUNCTION idgen_convert_swap_indexes(idgen_convert_column[]) IS
	'internal: the statements that put the copies in the place of the indexes';

CREATE FUNCTION idgen_convert_swap_statements(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout)
	RETURNS pg_catalog.text[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	WITH carried AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_convert_carried(columns, true)
	), foreign_keys AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_convert_foreign_keys(columns)
	), statements (phase, statement, n) AS (
		SELECT 1, to_drop, -n FROM carried
		UNION ALL
		SELECT 2, format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname), 0 FROM foreign_keys
		UNION ALL
		SELECT 3, statement, ordinality
		FROM @extschema@.idgen_convert_identity(key, @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname)) WITH ORDINALITY
		WHERE key.attidentity <> ''
		UNION ALL
		SELECT 3, statement, 0 FROM @extschema@.idgen_convert_release(key)
		UNION ALL
		SELECT 4, * FROM @extschema@.idgen_convert_swap_columns(key, columns) WITH ORDINALITY
		UNION ALL
		SELECT 5, * FROM @extschema@.idgen_convert_swap_not_null(columns) WITH ORDINALITY
		UNION ALL
		SELECT 6, * FROM @extschema@.idgen_convert_swap_properties(columns) WITH ORDINALITY
		UNION ALL
		SELECT 7, statement, 0 FROM @extschema@.idgen_convert_default(key, layout)
		UNION ALL
		SELECT 8, * FROM @extschema@.idgen_convert_swap_checks(columns) WITH ORDINALITY
		UNION ALL
		SELECT 9, * FROM @extschema@.idgen_convert_swap_indexes(columns) WITH ORDINALITY
		UNION ALL
		SELECT 10, @extschema@.idgen_convert_add_foreign_key(oid), oid::bigint FROM foreign_keys
		UNION ALL
		SELECT 11, concat_ws(' ', to_create, to_restore), n FROM carried
		UNION ALL
		SELECT 12, @extschema@.idgen_convert_recompile(columns), 0
	)
	SELECT array_agg(statement ORDER BY phase, n) FROM statements WHERE statement <> ''
$$;
COMMENT ON FUNCTION idgen_convert_swap_statements(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout) IS
	'internal: all statements of the swap, made while the old columns are still there';

-- A snapshot from before the filling sees rows without a twin, and would read their keys as NULL.
CREATE FUNCTION idgen_convert_old_transactions(columns idgen_convert_column[]) RETURNS pg_catalog.text[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT virtualxid
		FROM pg_stat_activity JOIN pg_locks USING (pid)
		WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL AND virtualxid = virtualtransaction
			AND age(backend_xmin) >= (
				SELECT min(age(xmin)) FROM pg_constraint
				WHERE conrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND starts_with(conname, '~idgen_convert_')))
$$;
COMMENT ON FUNCTION idgen_convert_old_transactions(idgen_convert_column[]) IS
	'internal: the transactions whose snapshots may be older than the validation of a twin';

CREATE FUNCTION idgen_convert_swap_now(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET default_tablespace = ''
AS $$
DECLARE
	key pg_attribute := @extschema@.idgen_convert_key(relation, column_name);
	columns @extschema@.idgen_convert_column[] := @extschema@.idgen_convert_linked(key);
	locked CONSTANT regclass[] := @extschema@.idgen_convert_to_lock(key, columns);
	statement text;
BEGIN
	PERFORM @extschema@.idgen_convert_lock(locked, true);

	-- Only what is seen under the locks counts.
	key := @extschema@.idgen_convert_key(relation, column_name);
	IF @extschema@.idgen_convert_is_done(key, layout) THEN
		RETURN;
	END IF;
	columns := @extschema@.idgen_convert_linked(key);
	IF NOT @extschema@.idgen_convert_to_lock(key, columns) <@ locked THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('the schema changed while the conversion of %s waited for its locks', relation),
			HINT = 'Run the steps of snowflake_convert_online() again.';
	END IF;
	PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_catalog_blockers(key, columns, true));
	PERFORM @extschema@.idgen_convert_require(key, columns, 'swap'::text);

	-- Writers are waiting now, so any other lock must come at once.
	SET LOCAL lock_timeout = '200ms';
	SET LOCAL client_min_messages = warning;
	FOREACH statement IN ARRAY @extschema@.idgen_convert_swap_statements(key, columns, layout) LOOP
		EXECUTE statement;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_swap_now(pg_catalog.regclass, pg_catalog.name, snowflake_layout) IS
	'internal: locks the tables, makes sure that the twins are complete, and swaps';

CREATE FUNCTION idgen_convert_swap(key pg_catalog.pg_attribute, layout snowflake_layout, progress idgen_convert_progress)
	RETURNS idgen_convert_progress
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	columns @extschema@.idgen_convert_column[];
	root regclass;
BEGIN
	IF progress.old_transactions IS NULL THEN
		columns := @extschema@.idgen_convert_linked(key);
		PERFORM @extschema@.idgen_convert_require(key, columns, 'swap'::text);
		PERFORM @extschema@.idgen_convert_refuse(key, @extschema@.idgen_convert_blockers(key, columns, layout, true));
		-- The new columns need statistics from their first query on.
		FOR root IN SELECT DISTINCT relation FROM unnest(columns) WHERE is_narrow AND NOT is_inherited LOOP
			EXECUTE format('ANALYZE %s', root);
		END LOOP;
		progress.old_transactions := @extschema@.idgen_convert_old_transactions(columns);
		progress.reported_at := clock_timestamp();
	ELSIF EXISTS (SELECT FROM pg_locks WHERE virtualxid = ANY (progress.old_transactions) AND virtualxid = virtualtransaction) THEN
		IF clock_timestamp() > progress.reported_at + '10 s' THEN
			RAISE NOTICE 'waiting for the transactions that began before the twins were filled, in processes %',
				(SELECT string_agg(DISTINCT pid::text, ', ') FROM pg_locks WHERE virtualtransaction = ANY (progress.old_transactions));
			progress.reported_at := clock_timestamp();
		END IF;
		PERFORM pg_sleep(0.1);
	ELSE
		PERFORM @extschema@.idgen_convert_swap_now(key.attrelid::regclass, key.attname, layout);
		progress.finished := true;
	END IF;
	RETURN progress;
END
$$;
COMMENT ON FUNCTION idgen_convert_swap(pg_catalog.pg_attribute, snowflake_layout, idgen_convert_progress) IS
	'internal: one transaction of the step that gets ready, waits for old snapshots, and swaps';

-- sql/convert/text.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Reading and writing the definitions that PostgreSQL prints.

-- Unlike the text of a regclass, this names the schema of a temporary relation too.
CREATE FUNCTION idgen_convert_name(relation pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('%s.%I', relnamespace::regnamespace, relname) FROM pg_class WHERE oid = relation
$$;
COMMENT ON FUNCTION idgen_convert_name(pg_catalog.regclass) IS
	'internal: the qualified name of a relation';

-- A token is a string, a type of several words, a dotted name, or other text. A name takes
-- along the keyword or punctuation that shows it to be a type, field, collation, index
-- method, label, function or option, so that it never equals the name of a column or a table.
CREATE FUNCTION idgen_convert_tokens(definition pg_catalog.text) RETURNS TABLE (n bigint, token pg_catalog.text)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT n, match[1]
	FROM regexp_matches(definition COLLATE "C", $re$(?x)
		'(?:[^']|'')*'
		| (?: :: | (?: AS | RETURNING )\  ) [a-z]+ (?: \(\d+\) )? (?: \ [a-z]+ )+
		| (?: :: | \. | (?: AS | COLLATE | RETURNING | USING )\  | EXTRACT\( | XML(?: ELEMENT | PI )\(NAME\  )?
			(?: "(?:[^"]|"")*" | \w+ ) (?: \. (?: "(?:[^"]|"")*" | \w+ ) )* (?: \( | = | \ => )?
		| .$re$, 'g') WITH ORDINALITY AS matches (match, n)
$$;
COMMENT ON FUNCTION idgen_convert_tokens(pg_catalog.text) IS
	'internal: splits a definition that PostgreSQL printed into tokens';

CREATE FUNCTION idgen_convert_rename(definition pg_catalog.text, old_names pg_catalog.text[], new_names pg_catalog.text[])
	RETURNS pg_catalog.text
	LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT string_agg(coalesce(new_names[array_position(old_names, token COLLATE "default")], token), '' ORDER BY n)
	FROM @extschema@.idgen_convert_tokens(definition)
$$;
COMMENT ON FUNCTION idgen_convert_rename(pg_catalog.text, pg_catalog.text[], pg_catalog.text[]) IS
	'internal: replaces names of columns or tables, quoted as SQL needs, in a definition that PostgreSQL printed';

CREATE FUNCTION idgen_convert_pattern(name pg_catalog.name) RETURNS pg_catalog.text
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT regexp_replace(name, '[][\\^$.|?*+(){}]', '\\\&', 'g')
$$;
COMMENT ON FUNCTION idgen_convert_pattern(pg_catalog.name) IS
	'internal: a regular expression that matches just that name';

CREATE FUNCTION idgen_convert_index_body(index pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT substr(pg_get_indexdef(index), 1 + length(format('CREATE %sINDEX %I ON %s',
			CASE WHEN indisunique THEN 'UNIQUE ' END, relname, CASE relkind WHEN 'I' THEN 'ONLY ' END))
		+ length(format('%s.%I ', regexp_replace(relnamespace::regnamespace::text, '^pg_temp_\d+$', 'pg_temp'),
			(SELECT relname FROM pg_class WHERE oid = indrelid))))
	FROM pg_index JOIN pg_class ON oid = indexrelid
	WHERE indexrelid = index
$$;
COMMENT ON FUNCTION idgen_convert_index_body(pg_catalog.regclass) IS
	'internal: the definition of an index from USING on';

CREATE FUNCTION idgen_convert_comment(object pg_catalog.text, comment pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('COMMENT ON %s IS %L;', object, comment)
$$;
COMMENT ON FUNCTION idgen_convert_comment(pg_catalog.text, pg_catalog.text) IS
	'internal: the statement that restores a comment, or NULL if there is none';

-- sql/convert/twins.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The twins of an online conversion: a bigint beside each column to widen, with
-- copies of the column's CHECK constraints and indexes.
--
-- A trigger keeps the twin equal to its column, and a CHECK constraint refuses any
-- row in which it is not. Once that constraint is validated, PostgreSQL itself vouches
-- for every row, whatever else has written to the table. Only then is a column dropped.
--
-- The catalogs are the only state. The name of a copy is made from the original's
-- definition, so a copy is never taken for that of a definition that has changed.

CREATE FUNCTION idgen_convert_label(key pg_catalog.pg_attribute) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
AS $$
	SELECT format('%s.%I', key.attrelid::regclass, key.attname)
$$;
COMMENT ON FUNCTION idgen_convert_label(pg_catalog.pg_attribute) IS
	'internal: the name by which an online conversion marks its triggers';

CREATE FUNCTION idgen_convert_digest(definition pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'idgen_convert_' || left(encode(sha256(convert_to(definition, 'UTF8')), 'hex'), 16)
$$;
COMMENT ON FUNCTION idgen_convert_digest(pg_catalog.text) IS
	'internal: a name for the copy of that definition';

CREATE FUNCTION idgen_convert_twin(column_name pg_catalog.name) RETURNS pg_catalog.name
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE WHEN twin::name::text = twin THEN twin ELSE @extschema@.idgen_convert_digest(column_name::text) END::name
	FROM concat('idgen_new_', column_name) AS twin
$$;
COMMENT ON FUNCTION idgen_convert_twin(pg_catalog.name) IS
	'internal: the name of a column''s twin';

CREATE FUNCTION idgen_convert_copy() RETURNS pg_catalog.trigger
	AS 'MODULE_PATHNAME', 'idgen_convert_copy' LANGUAGE c;
COMMENT ON FUNCTION idgen_convert_copy() IS
	'internal: the trigger that copies a column to its twin; its arguments name the column, the twin and the conversion';

CREATE FUNCTION idgen_convert_twins()
	RETURNS TABLE (relation pg_catalog.regclass, column_name pg_catalog.name, conversion pg_catalog.text, trigger_name pg_catalog.name)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT tgrelid::regclass, arguments[1]::name, arguments[3], tgname
	FROM pg_trigger, LATERAL (
		-- Each argument ends in a zero byte.
		SELECT array_agg(convert_from(decode(hex[1], 'hex'), getdatabaseencoding()))
		FROM regexp_matches(encode(tgargs, 'hex'), '((?:[^0].|0[^0])*)00', 'g') AS hex) AS parsed (arguments)
	WHERE tgfoid = '@extschema@."idgen_convert_copy"()'::regprocedure AND tgparentid = 0
$$;
COMMENT ON FUNCTION idgen_convert_twins() IS
	'internal: the columns that have a twin, apart from those of partitions';

-- Anyone can put a conversion's label on a trigger of their own. So it counts only on a table
-- that refers to the key, or whose owner could make it do so, as after a foreign key was dropped.
CREATE FUNCTION idgen_convert_may_take_part(labelled pg_catalog.regclass, columns idgen_convert_column[]) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM pg_class, unnest(columns)
		WHERE oid = labelled AND (relation = labelled OR has_column_privilege(relowner, relation::oid, attnum, 'REFERENCES')))
$$;
COMMENT ON FUNCTION idgen_convert_may_take_part(pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: whether a table can have a twin that belongs to the conversion of those columns';

CREATE FUNCTION idgen_convert_for_twins(definition pg_catalog.text, table_oid pg_catalog.regclass, columns idgen_convert_column[])
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_rename(definition,
		array_agg(quote_ident(column_name)) COLLATE "default", array_agg(quote_ident(@extschema@.idgen_convert_twin(column_name))) COLLATE "default")
	FROM unnest(columns) WHERE relation = table_oid AND is_narrow
$$;
COMMENT ON FUNCTION idgen_convert_for_twins(pg_catalog.text, pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: a definition with the twins in place of a table''s columns to widen';

CREATE FUNCTION idgen_convert_root(relation pg_catalog.regclass) RETURNS pg_catalog.regclass
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(pg_partition_root(relation), relation)
$$;
COMMENT ON FUNCTION idgen_convert_root(pg_catalog.regclass) IS
	'internal: the topmost table of which this is a partition, or the table itself';

CREATE FUNCTION idgen_convert_family(relation pg_catalog.regclass) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (member) AS (
		VALUES (relation)
		UNION
		SELECT inhrelid::regclass FROM family JOIN pg_inherits ON inhparent = member
	)
	SELECT ARRAY(TABLE family)
$$;
COMMENT ON FUNCTION idgen_convert_family(pg_catalog.regclass) IS
	'internal: a table and all its partitions or children, parents first; unlike pg_partition_tree(), it locks none';

-- A row is checked in the order of the names, so with the "~" an error names the user's own constraint.
CREATE FUNCTION idgen_convert_checks(columns idgen_convert_column[])
	RETURNS TABLE (relation pg_catalog.regclass, name pg_catalog.name, definition pg_catalog.text, original pg_catalog.oid)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	WITH narrow AS MATERIALIZED (
		SELECT relation, attnum, column_name, is_inherited, attnotnull, @extschema@.idgen_convert_twin(column_name) AS twin
		FROM unnest(columns) JOIN pg_attribute USING (attnum)
		WHERE attrelid = relation AND is_narrow
	), checks (relation, definition, original, original_name) AS (
		SELECT relation, format('CHECK (%I IS NOT DISTINCT FROM %I)', twin, column_name), NULL::oid, NULL::name
		FROM narrow WHERE NOT is_inherited
		UNION ALL
		-- This one spares SET NOT NULL its scan.
		SELECT relation, format('CHECK (%I IS NOT NULL)', twin), NULL, NULL
		FROM narrow
		WHERE attnotnull AND NOT EXISTS (
			SELECT FROM pg_inherits JOIN pg_attribute AS parent ON parent.attrelid = inhparent
			WHERE inhrelid = relation AND parent.attname = column_name AND parent.attnotnull)
		UNION
		SELECT relation, @extschema@.idgen_convert_for_twins(pg_get_constraintdef(oid), relation, columns), oid, conname
		FROM narrow JOIN pg_constraint ON conrelid = relation AND attnum = ANY (conkey)
		WHERE contype = 'c' AND coninhcount = 0 AND convalidated AND NOT starts_with(conname, '~idgen_convert_')
	)
	SELECT relation, ('~' || @extschema@.idgen_convert_digest(concat(relation, original_name, definition)))::name, definition, original
	FROM checks
$$;
COMMENT ON FUNCTION idgen_convert_checks(idgen_convert_column[]) IS
	'internal: the CHECK constraints that the twins need, and the user''s constraints that they copy';

CREATE FUNCTION idgen_convert_unchecked(columns idgen_convert_column[]) RETURNS TABLE (relation pg_catalog.regclass, name pg_catalog.name)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT member, name
	FROM @extschema@.idgen_convert_checks(columns), unnest(@extschema@.idgen_convert_family(relation)) AS member
	WHERE (member = relation OR definition NOT LIKE '%) NO INHERIT')
		AND NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, conname) = (member, name) AND convalidated)
$$;
COMMENT ON FUNCTION idgen_convert_unchecked(idgen_convert_column[]) IS
	'internal: those constraints, on each table and partition where they are missing or not yet validated';

CREATE FUNCTION idgen_convert_indexes(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_index
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT *
	FROM pg_index
	WHERE indexrelid = ANY (ARRAY(
		SELECT indexrelid
		FROM unnest(columns), LATERAL (SELECT * FROM pg_index WHERE indrelid = relation OFFSET 0) AS of_table
		WHERE is_narrow AND (attnum = ANY (indkey) OR EXISTS (
			SELECT FROM pg_depend
			WHERE (classid, objid) = ('pg_class'::regclass, indexrelid)
				AND (refclassid, refobjid, refobjsubid) = (classid, relation, attnum)))))
$$;
COMMENT ON FUNCTION idgen_convert_indexes(idgen_convert_column[]) IS
	'internal: the indexes that use a column to widen';

-- A partitioned index has no copy: the swap puts it together from those of the partitions.
CREATE FUNCTION idgen_convert_twin_indexes(columns idgen_convert_column[])
	RETURNS TABLE (original pg_catalog.regclass, name pg_catalog.text, is_valid boolean, statement pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	SELECT indexrelid::regclass, format('%s.%I', relnamespace::regnamespace, twin),
		(SELECT copy.indisvalid FROM pg_index AS copy JOIN pg_class AS named ON named.oid = copy.indexrelid
			WHERE copy.indrelid = original.indrelid AND named.relname = twin::name),
		format('CREATE %sINDEX CONCURRENTLY %I ON %s %s%s%s;', CASE WHEN indisunique THEN 'UNIQUE ' END, twin, indrelid::regclass,
			@extschema@.idgen_convert_for_twins(left(body, length(body) - length(predicate)), indrelid::regclass, columns),
			(SELECT format(' TABLESPACE %I', spcname) FROM pg_tablespace
				WHERE oid = reltablespace OR reltablespace = 0 AND current_setting('default_tablespace') <> ''
					AND oid = (SELECT dattablespace FROM pg_database WHERE datname = current_database())),
			@extschema@.idgen_convert_for_twins(predicate, indrelid::regclass, columns))
	FROM @extschema@.idgen_convert_indexes(columns) AS original JOIN pg_class ON pg_class.oid = indexrelid,
		@extschema@.idgen_convert_digest(pg_get_indexdef(indexrelid)) AS twin,
		@extschema@.idgen_convert_index_body(indexrelid::regclass) AS body,
		coalesce(' WHERE ' || pg_get_expr(indpred, indrelid), '') AS predicate
	WHERE relkind = 'i'
$$;
COMMENT ON FUNCTION idgen_convert_twin_indexes(idgen_convert_column[]) IS
	'internal: the copy of each of those indexes; is_valid is NULL while there is none';

CREATE FUNCTION idgen_convert_last_trigger(relation pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	-- The two lowest bits of tgtype say BEFORE and FOR EACH ROW.
	SELECT max(tgname::text)
	FROM pg_trigger
	WHERE tgrelid = ANY (@extschema@.idgen_convert_family(relation)) AND tgtype & 3 = 3 AND tgfoid <> '@extschema@."idgen_convert_copy"()'::regprocedure
$$;
COMMENT ON FUNCTION idgen_convert_last_trigger(pg_catalog.regclass) IS
	'internal: the last by name of the user''s BEFORE row triggers on a table and its partitions';

-- Triggers fire in the order of their names, and ours must see what the user's have
-- made of the key. ENABLE ALWAYS makes it fire under logical replication too.
CREATE FUNCTION idgen_convert_preparation(key pg_catalog.pg_attribute, columns idgen_convert_column[])
	RETURNS TABLE (root pg_catalog.regclass, n integer, statement pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH roots AS MATERIALIZED (
		SELECT relation, attnum, column_name, trigger_name, @extschema@.idgen_convert_twin(column_name) AS twin,
			coalesce(@extschema@.idgen_convert_last_trigger(relation), '') COLLATE "C" AS last_trigger
		FROM unnest(columns) LEFT JOIN @extschema@.idgen_convert_twins() USING (relation, column_name)
		WHERE is_narrow AND NOT is_inherited
	)
	SELECT relation, attnum, format('ALTER TABLE %s ADD COLUMN %I bigint; COMMENT ON COLUMN %1$s.%2$I IS %L;',
		relation, twin, format('takes the place of %I when snowflake_convert_online() has finished', column_name))
	FROM roots WHERE trigger_name IS NULL
	UNION ALL
	SELECT relation, 10000, concat(
		'DROP TRIGGER ' || quote_ident(trigger_name) || format(' ON %s; ', relation),
		format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s FOR EACH ROW WHEN (NEW.%I IS DISTINCT FROM NEW.%I) '
			'EXECUTE FUNCTION %s.idgen_convert_copy(%4$L, %3$L, %6$L); ALTER TABLE %2$s ENABLE ALWAYS TRIGGER %1$I;',
			greatest('~', last_trigger) || 'idgen_convert_' || attnum, relation, twin, column_name,
			'@extschema@', @extschema@.idgen_convert_label(key)))
	FROM roots
	WHERE trigger_name IS NULL OR trigger_name < last_trigger OR EXISTS (
		SELECT FROM pg_trigger WHERE tgrelid = ANY (@extschema@.idgen_convert_family(relation)) AND tgname = trigger_name AND tgenabled <> 'A')
	UNION ALL
	SELECT @extschema@.idgen_convert_root(relation), 10001, format('ALTER TABLE %s ADD CONSTRAINT %I %s NOT VALID;', relation, name, definition)
	FROM @extschema@.idgen_convert_checks(columns)
	WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, conname) = (relation, name))
$$;
COMMENT ON FUNCTION idgen_convert_preparation(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the statements that add the twins, triggers and constraints that are still missing';

-- A twin's constraints and indexes go with it.
CREATE FUNCTION idgen_convert_removal(key pg_catalog.pg_attribute) RETURNS TABLE (root pg_catalog.regclass, n integer, statement pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT relation, 0, format('DROP TRIGGER %I ON %s; ALTER TABLE %2$s DROP COLUMN %I;',
		trigger_name, relation, @extschema@.idgen_convert_twin(column_name))
	FROM @extschema@.idgen_convert_twins()
	WHERE conversion = @extschema@.idgen_convert_label(key) AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = relation), 'USAGE')
		AND @extschema@.idgen_convert_may_take_part(relation, @extschema@.idgen_convert_linked(key))
$$;
COMMENT ON FUNCTION idgen_convert_removal(pg_catalog.pg_attribute) IS
	'internal: the statements that remove the twins of a conversion';

-- sql/convert/warnings.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What may go wrong after a conversion, but cannot be known for certain or is easily mended.

CREATE FUNCTION idgen_convert_warn_of_partitions(columns idgen_convert_column[], layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	first_id CONSTANT bigint := @extschema@.snowflake_min(clock_timestamp(), layout);
	lacking regclass;
BEGIN
	-- Not an error: snowflake_create_partitions() needs the new default.
	FOR lacking IN
		SELECT relation FROM unnest(columns) AS linked
		WHERE CASE WHEN EXISTS (SELECT FROM @extschema@.idgen_range_key(relation) WHERE attnum = linked.attnum)
			THEN NOT EXISTS (SELECT FROM @extschema@.idgen_partition_ids(relation) WHERE ids IS NULL OR ids @> first_id) END
			AND (NOT is_inherited OR NOT EXISTS (
				SELECT FROM @extschema@.idgen_range_key(pg_partition_root(relation)) WHERE column_name = linked.column_name))
	LOOP
		RAISE WARNING USING
			MESSAGE = format('%s has no partition for the new IDs', lacking),
			HINT = 'Call snowflake_create_partitions() in the transaction that converts it.';
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_warn_of_partitions(idgen_convert_column[], snowflake_layout) IS
	'internal: a warning for each table that is partitioned by the key and has no place for new IDs';

-- PostgreSQL does not record what the text of a function uses, so this goes by the words in it.
CREATE FUNCTION idgen_convert_warn_of_functions(columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	suspects text;
BEGIN
	SELECT string_agg(oid::regprocedure::text, ', ' ORDER BY oid::regprocedure::text) INTO suspects
	FROM @extschema@.idgen_convert_functions(columns),
		LATERAL (SELECT ARRAY(SELECT (regexp_matches(lower(prosrc), '\w+', 'g'))[1])) AS source (words)
	WHERE words && '{currval, lastval}'
		OR EXISTS (SELECT FROM unnest(columns) WHERE words @> ARRAY(SELECT (regexp_matches(lower(column_name), '\w+', 'g'))[1])) AND (
			words && '{int, int2, int4, integer, smallint}'
			OR coalesce(proallargtypes, proargtypes::oid[]) || prorettype && '{int2, int4}'::regtype[]::oid[]
			OR words && '{insert, update}' AND EXISTS (
				SELECT FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
				WHERE relname = ANY (words::name[]) AND relkind IN ('r', 'p') AND attnum > 0
					AND atttypid IN ('int2'::regtype, 'int4'::regtype) AND NOT atthasdef AND attidentity = ''
					AND (attrelid, attnum) NOT IN (SELECT relation, attnum FROM unnest(columns))
					AND (attname = ANY (words::name[]) OR attrelid NOT IN (SELECT relation FROM unnest(columns)))))
		-- Nobody else will make open connections forget the old type of NEW.id.
		OR prorettype = 'trigger'::regtype AND NOT pg_has_role(proowner, 'USAGE') AND prosrc ~* '\m(new|old)\.[^*]';

	IF suspects IS NOT NULL THEN
		RAISE WARNING USING
			MESSAGE = 'functions may still take the key for an integer or a sequence''s value',
			DETAIL = format('Check these: %s.', suspects),
			HINT = 'Every variable, argument, result and column that they copy the key into must be a bigint.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_warn_of_functions(idgen_convert_column[]) IS
	'internal: a warning that names the functions that seem to copy the key into an integer';

-- As in USING (user_id = current_setting('app.user_id')::integer), which works until a user has a new ID.
CREATE FUNCTION idgen_convert_warn_of_expressions(columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	suspects text;
BEGIN
	WITH expressions (catalog, object, description, expression) AS (
		SELECT tableoid, oid, pg_describe_object(tableoid, oid, 0), concat(pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
		FROM pg_policy
		WHERE (tableoid, oid) IN (SELECT catalog::oid, object FROM @extschema@.idgen_convert_dependents(columns))
		UNION ALL
		SELECT pg_attrdef.tableoid, oid, 'the default of ' || pg_describe_object('pg_class'::regclass, adrelid, adnum), pg_get_expr(adbin, adrelid)
		FROM unnest(columns) JOIN pg_attrdef ON (adrelid, adnum) = (relation, attnum)
		WHERE is_narrow AND NOT is_inherited AND pg_get_expr(adbin, adrelid) !~ '\mnextval\('
	)
	SELECT string_agg(description, ', ' ORDER BY description COLLATE "C") INTO suspects
	FROM expressions
	WHERE expression ~ '\)::(integer|smallint)' OR EXISTS (
		SELECT FROM pg_depend JOIN pg_proc ON (refclassid, refobjid) = (pg_proc.tableoid, pg_proc.oid)
		WHERE (classid, objid) = (catalog, object) AND prorettype = ANY ('{int2, int4, int2[], int4[]}'::regtype[]));

	IF suspects IS NOT NULL THEN
		RAISE WARNING USING
			MESSAGE = 'policies or defaults may still take the key for an integer',
			DETAIL = format('Check these: %s.', suspects),
			HINT = 'A cast or function that gives them the key must return a bigint.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_warn_of_expressions(idgen_convert_column[]) IS
	'internal: a warning that names the policies and defaults that seem to get the key as an integer';

CREATE FUNCTION idgen_convert_warn(columns idgen_convert_column[], layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_warn_of_partitions(columns, layout);
	SELECT @extschema@.idgen_convert_warn_of_functions(columns);
	SELECT @extschema@.idgen_convert_warn_of_expressions(columns);
$$;
COMMENT ON FUNCTION idgen_convert_warn(idgen_convert_column[], snowflake_layout) IS
	'internal: all warnings of a conversion';

-- sql/inspect/decode.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What one word could be.
--
-- No ID names its own format. So a word is read in every way its shape allows, and
-- a reading stays if it puts the ID at a time when it could have been made.
-- Before 2006 none of these formats existed. A lower rank is a likelier reading.

CREATE FUNCTION idgen_inspect_plausible(generated_at pg_catalog.timestamptz) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT generated_at BETWEEN '2006-01-01Z' AND now() + interval '2 years'
$$;
COMMENT ON FUNCTION idgen_inspect_plausible(pg_catalog.timestamptz) IS 'internal: whether an ID could have been made at that time';

CREATE FUNCTION idgen_inspect_snowflake(id bigint, format pg_catalog.text, layouts_in_use snowflake_layout[])
	RETURNS TABLE (layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH layouts AS (
		SELECT layout, bool_or(in_use) AS in_use
		FROM (
			SELECT unnest(layouts_in_use), true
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
COMMENT ON FUNCTION idgen_inspect_snowflake(bigint, pg_catalog.text, snowflake_layout[]) IS 'internal: the plausible readings of 64 bits';

-- One in eight of any 128 bits has a UUID's version and variant, so those prove little.
CREATE FUNCTION idgen_inspect_uuid(id pg_catalog.uuid, format pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	as_uuid record := @extschema@.uuid_decode(id);
	as_flake record := @extschema@.flake_decode(id::@extschema@.flake);
	ulid_time timestamptz := @extschema@.idgen_ulid_time(id);
	is_flake boolean := coalesce(@extschema@.idgen_inspect_plausible(as_flake.generated_at), false);
	is_ulid boolean := @extschema@.idgen_inspect_plausible(ulid_time);
	-- UUIDs are older than the other formats, and version 2 is all but unused.
	is_uuid boolean := coalesce(CASE WHEN as_uuid.version IN (1, 6, 7)
		THEN as_uuid.generated_at BETWEEN '1990-01-01Z' AND now() + interval '2 years'
		ELSE as_uuid.version IN (3, 4, 5, 8) END, false);
BEGIN
	-- What is written as a UUID is one, whatever its time, unless it has a better reading.
	IF is_uuid OR (format IN ('uuid', 'hex') AND (as_uuid.version IS NULL OR NOT (is_flake OR is_ulid))) THEN
		RETURN QUERY SELECT 'uuid', as_uuid.generated_at,
			jsonb_strip_nulls(jsonb_build_object('id', id, 'format', format, 'version', as_uuid.version, 'variant', as_uuid.variant,
				'clock_sequence', as_uuid.clock_sequence, 'node', as_uuid.node, 'gregorian_ticks', as_uuid.gregorian_ticks::text)),
			CASE WHEN is_uuid AND format <> 'base32' THEN 3 ELSE 5 END;
	END IF;
	IF is_flake THEN
		RETURN QUERY SELECT 'flake', as_flake.generated_at,
			jsonb_build_object('id', id::@extschema@.flake::text, 'format', format, 'uuid', id,
				'worker', as_flake.worker, 'sequence', as_flake.sequence), 2;
	END IF;
	-- Version 7 has the time of a ULID, so only its spelling makes it one.
	IF is_ulid AND (format = 'base32' OR as_uuid.version IS DISTINCT FROM 7) THEN
		RETURN QUERY SELECT 'ulid', ulid_time,
			jsonb_build_object('id', @extschema@.uuid_to_text(id, 'base32'::text), 'format', format, 'uuid', id), 4;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_uuid(pg_catalog.uuid, pg_catalog.text) IS 'internal: the plausible readings of 128 bits';

-- xid and TID are base32 with other digits, so they are translated to Crockford's.
CREATE FUNCTION idgen_inspect_own_format(word pg_catalog.text, shape pg_catalog.text,
	OUT kind pg_catalog.text, OUT generated_at pg_catalog.timestamptz, OUT details pg_catalog.jsonb)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	crockford CONSTANT text := '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
	id text := lower(word COLLATE "C");
	hex text := id;
	number bigint;
	inside uuid;
BEGIN
	IF shape = 'typeid' OR word COLLATE "C" ~ '^[0-7][\da-hjkmnp-tv-z]{25}$' THEN
		inside := @extschema@.uuid_from_typeid(word, NULL::text);
		-- Without a prefix, only its version tells a TypeID from a ULID in lower case.
		IF shape = 'typeid' OR @extschema@.uuid_version(inside) = 7 THEN
			kind := 'typeid';
			generated_at := @extschema@.uuid_v7_time(inside);
			details := jsonb_strip_nulls(jsonb_build_object('id', word, 'format', 'base32', 'prefix', left(word, -27),
				'uuid', inside, 'version', @extschema@.uuid_version(inside)));
		END IF;
	ELSIF shape = 'ksuid' AND word COLLATE "C" <= 'aWgEPTl1tmebfsQzFP4bxwgy80V' THEN	-- 2^160 - 1
		kind := 'ksuid';
		generated_at := @extschema@.idgen_ksuid_time(word);
		details := jsonb_build_object('id', word, 'format', 'base62', 'payload', @extschema@.idgen_ksuid_payload(word));
	ELSIF shape = 'objectid' OR (shape = 'decimal' AND length(word) = 24) THEN
		kind := 'objectid';
		generated_at := to_timestamp(('x' || left(hex, 8))::bit(32)::bigint::double precision);
		details := jsonb_build_object('id', id, 'format', 'hex', 'random', substr(hex, 9, 10),
			'counter', ('x' || right(hex, 6))::bit(24)::integer);
	ELSIF shape = 'xid' THEN
		inside := @extschema@.uuid_from_text('000000' || translate(id, '0123456789abcdefghijklmnopqrstuv', crockford), 'base32'::text);
		hex := substr(replace(inside::text, '-', ''), 8, 24);
		kind := 'xid';
		generated_at := to_timestamp(('x' || left(hex, 8))::bit(32)::bigint::double precision);
		details := jsonb_build_object('id', id, 'format', 'base32hex', 'machine', substr(hex, 9, 6),
			'pid', ('x' || substr(hex, 15, 4))::bit(16)::integer, 'counter', ('x' || right(hex, 6))::bit(24)::integer);
	ELSIF shape = 'tid' THEN
		number := @extschema@.snowflake_from_text(translate(id, '234567abcdefghijklmnopqrstuvwxyz', crockford), 'base32'::text);
		kind := 'tid';
		generated_at := timestamptz 'epoch' + (number >> 10)::double precision * interval '1 microsecond';
		details := jsonb_build_object('id', id, 'format', 'base32-sortable', 'clock_id', number & 1023);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_own_format(pg_catalog.text, pg_catalog.text) IS
	'internal: a TypeID, KSUID, ObjectId, xid or TID, whatever its time; NULLs for other words';

CREATE FUNCTION idgen_inspect_bits(word pg_catalog.text, shape pg_catalog.text)
	RETURNS TABLE (format pg_catalog.text, bits_64 bigint, bits_128 pg_catalog.uuid)
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	spelling text COLLATE "C" := word;
	hex text := regexp_replace(spelling, '^0?x', '', 'i');
BEGIN
	IF shape = 'shortcode' THEN
		-- Instagram writes a number with the digits of base64url, so its spare bits are at the left.
		hex := encode(decode(translate(lpad(word, 12, 'A'), '-_', '+/'), 'base64'), 'hex');
		RETURN QUERY SELECT shape, ('x' || right(hex, 16))::bit(64)::bigint, NULL::uuid WHERE starts_with(hex, '00');
	ELSIF spelling ~ '^\d+$' THEN
		RETURN QUERY SELECT 'decimal', @extschema@.snowflake_from_text_or_null(word, 'decimal'::text),
			CASE WHEN length(word) > 22 AND word::numeric < 2::numeric ^ 128 THEN word::numeric::@extschema@.flake::uuid END
		UNION ALL
		SELECT 'uuid', NULL, @extschema@.uuid_from_text_or_null(word, 'hex'::text);
	ELSIF shape = 'uuid' OR (shape = 'hex' AND length(hex) = 32) THEN
		RETURN QUERY SELECT shape, NULL::bigint, @extschema@.uuid_from_text(hex, 'hex'::text);
	ELSIF shape = 'hex' OR (shape = 'loose' AND length(word) IN (15, 16)) THEN
		RETURN QUERY SELECT 'hex', ('x' || lpad(hex, 16, '0'))::bit(64)::bigint, NULL::uuid;
	ELSIF shape = 'typeid' THEN
		RETURN QUERY SELECT 'base32', NULL::bigint, @extschema@.uuid_from_text(right(word, 26), 'base32'::text);
	ELSIF shape IN ('base32', 'tid', 'loose') THEN
		RETURN QUERY SELECT name, @extschema@.snowflake_from_text_or_null(word, name),
			CASE WHEN length(word) >= 17 THEN @extschema@.uuid_from_text_or_null(word, name) END
		FROM unnest(ARRAY['base32', 'base62', 'base64url']) AS name;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_bits(pg_catalog.text, pg_catalog.text) IS 'internal: the bits of a word in each text form that reads it';

-- Among equals the reading nearest to now comes first, since most IDs in a log are new.
CREATE FUNCTION idgen_inspect_readings(word pg_catalog.text, shape pg_catalog.text, site_layout pg_catalog.text, site_rank integer,
	layouts_in_use snowflake_layout[])
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH bits AS (
		SELECT * FROM @extschema@.idgen_inspect_bits(word, shape)
	), readings (kind, layout, generated_at, details, rank) AS (
		SELECT 'snowflake', layout, generated_at, details, CASE WHEN layout::text = site_layout THEN least(site_rank, rank) ELSE rank END
		FROM bits, @extschema@.idgen_inspect_snowflake(bits_64, format, layouts_in_use)
		-- A TID's spelling is also base32, and could be ours in lower case. We never write I, L or O.
		WHERE CASE shape WHEN 'tid' THEN rank = 1 AND word !~* '[ilo]' WHEN 'shortcode' THEN layout::text = 'instagram' ELSE true END
		UNION ALL
		SELECT kind, NULL, generated_at, details, rank
		FROM bits, @extschema@.idgen_inspect_uuid(bits_128, format)
		-- Some programs put a prefix on a ULID, which the TypeID's own reading would leave without a time.
		WHERE (shape <> 'typeid' OR (kind = 'ulid' AND @extschema@.uuid_v7_time(bits_128) IS NULL))
			-- A random UUID is hardly ever this small a number, whereas one short word in sixteen has its version.
			AND NOT (kind = 'uuid' AND generated_at IS NULL AND length(word) < CASE format WHEN 'base62' THEN 20 WHEN 'decimal' THEN 35 ELSE 0 END)
		UNION ALL
		SELECT kind, NULL, generated_at, details, CASE shape WHEN 'base32' THEN 5 ELSE 2 END
		FROM @extschema@.idgen_inspect_own_format(word, shape)
		WHERE shape = 'typeid' OR @extschema@.idgen_inspect_plausible(generated_at)
	)
	SELECT kind, layout, generated_at, details
	FROM readings
	ORDER BY rank, abs(extract(epoch FROM now()) - extract(epoch FROM generated_at)), layout::text, details->>'format', kind
$$;
COMMENT ON FUNCTION idgen_inspect_readings(pg_catalog.text, pg_catalog.text, pg_catalog.text, integer, snowflake_layout[]) IS
	'internal: the plausible readings of a word, likeliest first';

-- sql/inspect/explain.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- What idgen_inspect() says in a NOTICE.

CREATE FUNCTION idgen_inspect_why_not(word pg_catalog.text, shape pg_catalog.text, site pg_catalog.text, site_layout pg_catalog.text,
	OUT reason pg_catalog.text, OUT hint pg_catalog.text)
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	spelling text COLLATE "C" := word;
	own record := @extschema@.idgen_inspect_own_format(word, shape);
BEGIN
	hint := 'Copy the whole ID again from where it is stored.';
	IF shape = 'bad exponent' THEN
		reason := 'a spreadsheet or a floating-point number has lost its last digits';
		hint := 'Copy the ID again from where it is stored, and keep it as text.';
	ELSIF shape = 'bad sign' THEN
		reason := 'it is negative, which no Snowflake ID is';
		hint := 'If snowflake_mask() made it, pass it to snowflake_unmask() first.';
	ELSIF shape = 'bad token' THEN
		reason := 'it looks like a token, which shows nothing without its key';
		hint := 'If snowflake_to_token() made it, pass it to snowflake_from_token() first.';
	ELSIF shape = 'bad letter' OR (shape = 'bad uuid' AND spelling ~* '[^-\da-f]') THEN
		reason := format('it holds the %s', @extschema@.idgen_describe_character(
			substring(spelling FROM CASE shape WHEN 'bad uuid' THEN '(?i)[^-\da-f]' ELSE '[^\x01-\x7f]' END)));
	ELSIF shape = 'bad uuid' THEN
		reason := CASE WHEN length(replace(word, '-', '')) = 32 THEN 'it looks like a UUID with a hyphen out of place'
			ELSE format('it looks like a UUID with digits lost or added: it has %s, not 32', length(replace(word, '-', ''))) END;
	ELSIF shape = 'bad ulid' THEN
		reason := format('it looks like a ULID or TypeID with characters lost or added: it has %s, not 26', length(word));
	ELSIF shape IN ('loose', 'decimal') AND site IS NOT NULL AND site_layout IS NULL THEN
		reason := format('it is from %s, whose IDs have no format that idgen knows', site);
		hint := 'If it is from somewhere else, pass it without the text around it.';
	ELSIF shape = 'loose' AND site IS NOT NULL THEN
		reason := format('idgen cannot read a time from this part of a link to %s', site);
		hint := 'If the site also shows the ID as a long number, pass that.';
	ELSIF own.kind IS NOT NULL THEN
		reason := format('as the kind %s it would be from %s, which is not plausible', own.kind, own.generated_at);
	ELSIF spelling ~ '^\d{19,}$' AND @extschema@.snowflake_from_text_or_null(word, 'decimal'::text) IS NULL THEN
		reason := 'it is too large for a bigint, and as a flake it has no plausible time';
	ELSIF spelling ~ '^\d+$' THEN
		reason := 'no known layout gives it a plausible time';
		hint := 'It may be a serial key, or have lost digits. If you know its layout, use snowflake_decode().';
	ELSE
		reason := 'no known format gives it a plausible time';
		hint := 'It may be random, as a nanoid is, or masked, or have lost characters.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_why_not(pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text) IS 'internal: why a word has no reading';

-- A spreadsheet keeps 15 digits. JavaScript prints the fewest that identify a double, as
-- PostgreSQL does. Both fill the rest with zeros. A shorter number ends that way by chance
-- too often to be worth a remark.
CREATE FUNCTION idgen_inspect_looks_rounded(word pg_catalog.text) RETURNS boolean
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp SET extra_float_digits = 1
AS $$
	SELECT CASE
		WHEN word COLLATE "C" !~ '^[1-9]\d{16,17}0$' THEN false
		WHEN substr(word, 16) ~ '^0+$' THEN true
		-- An ID whose low bits are zero, as is common, passes through a double unchanged.
		ELSE word::double precision::text::numeric = word::numeric
			AND word::numeric % 2::numeric ^ (floor(log(2, word::numeric)) - 52) <> 0
	END
$$;
COMMENT ON FUNCTION idgen_inspect_looks_rounded(pg_catalog.text) IS 'internal: whether a number ends as if a double had rounded it';

-- sql/inspect/find.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Finding the words of a pasted text that may be IDs. Patterns run under COLLATE "C",
-- where \w and \d mean ASCII alone.

CREATE FUNCTION idgen_inspect_plain(pasted pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_inspect_plain' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_inspect_plain(pg_catalog.text) IS
	'internal: a text without escapes or invisible characters, and with ASCII digits and punctuation; NULL if it is too long';

CREATE FUNCTION idgen_describe_character(word pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_describe_character' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_describe_character(pg_catalog.text) IS 'internal: the first character of a text, with its code point';

-- A regular expression takes its longest alternative, so a number stays in one piece
-- though it holds spaces or commas. Grouped numbers have at least 13 digits, which
-- leaves out IP addresses.
CREATE FUNCTION idgen_inspect_words(plain pg_catalog.text)
	RETURNS TABLE (word pg_catalog.text, before pg_catalog.text, after pg_catalog.text)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH pieces AS (
		SELECT piece[2] AS word, (sum(length(piece[1] || piece[2])) OVER (ORDER BY number))::integer AS ends_at
		FROM regexp_matches(plain COLLATE "C", $pattern$(?x)
			( [\x01-\x2c./:-@[-^`{-\x7f]* )				# ASCII that is no part of a word
			( [^\x01-\x2c./:-@[-^`{-\x7f]+				# a word
			| -? (?: \d{1,3} (?: (?:,\d{3}){4,} | (?:\.\d{3}){4,} | (?:[ ]\d{3}){4,} | (?:'\d{3}){4,} )
				| \d{1,2} (?:,\d\d){5,} ,\d{3}			# groups of two, as in India
				| \d{1,4} (?: (?:,\d{4}){3,} | (?:[ ]\d{4}){3,} )	# groups of four, as in China
				| \d{4} (?:[ ]\d{4}){3} [ ]\d{1,3}		# groups of four from the left, as on a card
				| \d (?:[.,]\d+)? (?: [eE]\+? | [ ]?[x*][ ]?10\^ ) 0?[1-3]\d	# scientific notation
				) [uUlLnNmM]{0,3} (?!\w) )$pattern$, 'g') WITH ORDINALITY AS found (piece, number)
	)
	SELECT word, left(plain, ends_at - length(word)), substr(plain, ends_at + 1) FROM pieces WHERE length(word) >= 4
$$;
COMMENT ON FUNCTION idgen_inspect_words(pg_catalog.text) IS 'internal: the words and numbers of a text, each with all that is around it';

CREATE FUNCTION idgen_inspect_digits(word pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	-- Source code may end a number with its type: 1n in JavaScript, 1L in Java, 1u64 in Rust.
	number text[] := regexp_match(word COLLATE "C",
		'^(\d{13,}|\d{1,4}(?:[,. ''_]\d{2,4}){3,}(?: \d)?|0[xX][\da-fA-F_]+)(?:[nNmM]|[uU]?[lL]{0,2}|_?[iu](?:64|128|size))$');
	scientific text[] := regexp_match(word COLLATE "C", '^(\d)[.,](\d+)(?:[eE]\+?| ?[x*] ?10\^)(\d{2,3})$');
BEGIN
	IF number IS NOT NULL THEN
		RETURN translate(number[1], 'X,. ''_', 'x');
	ELSIF length(scientific[2]) >= scientific[3]::integer AND length(rtrim(scientific[2], '0')) <= scientific[3]::integer THEN
		RETURN scientific[1] || left(scientific[2], scientific[3]::integer);
	END IF;
	RETURN word;
END
$$;
COMMENT ON FUNCTION idgen_inspect_digits(pg_catalog.text) IS
	'internal: a number without its separators, suffix or exponent, if it has all its digits; any other word as it is';

-- Nearly any word decodes as base62 or base64url, so those count as "loose" and need
-- better evidence. The shapes that begin with "bad" are there to be explained, and to keep
-- them from being read as something else. The first match counts.
CREATE FUNCTION idgen_inspect_shape(word pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE
		WHEN w ~ '^-?\d([.,]\d+)?([eE]\+?| ?[x*] ?10\^)0?[1-3]\d$' THEN 'bad exponent'
		WHEN w ~ '^-\d[\d,. '']{12,}$' THEN 'bad sign'
		WHEN w ~ '^\d{15,39}$' THEN 'decimal'
		WHEN w ~ '^\d{1,14}$' THEN 'loose'
		WHEN w ~* '^([\da-f]{4}-?){7}[\da-f]{4}$' THEN 'uuid'
		WHEN w ~* '^(0?x([\da-f]{16}|[\da-f]{32})|0x[\da-f]{10,15})$' THEN 'hex'
		WHEN w ~* '^[\da-f]{24}$' THEN 'objectid'
		WHEN w ~* '^[\da-f]{6,9}(-[\da-f]{2,5}){3}(-[\da-f]{0,14})?$' OR w ~* '^[\da-f]{28,35}$' THEN 'bad uuid'
		WHEN w ~* '^[\da-z]{8}(-[\da-z]{4}){3}-[\da-z]{12}$' THEN 'bad uuid'
		WHEN w ~ '^[a-z]([a-z_]{0,61}[a-z])?_[0-7][\da-hjkmnp-tv-z]{25}$' THEN 'typeid'
		WHEN w ~ '^[a-z]([a-z_]{0,61}[a-z])?_[\dA-L][\dA-Za-z]{15}$' AND w !~ '_[\da-f]+$|_[A-Z]?[a-z]+$' THEN 'bad token'
		WHEN w ~ '[^\x01-\x7f]' THEN CASE WHEN length(w) >= 11 AND w ~ '\d.*\d' THEN 'bad letter' END
		WHEN w ~* '^[\da-v]{19}[0g]$' AND w ~* '\d|[^aeiou]{5}' AND one_case THEN 'xid'
		-- Words are valid in most formats, but hardly any ID is spelled like one.
		WHEN w ~ '^[A-Z]?[a-z]+([-_][a-z]+)*$' OR w ~ '^[A-Z]+([-_][A-Z]+)*$' THEN NULL
		WHEN w ~ '^3[2-7a-z]{12}$' OR (w ~ '^3[2-7A-Z]{12}$' AND w ~ '[ILOU]') THEN 'tid'
		WHEN w ~ '^[\dA-Za-z]{27}$' AND NOT one_case THEN 'ksuid'
		WHEN w ~* '^[0-7]([\da-tv-z]{12}|[\da-tv-z]{25})$' AND one_case THEN 'base32'
		WHEN w ~* '^0([\da-tv-z]{22,24}|[\da-tv-z]{26,27})$' AND one_case THEN 'bad ulid'
		WHEN w ~* '^[0-7oil]([\da-tv-z]{12}|[\da-tv-z]{25})$' OR w ~* '^[\da-f]{15,16}$' THEN 'loose'
		WHEN w ~ '^([\da-f]{17,}|[\dA-F]{17,}|0x[\da-fA-F]+|[A-Za-z]{2,}\d{15,}|[-\d]+(T\d\d)?)$' THEN NULL
		WHEN w ~ '^([\dA-Za-z]{8,11}|[\dA-Za-z]{17,22}|[-\w]{11}|[-\w]{22})$' THEN 'loose'
	END
	-- The first letter's case does not count, since phones and editors change it.
	FROM (SELECT word COLLATE "C", word COLLATE "C" ~ '^.([^a-z]*|[^A-Z]*)$') AS given (w, one_case)
$$;
COMMENT ON FUNCTION idgen_inspect_shape(pg_catalog.text) IS 'internal: the kind of ID that a word is spelled like, or NULL';

-- An ID may also be part of a word, as in order-123 or id123. A loose part counts only
-- after a plain prefix, since random text has such parts too.
CREATE FUNCTION idgen_inspect_parts(word pg_catalog.text) RETURNS TABLE (part pg_catalog.text, shape pg_catalog.text)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT found[1], shape
	FROM regexp_matches(word COLLATE "C", $pattern$(?xi)
			( (?<![^-_]) [\da-f]{6,9} (?:-[\da-f]{2,5}){3} -[\da-f]+ (?![^-_])	# a UUID
			| (?<![^-_]) [\da-z]{13,} (?<!^[a-z]+\d{15,20}) (?![^-_])			# between hyphens or underscores
			| (?<=^[^\d]+) \d{15,20} $											# a number after letters
			)$pattern$, 'g') AS found,
		@extschema@.idgen_inspect_shape(found[1]) AS shape
	WHERE found[1] <> word AND shape IS NOT NULL AND (shape <> 'loose' OR word COLLATE "C" ~ '^[a-z]+[-_][\dA-Za-z]{17,}$')
$$;
COMMENT ON FUNCTION idgen_inspect_parts(pg_catalog.text) IS 'internal: the parts of a word that are spelled like an ID';

CREATE FUNCTION idgen_inspect_cut_short(spelling pg_catalog.text, after pg_catalog.text) RETURNS boolean
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT spelling COLLATE "C" ~ '^[\d,. '']+$' AND (starts_with(after, '...')
		OR (after COLLATE "C" ~ '^[,.'']\d' AND left(after, 1) = substr(spelling, length(spelling) - 3, 1)))
$$;
COMMENT ON FUNCTION idgen_inspect_cut_short(pg_catalog.text, pg_catalog.text) IS
	'internal: whether a number ends in an ellipsis, or in part of a group of digits';

-- The sites whose links tell the layout, with the rank that gives it. A site has no layout
-- if its IDs are no Snowflake IDs, though they may look like them.
CREATE FUNCTION idgen_inspect_site(before pg_catalog.text, word pg_catalog.text,
	OUT site pg_catalog.text, OUT layout pg_catalog.text, OUT rank integer)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT site, layout, 0 AS rank
	FROM lower(substring(before COLLATE "C" FROM '^(?:.*(?:[^-\w./@]|//))?((?:[-\w]+\.)+[A-Za-z]{2,})(?::\d+)?[/?#][^\s"<>|]*$')) AS host,
		(VALUES
			('Twitter', 'twitter', '(^|\.)(twitter|x|fxtwitter|vxtwitter|fixupx)\.com$'),
			('Discord', 'discord', '(^|\.)(discord|discordapp)\.(com|net|gg)$'),
			('Instagram', 'instagram', '(^|\.)instagram\.com$'),
			('Mastodon', 'mastodon', '^(mastodon|mstdn)\.'),
			('Slack', NULL, '(^|\.)slack\.com$'),
			('YouTube', NULL, '(^|\.)(youtube\.com|youtu\.be)$'),
			('a link shortener', NULL, '^(t\.co|bit\.ly|tinyurl\.com)$')) AS sites (site, layout, pattern)
	WHERE host ~ pattern
	UNION ALL
	SELECT site, layout, rank
	FROM (VALUES
		-- Discord writes a mention, a channel, an emoji and a command as <@1>, <#1>, <:name:1> and </name:1>.
		('Discord', 'discord', 0, '<(@[!&]?|#|a?:\w+:|/[-\w ]+:)$', '^\d'),
		('Slack', NULL, 0, '<[@#]$', '^[A-Z][\dA-Z]+$'),
		-- Mastodon runs on any host. Other programs have such paths too, so a layout in use comes first.
		('Mastodon', 'mastodon', 2, '/(@[-\w.@]+|users/[-\w.]+/statuses)/$', '^\d{17,18}$')) AS marks (site, layout, rank, mark, spelling)
	WHERE before COLLATE "C" ~ mark AND word COLLATE "C" ~ spelling
	ORDER BY rank LIMIT 1
$$;
COMMENT ON FUNCTION idgen_inspect_site(pg_catalog.text, pg_catalog.text) IS 'internal: the known site that an ID is from, by the text before it';

-- The order is: what is labelled "id", the path of a link from its end, what has a label
-- such as "user_id", the rest as it comes, and what is labelled as a time. "link" tells the links apart.
CREATE FUNCTION idgen_inspect_find(plain pg_catalog.text)
	RETURNS TABLE (word pg_catalog.text, shape pg_catalog.text, link integer, site pg_catalog.text, site_layout pg_catalog.text,
		site_rank integer, cut_short boolean)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH words AS MATERIALIZED (
		SELECT word, spelling, before COLLATE "C", after COLLATE "C",
			CASE WHEN word COLLATE "C" ~ '^[-\w]{9,11}$' AND before COLLATE "C" ~* '(^|[^-\w])instagram\.com/([\w.]+/)?(p|reels?|tv)/$'
				THEN 'shortcode' ELSE @extschema@.idgen_inspect_shape(word) END AS shape
		FROM @extschema@.idgen_inspect_words(plain) AS found (spelling, before, after),
			@extschema@.idgen_inspect_digits(spelling) AS word
		-- The digits after a decimal point are no ID.
		WHERE NOT (word COLLATE "C" ~ '^\d+$' AND before COLLATE "C" ~ '(^|[^\w.])\d{1,12}\.$')
			-- Nor is the key in a pasted query, and a notice must not repeat it.
			AND NOT (word COLLATE "C" ~* '^x?[\da-f]{28,}$' AND before COLLATE "C" ~* 'snowflake_(mask|unmask|to_token|from_token)')
	), candidates AS (
		SELECT word COLLATE "C", shape, spelling, before, after, 0 AS part_number FROM words WHERE shape IS NOT NULL
		UNION ALL
		SELECT part, part_shape, spelling, before, after, part_number
		FROM words, @extschema@.idgen_inspect_parts(word) WITH ORDINALITY AS parts (part, part_shape, part_number)
		WHERE shape IS NULL OR shape IN ('loose', 'bad letter')
	), placed AS (
		SELECT candidates.*, length(before) AS position,
			CASE WHEN around ~ '/' THEN length(before) - length(around) END AS link,
			CASE
				WHEN before ~* '(^|[^-\w?&])_?id(_str)?\W{1,8}$' AND around !~ '/' THEN 1
				WHEN around ~ '^[^?#]*/$' THEN 2
				WHEN before ~ '((^|[\W_])([uU]{0,2}[iI][dD])|[a-z]I[dD])\W{1,8}$' THEN 3
				WHEN before ~ '((^|[\W_])(ts|time|timestamp|at)|[a-z](Time|Timestamp|At|Nanos?))\W{1,8}$' AND before ~ '[:=]\W{0,4}$' THEN 5
				ELSE 4
			END AS place,
			before || after !~ '\w' OR (around ~ '^[^?#]*/$' AND after ~ '^/?([?#\s]|\W*$)') AS stands_alone
		FROM candidates, substring(before FROM '[^\s"<>|,;]*$') AS around
	)
	SELECT word, shape, link, site, layout, rank, @extschema@.idgen_inspect_cut_short(spelling, after)
	FROM placed LEFT JOIN @extschema@.idgen_inspect_site(before, word) ON true
	-- Unless its place marks it as the ID, a loose word must look like random characters.
	WHERE shape <> 'loose' OR stands_alone OR place IN (1, 3) OR site IS NOT NULL
		OR (word ~ '\d' AND word ~ '[a-z]' AND word ~ '[A-Z]' AND word !~ '^([A-Z]?[a-z]{2,}|[A-Z]{2,}|[-_])+\d*[a-z]*$')
	-- A link may go on after its ID, with a file's hash or the name of a page.
	ORDER BY place, (shape = 'decimal' AND layout IS NOT NULL) DESC, shape = 'loose' AND word ~ '^([A-Z]?[a-z]{3,})+\d*$',
		shape = 'loose' AND NOT stands_alone,
		CASE place WHEN 2 THEN -position ELSE position END, shape = 'bad letter', part_number
$$;
COMMENT ON FUNCTION idgen_inspect_find(pg_catalog.text) IS 'internal: the words of a text that may be IDs, likeliest first';

-- sql/inspect/inspect.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- idgen_inspect(): what a pasted ID could be.
--
-- find.sql picks the words that may be IDs, decode.sql reads them, and explain.sql says
-- why one has no reading.

-- The argument goes to nothing but idgen_inspect_plain(), since a query would copy it.
-- The patterns of all the steps rely on standard_conforming_strings.
CREATE FUNCTION idgen_inspect(id pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET jit = off SET standard_conforming_strings = on
AS $$
DECLARE
	plain text COLLATE "C" := @extschema@.idgen_inspect_plain(id COLLATE "C");
	layouts_in_use @extschema@.snowflake_layout[];
	candidate record;
	why record;
	words_tried text[] COLLATE "C" := '{}';
	ids_read text[] COLLATE "C" := '{}';
	links_read integer[] := '{}';
	warned boolean := false;
	unread text[] COLLATE "C";	-- the word, shape, site and layout to explain if nothing is read
BEGIN
	IF plain IS NULL THEN
		RAISE NOTICE 'the text is too long to be searched for an ID: it has % bytes', octet_length(id)
			USING HINT = 'Pass at most 2048 bytes.';
		RETURN;
	END IF;

	FOR candidate IN SELECT * FROM @extschema@.idgen_inspect_find(plain) LOOP
		-- A link stands for one ID, and a loose word is only a last resort.
		CONTINUE WHEN candidate.word = ANY (words_tried) OR candidate.link = ANY (links_read)
			OR (candidate.shape = 'loose' AND (ids_read <> '{}' OR warned));
		words_tried := array_append(words_tried, candidate.word);

		-- This reads the catalogs, so it waits until a word is short enough to need it.
		IF layouts_in_use IS NULL AND length(ltrim(candidate.word, '0')) <= 20 THEN
			layouts_in_use := ARRAY(SELECT DISTINCT used.layout FROM @extschema@.idgen_defaults() AS used WHERE used.layout IS NOT NULL);
		END IF;

		-- A known site has its own short codes, and writes its Snowflake IDs, if it has any, in decimal.
		RETURN QUERY SELECT *
		FROM @extschema@.idgen_inspect_readings(candidate.word, candidate.shape, candidate.site_layout, candidate.site_rank, layouts_in_use)
		WHERE candidate.site IS NULL OR candidate.shape NOT IN ('loose', 'decimal')
			OR (candidate.site_layout IS NOT NULL AND candidate.word ~ '^\d+$');

		IF FOUND THEN
			ids_read := array_append(ids_read, candidate.word);
			links_read := array_append(links_read, candidate.link);
			IF candidate.cut_short THEN
				RAISE NOTICE '% may have lost its last digits', candidate.word USING
					DETAIL = 'It breaks off as if it had been cut short. If so, its readings mean nothing.',
					HINT = 'Copy the whole ID again from where it is stored.';
			ELSIF @extschema@.idgen_inspect_looks_rounded(candidate.word) THEN
				RAISE NOTICE '% may have lost its last digits', candidate.word USING
					DETAIL = 'It ends in zeros as if a spreadsheet or JavaScript had rounded it. If so, only its time is right.',
					HINT = 'Copy the ID again from where it is stored, and keep it as text.';
			ELSIF candidate.shape = 'loose' AND length(candidate.word) = 21 THEN
				RAISE NOTICE '% may be a nanoid, which is random and has a reading only by chance', candidate.word;
			END IF;
		ELSIF candidate.shape IN ('bad exponent', 'bad uuid') THEN
			-- That was surely an ID, so the reader must hear of it even if the text holds another.
			why := @extschema@.idgen_inspect_why_not(candidate.word, candidate.shape, candidate.site, candidate.site_layout);
			RAISE NOTICE 'cannot read "%": %', candidate.word, why.reason USING HINT = why.hint;
			links_read := array_append(links_read, candidate.link);
			warned := true;
		ELSIF unread IS NULL OR (unread[2] = 'loose' AND candidate.shape <> 'loose') THEN
			unread := ARRAY[candidate.word, candidate.shape, candidate.site, candidate.site_layout];
		END IF;
	END LOOP;

	IF cardinality(ids_read) > 1 THEN
		RAISE NOTICE 'the text holds % IDs, read in this order: %', cardinality(ids_read), array_to_string(ids_read, ', ');
	ELSIF ids_read <> '{}' OR warned THEN
		RETURN;
	ELSIF unread IS NOT NULL THEN
		why := @extschema@.idgen_inspect_why_not(unread[1], unread[2], unread[3], unread[4]);
		RAISE NOTICE 'cannot read "%": %', unread[1], why.reason USING HINT = why.hint;
	ELSE
		RAISE NOTICE 'found no ID: nothing in the text has the length and characters of a known format'
			USING HINT = 'Copy the whole ID again from where it is stored.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.text) IS
	'each plausible reading of the ID in a pasted text, likeliest first; a NOTICE says why there is none';

CREATE FUNCTION idgen_inspect(id bigint)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_inspect(id::text)
$$;
COMMENT ON FUNCTION idgen_inspect(bigint) IS 'each plausible reading of a 64-bit ID, likeliest first';

CREATE FUNCTION idgen_inspect(id pg_catalog.uuid)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	as_base62 text COLLATE "C" := id::@extschema@.flake::text;
BEGIN
	-- A real flake has no letter less than once in a trillion.
	IF as_base62 ~ '^[0-9]{16,19}$' THEN
		RAISE NOTICE 'reading % as a decimal number, though the cast to flake took it for base62', as_base62
			USING HINT = 'Pass a Snowflake ID as bigint or text.';
		RETURN QUERY SELECT * FROM @extschema@.idgen_inspect(as_base62);
	ELSE
		RETURN QUERY SELECT * FROM @extschema@.idgen_inspect(id::text);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.uuid) IS 'each plausible reading of a UUID or flake, likeliest first';

-- sql/check/check.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- idgen_check(): what is wrong now, and what will be.
--
-- Each topic has a function. They read the catalogs, and tables only through
-- idgen_largest_id(), so they wait for no lock and keep none. A hint is SQL,
-- and what is left to the reader follows it as a comment. Its arguments have exactly
-- the declared types, so that no overload of another role's can capture the call.

CREATE FUNCTION idgen_subject(relation pg_catalog.regclass, column_name pg_catalog.name) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('%s.%I', relation, column_name)
$$;
COMMENT ON FUNCTION idgen_subject(pg_catalog.regclass, pg_catalog.name) IS 'internal: how idgen_check() names a column';

-- The planner can only guess at these queries' sizes, and compiling them would take longer than running them.
CREATE FUNCTION idgen_check()
	RETURNS TABLE (severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text)
	LANGUAGE plpgsql STABLE
	SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET jit = off
	SET standard_conforming_strings = on
AS $$
DECLARE
	defaults CONSTANT @extschema@.idgen_default[] := ARRAY(SELECT d FROM @extschema@.idgen_defaults() AS d);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_server()
	UNION ALL SELECT * FROM @extschema@.idgen_check_layouts(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_widths(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_stored_ids(defaults)
	UNION ALL SELECT * FROM @extschema@.idgen_check_serials()
	UNION ALL SELECT * FROM @extschema@.idgen_check_missing_partitions()
	ORDER BY 1, 2, 3;

	IF current_setting('idgen.coordinator') <> '' THEN
		RETURN QUERY SELECT * FROM @extschema@.idgen_check_coordinator();
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check() IS
	'a row for each thing that fails now (error) or will hurt later (warning), with its remedy; no rows when all is well';

-- sql/check/coordinator.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings that take a call to the coordinator.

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

	IF (@extschema@.idgen_worker('default'::@extschema@.snowflake_layout)).source = 'leased' THEN
		IF answer ->> 'may_lease' IS NULL THEN
			RETURN QUERY VALUES ('error', 'idgen.lease', 'the coordinator''s idgen is too old to grant or extend a lease',
				'Install the new package there, and run ALTER EXTENSION idgen UPDATE.');
		ELSIF answer ->> 'may_lease' = 'false' THEN
			RETURN QUERY VALUES ('error', 'idgen.lease', 'the role that this node connects as may not take or extend a lease',
				'On the coordinator, grant it EXECUTE on idgen_lease_worker.');
		END IF;
	END IF;

	SELECT worker_id INTO worker FROM @extschema@.idgen_status;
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

-- sql/check/grants.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about rights on idgen's own objects, as GRANT ALL ON ALL ... IN SCHEMA gives them.

CREATE FUNCTION idgen_members(catalog pg_catalog.regclass) RETURNS SETOF pg_catalog.oid
	LANGUAGE sql STABLE STRICT ROWS 20 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT objid FROM pg_depend
	WHERE (refclassid, classid, deptype) = ('pg_extension'::regclass, catalog, 'e')
		AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen')
$$;
COMMENT ON FUNCTION idgen_members(pg_catalog.regclass) IS 'internal: the extension''s objects in a catalog';

-- The script itself lets the database's owner write, since a restore has to.
CREATE FUNCTION idgen_relation_grants()
	RETURNS TABLE (object pg_catalog.text, grantee pg_catalog.oid, privilege pg_catalog.text, danger pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE ' ELSE 'TABLE ' END || oid::regclass, grantee, privilege_type,
		CASE relkind
			WHEN 'S' THEN 'move the reservation, so that IDs stop or repeat'
			ELSE 'change the coordinator''s records, so that ranges or worker IDs are given twice'
		END
	FROM pg_class,
		LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = pg_class.oid) AS lists (acl),
		aclexplode(acl)
	WHERE oid = ANY (ARRAY(SELECT @extschema@.idgen_members('pg_class'::regclass)))
		AND (relkind = 'S' OR pg_relation_is_updatable(oid, false) <> 0)
		AND privilege_type <> 'SELECT'
		AND NOT (grantee = 'pg_database_owner'::regrole AND (
			(relkind, privilege_type) IN (('S', 'UPDATE'), ('r', 'INSERT'))
			OR (relname, privilege_type) = ('sequencer_ranges', 'DELETE')))
$$;
COMMENT ON FUNCTION idgen_relation_grants() IS 'internal: rights to change idgen''s tables and sequence, beyond its own';

-- These are meant to be granted, but to chosen roles. Only idgen_reset is for superusers alone.
CREATE FUNCTION idgen_function_grants()
	RETURNS TABLE (object pg_catalog.text, grantee pg_catalog.oid, privilege pg_catalog.text, danger pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'FUNCTION ' || oid::regprocedure, grantee, privilege_type,
		CASE proname
			WHEN 'idgen_reset' THEN 'take the generator back, so that IDs repeat'
			WHEN 'idgen_advance' THEN 'make calls wait in every database'
			ELSE 'use up, block or release ranges and worker IDs'
		END
	FROM pg_proc, aclexplode(proacl)
	WHERE oid = ANY (ARRAY(SELECT @extschema@.idgen_members('pg_proc'::regclass)))
		AND (proname IN ('idgen_reset', 'idgen_lock_workers')
			OR (grantee = 0 AND (prosecdef OR proname IN ('idgen_advance', 'idgen_claim_worker'))))
$$;
COMMENT ON FUNCTION idgen_function_grants() IS 'internal: rights on idgen''s functions that go too far';

-- Revoking on a table also revokes on its columns.
CREATE FUNCTION idgen_check_grants() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', regexp_replace(object, '^\w+ ', ''),
		format('%s has %s on it, and so can %s.', role, string_agg(DISTINCT privilege, ', '), danger),
		format('REVOKE %s ON %s FROM %s CASCADE; -- as a superuser', string_agg(DISTINCT privilege, ', '), object, role)
	FROM (
			SELECT * FROM @extschema@.idgen_relation_grants()
			UNION ALL
			SELECT * FROM @extschema@.idgen_function_grants()) AS grants,
		LATERAL (SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END) AS named (role)
	WHERE NOT EXISTS (SELECT FROM pg_roles WHERE oid = grantee AND rolsuper)
	GROUP BY object, role, danger
$$;
COMMENT ON FUNCTION idgen_check_grants() IS 'internal: the rows of idgen_check() on grants that endanger idgen';

-- Only a superuser can enable one ALWAYS, and then means it.
CREATE FUNCTION idgen_check_triggers() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', tgrelid::regclass::text,
		format('It has the trigger %I. That does not fire for idgen''s functions, but runs with the rights of anyone else who writes to the table.', tgname),
		format('DROP TRIGGER %I ON %s; -- as a superuser', tgname, tgrelid::regclass)
	FROM pg_trigger
	WHERE tgrelid = ANY (ARRAY(SELECT @extschema@.idgen_members('pg_class'::regclass))) AND tgenabled = 'O' AND NOT tgisinternal
$$;
COMMENT ON FUNCTION idgen_check_triggers() IS 'internal: the rows of idgen_check() on triggers on idgen''s own tables';

-- sql/check/layouts.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about layouts that do not fit the server or the date.

-- Pasted as it is, a new default would drop what the old one computes. Then the whole hint
-- is a comment, and has no real names, since a line break in one would end the comment.
CREATE FUNCTION idgen_default_hint(
	key idgen_default, new_type pg_catalog.text, new_call pg_catalog.text, remark pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('%sALTER TABLE %s %sALTER COLUMN %s SET DEFAULT %s.%s; -- %s', preface, table_name,
		'ALTER COLUMN ' || column_name || ' TYPE ' || new_type || ', ', column_name, '@extschema@', new_call, remark)
	FROM (VALUES
		(false, '', key.relation::text, quote_ident(key.column_name)),
		(true, '-- Work this into the present default: ', '...', 'id')) AS form (computed, preface, table_name, column_name)
	WHERE computed = (NOT key.is_bare OR (key.names_worker AND key.worker IS NULL))
$$;
COMMENT ON FUNCTION idgen_default_hint(idgen_default, pg_catalog.text, pg_catalog.text, pg_catalog.text) IS
	'internal: the statement that gives a column another generator, and another type unless that is NULL';

CREATE FUNCTION idgen_layout_hint(key idgen_default, layout snowflake_layout, worker integer, remark pg_catalog.text)
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_default_hint(key, NULL::text,
		format('snowflake_generate(%L::%s%s)', layout, pg_typeof(layout), ', ' || worker), remark)
$$;
COMMENT ON FUNCTION idgen_layout_hint(idgen_default, snowflake_layout, integer, pg_catalog.text) IS
	'internal: the statement that gives a column another layout or worker';

-- Of the layouts that a setting does not fit, the narrowest is named.
CREATE FUNCTION idgen_check_settings_fit(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT ON (setting) 'error', setting,
		format('It is %s, and layout "%s" takes at most %s, so its IDs fail.', value, layout, room - 1),
		@extschema@.idgen_setting_hint(setting, value % room) || ' -- or another number, such that no two servers are alike'
	FROM (SELECT DISTINCT layout, names_worker FROM unnest(keys)) AS used,
		@extschema@.idgen_layout_bits(layout), @extschema@.idgen_status,
		LATERAL (VALUES
			('idgen.worker_id', CASE WHEN NOT names_worker THEN worker_id END, 1::bigint << worker_bits),
			('idgen.datacenter_id', datacenter_id, 1::bigint << datacenter_bits)) AS field (setting, value, room)
	WHERE value >= room
	ORDER BY setting, room, layout::text
$$;
COMMENT ON FUNCTION idgen_check_settings_fit(idgen_default[]) IS
	'internal: the rows of idgen_check() on a worker or datacenter setting too large for a layout in use';

CREATE FUNCTION idgen_check_named_workers(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', @extschema@.idgen_subject(relation, column_name),
		format('Its default names worker %s, and layout "%s" takes 0 to %s.', worker, layout, workers - 1),
		@extschema@.idgen_layout_hint(key, layout, (worker & (workers - 1))::integer, 'or another free worker'::text)
	FROM unnest(keys) AS key, @extschema@.snowflake_describe(layout)
	WHERE worker IS NOT NULL AND worker NOT BETWEEN 0 AND workers - 1
$$;
COMMENT ON FUNCTION idgen_check_named_workers(idgen_default[]) IS
	'internal: the rows of idgen_check() on defaults that name a worker outside their layout';

CREATE FUNCTION idgen_check_layout_starts(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', @extschema@.idgen_subject(relation, column_name),
		format('Layout "%s" does not begin until %s.', layout, starts_at),
		@extschema@.idgen_layout_hint(key, @extschema@.idgen_layout_with_epoch(layout, yesterday), worker,
			'unless the clock is wrong'::text)
	FROM unnest(keys) AS key, @extschema@.snowflake_describe(layout),
		date_trunc('day', now() - interval '1 day', 'UTC') AS yesterday
	WHERE starts_at > now()
$$;
COMMENT ON FUNCTION idgen_check_layout_starts(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that have not begun';

-- More time bits continue the same IDs. With none to spare, only a wider number sorts after them.
CREATE FUNCTION idgen_check_layout_ends(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE WHEN ends_at <= now() THEN 'error' ELSE 'warning' END, @extschema@.idgen_subject(relation, column_name),
		format('Layout "%s" %s at %s.', layout, CASE WHEN ends_at <= now() THEN 'ended' ELSE 'ends' END, ends_at),
		CASE WHEN spare_bits > 0
			THEN @extschema@.idgen_layout_hint(key, @extschema@.idgen_layout_widened(layout), worker,
				format('the same IDs, which grow past %s bits', 63 - spare_bits))
			ELSE @extschema@.idgen_default_hint(key, 'numeric'::text, 'flake_generate()'::text,
				'rewrites the table; change its foreign keys too'::text)
		END
	FROM unnest(keys) AS key, @extschema@.snowflake_describe(layout), @extschema@.idgen_layout_bits(layout)
	WHERE ends_at < now() + interval '5 years'
$$;
COMMENT ON FUNCTION idgen_check_layout_ends(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that end within five years';

CREATE FUNCTION idgen_check_layouts(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	-- A partition that only repeats its table's default is not reported again.
	keys CONSTANT @extschema@.idgen_default[] := ARRAY(
		SELECT DISTINCT ON (root, column_name, layout, worker) key
		FROM unnest(defaults) AS key, coalesce(pg_partition_root(relation), relation) AS root
		WHERE layout IS NOT NULL AND is_own
		ORDER BY root, column_name, layout, worker, relation <> root, relation);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_settings_fit(keys)
	UNION ALL SELECT * FROM @extschema@.idgen_check_named_workers(keys)
	UNION ALL SELECT * FROM @extschema@.idgen_check_layout_starts(keys)
	UNION ALL SELECT * FROM @extschema@.idgen_check_layout_ends(keys);
END
$$;
COMMENT ON FUNCTION idgen_check_layouts(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that do not fit the server or the date';

-- sql/check/partitions.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about tables that run out of partitions.

-- A year that is split into months answers only for that year, and a default partition for what the others leave.
CREATE FUNCTION idgen_ids_sent_elsewhere(key idgen_partition_key) RETURNS SETOF pg_catalog.numrange
	LANGUAGE plpgsql STABLE ROWS 2 SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	lineage CONSTANT regclass[] := ARRAY(SELECT pg_partition_ancestors(key.relation));
	level record;
BEGIN
	FOR level IN
		SELECT parent, @extschema@.idgen_partition_range(child, key.key_type) AS share
		FROM unnest(lineage, lineage[2:]) AS link (child, parent)
		WHERE (SELECT column_name FROM @extschema@.idgen_range_key(parent)) = key.column_name
	LOOP
		IF level.share IS NULL THEN
			RETURN QUERY SELECT ids FROM @extschema@.idgen_partition_ranges(level.parent, key.key_type);
		ELSE
			RETURN QUERY SELECT unnest('{(,)}'::nummultirange - multirange(level.share));
		END IF;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_ids_sent_elsewhere(idgen_partition_key) IS
	'internal: the IDs that the tables above a partition do not send to it';

CREATE FUNCTION idgen_step_in_use(key idgen_partition_key) RETURNS interval
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
BEGIN
	RETURN (
		SELECT coalesce(max(usual), '1 month')
		FROM (
			SELECT ids FROM @extschema@.idgen_partition_ranges(key.relation, key.key_type)
			WHERE lower(ids) > 0 AND NOT upper_inf(ids) ORDER BY ids DESC LIMIT 1) AS last_partition,
			@extschema@.idgen_span(key, ids),
			unnest('{1 hour, 1 day, 1 week, 1 month, 3 months, 1 year}'::interval[]) AS usual
		WHERE isfinite(until) AND since + usual <= until);
END
$$;
COMMENT ON FUNCTION idgen_step_in_use(idgen_partition_key) IS 'internal: the usual step that fits a table''s last partition';

-- Where the largest ID cannot be had, any rows that the statistics know of count.
CREATE FUNCTION idgen_default_may_hold(key idgen_partition_key, first_id numeric) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE tree (member) AS (
		SELECT @extschema@.idgen_default_partition((key).relation)
		UNION ALL
		SELECT inhrelid::regclass FROM tree, LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = member OFFSET 0) AS child
	)
	SELECT EXISTS (
		SELECT FROM tree
		WHERE coalesce(
			(SELECT @extschema@.idgen_largest_id(member, attnum) >= first_id FROM pg_attribute
			WHERE (attrelid, attname) = (member, (key).column_name)),
			(SELECT relkind = 'r' AND reltuples > 0 FROM pg_class WHERE oid = member)))
$$;
COMMENT ON FUNCTION idgen_default_may_hold(idgen_partition_key, numeric) IS
	'internal: whether a table''s default partition seems to hold IDs from this one on';

-- Under a foreign key, rows cannot leave the default partition, so the present period stays there.
CREATE FUNCTION idgen_partition_hint(key idgen_partition_key) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	step CONSTANT interval := @extschema@.idgen_step_in_use(key);
	period CONSTANT timestamptz := (SELECT @extschema@.idgen_periods(now(), now() + interval '1 us', step));
	since text := 'now()';
	remark text;
BEGIN
	IF EXISTS (SELECT FROM @extschema@.idgen_referring_tables(@extschema@.idgen_default_partition(key.relation)))
		AND @extschema@.idgen_default_may_hold(key, @extschema@.idgen_first_id(key, period))
	THEN
		since := format('timestamptz %L', period + step);
		remark := ' -- from the next period on, since a foreign key keeps the present rows in the default partition';
	END IF;
	RETURN format('SELECT %s.idgen_create_partitions(%L::regclass, %s, %3$s + interval ''14 days'', interval %L, NULL::%1$s.snowflake_layout);%5$s',
		'@extschema@', key.relation, since, step, remark);
END
$$;
COMMENT ON FUNCTION idgen_partition_hint(idgen_partition_key) IS 'internal: the statement that creates a table''s next partitions';

CREATE FUNCTION idgen_check_coming_week(key idgen_partition_key) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next_id CONSTANT numeric := @extschema@.idgen_first_id(key, now());
	coming CONSTANT numrange := numrange(next_id, @extschema@.idgen_first_id(key, now() + interval '7 days'));
	has_default CONSTANT boolean := @extschema@.idgen_default_partition(key.relation) IS NOT NULL;
	taken nummultirange;
	first_missing numeric;
BEGIN
	SELECT range_agg(ids) INTO taken
	FROM (
		SELECT ids FROM @extschema@.idgen_partition_ranges(key.relation, key.key_type)
		UNION ALL
		SELECT @extschema@.idgen_ids_sent_elsewhere(key)) AS placed;
	SELECT min(lower(ids)) INTO first_missing FROM @extschema@.idgen_missing_ranges(key, coming, taken) AS ids;

	IF first_missing IS NOT NULL THEN
		RETURN NEXT (CASE WHEN first_missing = next_id AND NOT has_default THEN 'error' ELSE 'warning' END, key.relation::text,
			format('It has no partition for IDs from %s, so those rows %s.',
				CASE WHEN first_missing = next_id THEN 'now on' ELSE @extschema@.idgen_id_time(first_missing, key.kind, key.layout)::text END,
				CASE WHEN has_default THEN 'go to the default partition' ELSE 'are refused' END),
			@extschema@.idgen_partition_hint(key));
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check_coming_week(idgen_partition_key) IS
	'internal: the row of idgen_check() on a table that lacks a partition for the coming week';

-- A uuid that nothing describes is taken as version 7, but may as well be a tenant's random key.
-- Such a table splits the whole range of UUIDs, so its bounds read as centuries from now.
CREATE FUNCTION idgen_bounds_are_not_times(key idgen_partition_key) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM @extschema@.idgen_range_key((key).relation) AS by_range,
			@extschema@.idgen_column_kind((key).relation, by_range.attnum) AS described,
			@extschema@.idgen_partition_ranges((key).relation, (key).key_type)
		WHERE (key).kind = 'uuid_v7' AND described.kind IS NULL
			AND greatest(lower(ids), upper(ids)) > @extschema@.idgen_first_id(key, now() + interval '200 years'))
$$;
COMMENT ON FUNCTION idgen_bounds_are_not_times(idgen_partition_key) IS
	'internal: whether a table only seems to be partitioned by version 7 UUIDs';

CREATE FUNCTION idgen_check_missing_partitions() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH keys AS MATERIALIZED (
		SELECT @extschema@.idgen_find_partition_key(partrelid::regclass, NULL::@extschema@.snowflake_layout) AS key
		FROM pg_partitioned_table
		WHERE partstrat = 'r' AND NOT pg_is_other_temp_schema((SELECT relnamespace FROM pg_class WHERE oid = partrelid))
	)
	SELECT finding.*
	FROM (SELECT key FROM keys WHERE @extschema@.idgen_sorts_by_time(key) OFFSET 0) AS by_time,
		@extschema@.idgen_check_coming_week(key) AS finding
	WHERE NOT @extschema@.idgen_bounds_are_not_times(key)
$$;
COMMENT ON FUNCTION idgen_check_missing_partitions() IS 'internal: the rows of idgen_check() on tables that run out of partitions';

-- sql/check/sequencers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about sequencers that would hand out IDs which a column already holds.

CREATE FUNCTION idgen_sequencer_state(sequencer pg_catalog.text, id bigint) RETURNS pg_catalog.json
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(
		(SELECT json_build_object('granted_through', granted_through, 'was_granted', @extschema@.sequencer_owner(sequencer, id) IS NOT NULL)
		FROM @extschema@.idgen_sequencers WHERE name = sequencer),
		'{}')
$$;
COMMENT ON FUNCTION idgen_sequencer_state(pg_catalog.text, bigint) IS
	'internal: on the coordinator, how far a sequencer has got, and whether it has granted an ID to any node';

CREATE FUNCTION idgen_poll_sequencer(sequencer pg_catalog.text, id bigint) RETURNS pg_catalog.json
	AS 'MODULE_PATHNAME', 'idgen_poll_sequencer' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_poll_sequencer(pg_catalog.text, bigint) IS 'internal: what idgen_sequencer_state says on the coordinator';

CREATE FUNCTION idgen_sequencer_columns(stored idgen_stored_id[])
	RETURNS TABLE (subject pg_catalog.text, sequencer pg_catalog.text, largest bigint)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_subject(coalesce(pg_partition_root((key).relation), (key).relation), (key).column_name),
		@extschema@.idgen_registry_name(given), max(id)::bigint
	FROM (SELECT * FROM unnest(stored) WHERE @extschema@.idgen_generator_kind((key).generator) = 'sequencer' OFFSET 0) AS filled,
		@extschema@.idgen_read_sequencer(@extschema@.idgen_default_expression((key).relation, (key).attnum)) AS given
	-- A default with an invalid name makes no IDs, and idgen_registry_name() would raise its error.
	WHERE octet_length(given) < 64 AND given ~ '[^[:space:]]' AND id BETWEEN 0 AND 9223372036854775807
	GROUP BY 1, 2
$$;
COMMENT ON FUNCTION idgen_sequencer_columns(idgen_stored_id[]) IS 'internal: the columns that sequencers fill, and their largest IDs';

-- Advancing a sequencer leaves a node the ranges that it holds. Those may lie below IDs that
-- other nodes were granted since, but not around a stored ID, or below one that came from outside.
CREATE FUNCTION idgen_check_sequencer(subject pg_catalog.text, sequencer pg_catalog.text, largest bigint, state pg_catalog.json)
	RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	WITH behind (step, next_id, hint) AS (
		SELECT 1, granted_through + 1,
			format('SELECT %s.sequencer_advance(%L::text, %s::bigint);', '@extschema@', sequencer, largest)
		FROM json_to_record(state) AS coordinator (granted_through bigint)
		WHERE granted_through < largest
		UNION ALL
		SELECT 2, next_id,
			format('SELECT count(%s.sequencer_nextval(%L::text)) FROM generate_series(1, %s);', '@extschema@', sequencer,
				least(largest - next_id + 1, remaining + prefetched))
		FROM @extschema@.sequencer_status
		WHERE name = sequencer AND next_id <= largest AND (largest - next_id < remaining OR state ->> 'was_granted' = 'false')
	)
	SELECT 'error', subject,
		format('Its largest ID is %s, and sequencer "%s" goes on from %s, so new IDs may meet old ones.', largest, sequencer, min(next_id)),
		CASE
			WHEN min(step) = 2 THEN min(hint) || ' -- uses up the IDs that this database holds'
			WHEN EXISTS (SELECT FROM @extschema@.idgen_sequencers WHERE name = sequencer) THEN string_agg(hint, ' ' ORDER BY step)
			ELSE min(hint) FILTER (WHERE step = 1) || ' -- run this on the coordinator, then check each node again'
		END
	FROM behind
	HAVING count(*) > 0
$$;
COMMENT ON FUNCTION idgen_check_sequencer(pg_catalog.text, pg_catalog.text, bigint, pg_catalog.json) IS
	'internal: the row of idgen_check() on a sequencer that is behind a column, given its idgen_sequencer_state';

CREATE FUNCTION idgen_check_sequencers(stored idgen_stored_id[]) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	can_ask boolean := current_setting('idgen.coordinator') <> '';
	filled record;
	state json;
BEGIN
	FOR filled IN SELECT * FROM @extschema@.idgen_sequencer_columns(stored) LOOP
		state := @extschema@.idgen_sequencer_state(filled.sequencer, filled.largest);
		IF can_ask THEN
			BEGIN
				state := @extschema@.idgen_poll_sequencer(filled.sequencer, filled.largest);
			EXCEPTION WHEN OTHERS THEN
				-- It is still at version 1.0, or idgen_check_coordinator() will say what is wrong.
				can_ask := false;
			END;
		END IF;
		RETURN QUERY SELECT * FROM @extschema@.idgen_check_sequencer(filled.subject, filled.sequencer, filled.largest, state);
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_check_sequencers(idgen_stored_id[]) IS 'internal: the rows of idgen_check() on sequencers that are behind';

-- sql/check/serials.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about serial and identity keys that are running out.

-- A child table's column is converted through its parent.
CREATE FUNCTION idgen_serial_columns()
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name, sequence pg_catalog.regclass)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH numbered (relation, number, sequence) AS MATERIALIZED (
		SELECT adrelid, adnum, @extschema@.idgen_read_sequence(adbin) FROM pg_attrdef
		UNION ALL
		SELECT refobjid, refobjsubid::smallint, seqrelid
		FROM pg_sequence, LATERAL (
			SELECT refobjid, refobjsubid FROM pg_depend
			WHERE (classid, objid) = ('pg_class'::regclass, seqrelid) AND deptype = 'i' OFFSET 0) AS identity
	)
	SELECT relation, number, attname, sequence
	FROM numbered, LATERAL (
		SELECT attname FROM pg_attribute
		WHERE (attrelid, attnum) = (relation, number) AND attinhcount = 0
			AND (SELECT typcategory = 'N' FROM pg_type WHERE oid = atttypid)
			AND (SELECT relkind IN ('r', 'p') FROM pg_class WHERE oid = attrelid) OFFSET 0) AS found
	WHERE sequence IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_serial_columns() IS 'internal: the columns that a sequence fills';

-- "distance" is how far it has gone past zero, which decides whether a type holds its values.
-- A sequence that cycles never runs out itself, and never goes further than "reach".
CREATE FUNCTION idgen_sequence_progress(sequence pg_catalog.regclass)
	RETURNS TABLE (last_value numeric, end_value bigint, used numeric, distance numeric, stride numeric, reach numeric)
	LANGUAGE plpgsql STABLE STRICT ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT reached, last, CASE WHEN NOT seqcycle THEN (reached - first + seqincrement) / (last::numeric - first) END,
		greatest(reached * sign(seqincrement::numeric), 0), abs(seqincrement::numeric),
		least(CASE WHEN seqcycle THEN abs(last::numeric) END, 9223372036854775807)
	FROM pg_sequence, @extschema@.idgen_largest_number(sequence, 1::smallint) AS reached,
		LATERAL (VALUES (true, seqmin, seqmax), (false, seqmax, seqmin)) AS direction (rising, first, last)
	WHERE seqrelid = sequence AND rising = (seqincrement > 0) AND reached IS NOT NULL;
END
$$;
COMMENT ON FUNCTION idgen_sequence_progress(pg_catalog.regclass) IS
	'internal: where a sequence is, and the share of its range that is used once it takes its next step; no row if it cannot be read';

CREATE FUNCTION idgen_convert_hint(relation pg_catalog.regclass, column_name pg_catalog.name) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format(E'SELECT statement FROM %s.snowflake_convert_online(%L::regclass, %L::name, ''default''::%1$s.snowflake_layout, 10000) ORDER BY step \\gexec',
		'@extschema@', relation, column_name)
$$;
COMMENT ON FUNCTION idgen_convert_hint(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the line of psql that converts a serial key to Snowflake IDs';

-- A column that refers to a key must hold all that the key may come to hold.
CREATE FUNCTION idgen_check_serials() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (relation, number, key_table, key_column, sequence, is_key) AS (
		SELECT relation, attnum, relation, column_name, sequence, true FROM @extschema@.idgen_serial_columns()
		UNION
		SELECT referring.relation, referring.attnum, key_table, key_column, sequence, false
		FROM holders, @extschema@.idgen_referring_columns(holders.relation, number) AS referring
	), limits AS (
		SELECT coalesce(pg_partition_root(relation), relation) AS owner, attname, key_table, key_column, sequence, last_value, verdict.*
		FROM holders, @extschema@.idgen_sequence_progress(sequence),
			LATERAL (SELECT attname, atttypid, atttypmod FROM pg_attribute WHERE (attrelid, attnum) = (relation, number) OFFSET 0) AS typed,
			LATERAL (
				SELECT format('type %s', format_type(atttypid, atttypmod)) AS range,
					NOT @extschema@.idgen_type_holds(atttypid, atttypmod, least(distance + stride, reach)::bigint) AS used_up
				WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, least(distance * 4 / 3, reach)::bigint)
				UNION ALL
				SELECT format('the sequence, which ends at %s', end_value), used > 1
				WHERE is_key AND used >= 0.75) AS verdict
	)
	SELECT DISTINCT ON (owner, attname) CASE WHEN used_up THEN 'error' ELSE 'warning' END, @extschema@.idgen_subject(owner, attname),
		format('It takes its values from %s, which has reached %s. That is %s the range of %s.',
			sequence, last_value, CASE WHEN used_up THEN 'all of' ELSE 'three quarters or more of' END, range),
		@extschema@.idgen_convert_hint(key_table, key_column)
	FROM limits
	ORDER BY owner, attname, used_up DESC, range DESC, key_table
$$;
COMMENT ON FUNCTION idgen_check_serials() IS
	'internal: the rows of idgen_check() on serial keys, and columns that refer to them, that are three quarters used';

-- sql/check/server.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about the server as a whole, and about its clock.

CREATE FUNCTION idgen_clock_verdict(OUT verdict pg_catalog.text, OUT reached pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_clock_verdict() IS
	'internal: how far the generator has got, and whether calls are therefore failing, waiting or crowded';

CREATE FUNCTION idgen_check_clock() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH clock AS MATERIALIZED (SELECT * FROM @extschema@.idgen_clock_verdict())
	SELECT CASE verdict WHEN 'failing' THEN 'error' ELSE 'warning' END, 'clock',
		format('The clock is behind the generator, which has reached %s, so calls %s.',
			reached, CASE verdict WHEN 'failing' THEN 'fail' ELSE 'wait or fail' END),
		format('SELECT * FROM %s.idgen_reset(); -- a dry run; if the clock is right and you cannot wait, pass dry_run => false',
			'@extschema@')
	FROM clock
	WHERE verdict IN ('failing', 'waiting')
	UNION ALL
	SELECT 'warning', 'idgen.max_lead',
		'IDs have used up most of it, so calls may have to wait. All databases share the rate of layouts that have '
			'the same tick and sequence width, and idgen_advance() in any database moves every layout.',
		format('SELECT clock_lead, waits FROM %s.idgen_status; -- if the lead lasts, find the busy layout or the caller of idgen_advance()',
			'@extschema@')
	FROM clock
	WHERE verdict = 'crowded'
$$;
COMMENT ON FUNCTION idgen_check_clock() IS 'internal: the rows of idgen_check() on a generator that is ahead of the clock';

CREATE FUNCTION idgen_check_server() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_check_rejected_settings()
	UNION ALL SELECT * FROM @extschema@.idgen_check_unapplied_settings()
	UNION ALL SELECT * FROM @extschema@.idgen_check_worker_mode() WHERE @extschema@.idgen_rejected_setting() IS NULL
	UNION ALL SELECT * FROM @extschema@.idgen_check_copied_worker()
	UNION ALL SELECT * FROM @extschema@.idgen_check_derived_worker()
	UNION ALL SELECT * FROM @extschema@.idgen_check_citus_metadata()
	UNION ALL SELECT * FROM @extschema@.idgen_check_lease()
	UNION ALL SELECT * FROM @extschema@.idgen_check_clock()
	UNION ALL SELECT * FROM @extschema@.idgen_check_grants()
	UNION ALL SELECT * FROM @extschema@.idgen_check_triggers()
$$;
COMMENT ON FUNCTION idgen_check_server() IS 'internal: the rows of idgen_check() that concern no user''s table';

-- sql/check/settings.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about settings that are not what somebody wrote.

-- A setting is best changed where it was set, or that value would still win.
CREATE FUNCTION idgen_setting_statement(setting_name pg_catalog.text, new_value pg_catalog.text, source pg_catalog.text)
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format(
		CASE source
			WHEN 'session' THEN 'SET %s = %s;'
			WHEN 'client' THEN 'SET %s = %s;'
			WHEN 'database' THEN 'ALTER DATABASE %3$I SET %1$s = %s;'
			WHEN 'user' THEN 'ALTER ROLE %4$I SET %1$s = %s;'
			WHEN 'database user' THEN 'ALTER ROLE %4$I IN DATABASE %3$I SET %1$s = %s;'
			ELSE 'LOAD ''idgen''; ALTER SYSTEM SET %s = %s; SELECT pg_reload_conf();'
		END, setting_name, new_value, current_database(), session_user)
$$;
COMMENT ON FUNCTION idgen_setting_statement(pg_catalog.text, pg_catalog.text, pg_catalog.text) IS
	'internal: the statements that change a setting at a source that pg_settings names';

CREATE FUNCTION idgen_setting_hint(setting_name pg_catalog.text, new_value bigint) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_setting_statement(name, new_value::text, source) FROM pg_settings WHERE name = setting_name
$$;
COMMENT ON FUNCTION idgen_setting_hint(pg_catalog.text, bigint) IS 'internal: the statements that change a setting';

CREATE FUNCTION idgen_rejected_setting() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_settings_problem' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_rejected_setting() IS
	'internal: the error that a rejected setting gives generators in this connection, or NULL';

CREATE FUNCTION idgen_file_entry(setting_name pg_catalog.name, OUT is_applied boolean, OUT by_alter_system boolean)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_file_entry(pg_catalog.name) IS
	'internal: the state of the configuration files'' entry for one of idgen''s settings; NULL if there is none';

CREATE FUNCTION idgen_check_rejected_settings() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', 'settings', format('Generators fail: %s.', message),
		'SELECT * FROM pg_file_settings WHERE name LIKE ''idgen.%''; -- correct it there or in the connection''s options, then reload or reconnect'
	FROM @extschema@.idgen_rejected_setting() AS message
	WHERE message IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_check_rejected_settings() IS 'internal: the row of idgen_check() on a value that makes generators fail';

-- A reload applies nothing at all if any line names an unknown setting.
CREATE FUNCTION idgen_check_unapplied_settings() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE WHEN name IN ('idgen.worker_id', 'idgen.auto_worker', 'idgen.datacenter_id', 'idgen.flake_worker')
			THEN 'error' ELSE 'warning' END,
		name, 'Its value in the configuration files is not in effect. They have an error, or have not been reloaded.',
		'SELECT * FROM pg_file_settings WHERE error IS NOT NULL; SELECT pg_reload_conf(); -- correct any line that this lists'
	FROM (SELECT name FROM pg_settings WHERE name LIKE 'idgen.%' OFFSET 0) AS ours, @extschema@.idgen_file_entry(name::name)
	WHERE NOT is_applied AND @extschema@.idgen_rejected_setting() IS NULL
$$;
COMMENT ON FUNCTION idgen_check_unapplied_settings() IS 'internal: the rows of idgen_check() on values that a reload has not applied';

-- sql/check/stored_ids.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about IDs that tables already hold.

-- The reservation is read after the snapshot was taken, so it covers every ID of ours that can be seen.
CREATE FUNCTION idgen_check_future_ids(stored idgen_stored_id[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', @extschema@.idgen_subject((key).relation, (key).column_name),
		format('Its largest ID, %s, is from %s. New IDs sort before it, and may meet it.',
			@extschema@.idgen_id_text(id, @extschema@.idgen_column_type((key).relation, (key).attnum)), generated_at),
		CASE WHEN generated_at < clock_timestamp() + current_setting('idgen.max_lead')::interval
			THEN format('SELECT %s.idgen_advance(%L::timestamptz);', '@extschema@', generated_at)
			ELSE format('SELECT * FROM %s ORDER BY %I DESC NULLS LAST LIMIT 100; -- renumber the rows from the future, or take a worker ID that none of them has',
				(key).relation, (key).column_name)
		END
	FROM unnest(stored), @extschema@.idgen_generator_kind((key).generator) AS kind,
		@extschema@.idgen_id_time(id, kind, (key).layout) AS generated_at
	WHERE kind IN ('snowflake', 'flake') AND generated_at > clock_timestamp()
		AND generated_at >= (SELECT coalesce(reserved_until, '-infinity') FROM @extschema@.idgen_status)
$$;
COMMENT ON FUNCTION idgen_check_future_ids(idgen_stored_id[]) IS
	'internal: the rows of idgen_check() on IDs that are ahead of the generator';

-- This is what is left of a switch to a narrower layout, such as from default to js53.
CREATE FUNCTION idgen_check_outside_ids(stored idgen_stored_id[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', @extschema@.idgen_subject((key).relation, (key).column_name),
		format('Its largest ID, %s, is beyond layout "%s", whose IDs end at %s. New IDs sort before it, and it has no time.',
			id, (key).layout, last_id),
		format('SELECT * FROM %s WHERE %I > %s LIMIT 100; -- go back to the layout that made these IDs, or renumber them',
			(key).relation, (key).column_name, last_id)
	FROM unnest(stored), @extschema@.snowflake_max('infinity'::timestamptz, (key).layout) AS last_id
	WHERE id > last_id
$$;
COMMENT ON FUNCTION idgen_check_outside_ids(idgen_stored_id[]) IS
	'internal: the rows of idgen_check() on IDs that are too large for their column''s layout';

CREATE FUNCTION idgen_check_stored_ids(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	keys CONSTANT @extschema@.idgen_default[] := ARRAY(
		SELECT key FROM unnest(defaults) AS key
		WHERE is_bare AND @extschema@.idgen_generator_kind(generator) IN ('snowflake', 'flake', 'sequencer'));
	stored CONSTANT @extschema@.idgen_stored_id[] := ARRAY(SELECT largest FROM @extschema@.idgen_largest_ids(keys) AS largest);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_future_ids(stored)
	UNION ALL SELECT * FROM @extschema@.idgen_check_outside_ids(stored)
	UNION ALL SELECT * FROM @extschema@.idgen_check_sequencers(stored);
END
$$;
COMMENT ON FUNCTION idgen_check_stored_ids(idgen_default[]) IS
	'internal: the rows of idgen_check() on stored IDs that new ones would not follow';

-- sql/check/widths.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about columns that are too narrow for their IDs.

CREATE FUNCTION idgen_snowflake_holders(defaults idgen_default[])
	RETURNS TABLE (relation pg_catalog.regclass, number smallint, last_id bigint)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (relation, attnum, last_id) AS (
		SELECT relation, attnum, coalesce(@extschema@.snowflake_max('infinity'::timestamptz, layout), 9223372036854775807)
		FROM unnest(defaults)
		WHERE @extschema@.idgen_generator_kind(generator) = 'snowflake' AND is_bare
		UNION
		SELECT referring.relation, referring.attnum, last_id
		FROM holders, @extschema@.idgen_referring_columns(holders.relation, holders.attnum) AS referring
	)
	TABLE holders
$$;
COMMENT ON FUNCTION idgen_snowflake_holders(idgen_default[]) IS
	'internal: the columns that take Snowflake IDs, by default or through foreign keys, and the largest ID to come';

CREATE FUNCTION idgen_check_widths(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH narrow AS MATERIALIZED (
		SELECT relation, attname, attinhcount, format_type(atttypid, atttypmod) AS type, last_id,
			(SELECT CASE typcategory WHEN 'S' THEN 'text' ELSE 'bigint' END FROM pg_type WHERE oid = atttypid) AS wider_type
		FROM @extschema@.idgen_snowflake_holders(defaults), LATERAL (
			SELECT attrelid, attname, attinhcount, atttypid, atttypmod FROM pg_attribute
			WHERE (attrelid, attnum) = (relation, number) AND atttypid <> 'bigint'::regtype OFFSET 0) AS not_bigint
		WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, last_id)
			AND (SELECT relkind <> 'v' FROM pg_class WHERE oid = attrelid)
	)
	-- A type is changed on the parent, so its children are not reported.
	SELECT 'error', @extschema@.idgen_subject(owner, attname),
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

-- sql/check/workers.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Findings about a worker ID that another server may have too.

-- A physical standby's sender belongs to no database. Any role may see that much.
CREATE FUNCTION idgen_has_standbys() RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_is_in_recovery()
		OR EXISTS (SELECT FROM pg_replication_slots WHERE slot_type = 'physical' AND NOT temporary)
		OR EXISTS (
			SELECT FROM pg_stat_replication AS sender JOIN pg_stat_activity USING (pid)
			WHERE datid IS NULL AND sender.application_name <> 'pg_basebackup')
$$;
COMMENT ON FUNCTION idgen_has_standbys() IS 'internal: whether this server is a standby, or has one';

-- This is all that src/worker/derived_worker.c goes by.
CREATE FUNCTION idgen_has_citus_group() RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT to_regclass('pg_catalog.pg_dist_local_group') IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_has_citus_group() IS 'internal: whether a worker ID can be derived from a Citus group';

-- Each mode keeps apart all that the modes before it do. A lone server is told "derived",
-- which changes nothing until a standby is promoted.
CREATE FUNCTION idgen_worker_advice(OUT mode pg_catalog.text, OUT reason pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT mode, reason
	FROM (VALUES
		(1, 'leased', 'servers that share a coordinator',
			current_setting('idgen.coordinator') <> '' AND NOT @extschema@.idgen_has_citus_group()),
		(2, 'leased', 'a logical subscriber and its publisher',
			EXISTS (
				SELECT FROM pg_subscription JOIN pg_database ON pg_database.oid = subdbid
				WHERE datname = current_database() AND subname NOT LIKE 'citus\_%')),
		(3, 'derived', 'a promoted standby and its old primary', @extschema@.idgen_has_standbys()),
		(4, 'citus', 'Citus nodes', @extschema@.idgen_has_citus_group() AND current_setting('idgen.coordinator') = ''),
		(5, 'derived', 'this server and a standby that replaces it', true)) AS advice (rank, mode, reason, applies)
	WHERE applies AND current_setting('idgen.worker_id') = '-1'
	ORDER BY rank
	LIMIT 1
$$;
COMMENT ON FUNCTION idgen_worker_advice() IS
	'internal: the idgen.auto_worker that fits this database, and whom it keeps apart; NULL if a worker ID is set';

CREATE FUNCTION idgen_check_worker_mode() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE WHEN fails THEN 'error' ELSE 'warning' END, 'idgen.worker_id',
		CASE
			WHEN fails THEN 'It is not set although idgen.coordinator is, so Snowflake generators fail.'
			WHEN worker.source = 'unset' THEN 'It is not set, so this server acts as worker 0, like any other that has none.'
			ELSE format('It is not set, and idgen.auto_worker = %s does not give different ones to %s.', auto.setting, reason)
		END,
		format('%s -- on every server%s; it keeps apart %s',
			@extschema@.idgen_setting_statement(auto.name, mode, coalesce(nullif(auto.source, 'default'), by_hand.source)),
			CASE WHEN mode = 'leased' AND current_setting('idgen.coordinator') = '' THEN ', with a coordinator' END, reason)
	FROM @extschema@.idgen_worker_advice(), pg_settings AS auto, pg_settings AS by_hand,
		@extschema@.idgen_worker('default'::@extschema@.snowflake_layout) AS worker,
		LATERAL (SELECT worker.source = 'unset' AND current_setting('idgen.coordinator') <> '' AS fails) AS verdict
	WHERE auto.name = 'idgen.auto_worker' AND by_hand.name = 'idgen.worker_id'
		AND array_position(auto.enumvals, auto.setting) < array_position(auto.enumvals, mode)
$$;
COMMENT ON FUNCTION idgen_check_worker_mode() IS 'internal: the row of idgen_check() on an idgen.auto_worker that is too weak';

CREATE FUNCTION idgen_check_copied_worker() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH stored AS (
		SELECT CASE
				WHEN setrole = 0 AND setdatabase <> 0 THEN format('ALTER DATABASE %I', current_database())
				ELSE concat_ws(' ', 'ALTER ROLE', CASE setrole WHEN 0 THEN 'ALL' ELSE setrole::regrole::text END,
					CASE WHEN setdatabase <> 0 THEN format('IN DATABASE %I', current_database()) END)
			END AS command
		FROM pg_db_role_setting, unnest(setconfig) AS entry
		WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
			AND lower(entry) LIKE 'idgen.worker\_id=%' AND entry NOT LIKE '%=-1'
	)
	SELECT CASE WHEN on_citus THEN 'error' ELSE 'warning' END, 'idgen.worker_id',
		format('It was set by %s, which %s.', command,
			CASE WHEN on_citus THEN 'Citus sends to every node' ELSE 'reaches every standby' END),
		format('%s RESET idgen.worker_id; -- and let idgen.auto_worker choose', command)
	FROM stored, @extschema@.idgen_has_citus_group() AS on_citus
	WHERE on_citus OR @extschema@.idgen_has_standbys()
	UNION ALL
	SELECT 'warning', 'idgen.worker_id', 'It was set by ALTER SYSTEM, whose file base backups and pg_rewind copy to other servers.',
		'LOAD ''idgen''; ALTER SYSTEM RESET idgen.worker_id; ALTER SYSTEM SET idgen.auto_worker = '
			|| CASE current_setting('idgen.coordinator') WHEN '' THEN 'derived' ELSE 'leased' END
			|| '; SELECT pg_reload_conf(); -- on every server'
	FROM @extschema@.idgen_file_entry('idgen.worker_id'::name)
	WHERE by_alter_system AND current_setting('idgen.worker_id') <> '-1' AND @extschema@.idgen_has_standbys()
$$;
COMMENT ON FUNCTION idgen_check_copied_worker() IS 'internal: the rows of idgen_check() on a worker ID set where it gets copied';

CREATE FUNCTION idgen_check_derived_worker() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', 'idgen.auto_worker',
		format('This node''s Citus group is too large for a worker ID of layout "%s", so its IDs fail.', layout),
		'SELECT * FROM pg_dist_local_group; -- use a layout with more worker bits, or set idgen.worker_id in each node''s postgresql.conf'
	FROM (SELECT DISTINCT layout FROM @extschema@.idgen_defaults() WHERE NOT names_worker) AS used,
		@extschema@.idgen_worker(layout)
	WHERE @extschema@.idgen_has_citus_group() AND NOT pg_is_in_recovery() AND @extschema@.idgen_rejected_setting() IS NULL
		AND source = 'derived' AND worker IS NULL
$$;
COMMENT ON FUNCTION idgen_check_derived_worker() IS 'internal: the rows of idgen_check() on layouts that a Citus group does not fit';

CREATE FUNCTION idgen_check_citus_metadata() RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF @extschema@.idgen_has_citus() AND (@extschema@.idgen_worker('default'::@extschema@.snowflake_layout)).source = 'derived' THEN
		RETURN QUERY
		SELECT 'error', 'idgen.auto_worker',
			format('Citus does not sync metadata to %s, so IDs cannot be made there.', string_agg(nodename || ':' || nodeport, ', ' ORDER BY nodeid)),
			'SELECT start_metadata_sync_to_all_nodes(); -- on the coordinator'
		FROM pg_dist_node
		WHERE NOT hasmetadata AND isactive AND noderole::text = 'primary' AND groupid <> 0
		HAVING count(*) > 0;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check_citus_metadata() IS 'internal: the row of idgen_check() on Citus nodes that do not know their group';

CREATE FUNCTION idgen_lease_failure() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_lease_failure() IS 'internal: why this server''s last request for a lease failed, or NULL';

CREATE FUNCTION idgen_check_lease() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH leasing AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_worker('default'::@extschema@.snowflake_layout) WHERE source = 'leased'
	)
	SELECT 'error', 'idgen.auto_worker', 'It is "leased" but idgen.coordinator is not set, so Snowflake generators fail.',
		'SELECT srvname FROM pg_foreign_server; -- set idgen.coordinator to the one that leads to the coordinator'
	FROM leasing
	WHERE current_setting('idgen.coordinator') = ''
	UNION ALL
	SELECT CASE WHEN lease_until IS NULL THEN 'error' ELSE 'warning' END, 'idgen.lease',
		CASE WHEN lease_until IS NULL THEN format('This server has no lease, and its last request failed: %s.', failure)
			ELSE format('The lease of worker ID %s ends at %s, and could not be extended: %s.', worker, lease_until, failure)
		END,
		format('SELECT %s.snowflake_generate(); -- once the coordinator answers, making IDs extends the lease', '@extschema@')
	FROM leasing, @extschema@.idgen_lease_failure() AS failure
	WHERE failure IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_check_lease() IS 'internal: the rows of idgen_check() on a lease that cannot be had or extended';

-- sql/grants.once-1.0.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Who may use what. Functions not named here are open to every role.
--
-- An update must not run these again: PostgreSQL would record the grants that
-- users have added since as the extension's own, and pg_dump would leave them out.

GRANT SELECT ON SEQUENCE idgen_reservation TO PUBLIC;
GRANT UPDATE ON SEQUENCE idgen_reservation TO pg_database_owner;
GRANT SELECT ON snowflake_layouts TO PUBLIC;
GRANT SELECT ON idgen_status TO PUBLIC;

REVOKE ALL ON FUNCTION idgen_advance(pg_catalog.timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION idgen_advance(pg_catalog.timestamptz) TO pg_database_owner WITH GRANT OPTION;

REVOKE ALL ON FUNCTION idgen_reset(boolean) FROM PUBLIC;
GRANT SELECT ON idgen_worker_claims, idgen_workers TO PUBLIC;
GRANT INSERT ON idgen_worker_claims TO pg_database_owner;

REVOKE ALL ON FUNCTION idgen_lock_workers(),
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text)
	TO pg_database_owner WITH GRANT OPTION;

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

REVOKE ALL ON FUNCTION
	sequencer_nextval(pg_catalog.text), idgen_claim_worker(pg_catalog.text, snowflake_layout, integer)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	sequencer_nextval(pg_catalog.text), idgen_claim_worker(pg_catalog.text, snowflake_layout, integer)
	TO pg_database_owner WITH GRANT OPTION;

GRANT SELECT ON sequencer_status TO PUBLIC;
GRANT SELECT ON idgen_columns TO PUBLIC;

-- sql/grants_leases.once-1.1.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Leases have the same rules as claims.

GRANT SELECT ON idgen_worker_leases, idgen_leases TO PUBLIC;
GRANT INSERT ON idgen_worker_leases TO pg_database_owner;

REVOKE ALL ON FUNCTION
	idgen_lease_worker(pg_catalog.text, bigint, integer, bigint, bigint, bigint, integer, bigint, bigint, bigint),
	idgen_release_lease(integer)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	idgen_lease_worker(pg_catalog.text, bigint, integer, bigint, bigint, bigint, integer, bigint, bigint, bigint),
	idgen_release_lease(integer)
	TO pg_database_owner WITH GRANT OPTION;

-- sql/grants_metrics.once-1.1.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- The metrics are for monitoring roles.

REVOKE ALL ON FUNCTION idgen_event_totals() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION idgen_event_totals() TO pg_monitor, pg_database_owner;
GRANT SELECT ON idgen_metrics TO pg_monitor, pg_database_owner;

-- sql/install_warning.sql
SET LOCAL search_path = @extschema@, pg_temp;

-- Only a fresh install warns: whoever updates has seen this before.
SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	finding @extschema@.idgen_finding;
BEGIN
	FOR finding IN SELECT * FROM @extschema@.idgen_check_worker_mode() LOOP
		RAISE WARNING USING
			MESSAGE = rtrim(regexp_replace(finding.problem, '^It', finding.subject), '.'),
			DETAIL = 'Two servers with the same worker ID can make the same IDs.',
			HINT = finding.hint;
	END LOOP;
END
$$;
