/*
 * events.h
 *		Counting waits and failures, for the view idgen_metrics.
 *
 * The counts are for the whole server, since it started.  All are of rare
 * paths, so an ID that comes at once costs nothing here.
 */
#ifndef IDGEN_EVENTS_H
#define IDGEN_EVENTS_H

#include "runtime/shmem.h"

/* These number slots of shared memory, so new ones go at the end. */
typedef enum Event
{
	EVENT_RATE_WAIT,
	EVENT_CLOCK_STEP_WAIT,
	EVENT_RESERVATION_WAIT,
	EVENT_ADVANCE_WAIT,
	EVENT_LEASE_WAIT,
	EVENT_RANGE_WAIT,

	EVENT_SETTING_ERROR,
	EVENT_WORKER_ERROR,
	EVENT_LAYOUT_ERROR,
	EVENT_RESERVATION_ERROR,
	EVENT_LEASE_ERROR,
	EVENT_LEASE_EXTENSION_ERROR,
	EVENT_RANGE_ERROR,
	EVENT_RANGE_PREFETCH_ERROR,

	NUM_EVENTS
} Event;

/* The area's size is fixed for good, so it has room for later releases. */
typedef struct EventCounts
{
	pg_atomic_uint64 of[64];
} EventCounts;

static inline void
count_event(Event event)
{
	pg_atomic_fetch_add_u64(&shmem_words(AREA_EVENTS, EventCounts)->of[event], 1);
}

#endif /* IDGEN_EVENTS_H */
