-- idgen_inspect() on text as people paste it.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset format unaligned
\set SHOW_CONTEXT never

-- Each spelling of an ID, in each setting, gives the readings of the clean ID. This lists those that do not.
CREATE FUNCTION pg_temp.readings(pasted text) RETURNS text LANGUAGE sql
	RETURN (SELECT string_agg((kind, layout, generated_at, details - 'format')::text, ' ') FROM idgen_inspect(pasted));

CREATE TEMP TABLE spellings (clean, spelling) AS
	SELECT '175928847299117063', unnest(ARRAY[
		'175928847299117063n', '175_928_847_299_117_063L', '175928847299117063u64', '175928847299117063.0', '+175928847299117063',
		'0x271065ac1020007', '0X0271_065A_C102_0007ULL', '\x0271065ac1020007', '1.75928847299117063E+17', '0.17592884729911706300e18',
		'175,928,847,299,117,063', '175.928.847.299.117.063,00', '175 928 847 299 117 063', '1,75,92,88,47,29,91,17,063',
		'17,5928,8472,9911,7063', U&'175\202F928\202F847\202F299\202F117\202F063', U&'175\2019928\2019847\2019299\2019117\2019063',
		U&'175928847\00AD299117063', translate('175,928,847,299,117,063', '0123456789,', '٠١٢٣٤٥٦٧٨٩٬'),
		translate('175928847299117063', '0123456789', '०१२३४५६७८९'), translate('175928847299117063', '0123456789', '０１２３４５６７８９'),
		'175&nbsp;928&nbsp;847&nbsp;299&nbsp;117&nbsp;063', 'id175928847299117063', 'заказ175928847299117063',
		'175''928''847''299''117''063ULL', '175928847299117063usize', '1759 2884 7299 1170 63', '000000175928847299117063',
		'175%2C928%2C847%2C299%2C117%2C063', '175%C2%A0928%C2%A0847%E2%80%AF299%C2%A0117%C2%A0063',
		'175&#8239;928&#x202F;847&thinsp;299&nbsp;117&#160;063', '175\,928\,847\,299\,117\,063',
		U&'1759288472991170\180E6\+0E00203', translate('175928847299117063', '0123456789', '𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗')])
	UNION ALL
	SELECT '017f22e2-79b0-7cc3-98c4-dc0c0c07398f', unnest(ARRAY[
		U&'017f22e2\201379b0\20137cc3\201398c4\2013dc0c0c07398f', '0x017F22E279B07CC398C4DC0C0C07398F'])
	UNION ALL
	VALUES ('3l6oveex3ii2l', '3L6OVEEX3II2L'), ('cs29c0s2i7tdvh4mjfqg', 'Cs29c0s2i7tdvh4mjfqg'),
		('a_01h0620jxpfgysgwyya7ynmm6q', 'a\_01h0620jxpfgysgwyya7ynmm6q'), ('2278584739065882267', 'LIKE ''%2278584739065882267%''');
SELECT spelling, setting FROM spellings, unnest(ARRAY['%s', 'Order %s failed.']) AS setting
WHERE pg_temp.readings(format(setting, spelling)) = pg_temp.readings(clean) IS NOT TRUE;

CREATE TEMP TABLE ids AS
	SELECT id, pg_temp.readings(id) FROM unnest(ARRAY[
		'175928847299117063', '017f22e2-79b0-7cc3-98c4-dc0c0c07398f', '01ARZ3NDEKTSV4RRFFQ69G5FAV', '8mwFA958SJ2CZVu9nk',
		'3l6oveex3ii2l', '507f1f77bcf86cd799439011', '0ujtsYcgvSTl8PAuAdqWYSMnLOv', 'a_01h0620jxpfgysgwyya7ynmm6q']) AS id;
SELECT id, setting
FROM ids, unnest(ARRAY[
	U&'\FEFF\00A0%s\200E', U&'\201C%s\201D', '{%s}', '**%s**', '="%s"', '7;%s;2025-01-01', '订单%s已发货', E'\x1b[32m%s\x1b[0m',
	'LIKE ''%%%s%%''', '{"name": "Bob", "id": "%s", "note": "a\nb"}', '"line\n%s\u0022"', 'https://example.com/view?page=2&id=%s#top',
	'example.com/?q=%%22%s%%22', 'https://example.com/orders/%s/attachments1', '/files/%s.json', 'ObjectId("%s")',
	'%%7B%%22id%%22%%3A%%22%s%%22%%7D', 'id%%3D%s', '/login?next=%%252Forders%%252F%s', '/a?q=%%E9%s', '/orders/%s/Settings2',
	'2025-01-01T10:00:00.123456Z WARN [pool-2-thread1] 192.168.100.200 OrderService1.getUserById failed for %s: timeout']) AS setting
WHERE pg_temp.readings(format(setting, id)) = readings IS NOT TRUE;

-- An ID within a longer name, and a text of another collation
SELECT kind, details->>'id' AS id
FROM unnest(ARRAY['order-175928847299117063', 'IMG_017f22e2-79b0-7cc3-98c4-dc0c0c07398f_small.png',
		'user_01ARZ3NDEKTSV4RRFFQ69G5FAV', 'event_8mwFA958SJ2CZVu9nk']) AS pasted,
	LATERAL (SELECT * FROM idgen_inspect(pasted COLLATE "POSIX") LIMIT 1) AS reading;

-- Formats with a spelling of their own have no other reading. The values are from
-- typeid-js, segmentio/ksuid, MongoDB's bson, rs/xid and AT Protocol's tests.
SELECT reading.*
FROM unnest(ARRAY['a_01h0620jxpfgysgwyya7ynmm6q', 'order_42vwpzpstch8s98xn5n6s34v27', '0ujtsYcgvSTl8PAuAdqWYSMnLOv',
	'685D30294099905E0F0C3B11', '9m4e2mr0ui3e8a215n4g', '3jzfcijpj2z2a', '3l6oveex3ii2l']) AS pasted, idgen_inspect(pasted) AS reading;

