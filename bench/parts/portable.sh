# shellcheck shell=bash
# idgen_portable.sql beside 1.1's script and the Instagram-style function, and its
# tokens beside its IDs (about 4 minutes). PORTABLE_ROUNDS is the number of rounds.

# The script refuses a database that has the extension. Its results go to the
# database of the other parts, which has the statistics.
part_portable() {
	local round load generator
	sql -c 'CREATE DATABASE script' -c 'CREATE DATABASE script_1_1' -c 'CREATE DATABASE instagram_style'
	sql -d script -f idgen_portable.sql
	sql -d script_1_1 -f "$RELEASED/1.1/idgen_portable.sql"
	sql -d instagram_style -f bench/instagram_style.sql
	sql -c 'CREATE TABLE portable_runs (round int, load text, generator text, per_second float8)'
	for round in $(seq "${PORTABLE_ROUNDS:-9}"); do
		for load in 'calls in one query' 'prepared inserts' 'plain inserts' 'prepared inserts, 8 clients' 'inserts 2 ms apart'; do
			for generator in $(printf '%s\n' script_1_1 script instagram_style | if ((round % 2)); then cat; else tac; fi); do
				portable_run "$round" "$load" "$generator" "$generator" \
					"$([ "$generator" = instagram_style ] && echo instagram_style || echo snowflake_nextval)()"
			done
		done

		for generator in script_1_1 script; do
			portable_run "$round" 'prepared inserts, js53' "$generator" "$generator" "snowflake_nextval('js53')"
			portable_run "$round" 'prepared inserts, tsid' "$generator" "$generator" "snowflake_nextval('tsid')"
		done

		# Each depends on the row's number, or the planner would make it once.
		portable_run "$round" 'calls in one query' snowflake_to_token script "snowflake_to_token(n, 'order', sha256('key'))"
		portable_run "$round" 'calls in one query' snowflake_mask script "snowflake_mask(n, substr(sha256('key'), 17))"
		portable_run "$round" 'calls in one query' snowflake_from_token script \
			"snowflake_from_token(CASE WHEN n > 0 THEN snowflake_to_token(1, 'order', sha256('key')) END, 'order', sha256('key'))"
	done
	sql -f bench/portable.sql
}

# portable_run ROUND LOAD NAME DATABASE CALL: records the calls for each second that a client waited.
#
# Inserts do not wait for the disk, which would hide the generator. Those that are
# 2 ms apart each begin a new tick. The table has no key, since the
# Instagram-style function may repeat an ID.
portable_run() {
	local script='INSERT INTO target DEFAULT VALUES' calls=1 options=(--protocol=prepared) per_second
	case $2 in
		calls*)
			calls=10000
			script="SELECT count($5) FROM (SELECT generate_series(1, $calls)) AS numbers (n)"
			;;
		plain*) options=(--protocol=simple) ;;
		*clients) options+=(--client=8) ;;
		*apart) script+=$';\n\\sleep 2 ms' ;;
	esac
	[ $calls != 1 ] || sql -d "$4" -c 'SET client_min_messages = warning' -c 'DROP TABLE IF EXISTS target' \
		-c "CREATE TABLE target (id bigint DEFAULT $5)"

	# With -r, pgbench prints each statement's average milliseconds.
	per_second=$(PGOPTIONS='-c synchronous_commit=off' pgbench --no-vacuum --time=1 -r "${options[@]}" --file=- "$4" <<<"$script" |
		awk -v calls="$calls" '/INSERT|SELECT/ { print calls * 1000 / $1 }')
	sql -c "INSERT INTO portable_runs VALUES ($1, '$2', '$3', $per_second)"
}
