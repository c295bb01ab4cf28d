-- The decoders of version 7 and ULID times, and the bounds of a ULID.
SET timezone = 'UTC';
SET datestyle = 'ISO';

-- RFC 9562's examples of versions 7, 1 and 6 are all of 2022-02-22 19:22:22 UTC.
SELECT id, uuid_v7_time(id), uuid_time(id)
FROM unnest('{017f22e2-79b0-7cc3-98c4-dc0c0c07398f, c232ab00-9414-11ec-b3c8-9f6bdeced846,
	1ec9414c-232a-6b00-b3c8-9f6bdeced846, 017f22e2-79b0-7cc3-18c4-dc0c0c07398f}'::uuid[]) AS id;

-- The reference implementation makes 01ARYZ6S41... of 1469918176385 ms, and the specification ends at 7ZZ...Z.
SELECT ulid, extract(epoch FROM idgen_ulid_time(uuid_from_text(ulid, 'base32'))) * 1000 AS unix_ms
FROM unnest('{01ARYZ6S41TSV4RRFFQ69G5FAV, 00000000000000000000000000, 7ZZZZZZZZZZZZZZZZZZZZZZZZZ}'::text[]) AS ulid;

SELECT at, uuid_to_text(idgen_ulid_min(at), 'base32') AS min, uuid_to_text(idgen_ulid_max(at), 'base32') AS max
FROM unnest('{2016-07-30 22:36:16.385, 2016-07-30 22:36:16.385999, -infinity, 1969-12-31, 20000-01-01, infinity}'::timestamptz[]) AS at;
