/*
 * uuid_generate.c
 *		Random and time-based UUIDs: versions 4, 7, 1 and 6.
 */
#include "postgres.h"

#include "compat.h"

#include "engine/uuid_clock.h"
#include "format/uuid/uuid_bits.h"
#include "generate/uuid_generate.h"
#include "util/fmgr_util.h"
#include "util/random_pool.h"
#include "util/unix_time.h"

SQL_FUNCTION(idgen_uuid_v4);
Datum
idgen_uuid_v4(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_pack(4, random_word(), random_word()));
}

Bits128
uuid_next_v7(void)
{
	uint64 random_bits = random_word() >> (2 + V7_EXTRA_BITS);
	uint64 time = uuid_clock_next_v7();

	return uuid_pack(7, time >> V7_EXTRA_BITS,
					 time << (62 - V7_EXTRA_BITS) | random_bits);
}

SQL_FUNCTION(idgen_uuid_v7);
Datum
idgen_uuid_v7(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_next_v7());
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
	PG_RETURN_BITS(uuid_pack(1, v1_payload_from_ticks(uuid_clock_next_ticks()),
							 random_node()));
}

SQL_FUNCTION(idgen_uuid_v1_node);
Datum
idgen_uuid_v1_node(PG_FUNCTION_ARGS)
{
	uint64 low;

	require_argument(fcinfo, 0, "node");
	low = (random_word() & ~MAC_MASK) | mac_to_number(PG_GETARG_MACADDR_P(0));
	PG_RETURN_BITS(
		uuid_pack(1, v1_payload_from_ticks(uuid_clock_next_node_ticks()), low));
}

SQL_FUNCTION(idgen_uuid_v6);
Datum
idgen_uuid_v6(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(uuid_pack(6, uuid_clock_next_ticks(), random_node()));
}
