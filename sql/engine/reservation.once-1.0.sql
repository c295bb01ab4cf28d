-- The reservation; src/engine/reservation.c explains it.

CREATE SEQUENCE idgen_reservation AS bigint MINVALUE 0;

-- Whoever dumps the database reads the value, and its owner restores it.
SELECT pg_catalog.pg_extension_config_dump('@extschema@.idgen_reservation', '');
