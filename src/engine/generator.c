/*
 * generator.c
 *		The generator's rare paths: opening a tick, waiting for the clock, refusing.
 *
 * The path that every ID takes is inline, in generator.h.
 */
#include "postgres.h"

#include "engine/clock.h"
#include "engine/generator.h"
#include "util/atomic_max.h"
#include "util/unix_time.h"

/* From now on, every value is in a later tick than this. */
void
generator_end_tick(const Generator *generator, int64 tick)
{
	atomic_raise_to(generator->counter,
					((uint64) (tick + 1) << generator->sequence_bits) - 1);
}

void
generator_refuse_clock(int64 now_ms)
{
	count_event(EVENT_LAYOUT_ERROR);
	ereport(ERROR,
			errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			errmsg("the clock is out of range"),
			errdetail("It reads %s, and IDs can be generated from 1970 until %s.",
					  unix_ms_to_cstring(now_ms),
					  unix_ms_to_cstring(COUNTER_END_MS)),
			errhint("Correct the system clock."));
}

/* Is this time in the first tick after counters_raise(), or before it? */
static bool
is_at_floor(TickUnit unit, int64 time_ms)
{
	return time_ms < counters_floor_ms() + tick_ms(unit);
}

/*
 * The value "next" is the first of its tick, and would follow "last".  Returns
 * the sequence number at which to issue "count" values instead.
 */
int32
generator_open_tick(const Generator *generator, uint64 last, uint64 next,
					int count, int64 now_ms)
{
	TickUnit unit = generator->unit;
	int bits = generator->sequence_bits;
	int64 next_ms = counter_time_ms(next, unit, bits);
	int32 scattered;

	/* One tick is no lead to speak of, and whoever raised a floor has noted it. */
	if (next_ms > now_ms + tick_ms(unit) && !is_at_floor(unit, next_ms))
		borrowed_lead_note(next_ms, now_ms);

	/* If IDs have overflowed the tick before, all of this one may be needed. */
	if (next - last <= (uint64) count &&
		!counters_raised_through(unit, bits, last >> bits))
		return 0;

	scattered = (int32) draw_first_sequence(next >> bits, bits,
											my_reservation.generation);
	return Min(scattered, (1 << bits) - count);
}

/*
 * The time from which a step of the clock is measured, given the last ID's.  A
 * lead that this session could have borrowed itself does not count.
 */
int64
generator_origin_ms(int64 last_ms)
{
	int64 origin_ms = borrowed_lead_origin_ms(last_ms);

	return last_ms - origin_ms <= idgen_max_lead_ms ? origin_ms : last_ms;
}

/*
 * The next ID, of time next_ms, seems to lead by too much.  Returns true if it
 * may be issued all the same.  Otherwise sleeps and returns false, or fails if
 * the wait would take too long.
 *
 * Only a step of the clock counts against max_wait.  The wait for a full tick
 * to end does not, and neither does the wait for a borrowed lead to shrink.
 */
bool
generator_allow_lead(const Generator *generator, int64 last_ms, int64 next_ms,
					 ClockWait *wait)
{
	/* Look again: being descheduled after a reading looks like a step back. */
	int64 now_ms = clock_now_ms();
	int64 allowed_ms = now_ms + idgen_max_lead_ms;
	int64 patience_ms = idgen_max_wait_ms;
	Event reason = EVENT_CLOCK_STEP_WAIT;
	int64 origin_ms;

	if (next_ms <= allowed_ms)
		return true;
	if (last_ms <= allowed_ms)
	{
		clock_sleep(wait, EVENT_RATE_WAIT, next_ms - allowed_ms);
		return false;
	}

	/* Within the tolerance, the limit stays where it was before the step. */
	origin_ms = generator_origin_ms(last_ms);
	if (origin_ms <= allowed_ms)
	{
		if (next_ms <= origin_ms + idgen_max_lead_ms)
			return true;
		clock_sleep(wait, EVENT_RATE_WAIT, next_ms - allowed_ms);
		return false;
	}

	/* A session that is allowed more lead has resumed from a reservation. */
	if (is_at_floor(generator->unit, last_ms))
	{
		patience_ms += CLOCK_SLACK_MS;
		reason = EVENT_RESERVATION_WAIT;
	}

	if (wait->behind_ms + (origin_ms - allowed_ms) > patience_ms)
		clock_fail("the newest ID", last_ms, now_ms);
	wait->behind_ms += clock_sleep(wait, reason, origin_ms - allowed_ms);
	return false;
}
