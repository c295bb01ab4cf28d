-- A call of a polymorphic function goes to any overload that has the exact types, whoever created it.
DROP FUNCTION idgen_largest_value(pg_catalog.regclass, smallint, pg_catalog.anyelement);

-- These knew only Snowflake keys that have a default.
DROP FUNCTION idgen_check_partitions(idgen_default[]), idgen_partition_layout(pg_catalog.regclass);
