/*
 * clock.c
 *		Waiting for the system clock, and giving up on it.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "port/atomics.h"
#include "storage/latch.h"
#include "utils/fmgrprotos.h"

#include "engine/clock.h"
#include "runtime/guc.h"
#include "runtime/shmem.h"
#include "util/unix_time.h"

/* Short enough that a waiter soon notices a corrected clock. */
#define LONGEST_SLEEP_MS 100

typedef struct SharedStats
{
	pg_atomic_uint64 unused; /* backends of 1.1 write here */
	pg_atomic_uint64 errors;
	pg_atomic_uint64 last_error_at;
} SharedStats;

static void
initialize_stats(void *area)
{
	SharedStats *stats = area;

	pg_atomic_init_u64(&stats->unused, 0);
	pg_atomic_init_u64(&stats->errors, 0);
	pg_atomic_init_u64(&stats->last_error_at, 0);
}

static SharedStats *
shared_stats(void)
{
	return shmem_attach(AREA_CLOCK, sizeof(SharedStats), initialize_stats);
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
	SharedStats *stats = shared_stats();
	Interval *gap = interval_from_ms(Min(subject_ms, END_UNIX_MS) - now_ms);

	pg_atomic_write_u64(&stats->last_error_at, GetCurrentTimestamp());
	pg_atomic_fetch_add_u64(&stats->errors, 1);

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

ClockStats
clock_stats(void)
{
	SharedStats *stats = shared_stats();
	ClockStats result = {0};

	for (Event wait = EVENT_RATE_WAIT; wait <= EVENT_ADVANCE_WAIT; wait++)
		result.waits += event_total(wait);
	result.errors = pg_atomic_read_u64(&stats->errors);
	pg_read_barrier();
	result.last_error_at = (TimestampTz) pg_atomic_read_u64(&stats->last_error_at);
	return result;
}
