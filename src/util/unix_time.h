/*
 * unix_time.h
 *		Unix milliseconds, the unit of every ID's time, to and from timestamptz.
 */
#ifndef IDGEN_UNIX_TIME_H
#define IDGEN_UNIX_TIME_H

#include "utils/timestamp.h"

#define USECS_PER_MS INT64CONST(1000)
#define MS_PER_DAY (USECS_PER_DAY / USECS_PER_MS)
#define POSTGRES_EPOCH_UNIX_MS                                                 \
	((POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * MS_PER_DAY)

/* The first millisecond that timestamptz cannot hold, in the year 294277. */
#define END_UNIX_MS (END_TIMESTAMP / USECS_PER_MS + POSTGRES_EPOCH_UNIX_MS)

/* Division that rounds down on both sides of zero; divisor is positive. */
static inline int64
floor_divide(int64 dividend, int64 divisor)
{
	return dividend / divisor - (dividend % divisor < 0);
}

/* Rounds down.  The infinities land beyond every finite time. */
static inline int64
unix_ms_from_timestamp(TimestampTz timestamp)
{
	return floor_divide(timestamp, USECS_PER_MS) + POSTGRES_EPOCH_UNIX_MS;
}

/* Gives infinity from END_UNIX_MS on.  The time must not precede 4713 BC. */
static inline TimestampTz
unix_ms_to_timestamp(int64 unix_ms)
{
	if (unix_ms >= END_UNIX_MS)
		return DT_NOEND;
	return (unix_ms - POSTGRES_EPOCH_UNIX_MS) * USECS_PER_MS;
}

/* In days and time of day, as subtracting two timestamps gives it. */
static inline Interval *
interval_from_ms(int64 span_ms)
{
	Interval *interval = palloc0(sizeof(Interval));

	interval->day = (int32) (span_ms / MS_PER_DAY);
	interval->time = span_ms % MS_PER_DAY * USECS_PER_MS;
	return interval;
}

/* For messages. */
static inline char *
unix_ms_to_cstring(int64 unix_ms)
{
	return pstrdup(timestamptz_to_str(unix_ms_to_timestamp(unix_ms)));
}

#endif /* IDGEN_UNIX_TIME_H */
