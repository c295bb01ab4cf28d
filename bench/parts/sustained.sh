# shellcheck shell=bash
# Rates once there is no more time to borrow (20 seconds).

part_sustained() {
	sql -f bench/sustained.sql
}
