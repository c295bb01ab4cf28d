-- What the planner and DDL make of the Snowflake functions.
CREATE TEMP TABLE events (
	id bigint PRIMARY KEY DEFAULT snowflake_nextval(),
	made_at timestamptz GENERATED ALWAYS AS (snowflake_time(id)) STORED
) PARTITION BY RANGE (id);
CREATE TEMP TABLE events_old PARTITION OF events
	FOR VALUES FROM (MINVALUE) TO (snowflake_min('2025-01-01 UTC', 'default'));
CREATE TEMP TABLE events_new PARTITION OF events
	FOR VALUES FROM (snowflake_min('2025-01-01 UTC', 'default')) TO (MAXVALUE);
CREATE INDEX ON events (snowflake_worker(id));

INSERT INTO events VALUES (7778251575992320), (DEFAULT);
SELECT tableoid::regclass, made_at = snowflake_time(id) AS stored FROM events ORDER BY id;

SET enable_seqscan = off;
SET enable_bitmapscan = off;
EXPLAIN (COSTS OFF)
SELECT * FROM events WHERE snowflake_in_range(id, now() - interval '1 hour', now(), 'default');
EXPLAIN (COSTS OFF) SELECT * FROM events_old WHERE snowflake_worker(id) = 658;

-- The range includes its start and not its end.
SELECT snowflake_in_range(7778251575992320, '2024-10-22 03:07:59.688 UTC', 'infinity', 'default') AS at_start,
	snowflake_in_range(7778251575992320, '-infinity', '2024-10-22 03:07:59.688 UTC', 'default') AS at_end;

SELECT provolatile, proisstrict, proparallel, string_agg(DISTINCT proname::text, ' ') AS functions
FROM pg_proc
WHERE proname ~ '^snowflake_(nextval|generate|decode|time|worker|sequence|datacenter|make|min|max|in_range|describe)$'
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;
