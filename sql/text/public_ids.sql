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
