# shellcheck shell=bash
# idgen_portable.sql beside the Instagram-style function (about 2 minutes).

# The portable script refuses a database that has the extension. Its results go
# to the database of the other parts, which has the statistics.
part_portable() {
	local round load generator per_second
	sql -c 'CREATE DATABASE portable'
	sql -d portable -f idgen_portable.sql -f bench/instagram_style.sql
	sql -c 'CREATE TABLE portable_runs (round int, load text, generator text, per_second float8)'
	for round in 1 2 3 4 5 6 7 8 9; do
		for load in 'calls in one query' 'prepared inserts' 'plain inserts' 'prepared inserts, 8 clients' 'inserts 2 ms apart'; do
			for generator in $(printf '%s\n' snowflake_nextval instagram_style | if ((round % 2)); then cat; else tac; fi); do
				per_second=$(portable_speed "$load" "$generator")
				sql -c "INSERT INTO portable_runs VALUES ($round, '$load', '$generator', $per_second)"
			done
		done
	done
	sql -f bench/portable.sql
}

# portable_speed LOAD GENERATOR: IDs for each second that a client waited.
#
# Inserts do not wait for the disk, which would hide the generator. Those that are
# 2 ms apart each begin a new tick. The table has no key, since the
# Instagram-style function may repeat an ID.
portable_speed() {
	local script='INSERT INTO target DEFAULT VALUES' ids=1 options=(--protocol=prepared)
	case $1 in
		calls*)
			ids=100000
			script="SELECT count($2()) FROM (SELECT generate_series(1, $ids)) AS numbers"
			;;
		plain*) options=(--protocol=simple) ;;
		*clients) options+=(--client=8) ;;
		*apart) script+=$';\n\\sleep 2 ms' ;;
	esac
	sql -d portable -c 'SET client_min_messages = warning' -c 'DROP TABLE IF EXISTS target' \
		-c "CREATE TABLE target (id bigint DEFAULT $2())"

	# With -r, pgbench prints each statement's average milliseconds.
	PGOPTIONS='-c synchronous_commit=off' pgbench --no-vacuum --time=1 -r "${options[@]}" --file=- portable <<<"$script" |
		awk -v ids="$ids" '/INSERT|SELECT/ { print ids * 1000 / $1 }'
}
