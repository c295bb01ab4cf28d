-- What idgen_inspect() says in a NOTICE.

CREATE FUNCTION idgen_inspect_why_not(word pg_catalog.text, shape pg_catalog.text, site pg_catalog.text, site_layout pg_catalog.text,
	OUT reason pg_catalog.text, OUT hint pg_catalog.text)
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	spelling text COLLATE "C" := word;
	own record := @extschema@.idgen_inspect_own_format(word, shape);
BEGIN
	hint := 'Copy the whole ID again from where it is stored.';
	IF shape = 'bad exponent' THEN
		reason := 'a spreadsheet or a floating-point number has lost its last digits';
		hint := 'Copy the ID again from where it is stored, and keep it as text.';
	ELSIF shape = 'bad sign' THEN
		reason := 'it is negative, which no Snowflake ID is';
		hint := 'If snowflake_mask() made it, pass it to snowflake_unmask() first.';
	ELSIF shape = 'bad token' THEN
		reason := 'it looks like a token, which shows nothing without its key';
		hint := 'If snowflake_to_token() made it, pass it to snowflake_from_token() first.';
	ELSIF shape = 'bad letter' OR (shape = 'bad uuid' AND spelling ~* '[^-\da-f]') THEN
		reason := format('it holds the %s', @extschema@.idgen_describe_character(
			substring(spelling FROM CASE shape WHEN 'bad uuid' THEN '(?i)[^-\da-f]' ELSE '[^\x01-\x7f]' END)));
	ELSIF shape = 'bad uuid' THEN
		reason := CASE WHEN length(replace(word, '-', '')) = 32 THEN 'it looks like a UUID with a hyphen out of place'
			ELSE format('it looks like a UUID with digits lost or added: it has %s, not 32', length(replace(word, '-', ''))) END;
	ELSIF shape = 'bad ulid' THEN
		reason := format('it looks like a ULID or TypeID with characters lost or added: it has %s, not 26', length(word));
	ELSIF shape IN ('loose', 'decimal') AND site IS NOT NULL AND site_layout IS NULL THEN
		reason := format('it is from %s, whose IDs have no format that idgen knows', site);
		hint := 'If it is from somewhere else, pass it without the text around it.';
	ELSIF shape = 'loose' AND site IS NOT NULL THEN
		reason := format('idgen cannot read a time from this part of a link to %s', site);
		hint := 'If the site also shows the ID as a long number, pass that.';
	ELSIF own.kind IS NOT NULL THEN
		reason := format('as the kind %s it would be from %s, which is not plausible', own.kind, own.generated_at);
	ELSIF spelling ~ '^\d{19,}$' AND @extschema@.snowflake_from_text_or_null(word, 'decimal'::text) IS NULL THEN
		reason := 'it is too large for a bigint, and as a flake it has no plausible time';
	ELSIF spelling ~ '^\d+$' THEN
		reason := 'no known layout gives it a plausible time';
		hint := 'It may be a serial key, or have lost digits. If you know its layout, use snowflake_decode().';
	ELSE
		reason := 'no known format gives it a plausible time';
		hint := 'It may be random, as a nanoid is, or masked, or have lost characters.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_why_not(pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text) IS 'internal: why a word has no reading';

-- A spreadsheet keeps 15 digits. JavaScript prints the fewest that identify a double, as
-- PostgreSQL does. Both fill the rest with zeros. A shorter number ends that way by chance
-- too often to be worth a remark.
CREATE FUNCTION idgen_inspect_looks_rounded(word pg_catalog.text) RETURNS boolean
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp SET extra_float_digits = 1
AS $$
	SELECT CASE
		WHEN word COLLATE "C" !~ '^[1-9]\d{16,17}0$' THEN false
		WHEN substr(word, 16) ~ '^0+$' THEN true
		-- An ID whose low bits are zero, as is common, passes through a double unchanged.
		ELSE word::double precision::text::numeric = word::numeric
			AND word::numeric % 2::numeric ^ (floor(log(2, word::numeric)) - 52) <> 0
	END
$$;
COMMENT ON FUNCTION idgen_inspect_looks_rounded(pg_catalog.text) IS 'internal: whether a number ends as if a double had rounded it';
