/*
 * reservation_cache.h
 *		Which reservations this run of the server has written.
 */
#ifndef IDGEN_RESERVATION_CACHE_H
#define IDGEN_RESERVATION_CACHE_H

#include "port/atomics.h"

#define NOT_WRITTEN (-1)

/* What the cache says of one sequence. */
typedef struct CachedReservation
{
	int64 last_written_ms; /* or NOT_WRITTEN */
	bool has_room;		   /* could it record a new value? */
	uint32 generation;	   /* for reservation_cache_record() */
} CachedReservation;

extern pg_atomic_uint32 *reservation_cache_generation(void);
extern CachedReservation reservation_cache_read(Oid sequence, int64 now_ms);
extern CachedReservation reservation_cache_latest(Oid *sequence);
extern void reservation_cache_record(Oid sequence, int64 last_written_ms,
									 int64 now_ms, uint32 generation);
extern void reservation_cache_begin_reset(void);
extern void reservation_cache_end_reset(void);

#endif /* IDGEN_RESERVATION_CACHE_H */
