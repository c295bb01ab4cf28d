-- What the coordinator's worker registry and sequencers share.
--
-- Functions that write to their tables run as the extension's superuser. They have
-- SQL bodies, which are bound to OIDs right here. PL/pgSQL would look its tables
-- up by name on each call, and whoever owns the schema can rename that and put
-- objects of their own in its place.
--
-- They also set session_replication_role. A role that was granted ALL on the tables
-- can add a trigger, which would otherwise run as that superuser.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_refuse(condition text, message text, detail text, hint text) RETURNS void
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE USING ERRCODE = condition, MESSAGE = message, DETAIL = detail, HINT = hint;
END
$$;
COMMENT ON FUNCTION @extschema@.idgen_refuse(text, text, text, text) IS 'internal: RAISE, for SQL functions';

CREATE FUNCTION @extschema@.idgen_registry_name(name text) RETURNS text
	AS 'MODULE_PATHNAME', 'idgen_registry_name' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_registry_name(text) IS
	'internal: the name of a sequencer or node as it is stored';
