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
