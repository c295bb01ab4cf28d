# shellcheck shell=bash
# idgen_columns and idgen_check() over 10,000 tables, and how the check and the
# partition functions slow down from 200 to 2,000 tables (about three minutes).

# Each time is from a new connection, and the two databases take turns.
time_catalog_jobs() {
	local statistics=$1 round job size
	for round in 1 2 3; do
		sql -d catalog_200 -At -c 'SELECT name FROM jobs' | while read -r job; do
			printf '%s\t%s\t%s' "$statistics" "$job" "$round"
			for size in 200 2000; do
				printf '\t%s' "$(sql -d "catalog_$size" -At -v job="$job" <<<"SELECT timed(:'job')")"
			done
			echo
		done
	done | sql -c 'COPY catalog_runs FROM STDIN'
}

# A migration leaves the catalogs' statistics far off, so both states are measured.
catalog_growth() {
	local size
	sql -c 'CREATE TABLE catalog_runs (statistics text, job text, round integer, small float8, large float8)'
	for size in 200 2000; do
		createdb "catalog_$size"
		sql -d "catalog_$size" -v tables="$size" -c 'CREATE EXTENSION idgen' -f bench/catalog_growth.sql
	done
	time_catalog_jobs stale
	for size in 200 2000; do
		sql -d "catalog_$size" -c 'ANALYZE pg_class, pg_attribute, pg_attrdef, pg_inherits, pg_constraint, pg_depend,
			pg_type, pg_partitioned_table, pg_sequence'
	done
	time_catalog_jobs fresh

	echo 'Median seconds for 200 and 2,000 tables of each shape; a ratio of 10 is in proportion'
	sql -c 'SELECT job, statistics,
			round(percentile_cont(0.5) WITHIN GROUP (ORDER BY small)::numeric, 3) AS "200",
			round(percentile_cont(0.5) WITHIN GROUP (ORDER BY large)::numeric, 3) AS "2,000",
			round(percentile_cont(0.5) WITHIN GROUP (ORDER BY large / small)::numeric, 1) AS ratio
		FROM catalog_runs GROUP BY 1, 2 ORDER BY 1, 2' \
		-c 'DROP DATABASE catalog_200' -c 'DROP DATABASE catalog_2000'
}

part_catalog() {
	createdb catalog
	sql -d catalog -c 'CREATE EXTENSION idgen' -f bench/catalog.sql
	sql -c 'DROP DATABASE catalog'
	catalog_growth
}
