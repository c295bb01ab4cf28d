/*
 * reservation.h
 *		The time up to which this database may issue IDs.
 */
#ifndef IDGEN_RESERVATION_H
#define IDGEN_RESERVATION_H

#include "port/atomics.h"

#include "engine/clock.h"
#include "runtime/guc.h"

/* What this backend knows of the reservation.  All zero covers nothing. */
typedef struct ReservationView
{
	int64 until_ms;	   /* flushed, and written since the server started */
	int64 renew_at_ms; /* when to look again; at most until_ms */
	int64 origin_ms;   /* until_ms, less any lead known to be borrowed */
	Oid sequence;
	uint32 generation; /* the cache's, when the view was taken */
	pg_atomic_uint32 *cache_generation;
} ReservationView;

extern ReservationView my_reservation;

extern void reservation_renew(int64 id_ms, ClockWait *wait);
extern int64 reservation_origin_ms(int64 until_ms, int64 now_ms);

/* The latest reservation that is worth waiting for. */
static inline int64
reservation_horizon_ms(int64 now_ms)
{
	return now_ms + idgen_max_lead_ms + idgen_max_wait_ms + CLOCK_SLACK_MS;
}

/* Has idgen_reset() begun, in any database, since we took our view? */
static inline bool
reservation_was_reset(void)
{
	return my_reservation.generation !=
		   pg_atomic_read_u32(my_reservation.cache_generation);
}

/* May an ID of this time be issued?  If not, renew and ask again. */
static inline bool
reservation_covers(int64 id_ms, int64 now_ms)
{
	return Max(id_ms, now_ms) < my_reservation.renew_at_ms &&
		   my_reservation.origin_ms <= reservation_horizon_ms(now_ms) &&
		   !reservation_was_reset();
}

#endif /* IDGEN_RESERVATION_H */
