-- A node: what asks the coordinator. src/cluster/libpq/call.c says as whom.

CREATE FUNCTION sequencer_nextval(name pg_catalog.text) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_sequencer_nextval' LANGUAGE c VOLATILE PARALLEL UNSAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION sequencer_nextval(pg_catalog.text) IS
	'the next ID from the range that the coordinator has granted this database';

CREATE FUNCTION idgen_claim_worker(
	node_name pg_catalog.text, layout snowflake_layout DEFAULT 'default', worker integer DEFAULT NULL) RETURNS integer
	AS 'MODULE_PATHNAME', 'idgen_claim_worker' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_claim_worker(pg_catalog.text, snowflake_layout, integer) IS
	'a worker ID that no other name holds, the same on every call; put it in idgen.worker_id';

CREATE FUNCTION sequencer_stock(
	OUT name pg_catalog.text, OUT next_id bigint, OUT remaining bigint, OUT prefetched bigint,
	OUT fetched_at pg_catalog.timestamptz) RETURNS SETOF pg_catalog.record
	AS 'MODULE_PATHNAME', 'idgen_sequencer_stock' LANGUAGE c VOLATILE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION sequencer_stock() IS 'internal: the rows of sequencer_status';

CREATE VIEW sequencer_status AS SELECT * FROM sequencer_stock();
COMMENT ON VIEW sequencer_status IS 'on a node, what is left of each range that this database holds';

CREATE FUNCTION idgen_poll_coordinator() RETURNS pg_catalog.json
	AS 'MODULE_PATHNAME', 'idgen_poll_coordinator' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION idgen_poll_coordinator() IS 'internal: what idgen_answer_poll says on the coordinator';
