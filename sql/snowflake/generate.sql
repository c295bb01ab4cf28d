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
