-- snowflake_backfill(): IDs for old rows.
SET timezone = 'UTC';
SET datestyle = 'ISO';
\pset format unaligned

-- Discord's documentation gives 175928847299117063 as ID number 7 of this time. Less
-- its 1 in the datacenter field, which is 2^17, that is 175928847298985991.
SELECT max(id) FROM (
	SELECT snowflake_backfill('2016-04-30 11:18:25.796', 0, 'discord') OVER () AS id FROM generate_series(0, 7)) AS ids;

-- A full tick spills into the next, and later rows get back to their own time.
CREATE TEMP TABLE legacy (n serial, created_at timestamptz);
INSERT INTO legacy (created_at) SELECT '2025-03-01 12:00' FROM generate_series(1, 10000);
INSERT INTO legacy (created_at) VALUES ('2025-03-01 12:00:00.0015'), ('2025-03-01 12:00:00.003'), ('2025-03-02');
SELECT snowflake_time(id), snowflake_worker(id), min(snowflake_sequence(id)), max(snowflake_sequence(id)), count(*)
FROM (SELECT snowflake_backfill(created_at, 900) OVER (ORDER BY created_at, n) AS id FROM legacy) AS ids
GROUP BY 1, 2 ORDER BY 1;

-- In every layout the IDs rise, and none is earlier than its row.
SELECT layout::text, bool_and(id > previous) AS rising,
	bool_and(id >= snowflake_min(created_at, layout)) AS not_early, count(DISTINCT id)
FROM unnest('{default, js53, sonyflake, mastodon, instagram}'::snowflake_layout[]) AS layout, LATERAL (
	SELECT *, lag(id) OVER (ORDER BY n) AS previous
	FROM (SELECT *, snowflake_backfill(created_at, 0, layout) OVER (ORDER BY created_at, n) AS id FROM legacy) AS ids) AS pairs
GROUP BY 1 ORDER BY 1;

-- Each window partition starts afresh, and may have its own worker.
SELECT snowflake_decode(snowflake_backfill(worker => n % 2, generated_at => created_at) OVER (PARTITION BY n % 2 ORDER BY n))
FROM legacy WHERE n <= 4 ORDER BY n;

SELECT snowflake_backfill(created_at, 1) OVER (ORDER BY created_at DESC) FROM legacy;
\echo :LAST_ERROR_SQLSTATE
SELECT snowflake_backfill(created_at, n) OVER (ORDER BY n) FROM legacy;
SELECT snowflake_backfill('2025-03-01', 1, layout) OVER () FROM unnest('{default, js53}'::snowflake_layout[]) AS layout;
SELECT snowflake_backfill(NULL, 1) OVER ();
SELECT snowflake_backfill('2025-03-01', NULL) OVER ();
SELECT snowflake_backfill('2025-03-01', 1, NULL) OVER ();
SELECT snowflake_backfill('2025-03-01', 1024) OVER ();
SELECT snowflake_backfill('2020-03-01', 1) OVER ();
SELECT snowflake_time(snowflake_backfill('2020-03-01', 1, layout) OVER (), layout) AS with_the_hint
FROM CAST('default,epoch=2020-01-01' AS snowflake_layout) AS layout;
SELECT snowflake_backfill('2001-03-01', 1, 'default,epoch=2019-01-01') OVER ();
SELECT snowflake_backfill('-infinity', 1) OVER ();
SELECT snowflake_backfill('infinity', 1) OVER ();
SELECT snowflake_backfill(ends_at - interval '1 ms', 1) OVER () FROM snowflake_describe('default'), generate_series(0, 4096);
