-- Masked IDs and tokens, as docs/public-ids.md specifies them.
--
-- Expanding a key costs more than using it. The planner merges each public function into
-- its caller, and so expands a constant key once. No error quotes a key, or a prefix,
-- which may be a key in the wrong place.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_mask_keys(key bytea) RETURNS bigint[]
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF length(key) <> 16 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = 'invalid key for masking',
			DETAIL = format('The key has %s bytes, and must have 16.', length(key)),
			HINT = E'Write the key as \\x and 32 hex digits.';
	END IF;
	RETURN @schema@.idgen_portable_round_keys(key);
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_mask_keys IS 'internal: the round keys for masking, if the key is valid';

CREATE OR REPLACE FUNCTION @schema@.snowflake_mask(id bigint, key bytea) RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN @schema@.idgen_portable_encrypt(id, @schema@.idgen_portable_mask_keys(key));
COMMENT ON FUNCTION @schema@.snowflake_mask(bigint, bytea) IS 'any bigint encrypted to another, by Speck64/128 with a key of 16 bytes';

CREATE OR REPLACE FUNCTION @schema@.snowflake_unmask(masked bigint, key bytea) RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN @schema@.idgen_portable_decrypt(masked, @schema@.idgen_portable_mask_keys(key));
COMMENT ON FUNCTION @schema@.snowflake_unmask(bigint, bytea) IS 'the inverse of snowflake_mask';

-- With its prefix, a key gives 27 round keys for the mask and then 27 for the tag.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_token_keys(prefix text, key bytea) RETURNS bigint[]
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	problem text;
	stray text;
	digest bytea;
BEGIN
	IF octet_length(prefix) > 63 THEN
		problem := format('The prefix has %s bytes, and can have at most 63.', octet_length(prefix));
	ELSIF prefix COLLATE "C" !~ '^([a-z]([a-z_]*[a-z])?)?$' THEN
		stray := substring(prefix COLLATE "C" FROM '[^a-z_]');
		problem := CASE WHEN stray IS NULL THEN 'The prefix begins or ends with an underscore.'
			WHEN stray ~ '[ -~]' THEN format('The character "%s" (U+00%s) is not allowed in a prefix.', stray, upper(to_hex(ascii(stray))))
			ELSE 'The prefix has a control character, or one outside ASCII.' END;
	END IF;
	IF problem IS NOT NULL THEN
		RAISE invalid_parameter_value USING
			MESSAGE = 'invalid prefix', DETAIL = problem,
			HINT = 'Use up to 63 letters from a to z, with underscores only between them.';
	ELSIF length(key) NOT BETWEEN 16 AND 64 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = 'invalid key for a token',
			DETAIL = format('The key has %s bytes, and must have 16 to 64.', length(key)),
			HINT = E'Write the key as \\x and 32 to 128 hex digits.';
	END IF;

	digest := @schema@.idgen_portable_hmac(key, convert_to(prefix, 'UTF8'));
	RETURN @schema@.idgen_portable_round_keys(substr(digest, 1, 16)) || @schema@.idgen_portable_round_keys(substr(digest, 17));
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_token_keys IS 'internal: the round keys for tokens, if the prefix and key are valid';

-- Every key is checked, so that a bad one shows before some old token needs it.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_token_key_list(prefix text, keys bytea[]) RETURNS bigint[]
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key bytea;
	list bigint[] := '{}';
BEGIN
	IF cardinality(keys) NOT BETWEEN 1 AND 32 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = 'invalid list of keys for a token',
			DETAIL = format('The list has %s keys.', cardinality(keys)),
			HINT = 'Pass 1 to 32 keys, each of 16 to 64 bytes.';
	END IF;
	FOREACH key IN ARRAY keys LOOP
		IF key IS NULL THEN
			RAISE null_value_not_allowed USING
				MESSAGE = format('key %s of a token must not be null', cardinality(list) / 54 + 1),
				HINT = 'Leave out a key that is no longer in use.';
		END IF;
		list := list || @schema@.idgen_portable_token_keys(prefix, key);
	END LOOP;
	RETURN list;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_token_key_list IS 'internal: idgen_portable_token_keys of each key, joined';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_base62_digit(number bigint, place integer) RETURNS text
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN chr(get_byte('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz', (number / place % 62)::integer));
COMMENT ON FUNCTION @schema@.idgen_portable_base62_digit IS 'internal: one digit of a number, whose place is a power of 62';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_base62_group(number bigint) RETURNS text
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_base62_digit(number, 14776336) || @schema@.idgen_portable_base62_digit(number, 238328)
		|| @schema@.idgen_portable_base62_digit(number, 3844) || @schema@.idgen_portable_base62_digit(number, 62)
		|| @schema@.idgen_portable_base62_digit(number, 1);
COMMENT ON FUNCTION @schema@.idgen_portable_base62_group IS 'internal: the last five digits of a number';

