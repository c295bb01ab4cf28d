# shellcheck shell=bash
# idgen_columns and idgen_check() over 10,000 tables.

part_catalog() {
	createdb catalog
	sql -d catalog -c 'CREATE EXTENSION idgen' -f bench/catalog.sql
	sql -c 'DROP DATABASE catalog'
}
