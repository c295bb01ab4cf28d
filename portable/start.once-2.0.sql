-- Starting the sequences, now that the functions for them exist.

DO $$
DECLARE
	is_extension CONSTANT boolean := EXISTS (
		SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, @schema@.idgen_portable_mark(1), 'e'));
	unlog CONSTANT text := 'ALTER SEQUENCE %s '
		|| CASE WHEN current_setting('server_version_num')::integer >= 150000 THEN 'SET UNLOGGED' ELSE 'CACHE 1' END;
	tick_length integer;
	counter regclass;
	tick bigint;
BEGIN
	FOREACH tick_length IN ARRAY ARRAY[1, 10, 100, 1000] LOOP
		counter := @schema@.idgen_portable_counter(tick_length);

		-- Not 0, so that a copy of an unused counter does not look like a crash.
		tick := greatest(@schema@.idgen_portable_present_tick(counter), 1);

		-- A crash takes an unlogged sequence back to where it was at its last ALTER.
		EXECUTE format(unlog || '; ALTER SEQUENCE %1$s RESTART', counter);
		PERFORM @schema@.idgen_portable_write(counter, @schema@.idgen_portable_mark(tick_length), tick_length * 1000000,
			@schema@.idgen_portable_full(tick));

		-- As part of a pg_tle extension, a sequence is dumped only on request.
		PERFORM pg_extension_config_dump(@schema@.idgen_portable_mark(tick_length), '') WHERE is_extension;
	END LOOP;
	EXECUTE format(unlog, '@schema@.idgen_portable_last_default');
	EXECUTE format(unlog, '@schema@.idgen_portable_last_other');
	PERFORM @schema@.idgen_portable_find_turn();
END
$$;
