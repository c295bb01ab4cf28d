/*
 * generator.h
 *		Unique, rising pairs of tick and sequence, for Snowflake and Flake.
 */
#ifndef IDGEN_GENERATOR_H
#define IDGEN_GENERATOR_H

#include "access/xact.h"
#include "port/atomics.h"

#include "settings_guard.h"
#include "tick.h"

/* What the generator needs to know of a format. */
typedef struct Generator
{
	pg_atomic_uint64 *counter;
	TickUnit unit;
	int sequence_bits;
	int64 starts_ms; /* the format holds times from here ... */
	int64 ends_ms;	 /* ... up to here, exclusive */
} Generator;

/* The part of an ID that the generator decides. */
typedef struct Stamp
{
	int64 tick; /* counted from 1970 */
	int32 sequence;
} Stamp;

extern void generator_init(Generator *generator, TickUnit unit,
						   int sequence_bits, int64 starts_ms, int64 ends_ms);
extern bool generator_next(const Generator *generator, Stamp *stamp);
extern void generator_refuse_read_only(const char *caller);

/*
 * Every function that issues IDs begins with this.  It runs on each call, or
 * the outcome would depend on whether a renewal happens to be due.
 */
static inline void
generator_check_allowed(const char *caller)
{
	if (unlikely(XactReadOnly))
		generator_refuse_read_only(caller);
	settings_guard();
}

#endif /* IDGEN_GENERATOR_H */
