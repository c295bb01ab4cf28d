SET idgen.worker_id = 7;
\set VERBOSITY default

-- Blocks of any size, among single IDs: each is whole, and above all before it.
CREATE TABLE blocks AS
	SELECT n, size, CASE WHEN n % 3 = 0 THEN snowflake_nextval() ELSE snowflake_reserve(size) END AS first_id
	FROM generate_series(1, 600) AS n, LATERAL (SELECT CASE WHEN n % 3 = 0 THEN 1 ELSE 1 + n * 997 % 4096 END) AS sizes (size);
SELECT bool_and(first_id > previous_end) AS rising,
	bool_and(snowflake_worker(first_id + size - 1) = 7) AS one_worker,
	bool_and(snowflake_time(first_id + size - 1) = snowflake_time(first_id)) AS one_tick
FROM (SELECT *, lag(first_id + size - 1) OVER (ORDER BY n) AS previous_end FROM blocks) AS pairs;
DROP TABLE blocks;

SELECT snowflake_sequence(id), id = snowflake_lastval() AS is_lastval, snowflake_nextval() > id + 4095 AS next_is_beyond
FROM snowflake_reserve(4096) AS id;
SELECT snowflake_worker(snowflake_reserve(count => 50, layout => 'twitter'), 'twitter');

SELECT snowflake_reserve(4097);
SELECT snowflake_reserve(0);
SELECT snowflake_reserve(2147483647);
SELECT snowflake_reserve(10, 'js53');
\echo :LAST_ERROR_SQLSTATE
SELECT snowflake_reserve(NULL);
SELECT snowflake_reserve(1, NULL);
BEGIN READ ONLY;
SELECT snowflake_reserve(1);
ROLLBACK;
