-- Counters: sequences that follow the clock, and never issue a value twice.
--
-- A value is [number within the tick: 21 bits][tick since 1970: 42 bits], and
-- the increment is 2^42. So nextval() counts within a tick and can never leave it.
-- Only setval() changes the tick, to a later one and under a lock. Each tick is
-- thus begun once and then counted upwards, whatever nextval() does meanwhile,
-- and taking a number needs no lock.
--
-- With the number in the low bits, nextval() could run into the very tick that a
-- setval() is about to begin, and its numbers would be issued again.
--
-- All layouts with one length of tick share a counter. No layout has more than
-- 2^20 numbers in a tick, so those from there on only say that the tick is full.
--
-- Each counter has a mark: a second sequence, with the time of the counter's tick in
-- nanoseconds. It is written first, so its WAL precedes any row with an ID of that
-- tick. The counter itself is unlogged where the server allows that, which is faster,
-- and keeps logical replication away from it. A crash takes it back to 0.
--
-- Tools also set sequences: they copy them from another server, or add a margin. That
-- shows, since the counter then disagrees with its mark, or the mark's log_cnt is 0,
-- as after any setval(). We follow ours with nextval(), which raises it. Such a counter
-- goes on beyond every ID that can have been made. A margin hardly moves a mark.
--
-- No function takes a sequence as its argument. A host that offers functions to the
-- web would then offer setval() on all that its default privileges cover.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_counter(tick_ms integer) RETURNS regclass
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE tick_ms
		WHEN 1 THEN '@schema@.idgen_portable_counter_1ms'::regclass
		WHEN 10 THEN '@schema@.idgen_portable_counter_10ms'::regclass
		WHEN 100 THEN '@schema@.idgen_portable_counter_100ms'::regclass
		WHEN 1000 THEN '@schema@.idgen_portable_counter_1000ms'::regclass END;
COMMENT ON FUNCTION @schema@.idgen_portable_counter IS 'internal: the counter for ticks of that length';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_mark(tick_ms integer) RETURNS regclass
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE tick_ms
		WHEN 1 THEN '@schema@.idgen_portable_mark_1ms'::regclass
		WHEN 10 THEN '@schema@.idgen_portable_mark_10ms'::regclass
		WHEN 100 THEN '@schema@.idgen_portable_mark_100ms'::regclass
		WHEN 1000 THEN '@schema@.idgen_portable_mark_1000ms'::regclass END;
