/*
 * uuid_clock.c
 *		The rising time of UUID versions 7, 1 and 6.
 *
 * It comes from a shared counter whose next value is max(counter + 1, now), so
 * it rises across connections whatever the clock does.  Unlike generator.c this
 * stores nothing and never waits: it runs on standbys and in parallel workers,
 * and leaves uniqueness across restarts to the random bits.
 */
#include "postgres.h"

#include <time.h>

#include "port/atomics.h"

#include "engine/uuid_clock.h"
#include "format/uuid/uuid_bits.h"
#include "runtime/shmem.h"

typedef struct UuidClocks
{
	pg_atomic_uint64 unix_time; /* version 7: ms, and 16 bits of fraction */
	pg_atomic_uint64 ticks;		/* versions 1 and 6 */
} UuidClocks;

static void
initialize_clocks(void *area)
{
	UuidClocks *clocks = area;

	pg_atomic_init_u64(&clocks->unix_time, 0);
	pg_atomic_init_u64(&clocks->ticks, 0);
}

static UuidClocks *
shared_clocks(void)
{
	return shmem_attach(AREA_UUID_CLOCK, sizeof(UuidClocks), initialize_clocks);
}

/* A clock set before 1970 reads as 1970. */
static inline uint64
now_unix_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec < 0 ? 0 : (uint64) now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline uint64
advance(pg_atomic_uint64 *counter, uint64 now)
{
	uint64 last = pg_atomic_read_u64(counter);
	uint64 next;

	do
		next = Max(last + 1, now);
	while (!pg_atomic_compare_exchange_u64(counter, &last, next));
	return next;
}

static inline uint64
v7_time(uint64 unix_ns)
{
	return with_fraction(unix_ns / NSECS_PER_MS, unix_ns % NSECS_PER_MS,
						 V7_FRACTION_BITS + V7_EXTRA_BITS);
}

static inline uint64
gregorian_ticks(uint64 unix_ns)
{
	return unix_ns / 100 + UNIX_EPOCH_TICKS;
}

uint64
uuid_clock_next_v7(void)
{
	return advance(&shared_clocks()->unix_time, v7_time(now_unix_ns()));
}

uint64
uuid_clock_next_ticks(void)
{
	return advance(&shared_clocks()->ticks, gregorian_ticks(now_unix_ns()));
}

/* Of two resets at once, the second must not undo what followed the first. */
static void
rewind_counter(pg_atomic_uint64 *counter, uint64 from, uint64 to)
{
	uint64 seen = pg_atomic_read_u64(counter);

	while (seen > from && !pg_atomic_compare_exchange_u64(counter, &seen, to))
		;
}

/* A counter that is past from_ms starts again from the clock. */
void
uuid_clock_rewind(int64 from_ms)
{
	UuidClocks *clocks = shared_clocks();
	uint64 from_ns = (uint64) from_ms * NSECS_PER_MS;
	uint64 now_ns = now_unix_ns();

	rewind_counter(&clocks->unix_time, v7_time(from_ns), v7_time(now_ns));
	rewind_counter(&clocks->ticks, gregorian_ticks(from_ns),
				   gregorian_ticks(now_ns));
}
