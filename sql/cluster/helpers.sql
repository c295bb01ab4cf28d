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

-- Tools such as Rails empty every table in the search path, and fail if they may not. Forgetting
-- what was granted would repeat IDs, so this puts the rows back. It runs as the caller.
CREATE FUNCTION @extschema@.idgen_keep_rows() RETURNS trigger
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	setting CONSTANT text := 'idgen_kept.' || TG_TABLE_NAME;
	kept text := '';
BEGIN
	IF TG_WHEN = 'AFTER' AND current_setting(setting) <> '' THEN
		EXECUTE format('INSERT INTO %s SELECT * FROM json_populate_recordset(NULL::%1$s, $1)', TG_RELID::regclass)
		USING current_setting(setting)::json;
	ELSIF TG_WHEN = 'BEFORE' AND pg_relation_size(TG_RELID) > 0 THEN
		IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable') THEN
			RAISE feature_not_supported USING
				MESSAGE = format('cannot truncate %s at this isolation level', TG_RELID::regclass),
				DETAIL = 'It must keep its rows, and this transaction may not see the latest.',
				HINT = 'Leave out idgen''s tables, or use READ COMMITTED.';
		END IF;
		EXECUTE format('SELECT coalesce(json_agg(kept)::text, '''') FROM %s AS kept', TG_RELID::regclass) INTO kept;
	END IF;
	PERFORM set_config(setting, kept, true);
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION @extschema@.idgen_keep_rows() IS 'internal: the triggers that carry a table''s rows across TRUNCATE';
