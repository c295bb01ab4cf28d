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
