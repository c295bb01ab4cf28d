-- A worker ID for servers that differ by address.

-- The binary form of an address ends with its low bytes, for IPv4 and IPv6 alike.
CREATE FUNCTION idgen_worker_from_ip(address pg_catalog.inet, layout snowflake_layout DEFAULT 'default') RETURNS integer
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ('x' || right(encode(inet_send(address), 'hex'), 8))::bit(32)::bigint % workers
	FROM @extschema@.snowflake_describe(layout)
$$;
COMMENT ON FUNCTION idgen_worker_from_ip(pg_catalog.inet, snowflake_layout) IS
	'the low bits of an address as a worker ID: distinct within a subnet that has as many addresses as the layout has workers';
