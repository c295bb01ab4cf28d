-- The counters, one for each length of tick; counters.sql explains them.

CREATE SEQUENCE @schema@.idgen_portable_counter_1ms INCREMENT 4398046511104 MINVALUE 0;
CREATE SEQUENCE @schema@.idgen_portable_counter_10ms INCREMENT 4398046511104 MINVALUE 0;
CREATE SEQUENCE @schema@.idgen_portable_counter_100ms INCREMENT 4398046511104 MINVALUE 0;
CREATE SEQUENCE @schema@.idgen_portable_counter_1000ms INCREMENT 4398046511104 MINVALUE 0;

-- Any role could take an advisory lock, and autovacuum would lock a table.
CREATE VIEW @schema@.idgen_portable_lock AS SELECT;
COMMENT ON VIEW @schema@.idgen_portable_lock IS 'internal: locked while a counter moves to another tick';

DO $$
DECLARE
	counter regclass;
BEGIN
	FOREACH counter IN ARRAY ARRAY['@schema@.idgen_portable_counter_1ms', '@schema@.idgen_portable_counter_10ms',
		'@schema@.idgen_portable_counter_100ms', '@schema@.idgen_portable_counter_1000ms']
	LOOP
		EXECUTE format('COMMENT ON SEQUENCE %s IS %L', counter, 'internal: the newest tick, and the IDs taken from it');

		-- As part of a pg_tle extension, a sequence is dumped only on request.
		IF EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, counter, 'e')) THEN
			PERFORM pg_extension_config_dump(counter, '');
		END IF;
	END LOOP;
END
$$;
