# shellcheck shell=bash
# Several backends drawing at once, beside nextval (about a minute).

# calls_per_second CLIENTS CALL: the clients make 2 million calls between them.
calls_per_second() {
	pgbench --no-vacuum --client="$1" --jobs=2 --transactions=$((40 / $1)) --file=- \
		<<<"SELECT count($2) FROM (SELECT generate_series(1, 50000)) AS numbers" |
		awk '/^tps/ { print $3 * 50000 }'
	sql -c 'SELECT pg_sleep_for(clock_lead) FROM idgen_status' >/dev/null
}

part_backends() {
	local round clients call
	sql -c 'CREATE SEQUENCE contended; CREATE TABLE backend_runs (round int, clients int, call text, rate float8)'
	for round in $(seq 9); do
		for clients in 2 8; do
			for call in "nextval('contended')" 'snowflake_nextval()' 'flake_generate()' "sequencer_nextval('bench')"; do
				printf '%s\t%s\t%s\t%s\n' "$round" "$clients" "$call" "$(calls_per_second "$clients" "$call")"
			done
		done
	done >"$SANDBOX/backend_runs"
	sql -c 'COPY backend_runs FROM STDIN' <"$SANDBOX/backend_runs"

	sql --pset title='Several backends: median and range of 9 rounds' <<-'END'
		SELECT ours.call, clients, median_and_range(array_agg(ours.rate / theirs.rate)) AS times_as_fast_as_nextval
		FROM backend_runs AS ours JOIN backend_runs AS theirs USING (round, clients)
		WHERE theirs.call ~ '^nextval' AND ours.call <> theirs.call
		GROUP BY 1, 2 ORDER BY 1, 2
	END
}
