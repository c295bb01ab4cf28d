# shellcheck shell=bash
# What the loaded library adds to planning a query that uses no decoder (about a minute).

# A library cannot be unloaded, so each connection measures before and after LOAD.
# Every other one loads nothing, and shows what mere repetition changes.
part_planning() {
	local round
	sql -f bench/planning_setup.sql
	for round in $(seq 60); do
		sql -c "CALL planning.measure($round, $((round % 2)) = 1)"
	done
	sql -f bench/planning.sql
}
