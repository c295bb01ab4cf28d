-- idgen_inspect(): what a pasted ID could be.
--
-- No ID names its own format. So text is read in every way its shape allows, and
-- a reading stays if it puts the ID at a time when it could have been made.
-- Before 2006 none of these formats existed.

CREATE FUNCTION idgen_inspect_64(id bigint, format pg_catalog.text)
	RETURNS TABLE (layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH layouts AS (
		SELECT layout, bool_or(in_use) AS in_use
		FROM (
			SELECT layout, true FROM @extschema@.idgen_defaults() WHERE layout IS NOT NULL
			UNION ALL
			SELECT name::@extschema@.snowflake_layout, false FROM @extschema@.snowflake_layouts) AS known (layout, in_use)
		GROUP BY layout
	)
	SELECT layout, generated_at,
		jsonb_build_object('id', id::text, 'format', format, 'in_use', in_use,
			'worker', worker, 'sequence', sequence, 'datacenter', datacenter),
		CASE WHEN in_use THEN 1 WHEN format = 'base32' AND layout::text = 'tsid' THEN 2 ELSE 4 END
	FROM layouts, @extschema@.snowflake_describe(layout), @extschema@.snowflake_decode(id, layout)
	-- Any small number reads as a layout's first moments. Our own layouts get the
	-- benefit of the doubt: one may be new, or the clock may have been a year ahead.
	WHERE CASE WHEN in_use
		THEN generated_at BETWEEN starts_at + interval '1 minute' AND now() + interval '2 years'
		ELSE generated_at BETWEEN greatest(starts_at + interval '1 day', '2006-01-01Z') AND now() + interval '1 day'
	END
$$;
COMMENT ON FUNCTION idgen_inspect_64(bigint, pg_catalog.text) IS 'internal: the plausible readings of 64 bits, for idgen_inspect';

CREATE FUNCTION idgen_inspect_128(id pg_catalog.uuid, format pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH readings (kind, generated_at, details, rank) AS (
		-- One in eight of any 128 bits looks like a UUID, so this ranks below a reading with a plausible time.
		SELECT 'uuid', generated_at,
			jsonb_build_object('id', id, 'version', version, 'variant', variant,
				'clock_sequence', clock_sequence, 'node', node, 'gregorian_ticks', gregorian_ticks::text),
			CASE WHEN format = 'uuid' AND version BETWEEN 1 AND 8 THEN 3 ELSE 5 END
		FROM @extschema@.uuid_decode(id)
		WHERE format = 'uuid' OR version BETWEEN 1 AND 8
		UNION ALL
		SELECT 'flake', generated_at,
			jsonb_build_object('id', id::@extschema@.flake::text, 'uuid', id, 'worker', worker, 'sequence', sequence), 2
		FROM @extschema@.flake_decode(id::@extschema@.flake)
		UNION ALL
		SELECT 'ulid', timestamptz 'epoch' + (@extschema@.uuid_msb(id) >> 16)::double precision * interval '1 ms',
			jsonb_build_object('id', @extschema@.uuid_to_text(id, 'base32'::text), 'uuid', id), 4
		WHERE @extschema@.uuid_msb(id) >= 0
			AND (format = 'base32' OR coalesce(@extschema@.uuid_version(id), 0) NOT BETWEEN 1 AND 8)
	)
	SELECT kind, generated_at, jsonb_strip_nulls(details) || jsonb_build_object('format', format), rank
	FROM readings
	WHERE kind = 'uuid' OR generated_at BETWEEN '2006-01-01Z' AND now() + interval '2 years'
$$;
COMMENT ON FUNCTION idgen_inspect_128(pg_catalog.uuid, pg_catalog.text) IS 'internal: the plausible readings of 128 bits, for idgen_inspect';

CREATE FUNCTION idgen_inspect_parse(pasted pg_catalog.text)
	RETURNS TABLE (format pg_catalog.text, bits_64 bigint, bits_128 pg_catalog.uuid)
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	around CONSTANT text := E' \t\r\n"''`()[]<>,;.';
	token text := btrim(pasted, around);
	width integer;
BEGIN
	IF octet_length(pasted) > 2048 THEN
		RETURN;
	END IF;
	-- Of a URL, the last part of its path.
	token := coalesce(substring(token FROM '^[^?#]*/([^/?#]+)/?(?:[?#].*)?$'), token);
	-- Words are valid base62, but hardly any ID is spelled like one.
	IF token COLLATE "C" ~ '^[A-Z]?[a-z]+([-_][a-z]+)*$' AND token !~ '^[-a-f]{32,}$' THEN
		RETURN;
	END IF;

	FOR format, width IN
		SELECT shapes.format, shapes.width
		FROM (VALUES
			('decimal', 64, '^\d{1,20}$'),
			('decimal', 128, '^\d{23,39}$'),
			-- uuid_parse() also takes short groups, but in a log those mean that a digit got lost.
			('uuid', 128, '(?i)^(urn:uuid:)?[{]?([0-9a-f]-?){32}[}]?$'),
			('base32', 64, '^(?!\d+$)\w{13}$'),
			('base32', 128, '^(?!\d+$)\w{26}$'),
			('base62', 64, '^(?!\d+$)\w{8,11}$'),
			('base62', 128, '^(?!\d+$)\w{17,22}$'),
			('base64url', 64, '^(?!\d+$)[-\w]{11}$'),
			('base64url', 128, '^(?!\d+$)[-\w]{22}$')) AS shapes (format, width, pattern)
		WHERE token COLLATE "C" ~ pattern
	LOOP
		bits_64 := NULL;
		bits_128 := NULL;
		BEGIN
			CASE
				WHEN format = 'uuid' THEN bits_128 := @extschema@.uuid_parse(token);
				WHEN format = 'decimal' AND width = 64 THEN bits_64 := token::bigint;
				WHEN format = 'decimal' THEN bits_128 := token::numeric::@extschema@.flake::uuid;
				WHEN width = 64 THEN bits_64 := @extschema@.snowflake_from_text(token, format);
				ELSE bits_128 := @extschema@.uuid_from_text(token, format);
			END CASE;
			RETURN NEXT;
		EXCEPTION WHEN data_exception THEN
			NULL;	-- not this format, then
		END;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_inspect_parse(pg_catalog.text) IS 'internal: the bits of a text in each format that reads it';

-- Among equals the reading nearest to now comes first, since most IDs in a log are new.
CREATE FUNCTION idgen_inspect(id pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
	SELECT kind, layout, generated_at, details
	FROM @extschema@.idgen_inspect_parse(id) AS parsed, LATERAL (
		SELECT 'snowflake', * FROM @extschema@.idgen_inspect_64(bits_64, parsed.format)
		UNION ALL
		SELECT kind, NULL, generated_at, details, rank FROM @extschema@.idgen_inspect_128(bits_128, parsed.format)
	) AS reading (kind, layout, generated_at, details, rank)
	ORDER BY rank, abs(extract(epoch FROM now()) - extract(epoch FROM generated_at)), layout::text, parsed.format
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.text) IS
	'each plausible reading of an ID in decimal, UUID, ULID, TSID, base62 or base64url form, likeliest first';

CREATE FUNCTION idgen_inspect(id bigint)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_inspect(id::text) WHERE id >= 0
$$;
COMMENT ON FUNCTION idgen_inspect(bigint) IS 'each plausible reading of a 64-bit ID, likeliest first';

CREATE FUNCTION idgen_inspect(id pg_catalog.uuid)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_inspect(id::text)
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.uuid) IS 'each plausible reading of a UUID or flake, likeliest first';
