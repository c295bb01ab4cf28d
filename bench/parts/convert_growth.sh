# shellcheck shell=bash
# How the locked conversion slows down with ten times the tables, partitions or
# views, all without rows (about a minute). GROWTH is the smaller number.

# Prints the seconds that it took.
time_growth() {
	createdb growth
	sql -d growth -At -v shape="$1" -v n="$2" -c 'CREATE EXTENSION idgen' -f bench/convert_growth.sql
	dropdb growth
}

part_convert_growth() {
	local size=${GROWTH:-30} shape
	echo "Seconds to convert with $size and ${size}0 of each; a ratio of 10 is in proportion"
	for shape in tables partitions views schema; do
		echo "$shape $(time_growth "$shape" "$size") $(time_growth "$shape" "${size}0")"
	done | awk '{ printf "%-12s %8.2f %8.2f %6.1f\n", $1, $2, $3, $3 / $2 }'
}
