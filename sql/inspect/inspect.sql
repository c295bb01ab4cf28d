-- idgen_inspect(): what a pasted ID could be.
--
-- find.sql picks the words that may be IDs, decode.sql reads them, and explain.sql says
-- why one has no reading.

-- The argument goes to nothing but idgen_inspect_plain(), since a query would copy it.
-- The patterns of all the steps rely on standard_conforming_strings.
CREATE FUNCTION idgen_inspect(id pg_catalog.text)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET jit = off SET standard_conforming_strings = on
AS $$
DECLARE
	plain text COLLATE "C" := @extschema@.idgen_inspect_plain(id COLLATE "C");
	layouts_in_use @extschema@.snowflake_layout[];
	candidate record;
	why record;
	words_tried text[] COLLATE "C" := '{}';
	ids_read text[] COLLATE "C" := '{}';
	links_read integer[] := '{}';
	warned boolean := false;
	unread text[] COLLATE "C";	-- the word, shape, site and layout to explain if nothing is read
BEGIN
	IF plain IS NULL THEN
		RAISE NOTICE 'the text is too long to be searched for an ID: it has % bytes', octet_length(id)
			USING HINT = 'Pass at most 2048 bytes.';
		RETURN;
	END IF;

	FOR candidate IN SELECT * FROM @extschema@.idgen_inspect_find(plain) LOOP
		-- A link stands for one ID, and a loose word is only a last resort.
		CONTINUE WHEN candidate.word = ANY (words_tried) OR candidate.link = ANY (links_read)
			OR (candidate.shape = 'loose' AND (ids_read <> '{}' OR warned));
		words_tried := array_append(words_tried, candidate.word);

		-- This reads the catalogs, so it waits until a word is short enough to need it.
		IF layouts_in_use IS NULL AND length(ltrim(candidate.word, '0')) <= 20 THEN
			layouts_in_use := ARRAY(SELECT DISTINCT used.layout FROM @extschema@.idgen_defaults() AS used WHERE used.layout IS NOT NULL);
		END IF;

		-- A known site has its own short codes, and writes its Snowflake IDs, if it has any, in decimal.
		RETURN QUERY SELECT *
		FROM @extschema@.idgen_inspect_readings(candidate.word, candidate.shape, candidate.site_layout, candidate.site_rank, layouts_in_use)
		WHERE candidate.site IS NULL OR candidate.shape NOT IN ('loose', 'decimal')
			OR (candidate.site_layout IS NOT NULL AND candidate.word ~ '^\d+$');

		IF FOUND THEN
			ids_read := array_append(ids_read, candidate.word);
			links_read := array_append(links_read, candidate.link);
			IF candidate.cut_short THEN
				RAISE NOTICE '% may have lost its last digits', candidate.word USING
					DETAIL = 'It breaks off as if it had been cut short. If so, its readings mean nothing.',
					HINT = 'Copy the whole ID again from where it is stored.';
			ELSIF @extschema@.idgen_inspect_looks_rounded(candidate.word) THEN
				RAISE NOTICE '% may have lost its last digits', candidate.word USING
					DETAIL = 'It ends in zeros as if a spreadsheet or JavaScript had rounded it. If so, only its time is right.',
					HINT = 'Copy the ID again from where it is stored, and keep it as text.';
			ELSIF candidate.shape = 'loose' AND length(candidate.word) = 21 THEN
				RAISE NOTICE '% may be a nanoid, which is random and has a reading only by chance', candidate.word;
			END IF;
		ELSIF candidate.shape IN ('bad exponent', 'bad uuid') THEN
			-- That was surely an ID, so the reader must hear of it even if the text holds another.
			why := @extschema@.idgen_inspect_why_not(candidate.word, candidate.shape, candidate.site, candidate.site_layout);
			RAISE NOTICE 'cannot read "%": %', candidate.word, why.reason USING HINT = why.hint;
			links_read := array_append(links_read, candidate.link);
			warned := true;
		ELSIF unread IS NULL OR (unread[2] = 'loose' AND candidate.shape <> 'loose') THEN
			unread := ARRAY[candidate.word, candidate.shape, candidate.site, candidate.site_layout];
		END IF;
	END LOOP;

	IF cardinality(ids_read) > 1 THEN
		RAISE NOTICE 'the text holds % IDs, read in this order: %', cardinality(ids_read), array_to_string(ids_read, ', ');
	ELSIF ids_read <> '{}' OR warned THEN
		RETURN;
	ELSIF unread IS NOT NULL THEN
		why := @extschema@.idgen_inspect_why_not(unread[1], unread[2], unread[3], unread[4]);
		RAISE NOTICE 'cannot read "%": %', unread[1], why.reason USING HINT = why.hint;
	ELSE
		RAISE NOTICE 'found no ID: nothing in the text has the length and characters of a known format'
			USING HINT = 'Copy the whole ID again from where it is stored.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.text) IS
	'each plausible reading of the ID in a pasted text, likeliest first; a NOTICE says why there is none';

CREATE FUNCTION idgen_inspect(id bigint)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT * FROM @extschema@.idgen_inspect(id::text)
$$;
COMMENT ON FUNCTION idgen_inspect(bigint) IS 'each plausible reading of a 64-bit ID, likeliest first';

CREATE FUNCTION idgen_inspect(id pg_catalog.uuid)
	RETURNS TABLE (kind pg_catalog.text, layout snowflake_layout, generated_at pg_catalog.timestamptz, details pg_catalog.jsonb)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	as_base62 text COLLATE "C" := id::@extschema@.flake::text;
BEGIN
	-- A real flake has no letter less than once in a trillion.
	IF as_base62 ~ '^[0-9]{16,19}$' THEN
		RAISE NOTICE 'reading % as a decimal number, though the cast to flake took it for base62', as_base62
			USING HINT = 'Pass a Snowflake ID as bigint or text.';
		RETURN QUERY SELECT * FROM @extschema@.idgen_inspect(as_base62);
	ELSE
		RETURN QUERY SELECT * FROM @extschema@.idgen_inspect(id::text);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_inspect(pg_catalog.uuid) IS 'each plausible reading of a UUID or flake, likeliest first';
