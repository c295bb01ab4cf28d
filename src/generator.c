/*
 * generator.c
 *		Unique, rising pairs of tick and sequence, for Snowflake and Flake.
 *
 * The next value of a counter is max(counter + 1, now << sequence_bits).  A
 * full tick carries into the next by itself, and a step back of the clock
 * changes nothing.  The value is issued by one compare-and-swap, provided that
 *
 *	- the format can hold its time,
 *	- that time leads the clock by no more than idgen.max_lead, and
 *	- the database's reservation covers it.
 *
 * All three are checked first, so a call that fails consumes nothing.
 */
#include "postgres.h"

#include "access/xlog.h"
#include "miscadmin.h"

#include "clock.h"
#include "counters.h"
#include "generator.h"
#include "reservation.h"
#include "settings.h"
#include "unix_time.h"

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
generator_refuse_read_only(const char *caller)
{
	bool standby = RecoveryInProgress();

	ereport(ERROR, errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
			standby
				? errmsg("cannot execute %s on a standby", caller)
				: errmsg("cannot execute %s in a read-only transaction", caller),
			errdetail("Like nextval(), it writes to the database."),
			errhint("Call it in a read-write transaction on the primary."));
}

static pg_noinline void
report_absurd_clock(int64 now_ms)
{
	ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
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
static pg_noinline void
wait_for_clock(const Generator *generator, int64 last_ms, int64 next_ms,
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

/*
 * Issues the next stamp.  If the format cannot hold its time, issues nothing
 * and returns false, with that time in stamp->tick.
 */
bool
generator_next(const Generator *generator, Stamp *stamp)
{
	TickUnit unit = generator->unit;
	int bits = generator->sequence_bits;
	ClockWait wait = {0};

	for (;;)
	{
		int64 now_ms = clock_now_ms();
		uint64 last = pg_atomic_read_u64(generator->counter);
		uint64 next;
		int64 next_ms;

		if (unlikely(now_ms < 0 || now_ms >= COUNTER_END_MS))
			report_absurd_clock(now_ms);

		next = Max(last + 1, tick_at(unit, now_ms) << bits);
		next_ms = counter_time_ms(next, unit, bits);
		stamp->tick = (int64) (next >> bits);
		stamp->sequence = (int32) (next & ((1U << bits) - 1));

		if (unlikely(next_ms > now_ms + idgen_max_lead_ms))
			wait_for_clock(generator, counter_time_ms(last, unit, bits),
						   next_ms, &wait);
		else if (unlikely(next_ms < generator->starts_ms ||
						  next_ms >= generator->ends_ms))
			return false;
		else if (unlikely(!reservation_covers(next_ms, now_ms)))
			reservation_renew(next_ms, &wait);
		else if (pg_atomic_compare_exchange_u64(generator->counter, &last, next))
			return true;
	}
}
