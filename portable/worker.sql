-- Setting this database's worker and datacenter, and seeing them.

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_configure(worker_id integer DEFAULT NULL, datacenter_id integer DEFAULT NULL)
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	definition CONSTANT text := 'CREATE OR REPLACE FUNCTION %s RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE RETURN %s';
BEGIN
	IF least(worker_id, datacenter_id) < 0 THEN
		RAISE invalid_parameter_value USING
			MESSAGE = 'a worker or datacenter ID cannot be negative', HINT = 'Use a number of 0 or more.';
	END IF;
	IF worker_id IS NOT NULL THEN
		EXECUTE format(definition, '@schema@.idgen_portable_worker_id()', worker_id);
	END IF;
	IF datacenter_id IS NOT NULL THEN
		EXECUTE format(definition, '@schema@.idgen_portable_datacenter_id()', datacenter_id);
	END IF;
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_configure IS
	'sets this database''s worker or datacenter; one that is left out stays as it is';

CREATE OR REPLACE VIEW @schema@.idgen_status AS
	SELECT @schema@.idgen_portable_worker_id() AS worker_id, @schema@.idgen_portable_datacenter_id() AS datacenter_id,
		greatest(@schema@.idgen_portable_time(max(tick * tick_ms)) - clock_timestamp(), '0') AS clock_lead
	FROM @schema@.idgen_portable_ticks;
COMMENT ON VIEW @schema@.idgen_status IS 'this database''s worker and datacenter, and how far its newest ID leads the clock';
