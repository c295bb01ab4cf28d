-- Taking flakes apart, building them, and bounding them by time.

CREATE FUNCTION flake_decode(
	id flake,
	OUT generated_at pg_catalog.timestamptz, OUT worker pg_catalog.macaddr, OUT sequence integer)
	AS 'MODULE_PATHNAME', 'idgen_flake_decode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_decode(flake) IS 'the fields of a flake';

CREATE FUNCTION flake_time(id flake) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_flake_time' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE
	SUPPORT idgen_decoder_support;
COMMENT ON FUNCTION flake_time(flake) IS 'when a flake was made; NULL beyond the range of timestamptz';

CREATE FUNCTION flake_worker(id flake) RETURNS pg_catalog.macaddr
	AS 'MODULE_PATHNAME', 'idgen_flake_worker' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_worker(flake) IS 'the worker of a flake';

CREATE FUNCTION flake_sequence(id flake) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_flake_sequence' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_sequence(flake) IS 'the number of a flake within its millisecond';

CREATE FUNCTION flake_make(generated_at pg_catalog.timestamptz, worker pg_catalog.macaddr, sequence integer) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_make' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_make(pg_catalog.timestamptz, pg_catalog.macaddr, integer) IS
	'the flake with these fields, for backfills; keeping it unique is up to the caller';

CREATE FUNCTION flake_min(generated_at pg_catalog.timestamptz) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_min(pg_catalog.timestamptz) IS
	'the first flake of the millisecond that holds that time, or of the nearest one';

CREATE FUNCTION flake_max(generated_at pg_catalog.timestamptz) RETURNS flake
	AS 'MODULE_PATHNAME', 'idgen_flake_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION flake_max(pg_catalog.timestamptz) IS
	'the last flake of the millisecond that holds that time, or of the nearest one';
