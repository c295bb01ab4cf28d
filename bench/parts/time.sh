# shellcheck shell=bash
# The last hour of 10 million rows, by the key's time, by a hand-written bound and
# by a created_at column (about 8 minutes). ROWS sets another size.

part_time() {
	sql --set rows="${ROWS:-10000000}" -f bench/time.sql
}
