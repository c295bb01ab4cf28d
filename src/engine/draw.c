/*
 * draw.c
 *		The random number that sets this run of the server apart.
 *
 * It lives only in shared memory, so no copy of the data shares it and nothing
 * has to detect a copy.  Its low bits choose the worker, and its high bits
 * where ticks begin.  Each idgen_reset() moves both.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "engine/generator.h"
#include "runtime/shmem.h"
#include "util/random_pool.h"

#define CHOICE_BITS 40
#define WORKER_WIDTHS 32

/* The golden section of 2^64, which lands far from all its earlier multiples. */
#define RESET_STEP UINT64CONST(0x9E3779B97F4A7C15)

typedef struct Draw
{
	pg_atomic_uint64 number; /* 0 until it is drawn */
	pg_atomic_uint64 logged_worker[WORKER_WIDTHS];
} Draw;

static uint64
drawn_number(void)
{
	pg_atomic_uint64 *shared = &shmem_words(AREA_DRAW, Draw)->number;
	uint64 number;

	while (unlikely((number = pg_atomic_read_u64(shared)) == 0))
		pg_atomic_compare_exchange_u64(shared, &number, random_word());
	return number;
}

/* One of so many choices, counted from 0.  Each reset takes the next. */
int64
draw_choice(int64 choices, uint32 resets)
{
	uint64 low_bits = drawn_number() % (UINT64CONST(1) << CHOICE_BITS);

	return (int64) (low_bits + resets) % choices;
}

/*
 * Where a tick begins, in its lower half.  The hash is the same on all servers,
 * so two of them keep one distance, and never meet while each makes fewer IDs
 * in a tick than that.  With a hash of its own for each, every pair would meet
 * now and then.
 */
uint32
draw_first_sequence(uint64 tick, int sequence_bits, uint32 resets)
{
	uint64 half = UINT64CONST(1) << (sequence_bits - 1);
	uint64 fraction = (drawn_number() + resets * RESET_STEP) >> CHOICE_BITS;
	uint64 offset = fraction * half >> (64 - CHOICE_BITS);

	return (murmurhash32((uint32) tick) + offset) & (half - 1);
}

/* Logs a worker, which is never 0, unless another backend has. */
void
draw_log_worker(int worker_bits, int worker)
{
	pg_atomic_uint64 *logged =
		&shmem_words(AREA_DRAW, Draw)->logged_worker[worker_bits];

	if (pg_atomic_exchange_u64(logged, worker) != (uint64) worker)
		ereport(LOG,
				errmsg("idgen drew worker ID %d for layouts with %d worker bits",
					   worker, worker_bits),
				errhidestmt(true));
}
