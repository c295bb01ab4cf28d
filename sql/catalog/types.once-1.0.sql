-- Row types that the administrative functions pass to each other.

-- layout, worker  The generator's arguments. Each is NULL unless it is a constant.
-- names_worker    The call passes a worker, constant or computed, so idgen.worker_id does not apply.
-- is_bare         Nothing but casts surrounds the call, so the column holds the ID itself.
-- is_own          The default is the column's or its domain's. False for a partition that has
--                 none, and is filled through the default of the table above it.
CREATE TYPE idgen_default AS (
	relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name,
	generator pg_catalog.text, layout snowflake_layout, worker integer, names_worker boolean, is_bare boolean,
	is_own boolean);
COMMENT ON TYPE idgen_default IS 'internal: a column that idgen fills';

CREATE TYPE idgen_finding AS (
	severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text);
COMMENT ON TYPE idgen_finding IS 'internal: a row of idgen_check()';
