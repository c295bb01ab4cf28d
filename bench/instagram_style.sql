-- The usual hand-made Snowflake: clock, shard, and a sequence modulo 1024.

CREATE SEQUENCE per_shard;

CREATE FUNCTION instagram_style() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
	RETURN ((extract(epoch FROM clock_timestamp()) * 1000)::bigint - 1314220021721) << 23
		| (5 << 10) | (nextval('per_shard') % 1024);
END
$$;
