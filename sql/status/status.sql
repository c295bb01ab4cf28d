-- Watching the generator.

CREATE FUNCTION idgen_status_row(
	OUT worker_id integer, OUT datacenter_id integer, OUT flake_worker pg_catalog.macaddr,
	OUT reserved_until pg_catalog.timestamptz, OUT clock_lead interval,
	OUT waits bigint, OUT clock_errors bigint, OUT last_clock_error_at pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_status_row() IS 'internal: the row behind the view idgen_status';

CREATE VIEW idgen_status AS SELECT * FROM idgen_status_row();
COMMENT ON VIEW idgen_status IS
	'this server''s worker, this database''s reservation, and trouble with the clock since the server started';

CREATE FUNCTION idgen_worker(
	layout snowflake_layout DEFAULT 'default',
	OUT worker integer, OUT source pg_catalog.text, OUT lease_until pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_worker(snowflake_layout) IS
	'the worker of this connection''s Snowflake IDs and where it comes from; NULL while there is none';
