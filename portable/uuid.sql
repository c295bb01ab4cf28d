-- Version 7 UUIDs, as RFC 9562 defines them: 48 bits of Unix milliseconds, the
-- version, 12 bits for the fraction of the millisecond, the variant and 62 random bits.

-- "tail" is the last 20 digits. A time outside version 7 counts as the nearest one.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_uuid(moment timestamptz, tail text) RETURNS uuid
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN (lpad(to_hex(least(greatest(@schema@.idgen_portable_unix_ms(moment), 0), (1::bigint << 48) - 1)::bigint), 12, '0')
		|| tail)::uuid;
COMMENT ON FUNCTION @schema@.idgen_portable_uuid IS 'internal: a UUID that starts with the milliseconds of a time';

CREATE OR REPLACE FUNCTION @schema@.uuid_v7_min(generated_at timestamptz) RETURNS uuid
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_uuid(generated_at, '7000-8000-000000000000');
COMMENT ON FUNCTION @schema@.uuid_v7_min(timestamptz) IS
	'the first version 7 UUID of the millisecond that holds that time, or of the nearest one';

CREATE OR REPLACE FUNCTION @schema@.uuid_v7_max(generated_at timestamptz) RETURNS uuid
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_uuid(generated_at, '7fff-bfff-ffffffffffff');
COMMENT ON FUNCTION @schema@.uuid_v7_max(timestamptz) IS
	'the last version 7 UUID of the millisecond that holds that time, or of the nearest one';

-- The end of a version 4 UUID has the same variant and random bits.
CREATE OR REPLACE FUNCTION @schema@.uuid_v7(generated_at timestamptz) RETURNS uuid
	LANGUAGE plpgsql VOLATILE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	unix_us CONSTANT numeric := extract(epoch FROM generated_at) * 1000000;
BEGIN
	IF generated_at IS NULL THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'argument "generated_at" must not be null', HINT = 'Pass a value for "generated_at".';
	ELSIF unix_us < 0 OR unix_us >= (1::bigint << 48) * 1000 THEN
		RAISE datetime_field_overflow USING
			MESSAGE = format('a version 7 UUID cannot hold the time %s', generated_at),
			DETAIL = 'It holds times from 1970 into the year 10889.',
			HINT = 'Check the time. For a bound, use uuid_v7_min() or uuid_v7_max().';
	END IF;
	RETURN lpad(to_hex(unix_us::bigint / 1000), 12, '0')
		|| '7' || lpad(to_hex(unix_us::bigint % 1000 * 4096 / 1000), 3, '0')
		|| right(gen_random_uuid()::text, 17);
END
$$;
COMMENT ON FUNCTION @schema@.uuid_v7(timestamptz) IS 'a new version 7 UUID of the given time, for backfills';

CREATE OR REPLACE FUNCTION @schema@.uuid_v7() RETURNS uuid
	LANGUAGE sql VOLATILE PARALLEL SAFE
	RETURN @schema@.uuid_v7(clock_timestamp());
COMMENT ON FUNCTION @schema@.uuid_v7() IS 'a new UUID of Unix time, which sorts by the clock''s microsecond';

CREATE OR REPLACE FUNCTION @schema@.uuid_v7_time(id uuid) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE WHEN get_byte(uuid_send(id), 6) >> 4 = 7 AND get_byte(uuid_send(id), 8) >> 6 = 2
		THEN @schema@.idgen_portable_time(('x' || encode(uuid_send(id), 'hex'))::bit(48)::bigint) END;
COMMENT ON FUNCTION @schema@.uuid_v7_time(uuid) IS 'when a UUID of version 7 was made; else NULL';

-- Versions 1 and 6 count ticks of 100 ns from 1582, and differ in the order of their digits.
CREATE OR REPLACE FUNCTION @schema@.uuid_time(id uuid) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(@schema@.uuid_v7_time(id),
		@schema@.idgen_portable_time(ticks / 10000 - 12219292800000) + ticks % 10000 / 10 * interval '1 us')
	FROM encode(uuid_send(id), 'hex') AS digits, int8(('x' || CASE
		WHEN digits ~ '^.{12}1...[89ab]' THEN substr(digits, 14, 3) || substr(digits, 9, 4) || left(digits, 8)
		WHEN digits ~ '^.{12}6...[89ab]' THEN left(digits, 12) || substr(digits, 14, 3) END)::bit(60)) AS ticks;
END;
COMMENT ON FUNCTION @schema@.uuid_time(uuid) IS 'when a UUID of version 1, 6 or 7 was made; else NULL';
