-- A flake column's index serves a comparison with a uuid.
CREATE TABLE flakes (id flake PRIMARY KEY, n int);
INSERT INTO flakes SELECT n::numeric, n FROM generate_series(1, 5000) AS n;
CREATE TABLE uuids (id uuid PRIMARY KEY, n int);
INSERT INTO uuids TABLE flakes;
ANALYZE flakes, uuids;
\pset tuples_only on
\pset format unaligned
\set id '''00000000-0000-0000-0000-00000000003d''::uuid'

-- The library must be loaded, which reading one flake does.
\c
SELECT id FROM flakes WHERE n = 61;
EXPLAIN (COSTS OFF) SELECT n FROM flakes WHERE id = :id;
SET enable_bitmapscan = off;
EXPLAIN (COSTS OFF) SELECT n FROM flakes WHERE :id > id;
EXPLAIN (COSTS OFF) SELECT n FROM flakes WHERE id = ANY (ARRAY[:id, NULL]);
SELECT count(*) FILTER (WHERE id < :id), (SELECT count(*) FROM flakes WHERE :id > id) FROM flakes;
SELECT count(*) FROM flakes WHERE id < ALL (ARRAY[:id, '00000000-0000-0000-0000-000000000005']);
SELECT count(*) FROM flakes WHERE id > ALL (ARRAY[:id]);

SET plan_cache_mode = force_generic_plan;
PREPARE one (uuid) AS SELECT n FROM flakes WHERE id = $1;
PREPARE several (uuid[]) AS SELECT n FROM flakes WHERE id = ANY ($1);
EXPLAIN (COSTS OFF) EXECUTE one(:id);
EXPLAIN (COSTS OFF) EXECUTE several(ARRAY[:id]);
EXECUTE one(:id);
EXECUTE several(ARRAY[:id]);
CREATE FUNCTION pg_temp.index_condition(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
	RETURN jsonb_path_query_first(plan, '$.**."Index Cond"');
END
$$;
SELECT pg_temp.index_condition('SELECT n FROM flakes JOIN unnest(ARRAY[gen_random_uuid()]) AS wanted ON id = wanted');
SELECT pg_temp.index_condition('SELECT flakes.n FROM flakes JOIN uuids ON flakes.id = uuids.id WHERE uuids.n = 1');
EXPLAIN (COSTS OFF) SELECT n FROM (TABLE flakes UNION ALL TABLE flakes) AS twice WHERE id = :id;

-- An index on a uuid keeps what it had.
EXPLAIN (COSTS OFF) SELECT n FROM uuids WHERE id = 'z'::flake;
EXPLAIN (COSTS OFF) SELECT uuids.n FROM flakes JOIN uuids ON flakes.id = uuids.id WHERE flakes.n = 1;
EXPLAIN (COSTS OFF) SELECT uuids.n FROM flakes JOIN uuids ON flakes.id = uuids.id WHERE flakes.id = :id;
ALTER TABLE flakes DROP CONSTRAINT flakes_pkey;
CREATE INDEX flakes_as_uuid ON flakes ((id::uuid));
EXPLAIN (COSTS OFF) SELECT n FROM flakes WHERE id = :id;
DROP INDEX flakes_as_uuid;

CREATE INDEX flakes_hashed ON flakes USING hash (id);
EXPLAIN (COSTS OFF) SELECT n FROM flakes WHERE id = :id;

CREATE DOMAIN flake_key AS flake;
CREATE TABLE flake_parts (id flake_key) PARTITION BY RANGE (id);
CREATE TABLE flake_parts_1 PARTITION OF flake_parts FOR VALUES FROM (MINVALUE) TO ('zz');
CREATE TABLE flake_parts_2 PARTITION OF flake_parts FOR VALUES FROM ('zz') TO (MAXVALUE);
EXPLAIN (COSTS OFF) SELECT FROM flake_parts WHERE id = :id;

-- WHERE CURRENT OF needs every partition in the cursor's plan.
INSERT INTO flake_parts VALUES (:id);
BEGIN;
DECLARE equal CURSOR FOR SELECT id FROM flake_parts WHERE id = :id FOR UPDATE;
DECLARE among CURSOR FOR SELECT id FROM flake_parts WHERE id = ANY (ARRAY[:id]) FOR UPDATE;
FETCH equal;
FETCH among;
UPDATE flake_parts SET id = id WHERE CURRENT OF equal RETURNING id;
DELETE FROM flake_parts WHERE CURRENT OF among RETURNING id;
ROLLBACK;

-- The index may be a partition's alone.
CREATE TABLE flake_tenants (id flake, n int) PARTITION BY LIST (n);
CREATE TABLE flake_tenant PARTITION OF flake_tenants (PRIMARY KEY (id)) DEFAULT;
EXPLAIN (COSTS OFF) SELECT n FROM flake_tenants WHERE id = :id;

-- A partition or a child may have an index on the cast, and no good one on the column.
ALTER TABLE flake_tenant DROP CONSTRAINT flake_tenant_pkey;
INSERT INTO flake_tenants TABLE flakes;
CREATE INDEX ON flake_tenants (n, id);
CREATE INDEX flake_tenant_as_uuid ON flake_tenant ((id::uuid));
ANALYZE flake_tenants;
EXPLAIN (COSTS OFF) SELECT n FROM flake_tenants WHERE id = :id;
CREATE TABLE flake_parent (id flake PRIMARY KEY, n int);
CREATE TABLE flake_child () INHERITS (flake_parent);
INSERT INTO flake_child TABLE flakes;
CREATE INDEX ON flake_child ((id::uuid));
ANALYZE flake_parent, flake_child;
EXPLAIN (COSTS OFF) SELECT n FROM flake_parent WHERE id = :id;

-- Another type of our name is left alone even within the extension.
BEGIN;
SET LOCAL client_min_messages = warning;
CREATE SCHEMA other;
CREATE FUNCTION other.flake_in(cstring) RETURNS other.flake LANGUAGE internal IMMUTABLE STRICT AS 'uuid_in';
CREATE FUNCTION other.flake_out(other.flake) RETURNS cstring LANGUAGE internal IMMUTABLE STRICT AS 'uuid_out';
CREATE TYPE other.flake (INPUT = other.flake_in, OUTPUT = other.flake_out, LIKE = uuid);
CREATE CAST (other.flake AS uuid) WITHOUT FUNCTION AS IMPLICIT;
ALTER EXTENSION idgen ADD TYPE other.flake;
CREATE TABLE other.parent (id other.flake);
CREATE TABLE other.child () INHERITS (other.parent);
SELECT count(*) FROM other.parent WHERE id < :id;
ROLLBACK;

DROP TABLE flakes, uuids, flake_parts, flake_tenants, flake_parent, flake_child;
DROP DOMAIN flake_key;
