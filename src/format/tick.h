/*
 * tick.h
 *		The units in which an ID counts time and the IDs within that time.
 */
#ifndef IDGEN_TICK_H
#define IDGEN_TICK_H

#define MAX_SEQUENCE_BITS 20

/* These values are stored in snowflake_layout. */
typedef enum TickUnit
{
	TICK_1MS,
	TICK_10MS,
	TICK_100MS,
	TICK_1S,
	NUM_TICK_UNITS
} TickUnit;

static inline int64
tick_ms(TickUnit unit)
{
	static const int16 lengths[NUM_TICK_UNITS] = {1, 10, 100, 1000};

	return lengths[unit];
}

/* The tick that holds a time from 1970 on. */
static inline uint64
tick_at(TickUnit unit, uint64 unix_ms)
{
	return unit == TICK_1MS ? unix_ms : unix_ms / tick_ms(unit);
}

#endif /* IDGEN_TICK_H */
