/*
 * uuid_clock.c
 *		The rising time of UUID versions 7, 1 and 6.
 *
 * It comes from a shared counter whose next value is max(counter + 1, now), so
 * it rises across connections through a step of the clock.  A counter that
 * leads by more than idgen.max_lead returns to the clock.  Unlike generator.c
 * this stores nothing and never waits: it runs on standbys and in parallel
 * workers, and where a time comes twice, the random bits keep UUIDs apart.
 */
#include "postgres.h"

#include <time.h>

#include "engine/uuid_clock.h"
#include "format/uuid/uuid_bits.h"
#include "runtime/guc.h"
#include "runtime/shmem.h"

/* Calls that outrun the clock's resolution make a small lead by themselves. */
#define LEAST_LEAD_MS 1000
#define ANY_LEAD (-1)

typedef struct UuidClocks
{
	pg_atomic_uint64 unix_time; /* version 7: ms, and 16 bits of fraction */
	pg_atomic_uint64 ticks;		/* versions 1 and 6 */
} UuidClocks;

/* Turns Unix nanoseconds into a counter's unit. */
typedef uint64 (*TimeScale)(uint64 unix_ns);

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

static pg_attribute_always_inline uint64
advance(pg_atomic_uint64 *counter, TimeScale scale, int64 lead_ms)
{
	uint64 now = scale(now_unix_ns());
	uint64 allowed = (scale(NSECS_PER_MS) - scale(0)) * (uint64) lead_ms;
	uint64 last = pg_atomic_read_u64(counter);
	uint64 next;

	do
	{
		next = Max(last + 1, now);

		/* Look again: being descheduled after a reading looks like a step back. */
		if (lead_ms != ANY_LEAD && unlikely(next - now > allowed))
		{
			now = scale(now_unix_ns());
			next = last > now + allowed ? now : Max(last + 1, now);
		}
	} while (!pg_atomic_compare_exchange_u64(counter, &last, next));
	return next;
}

uint64
uuid_clock_next_v7(void)
{
	return advance(&shared_clocks()->unix_time, v7_time,
				   Max(idgen_max_lead_ms, LEAST_LEAD_MS));
}

uint64
uuid_clock_next_ticks(void)
{
	return advance(&shared_clocks()->ticks, gregorian_ticks,
				   Max(idgen_max_lead_ms, LEAST_LEAD_MS));
}

/* With a given node only 14 bits are random, which is too few to use a time twice. */
uint64
uuid_clock_next_node_ticks(void)
{
	return advance(shmem_attach_word(AREA_UUID_NODE_CLOCK), gregorian_ticks,
				   ANY_LEAD);
}

/* Each counter that leads by more than this starts again from the clock. */
void
uuid_clock_rewind(int lead_ms)
{
	advance(&shared_clocks()->unix_time, v7_time, lead_ms);
	advance(&shared_clocks()->ticks, gregorian_ticks, lead_ms);
	advance(shmem_attach_word(AREA_UUID_NODE_CLOCK), gregorian_ticks, lead_ms);
}
