-- Row types that the administrative functions pass to each other.

CREATE TYPE idgen_default AS (
	relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name,
	generator pg_catalog.text, layout snowflake_layout, worker integer, names_worker boolean, is_bare boolean,
	is_own boolean);
COMMENT ON TYPE idgen_default IS 'internal: a column that idgen fills';

CREATE TYPE idgen_finding AS (
	severity pg_catalog.text, subject pg_catalog.text, problem pg_catalog.text, hint pg_catalog.text);
COMMENT ON TYPE idgen_finding IS 'internal: a row of idgen_check()';
