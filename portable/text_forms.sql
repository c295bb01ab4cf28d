-- 64-bit IDs as base62, base32, base64url and decimal.

-- The alphabet is for the forms that are a number in some base.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_form(
	format text, OUT name text, OUT width integer, OUT alphabet text, OUT pattern text, OUT shape text)
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	SELECT * INTO name, width, alphabet, pattern, shape
	FROM (VALUES
		('base62', 11, '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz', '^[0-9A-Za-z]{1,11}$',
			'characters from 0-9, A-Z and a-z'),
		('base32', 13, '0123456789ABCDEFGHJKMNPQRSTVWXYZ', '^[0-9A-TV-Z]{13}$',
			'characters from 0-9 and A-Z except U'),
		-- The last character has two bits to spare. Unless they are 0, several texts would name one ID.
		('base64url', 11, NULL, '^[-_0-9A-Za-z]{10}[AEIMQUYcgkosw048]=?$',
			'characters from A-Z, a-z, 0-9, "-" and "_"'),
		('decimal', 19, NULL, '^[-+]?[0-9]+$',
			'digits or fewer, after an optional sign')) AS forms
	WHERE octet_length(format) <= 2048 AND column1 = lower(@schema@.idgen_portable_trim(format) COLLATE "C");
	IF NOT FOUND THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('unknown text format "%s"', left(format, 64)),
			DETAIL = 'The formats of a 64-bit ID are base62, base32, base64url and decimal.',
			HINT = 'For a ULID or a TSID, use base32.';
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_form IS 'internal: the text form of that name';

CREATE OR REPLACE FUNCTION @schema@.snowflake_to_text(id bigint, format text) RETURNS text
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	form CONSTANT record := @schema@.idgen_portable_form(format);
	base CONSTANT integer := length(form.alphabet);
	number numeric := id + CASE WHEN id < 0 THEN 18446744073709551616 ELSE 0 END;
	digits text := '';
BEGIN
	IF form.name = 'decimal' THEN
		RETURN id;
	ELSIF form.name = 'base64url' THEN
		RETURN translate(encode(int8send(id), 'base64'), '+/=', '-_');
	END IF;

	FOR i IN 1..form.width LOOP
		digits := substr(form.alphabet, mod(number, base)::integer + 1, 1) || digits;
		number := div(number, base);
	END LOOP;
	RETURN digits;
END
$$;
COMMENT ON FUNCTION @schema@.snowflake_to_text(bigint, text) IS 'a 64-bit ID as base62, base32, base64url or decimal';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_read_digits(digits text, alphabet text) RETURNS bigint
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	base CONSTANT numeric := length(alphabet);
	number numeric := 0;
	digit text;
BEGIN
	FOREACH digit IN ARRAY string_to_array(digits, NULL) LOOP
		number := number * base + (strpos(alphabet COLLATE "C", digit) - 1);
	END LOOP;
	RETURN CASE WHEN number <= 9223372036854775807 THEN number WHEN number < 18446744073709551616 THEN number - 18446744073709551616 END;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_read_digits IS 'internal: an unsigned number as a bigint; NULL beyond 64 bits';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_read_text(input text, format text, or_null boolean) RETURNS bigint
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	form CONSTANT record := @schema@.idgen_portable_form(format);
	digits text COLLATE "C" := CASE WHEN octet_length(input) <= 2048 THEN @schema@.idgen_portable_trim(input) END;
	problem text;
	id bigint;
BEGIN
	-- Crockford's base32 forgives what people get wrong when they copy it.
	IF form.name = 'base32' THEN
		digits := translate(upper(digits), 'ILO-', '110');
	END IF;

	IF digits IS NULL OR digits !~ (form.pattern COLLATE "C") THEN
		problem := 'The text has another length, or other characters.';
	ELSIF form.name = 'base62' AND digits LIKE '0_%' AND length(digits) < form.width THEN
		problem := format('The text begins with a zero, but has only %s of %s characters.', length(digits), form.width);
	ELSIF form.name = 'decimal' THEN
		id := CASE WHEN digits::numeric BETWEEN -9223372036854775808 AND 9223372036854775807 THEN digits::numeric END;
	ELSIF form.name = 'base64url' THEN
		id := ('x' || encode(decode(translate(digits, '-_=', '+/') || '=', 'base64'), 'hex'))::bit(64)::bigint;
	ELSE
		id := @schema@.idgen_portable_read_digits(digits, form.alphabet);
	END IF;

	IF id IS NOT NULL OR or_null THEN
		RETURN id;
	ELSIF problem IS NOT NULL THEN
		RAISE invalid_text_representation USING
			MESSAGE = format('invalid %s text: "%s"', form.name, left(input, 64)), DETAIL = problem,
			HINT = format('In %s, a 64-bit ID is %s %s.', form.name, form.width, form.shape);
	END IF;
	RAISE numeric_value_out_of_range USING
		MESSAGE = format('%s text "%s" does not fit 64 bits', form.name, left(digits, 64)),
		HINT = format('Check the text, and that its format is %s.', form.name);
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_read_text IS 'internal: the ID in a text; for bad text, NULL or an error';

CREATE OR REPLACE FUNCTION @schema@.snowflake_from_text(input text, format text) RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN @schema@.idgen_portable_read_text(input, format, false);
COMMENT ON FUNCTION @schema@.snowflake_from_text(text, text) IS 'reads a 64-bit ID in base62, base32, base64url or decimal';

CREATE OR REPLACE FUNCTION @schema@.snowflake_from_text_or_null(input text, format text) RETURNS bigint
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN @schema@.idgen_portable_read_text(input, format, true);
COMMENT ON FUNCTION @schema@.snowflake_from_text_or_null(text, text) IS 'as snowflake_from_text, but NULL for input that it would refuse';
