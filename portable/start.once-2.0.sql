-- Starting the sequences, now that the functions for them exist.

DO $$
DECLARE
	is_extension CONSTANT boolean := EXISTS (
		SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, @schema@.idgen_portable_mark(1), 'e'));
	tick_length integer;
BEGIN
	FOREACH tick_length IN ARRAY ARRAY[1, 10, 100, 1000] LOOP
		-- Not 0, so that a copy of an unused counter does not look like a crash.
		PERFORM @schema@.idgen_portable_write(tick_length,
			@schema@.idgen_portable_full(greatest(@schema@.idgen_portable_present_tick(tick_length), 1)));

		-- As part of a pg_tle extension, a sequence is dumped only on request.
		PERFORM pg_extension_config_dump(@schema@.idgen_portable_mark(tick_length), '') WHERE is_extension;
	END LOOP;
	PERFORM @schema@.idgen_portable_find_turn();

	-- Or lastval() would give a mark.
	DISCARD SEQUENCES;
END
$$;
