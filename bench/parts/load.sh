# shellcheck shell=bash
# COPY and INSERT of 1 and 10 million rows (about 20 minutes).

part_load() {
	sql --set directory="$SANDBOX" -f bench/load.sql
}
