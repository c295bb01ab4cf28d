-- COPY and INSERT into a table with a primary key, for each kind of key. Each
-- round loads every kind once, and ratios are taken within a round.

CREATE TABLE load_runs (rows int, command text, round int, key text, seconds float8, index_bytes int8, wal_bytes int8);

CREATE PROCEDURE load_once(rows int, command text, round int, key text, file text) LANGUAGE plpgsql AS $$
DECLARE
	started pg_lsn := pg_current_wal_insert_lsn();
	seconds float8 := seconds_for(CASE command
		WHEN 'COPY' THEN format('COPY target (n) FROM %L', file)
		ELSE format('INSERT INTO target (n) SELECT generate_series(1, %s)', rows) END);
BEGIN
	INSERT INTO load_runs VALUES
		(rows, command, round, key, seconds, pg_indexes_size('target'), pg_current_wal_insert_lsn() - started);
END
$$;

CREATE VIEW sizes (rows, rounds, file) AS
	VALUES (:rows, 5, :'directory' || '/rows');
SELECT format('COPY (SELECT generate_series(1, %s)) TO %L', rows, file) FROM sizes \gexec

SELECT format('CALL recreate_target(%L)', name), 'CHECKPOINT',
	format('CALL load_once(%s, %L, %s, %L, %L)', rows, command, round, name, file)
FROM sizes, unnest(ARRAY['COPY', 'INSERT']) AS command, generate_series(1, rounds) AS round, keys
ORDER BY rows, command, round, position * (-1) ^ round \gexec

\pset title 'Bulk loads: median and range of the rounds'
SELECT rows, command, run.key,
	round(median(array_agg(rows / run.seconds)), -3) AS rows_per_second,
	median_and_range(array_agg(serial.seconds / run.seconds)) AS speed_against_bigserial,
	round(median(array_agg(run.index_bytes)) / 2 ^ 20) AS index_mb,
	round(median(array_agg(run.wal_bytes)) / 2 ^ 20) AS wal_mb
FROM load_runs AS run
	JOIN load_runs AS serial USING (rows, command, round)
	JOIN keys ON keys.name = run.key
WHERE serial.key = 'bigserial'
GROUP BY rows, command, run.key, position ORDER BY rows, command, position;
