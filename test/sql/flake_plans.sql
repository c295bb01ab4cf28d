-- Flakes as keys: indexes, joins and partitions.
SELECT amname, opcname, amvalidate(pg_opclass.oid)
FROM pg_opclass JOIN pg_am ON pg_am.oid = opcmethod WHERE opcintype = 'flake'::regtype ORDER BY 1;

CREATE TEMP TABLE parents (id flake PRIMARY KEY);
CREATE TEMP TABLE children (parent flake REFERENCES parents);
INSERT INTO parents SELECT n::numeric FROM generate_series(1, 1000) AS n;
INSERT INTO children SELECT id FROM parents, generate_series(1, 2);
ANALYZE parents, children;
INSERT INTO parents VALUES ('z');
INSERT INTO children VALUES ('zz');

SET enable_seqscan = off;
SET enable_bitmapscan = off;
EXPLAIN (COSTS OFF) SELECT FROM parents WHERE id = 'z';
EXPLAIN (COSTS OFF) SELECT FROM parents WHERE id = '00000000-0000-0000-0000-00000000003d'::uuid::flake;
RESET enable_bitmapscan;

SELECT min(id)::numeric, max(id)::numeric FROM parents;

CREATE INDEX children_index ON children USING hash (parent);
SET enable_indexscan = off;
EXPLAIN (COSTS OFF) SELECT FROM children WHERE parent = 'z';
SELECT count(*) FROM children WHERE parent = 'z';
DROP INDEX children_index;
CREATE INDEX children_index ON children USING brin (parent);
EXPLAIN (COSTS OFF) SELECT FROM children WHERE parent <= 'z';
SELECT count(*) FROM children WHERE parent <= 'z';

-- On a domain over an extension's type, BRIN finds no operators without the cast.
CREATE DOMAIN pg_temp.child_key AS flake;
CREATE TEMP TABLE over_domain AS SELECT parent::pg_temp.child_key FROM children;
CREATE INDEX ON over_domain USING brin ((parent::flake));
EXPLAIN (COSTS OFF) SELECT FROM over_domain WHERE parent <= 'z';
SELECT count(*) FROM over_domain WHERE parent <= 'z';
RESET enable_seqscan;

SET enable_nestloop = off;
SET enable_mergejoin = off;
EXPLAIN (COSTS OFF) SELECT count(*) FROM parents JOIN children ON parent = id;
SELECT count(*) FROM parents JOIN children ON parent = id;
SET enable_mergejoin = on;
SET enable_hashjoin = off;
EXPLAIN (COSTS OFF) SELECT count(*) FROM parents JOIN children ON parent = id;
SELECT count(*) FROM parents JOIN children ON parent = id;

-- Each flake lands in the hash partition where the same uuid would.
CREATE TEMP TABLE hashed (id flake) PARTITION BY HASH (id);
CREATE TEMP TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TEMP TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TEMP TABLE hashed_uuids (id uuid) PARTITION BY HASH (id);
INSERT INTO hashed TABLE parents;
SELECT count(*) FROM hashed
WHERE satisfies_hash_partition('hashed_uuids'::regclass, 2, 0, id::uuid) = (tableoid = 'hashed_0'::regclass);

CREATE TEMP TABLE events (id flake PRIMARY KEY DEFAULT flake_generate()) PARTITION BY RANGE (id);
CREATE TEMP TABLE events_old PARTITION OF events FOR VALUES FROM (MINVALUE) TO (flake_min('2020-01-01Z'));
CREATE TEMP TABLE events_new PARTITION OF events FOR VALUES FROM (flake_min('2020-01-01Z')) TO (MAXVALUE);
INSERT INTO events VALUES ('8mwFA958SJ2CZVu9nk'), (DEFAULT) RETURNING tableoid::regclass;
SET enable_bitmapscan = off;
EXPLAIN (COSTS OFF) SELECT FROM events WHERE id >= flake_min(now() - interval '1 day');
