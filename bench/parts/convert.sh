# shellcheck shell=bash
# Both conversions of a table of 10 million rows with a child of as many, while
# pgbench writes to them (about 5 minutes). CONVERT_ROWS sets another size. The
# online one also runs on a tenth of the rows. Its memory is that of building an
# index, which maintenance_work_mem limits.
#
# Then the online one with CONVERT_OBJECTS (200) referring tables, partitions or
# views, and with a tenth as many; "keys" converts a schema of that many tables,
# each with a serial key and two foreign keys. "rewrites" is the most that one
# table had.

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

# measure_conversion NAME ROWS LINE [MORE_SETUP]
measure_conversion() {
	local dir=$SANDBOX/convert load sampler started ended rewrites kinds=3
	# A change of key visits each referring table, so that load would grow with them.
	[ -z "${4:-}" ] || kinds=2
	mkdir "$dir"
	createdb convert
	sql -d convert --set rows="$2" -f bench/convert_setup.sql
	sql -d convert <<<"${4:-}"

	# At a fixed rate, pgbench's log has each transaction's latency and how late it started.
	pgbench --no-vacuum --client 4 --rate 200 --time 86400 --define rows="$2" --define kinds="$kinds" \
		--file bench/convert_load.sql --log --log-prefix "$dir/load" convert >"$dir/pgbench" 2>&1 &
	load=$!
	sample_conversion "$dir/done" >"$dir/samples" &
	sampler=$!
	sleep 1

	started=$EPOCHREALTIME
	PGAPPNAME=converter sql -d convert >/dev/null <<<"SET client_min_messages = warning; $3"
	ended=$EPOCHREALTIME

	sleep 1
	touch "$dir/done"
	wait "$sampler"
	# An alarm is how pgbench learns that its time is up, so it ends in order and writes its log.
	kill -ALRM "$load"
	wait "$load"
	rewrites=$(sql -d convert --tuples-only --no-align -c 'SELECT count(*) FROM bench.rewrites GROUP BY relation ORDER BY 1 DESC LIMIT 1')

	awk -v name="$1" -v rows="$2" -v started="$started" -v ended="$ended" -v rewrites="$rewrites" '
		FILENAME ~ /samples$/ {
			if (FNR == 1) before = $1
			if ($1 > size) size = $1
			if ($2 > memory) memory = $2
			next
		}
		$3 !~ /^[0-9]+$/ { failed++; next }
		$3 - $7 > wait { wait = $3 - $7 }
		END {
			printf "%-26s %9d %8.2f %10.0f %11.0f %11.0f %14.0f %7d %9d\n",
				name, rows, ended - started, before / 2^20, (size - before) / 2^20, memory / 2^20, wait / 1000, failed, rewrites
		}' "$dir/samples" "$dir"/load.*
	dropdb convert
	rm -r "$dir"
}

# conversion_objects KIND COUNT prints the SQL that makes them.
conversion_objects() {
	local statement
	case $1 in
		tables) statement='CREATE TABLE t%s (user_id integer REFERENCES users)' ;;
		partitions)
			echo 'CREATE TABLE notes (user_id integer REFERENCES users, n integer) PARTITION BY LIST (n);'
			statement="CREATE TABLE t%s PARTITION OF notes FOR VALUES IN (%1\$s)"
			;;
		keys) statement="CREATE TABLE t%s (id serial PRIMARY KEY, user_id integer REFERENCES users, parent_id integer REFERENCES t%1\$s)" ;;
		views) statement='CREATE VIEW v%s AS SELECT id, name FROM users' ;;
	esac
	echo "SELECT format('$statement', n) FROM generate_series(1, $2) AS n \\gexec"
}

part_convert() {
	local rows=${CONVERT_ROWS:-10000000} objects=${CONVERT_OBJECTS:-200} table=$SANDBOX/conversions kind count
	local online="SELECT statement FROM snowflake_convert_online('users', 'id') ORDER BY step \\gexec"

	printf '%-26s %9s %8s %10s %11s %11s %14s %7s %9s\n' conversion rows seconds 'before, MB' 'extra, MB' 'memory, MB' 'longest, ms' failed rewrites
	{
		measure_conversion snowflake_convert_online $((rows / 10)) "$online"
		measure_conversion snowflake_convert_online "$rows" "$online"
		measure_conversion snowflake_convert "$rows" "SELECT * FROM snowflake_convert('users', 'id', dry_run => false)"
		for kind in tables partitions views keys; do
			[ $kind != keys ] || online="SELECT statement FROM snowflake_convert_schema('public') ORDER BY step \\gexec"
			for count in $((objects / 10)) "$objects"; do
				measure_conversion "online,${count}_$kind" 1000 "$online" "$(conversion_objects $kind "$count")"
			done
		done
	} | tee "$table"

	awk 'NR == 3 { printf "\nonline against locked: %.2f\n", last / $3 }
		NR > 3 && NR % 2 { sub(/.*_/, "", $1); printf "ten times the %s: %.1f times as long\n", $1, $3 / last }
		{ last = $3 }' "$table"
}
