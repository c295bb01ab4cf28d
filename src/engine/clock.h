/*
 * clock.h
 *		Reading the system clock, waiting for it, and giving up on it.
 */
#ifndef IDGEN_CLOCK_H
#define IDGEN_CLOCK_H

#include <time.h>

#include "runtime/events.h"

#define ERRCODE_IDGEN_CLOCK MAKE_SQLSTATE('I', 'D', '0', '0', '1')

/*
 * How far ahead of the clock a reservation may be, on top of max_lead and
 * max_wait, with no step of the clock to blame.
 */
#define CLOCK_SLACK_MS 3000

/* What one call has spent on waiting.  Starts zeroed. */
typedef struct ClockWait
{
	bool counted;	 /* has the call been counted as an event? */
	int64 behind_ms; /* time slept while the clock was behind */
} ClockWait;

/* Since the server started. */
typedef struct ClockErrors
{
	pg_atomic_uint64 unused; /* backends of 1.1 write here */
	pg_atomic_uint64 count;
	pg_atomic_uint64 last_at; /* a TimestampTz, or 0 */
} ClockErrors;

/*
 * Unix milliseconds by the precise clock.  The coarse one lags now(), so a
 * bound taken from now() would miss rows.
 */
static inline int64
clock_now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (int64) now.tv_sec * 1000 + (uint32) now.tv_nsec / 1000000;
}

extern void borrowed_lead_note(int64 until_ms, int64 now_ms);
extern int64 borrowed_lead_origin_ms(int64 time_ms);
extern void borrowed_lead_forget(void);
extern int64 clock_sleep(ClockWait *wait, Event reason, int64 wanted_ms);
extern void clock_fail(const char *subject, int64 subject_ms, int64 now_ms);

#endif /* IDGEN_CLOCK_H */
