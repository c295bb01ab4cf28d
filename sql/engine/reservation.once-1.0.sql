-- The reservation; src/engine/reservation.c explains it.

CREATE SEQUENCE idgen_reservation AS bigint MINVALUE 0;
COMMENT ON SEQUENCE idgen_reservation IS
	'Unix milliseconds that no Snowflake or Flake ID of this database has reached; kept by idgen';

-- Whoever dumps the database reads the value, and its owner restores it.
SELECT pg_catalog.pg_extension_config_dump('@extschema@.idgen_reservation', '');
