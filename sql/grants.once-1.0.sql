-- Who may use what. Functions not named here are open to every role.
--
-- An update must not run these again: PostgreSQL would record the grants that
-- users have added since as the extension's own, and pg_dump would leave them out.

GRANT SELECT ON SEQUENCE idgen_reservation TO PUBLIC;
GRANT UPDATE ON SEQUENCE idgen_reservation TO pg_database_owner;
GRANT SELECT ON snowflake_layouts TO PUBLIC;
GRANT SELECT ON idgen_status TO PUBLIC;

REVOKE ALL ON FUNCTION idgen_advance(pg_catalog.timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION idgen_advance(pg_catalog.timestamptz) TO pg_database_owner WITH GRANT OPTION;

REVOKE ALL ON FUNCTION idgen_reset(boolean) FROM PUBLIC;
GRANT SELECT ON idgen_worker_claims, idgen_workers TO PUBLIC;
GRANT INSERT ON idgen_worker_claims TO pg_database_owner;

REVOKE ALL ON FUNCTION idgen_lock_workers(),
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text)
	TO pg_database_owner WITH GRANT OPTION;

GRANT SELECT ON idgen_sequencers, sequencer_ranges TO PUBLIC;
GRANT INSERT ON idgen_sequencers, sequencer_ranges TO pg_database_owner;
GRANT DELETE ON sequencer_ranges TO pg_database_owner;

REVOKE ALL ON FUNCTION sequencer_lock(pg_catalog.text),
	sequencer_create(pg_catalog.text, bigint, bigint, bigint), sequencer_drop(pg_catalog.text),
	sequencer_advance(pg_catalog.text, bigint), sequencer_grant(pg_catalog.text, integer, pg_catalog.text, bigint)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	sequencer_create(pg_catalog.text, bigint, bigint, bigint), sequencer_drop(pg_catalog.text),
	sequencer_advance(pg_catalog.text, bigint), sequencer_grant(pg_catalog.text, integer, pg_catalog.text, bigint)
	TO pg_database_owner WITH GRANT OPTION;

REVOKE ALL ON FUNCTION
	sequencer_nextval(pg_catalog.text), idgen_claim_worker(pg_catalog.text, snowflake_layout, integer)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	sequencer_nextval(pg_catalog.text), idgen_claim_worker(pg_catalog.text, snowflake_layout, integer)
	TO pg_database_owner WITH GRANT OPTION;

GRANT SELECT ON sequencer_status TO PUBLIC;
GRANT SELECT ON idgen_columns TO PUBLIC;
