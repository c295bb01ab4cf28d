# shellcheck shell=bash
# Both conversions of a table of 10 million rows with a child of as many, while
# pgbench writes to them (about 10 minutes). CONVERT_ROWS sets another size. The
# online one also runs on a tenth of the rows. Its memory is that of building an
# index or validating a foreign key, which maintenance_work_mem limits.

# Prints the database's size and the converting backend's private memory, in
# bytes, until the given file exists. Only Linux tells the memory.
sample_conversion() {
	local size pid
	until [ -e "$1" ]; do
		IFS='|' read -r size pid < <(sql -d convert --tuples-only --no-align -c "
			SELECT pg_database_size('convert'), max(pid) FROM pg_stat_activity WHERE application_name = 'converter'")
		echo "$size $(awk '/^RssAnon/ { print $2 * 1024 }' "/proc/$pid/status" 2>/dev/null)"
		sleep 0.25
	done
}

# measure_conversion NAME ROWS LINE
measure_conversion() {
	local dir=$SANDBOX/convert load sampler started seconds
	mkdir "$dir"
	createdb convert
	sql -d convert --set rows="$2" -f bench/convert_setup.sql

	# At a fixed rate, pgbench's log has each transaction's latency and how late it started.
	pgbench --no-vacuum --client 4 --rate 200 --time 86400 --define rows="$2" --file bench/convert_load.sql \
		--log --log-prefix "$dir/load" convert >"$dir/pgbench" 2>&1 &
	load=$!
	sample_conversion "$dir/done" >"$dir/samples" &
	sampler=$!
	sleep 3

	started=$SECONDS
	PGAPPNAME=converter sql -d convert >/dev/null <<<"SET client_min_messages = warning; $3"
	seconds=$((SECONDS - started))

	sleep 3
	touch "$dir/done"
	wait "$sampler"
	# An alarm is how pgbench learns that its time is up, so it ends in order and writes its log.
	kill -ALRM "$load"
	wait "$load"

	awk -v name="$1" -v rows="$2" -v seconds="$seconds" '
		FILENAME ~ /samples$/ {
			if (FNR == 1) before = $1
			if ($1 > size) size = $1
			if ($2 > memory) memory = $2
			next
		}
		$3 !~ /^[0-9]+$/ { failed++; next }
		$3 - $7 > wait { wait = $3 - $7 }
		END {
			printf "%-26s %9d %8d %10.0f %11.0f %11.0f %14.0f %7d\n",
				name, rows, seconds, before / 2^20, (size - before) / 2^20, memory / 2^20, wait / 1000, failed
		}' "$dir/samples" "$dir"/load.*
	dropdb convert
	rm -r "$dir"
}

part_convert() {
	local rows=${CONVERT_ROWS:-10000000}
	local online="SELECT statement FROM snowflake_convert_online('users', 'id') ORDER BY step \\gexec"

	printf '%-26s %9s %8s %10s %11s %11s %14s %7s\n' conversion rows seconds 'before, MB' 'extra, MB' 'memory, MB' 'longest, ms' failed
	measure_conversion snowflake_convert_online $((rows / 10)) "$online"
	measure_conversion snowflake_convert_online "$rows" "$online"
	measure_conversion snowflake_convert "$rows" "SELECT * FROM snowflake_convert('users', 'id', dry_run => false)"
}
