/*
 * reservation.h
 *		The time up to which this database may issue IDs.
 */
#ifndef IDGEN_RESERVATION_H
#define IDGEN_RESERVATION_H

#include "port/atomics.h"

#include "engine/clock.h"
#include "runtime/guc.h"

/* This backend's view of the reservation.  All zero covers nothing. */
typedef struct ReservationView
{
	int64 until_ms;	   /* is durable, and this run's */
	int64 renew_at_ms; /* when to look again; at most until_ms */
	Oid sequence;
	uint32 generation; /* the view is void once the cache's differs */
	pg_atomic_uint32 *cache_generation;
} ReservationView;

extern ReservationView my_reservation;

extern void reservation_renew(int64 id_ms, ClockWait *wait);

/* The latest reservation that is worth waiting for. */
static inline int64
reservation_horizon_ms(int64 now_ms)
{
	return now_ms + idgen_max_lead_ms + idgen_max_wait_ms + CLOCK_SLACK_MS;
}

/* May an ID of this time be issued?  If not, renew and ask again. */
static inline bool
reservation_covers(int64 id_ms, int64 now_ms)
{
	return Max(id_ms, now_ms) < my_reservation.renew_at_ms &&
		   my_reservation.until_ms <= reservation_horizon_ms(now_ms) &&
		   my_reservation.generation ==
			   pg_atomic_read_u32(my_reservation.cache_generation);
}

#endif /* IDGEN_RESERVATION_H */
