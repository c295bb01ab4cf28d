-- Moving the counters by hand.

CREATE OR REPLACE FUNCTION @schema@.idgen_advance(generated_at timestamptz) RETURNS void
	LANGUAGE plpgsql VOLATILE STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	past_ms CONSTANT numeric := greatest(@schema@.idgen_portable_unix_ms(generated_at), 0);
	tick_ms integer;
	tick bigint;
	last_key bigint;
BEGIN
	IF past_ms > @schema@.idgen_portable_clock_ms() + @schema@.idgen_portable_max_lead_ms() THEN
		RAISE datetime_field_overflow USING
			MESSAGE = format('cannot advance more than %s ms beyond the clock', @schema@.idgen_portable_max_lead_ms()),
			DETAIL = format('The time is %s, and the clock reads %s.', generated_at, clock_timestamp()),
			HINT = 'Check both servers'' clocks and the layout that gave this time, or wait until it is nearer.';
	END IF;

	BEGIN
		last_key := lastval();
	EXCEPTION WHEN object_not_in_prerequisite_state OR insufficient_privilege THEN
		NULL;
	END;

	-- A counter that is beyond it already is written too, so that a commit flushes its mark.
	FOREACH tick_ms IN ARRAY ARRAY[1, 10, 100, 1000] LOOP
		LOOP
			tick := coalesce(@schema@.idgen_portable_present_tick(tick_ms), -1);
			EXIT WHEN @schema@.idgen_portable_set(tick_ms, tick, @schema@.idgen_portable_full(greatest(tick, past_ms::bigint / tick_ms))) IS NOT NULL;
		END LOOP;
	END LOOP;

	-- By now lastval() gives a mark. Let it give what it did, or fail.
	IF last_key >= 0 THEN
		PERFORM @schema@.idgen_portable_remember('other'::text, last_key);
	ELSE
		DISCARD SEQUENCES;
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_advance(timestamptz) IS
	'makes later Snowflake IDs newer than that time, which may lie up to 15 seconds ahead';

-- A counter that can still issue IDs is left alone, so a needless reset is harmless.
--
-- Unlike setval(), ALTER SEQUENCE takes effect at the commit, together with the new
-- worker. It also waits for every transaction that has used the counter.
CREATE OR REPLACE FUNCTION @schema@.idgen_reset(
	dry_run boolean DEFAULT true, OUT repeat_since timestamptz, OUT repeat_until timestamptz)
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	clock_ms bigint;
	counter record;
BEGIN
	FOR counter IN SELECT * FROM @schema@.idgen_portable_ticks LOOP
		clock_ms := @schema@.idgen_portable_clock_ms();
		CONTINUE WHEN counter.tick * counter.tick_ms <= clock_ms + @schema@.idgen_portable_max_lead_ms() + counter.tick_ms;

		repeat_since := least(repeat_since, @schema@.idgen_portable_time(clock_ms));
		repeat_until := greatest(repeat_until, @schema@.idgen_portable_time((counter.tick + 1) * counter.tick_ms));
		IF NOT dry_run THEN
			EXECUTE format('ALTER SEQUENCE %s RESTART; ALTER SEQUENCE %s RESTART',
				@schema@.idgen_portable_counter(counter.tick_ms), @schema@.idgen_portable_mark(counter.tick_ms));
		END IF;
	END LOOP;

	IF repeat_since IS NOT NULL AND NOT dry_run THEN
		CALL @schema@.idgen_portable_replan();
		EXECUTE format('CREATE OR REPLACE FUNCTION %s RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE RETURN %s',
			'@schema@.idgen_portable_resets()', @schema@.idgen_portable_resets() + 1);
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_reset(boolean) IS
	'takes the generator back to the clock after that was wrongly far ahead, with another drawn worker, and returns the span given up';
