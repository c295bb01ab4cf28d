-- Reports the runs that bench/parts/portable.sh has recorded.

\pset title 'idgen_portable.sql against 1.1''s script and Instagram-style PL/pgSQL: median and range of paired runs'
SELECT theirs.generator AS against, load,
	median_and_range(array_agg(ours.per_second / theirs.per_second)) AS times_as_fast,
	round(1e6 / median(array_agg(ours.per_second)), 1) AS ours_us,
	round(1e6 / median(array_agg(theirs.per_second)), 1) AS theirs_us
FROM portable_runs AS ours JOIN portable_runs AS theirs USING (round, load)
WHERE ours.generator = 'script' AND theirs.generator IN ('script_1_1', 'instagram_style')
GROUP BY against, load ORDER BY against, load;

\pset title 'The script''s public IDs against its generator, with a constant key'
SELECT public_id.generator AS function,
	median_and_range(array_agg(id.per_second / public_id.per_second)) AS times_as_long,
	round(1e6 / median(array_agg(public_id.per_second)), 1) AS us
FROM portable_runs AS id JOIN portable_runs AS public_id USING (round, load)
WHERE id.generator = 'script' AND public_id.generator LIKE 'snowflake%'
GROUP BY function ORDER BY function;
