-- The metrics are for monitoring roles.

REVOKE ALL ON FUNCTION idgen_event_totals() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION idgen_event_totals() TO pg_monitor, pg_database_owner;
GRANT SELECT ON idgen_metrics TO pg_monitor, pg_database_owner;
