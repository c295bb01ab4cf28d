/*
 * generator.h
 *		Unique, rising pairs of tick and sequence, for Snowflake and Flake.
 *
 * The next value of a counter is max(counter + 1, now << sequence_bits).  A
 * full tick carries into the next by itself, and a step back of the clock
 * changes nothing.  A value that opens a tick skips ahead within it, to where
 * draw.c says.  The value is issued by one compare-and-swap, provided that
 *
 *	- the format can hold its time,
 *	- that time leads the clock by no more than idgen.max_lead, and
 *	- the database's reservation covers it.
 *
 * All three are checked first, so a call that fails consumes nothing.
 */
#ifndef IDGEN_GENERATOR_H
#define IDGEN_GENERATOR_H

#include "engine/counters.h"
#include "engine/reservation.h"

/* What the generator needs to know of a format. */
typedef struct Generator
{
	pg_atomic_uint64 *counter; /* from counter_for() */
	TickUnit unit;
	int sequence_bits;
	int64 starts_ms; /* the format holds times from here ... */
	int64 ends_ms;	 /* ... up to here, exclusive */
} Generator;

/* The part of an ID that the generator decides. */
typedef struct TickAndSequence
{
	int64 tick; /* counted from 1970 */
	int32 sequence;
} TickAndSequence;

extern bool generator_allow_lead(const Generator *generator, int64 last_ms,
								 int64 next_ms, ClockWait *wait);
extern int32 generator_open_tick(const Generator *generator, uint64 last,
								 uint64 next, int count, int64 now_ms);
extern int64 generator_origin_ms(int64 last_ms);
extern void generator_end_tick(const Generator *generator, int64 tick);
extern void generator_refuse_clock(int64 now_ms);

/* draw.c */
extern int64 draw_choice(int64 choices, uint32 resets);
extern uint32 draw_first_sequence(uint64 tick, int sequence_bits, uint32 resets);
extern void draw_log_worker(int worker_bits, int worker);

/*
 * Issues "count" consecutive values of one tick, which must be able to hold
 * them, and gives the first.  If the format cannot hold their time, issues
 * nothing and returns false, with that time in first->tick.
 */
static pg_attribute_always_inline bool
generator_next(const Generator *generator, int count, TickAndSequence *first)
{
	TickUnit unit = generator->unit;
	int bits = generator->sequence_bits;
	uint64 sequence_mask = (UINT64CONST(1) << bits) - 1;
	ClockWait wait = {0};

	for (;;)
	{
		int64 now_ms = clock_now_ms();
		uint64 last = pg_atomic_read_u64(generator->counter);
		uint64 next;
		int64 next_ms;

		if (unlikely(now_ms < 0 || now_ms >= COUNTER_END_MS))
			generator_refuse_clock(now_ms);

		next = Max(last + 1, tick_at(unit, now_ms) << bits);
		if (count > 1 && (next & sequence_mask) + count - 1 > sequence_mask)
			next = (next | sequence_mask) + 1;
		next_ms = counter_time_ms(next, unit, bits);
		first->tick = (int64) (next >> bits);
		first->sequence = (int32) (next & sequence_mask);

		if (unlikely(next_ms > now_ms + idgen_max_lead_ms) &&
			!generator_allow_lead(generator, counter_time_ms(last, unit, bits),
								  next_ms, &wait))
			continue;
		if (unlikely(next_ms < generator->starts_ms ||
					 next_ms >= generator->ends_ms))
			return false;
		if (unlikely(first->sequence == 0))
		{
			first->sequence = generator_open_tick(generator, last, next, count,
												  now_ms);
			next += first->sequence;
		}

		/* A value that was taken during a reset is thrown away; see README. */
		if (unlikely(!reservation_covers(next_ms, now_ms)))
			reservation_renew(next_ms, &wait);
		else if (pg_atomic_compare_exchange_u64(generator->counter, &last,
												next + (count - 1)) &&
				 likely(!reservation_was_reset()))
			return true;
	}
}

#endif /* IDGEN_GENERATOR_H */
