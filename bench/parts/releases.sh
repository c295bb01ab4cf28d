# shellcheck shell=bash
# Each generator, and a connection's first ID, beside the last release's (about
# a minute). It needs a clone with its history.

# shellcheck source=bench/parts/first.sh
. bench/parts/first.sh

# One server has both libraries: the database "released" runs the old script,
# with its functions pointed at the old library.
create_released_database() {
	local release
	release=$RELEASED/$(awk 'END { print $1 }' sql/update/releases)
	createdb released
	"$INSTALL_IDGEN" "$release"
	sql -d released -f bench/setup.sql
	sql -d released -c "UPDATE pg_proc SET probin = '$release/idgen' WHERE probin = '\$libdir/idgen'"
	"$INSTALL_IDGEN" .
}

# best_seconds DATABASE CALL: the fastest of five queries of 200,000 calls.
best_seconds() {
	sql -d "$1" --tuples-only --no-align --set call="$2" <<-'END'
		SELECT min(seconds_for(format('SELECT count(%s) FROM (SELECT generate_series(1, 200000)) AS numbers', :'call')))
		FROM generate_series(1, 5);
		SELECT pg_sleep_for(clock_lead) FROM idgen_status \g /dev/null
	END
}

part_releases() {
	local round call db databases options
	create_released_database
	sql -c 'CREATE TABLE release_runs (round int, call text, db text, seconds float8)'
	for round in $(seq 21); do
		databases=(released postgres)
		((round % 2)) || databases=(postgres released)
		for call in 'snowflake_nextval()' 'flake_generate()' "sequencer_nextval('bench')" 'uuid_v4()' 'uuid_v7()'; do
			for db in "${databases[@]}"; do
				printf '%s\t%s\t%s\t%s\n' "$round" "$call" "$db" "$(best_seconds "$db" "$call")"
			done
		done
		for db in "${databases[@]}"; do
			options='-c idgen.worker_id=-1 -c idgen.auto_worker=derived'
			[ "$db" = postgres ] || options=
			printf '%s\tdrawn worker, against a set one\t%s\t%s\n' "$round" "$db" "$(PGOPTIONS=$options best_seconds "$db" 'snowflake_nextval()')"
			printf '%s\tfirst ID\t%s\t%s\n' "$round" "$db" "$(first_call_ms "$db" 'snowflake_nextval()')"
		done
	done >"$SANDBOX/release_runs"
	sql -c 'COPY release_runs FROM STDIN' <"$SANDBOX/release_runs"

	sql --pset title='Against the last release: median and range of 21 pairs' <<-'END'
		SELECT call, median_and_range(array_agg(old.seconds / new.seconds)) AS times_as_fast
		FROM release_runs AS old JOIN release_runs AS new USING (round, call)
		WHERE old.db = 'released' AND new.db = 'postgres'
		GROUP BY call ORDER BY call
	END
}