COMMENT ON FUNCTION @schema@.idgen_portable_mark IS 'internal: the mark of the counter for ticks of that length';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_tick(value bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN value & ((1::bigint << 42) - 1);
COMMENT ON FUNCTION @schema@.idgen_portable_tick IS 'internal: the tick of a counter''s value';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_number(value bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN value >> 42;
COMMENT ON FUNCTION @schema@.idgen_portable_number IS 'internal: the number of a counter''s value within its tick';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_full(tick bigint) RETURNS bigint
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN (1::bigint << 62) | tick;
COMMENT ON FUNCTION @schema@.idgen_portable_full IS 'internal: the value of a counter that has used up a tick';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_max_lead_ms() RETURNS integer
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN 15000;
COMMENT ON FUNCTION @schema@.idgen_portable_max_lead_ms IS 'internal: how far an ID''s time may lead the clock';

CREATE OR REPLACE VIEW @schema@.idgen_portable_ticks (tick_ms, tick) AS
	SELECT 1, last_value / 1000000 FROM @schema@.idgen_portable_mark_1ms
	UNION ALL SELECT 10, last_value / 10000000 FROM @schema@.idgen_portable_mark_10ms
	UNION ALL SELECT 100, last_value / 100000000 FROM @schema@.idgen_portable_mark_100ms
	UNION ALL SELECT 1000, last_value / 1000000000 FROM @schema@.idgen_portable_mark_1000ms;
COMMENT ON VIEW @schema@.idgen_portable_ticks IS 'internal: the tick of each counter''s mark';

-- pg_sequence_last_value() is behind the view pg_sequences, and much faster than a query.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_present_tick(tick_ms integer) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN @schema@.idgen_portable_tick(pg_sequence_last_value(@schema@.idgen_portable_counter(tick_ms)));
COMMENT ON FUNCTION @schema@.idgen_portable_present_tick IS 'internal: the tick of a counter; NULL if it has not been used';

-- One expression, so that a cancel cannot come between its steps.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_write(tick_ms integer, value bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN CASE WHEN NOT @schema@.idgen_portable_guard() THEN NULL
		WHEN setval(@schema@.idgen_portable_mark(tick_ms), @schema@.idgen_portable_tick(value) * (tick_ms * 1000000), false) IS NOT NULL
		THEN setval(@schema@.idgen_portable_counter(tick_ms), value, nextval(@schema@.idgen_portable_mark(tick_ms)) IS NOT NULL) END;
COMMENT ON FUNCTION @schema@.idgen_portable_write IS 'internal: sets a mark and then its counter, and returns the value';

-- Mostly another caller has just moved the counter, and all is well. A counter at 0 has
-- been through a crash, or is new. Its mark is then right, unless a tool set it before the
-- crash. Recovery also leaves log_cnt at 0, but the mark 32 ns on, where nextval() logged it.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_repair(tick_ms integer, marked_ns bigint, log_cnt bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	tick CONSTANT bigint := @schema@.idgen_portable_present_tick(tick_ms);
	is_mark_ours CONSTANT boolean := log_cnt > 0 OR marked_ns = 0 OR marked_ns % 1000000 = 32;
	past_ms bigint;
BEGIN
	IF log_cnt > 0 AND tick = marked_ns / (tick_ms * 1000000) THEN
		RETURN NULL;
	END IF;
	past_ms := greatest(marked_ns / 1000000,
		@schema@.idgen_portable_clock_ms() + CASE WHEN tick > 0 OR NOT is_mark_ours THEN @schema@.idgen_portable_max_lead_ms() ELSE 0 END);
	PERFORM @schema@.idgen_portable_write(tick_ms, @schema@.idgen_portable_full(past_ms / tick_ms));
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_repair IS 'internal: takes a counter beyond all its IDs if it is not as we left it; returns NULL';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_swap(
	tick_ms integer, from_tick bigint, to_value bigint, marked_ns bigint, log_cnt bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN CASE WHEN log_cnt > 0 AND from_tick = marked_ns / (tick_ms * 1000000)
		THEN @schema@.idgen_portable_write(tick_ms, to_value)
		ELSE @schema@.idgen_portable_repair(tick_ms, marked_ns, log_cnt) END;
COMMENT ON FUNCTION @schema@.idgen_portable_swap IS 'internal: idgen_portable_set, once it has the lock and has read the mark';

-- Compare and swap. The lock is taken in a block that always rolls back, which releases
-- it and does not undo setval(). So neither a long transaction nor a cancel can keep it.
--
-- This has no search_path of its own. With a constant tick, the planner does most of a swap.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_set(tick_ms integer, from_tick bigint, to_value bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT
AS $$
DECLARE
	marked_ns bigint;
	logged bigint;
BEGIN
	BEGIN
		LOCK TABLE @schema@.idgen_portable_lock IN SHARE UPDATE EXCLUSIVE MODE;
		IF tick_ms OPERATOR(pg_catalog.=) 1 THEN
			SELECT last_value, log_cnt INTO marked_ns, logged FROM @schema@.idgen_portable_mark_1ms;
			to_value := @schema@.idgen_portable_swap(1, from_tick, to_value, marked_ns, logged);
		ELSIF tick_ms OPERATOR(pg_catalog.=) 10 THEN
			SELECT last_value, log_cnt INTO marked_ns, logged FROM @schema@.idgen_portable_mark_10ms;
			to_value := @schema@.idgen_portable_swap(10, from_tick, to_value, marked_ns, logged);
		ELSIF tick_ms OPERATOR(pg_catalog.=) 100 THEN
			SELECT last_value, log_cnt INTO marked_ns, logged FROM @schema@.idgen_portable_mark_100ms;
			to_value := @schema@.idgen_portable_swap(100, from_tick, to_value, marked_ns, logged);
		ELSIF tick_ms OPERATOR(pg_catalog.=) 1000 THEN
			SELECT last_value, log_cnt INTO marked_ns, logged FROM @schema@.idgen_portable_mark_1000ms;
			to_value := @schema@.idgen_portable_swap(1000, from_tick, to_value, marked_ns, logged);
		END IF;
		RAISE SQLSTATE 'IDUNL';
	EXCEPTION WHEN SQLSTATE 'IDUNL' THEN
		RETURN to_value;
	END;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_set IS 'internal: sets a counter and returns the value; NULL if it has left the given tick';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_fits(value bigint, numbers integer) RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_number(value) < least(numbers, 1 << 20);
COMMENT ON FUNCTION @schema@.idgen_portable_fits IS 'internal: whether a value is among the first so many of its tick';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_is_usable(value bigint, tick_ms integer, numbers integer, clock_ms bigint)
	RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN @schema@.idgen_portable_fits(value, numbers)
		AND @schema@.idgen_portable_tick(value) - clock_ms / tick_ms BETWEEN 0 AND @schema@.idgen_portable_max_lead_ms() / tick_ms;
COMMENT ON FUNCTION @schema@.idgen_portable_is_usable IS
	'internal: whether a value fits, and is neither behind the clock nor too far ahead of it';

-- The commonest reason why a value is not usable, dealt with apart from the rest for speed.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_begin_tick(
	value bigint, tick_ms integer, tick bigint, numbers integer, tick_offset bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN CASE WHEN @schema@.idgen_portable_tick(value) < tick AND tick < (1::bigint << 42) / tick_ms
		THEN @schema@.idgen_portable_set(tick_ms, @schema@.idgen_portable_tick(value),
			(@schema@.idgen_portable_first_number(tick, numbers, tick_offset) << 42) | tick) END;
COMMENT ON FUNCTION @schema@.idgen_portable_begin_tick IS
	'internal: the first value of a tick, if that is later than the value''s and this call could begin it; else NULL';

-- This serves statements of 1.1's script that waited while this one replaced it.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_follow_clock(value bigint, tick_ms integer, clock_ms bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN NULL::bigint;
COMMENT ON FUNCTION @schema@.idgen_portable_follow_clock IS 'internal: NULL, which leaves the work to idgen_portable_take_slowly';

-- A tick need only be as new as the clock was at first. Going by the clock would
-- keep a caller that has to wait for the lock in its loop for good.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_choose(value bigint, tick_ms integer, numbers integer, first_clock_ms bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	max_wait_ms CONSTANT integer := 1500;
	clock_ms CONSTANT bigint := @schema@.idgen_portable_clock_ms();
	tick CONSTANT bigint := @schema@.idgen_portable_tick(value);
	is_behind CONSTANT boolean := tick < least(first_clock_ms, clock_ms) / tick_ms;
	wanted CONSTANT bigint := CASE WHEN NOT is_behind AND @schema@.idgen_portable_fits(value, numbers)
		THEN tick ELSE greatest(tick + 1, clock_ms / tick_ms) END;
	wait_ms CONSTANT bigint := wanted * tick_ms - clock_ms - @schema@.idgen_portable_max_lead_ms();
BEGIN
	IF clock_ms >= 1::bigint << 42 THEN
		RAISE datetime_field_overflow USING
			MESSAGE = 'the clock is beyond the times that the portable idgen can count',
			HINT = 'Correct the clock. It counts into the year 2109.';
	ELSIF wait_ms > max_wait_ms THEN
		-- This finds a counter that needs repair, and keeps failing calls from using up its numbers.
		IF @schema@.idgen_portable_set(tick_ms, tick, @schema@.idgen_portable_full(tick)) IS NULL THEN
			RETURN NULL;
		END IF;
		RAISE SQLSTATE 'ID001' USING
			MESSAGE = format('the clock is %s behind the newest ID', (tick * tick_ms - clock_ms) * interval '1 ms'),
			HINT = 'Correct the clock, or wait for it. If it was wrongly far ahead before, see idgen_reset().';
	ELSIF wait_ms > 0 THEN
		PERFORM pg_sleep(wait_ms / 1000.0);
		RETURN NULL;
	ELSIF wanted = tick THEN
		RETURN value;
	ELSIF is_behind OR value >= @schema@.idgen_portable_full(tick) THEN
		RETURN wanted | (@schema@.idgen_portable_first_number(wanted, numbers,
			@schema@.idgen_portable_offset(@schema@.idgen_portable_draw())) << 42);
	END IF;

	-- After a tick that IDs have filled, the next begins at 0, which keeps the layout's rate.
	RETURN wanted;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_choose IS
	'internal: the value if it will do, or else the one to set the counter to; NULL to try again';

-- This has no search_path of its own, or idgen_portable_set would be called under two in turn.
-- It would then be planned again each time, with the lock held and all other callers waiting.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_take_slowly(tick_ms integer, numbers integer, clock_ms bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE STRICT
AS $$
DECLARE
	value bigint;
	wanted bigint;
BEGIN
	LOOP
		value := pg_catalog.nextval(@schema@.idgen_portable_counter(tick_ms));
		wanted := @schema@.idgen_portable_choose(value, tick_ms, numbers, clock_ms);
		IF value IS NULL OR wanted OPERATOR(pg_catalog.=) value THEN
			RETURN value;
		ELSIF @schema@.idgen_portable_set(tick_ms, @schema@.idgen_portable_tick(value), wanted) IS NOT NULL THEN
			RETURN wanted;
		END IF;
	END LOOP;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_take_slowly IS
	'internal: a usable value, from a new tick if need be';
