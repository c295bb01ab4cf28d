-- Generating Snowflake IDs in one connection.
SET idgen.worker_id = 5;

SELECT snowflake_lastval();
\echo :LAST_ERROR_SQLSTATE

SELECT name, count(DISTINCT id) AS ids, bool_and(id > previous) AS rising,
	min(snowflake_worker(id, name::snowflake_layout)) AS worker,
	bool_and(snowflake_time(id, name::snowflake_layout) BETWEEN now() - interval '1 s' AND clock_timestamp() + '15 s') AS current
FROM (SELECT *, lag(id) OVER (PARTITION BY name ORDER BY n) AS previous
	FROM (SELECT name, n, snowflake_nextval(name::snowflake_layout) AS id
		FROM (SELECT name, generate_series(1, 1000) AS n FROM snowflake_layouts WHERE workers > 1 OFFSET 0) AS calls
		) AS made) AS pairs
GROUP BY name ORDER BY name;

-- The worker and datacenter.
SELECT snowflake_worker(snowflake_nextval('default', 1023)) AS passed,
	snowflake_worker(snowflake_generate('js53', 31), 'js53') AS passed_too,
	snowflake_worker(snowflake_generate()) AS from_setting;
SET idgen.datacenter_id = 31;
SELECT worker, datacenter FROM snowflake_decode(snowflake_nextval('twitter'), 'twitter');
SELECT snowflake_nextval();
SET idgen.datacenter_id = 32;
SELECT snowflake_nextval('twitter');
RESET idgen.datacenter_id;
SELECT snowflake_nextval('mastodon');
SELECT snowflake_nextval('mastodon', 0) > 0 AS without_worker;
SELECT snowflake_nextval('default', -1);
SET idgen.worker_id = 2000;
SELECT snowflake_nextval();
\echo :LAST_ERROR_SQLSTATE

-- Unset, the worker is drawn, and is one that the layout can hold.
SET idgen.worker_id = -1;
SELECT source, snowflake_worker(snowflake_nextval()) = worker AS used, worker BETWEEN 129 AND 1020 AS clear_of_set_ones FROM idgen_worker();
SELECT bits, worker < 2 ^ bits AND (bits < 4 OR worker BETWEEN 2 ^ bits / 8 + 1 AND 2 ^ bits - 4) AS in_range
FROM unnest('{1, 2, 3, 4, 5, 13, 16, 24}'::int[]) AS bits,
	CAST(format('time=31,worker=%s,sequence=8,tick=1s,epoch=2025-01-01', bits) AS snowflake_layout) AS layout,
	snowflake_worker(snowflake_generate(layout), layout) AS worker;
SET idgen.coordinator = 'hub';
SELECT source FROM idgen_worker();
SET idgen.auto_worker = derived;
SELECT source FROM idgen_worker();
RESET idgen.coordinator;
SET idgen.auto_worker = leased;
SELECT source FROM idgen_worker();
RESET idgen.auto_worker;
SET idgen.auto_worker = off;
SET idgen.auto_worker = citus;
SET idgen.worker_id = 5;

SELECT snowflake_nextval(NULL);
SELECT snowflake_nextval('default', NULL);

BEGIN READ ONLY;
SELECT snowflake_nextval();
\echo :LAST_ERROR_SQLSTATE
ROLLBACK;
BEGIN READ ONLY;
SELECT snowflake_generate('default', 1);
ROLLBACK;

-- These messages hold the time of day.
\set VERBOSITY sqlstate
SELECT snowflake_nextval('time=30,worker=10,sequence=12,epoch=2020-01-01');
SELECT :'LAST_ERROR_MESSAGE' LIKE '%has expired%' AS expired;
SELECT snowflake_nextval('default,epoch=2200-01-01');
SELECT :'LAST_ERROR_MESSAGE' LIKE '%has not begun%' AS not_begun;
SELECT snowflake_lastval('default,epoch=2200-01-01');
\set VERBOSITY default

-- Each layout has its own last ID, and core's lastval() keeps its own.
CREATE TEMP SEQUENCE plain START 42;
SELECT nextval('plain');
ALTER SEQUENCE idgen_reservation RESTART; -- forces a renewal
SELECT snowflake_nextval() AS first, snowflake_nextval('tsid') AS second \gset
SELECT snowflake_lastval() = :first AS of_default, snowflake_lastval('tsid') = :second AS of_tsid, lastval();

-- A pooler's next client does not see the last one's IDs, even after a call that failed.
DISCARD PLANS;
SELECT snowflake_lastval() = :first AS kept;
DISCARD ALL;
SELECT snowflake_lastval('tsid');
SET idgen.worker_id = -1;
SET idgen.auto_worker = leased;
\set VERBOSITY sqlstate
SELECT snowflake_generate();
\set VERBOSITY default
SELECT snowflake_lastval();
RESET idgen.auto_worker;
SELECT snowflake_generate() = snowflake_lastval() AS known_again;
DISCARD SEQUENCES;
SELECT snowflake_lastval();
