-- IDs as base62, base32, base64url, decimal and hex.

-- From the ULID specification and Python; snowflake_text.sql has those of 64 bits.
SELECT format, known, uuid_to_text(id, format) = known AS written, uuid_from_text(known, format) = id AS read
FROM (VALUES
	('base62', '00008mwEUwfHiUoYBkARvM', '00000147-e543-be57-109a-dd4346dd0000'::uuid),
	('base62', '7n42DGM5Tflk9n8mt7Fhc7', 'ffffffff-ffff-ffff-ffff-ffffffffffff'),
	('base32', '01ARZ3NDEKTSV4RRFFQ69G5FAV', '01563e3a-b5d3-d676-4c61-efb99302bd5b'),
	('base32', '7ZZZZZZZZZZZZZZZZZZZZZZZZZ', 'ffffffff-ffff-ffff-ffff-ffffffffffff'),
	('base64url', 'AVY-OrXT1nZMYe-5kwK9Ww', '01563e3a-b5d3-d676-4c61-efb99302bd5b')
) AS cases (format, known, id);

-- Text as people type it.
SELECT uuid_from_text('AVY-OrXT1nZMYe-5kwK9Ww==', 'base64url') = '01563e3a-b5d3-d676-4c61-efb99302bd5b' AS padded_128;
SELECT uuid_to_text('8mwEUwfHiUoYBkARvM'::flake, 'base62');

SELECT snowflake_from_text('LygHa16AHYG', 'base62');
SELECT snowflake_from_text('G000000000000', 'base32');
SELECT uuid_from_text('7n42DGM5Tflk9n8mt7Fhc8', 'base62');
SELECT uuid_from_text('80000000000000000000000000', 'base32');
\echo :LAST_ERROR_SQLSTATE
SELECT uuid_from_text('01ARZ3NDEKTSV4RRFFQ69G5FA', 'base32');
SELECT uuid_from_text('01ARZ3NDEKTSV4RRFFQ69G5FAU', 'base32');
SELECT snowflake_from_text('', 'base62');
SELECT snowflake_from_text(' ', 'base32');
SELECT snowflake_from_text('', 'base64url');
SELECT snowflake_from_text('-1', 'base62');
SELECT snowflake_from_text('000000000001', 'base62');
SELECT snowflake_from_text(repeat('1', 1000000), 'base62');
SELECT snowflake_from_text('aN46pEO/jX8', 'base64url');
SELECT snowflake_from_text('dQw4w9WgXc=', 'base64url');
SELECT snowflake_from_text('dQw4w9WgXcR', 'base64url');
SELECT uuid_from_text('AVY-OrXT1nZMYe-5kwK9Wx', 'base64url');
\echo :LAST_ERROR_SQLSTATE
SELECT snowflake_to_text(1, 'ulid');
\echo :LAST_ERROR_SQLSTATE

-- Seeded values of every magnitude: one width, a round trip, and the ID's order.
CREATE TEMP TABLE samples AS
	SELECT word AS id, uuid_from_bits(CASE WHEN seed % 3 = 0 THEN 0 ELSE word END, hashint8extended(word, 1)) AS uuid
	FROM generate_series(1, 2000) AS seed,
		LATERAL (SELECT hashint4extended(seed, 1) >> (seed % 64)) AS words (word);
SELECT format, array_agg(DISTINCT length(short)) AS width_64, array_agg(DISTINCT length(long)) AS width_128,
	count(*) FILTER (WHERE snowflake_from_text(short, format) = id) AS round_trips_64,
	count(*) FILTER (WHERE uuid_from_text(long, format) = uuid) AS round_trips_128,
	array_agg(id ORDER BY short COLLATE "C") = array_agg(id ORDER BY id < 0, id) AS sorts_64,
	array_agg(uuid ORDER BY long COLLATE "C") = array_agg(uuid ORDER BY uuid) AS sorts_128
FROM samples, unnest('{base62, base32, base64url}'::text[]) AS format,
	snowflake_to_text(id, format) AS short, uuid_to_text(uuid, format) AS long
GROUP BY format ORDER BY format;

-- decimal and hex are the types' own text.
SELECT bool_and(snowflake_to_text(id, 'decimal') = id::text AND snowflake_from_text(id::text, 'decimal') = id) AS decimal,
	bool_and(uuid_to_text(uuid, 'hex') = uuid::text AND uuid_from_text(uuid::text, 'hex') = uuid
		AND uuid_from_text(upper(replace(uuid::text, '-', '')), ' HEX') = uuid) AS hex
FROM samples;

\pset null NULL
SELECT input, snowflake_from_text_or_null(input, 'decimal') AS id
FROM unnest(ARRAY['9223372036854775807', '9223372036854775808', '-9223372036854775808', '-9223372036854775809',
	'18446744073709551617', ' +007 ', '-0', '-', '', '1 2', '1_000', '0x10', '1.0']) AS input;
SELECT input, format, uuid_from_text_or_null(input, format) AS id
FROM (VALUES ('{c232ab00-9414-11ec-b3c8-9f6bdeced846}', 'hex'), ('1-1-1-1-1', 'hex'), ('favicon.ico', 'base62'),
	('80000000000000000000000000', 'base32'), ('AVY-OrXT1nZMYe-5kwK9Wx', 'base64url'), ('AVY-OrXT1nZMYe-5kwK9Ww', 'base64url')) AS cases (input, format);

SELECT snowflake_from_text('-9223372036854775809', 'decimal');
SELECT snowflake_from_text('1,000', 'decimal');
SELECT uuid_from_text('019535d9-3df7-79fb-b466-fa907fa17f9', 'hex');
SELECT uuid_from_text('019535d-93df7-79fb-b466-fa907fa17f9e', 'hex');
SELECT uuid_from_text_or_null('1', 'decimal');
SELECT snowflake_from_text_or_null('1', 'hex');

-- A character that cannot be seen, or looks like another, is known by its code point.
SELECT snowflake_from_text(U&'BLgX2\200B', 'base62');
SELECT snowflake_from_text(E'BL\ngX2', 'base62');
SELECT snowflake_from_text(U&'\0412LgX2', 'base62');
SELECT snowflake_from_text(U&'BLgX2\+01F600', 'base62');

-- Text that has lost a character is refused, wherever the character was.
SELECT '0008mwEUwfHiUoYBkARvM'::flake;
SELECT format, count(*) AS cuts, count(uuid_from_text_or_null(overlay(whole PLACING '' FROM place FOR 1), format)) AS read
FROM unnest('{base62, base32, base64url, hex}'::text[]) AS format, uuid_to_text('8mwEUwfHiUoYBkARvM'::flake, format) AS whole,
	generate_series(1, length(whole)) AS place
WHERE substr(whole, place, 1) <> '-'
GROUP BY format ORDER BY format COLLATE "C";
