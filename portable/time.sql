-- Unix milliseconds, the unit of every ID's time, to and from timestamptz.

-- The result is numeric so that it can be infinite.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_unix_ms(moment timestamptz) RETURNS numeric
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN floor(extract(epoch FROM moment AT TIME ZONE 'UTC') * 1000);
COMMENT ON FUNCTION @schema@.idgen_portable_unix_ms IS 'internal: a time in Unix milliseconds, rounded down';

-- Intervals are multiplied in floating point, which is exact for whole days and
-- for the rest, but not for their sum.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_time(unix_ms bigint) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN (timestamp '1970-01-01' + unix_ms / 86400000 * interval '1 day' + unix_ms % 86400000 * interval '1 ms')
		AT TIME ZONE 'UTC';
COMMENT ON FUNCTION @schema@.idgen_portable_time IS 'internal: the time of some Unix milliseconds';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_clock_ms() RETURNS bigint
	LANGUAGE sql VOLATILE PARALLEL SAFE
	RETURN floor(date_part('epoch', clock_timestamp()) * 1000);
COMMENT ON FUNCTION @schema@.idgen_portable_clock_ms IS 'internal: the clock in Unix milliseconds';
