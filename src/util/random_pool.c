/*
 * random_pool.c
 *		Strong random bits, fetched in bulk.
 *
 * Entering pg_strong_random costs far more than the bytes do, so each backend
 * keeps a pool.  The postmaster must never fill it, or all of its children
 * would inherit the same bytes.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "util/random_pool.h"

static uint64 pool[512];
static int words_left;

static pg_noinline void
fill_pool(void)
{
	Assert(IsUnderPostmaster || !IsPostmasterEnvironment);

	if (!pg_strong_random(pool, sizeof(pool)))
		ereport(ERROR,
				errcode(ERRCODE_INTERNAL_ERROR),
				errmsg("could not generate random values"));
	words_left = lengthof(pool);
}

uint64
random_word(void)
{
	uint64 word;

	if (unlikely(words_left == 0))
		fill_pool();

	/* Wipe it, so that a core dump does not give away what was issued. */
	word = pool[--words_left];
	pool[words_left] = 0;
	return word;
}
