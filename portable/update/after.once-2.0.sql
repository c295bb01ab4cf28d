-- Clearing up after 1.1's script, now that nothing calls this.

DROP FUNCTION @schema@.idgen_portable_prepare(@schema@.snowflake_layout, integer, integer, boolean);
