/*
 * atomic_max.h
 *		Raising a shared number that others may raise too.
 */
#ifndef IDGEN_ATOMIC_MAX_H
#define IDGEN_ATOMIC_MAX_H

#include "port/atomics.h"

static inline void
atomic_raise_to(pg_atomic_uint64 *number, uint64 floor)
{
	uint64 seen = pg_atomic_read_u64(number);

	while (seen < floor && !pg_atomic_compare_exchange_u64(number, &seen, floor))
		;
}

#endif /* IDGEN_ATOMIC_MAX_H */
