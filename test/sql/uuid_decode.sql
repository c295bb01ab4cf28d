-- Decoding and parsing UUIDs, and Java's view of them.
SET DateStyle = 'ISO';
SET TimeZone = 'UTC';

-- RFC 9562's examples of versions 1, 6, 7, 4 and 8; version 2; the last times of
-- versions 1 and 7; the tick before 1970; and the other variants.
SELECT id, decoded.*, (uuid_version(id), uuid_time(id)) IS NOT DISTINCT FROM (version, generated_at) AS by_field
FROM unnest('{
	c232ab00-9414-11ec-b3c8-9f6bdeced846,
	1ec9414c-232a-6b00-b3c8-9f6bdeced846,
	017f22e2-79b0-7cc3-98c4-dc0c0c07398f,
	919108f7-52d1-4320-9bac-f847db4148a8,
	2489e9ad-2ee2-8e00-8ec9-32d5f69181c0,
	000003e8-9414-21ec-b300-9f6bdeced846,
	ffffffff-ffff-1fff-bfff-ffffffffffff,
	ffffffff-ffff-76df-8230-c7d5abd68859,
	13813fff-1dd2-11b2-afca-761b07feded6,
	00000000-0000-0000-0000-000000000000,
	c232ab00-9414-11ec-73c8-9f6bdeced846,
	c232ab00-9414-11ec-d3c8-9f6bdeced846,
	ffffffff-ffff-ffff-ffff-ffffffffffff}'::uuid[]) AS id, uuid_decode(id) AS decoded;

-- A flake passes for a uuid.
SELECT uuid_time('8mwFA958SJ2CZVu9nk'::flake), uuid_msb('8mwFA958SJ2CZVu9nk'::flake);

SELECT input, uuid_parse(input) FROM unnest(ARRAY[
	'c232ab00-9414-11ec-b3c8-9f6bdeced846',
	'C232AB00941411ECB3C89F6BDECED846',
	'{c232-ab00-9414-11ec-b3c8-9f6b-dece-d846}',
	'c232-ab00-941411ec-b3c89f6b-deced846',
	E'  URN:uuid:c232ab00-9414-11ec-b3c8-9f6bdeced846\n',
	'1-1-1-1-1',
	'{a-bc-def-0-123456789}']) AS input;

-- A text that is nearly whole has more likely lost a digit than left out a zero.
SELECT uuid_parse('019535d9-3df7-79fb-b466-fa907fa17f9');

SELECT uuid_parse('');
SELECT uuid_parse('{');
SELECT uuid_parse('123456789-1-1-1-1');
SELECT uuid_parse('1-1-12345-1-1');
SELECT uuid_parse('c232ab00-9414-11ec-b3c8-9f6bdeced8460');
SELECT uuid_parse('1--1-1-1');
SELECT uuid_parse('1-1-1-1');
SELECT uuid_parse('1-1-1-1-1-');
SELECT uuid_parse('c232ab00941411ecb3c89f6bdeced84');
SELECT uuid_parse('01ARZ3NDEKTSV4RRFFQ69G5FAV');
\echo :LAST_ERROR_SQLSTATE

-- As the JDK computes them.
SELECT uuid_msb(id) = msb AS msb, uuid_lsb(id) = lsb AS lsb, uuid_from_bits(msb, lsb) = id AS from_bits,
	uuid_java_hash(id) = hash AS hash
FROM (VALUES
	('c232ab00-9414-11ec-b3c8-9f6bdeced846'::uuid, -4453309062543306260, -5491964459929905082, 992017857),
	('919108f7-52d1-4320-9bac-f847db4148a8', -7957569208247565536, -7229130314331633496, -2085749960),
	('1ec9414c-232a-6b00-b3c8-9f6bdeced846', 2218376086719982336, -5491964459929905082, 1357213025)
) AS known (id, msb, lsb, hash);

SELECT uuid_java_compare(a, b) = java AS forward, uuid_java_compare(b, a) = -java AS backward,
	uuid_java_compare(a, a) = 0 AS same
FROM (VALUES
	('6ba7b814-9dad-11d1-80b4-00c04fd430c8'::uuid, '6ba7b814-9dad-11d1-88b8-79305167f510'::uuid, -1),
	('80000000-0000-0000-0000-000000000000', '7fffffff-ffff-ffff-0000-000000000000', -1),
	('13813fff-1dd2-11b2-afca-761b07feded6', '13813fff-1dd2-11b2-64ce-f46e5c3fe8b4', -1),
	('01568e8d-0a1e-121b-8e34-56903276d84c', 'e8ed3f46-ec9b-121f-9a19-062c7b380b85', 1)
) AS known (a, b, java);
