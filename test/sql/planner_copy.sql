-- COPY inserts in batches, and generators stay volatile for everything else.
SET idgen.worker_id = 5;

CREATE TABLE loaded (
	n int,
	id bigint DEFAULT snowflake_nextval(),
	shard_id bigint DEFAULT snowflake_generate('js53', 7),
	wide text DEFAULT flake_generate(),
	v7 uuid DEFAULT uuid_v7());
CREATE VIEW summary AS
	SELECT count(*) AS rows, count(DISTINCT id) AS ids, count(DISTINCT shard_id) AS shard_ids,
		count(DISTINCT wide) AS flakes, count(DISTINCT v7) AS uuids,
		min(snowflake_worker(id)) AS worker, min(snowflake_worker(shard_id, 'js53')) AS shard
	FROM loaded;

-- While a batch fills, none of its rows are in the table yet.
CREATE FUNCTION still_empty() RETURNS boolean LANGUAGE plpgsql
	AS $$ BEGIN RETURN pg_relation_size('loaded') = 0; END $$;
ALTER TABLE loaded ADD CONSTRAINT batched CHECK (still_empty());
COPY loaded (n) FROM STDIN;
1
2
3
\.
ALTER TABLE loaded DROP CONSTRAINT batched;
TABLE summary;
SELECT snowflake_lastval() = id AS is_last FROM loaded WHERE n = 3;

-- So it is when a function runs the COPY.
TRUNCATE loaded;
ALTER TABLE loaded ADD CONSTRAINT batched CHECK (still_empty());
DO $$ BEGIN COPY loaded (n) FROM PROGRAM 'echo 1; echo 2; echo 3'; END $$;
ALTER TABLE loaded DROP CONSTRAINT batched;

-- A stable default would be computed once for all rows.
ALTER TABLE loaded DROP id CASCADE, DROP wide, DROP v7;
ALTER TABLE loaded ADD id bigint DEFAULT snowflake_nextval(), ADD wide flake DEFAULT flake_generate();
ALTER TABLE loaded ADD v4 uuid DEFAULT uuid_v4();
ALTER TABLE loaded ALTER shard_id TYPE bigint USING snowflake_nextval('tsid');
SELECT count(DISTINCT id) AS ids, count(DISTINCT wide) AS flakes, count(DISTINCT v4) AS uuids,
	count(DISTINCT shard_id) AS shard_ids
FROM loaded;
\set VERBOSITY sqlstate
CREATE INDEX ON loaded (snowflake_nextval());
\set VERBOSITY default

-- Rights are checked as ever.
CREATE ROLE regress_loader;
GRANT INSERT ON loaded TO regress_loader;
BEGIN;
REVOKE EXECUTE ON FUNCTION idgen_call FROM PUBLIC;
SET ROLE regress_loader;
COPY loaded (n) FROM STDIN;
4
\.
RESET ROLE;
REVOKE EXECUTE ON FUNCTION flake_generate() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION idgen_call TO PUBLIC;
SET ROLE regress_loader;
\copy loaded (n) FROM /dev/null
ROLLBACK;

-- Should SQL ever get to call idgen_call, it reaches nothing but generators that the user may call.
CREATE FUNCTION pg_temp.call(regprocedure) RETURNS uuid LANGUAGE c AS 'idgen', 'idgen_call';
SELECT uuid_version(pg_temp.call('uuid_v4()'));
SELECT pg_temp.call('gen_random_uuid()');
SELECT pg_temp.call('idgen_nanoid(integer, text)');
SELECT pg_temp.call(NULL);
BEGIN;
REVOKE EXECUTE ON FUNCTION uuid_v4 FROM PUBLIC;
SET LOCAL ROLE regress_loader;
SELECT pg_temp.call('uuid_v4()');
ROLLBACK;

DROP TABLE loaded;
DROP FUNCTION still_empty;
DROP ROLE regress_loader;
