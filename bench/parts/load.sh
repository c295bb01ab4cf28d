# shellcheck shell=bash
# COPY and INSERT of a million rows (about two minutes). LOAD_ROWS sets another size.

part_load() {
	sql --set rows="${LOAD_ROWS:-1000000}" --set directory="$SANDBOX" -f bench/load.sql
}
