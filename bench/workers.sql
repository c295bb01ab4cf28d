-- Snowflake IDs of an automatic worker beside those of a set one: whole queries
-- of 200,000 calls, in rounds whose order rotates.

SET bench.rounds = :rounds;
CREATE TABLE worker_runs (round int, mode text, seconds float8);
DO $$
DECLARE
	modes text[] := '{set, derived, leased}';
	mode text;
BEGIN
	-- Round 0 warms up.
	FOR round IN 0..current_setting('bench.rounds')::int LOOP
		FOREACH mode IN ARRAY modes LOOP
			PERFORM set_config('idgen.worker_id', CASE mode WHEN 'set' THEN '1' ELSE '-1' END, false),
				set_config('idgen.coordinator', CASE mode WHEN 'leased' THEN 'itself' ELSE '' END, false);
			PERFORM snowflake_nextval();
			INSERT INTO worker_runs
			VALUES (round, mode, seconds_for('SELECT count(snowflake_nextval()) FROM (SELECT generate_series(1, 200000)) AS numbers'));
		END LOOP;
		modes := modes[2:] || modes[1];
		COMMIT;
		PERFORM pg_sleep_for(clock_lead) FROM idgen_status;
	END LOOP;
END
$$;

\pset title 'Cost against a set worker'
SELECT mode, round(median(ratios), 3) AS median,
	round(percentile(ratios, 0.25), 3) AS lower_quartile, round(percentile(ratios, 0.75), 3) AS upper_quartile
FROM (
	SELECT automatic.mode, array_agg(automatic.seconds / by_hand.seconds) AS ratios
	FROM worker_runs AS automatic JOIN worker_runs AS by_hand USING (round)
	WHERE round > 0 AND by_hand.mode = 'set' AND automatic.mode <> 'set'
	GROUP BY automatic.mode) AS runs
ORDER BY mode;
