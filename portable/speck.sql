-- The block cipher Speck64/128, and HMAC-SHA256, which core PostgreSQL offers only to C.
--
-- Beaulieu and others define Speck in "The SIMON and SPECK Families of Lightweight Block
-- Ciphers" (2013). Its words have 32 bits, and are kept in bigints, where a sum cannot overflow.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_round_x(x bigint, y bigint, k bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN ((((x >> 8) | (x << 24)) + y) & 4294967295) # k;
COMMENT ON FUNCTION @schema@.idgen_portable_round_x IS 'internal: the first half of a round';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_round_y(x bigint, y bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN (((y << 3) | (y >> 29)) & 4294967295) # x;
COMMENT ON FUNCTION @schema@.idgen_portable_round_y IS 'internal: the second half of a round, given the new x';

-- The bytes are the paper's words l2, l1, l0 and k0, each big-endian.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_round_keys(key bytea) RETURNS bigint[]
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	bits CONSTANT bit(128) := ('x' || encode(key, 'hex'))::bit(128);
	l bigint[] := ARRAY[substring(bits, 65, 32)::bigint, substring(bits, 33, 32)::bigint, substring(bits, 1, 32)::bigint];
	k bigint[] := ARRAY[substring(bits, 97, 32)::bigint];
BEGIN
	FOR i IN 1..26 LOOP
		l[i + 3] := @schema@.idgen_portable_round_x(l[i], k[i], (i - 1)::bigint);
		k[i + 1] := @schema@.idgen_portable_round_y(l[i + 3], k[i]);
	END LOOP;
	RETURN k;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_round_keys IS 'internal: the 27 round keys of a key of 16 bytes';

-- The block's high half is the paper's x, and its low half y. This has no search_path of its own.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_encrypt(block bigint, round_keys bigint[]) RETURNS bigint
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
	x bigint := (block OPERATOR(pg_catalog.>>) 32) OPERATOR(pg_catalog.&) 4294967295;
	y bigint := block OPERATOR(pg_catalog.&) 4294967295;
	k bigint;
BEGIN
	FOREACH k IN ARRAY round_keys LOOP
		x := @schema@.idgen_portable_round_x(x, y, k);
		y := @schema@.idgen_portable_round_y(x, y);
	END LOOP;
	RETURN (x OPERATOR(pg_catalog.<<) 32) OPERATOR(pg_catalog.|) y;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_encrypt IS 'internal: encrypts a block with Speck64/128';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_decrypt(block bigint, round_keys bigint[]) RETURNS bigint
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	x bigint := (block >> 32) & 4294967295;
	y bigint := block & 4294967295;
BEGIN
	FOR i IN REVERSE 27..1 LOOP
		y := (((y # x) >> 3) | ((y # x) << 29)) & 4294967295;
		x := ((x # round_keys[i]) - y) & 4294967295;
		x := ((x << 8) | (x >> 24)) & 4294967295;
	END LOOP;
	RETURN (x << 32) | y;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_decrypt IS 'internal: the inverse of idgen_portable_encrypt';

-- As RFC 2104 defines it, for a key of at most one block.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_hmac(key bytea, message bytea) RETURNS bytea
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	block CONSTANT bit(512) := ('x' || encode(key, 'hex'))::bit(512);
BEGIN
	-- bit_send() puts four bytes of length first.
	RETURN sha256(substr(bit_send(block # ('x' || repeat('5c', 64))::bit(512)), 5)
		|| sha256(substr(bit_send(block # ('x' || repeat('36', 64))::bit(512)), 5) || message));
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_hmac IS 'internal: the HMAC-SHA256 of a message';
