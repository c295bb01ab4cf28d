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
				| \d{4} (?:[ ]\d{4}){3} [ ]\d{1,3}		# groups of four from the left, as on a card
				| \d (?:[.,]\d+)? (?: [eE]\+? | [ ]?[x*][ ]?10\^ ) 0?[1-3]\d	# scientific notation
				) [uUlLnNmM]{0,3} (?!\w) )$pattern$, 'g') WITH ORDINALITY AS found (piece, number)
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
		'^(\d{13,}|\d{1,4}(?:[,. ''_]\d{2,4}){3,}(?: \d)?|0[xX][\da-fA-F_]+)(?:[nNmM]|[uU]?[lL]{0,2}|_?[iu](?:64|128|size))$');
	scientific text[] := regexp_match(word COLLATE "C", '^(\d)[.,](\d+)(?:[eE]\+?| ?[x*] ?10\^)(\d{2,3})$');
BEGIN
	IF number IS NOT NULL THEN
		RETURN translate(number[1], 'X,. ''_', 'x');
	ELSIF length(scientific[2]) >= scientific[3]::integer AND length(rtrim(scientific[2], '0')) <= scientific[3]::integer THEN
		RETURN scientific[1] || left(scientific[2], scientific[3]::integer);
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
		WHEN w ~* '^[\da-f]{6,9}(-[\da-f]{2,5}){3}(-[\da-f]{0,14})?$' OR w ~* '^[\da-f]{28,35}$' THEN 'bad uuid'
		WHEN w ~* '^[\da-z]{8}(-[\da-z]{4}){3}-[\da-z]{12}$' THEN 'bad uuid'
		WHEN w ~ '^[a-z]([a-z_]{0,61}[a-z])?_[0-7][\da-hjkmnp-tv-z]{25}$' THEN 'typeid'
		WHEN w ~ '^[a-z]([a-z_]{0,61}[a-z])?_[\dA-L][\dA-Za-z]{15}$' AND w !~ '_[\da-f]+$|_[A-Z]?[a-z]+$' THEN 'bad token'
		WHEN w ~ '[^\x01-\x7f]' THEN CASE WHEN length(w) >= 11 AND w ~ '\d.*\d' THEN 'bad letter' END
		WHEN w ~* '^[\da-v]{19}[0g]$' AND w ~* '\d|[^aeiou]{5}' AND one_case THEN 'xid'
		-- Words are valid in most formats, but hardly any ID is spelled like one.
		WHEN w ~ '^[A-Z]?[a-z]+([-_][a-z]+)*$' OR w ~ '^[A-Z]+([-_][A-Z]+)*$' THEN NULL
		WHEN w ~ '^3[2-7a-z]{12}$' OR (w ~ '^3[2-7A-Z]{12}$' AND w ~ '[ILOU]') THEN 'tid'
		WHEN w ~ '^[\dA-Za-z]{27}$' AND NOT one_case THEN 'ksuid'
		WHEN w ~* '^[0-7]([\da-tv-z]{12}|[\da-tv-z]{25})$' AND one_case THEN 'base32'
		WHEN w ~* '^0([\da-tv-z]{22,24}|[\da-tv-z]{26,27})$' AND one_case THEN 'bad ulid'
		WHEN w ~* '^[0-7oil]([\da-tv-z]{12}|[\da-tv-z]{25})$' OR w ~* '^[\da-f]{15,16}$' THEN 'loose'
		WHEN w ~ '^([\da-f]{17,}|[\dA-F]{17,}|0x[\da-fA-F]+|[A-Za-z]{2,}\d{15,}|[-\d]+(T\d\d)?)$' THEN NULL
		WHEN w ~ '^([\dA-Za-z]{8,11}|[\dA-Za-z]{17,22}|[-\w]{11}|[-\w]{22})$' THEN 'loose'
	END
	-- The first letter's case does not count, since phones and editors change it.
	FROM (SELECT word COLLATE "C", word COLLATE "C" ~ '^.([^a-z]*|[^A-Z]*)$') AS given (w, one_case)
$$;
COMMENT ON FUNCTION idgen_inspect_shape(pg_catalog.text) IS 'internal: the kind of ID that a word is spelled like, or NULL';

