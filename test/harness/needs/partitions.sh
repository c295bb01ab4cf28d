# shellcheck shell=bash
# What test/t/slow/partition_jobs.pl needs in the server that PG_CONFIG names.

server_major=$("$PG_CONFIG" --version | sed 's/[^0-9]*\([0-9]*\).*/\1/')
need "postgresql-$server_major-cron" test -e "$("$PG_CONFIG" --sharedir)/extension/pg_cron.control"
need "postgresql-$server_major-partman" test -e "$("$PG_CONFIG" --sharedir)/extension/pg_partman.control"
