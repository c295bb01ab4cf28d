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
