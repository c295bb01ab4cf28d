CREATE TYPE idgen_widen_progress AS (
	finished boolean,
	columns idgen_convert_column[], tables pg_catalog.regclass[],
	began pg_catalog.xid, page bigint, backlog bigint, setbacks integer, reported_at pg_catalog.timestamptz);
COMMENT ON TYPE idgen_widen_progress IS
	'internal: what a step of an online conversion remembers from one transaction to the next; "tables" are those still to do';
