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
	AS 'MODULE_PATHNAME', 'idgen_snowflake_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION snowflake_min(pg_catalog.timestamptz, snowflake_layout) IS
	'the first ID of the tick that holds that time, or of the layout''s nearest tick';

CREATE FUNCTION snowflake_max(generated_at pg_catalog.timestamptz, layout snowflake_layout) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_snowflake_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION snowflake_max(pg_catalog.timestamptz, snowflake_layout) IS
	'the last ID of the tick that holds that time, or of the layout''s nearest tick';

-- As layout_first_id() in C. This is SQL so that snowflake_in_range works in a backend that still has 1.1's library.
CREATE FUNCTION idgen_layout_first_id(layout snowflake_layout) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN layout = 'default' THEN 4503599627370496 WHEN layout = 'js53' THEN 1099511627776 ELSE 0 END;
COMMENT ON FUNCTION idgen_layout_first_id(snowflake_layout) IS 'internal: the smallest number that is an ID of the layout';

-- Not STRICT, which would keep the planner from inlining the AND.
CREATE FUNCTION snowflake_in_range(
	id bigint, since pg_catalog.timestamptz, until pg_catalog.timestamptz, layout snowflake_layout) RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE SUPPORT idgen_decoder_support
	RETURN id OPERATOR(pg_catalog.>=) pg_catalog.int8larger(snowflake_min(since, layout), idgen_layout_first_id(layout))
		AND id OPERATOR(pg_catalog.<) snowflake_min(until, layout);
COMMENT ON FUNCTION snowflake_in_range(bigint, pg_catalog.timestamptz, pg_catalog.timestamptz, snowflake_layout) IS
	'whether an ID was made from "since" up to "until"; uses an index on the ID and prunes partitions';
