/*
 * reservation.h
 *		The time up to which this database may issue IDs.
 */
#ifndef IDGEN_RESERVATION_H
#define IDGEN_RESERVATION_H

#include "utils/relcache.h"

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

#define NOT_WRITTEN (-1)

/* What the cache says of one sequence. */
typedef struct CachedReservation
{
	Oid sequence;
	int64 last_written_ms; /* or NOT_WRITTEN */
	bool has_room;		   /* could it record a new value? */
	uint32 generation;	   /* for reservation_cache_record() */
} CachedReservation;

extern ReservationView my_reservation;

extern void reservation_renew(int64 id_ms, ClockWait *wait);
extern int64 reservation_origin_ms(int64 until_ms, int64 now_ms);

/* reservation_cache.c */
extern pg_atomic_uint32 *reservation_cache_generation(void);
extern CachedReservation reservation_cache_read(Oid sequence, int64 now_ms);
extern void reservation_cache_record(Oid sequence, int64 last_written_ms,
									 int64 now_ms, uint32 generation);
extern void reservation_cache_begin_reset(void);
extern void reservation_cache_end_reset(void);

/* reservation_sequence.c */
extern Relation reservation_seq_lock(bool wait);
extern void reservation_seq_unlock(Relation sequence);
extern int64 reservation_seq_read(Relation sequence);
extern void reservation_seq_write_and_flush(Relation sequence, int64 until_ms);
extern bool reservation_seq_holds(Oid oid, int64 until_ms);
extern int64 reservation_seq_read_unlocked(void);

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
