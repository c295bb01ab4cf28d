-- Making flakes.

CREATE FUNCTION flake_generate() RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_generate' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION flake_generate() IS 'a new flake, later than all before it';

CREATE FUNCTION flake_generate(worker pg_catalog.macaddr) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_generate_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION flake_generate(pg_catalog.macaddr) IS 'a new flake of the given worker';
