-- Backends that still have 1.1's library read the reservation as milliseconds,
-- so it stays in that unit until the server restarts.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_note_update() RETURNS void AS 'MODULE_PATHNAME' LANGUAGE c;
SELECT @extschema@.idgen_note_update();
DROP FUNCTION @extschema@.idgen_note_update();
