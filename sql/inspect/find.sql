-- Finding the words of a pasted text that may be IDs. Patterns run under COLLATE "C",
-- where \w and \d mean ASCII alone.

CREATE FUNCTION idgen_inspect_plain(pasted pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_inspect_plain' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_inspect_plain(pg_catalog.text) IS
	'internal: a text without escapes or invisible characters, and with ASCII digits and punctuation; NULL if it is too long';

CREATE FUNCTION idgen_describe_character(word pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_describe_character' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_describe_character(pg_catalog.text) IS 'internal: the first character of a text, with its code point';

-- A regular expression takes its longest alternative, so a number stays in one piece
-- though it holds spaces or commas. Grouped numbers have at least 13 digits, which
-- leaves out IP addresses.
CREATE FUNCTION idgen_inspect_words(plain pg_catalog.text)
	RETURNS TABLE (word pg_catalog.text, before pg_catalog.text, after pg_catalog.text)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH pieces AS (
		SELECT piece[2] AS word, (sum(length(piece[1] || piece[2])) OVER (ORDER BY number))::integer AS ends_at
		FROM regexp_matches(plain COLLATE "C", $pattern$(?x)
			( [\x01-\x2c./:-@[-^`{-\x7f]* )				# ASCII that is no part of a word
			( [^\x01-\x2c./:-@[-^`{-\x7f]+				# a word
			| -? (?: \d{1,3} (?: (?:,\d{3}){4,} | (?:\.\d{3}){4,} | (?:[ ]\d{3}){4,} | (?:'\d{3}){4,} )
				| \d{1,2} (?:,\d\d){5,} ,\d{3}			# groups of two, as in India
				| \d{1,4} (?: (?:,\d{4}){3,} | (?:[ ]\d{4}){3,} )	# groups of four, as in China
				| \d (?:[.,]\d+)? (?: [eE]\+? | [ ]?[x*][ ]?10\^ ) 0?[1-3]\d	# scientific notation
				) (?!\w) )$pattern$, 'g') WITH ORDINALITY AS found (piece, number)
	)
	SELECT word, left(plain, ends_at - length(word)), substr(plain, ends_at + 1) FROM pieces WHERE length(word) >= 4
$$;
COMMENT ON FUNCTION idgen_inspect_words(pg_catalog.text) IS 'internal: the words and numbers of a text, each with all that is around it';

CREATE FUNCTION idgen_inspect_digits(word pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	-- Source code may end a number with its type: 1n in JavaScript, 1L in Java, 1u64 in Rust.
	number text[] := regexp_match(word COLLATE "C",
		'^(\d{13,}|\d{1,4}(?:[,. ''_]\d{2,4}){3,}|0[xX][\da-fA-F_]+)(?:n|[uU]?[lL]{0,2}|_?[iu]64)$');
	scientific text[] := regexp_match(word COLLATE "C", '^(\d)[.,](\d+)(?:[eE]\+?| ?[x*] ?10\^)(\d{2,3})$');
BEGIN
	IF number IS NOT NULL THEN
		RETURN translate(number[1], 'X,. ''_', 'x');
	ELSIF length(scientific[2]) = scientific[3]::integer THEN
		RETURN scientific[1] || scientific[2];
	END IF;
	RETURN word;
END
$$;
COMMENT ON FUNCTION idgen_inspect_digits(pg_catalog.text) IS
	'internal: a number without its separators, suffix or exponent, if it has all its digits; any other word as it is';

-- Nearly any word decodes as base62 or base64url, so those count as "loose" and need
-- better evidence. The shapes that begin with "bad" are there to be explained, and to keep
-- them from being read as something else. The first match counts.
CREATE FUNCTION idgen_inspect_shape(word pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE
		WHEN w ~ '^-?\d([.,]\d+)?([eE]\+?| ?[x*] ?10\^)0?[1-3]\d$' THEN 'bad exponent'
		WHEN w ~ '^-\d[\d,. '']{12,}$' THEN 'bad sign'
		WHEN w ~ '^\d{15,39}$' THEN 'decimal'
		WHEN w ~ '^\d{1,14}$' THEN 'loose'
		WHEN w ~* '^([\da-f]{4}-?){7}[\da-f]{4}$' THEN 'uuid'
		WHEN w ~* '^(0?x([\da-f]{16}|[\da-f]{32})|0x[\da-f]{10,15})$' THEN 'hex'
		WHEN w ~* '^[\da-f]{24}$' THEN 'objectid'
		WHEN w ~* '^[\da-f]{6,9}(-[\da-f]{2,5}){3}-[\da-f]{0,14}$' OR w ~* '^[\da-f]{28,35}$' THEN 'bad uuid'
		WHEN w ~* '^[\da-z]{8}(-[\da-z]{4}){3}-[\da-z]{12}$' THEN 'bad uuid'
		WHEN w ~ '^[a-z]([a-z_]{0,61}[a-z])?_[0-7][\da-hjkmnp-tv-z]{25}$' THEN 'typeid'
		WHEN w ~ '^[a-z]([a-z_]{0,61}[a-z])?_[\dA-L][\dA-Za-z]{15}$' AND w !~ '_[\da-f]+$|_[A-Z]?[a-z]+$' THEN 'bad token'
		WHEN w ~ '[^\x01-\x7f]' THEN CASE WHEN length(w) >= 11 AND w ~ '\d.*\d' THEN 'bad letter' END
		WHEN w ~ '^[\da-v]{19}[0g]$' AND w ~ '\d|[^aeiou]{5}' THEN 'xid'
		-- Words are valid in most formats, but hardly any ID is spelled like one.
		WHEN w ~ '^[A-Z]?[a-z]+([-_][a-z]+)*$' OR w ~ '^[A-Z]+([-_][A-Z]+)*$' THEN NULL
		WHEN w ~ '^3[2-7a-z]{12}$' THEN 'tid'
		WHEN w ~ '^[\dA-Za-z]{27}$' THEN 'ksuid'
		WHEN w ~* '^[0-7]([\da-tv-z]{12}|[\da-tv-z]{25})$' AND w IN (upper(w), lower(w)) THEN 'base32'
		WHEN w ~* '^[0-7oil]([\da-tv-z]{12}|[\da-tv-z]{25})$' OR w ~* '^[\da-f]{16}$' THEN 'loose'
		WHEN w ~ '^([\da-f]{17,}|[\dA-F]{17,}|0x[\da-fA-F]+|[A-Za-z]{2,}\d{15,}|[-\d]+(T\d\d)?)$' THEN NULL
		WHEN w ~ '^([\dA-Za-z]{8,11}|[\dA-Za-z]{17,22}|[-\w]{11}|[-\w]{22})$' THEN 'loose'
	END
	FROM (SELECT word COLLATE "C") AS given (w)
$$;
COMMENT ON FUNCTION idgen_inspect_shape(pg_catalog.text) IS 'internal: the kind of ID that a word is spelled like, or NULL';

-- The sites whose links tell the layout. YouTube's IDs hold no time, so it has none.
CREATE FUNCTION idgen_inspect_site(before pg_catalog.text, OUT site pg_catalog.text, OUT layout pg_catalog.text)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT site, layout
	FROM lower(substring(before COLLATE "C" FROM '(?:^|[^-\w./]|//)((?:[-\w]+\.)+[A-Za-z]{2,})(?::\d+)?[/?#][^\s"<>|]*$')) AS host,
		(VALUES
			('Twitter', 'twitter', '(^|\.)(twitter|x|fxtwitter|vxtwitter)\.com$'),
			('Discord', 'discord', '(^|\.)(discord|discordapp)\.(com|net|gg)$'),
			('Instagram', 'instagram', '(^|\.)instagram\.com$'),
			('Mastodon', 'mastodon', '^(mastodon|mstdn)\.'),
			('YouTube', NULL, '(^|\.)(youtube\.com|youtu\.be)$')) AS sites (site, layout, pattern)
	-- Discord writes a mention, a channel and an emoji as <@1>, <#1> and <:name:1>.
	WHERE host ~ pattern OR (site = 'Discord' AND before COLLATE "C" ~ '<(@[!&]?|#|a?:\w+:)$')
$$;
COMMENT ON FUNCTION idgen_inspect_site(pg_catalog.text) IS 'internal: the known site that an ID is from, by the text before it';

-- The order is: what is labelled "id", the path of a link from its end, what has a label
-- such as "user_id", and then the rest as it comes. "link" tells the links apart.
CREATE FUNCTION idgen_inspect_find(plain pg_catalog.text)
	RETURNS TABLE (word pg_catalog.text, shape pg_catalog.text, link integer, site pg_catalog.text, site_layout pg_catalog.text)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH words AS MATERIALIZED (
		SELECT word, @extschema@.idgen_inspect_shape(word) AS shape, before COLLATE "C", after COLLATE "C"
		FROM @extschema@.idgen_inspect_words(plain) AS found (spelling, before, after),
			@extschema@.idgen_inspect_digits(spelling) AS word
		-- The digits after a decimal point are no ID.
		WHERE NOT (word COLLATE "C" ~ '^\d+$' AND before COLLATE "C" ~ '(^|[^\w.])\d{1,12}\.$')
	), candidates AS (
		SELECT word COLLATE "C", shape, before, after, 0 AS part FROM words WHERE shape IS NOT NULL
		UNION ALL
		-- An ID may also be part of a word, as in order-123 or id123.
		SELECT found[1], part_shape, before, after, number
		FROM words,
			regexp_matches(word COLLATE "C", $pattern$(?xi)
				( (?<![\da-z]) (?: [\da-f]{6,9} (?:-[\da-f]{2,5}){3} -[\da-f]+ | [\da-z]{13,} (?<!^[a-z]+\d{15,20}) ) (?![\da-z])
				| (?<=^[^\d]+) \d{15,20} $ )$pattern$, 'g') WITH ORDINALITY AS parts (found, number),
			@extschema@.idgen_inspect_shape(found[1]) AS part_shape
		WHERE coalesce(shape, 'loose') IN ('loose', 'bad letter') AND part_shape <> 'loose' AND found[1] <> word
			AND (shape IS DISTINCT FROM 'bad letter' OR word COLLATE "C" ~ '(^[^\d]+\d{15,20}$)|[-_]')
	), placed AS (
		SELECT candidates.*, length(before) AS position,
			CASE WHEN around ~ '/' THEN length(before) - length(around) END AS link,
			CASE
				WHEN before ~* '(^|[^-\w?&])_?id(_str)?\W{1,8}$' AND around !~ '/' THEN 1
				WHEN around ~ '^[^?#]*/$' THEN 2
				WHEN before ~ '((^|[\W_])([uU]{0,2}[iI][dD])|[a-z]I[dD])\W{1,8}$' THEN 3
				ELSE 4
			END AS place,
			before || after !~ '\w' OR (around ~ '^[^?#]*/$' AND after ~ '^/?([?#\s]|\W*$)') AS stands_alone
		FROM candidates, substring(before FROM '[^\s"<>|]*$') AS around
	)
	SELECT word, shape, link, site, layout
	FROM placed LEFT JOIN @extschema@.idgen_inspect_site(before) ON true
	-- Unless its place marks it as the ID, a loose word must look like random characters.
	WHERE shape <> 'loose' OR stands_alone OR place IN (1, 3) OR site IS NOT NULL
		OR (word ~ '\d' AND word ~ '[a-z]' AND word ~ '[A-Z]' AND word !~ '^([A-Z]?[a-z]{2,}|[A-Z]{2,}|[-_])+\d*[a-z]*$')
	ORDER BY place, shape = 'loose' AND NOT stands_alone, CASE place WHEN 2 THEN -position ELSE position END, shape = 'bad letter', part
$$;
COMMENT ON FUNCTION idgen_inspect_find(pg_catalog.text) IS 'internal: the words of a text that may be IDs, likeliest first';
