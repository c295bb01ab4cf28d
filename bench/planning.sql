-- The report of bench/parts/planning.sh.

\pset title 'Planning time after LOAD, over that before: median of the connections'
SELECT name AS query, round(median(array_agg(before_ms)) * 1000, 1) AS microseconds,
	round(median(array_agg(after_ms / before_ms) FILTER (WHERE loaded)), 3) AS loaded,
	round(median(array_agg(after_ms / before_ms) FILTER (WHERE NOT loaded)), 3) AS nothing_loaded
FROM planning.runs JOIN planning.queries USING (position)
GROUP BY position, name ORDER BY position;

SET client_min_messages = warning;
DROP SCHEMA planning CASCADE;
