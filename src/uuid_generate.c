/*
 * uuid_generate.c
 *		Random and time-based UUIDs: versions 4, 7, 1 and 6.
 *
 * The time comes from a shared counter whose next value is max(counter + 1,
 * now), so it rises across connections whatever the clock does.  Unlike
 * generator.c this stores nothing and never waits: it runs on standbys and in
 * parallel workers, and leaves uniqueness across restarts to the random bits.
 */
#include "postgres.h"

#include "compat.h"

#include <time.h>

#include "port/atomics.h"

#include "arguments.h"
#include "random_pool.h"
#include "shared_area.h"
#include "unix_time.h"
#include "uuid_layout.h"

#define NSECS_PER_MS 1000000

/*
 * Version 7's counter has this many bits of fraction beyond the payload's 12,
 * and they open the low word.  With 12 alone, more than four million UUIDs a
 * second, which one backend can make, would run ahead of the clock.
 */
#define V7_EXTRA_BITS 4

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
	return shared_area_attach(AREA_UUID_CLOCK, sizeof(UuidClocks),
							  initialize_clocks);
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

/* Milliseconds as a fixed-point number: method 3 of RFC 9562, section 6.2. */
static inline uint64
with_fraction(uint64 ms, uint64 ns, int bits)
{
	return ms << bits | (ns << bits) / NSECS_PER_MS;
}

SQL_FUNCTION(idgen_uuid_v4);
Datum
idgen_uuid_v4(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_pack(4, random_word(), random_word()));
}

SQL_FUNCTION(idgen_uuid_v7);
Datum
idgen_uuid_v7(PG_FUNCTION_ARGS)
{
	uint64 random_bits = random_word() >> (2 + V7_EXTRA_BITS);
	uint64 now_ns = now_unix_ns();
	uint64 time =
		advance(&shared_clocks()->unix_time,
				with_fraction(now_ns / NSECS_PER_MS, now_ns % NSECS_PER_MS,
							  V7_FRACTION_BITS + V7_EXTRA_BITS));

	PG_RETURN_BITS(uuid_pack(7, time >> V7_EXTRA_BITS,
							 time << (62 - V7_EXTRA_BITS) | random_bits));
}

SQL_FUNCTION(idgen_uuid_v7_at);
Datum
idgen_uuid_v7_at(PG_FUNCTION_ARGS)
{
	TimestampTz time;
	int64 unix_ms;
	int64 rest_ns;

	require_argument(fcinfo, 0, "generated_at");
	time = PG_GETARG_TIMESTAMPTZ(0);
	unix_ms = unix_ms_from_timestamp(time);
	if (unix_ms < 0 || unix_ms >= V7_END_MS)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("a version 7 UUID cannot hold the time %s",
					   timestamptz_to_str(time)),
				errdetail("It holds times from 1970 into the year 10889."),
				errhint(
					"Check the time. For a bound, use uuid_v7_min() or uuid_v7_max()."));

	rest_ns = (time - unix_ms_to_timestamp(unix_ms)) * 1000;
	PG_RETURN_BITS(uuid_pack(7, with_fraction(unix_ms, rest_ns, V7_FRACTION_BITS),
							 random_word()));
}

static uint64
next_ticks(void)
{
	return advance(&shared_clocks()->ticks,
				   now_unix_ns() / 100 + UNIX_EPOCH_TICKS);
}

/* The low word of versions 1 and 6 is a clock sequence, here random, and a node. */
static uint64
random_node(void)
{
	return random_word() | MAC_MULTICAST;
}

SQL_FUNCTION(idgen_uuid_v1);
Datum
idgen_uuid_v1(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(
		uuid_pack(1, v1_payload_from_ticks(next_ticks()), random_node()));
}

SQL_FUNCTION(idgen_uuid_v1_node);
Datum
idgen_uuid_v1_node(PG_FUNCTION_ARGS)
{
	uint64 low;

	require_argument(fcinfo, 0, "node");
	low = (random_word() & ~MAC_MASK) | mac_to_number(PG_GETARG_MACADDR_P(0));
	PG_RETURN_BITS(uuid_pack(1, v1_payload_from_ticks(next_ticks()), low));
}

SQL_FUNCTION(idgen_uuid_v6);
Datum
idgen_uuid_v6(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_pack(6, next_ticks(), random_node()));
}
