-- Lets a comparison with an ID's time use an index on the ID; see src/planner/README.

CREATE FUNCTION idgen_decoder_support(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_decoder_support(pg_catalog.internal) IS
	'internal: planner support that loads the library in time for its hooks, and checks layouts';

-- Only plans call the rest. The bounds say STABLE so that no index can be built on them.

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

CREATE FUNCTION idgen_unrounded(pg_catalog.text, pg_catalog.text, pg_catalog.timestamptz) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_unrounded(pg_catalog.text, pg_catalog.text, pg_catalog.timestamptz) IS
	'internal: where the times begin or end that pass a comparison once date_trunc has rounded them';

CREATE FUNCTION idgen_offset_is_steady(pg_catalog.text, pg_catalog.timestamptz) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_offset_is_steady(pg_catalog.text, pg_catalog.timestamptz) IS
	'internal: whether a time is far enough from a change of offset that idgen_unrounded is exact for it';
