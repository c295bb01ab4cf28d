# shellcheck shell=bash
# Queries by time on 10 million rows, by the key's time and by an indexed created_at
# (about 15 minutes). ROWS sets another size, and KINDS a pattern for the kinds of key.

part_time() {
	sql --set rows="${ROWS:-10000000}" --set kinds="${KINDS:-.}" -f bench/time.sql
}
