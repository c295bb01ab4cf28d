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
-- nextval() and setval() write WAL ahead of any row that holds their value. A
-- crash therefore takes a counter back only over values that nobody committed.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_counter(tick_ms integer) RETURNS regclass
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE tick_ms
		WHEN 1 THEN '@schema@.idgen_portable_counter_1ms'::regclass
		WHEN 10 THEN '@schema@.idgen_portable_counter_10ms'::regclass
		WHEN 100 THEN '@schema@.idgen_portable_counter_100ms'::regclass
		WHEN 1000 THEN '@schema@.idgen_portable_counter_1000ms'::regclass END;
COMMENT ON FUNCTION @schema@.idgen_portable_counter IS 'internal: the counter for ticks of that length';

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
	SELECT 1, @schema@.idgen_portable_tick(last_value) FROM @schema@.idgen_portable_counter_1ms
	UNION ALL SELECT 10, @schema@.idgen_portable_tick(last_value) FROM @schema@.idgen_portable_counter_10ms
	UNION ALL SELECT 100, @schema@.idgen_portable_tick(last_value) FROM @schema@.idgen_portable_counter_100ms
	UNION ALL SELECT 1000, @schema@.idgen_portable_tick(last_value) FROM @schema@.idgen_portable_counter_1000ms;
COMMENT ON VIEW @schema@.idgen_portable_ticks IS 'internal: the tick that each counter is in';

-- Compare and swap. The tick is read from the sequence itself, since nextval()
-- would be out of date if someone gave the sequence a CACHE.
--
-- The lock is taken in a block that always rolls back, which releases it and
-- does not undo setval(). So neither a long transaction nor a cancel can keep it.
--
-- This has no search_path of its own.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_move(tick_ms integer, from_tick bigint, to_value bigint) RETURNS boolean
	LANGUAGE plpgsql VOLATILE STRICT
AS $$
DECLARE
	value bigint;
	moved boolean;
BEGIN
	BEGIN
		LOCK TABLE @schema@.idgen_portable_lock IN SHARE UPDATE EXCLUSIVE MODE;
		IF tick_ms OPERATOR(pg_catalog.=) 1 THEN
			SELECT last_value INTO value FROM @schema@.idgen_portable_counter_1ms;
		ELSIF tick_ms OPERATOR(pg_catalog.=) 10 THEN
			SELECT last_value INTO value FROM @schema@.idgen_portable_counter_10ms;
		ELSIF tick_ms OPERATOR(pg_catalog.=) 100 THEN
			SELECT last_value INTO value FROM @schema@.idgen_portable_counter_100ms;
		ELSE
			SELECT last_value INTO value FROM @schema@.idgen_portable_counter_1000ms;
		END IF;
		moved := CASE WHEN @schema@.idgen_portable_tick(value) OPERATOR(pg_catalog.=) from_tick
			THEN pg_catalog.setval(@schema@.idgen_portable_counter(tick_ms), to_value) IS NOT NULL ELSE false END;
		RAISE SQLSTATE 'IDUNL';
	EXCEPTION WHEN SQLSTATE 'IDUNL' THEN
		RETURN moved;
	END;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_move IS 'internal: sets a counter, unless it has left the given tick';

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
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_follow_clock(value bigint, tick_ms integer, clock_ms bigint) RETURNS bigint
	LANGUAGE sql VOLATILE
	RETURN CASE WHEN @schema@.idgen_portable_tick(value) < clock_ms / tick_ms AND clock_ms < 1::bigint << 42 THEN
		CASE WHEN @schema@.idgen_portable_move(tick_ms, @schema@.idgen_portable_tick(value), clock_ms / tick_ms)
			THEN clock_ms / tick_ms END END;
COMMENT ON FUNCTION @schema@.idgen_portable_follow_clock IS
	'internal: the first value of the clock''s tick, if that is later and this call could begin it; else NULL';

-- A tick need only be as new as the clock was at first. Going by the clock would
-- keep a caller that has to wait for the lock in this loop for good.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_take_slowly(tick_ms integer, numbers integer, clock_ms bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	max_wait_ms CONSTANT integer := 1500;
	oldest_tick bigint := clock_ms / tick_ms;
	value bigint;
	tick bigint;
	wanted bigint;
	wait_ms bigint;
BEGIN
	LOOP
		value := nextval(@schema@.idgen_portable_counter(tick_ms));
		EXIT WHEN value IS NULL;
		clock_ms := @schema@.idgen_portable_clock_ms();
		oldest_tick := least(oldest_tick, clock_ms / tick_ms);
		tick := @schema@.idgen_portable_tick(value);
		wanted := CASE WHEN tick >= oldest_tick AND @schema@.idgen_portable_fits(value, numbers)
			THEN tick ELSE greatest(tick + 1, clock_ms / tick_ms) END;
		wait_ms := wanted * tick_ms - clock_ms - @schema@.idgen_portable_max_lead_ms();

		IF wait_ms > 0 THEN
			-- Calls that fail use up numbers too, and must not run the sequence to its end.
			IF value > @schema@.idgen_portable_full(tick) THEN
				PERFORM @schema@.idgen_portable_move(tick_ms, tick, @schema@.idgen_portable_full(tick));
			END IF;
			IF wait_ms > max_wait_ms THEN
				RAISE SQLSTATE 'ID001' USING
					MESSAGE = format('the clock is %s behind the newest ID', (tick * tick_ms - clock_ms) * interval '1 ms'),
					HINT = 'Correct the clock, or wait for it. If it was wrongly far ahead before, see idgen_reset().';
			END IF;
			PERFORM pg_sleep(wait_ms / 1000.0);
		ELSIF wanted = tick THEN
			EXIT;
		ELSIF wanted <> @schema@.idgen_portable_tick(wanted) THEN
			RAISE datetime_field_overflow USING
				MESSAGE = 'the clock is beyond the times that the portable idgen can count',
				HINT = 'Correct the clock. With ticks of 1 ms, it counts into the year 2109.';
		ELSIF @schema@.idgen_portable_move(tick_ms, tick, wanted) THEN
			RETURN wanted;
		END IF;
	END LOOP;
	RETURN value;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_take_slowly IS
	'internal: a usable value, from a new tick if need be';