-- A TypeID without a prefix; a ULID with one; and ULIDs whose random bits look like versions 1, 6, 2 and 4.
SELECT pasted, array(SELECT concat_ws(' ', kind, generated_at::date) FROM idgen_inspect(pasted)) AS readings
FROM unnest(ARRAY['01h0620jxpfgysgwyya7ynmm6q', 'user_01arz3ndektsv4rrffq69g5fav', '01563e3a-b5d3-1676-8c61-efb99302bd5b',
	'01563e3a-b5d3-6676-8c61-efb99302bd5b', '01563e3a-b5d3-2676-8c61-efb99302bd5b', '01563e3a-b5d3-4676-8c61-efb99302bd5b']) AS pasted;

-- A link's host outranks even a layout in use. Nothing else in the link counts as its host.
CREATE TABLE posts (id bigint DEFAULT snowflake_generate('pgedge'));
SELECT pasted, layout, details->>'id' AS id
FROM unnest(ARRAY[
	'https://mobile.twitter.com/a/status/175928847299117063?s=20&t=AVY-OrXT1nZMYe-5kwK9Ww', 'see X.com/a/status/175928847299117063/photo/1',
	'https://discord.com/channels/81384788765712384/381887113391505410/175928847299117063', '<@!175928847299117063>',
	'{"url": "https:\/\/x.com\/a\/175928847299117063"}', 'https://example.com/go?to=https%3A%2F%2Fx.com%2F175928847299117063',
	'https://mastodon.social/@a/109372849205871234', 'https://box.com/175928847299117063',
	'https://example.com/twitter.com/175928847299117063', 'https://twitter.com.example.com/175928847299117063',
	'&lt;@175928847299117063&gt;', '</ping:175928847299117063>', 'https://example.com/@a/109372849205871234',
	'https://cdn.discordapp.com/avatars/175928847299117063/8342729096ea3675442027381ff50dfe.png']) AS pasted,
	LATERAL (SELECT * FROM idgen_inspect(pasted) LIMIT 1) AS reading;
DROP TABLE posts;

-- Mastodon on any host, and an Instagram post, whose number is from the manual of instagrapi.
SELECT layout, details->>'id' AS id, details->>'format' AS format
FROM unnest(ARRAY['https://example.com/@a/109372849205871234', 'https://example.com/users/a/statuses/109372849205871234/activity',
	'https://www.instagram.com/p/B-fKL9qpeab/?igsh=MWQ1ZGUxMzBkMA==']) AS pasted,
	LATERAL (SELECT * FROM idgen_inspect(pasted) LIMIT 1) AS reading;

-- Of several IDs, the one labelled "id" comes first.
SELECT details->>'id' AS id FROM idgen_inspect('{"channel_id": "381887113391505410", "id": "175928847299117063"}') WHERE layout = 'discord';

-- A time comes last, and a date's slashes do not make one link of a row of CSV.
SELECT details->>'id' AS id
FROM unnest(ARRAY['{"ts": 1700000000123456789, "order": 175928847299117063}', '2025/01/01,175928847299117063,381887113391505411']) AS pasted,
	LATERAL (SELECT * FROM idgen_inspect(pasted) LIMIT 1) AS reading;

-- Readings that come with a doubt: rounded by a spreadsheet and by JavaScript (but not the third, which
-- a double holds exactly), cut short, of a nanoid's length, and cast to flake.
SELECT EXISTS (SELECT FROM idgen_inspect(pasted)) AS is_read
FROM unnest(ARRAY['175928847299117000', '175928847299117060', '175928847299117120',
	U&'1888944671579078\2026', '1,888,944,671,579,078,97', '11h5cWBevamgWiUr3Flqk']) AS pasted;
SELECT kind, details->>'id' AS id FROM idgen_inspect('175928847299117063'::flake) LIMIT 1;

-- PostgreSQL 19 cannot turn this off.
SELECT set_config('standard_conforming_strings', (current_setting('server_version_num')::integer >= 190000)::text, false) \gset
SELECT kind FROM idgen_inspect('3l6oveex3ii2l, 1.75929E+17');
RESET standard_conforming_strings;

-- No rows, and the reason
SELECT pasted
FROM unnest(ARRAY[
	'1.75929E+17', '1,75929E+17', '1.7592884729911706e17', U&'1,76\00D710^17', '019535d9-3df7-79fb-b466-fa907fa17f9',
	'019535d9-3df7-79fb-b466-fa907fa17f9O', U&'01ARZ3ND\0415KTSV4RRFFQ69G5FAV', '01ARZ3NDEKTSV4RRFFQ69G5FAVX',
	'a_01h0620jxpfgysgwyya7ynmm6', '-175928847299117063', '2147483647',
	'99999999999999999999', 'vvvvvvvvvvvvvvvvvvvg', 'order_9Itn98GEdjaGwASg', 'https://youtu.be/dQw4w9WgXcQ',
	'https://acme.slack.com/archives/C024BE91L/p1700000000123456', '<@U024BE7LH>', 'HLdn9MB1iY9tyhKpK0', 'https://t.co/AbC123xYz9',
	$$snowflake_from_token('order_9Itn98GEdjaGwASg', 'order', '\x31bca02094eb78126a517b206a88c73c')$$,
	'0.175928847299117063', 'INTERNATIONAL', '', repeat('1', 2049)]) AS pasted
WHERE EXISTS (SELECT FROM idgen_inspect(pasted));
