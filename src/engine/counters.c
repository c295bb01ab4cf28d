/*
 * counters.c
 *		The server's counters: the newest tick and sequence issued.
 *
 * A counter is one atomic word, (Unix tick << sequence_bits) | sequence.  It
 * knows nothing of epochs, workers or field order, so one counter for each
 * tick unit and sequence width serves every layout in every database, with no
 * table to search, lock or evict from.
 *
 * Counters change only by compare-and-swap, and only counters_rewind() lowers
 * one.
 */
#include "postgres.h"

#include "engine/clock.h"
#include "engine/counters.h"
#include "runtime/shmem.h"
#include "util/atomic_max.h"

typedef union Counter
{
	pg_atomic_uint64 value;
	char own_cache_line[PG_CACHE_LINE_SIZE];
} Counter;

typedef struct Counters
{
	Counter counters[NUM_TICK_UNITS][MAX_SEQUENCE_BITS];
	pg_atomic_uint64 floor_ms; /* see counters_floor_ms() */
} Counters;

StaticAssertDecl(offsetof(Counters, floor_ms) == 80 * PG_CACHE_LINE_SIZE,
				 "backends of two releases share this struct");

#define shared_counters() shmem_words(AREA_COUNTERS, Counters)

pg_atomic_uint64 *
counter_for(TickUnit unit, int sequence_bits)
{
	Assert(sequence_bits >= 1 && sequence_bits <= MAX_SEQUENCE_BITS);
	return &shared_counters()->counters[unit][sequence_bits - 1].value;
}

/* The value that leaves no room in the tick that holds this time. */
static uint64
full_tick(TickUnit unit, int sequence_bits, int64 unix_ms)
{
	return ((tick_at(unit, unix_ms) + 1) << sequence_bits) - 1;
}

/* From now on, every ID is in a tick that starts at floor_ms or later. */
void
counters_raise(int64 floor_ms)
{
	if (floor_ms <= 0)
		return;
	if (floor_ms > clock_now_ms() + 1)
		atomic_raise_to(&shared_counters()->floor_ms, floor_ms);

	for (int unit = 0; unit < NUM_TICK_UNITS; unit++)
		for (int bits = 1; bits <= MAX_SEQUENCE_BITS; bits++)
			atomic_raise_to(counter_for(unit, bits),
							full_tick(unit, bits, floor_ms - 1));
}

/*
 * The highest floor that was ahead of the clock when it was raised.  A counter
 * that stands there is no sign that the clock has stepped back.
 */
int64
counters_floor_ms(void)
{
	return (int64) pg_atomic_read_u64(&shared_counters()->floor_ms);
}

/*
 * Is this tick full because of counters_raise(), rather than with IDs?  A raise
 * fills it for every width, so we ask a counter that is too wide to be in use.
 */
bool
counters_raised_through(TickUnit unit, int sequence_bits, uint64 tick)
{
	int bits = MAX_SEQUENCE_BITS - (sequence_bits == MAX_SEQUENCE_BITS);

	return pg_atomic_read_u64(counter_for(unit, bits)) + 1 == (tick + 1) << bits;
}

/* From now on, every ID is in a tick that no ID has used. */
void
counters_end_ticks(void)
{
	for (int unit = 0; unit < NUM_TICK_UNITS; unit++)
		for (int bits = 1; bits <= MAX_SEQUENCE_BITS; bits++)
			pg_atomic_fetch_or_u64(counter_for(unit, bits),
								   (UINT64CONST(1) << bits) - 1);
}

/*
 * Takes each counter that is past from_ms back to the tick of to_ms.  Only for
 * use under reservation_cache_begin_reset().
 */
void
counters_rewind(int64 from_ms, int64 to_ms)
{
	pg_atomic_write_u64(&shared_counters()->floor_ms, 0);

	for (int unit = 0; unit < NUM_TICK_UNITS; unit++)
		for (int bits = 1; bits <= MAX_SEQUENCE_BITS; bits++)
		{
			pg_atomic_uint64 *counter = counter_for(unit, bits);
			uint64 seen = pg_atomic_read_u64(counter);

			while (counter_time_ms(seen, unit, bits) > from_ms &&
				   !pg_atomic_compare_exchange_u64(counter, &seen,
												   full_tick(unit, bits, to_ms)))
				;
		}
}

/* The time of the counter that is furthest ahead. */
int64
counters_newest_ms(void)
{
	int64 newest_ms = 0;

	for (int unit = 0; unit < NUM_TICK_UNITS; unit++)
		for (int bits = 1; bits <= MAX_SEQUENCE_BITS; bits++)
		{
			uint64 value = pg_atomic_read_u64(counter_for(unit, bits));

			newest_ms = Max(newest_ms, counter_time_ms(value, unit, bits));
		}
	return newest_ms;
}
