/*
 * flake_generate.c
 *		flake_generate().
 */
#include "postgres.h"

#include "compat.h"

#include "engine/generator.h"
#include "format/flake/flake.h"
#include "runtime/write_check.h"
#include "util/fmgr_util.h"
#include "worker/worker_id.h"

static Bits128
next_flake(uint64 worker)
{
	static Generator generator = {.unit = TICK_1MS,
								  .sequence_bits = FLAKE_SEQUENCE_BITS,
								  .ends_ms = PG_INT64_MAX};
	TickAndSequence stamp;

	if (unlikely(generator.counter == NULL))
		generator.counter = counter_for(TICK_1MS, FLAKE_SEQUENCE_BITS);

	/* A flake holds every time that the generator accepts from the clock. */
	if (unlikely(!generator_next(&generator, 1, &stamp)))
		elog(ERROR, "time does not fit a flake");
	return flake_pack(stamp.tick, worker, stamp.sequence);
}

SQL_FUNCTION(idgen_flake_generate);
Datum
idgen_flake_generate(PG_FUNCTION_ARGS)
{
	uint64 worker;
	uint32 generation;
	Bits128 flake;

	check_can_generate(fcinfo);

	/* A reset changes the random worker, so the one that we read may be stale. */
	do
	{
		generation = my_reservation.generation;
		(void) flake_worker_find(&worker, false);
		flake = next_flake(worker);
	} while (unlikely(generation != my_reservation.generation));
	PG_RETURN_BITS(flake);
}

SQL_FUNCTION(idgen_flake_generate_worker);
Datum
idgen_flake_generate_worker(PG_FUNCTION_ARGS)
{
	check_can_generate(fcinfo);
	require_argument(fcinfo, 0, "worker");
	PG_RETURN_BITS(next_flake(mac_to_number(PG_GETARG_MACADDR_P(0))));
}
