-- Reports the pgbench runs that bench/run has recorded.

\pset title 'Single-row inserts: median and range of 5 rounds'
SELECT clients, run.key,
	round(median(array_agg(run.tps)), -1) AS per_second,
	median_and_range(array_agg(run.tps / serial.tps)) AS speed_against_bigserial,
	round(median(array_agg(run.p99_ms)), 2) AS p99_ms
FROM client_runs AS run
	JOIN client_runs AS serial USING (round, clients)
	JOIN keys ON keys.name = run.key
WHERE serial.key = 'bigserial'
GROUP BY clients, run.key, position ORDER BY clients, position;
