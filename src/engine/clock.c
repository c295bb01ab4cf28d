/*
 * clock.c
 *		Being ahead of the clock: whose fault it is, waiting, and giving up.
 *
 * A counter or a reservation is ahead of the clock either because the clock has
 * stepped back, or because a burst or idgen_advance() has borrowed time.  Only
 * the step may count against a caller's tolerance: the borrower can be any role
 * in any database.  So we remember how far time has been borrowed, and what the
 * clock read then.
 *
 * This decides only whether a call goes on, waits or fails, and never which ID
 * it gets.  That is why the two values need not be read or written together.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "storage/latch.h"
#include "utils/fmgrprotos.h"

#include "engine/clock.h"
#include "runtime/guc.h"
#include "util/atomic_max.h"
#include "util/unix_time.h"

/* Short enough that a waiter soon notices a corrected clock. */
#define LONGEST_SLEEP_MS 100

typedef struct BorrowedLead
{
	pg_atomic_uint64 until_ms; /* the furthest time that was borrowed */
	pg_atomic_uint64 clock_ms; /* the latest reading at which any was */
} BorrowedLead;

#define shared_lead() shmem_words(AREA_BORROWED_LEAD, BorrowedLead)

/* Call before moving a counter or a reservation ahead of the clock. */
void
borrowed_lead_note(int64 until_ms, int64 now_ms)
{
	atomic_raise_to(&shared_lead()->clock_ms, now_ms);
	atomic_raise_to(&shared_lead()->until_ms, until_ms);
}

/*
 * What the clock must have read for a counter or a reservation to reach this
 * time.  That is the time itself, unless it was borrowed.
 */
int64
borrowed_lead_origin_ms(int64 time_ms)
{
	BorrowedLead *lead = shared_lead();

	if (time_ms - CLOCK_SLACK_MS > (int64) pg_atomic_read_u64(&lead->until_ms))
		return time_ms;
	return Min(time_ms, (int64) pg_atomic_read_u64(&lead->clock_ms));
}

/* For idgen_reset(): the readings may be those of a clock that was wrong. */
void
borrowed_lead_forget(void)
{
	pg_atomic_write_u64(&shared_lead()->until_ms, 0);
	pg_atomic_write_u64(&shared_lead()->clock_ms, 0);
}

/*
 * Sleeps for up to wanted_ms, and returns a time that has certainly passed.
 * The caller holds no lock, and reads the clock again afterwards.  A call is
 * counted once, under the first reason that it waits for.
 */
int64
clock_sleep(ClockWait *wait, Event reason, int64 wanted_ms)
{
	int64 sleep_ms = Min(wanted_ms, LONGEST_SLEEP_MS);
	int events;

	if (!wait->counted)
		count_event(reason);
	wait->counted = true;

	events = WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
					   sleep_ms, named_wait_event("IdgenClock"));
	ResetLatch(MyLatch);
	CHECK_FOR_INTERRUPTS();

	return (events & WL_TIMEOUT) ? sleep_ms : 0;
}

/* Raises ID001: the clock is too far behind the time of "subject". */
void
clock_fail(const char *subject, int64 subject_ms, int64 now_ms)
{
	ClockErrors *errors = shmem_words(AREA_CLOCK, ClockErrors);
	Interval *gap = interval_from_ms(Min(subject_ms, END_UNIX_MS) - now_ms);

	pg_atomic_write_u64(&errors->last_at, GetCurrentTimestamp());
	pg_atomic_fetch_add_u64(&errors->count, 1);

	ereport(ERROR,
			errcode(ERRCODE_IDGEN_CLOCK),
			errmsg("the clock is %s behind %s",
				   DatumGetCString(DirectFunctionCall1(interval_out,
													   IntervalPGetDatum(gap))),
				   subject),
			errdetail("The clock reads %s, and %s is at %s; idgen.max_lead is %d ms and idgen.max_wait is %d ms.",
					  unix_ms_to_cstring(now_ms), subject,
					  unix_ms_to_cstring(subject_ms), idgen_max_lead_ms,
					  idgen_max_wait_ms),
			errhint("If the clock is behind, correct it or let it catch up. "
					"If it is right now and was ahead before, have a superuser run idgen_reset(dry_run => false)."));
}
