/*
 * events.h
 *		Counting waits and failures, for the view idgen_metrics.
 */
#ifndef IDGEN_EVENTS_H
#define IDGEN_EVENTS_H

/* These number slots of shared memory, so new ones go at the end. */
typedef enum Event
{
	EVENT_RATE_WAIT, /* the first four are waits for the clock */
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

extern void count_event(Event event);
extern uint64 event_total(Event event);
extern const char *event_name(Event event);

#endif /* IDGEN_EVENTS_H */
