-- Lets COPY insert in batches, as it does with nextval; see src/copy_support.c.

CREATE FUNCTION idgen_call(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_call(pg_catalog.internal) IS 'internal: calls a generator for idgen_copy_support';

CREATE FUNCTION idgen_copy_support(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_copy_support(pg_catalog.internal) IS
	'internal: planner support that lets COPY insert in batches';

ALTER FUNCTION snowflake_nextval(snowflake_layout) SUPPORT idgen_copy_support;
ALTER FUNCTION snowflake_nextval(snowflake_layout, integer) SUPPORT idgen_copy_support;
ALTER FUNCTION snowflake_generate(snowflake_layout) SUPPORT idgen_copy_support;
ALTER FUNCTION snowflake_generate(snowflake_layout, integer) SUPPORT idgen_copy_support;
ALTER FUNCTION flake_generate() SUPPORT idgen_copy_support;
ALTER FUNCTION flake_generate(pg_catalog.macaddr) SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v1() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v1(pg_catalog.macaddr) SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v4() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v6() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v7() SUPPORT idgen_copy_support;
ALTER FUNCTION uuid_v7(pg_catalog.timestamptz) SUPPORT idgen_copy_support;
ALTER FUNCTION sequencer_nextval(pg_catalog.text) SUPPORT idgen_copy_support;

