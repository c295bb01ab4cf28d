-- Reports the runs that bench/parts/portable.sh has recorded.

\pset title 'idgen_portable.sql against Instagram-style PL/pgSQL: median and range of 9 paired runs'
SELECT load,
	median_and_range(array_agg(ours.per_second / theirs.per_second)) AS times_as_fast,
	round(1e6 / median(array_agg(ours.per_second)), 1) AS ours_us,
	round(1e6 / median(array_agg(theirs.per_second)), 1) AS theirs_us
FROM portable_runs AS ours JOIN portable_runs AS theirs USING (round, load)
WHERE (ours.generator, theirs.generator) = ('snowflake_nextval', 'instagram_style')
GROUP BY load ORDER BY load;
