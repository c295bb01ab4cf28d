/*
 * deadline.h
 *		Time limits that a step of the system clock does not move.
 */
#ifndef IDGEN_DEADLINE_H
#define IDGEN_DEADLINE_H

#include "portability/instr_time.h"

/* Milliseconds on the monotonic clock. */
typedef int64 Deadline;

static inline Deadline
deadline_after(int64 timeout_ms)
{
	instr_time now;

	INSTR_TIME_SET_CURRENT(now);
	return (int64) INSTR_TIME_GET_MILLISEC(now) + timeout_ms;
}

static inline long
deadline_left_ms(Deadline deadline)
{
	int64 left_ms = deadline - deadline_after(0);

	return (long) Max(left_ms, 0);
}

static inline bool
deadline_passed(Deadline deadline)
{
	return deadline_left_ms(deadline) == 0;
}

#endif /* IDGEN_DEADLINE_H */
