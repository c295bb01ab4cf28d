-- What the partition functions know about a table.

-- key_type            The column's type, or the type under its domains.
-- kind                What it holds, as idgen_generator_kind() names it. NULL if that is unknown.
--                     uuid_v7 also stands for ULIDs.
-- layout              For kind snowflake.
-- starts_at, ends_at  The time that such IDs span.
CREATE TYPE idgen_partition_key AS (
	relation pg_catalog.regclass, column_name pg_catalog.name, key_type pg_catalog.regtype,
	kind pg_catalog.text, layout snowflake_layout, starts_at pg_catalog.timestamptz, ends_at pg_catalog.timestamptz);
COMMENT ON TYPE idgen_partition_key IS 'internal: the key of a table that is partitioned by range of ID';
