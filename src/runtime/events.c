/*
 * events.c
 *		Counting waits and failures, for the view idgen_metrics.
 *
 * The counts are for the whole server, since it started.  All are of rare
 * paths, so an ID that comes at once costs nothing here.
 */
#include "postgres.h"

#include "port/atomics.h"

#include "runtime/events.h"
#include "runtime/shmem.h"

/* The area's size is fixed for good, so it has room for later releases. */
#define EVENT_SLOTS 64

StaticAssertDecl(NUM_EVENTS <= EVENT_SLOTS, "too many kinds of event");

static const char *const event_names[NUM_EVENTS] = {
	[EVENT_RATE_WAIT] = "rate_waits",
	[EVENT_CLOCK_STEP_WAIT] = "clock_step_waits",
	[EVENT_RESERVATION_WAIT] = "reservation_waits",
	[EVENT_ADVANCE_WAIT] = "advance_waits",
	[EVENT_LEASE_WAIT] = "lease_waits",
	[EVENT_RANGE_WAIT] = "range_waits",
	[EVENT_SETTING_ERROR] = "setting_errors",
	[EVENT_WORKER_ERROR] = "worker_errors",
	[EVENT_LAYOUT_ERROR] = "layout_errors",
	[EVENT_RESERVATION_ERROR] = "reservation_errors",
	[EVENT_LEASE_ERROR] = "lease_errors",
	[EVENT_LEASE_EXTENSION_ERROR] = "lease_extension_errors",
	[EVENT_RANGE_ERROR] = "range_errors",
	[EVENT_RANGE_PREFETCH_ERROR] = "range_prefetch_errors",
};

static void
initialize_counts(void *area)
{
	pg_atomic_uint64 *counts = area;

	for (int i = 0; i < EVENT_SLOTS; i++)
		pg_atomic_init_u64(&counts[i], 0);
}

static pg_atomic_uint64 *
shared_counts(void)
{
	return shmem_attach(AREA_EVENTS, EVENT_SLOTS * sizeof(pg_atomic_uint64),
						initialize_counts);
}

void
count_event(Event event)
{
	pg_atomic_fetch_add_u64(&shared_counts()[event], 1);
}

uint64
event_total(Event event)
{
	return pg_atomic_read_u64(&shared_counts()[event]);
}

const char *
event_name(Event event)
{
	return event_names[event];
}
