/*
 * generator.c
 *		The generator's rare paths: waiting for the clock, and refusing.
 *
 * The path that every ID takes is inline, in generator.h.
 */
#include "postgres.h"

#include "engine/generator.h"
#include "util/unix_time.h"

void
generator_init(Generator *generator, TickUnit unit, int sequence_bits,
			   int64 starts_ms, int64 ends_ms)
{
	generator->counter = counter_for(unit, sequence_bits);
	generator->unit = unit;
	generator->sequence_bits = sequence_bits;
	generator->starts_ms = starts_ms;
	generator->ends_ms = ends_ms;
}

void
generator_refuse_clock(int64 now_ms)
{
	ereport(ERROR,
			errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			errmsg("the clock is out of range"),
			errdetail("It reads %s, and IDs can be generated from 1970 until %s.",
					  unix_ms_to_cstring(now_ms),
					  unix_ms_to_cstring(COUNTER_END_MS)),
			errhint("Correct the system clock."));
}

/*
 * The next ID, of time next_ms, seems to lead by too much.  Sleep, or fail if
 * that would take too long.
 *
 * Only the way up to the last ID, of time last_ms, counts against max_wait.
 * The rest is the wait for a full tick to end.
 */
void
generator_wait(const Generator *generator, int64 last_ms, int64 next_ms,
			   ClockWait *wait)
{
	/* Look again: being descheduled after a reading looks like a step back. */
	int64 now_ms = clock_now_ms();
	int64 allowed_ms = now_ms + idgen_max_lead_ms;
	int64 patience_ms = idgen_max_wait_ms;
	int64 floor_ms = counters_floor_ms();

	if (next_ms <= allowed_ms)
		return;
	if (last_ms <= allowed_ms)
	{
		clock_sleep(wait, next_ms - allowed_ms);
		return;
	}

	/* A session that is allowed more lead has resumed from a reservation. */
	if (last_ms < floor_ms + tick_ms(generator->unit))
		patience_ms += CLOCK_SLACK_MS;

	if (wait->behind_ms + (last_ms - allowed_ms) > patience_ms)
		clock_fail("the newest ID", last_ms, now_ms);
	wait->behind_ms += clock_sleep(wait, last_ms - allowed_ms);
}
