-- What one word could be.
--
-- No ID names its own format. So a word is read in every way its shape allows, and
-- a reading stays if it puts the ID at a time when it could have been made.
-- Before 2006 none of these formats existed. A lower rank is a likelier reading.

CREATE FUNCTION idgen_inspect_plausible(generated_at pg_catalog.timestamptz) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT generated_at BETWEEN '2006-01-01Z' AND now() + interval '2 years'
$$;
COMMENT ON FUNCTION idgen_inspect_plausible(pg_catalog.timestamptz) IS 'internal: whether an ID could have been made at that time';

CREATE FUNCTION idgen_inspect_snowflake(id bigint, format pg_catalog.text, layouts_in_use snowflake_layout[])
	RETURNS TABLE (layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH layouts AS (
		SELECT layout, bool_or(in_use) AS in_use
		FROM (
			SELECT unnest(layouts_in_use), true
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
COMMENT ON FUNCTION idgen_inspect_snowflake(bigint, pg_catalog.text, snowflake_layout[]) IS 'internal: the plausible readings of 64 bits';

-- One in eight of any 128 bits has a UUID's version and variant, so those prove little.
CREATE FUNCTION idgen_inspect_uuid(id pg_catalog.uuid, format pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb, rank integer)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	as_uuid record := @extschema@.uuid_decode(id);
	as_flake record := @extschema@.flake_decode(id::@extschema@.flake);
	ulid_time timestamptz := @extschema@.idgen_ulid_time(id);
	is_flake boolean := coalesce(@extschema@.idgen_inspect_plausible(as_flake.generated_at), false);
	is_ulid boolean := @extschema@.idgen_inspect_plausible(ulid_time);
	-- UUIDs are older than the other formats, and version 2 is all but unused.
	is_uuid boolean := coalesce(CASE WHEN as_uuid.version IN (1, 6, 7)
		THEN as_uuid.generated_at BETWEEN '1990-01-01Z' AND now() + interval '2 years'
		ELSE as_uuid.version IN (3, 4, 5, 8) END, false);
BEGIN
	-- What is written as a UUID is one, whatever its time, unless it has a better reading.
	IF is_uuid OR (format IN ('uuid', 'hex') AND (as_uuid.version IS NULL OR NOT (is_flake OR is_ulid))) THEN
		RETURN QUERY SELECT 'uuid', as_uuid.generated_at,
			jsonb_strip_nulls(jsonb_build_object('id', id, 'format', format, 'version', as_uuid.version, 'variant', as_uuid.variant,
				'clock_sequence', as_uuid.clock_sequence, 'node', as_uuid.node, 'gregorian_ticks', as_uuid.gregorian_ticks::text)),
			CASE WHEN is_uuid AND format <> 'base32' THEN 3 ELSE 5 END;
	END IF;
	IF is_flake THEN
		RETURN QUERY SELECT 'flake', as_flake.generated_at,
			jsonb_build_object('id', id::@extschema@.flake::text, 'format', format, 'uuid', id,
				'worker', as_flake.worker, 'sequence', as_flake.sequence), 2;
	END IF;
	-- Version 7 has the time of a ULID, so only its spelling makes it one.
	IF is_ulid AND (format = 'base32' OR as_uuid.version IS DISTINCT FROM 7) THEN
		RETURN QUERY SELECT 'ulid', ulid_time,
			jsonb_build_object('id', @extschema@.uuid_to_text(id, 'base32'::text), 'format', format, 'uuid', id), 4;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_uuid(pg_catalog.uuid, pg_catalog.text) IS 'internal: the plausible readings of 128 bits';

-- xid and TID are base32 with other digits, so they are translated to Crockford's.
CREATE FUNCTION idgen_inspect_own_format(word pg_catalog.text, shape pg_catalog.text,
	OUT kind pg_catalog.text, OUT generated_at pg_catalog.timestamptz, OUT details pg_catalog.jsonb)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	crockford CONSTANT text := '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
	id text := lower(word COLLATE "C");
	hex text := id;
	number bigint;
	inside uuid;
BEGIN
	IF shape = 'typeid' OR word COLLATE "C" ~ '^[0-7][\da-hjkmnp-tv-z]{25}$' THEN
		inside := @extschema@.uuid_from_typeid(word, NULL::text);
		-- Without a prefix, only its version tells a TypeID from a ULID in lower case.
		IF shape = 'typeid' OR @extschema@.uuid_version(inside) = 7 THEN
			kind := 'typeid';
			generated_at := @extschema@.uuid_v7_time(inside);
			details := jsonb_strip_nulls(jsonb_build_object('id', word, 'format', 'base32', 'prefix', left(word, -27),
				'uuid', inside, 'version', @extschema@.uuid_version(inside)));
		END IF;
	ELSIF shape = 'ksuid' AND word COLLATE "C" <= 'aWgEPTl1tmebfsQzFP4bxwgy80V' THEN	-- 2^160 - 1
		kind := 'ksuid';
		generated_at := @extschema@.idgen_ksuid_time(word);
		details := jsonb_build_object('id', word, 'format', 'base62', 'payload', @extschema@.idgen_ksuid_payload(word));
	ELSIF shape = 'objectid' OR (shape = 'decimal' AND length(word) = 24) THEN
		kind := 'objectid';
		generated_at := to_timestamp(('x' || left(hex, 8))::bit(32)::bigint::double precision);
		details := jsonb_build_object('id', id, 'format', 'hex', 'random', substr(hex, 9, 10),
			'counter', ('x' || right(hex, 6))::bit(24)::integer);
	ELSIF shape = 'xid' THEN
		inside := @extschema@.uuid_from_text('000000' || translate(id, '0123456789abcdefghijklmnopqrstuv', crockford), 'base32'::text);
		hex := substr(replace(inside::text, '-', ''), 8, 24);
		kind := 'xid';
		generated_at := to_timestamp(('x' || left(hex, 8))::bit(32)::bigint::double precision);
		details := jsonb_build_object('id', id, 'format', 'base32hex', 'machine', substr(hex, 9, 6),
			'pid', ('x' || substr(hex, 15, 4))::bit(16)::integer, 'counter', ('x' || right(hex, 6))::bit(24)::integer);
	ELSIF shape = 'tid' THEN
		number := @extschema@.snowflake_from_text(translate(id, '234567abcdefghijklmnopqrstuvwxyz', crockford), 'base32'::text);
		kind := 'tid';
		generated_at := timestamptz 'epoch' + (number >> 10)::double precision * interval '1 microsecond';
		details := jsonb_build_object('id', id, 'format', 'base32-sortable', 'clock_id', number & 1023);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_own_format(pg_catalog.text, pg_catalog.text) IS
	'internal: a TypeID, KSUID, ObjectId, xid or TID, whatever its time; NULLs for other words';

CREATE FUNCTION idgen_inspect_bits(word pg_catalog.text, shape pg_catalog.text)
	RETURNS TABLE (format pg_catalog.text, bits_64 bigint, bits_128 pg_catalog.uuid)
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	spelling text COLLATE "C" := word;
	hex text := regexp_replace(spelling, '^0?x', '', 'i');
BEGIN
	IF shape = 'shortcode' THEN
		-- Instagram writes a number with the digits of base64url, so its spare bits are at the left.
		hex := encode(decode(translate(lpad(word, 12, 'A'), '-_', '+/'), 'base64'), 'hex');
		RETURN QUERY SELECT shape, ('x' || right(hex, 16))::bit(64)::bigint, NULL::uuid WHERE starts_with(hex, '00');
	ELSIF spelling ~ '^\d+$' THEN
		RETURN QUERY SELECT 'decimal', @extschema@.snowflake_from_text_or_null(word, 'decimal'::text),
			CASE WHEN length(word) > 22 AND word::numeric < 2::numeric ^ 128 THEN word::numeric::@extschema@.flake::uuid END
		UNION ALL
		SELECT 'uuid', NULL, @extschema@.uuid_from_text_or_null(word, 'hex'::text);
	ELSIF shape = 'uuid' OR (shape = 'hex' AND length(hex) = 32) THEN
		RETURN QUERY SELECT shape, NULL::bigint, @extschema@.uuid_from_text(hex, 'hex'::text);
	ELSIF shape = 'hex' OR (shape = 'loose' AND length(word) IN (15, 16)) THEN
		RETURN QUERY SELECT 'hex', ('x' || lpad(hex, 16, '0'))::bit(64)::bigint, NULL::uuid;
	ELSIF shape = 'typeid' THEN
		RETURN QUERY SELECT 'base32', NULL::bigint, @extschema@.uuid_from_text(right(word, 26), 'base32'::text);
	ELSIF shape IN ('base32', 'tid', 'loose') THEN
		RETURN QUERY SELECT name, @extschema@.snowflake_from_text_or_null(word, name),
			CASE WHEN length(word) >= 17 THEN @extschema@.uuid_from_text_or_null(word, name) END
		FROM unnest(ARRAY['base32', 'base62', 'base64url']) AS name;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect_bits(pg_catalog.text, pg_catalog.text) IS 'internal: the bits of a word in each text form that reads it';

-- Among equals the reading nearest to now comes first, since most IDs in a log are new.
CREATE FUNCTION idgen_inspect_readings(word pg_catalog.text, shape pg_catalog.text, site_layout pg_catalog.text, site_rank integer,
	layouts_in_use snowflake_layout[])
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH bits AS (
		SELECT * FROM @extschema@.idgen_inspect_bits(word, shape)
	), readings (kind, layout, generated_at, details, rank) AS (
		SELECT 'snowflake', layout, generated_at, details, CASE WHEN layout::text = site_layout THEN least(site_rank, rank) ELSE rank END
		FROM bits, @extschema@.idgen_inspect_snowflake(bits_64, format, layouts_in_use)
		-- A TID's spelling is also base32, and could be ours in lower case. We never write I, L or O.
		WHERE CASE shape WHEN 'tid' THEN rank = 1 AND word !~* '[ilo]' WHEN 'shortcode' THEN layout::text = 'instagram' ELSE true END
		UNION ALL
		SELECT kind, NULL, generated_at, details, rank
		FROM bits, @extschema@.idgen_inspect_uuid(bits_128, format)
		-- Some programs put a prefix on a ULID, which the TypeID's own reading would leave without a time.
		WHERE (shape <> 'typeid' OR (kind = 'ulid' AND @extschema@.uuid_v7_time(bits_128) IS NULL))
			-- A random UUID is hardly ever this small a number, whereas one short word in sixteen has its version.
			AND NOT (kind = 'uuid' AND generated_at IS NULL AND length(word) < CASE format WHEN 'base62' THEN 20 WHEN 'decimal' THEN 35 ELSE 0 END)
		UNION ALL
		SELECT kind, NULL, generated_at, details, CASE shape WHEN 'base32' THEN 5 ELSE 2 END
		FROM @extschema@.idgen_inspect_own_format(word, shape)
		WHERE shape = 'typeid' OR @extschema@.idgen_inspect_plausible(generated_at)
	)
	SELECT kind, layout, generated_at, details
	FROM readings
	ORDER BY rank, abs(extract(epoch FROM now()) - extract(epoch FROM generated_at)), layout::text, details->>'format', kind
$$;
COMMENT ON FUNCTION idgen_inspect_readings(pg_catalog.text, pg_catalog.text, pg_catalog.text, integer, snowflake_layout[]) IS
	'internal: the plausible readings of a word, likeliest first';
