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
