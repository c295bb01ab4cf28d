# shellcheck shell=bash
# Public IDs and the text generators beside their peers (about a minute).

part_formats() {
	sql -f bench/formats.sql
}
