-- Setting this database's worker and datacenter, and seeing them.

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_configure(worker_id integer DEFAULT NULL, datacenter_id integer DEFAULT NULL)
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	definition CONSTANT text := 'CREATE OR REPLACE FUNCTION %s RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE RETURN %s';
BEGIN
	IF worker_id < -1 OR datacenter_id < 0 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = 'a worker or datacenter ID cannot be negative', HINT = 'Use a number of 0 or more, or worker -1 to have it drawn.';
	END IF;
	IF worker_id IS NOT NULL THEN
		EXECUTE format(definition, '@schema@.idgen_portable_worker_id()', coalesce(nullif(worker_id, -1)::text, 'NULL::integer'));
	END IF;
	IF datacenter_id IS NOT NULL THEN
		EXECUTE format(definition, '@schema@.idgen_portable_datacenter_id()', datacenter_id);
	END IF;
	CALL @schema@.idgen_portable_replan();
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_configure IS
	'sets this database''s worker or datacenter; one that is left out stays as it is';

CREATE OR REPLACE VIEW @schema@.idgen_status AS
	SELECT @schema@.idgen_portable_worker_id() AS worker_id, @schema@.idgen_portable_datacenter_id() AS datacenter_id,
		greatest(@schema@.idgen_portable_time(max(tick * tick_ms)) - clock_timestamp(), '0') AS clock_lead
	FROM @schema@.idgen_portable_ticks;
COMMENT ON VIEW @schema@.idgen_status IS 'this database''s worker and datacenter, and how far its newest ID leads the clock';

CREATE OR REPLACE FUNCTION @schema@.idgen_worker(
	layout @schema@.snowflake_layout DEFAULT 'default', OUT worker integer, OUT source text, OUT lease_until timestamptz)
	LANGUAGE plpgsql VOLATILE STRICT PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	worker := @schema@.idgen_portable_worker_id();
	source := CASE WHEN worker IS NULL THEN 'derived' ELSE 'setting' END;
	IF worker IS NULL AND NOT pg_is_in_recovery() THEN
		worker := @schema@.idgen_portable_drawn_worker((@schema@.idgen_portable_parse(layout)).worker_bits,
			@schema@.idgen_portable_draw(), @schema@.idgen_portable_turn());
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_worker(@schema@.snowflake_layout) IS
	'the worker of this database''s Snowflake IDs and where it comes from; NULL while there is none';
