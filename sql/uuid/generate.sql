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
