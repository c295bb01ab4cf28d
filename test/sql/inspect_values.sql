-- idgen_inspect(). Which other presets are plausible changes with the date, so only some readings are shown.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset format unaligned

-- Discord's documented example; the layout in use comes first.
CREATE TABLE messages (id bigint DEFAULT snowflake_generate('discord'));
SELECT * FROM idgen_inspect(175928847299117063) LIMIT 1;
SELECT * FROM idgen_inspect('1888944671579078978') WHERE layout = 'twitter';

-- As it comes from logs and URLs
SELECT pasted, details->>'format' AS format, details->>'id' AS id
FROM unnest(ARRAY[
	E' 175928847299117063\t', '"175928847299117063",', '(175928847299117063)',
	'https://example.com/channels/1/175928847299117063?x=1/2#y', '/messages/175928847299117063/',
	snowflake_to_text(175928847299117063, 'base62'), ltrim(snowflake_to_text(175928847299117063, 'base62'), '0'),
	snowflake_to_text(175928847299117063, 'base64url'), lower(snowflake_to_text(175928847299117063, 'base32'))]) AS pasted,
	LATERAL (SELECT * FROM idgen_inspect(pasted) WHERE layout = 'discord' AND generated_at::date = '2016-04-30') AS reading;

-- A layout in use is also believed for an ID from a clock that was ahead. IDs from the clock are
-- made odd, since a tick's first ID sometimes ends in zeros, which draws a notice.
SELECT layout FROM idgen_inspect(snowflake_min(now() + '1 year', 'discord') + 1) LIMIT 1;
DROP TABLE messages;

-- With none in use, a new ID of any preset is taken for what it is.
SELECT bool_and(likeliest.layout::text = name) AS recognized
FROM snowflake_layouts, LATERAL (
	SELECT layout FROM idgen_inspect(snowflake_min(now(), name::snowflake_layout) + 1) LIMIT 1) AS likeliest;

-- The examples of RFC 9562, the ULID specification, TSID and Flake
SELECT reading.*
FROM unnest(ARRAY[
	'C232AB00-9414-11EC-B3C8-9F6BDECED846', '{919108f7-52d1-4320-9bac-f847db4148a8}',
	'urn:uuid:017F22E2-79B0-7CC3-98C4-DC0C0C07398F', '017f22e279b07cc398c4dc0c0c07398f',
	uuid_to_text('017f22e2-79b0-7cc3-98c4-dc0c0c07398f', 'base62'),
	'00000000-0000-0000-0000-000000000000', 'ffffffff-ffff-ffff-ffff-ffffffffffff',
	'01ARZ3NDEKTSV4RRFFQ69G5FAV', '01arz3ndektsv4rrffq69g5fav', '01563e3a-b5d3-d676-4c61-efb99302bd5b',
	'0AWE5HZP3SKTK', '8mwFA958SJ2CZVu9nk', '8mwFA958SJ2CZVu9nk'::flake::numeric::text]) AS pasted,
	LATERAL (SELECT * FROM idgen_inspect(pasted) LIMIT 1) AS reading;
SELECT kind FROM idgen_inspect('8mwFA958SJ2CZVu9nk'::flake);
SELECT kind FROM idgen_inspect(uuid_v7());

-- No ID, no rows. text_inspect.sql has the reasons.
SET client_min_messages = warning;
SELECT pasted
FROM unnest(ARRAY[
	'', ' ', '0', '42', '2147483647', '-175928847299117063', '1.5', '99999999999999999999', repeat('9', 39),
	'hello', 'university', 'Wednesday', 'not-an-id', 'hello world', 'abcdefghijklmnopqrstuvwxyz', '2025-01-01',
	'2025-01-01T10:00:00Z', 'https://example.com/about', '017f22e2-79b0-7cc3-98c4-dc0c0c07398', 'Ünïcödé1234',
	repeat('/a', 1000000), NULL]) AS pasted
WHERE EXISTS (SELECT FROM idgen_inspect(pasted));
SELECT count(*) FROM idgen_inspect(-175928847299117063);
