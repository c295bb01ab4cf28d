-- Watching the generator, and moving it by hand.

CREATE FUNCTION idgen_status_row(
	OUT worker_id integer, OUT datacenter_id integer, OUT flake_worker pg_catalog.macaddr,
	OUT reserved_until pg_catalog.timestamptz, OUT clock_lead interval,
	OUT waits bigint, OUT clock_errors bigint, OUT last_clock_error_at pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_status_row() IS 'internal: the row behind the view idgen_status';

CREATE VIEW idgen_status AS SELECT * FROM idgen_status_row();
COMMENT ON VIEW idgen_status IS
	'this server''s worker, this database''s reservation, and trouble with the clock since the server started';
GRANT SELECT ON idgen_status TO PUBLIC;

CREATE FUNCTION idgen_rejected_setting() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_rejected_setting() IS
	'internal: the error that a rejected setting gives generators in this connection, or NULL';

CREATE FUNCTION idgen_advance(generated_at pg_catalog.timestamptz) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_advance(pg_catalog.timestamptz) IS
	'makes later Snowflake and Flake IDs newer than that time, which may lie up to idgen.max_lead ahead';
REVOKE ALL ON FUNCTION idgen_advance(pg_catalog.timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION idgen_advance(pg_catalog.timestamptz) TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION idgen_reset(
	dry_run boolean DEFAULT true,
	OUT repeat_since pg_catalog.timestamptz, OUT repeat_until pg_catalog.timestamptz)
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_reset(boolean) IS
	'takes the generator back to the clock after that was wrongly far ahead, and returns the span whose IDs may repeat';
REVOKE ALL ON FUNCTION idgen_reset(boolean) FROM PUBLIC;

