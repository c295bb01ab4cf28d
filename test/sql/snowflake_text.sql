-- 64-bit IDs as text. idgen_portable.sql must print the same.

-- From hypersistence-tsid, YouTube and Python.
SELECT format, known, snowflake_to_text(id, format) = known AS written, snowflake_from_text(known, format) = id AS read
FROM (VALUES
	('base62', '00000000000', 0),
	('base62', 'AzL8n0Y58m7', 9223372036854775807),
	('base62', 'DwDziTzlmZY', -6747645531183297900),
	('base62', 'LygHa16AHYF', -1),
	('base32', '0123456789ABC', 38390726480144748),
	('base32', 'A4PWC4F9S2JMM', -6747645531183297900),
	('base64url', 'dQw4w9WgXcQ', 8434178615911931332),
	('base64url', '20mSLT-F0hM', -2645422583066537453),
	('base64url', 'aN46pEO_jX8', 7556541701959945599)
) AS cases (format, known, id);

-- Text as people type it.
SELECT snowflake_from_text(E' BLgX2\n', ' Base62 ') = 167708080 AS unpadded,
	snowflake_from_text('oi23-4567-89abc', 'BASE32') = 38390726480144748 AS crockford,
	snowflake_from_text('OL23456789ABC', 'base32') = 38390726480144748 AS l_as_1,
	snowflake_from_text('dQw4w9WgXcQ=', 'base64url') = 8434178615911931332 AS padded_64;

-- Base62 has its full width or no leading zero. Anything else has lost a character.
SELECT snowflake_from_text('0LxjTXkXv6', 'base62');
\echo :LAST_ERROR_SQLSTATE
SELECT snowflake_from_text('0', 'base62') AS zero, snowflake_from_text_or_null('00', 'base62') AS cut;
SELECT format, count(*) AS cuts, count(snowflake_from_text_or_null(overlay(whole PLACING '' FROM place FOR 1), format)) AS read
FROM unnest('{base62, base32, base64url}'::text[]) AS format, snowflake_to_text(7778251575992320, format) AS whole,
	generate_series(1, length(whole)) AS place
GROUP BY format ORDER BY format COLLATE "C";
