-- Moving the generator by hand.

CREATE FUNCTION idgen_advance(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_advance(pg_catalog.timestamptz) IS
	'makes later Snowflake and Flake IDs newer than that time, which may lie up to idgen.max_lead ahead';

CREATE FUNCTION idgen_reset(
	dry_run boolean DEFAULT true,
	OUT repeat_since pg_catalog.timestamptz, OUT repeat_until pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_reset(boolean) IS
	'takes the generator back to the clock after that was wrongly far ahead, and returns the span of time that will be used again';
