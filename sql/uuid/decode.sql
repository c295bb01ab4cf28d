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