-- An ID may also be part of a word, as in order-123 or id123. A loose part counts only
-- after a plain prefix, since random text has such parts too.
CREATE FUNCTION idgen_inspect_parts(word pg_catalog.text) RETURNS TABLE (part pg_catalog.text, shape pg_catalog.text)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT found[1], shape
	FROM regexp_matches(word COLLATE "C", $pattern$(?xi)
			( (?<![^-_]) [\da-f]{6,9} (?:-[\da-f]{2,5}){3} -[\da-f]+ (?![^-_])	# a UUID
			| (?<![^-_]) [\da-z]{13,} (?<!^[a-z]+\d{15,20}) (?![^-_])			# between hyphens or underscores
			| (?<=^[^\d]+) \d{15,20} $											# a number after letters
			)$pattern$, 'g') AS found,
		@extschema@.idgen_inspect_shape(found[1]) AS shape
	WHERE found[1] <> word AND shape IS NOT NULL AND (shape <> 'loose' OR word COLLATE "C" ~ '^[a-z]+[-_][\dA-Za-z]{17,}$')
$$;
COMMENT ON FUNCTION idgen_inspect_parts(pg_catalog.text) IS 'internal: the parts of a word that are spelled like an ID';

CREATE FUNCTION idgen_inspect_cut_short(spelling pg_catalog.text, after pg_catalog.text) RETURNS boolean
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT spelling COLLATE "C" ~ '^[\d,. '']+$' AND (starts_with(after, '...')
		OR (after COLLATE "C" ~ '^[,.'']\d' AND left(after, 1) = substr(spelling, length(spelling) - 3, 1)))
$$;
COMMENT ON FUNCTION idgen_inspect_cut_short(pg_catalog.text, pg_catalog.text) IS
	'internal: whether a number ends in an ellipsis, or in part of a group of digits';

-- The sites whose links tell the layout, with the rank that gives it. A site has no layout
-- if its IDs are no Snowflake IDs, though they may look like them.
CREATE FUNCTION idgen_inspect_site(before pg_catalog.text, word pg_catalog.text,
	OUT site pg_catalog.text, OUT layout pg_catalog.text, OUT rank integer)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT site, layout, 0 AS rank
	FROM lower(substring(before COLLATE "C" FROM '^(?:.*(?:[^-\w./@]|//))?((?:[-\w]+\.)+[A-Za-z]{2,})(?::\d+)?[/?#][^\s"<>|]*$')) AS host,
		(VALUES
			('Twitter', 'twitter', '(^|\.)(twitter|x|fxtwitter|vxtwitter|fixupx)\.com$'),
			('Discord', 'discord', '(^|\.)(discord|discordapp)\.(com|net|gg)$'),
			('Instagram', 'instagram', '(^|\.)instagram\.com$'),
			('Mastodon', 'mastodon', '^(mastodon|mstdn)\.'),
			('Slack', NULL, '(^|\.)slack\.com$'),
			('YouTube', NULL, '(^|\.)(youtube\.com|youtu\.be)$'),
			('a link shortener', NULL, '^(t\.co|bit\.ly|tinyurl\.com)$')) AS sites (site, layout, pattern)
	WHERE host ~ pattern
	UNION ALL
	SELECT site, layout, rank
	FROM (VALUES
		-- Discord writes a mention, a channel, an emoji and a command as <@1>, <#1>, <:name:1> and </name:1>.
		('Discord', 'discord', 0, '<(@[!&]?|#|a?:\w+:|/[-\w ]+:)$', '^\d'),
		('Slack', NULL, 0, '<[@#]$', '^[A-Z][\dA-Z]+$'),
		-- Mastodon runs on any host. Other programs have such paths too, so a layout in use comes first.
		('Mastodon', 'mastodon', 2, '/(@[-\w.@]+|users/[-\w.]+/statuses)/$', '^\d{17,18}$')) AS marks (site, layout, rank, mark, spelling)
	WHERE before COLLATE "C" ~ mark AND word COLLATE "C" ~ spelling
	ORDER BY rank LIMIT 1
$$;
COMMENT ON FUNCTION idgen_inspect_site(pg_catalog.text, pg_catalog.text) IS 'internal: the known site that an ID is from, by the text before it';

