/*
 * reservation.c
 *		The time up to which this database may issue IDs.
 *
 * The counters die with the server, so each database keeps a durable promise:
 * no ID at or after this time has been issued.  Whoever finds a reservation
 * that this run of the server did not write starts above it, wherever the clock
 * then stands.
 *
 * reservation_sequence.c stores the value, and reservation_cache.c knows
 * whether this run wrote it.  Each backend keeps a view of it, and comes here
 * about once a second.
 */
#include "postgres.h"

#include "utils/inval.h"
#include "utils/rel.h"

#include "engine/clock.h"
#include "engine/counters.h"
#include "engine/reservation.h"

/*
 * A renewal reaches this far past the clock, or past an ID that leads it.  The
 * second is shorter because each restart adds it to the lead.
 */
#define PAST_CLOCK_MS 1000
#define PAST_ID_MS 300

/*
 * Renewal starts this long before it is needed.  One backend then waits for the
 * flush while the others carry on, and look again after RETRY_MS.
 */
#define EARLY_MS 100
#define RETRY_MS 10

ReservationView my_reservation;

/* DDL may have replaced the sequence, or its value. */
static void
invalidate_view(Datum arg, Oid relation)
{
	if (relation == InvalidOid || relation == my_reservation.sequence)
		my_reservation.until_ms = my_reservation.renew_at_ms = 0;
}

/* The time by which a reservation is held against the horizon. */
int64
reservation_origin_ms(int64 until_ms, int64 now_ms)
{
	if (until_ms <= reservation_horizon_ms(now_ms))
		return until_ms;
	return borrowed_lead_origin_ms(until_ms);
}

static void
set_view(Oid sequence, int64 until_ms, uint32 generation, int64 now_ms)
{
	my_reservation.until_ms = until_ms;
	my_reservation.renew_at_ms = until_ms - EARLY_MS;
	my_reservation.origin_ms = reservation_origin_ms(until_ms, now_ms);
	my_reservation.sequence = sequence;
	my_reservation.generation = generation;
}

/*
 * A new backend would spend much of its first call on the catalogs that lead to
 * the sequence.  If another has just renewed, the cache can name it instead.
 */
static bool
take_first_view(int64 due_ms, int64 now_ms)
{
	CachedReservation cached = reservation_cache_read(InvalidOid, now_ms);
	int64 until_ms = cached.last_written_ms;

	if (due_ms >= until_ms - EARLY_MS ||
		until_ms > reservation_horizon_ms(now_ms) ||
		!reservation_seq_holds(cached.sequence, until_ms))
		return false;
	set_view(cached.sequence, until_ms, cached.generation, now_ms);
	return true;
}

/*
 * With the sequence locked, brings our view up to date and past id_ms.  Returns
 * 0, or how long to wait for the clock before trying again.
 */
static int64
renew_locked(Relation sequence, int64 id_ms)
{
	Oid oid = RelationGetRelid(sequence);
	int64 now_ms = clock_now_ms();
	CachedReservation cached = reservation_cache_read(oid, now_ms);
	int64 stored_ms = reservation_seq_read(sequence);
	int64 until_ms = Max(stored_ms, cached.last_written_ms);
	bool inherited = stored_ms != cached.last_written_ms;

	/* Fail before the counters see it, or all databases would fail. */
	if ((inherited ? until_ms : reservation_origin_ms(until_ms, now_ms)) >
		reservation_horizon_ms(now_ms))
		clock_fail("this database's reservation", until_ms, now_ms);

	id_ms = Max(id_ms, now_ms);
	if (inherited)
	{
		/*
		 * With no room in the cache, our own value will look inherited too;
		 * taking no lead keeps that from adding up.
		 */
		int64 allowed_ms = now_ms + (cached.has_room ? idgen_max_lead_ms : 0);

		if (stored_ms > allowed_ms)
			return stored_ms - allowed_ms;

		/* A restart alone leaves no more than PAST_CLOCK_MS. */
		if (stored_ms > now_ms + PAST_CLOCK_MS)
			borrowed_lead_note(stored_ms, now_ms);

		/* This must bind every counter before the cache calls it ours. */
		counters_raise(stored_ms);
		id_ms = Max(id_ms, stored_ms);
	}

	/* An inherited value may never have been flushed, so write it again. */
	if (inherited || id_ms >= until_ms - EARLY_MS)
	{
		until_ms = Max(until_ms, Max(now_ms + PAST_CLOCK_MS, id_ms + PAST_ID_MS));
		reservation_seq_write_and_flush(sequence, until_ms);
		reservation_cache_record(oid, until_ms, now_ms, cached.generation);
	}

	set_view(oid, until_ms, cached.generation, now_ms);
	return 0;
}

/*
 * Takes one step towards covering an ID of this time.  The step may move the
 * counters or sleep, so the caller starts over afterwards.
 */
void
reservation_renew(int64 id_ms, ClockWait *wait)
{
	int64 now_ms = clock_now_ms();
	int64 due_ms = Max(id_ms, now_ms);
	bool early = due_ms >= my_reservation.renew_at_ms &&
				 due_ms < my_reservation.until_ms;
	Relation sequence;
	int64 wait_ms;

	if (my_reservation.cache_generation == NULL)
	{
		my_reservation.cache_generation = reservation_cache_generation();
		CacheRegisterRelcacheCallback(invalidate_view, (Datum) 0);
		if (take_first_view(due_ms, now_ms))
			return;
	}

	sequence = reservation_seq_lock(!early);
	if (sequence == NULL)
	{
		my_reservation.renew_at_ms = Min(due_ms + RETRY_MS,
										 my_reservation.until_ms);
		return;
	}
	wait_ms = renew_locked(sequence, id_ms);
	reservation_seq_unlock(sequence);

	if (wait_ms > 0)
		clock_sleep(wait, EVENT_RESERVATION_WAIT, wait_ms);
}
