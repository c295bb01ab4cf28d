-- This is all the set-up.
CREATE EXTENSION idgen;

-- A table with Snowflake keys.
CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate(), item text);
INSERT INTO orders (item) SELECT 'item ' || n FROM generate_series(1, 100000) AS n;

-- Each key says when and where it was made.
SELECT id, item, decoded.* FROM orders, snowflake_decode(id) AS decoded ORDER BY id LIMIT 3;

-- So the primary key is also an index on time, with no created_at column.
ANALYZE orders;
EXPLAIN (COSTS OFF)
SELECT * FROM orders WHERE snowflake_time(id) BETWEEN '2025-01-01' AND '2025-02-01';

EXPLAIN (COSTS OFF)
SELECT * FROM orders WHERE snowflake_time(id) > now() - interval '1 hour' ORDER BY snowflake_time(id) DESC LIMIT 10;

-- An old serial key is no ID, so a job that deletes by age leaves its row alone.
SELECT snowflake_time(42) IS NULL AS unknown_age;

-- Other systems' IDs decode too.
SELECT * FROM snowflake_decode(175928847299117063, 'discord');
SELECT name, ends_at::date, workers, ids_per_second, js_safe FROM snowflake_layouts;

-- Flakes have 128 bits, enough to keep any number of servers apart.
CREATE TABLE events (id flake PRIMARY KEY DEFAULT flake_generate());
INSERT INTO events DEFAULT VALUES RETURNING id, id::uuid AS as_uuid, (flake_decode(id)).*;

-- UUIDs: ordered by time, random, or made from a name.
SELECT id, uuid_version(id), uuid_time(id)
FROM unnest(ARRAY[uuid_v7(), uuid_v4(), uuid_v5(uuid_namespace('dns'), 'example.com')]) AS id;

-- Short text for URLs, and ULIDs.
SELECT snowflake_to_text(min(id), 'base62') AS base62, uuid_to_text(uuid_v7(), 'base32') AS ulid FROM orders;

-- Nothing here needs attention.
SELECT * FROM idgen_check();
