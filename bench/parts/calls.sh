# shellcheck shell=bash
# Each generator and decoder beside its peers (about a minute).

part_calls() {
	sql -f bench/calls.sql
	sql --csv -c 'TABLE call_ratios' | awk -f bench/chart.awk >"$OUTPUT/calls-$MAJOR.svg"
}
