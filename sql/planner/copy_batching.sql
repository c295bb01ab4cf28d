-- Lets COPY insert in batches, as it does with nextval; see src/planner/copy_batching.c.

CREATE FUNCTION idgen_call(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_call(pg_catalog.internal) IS 'internal: calls a generator for idgen_copy_support';

CREATE FUNCTION idgen_copy_support(pg_catalog.internal) RETURNS pg_catalog.internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_copy_support(pg_catalog.internal) IS
	'internal: planner support that lets COPY insert in batches';
