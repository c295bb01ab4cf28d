-- The type flake: input, output, casts and comparison.

-- One flake of the Clojure generator, in every form that the type reads.
SELECT input, input::flake FROM unnest(ARRAY[
	'8mwEUwfHiUoYBkARvM',
	E' 8mwEUwfHiUoYBkARvM\n',
	'00008mwEUwfHiUoYBkARvM',
	'25978563106299135585558915252224',
	'00000147-e543-be57-109a-dd4346dd0000',
	'{00000147-E543-BE57-109A-DD4346DD0000}']) AS input;

-- The ends of the range, and where base62 gives way to decimal.
SELECT input, input::flake, input::flake::numeric FROM unnest(ARRAY[
	'0', 'z', '10',
	'0000000000000000000010',
	'00000000000000000000010',
	'7n42DGM5Tflk9n8mt7Fhc7',
	'340282366920938463463374607431768211455']) AS input;

SELECT '7n42DGM5Tflk9n8mt7Fhc8'::flake;
SELECT '340282366920938463463374607431768211456'::flake;
\echo :LAST_ERROR_SQLSTATE
SELECT ' '::flake;
SELECT '8mwEUwf_iUoYBkARvM'::flake;
SELECT '8mwEUwfé'::flake;
SELECT '00000147e543be57109add4346dd0000'::flake;
SELECT '00000147-e543-be57-109a-dd4346dd000'::flake;
SELECT repeat('é', 100000)::flake;
\echo :LAST_ERROR_SQLSTATE

-- Casts.
SELECT id::uuid, id::numeric, id::bytea FROM CAST('8mwEUwfHiUoYBkARvM' AS flake) AS id;
SELECT '00000147-e543-be57-109a-dd4346dd0000'::uuid::flake AS from_uuid,
	25978563106299135585558915252224.000::flake AS from_numeric,
	'\x00000147e543be57109add4346dd0000'::bytea::flake AS from_bytea;
SELECT castsource::regtype, casttarget::regtype, castcontext FROM pg_cast
WHERE 'flake'::regtype IN (castsource, casttarget) ORDER BY castsource::regtype::text, casttarget::regtype::text;
SELECT typlen, typalign FROM pg_type WHERE typname IN ('flake', 'uuid');

SELECT (2::numeric ^ 128)::flake;
SELECT 1.5::flake;
SELECT (-1.0)::flake;
SELECT 'NaN'::numeric::flake;
SELECT 'Infinity'::numeric::flake;
\echo :LAST_ERROR_SQLSTATE
SELECT '\x0147e543be57109add4346dd0000'::bytea::flake;

-- A literal beside a flake is a flake, and a uuid compares by its bytes.
SELECT id = '8mwEUwfHiUoYBkARvM' AS literal,
	'25978563106299135585558915252224' = id AS decimal,
	id IN ('z', '8mwEUwfHiUoYBkARvM') AS list,
	id BETWEEN 'z' AND '8mwEUwfHiUoYBkARvN' AS between,
	id = '00000147-e543-be57-109a-dd4346dd0000'::uuid AS uuid_right,
	'ffffffff-0000-0000-0000-000000000000'::uuid > id AS uuid_left
FROM CAST('8mwEUwfHiUoYBkARvM' AS flake) AS id;

-- Values of every magnitude survive each form, and compare as their numbers do.
CREATE TEMP TABLE samples AS
	SELECT number, number::flake AS id
	FROM generate_series(1, 2000) AS seed,
		LATERAL (SELECT sum(get_byte(sha256(int4send(seed)), i) * 256::numeric ^ i)
			FROM generate_series(0, seed % 16) AS i) AS sums (number);
SELECT count(*) FILTER (WHERE id::numeric = number) AS numeric,
	count(*) FILTER (WHERE id::text::flake = id) AS base62,
	count(*) FILTER (WHERE lpad(trunc(number)::text, 39, '0')::flake = id) AS decimal,
	count(*) FILTER (WHERE id::uuid::text::flake = id) AS uuid,
	count(*) FILTER (WHERE id::bytea::flake = id) AS bytea
FROM samples;
SELECT bool_and((a.id < b.id, a.id <= b.id, a.id = b.id, a.id <> b.id, a.id >= b.id, a.id > b.id)
	= (a.number < b.number, a.number <= b.number, a.number = b.number,
		a.number <> b.number, a.number >= b.number, a.number > b.number)) AS operators
FROM (TABLE samples LIMIT 100) AS a, (TABLE samples LIMIT 100) AS b;
SELECT array_agg(number ORDER BY id) = array_agg(number ORDER BY number) AS sorted,
	min(id)::numeric = min(number) AS min, max(id)::numeric = max(number) AS max
FROM samples;