-- A bigint counts as unsigned here. Half of it is positive, and 62^5 is twice 458066416.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_above_group(number bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN ((number >> 1) & 9223372036854775807) / 458066416;
COMMENT ON FUNCTION @schema@.idgen_portable_above_group IS 'internal: an unsigned number divided by 62^5';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_last_group(number bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN ((number >> 1) & 9223372036854775807) % 458066416 * 2 + (number & 1);
COMMENT ON FUNCTION @schema@.idgen_portable_last_group IS 'internal: the remainder of idgen_portable_above_group';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_digit_value(digits text, place integer) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN strpos('123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz' COLLATE "C", substr(digits, place, 1));
COMMENT ON FUNCTION @schema@.idgen_portable_digit_value IS 'internal: the value of one valid digit of base62';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_group_value(digits text, first integer) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_digit_value(digits, first) * 14776336 + @schema@.idgen_portable_digit_value(digits, first + 1) * 238328
		+ @schema@.idgen_portable_digit_value(digits, first + 2) * 3844 + @schema@.idgen_portable_digit_value(digits, first + 3) * 62
		+ @schema@.idgen_portable_digit_value(digits, first + 4);
COMMENT ON FUNCTION @schema@.idgen_portable_group_value IS 'internal: the value of five valid digits of base62';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_write_token(id bigint, prefix text, round_keys bigint[]) RETURNS text
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	masked CONSTANT bigint := @schema@.idgen_portable_encrypt(id, round_keys[:27]);
	check_block CONSTANT bigint := @schema@.idgen_portable_encrypt(masked, round_keys[28:]);
	high CONSTANT bigint := @schema@.idgen_portable_above_group(masked);
	low CONSTANT bigint := @schema@.idgen_portable_last_group(masked);
	tag CONSTANT bigint := @schema@.idgen_portable_last_group(check_block);
BEGIN
	RETURN CASE WHEN length(prefix) > 0 THEN prefix || '_' ELSE '' END || (@schema@.idgen_portable_base62_digit(high, 916132832)
		|| @schema@.idgen_portable_base62_group(high) || @schema@.idgen_portable_base62_group(low) || @schema@.idgen_portable_base62_group(tag));
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_write_token IS 'internal: the token of an ID';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_read_token(token text, prefix text, round_keys bigint[]) RETURNS bigint
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	start CONSTANT text COLLATE "C" := CASE WHEN length(prefix) > 0 THEN prefix || '_' ELSE '' END;
	digits text COLLATE "C" := CASE WHEN octet_length(token) <= 2048 THEN @schema@.idgen_portable_trim(token COLLATE "C") END;
	high bigint;
	low bigint;
	masked bigint;
	tag bigint;
BEGIN
	digits := CASE WHEN starts_with(digits, start) THEN substr(digits, length(start) + 1) END;

	-- The digits sort as their numbers do, and these are the largest of 64 bits.
	IF (octet_length(digits) = 16 AND digits !~ '[^0-9A-Za-z]' AND left(digits, 11) <= 'LygHa16AHYF') IS NOT TRUE THEN
		RETURN NULL;
	END IF;

	-- As in idgen_portable_above_group(), only half of the number fits a bigint.
	high := @schema@.idgen_portable_digit_value(digits, 1) * 916132832 + @schema@.idgen_portable_group_value(digits, 2);
	low := @schema@.idgen_portable_group_value(digits, 7);
	masked := ((high * 458066416 + (low >> 1)) << 1) | (low & 1);
	FOR n IN 1..cardinality(round_keys) BY 54 LOOP
		tag := @schema@.idgen_portable_encrypt(masked, round_keys[n + 27:n + 53]);
		IF @schema@.idgen_portable_last_group(tag) = @schema@.idgen_portable_group_value(digits, 12) THEN
			RETURN @schema@.idgen_portable_decrypt(masked, round_keys[n:n + 26]);
		END IF;
	END LOOP;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_read_token IS 'internal: the ID of a token that one of the keys made; else NULL';

CREATE OR REPLACE FUNCTION @schema@.snowflake_to_token(id bigint, prefix text, key bytea) RETURNS text
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN @schema@.idgen_portable_write_token(id, prefix, @schema@.idgen_portable_token_keys(prefix, key));
COMMENT ON FUNCTION @schema@.snowflake_to_token(bigint, text, bytea) IS
	'any bigint as a public token such as order_5mK2qXbT0aZ9fLw1, with a key of 16 to 64 bytes';

CREATE OR REPLACE FUNCTION @schema@.snowflake_from_token(token text, prefix text, VARIADIC keys bytea[]) RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN @schema@.idgen_portable_read_token(token, prefix, @schema@.idgen_portable_token_key_list(prefix, keys));
COMMENT ON FUNCTION @schema@.snowflake_from_token(text, text, bytea[]) IS
	'the ID of a token; NULL unless one of the keys made it with that prefix';
