-- TypeID, KSUID and nanoid.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\pset null NULL

-- From the TypeID specification and typeid-js.
SELECT typeid, uuid_to_typeid(id, prefix) = typeid AS written, uuid_from_typeid(typeid) = id AS read,
	uuid_from_typeid(typeid, prefix) = id AS read_with_prefix
FROM (VALUES
	('00000000000000000000000010', '', '00000000-0000-0000-0000-000000000020'::uuid),
	('prefix_0123456789abcdefghjkmnpqrs', 'prefix', '0110c853-1d09-52d8-d73e-1194e95b5f19'),
	('my_org_6yavqzq1612xcj86dazwdqv6b4', 'my_org', 'de56effb-84c1-1759-2419-aaff1b7d9964')) AS known (typeid, prefix, id);
SELECT uuid_from_typeid(NULL), length(uuid_to_typeid(uuid_v4(), repeat('a', 63))) AS longest;

SELECT uuid_from_typeid('PREFIX_00000000000000000000000000');
SELECT uuid_from_typeid('  prefix_00000000000000000000000000');
SELECT uuid_from_typeid('prefix_00000000000000000000000000 ');
SELECT uuid_from_typeid('_00000000000000000000000000');
SELECT uuid_from_typeid('prefix__00000000000000000000000000');
SELECT uuid_from_typeid('prefix_i23456789ol23456789oi23456');
SELECT uuid_from_typeid('prefix_1234567890123456789012345');
SELECT uuid_from_typeid('prefix_8zzzzzzzzzzzzzzzzzzzzzzzzz');
SELECT uuid_from_typeid(repeat('a', 64) || '_00000000000000000000000000');
SELECT uuid_from_typeid('user_00000000000000000000000000', 'order');
SELECT uuid_from_typeid('user_00000000000000000000000000', '');
\echo :LAST_ERROR_SQLSTATE
SELECT idgen_typeid('Order');
SELECT idgen_typeid(NULL);

-- From segmentio/ksuid and its npm port: a usual one, the first, the sign bit, and the last.
SELECT id, idgen_ksuid_time(id)
FROM unnest(ARRAY[' 0ujtsYcgvSTl8PAuAdqWYSMnLOv ', '000000000000000000000000000', 'IGL7ClVY07Zcd5YNMJlRNrwlD3w',
	'aWgEPTl1tmebfsQzFP4bxwgy80V']) AS id;
SELECT idgen_ksuid_time('aWgEPTl1tmebfsQzFP4bxwgy80W');
SELECT idgen_ksuid_time('0ujtsYcgvSTl8PAuAdqWYSMnLO');
SELECT idgen_ksuid_time('0ujtsYcgvSTl8PAuAdqWYSMnLO-');

-- New IDs are distinct and of their time, and TypeIDs rise.
SELECT clock_timestamp() AS started \gset
CREATE TEMP TABLE made AS
	SELECT n, idgen_typeid('order') AS typeid, idgen_ksuid() AS ksuid, idgen_nanoid() AS nanoid FROM generate_series(1, 5000) AS n;
SELECT array_agg(n ORDER BY typeid COLLATE "C") = array_agg(n ORDER BY n) AS rising,
	bool_and(uuid_v7_time(uuid_from_typeid(typeid, 'order')) BETWEEN date_trunc('milliseconds', timestamptz :'started') AND now()) AS typeid_time,
	bool_and(idgen_ksuid_time(ksuid) BETWEEN date_trunc('second', timestamptz :'started') AND now()) AS ksuid_time,
	count(DISTINCT ksuid) AS ksuids, count(DISTINCT nanoid) FILTER (WHERE nanoid ~ '^[-_0-9A-Za-z]{21}$') AS nanoids
FROM made;

-- Each hex digit of a KSUID's payload takes all its values.
SELECT count(DISTINCT (place, substr(idgen_ksuid_payload(ksuid), place, 1))) = 32 * 16 AS all_random
FROM (TABLE made LIMIT 1000) AS some_made, generate_series(1, 32) AS place;

-- Each character comes within 7 standard deviations of its share. Taking a random byte
-- modulo 200 would double the share of 56 of them.
SELECT count, count(*) = count AS all_occur, bool_and(abs(times - 102400.0 / count) < 7 * sqrt(102400.0 / count)) AS unbiased
FROM unnest('{2, 3, 36, 200, 256}'::int[]) AS count,
	LATERAL (SELECT string_agg(chr(n), '') FROM generate_series(33, 32 + count) AS n) AS alphabets (alphabet),
	LATERAL (
		SELECT count(*) FROM (SELECT string_to_table(idgen_nanoid(1024, alphabet), NULL) FROM generate_series(1, 100)) AS drawn (symbol)
		GROUP BY symbol) AS counts (times)
GROUP BY count ORDER BY count;

-- The alphabet changes from row to row, and its characters may have any width.
SELECT alphabet, length(id), translate(id, alphabet, '') = '' AS keeps_to_it
FROM unnest(ARRAY['ab', 'cd', U&'a\00E9\20AC']) AS alphabet, idgen_nanoid(30, alphabet) AS id;
SELECT octet_length(idgen_nanoid(1024, U&'\+01F600\+01F601')) AS widest, length(idgen_nanoid(1)) AS shortest;

SELECT idgen_nanoid(0);
SELECT idgen_nanoid(1025);
SELECT idgen_nanoid(NULL);
SELECT idgen_nanoid(5, NULL);
SELECT idgen_nanoid(5, '');
SELECT idgen_nanoid(5, 'a');
SELECT idgen_nanoid(5, 'abca');
SELECT idgen_nanoid(5, string_agg(chr(n), '')) FROM generate_series(1, 257) AS n;

-- COPY inserts in batches: while one fills, none of its rows are in the table yet.
CREATE TEMP TABLE loaded (
	n int CHECK (pg_relation_size('loaded'::text) = 0),
	typeid text DEFAULT idgen_typeid('order'),
	ksuid text COLLATE "C" DEFAULT idgen_ksuid(),
	nanoid varchar(12) DEFAULT upper(idgen_nanoid(size => 12)));
COPY loaded (n) FROM STDIN;
1
2
3
\.
SELECT count(DISTINCT typeid) AS typeids, count(DISTINCT ksuid) AS ksuids, count(DISTINCT nanoid) AS nanoids FROM loaded;
