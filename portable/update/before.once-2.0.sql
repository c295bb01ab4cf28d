-- Making way for 2.0 in a database that has 1.1's script.

-- This waits for every transaction that has made an ID, and keeps out the rest.
ALTER SEQUENCE @schema@.idgen_portable_counter_1ms NO CYCLE;
ALTER SEQUENCE @schema@.idgen_portable_counter_10ms NO CYCLE;
ALTER SEQUENCE @schema@.idgen_portable_counter_100ms NO CYCLE;
ALTER SEQUENCE @schema@.idgen_portable_counter_1000ms NO CYCLE;

DROP FUNCTION @schema@.idgen_portable_follow_clock, @schema@.idgen_portable_move, @schema@.idgen_portable_derive,
	@schema@.idgen_portable_defaults;

-- 1.1 stored a configured 0 just as it did its default.
DO $$
BEGIN
	IF @schema@.idgen_portable_worker_id() = 0 THEN
		CREATE OR REPLACE FUNCTION @schema@.idgen_portable_worker_id() RETURNS integer
			LANGUAGE sql STABLE PARALLEL SAFE RETURN NULL::integer;
		RAISE NOTICE 'this database was worker 0, and now draws its worker at each start'
			USING HINT = 'If you gave it that number yourself, CALL idgen_portable_configure(worker_id => 0).';
	END IF;
END
$$;
