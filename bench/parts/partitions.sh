# shellcheck shell=bash
# How the partition functions slow down from 100 to 1,000 partitions, beside the
# same work in plain DDL (about two minutes). PARTITIONS sets the larger number.

part_partitions() {
	local large=${PARTITIONS:-1000} round shape size
	createdb partitions
	sql -d partitions -c 'CREATE EXTENSION idgen' -f bench/partitions.sql
	for round in 1 2 3; do
		for shape in Snowflake 'UUID, row security' 'Snowflake, referenced'; do
			for size in $((large / 10)) "$large"; do
				sql -d partitions -v round="$round" -v shape="$shape" -v size="$size" <<<"CALL measure(:round, :'shape', :size)"
			done
		done
	done

	echo "Median milliseconds for $((large / 10)) and $large partitions; a ratio of 10 is in proportion"
	sql -d partitions -c 'TABLE results'
	dropdb partitions
}
