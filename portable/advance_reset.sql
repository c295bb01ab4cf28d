-- Moving the counters by hand.

CREATE OR REPLACE FUNCTION @schema@.idgen_advance(generated_at timestamptz) RETURNS void
	LANGUAGE plpgsql VOLATILE STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	past_ms CONSTANT numeric := greatest(@schema@.idgen_portable_unix_ms(generated_at), 0);
	counter record;
BEGIN
	IF past_ms > @schema@.idgen_portable_clock_ms() + @schema@.idgen_portable_max_lead_ms() THEN
		RAISE datetime_field_overflow USING
			MESSAGE = format('cannot advance more than %s ms beyond the clock', @schema@.idgen_portable_max_lead_ms()),
			DETAIL = format('The time is %s, and the clock reads %s.', generated_at, clock_timestamp()),
			HINT = 'Check both servers'' clocks and the layout that gave this time, or wait until it is nearer.';
	END IF;

	FOR counter IN SELECT tick_ms, tick, past_ms::bigint / tick_ms AS past FROM @schema@.idgen_portable_ticks LOOP
		-- A counter that is beyond it already is written too, so that a commit flushes its WAL.
		WHILE NOT @schema@.idgen_portable_move(counter.tick_ms, counter.tick,
			@schema@.idgen_portable_full(greatest(counter.tick, counter.past)))
		LOOP
			counter.tick := (SELECT tick FROM @schema@.idgen_portable_ticks WHERE tick_ms = counter.tick_ms);
		END LOOP;
	END LOOP;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_advance(timestamptz) IS
	'makes later Snowflake IDs newer than that time, which may lie up to 15 seconds ahead';

-- A counter that can still issue IDs is left alone, so a needless reset is harmless.
--
-- This is no SECURITY DEFINER, or a grant of all functions or a restore with
-- --no-acl would let other roles make IDs repeat.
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
		CONTINUE WHEN counter.tick * counter.tick_ms <= clock_ms + @schema@.idgen_portable_max_lead_ms();

		repeat_since := least(repeat_since, @schema@.idgen_portable_time(clock_ms));
		repeat_until := greatest(repeat_until, @schema@.idgen_portable_time((counter.tick + 1) * counter.tick_ms));
		IF NOT dry_run THEN
			PERFORM @schema@.idgen_portable_move(counter.tick_ms, counter.tick,
				@schema@.idgen_portable_full(clock_ms / counter.tick_ms));
		END IF;
	END LOOP;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_reset(boolean) IS
	'takes the generator back to the clock after that was wrongly far ahead, and returns the span whose IDs may repeat';
