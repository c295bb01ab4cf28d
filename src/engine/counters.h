/*
 * counters.h
 *		The server's counters: the newest tick and sequence issued.
 */
#ifndef IDGEN_COUNTERS_H
#define IDGEN_COUNTERS_H

#include "port/atomics.h"

#include "format/tick.h"

/* Up to this time, in 2248, the widest counter has room for any lead. */
#define COUNTER_END_MS (INT64CONST(1) << (63 - MAX_SEQUENCE_BITS))

extern pg_atomic_uint64 *counter_for(TickUnit unit, int sequence_bits);
extern void counters_raise(int64 floor_ms);
extern int64 counters_floor_ms(void);
extern bool counters_raised_through(TickUnit unit, int sequence_bits, uint64 tick);
extern void counters_end_ticks(void);
extern void counters_rewind(int64 from_ms, int64 to_ms);
extern int64 counters_newest_ms(void);

/* When the tick of a counter's value starts. */
static inline int64
counter_time_ms(uint64 value, TickUnit unit, int sequence_bits)
{
	return (int64) (value >> sequence_bits) * tick_ms(unit);
}

#endif /* IDGEN_COUNTERS_H */
