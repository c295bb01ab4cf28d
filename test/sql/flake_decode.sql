-- Decoding and building flakes, and bounds.
SET DateStyle = 'ISO';
SET TimeZone = 'UTC';

-- From the Clojure and Erlang generators, and one with a full low word.
SELECT id, decoded.*,
	(flake_time(id), flake_worker(id), flake_sequence(id)) = decoded AS by_field,
	flake_make(generated_at, worker, sequence) = id AS rebuilt,
	id BETWEEN flake_min(generated_at) AND flake_max(generated_at) AS bounded
FROM unnest('{8mwFA958SJ2CZVu9nk, 8n0RhygzZ84kHHLw1J, 8HFaR8qWtRlGDHnO56, AboKHPfZvePUStfohb}'::flake[]) AS id,
	flake_decode(id) AS decoded;
SELECT flake_time('8mwFA958SJ2CZVu9nk');

-- The last time that timestamptz holds, the next, and the last flake.
SELECT decoded.*, flake_time(id)
FROM flake_max('294276-12-31 23:59:59.999999') AS last,
	unnest(ARRAY[last, (last::numeric + 1)::flake, flake_max('infinity')]) AS id, flake_decode(id) AS decoded;

SELECT at, flake_min(at)::uuid, flake_max(at)::uuid
FROM unnest('{-infinity, 1969-01-01, 1970-01-01 00:00:00.0019, infinity}'::timestamptz[]) AS at;

SELECT flake_make('1969-12-31 23:59:59.9999', '10:9a:dd:43:46:dd', 0);
SELECT flake_make('infinity', '10:9a:dd:43:46:dd', 0);
\echo :LAST_ERROR_SQLSTATE
SELECT flake_make('2020-01-01', '10:9a:dd:43:46:dd', 65536);
SELECT flake_make('2020-01-01', '10:9a:dd:43:46:dd', -1);
\echo :LAST_ERROR_SQLSTATE