-- The order is: what is labelled "id", the path of a link from its end, what has a label
-- such as "user_id", the rest as it comes, and what is labelled as a time. "link" tells the links apart.
CREATE FUNCTION idgen_inspect_find(plain pg_catalog.text)
	RETURNS TABLE (word pg_catalog.text, shape pg_catalog.text, link integer, site pg_catalog.text, site_layout pg_catalog.text,
		site_rank integer, cut_short boolean)
	LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH words AS MATERIALIZED (
		SELECT word, spelling, before COLLATE "C", after COLLATE "C",
			CASE WHEN word COLLATE "C" ~ '^[-\w]{9,11}$' AND before COLLATE "C" ~* '(^|[^-\w])instagram\.com/([\w.]+/)?(p|reels?|tv)/$'
				THEN 'shortcode' ELSE @extschema@.idgen_inspect_shape(word) END AS shape
		FROM @extschema@.idgen_inspect_words(plain) AS found (spelling, before, after),
			@extschema@.idgen_inspect_digits(spelling) AS word
		-- The digits after a decimal point are no ID.
		WHERE NOT (word COLLATE "C" ~ '^\d+$' AND before COLLATE "C" ~ '(^|[^\w.])\d{1,12}\.$')
			-- Nor is the key in a pasted query, and a notice must not repeat it.
			AND NOT (word COLLATE "C" ~* '^x?[\da-f]{28,}$' AND before COLLATE "C" ~* 'snowflake_(mask|unmask|to_token|from_token)')
	), candidates AS (
		SELECT word COLLATE "C", shape, spelling, before, after, 0 AS part_number FROM words WHERE shape IS NOT NULL
		UNION ALL
		SELECT part, part_shape, spelling, before, after, part_number
		FROM words, @extschema@.idgen_inspect_parts(word) WITH ORDINALITY AS parts (part, part_shape, part_number)
		WHERE shape IS NULL OR shape IN ('loose', 'bad letter')
	), placed AS (
		SELECT candidates.*, length(before) AS position,
			CASE WHEN around ~ '/' THEN length(before) - length(around) END AS link,
			CASE
				WHEN before ~* '(^|[^-\w?&])_?id(_str)?\W{1,8}$' AND around !~ '/' THEN 1
				WHEN around ~ '^[^?#]*/$' THEN 2
				WHEN before ~ '((^|[\W_])([uU]{0,2}[iI][dD])|[a-z]I[dD])\W{1,8}$' THEN 3
				WHEN before ~ '((^|[\W_])(ts|time|timestamp|at)|[a-z](Time|Timestamp|At|Nanos?))\W{1,8}$' AND before ~ '[:=]\W{0,4}$' THEN 5
				ELSE 4
			END AS place,
			before || after !~ '\w' OR (around ~ '^[^?#]*/$' AND after ~ '^/?([?#\s]|\W*$)') AS stands_alone
		FROM candidates, substring(before FROM '[^\s"<>|,;]*$') AS around
	)
	SELECT word, shape, link, site, layout, rank, @extschema@.idgen_inspect_cut_short(spelling, after)
	FROM placed LEFT JOIN @extschema@.idgen_inspect_site(before, word) ON true
	-- Unless its place marks it as the ID, a loose word must look like random characters.
	WHERE shape <> 'loose' OR stands_alone OR place IN (1, 3) OR site IS NOT NULL
		OR (word ~ '\d' AND word ~ '[a-z]' AND word ~ '[A-Z]' AND word !~ '^([A-Z]?[a-z]{2,}|[A-Z]{2,}|[-_])+\d*[a-z]*$')
	-- A link may go on after its ID, with a file's hash or the name of a page.
	ORDER BY place, (shape = 'decimal' AND layout IS NOT NULL) DESC, shape = 'loose' AND word ~ '^([A-Z]?[a-z]{3,})+\d*$',
		shape = 'loose' AND NOT stands_alone,
		CASE place WHEN 2 THEN -position ELSE position END, shape = 'bad letter', part_number
$$;
COMMENT ON FUNCTION idgen_inspect_find(pg_catalog.text) IS 'internal: the words of a text that may be IDs, likeliest first';
