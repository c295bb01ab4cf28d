# shellcheck shell=bash
# Rates once there is no more time to borrow (10 seconds).

part_sustained() {
	sql -f bench/sustained.sql
}
