/*
 * uuid_generate.c
 *		Random and time-based UUIDs: versions 4, 7, 1 and 6, and TypeIDs.
 *
 * The time is a shared counter whose next value is max(counter + 1, now), so
 * it rises across connections through a step of the clock.  A counter that
 * leads by more than idgen.max_lead returns to the clock.  Unlike generator.c
 * this stores nothing and never waits: it runs on standbys and in parallel
 * workers, and where a time comes twice, the random bits keep UUIDs apart.
 */
#include "postgres.h"

#include "compat.h"

#include <time.h>

#include "format/typeid.h"
#include "format/uuid/uuid_bits.h"
#include "generate/uuid_generate.h"
#include "runtime/guc.h"
#include "runtime/shmem.h"
#include "util/fmgr_util.h"
#include "util/random_pool.h"
#include "util/unix_time.h"

#define NSECS_PER_MS 1000000

/*
 * Version 7's counter has this many bits of fraction beyond the payload's 12,
 * and they open the low word.  With 12 alone, more than four million UUIDs a
 * second, which one backend can make, would run ahead of the clock.
 */
#define V7_EXTRA_BITS 4

/* Calls that outrun the clock's resolution make a small lead by themselves. */
#define ALLOWED_LEAD_MS Max(idgen_max_lead_ms, 1000)
#define ANY_LEAD (-1)

typedef struct UuidClocks
{
	pg_atomic_uint64 unix_time; /* version 7: ms, and 16 bits of fraction */
	pg_atomic_uint64 ticks;		/* versions 1 and 6 */
} UuidClocks;

#define shared_clocks() shmem_words(AREA_UUID_CLOCK, UuidClocks)
#define node_clock() shmem_words(AREA_UUID_NODE_CLOCK, pg_atomic_uint64)

/* Turns Unix nanoseconds into a counter's unit. */
typedef uint64 (*TimeScale)(uint64 unix_ns);

/* Milliseconds as a fixed-point number: method 3 of RFC 9562, section 6.2. */
static inline uint64
with_fraction(uint64 ms, uint64 ns, int bits)
{
	return ms << bits | (ns << bits) / NSECS_PER_MS;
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

/* Each counter that leads by more than this starts again from the clock. */
void
uuid_clock_rewind(int lead_ms)
{
	advance(&shared_clocks()->unix_time, v7_time, lead_ms);
	advance(&shared_clocks()->ticks, gregorian_ticks, lead_ms);
	advance(node_clock(), gregorian_ticks, lead_ms);
}

SQL_FUNCTION(idgen_uuid_v4);
Datum
idgen_uuid_v4(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_pack(4, random_word(), random_word()));
}

static Bits128
uuid_next_v7(void)
{
	uint64 random_bits = random_word() >> (2 + V7_EXTRA_BITS);
	uint64 time = advance(&shared_clocks()->unix_time, v7_time, ALLOWED_LEAD_MS);

	return uuid_pack(7, time >> V7_EXTRA_BITS,
					 time << (62 - V7_EXTRA_BITS) | random_bits);
}

SQL_FUNCTION(idgen_uuid_v7);
Datum
idgen_uuid_v7(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_next_v7());
}

SQL_FUNCTION(idgen_typeid);
Datum
idgen_typeid(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "prefix");
	PG_RETURN_TEXT_P(
		typeid_write(prefix_from_datum(PG_GETARG_DATUM(0)), uuid_next_v7()));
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
		ereport(ERROR,
				errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("a version 7 UUID cannot hold the time %s",
					   timestamptz_to_str(time)),
				errdetail("It holds times from 1970 into the year 10889."),
				errhint("Check the time. For a bound, use uuid_v7_min() or uuid_v7_max()."));

	rest_ns = (time - unix_ms_to_timestamp(unix_ms)) * 1000;
	PG_RETURN_BITS(uuid_pack(7, with_fraction(unix_ms, rest_ns, V7_FRACTION_BITS),
							 random_word()));
}

static uint64
next_ticks(void)
{
	return advance(&shared_clocks()->ticks, gregorian_ticks, ALLOWED_LEAD_MS);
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

/* With a given node only 14 bits are random, which is too few to use a time twice. */
SQL_FUNCTION(idgen_uuid_v1_node);
Datum
idgen_uuid_v1_node(PG_FUNCTION_ARGS)
{
	uint64 ticks;
	uint64 low;

	require_argument(fcinfo, 0, "node");
	ticks = advance(node_clock(), gregorian_ticks, ANY_LEAD);
	low = (random_word() & ~MAC_MASK) | mac_to_number(PG_GETARG_MACADDR_P(0));
	PG_RETURN_BITS(uuid_pack(1, v1_payload_from_ticks(ticks), low));
}

SQL_FUNCTION(idgen_uuid_v6);
Datum
idgen_uuid_v6(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_pack(6, next_ticks(), random_node()));
}
