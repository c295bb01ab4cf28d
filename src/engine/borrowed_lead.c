/*
 * borrowed_lead.c
 *		Telling a lead that was borrowed from a step back of the clock.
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

#include "engine/borrowed_lead.h"
#include "engine/clock.h"
#include "runtime/shmem.h"
#include "util/atomic_max.h"

typedef struct BorrowedLead
{
	pg_atomic_uint64 until_ms; /* the furthest time that was borrowed */
	pg_atomic_uint64 clock_ms; /* the latest reading at which any was */
} BorrowedLead;

static void
initialize_lead(void *area)
{
	BorrowedLead *lead = area;

	pg_atomic_init_u64(&lead->until_ms, 0);
	pg_atomic_init_u64(&lead->clock_ms, 0);
}

static BorrowedLead *
shared_lead(void)
{
	return shmem_attach(AREA_BORROWED_LEAD, sizeof(BorrowedLead), initialize_lead);
}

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
