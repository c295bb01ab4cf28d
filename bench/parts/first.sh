# shellcheck shell=bash
# A connection's first ID beside its first nextval, also on a server that preloads
# idgen (about 30 seconds).

# first_call_ms DATABASE CALL: the median over 21 new connections. The pause keeps
# the previous backend's exit, which takes longer than the call, out of the time.
first_call_ms() {
	for _ in $(seq 21); do
		printf '%s\n' '\connect' '\! sleep 0.005' "SELECT $2;"
	done | sql -d "$1" -c '\timing on' -f - | awk '/^Time/ { print $2 }' | sort -n | sed -n 11p
}

part_first() {
	local round call
	sql -c 'CREATE SEQUENCE first_call; CREATE TABLE first_runs (round int, call text, ms float8)'
	start_server preloading 5433 "idgen.worker_id = 1" "shared_preload_libraries = idgen"
	sql -d port=5433 -c 'CREATE EXTENSION idgen'
	for round in $(seq 21); do
		for call in "nextval('first_call')" 'snowflake_nextval()' 'flake_generate()' 'uuid_v7()'; do
			printf '%s\t%s\t%s\n' "$round" "$call" "$(first_call_ms postgres "$call")"
		done
		printf '%s\t%s\t%s\n' "$round" 'snowflake_nextval(), preloaded' "$(first_call_ms port=5433 'snowflake_nextval()')"
	done | sql -c 'COPY first_runs FROM STDIN'

	sql --pset title='First call of a connection: median of 21 rounds' <<-'END'
		SELECT ours.call, round(median(array_agg(ours.ms)), 2) AS ms,
			median_and_range(array_agg(ours.ms / theirs.ms)) AS times_nextval
		FROM first_runs AS ours JOIN first_runs AS theirs ON theirs.round = ours.round AND theirs.call ~ '^nextval'
		GROUP BY ours.call ORDER BY ms
	END
}
