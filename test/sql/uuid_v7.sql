-- The time of UUIDs, and version 7's bounds and backfills. idgen_portable.sql must print the same.
SET DateStyle = 'ISO';
SET TimeZone = 'UTC';

-- RFC 9562's examples of versions 7, 1, 6 and 4. The first three are of 2022-02-22 19:22:22.
SELECT id, uuid_v7_time(id), uuid_time(id) FROM unnest('{
	017f22e2-79b0-7cc3-98c4-dc0c0c07398f, c232ab00-9414-11ec-b3c8-9f6bdeced846,
	1ec9414c-232a-6b00-b3c8-9f6bdeced846, 919108f7-52d1-4320-9bac-f847db4148a8}'::uuid[]) AS id;

SELECT at, uuid_v7_min(at), uuid_v7_max(at)
FROM unnest('{-infinity, 1969-01-01, 2022-02-22 19:22:22.0009, 20000-01-01, infinity}'::timestamptz[]) AS at;

-- A backfill sorts by the microsecond, and stays within its bounds.
SELECT bool_and(id < uuid_v7(at + '1 microsecond')) AS sorted,
	bool_and(id BETWEEN uuid_v7_min(at) AND uuid_v7_max(at)) AS bounded,
	bool_and(uuid_time(id) = date_trunc('milliseconds', at)) AS decoded
FROM unnest('{1970-01-01, 1999-12-31 23:59:59.999, 2022-02-22}'::timestamptz[]) AS start,
	generate_series(start, start + '2 ms', '1 microsecond') AS at, uuid_v7(at) AS id;

-- The first and last times of version 7. A backfill does not move uuid_v7().
SELECT left(uuid_v7('1970-01-01')::text, 18) AS first, left(uuid_v7('10889-08-02 05:31:50.655')::text, 18) AS last;
SELECT uuid_time(uuid_v7()) < now() + '1 hour' AS unmoved;

SELECT uuid_v7('1969-12-31 23:59:59.999999');
SELECT uuid_v7('10889-08-02 05:31:50.656');
SELECT uuid_v7('infinity');
\echo :LAST_ERROR_SQLSTATE
SELECT uuid_v7(NULL);
