/*
 * advance_reset.c
 *		Moving the generator by hand: idgen_advance() and idgen_reset().
 */
#include "postgres.h"

#include "compat.h"

#include "utils/rel.h"

#include "engine/clock.h"
#include "engine/counters.h"
#include "engine/reservation.h"
#include "generate/uuid_generate.h"
#include "runtime/write_check.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"
#include "worker/lease.h"
#include "worker/worker_id.h"

/*
 * Waits, for less than a second, until the longest tick that follows past_ms is
 * within max_lead.  Otherwise a loop of advances would keep that tick out of
 * reach for good, in every database.
 */
static void
wait_for_room(int64 past_ms, ClockWait *wait)
{
	int64 next_tick_ms = (int64) (tick_at(TICK_1S, past_ms) + 1) *
						 tick_ms(TICK_1S);
	int64 left_ms = next_tick_ms - (clock_now_ms() + idgen_max_lead_ms);

	while (left_ms > 0)
		left_ms -= clock_sleep(wait, EVENT_ADVANCE_WAIT, left_ms);
}

SQL_FUNCTION(idgen_advance);
Datum
idgen_advance(PG_FUNCTION_ARGS)
{
	int64 past_ms = unix_ms_from_timestamp(PG_GETARG_TIMESTAMPTZ(0));
	int64 now_ms = clock_now_ms();
	ClockWait wait = {0};

	check_can_generate(fcinfo);
	if (past_ms > now_ms + idgen_max_lead_ms)
		ereport(ERROR,
				errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("cannot advance beyond idgen.max_lead"),
				errdetail("The time is %s, the clock reads %s, and idgen.max_lead is %d ms.",
						  unix_ms_to_cstring(past_ms),
						  unix_ms_to_cstring(now_ms), idgen_max_lead_ms),
				errhint("Check both servers' clocks and the layout that gave this time, or wait until it is nearer."));

	if (past_ms > now_ms)
	{
		wait_for_room(past_ms, &wait);
		borrowed_lead_note(past_ms + 1, clock_now_ms());
	}

	/* Durable first: no counter may stand beyond the reservation. */
	while (!reservation_covers(past_ms + 1, clock_now_ms()))
		reservation_renew(past_ms + 1, &wait);
	counters_raise(past_ms + 1);

	PG_RETURN_VOID();
}

/*
 * Every reservation now counts as inherited.  One that is still far ahead makes
 * its database fail until it is reset too.  Any other binds the counters again,
 * so that database repeats nothing.
 */
static void
rewind_server(int64 far_ms, int64 now_ms)
{
	borrowed_lead_forget();
	reservation_cache_begin_reset();
	counters_rewind(far_ms, now_ms);
	flake_worker_forget_random();
	reservation_cache_end_reset();
}

/* Takes the counters and this database's reservation back from beyond far_ms. */
static void
rewind_to_clock(Relation sequence, int64 far_ms, int64 now_ms)
{
	CachedReservation cached = reservation_cache_read(RelationGetRelid(sequence),
													  now_ms);

	/*
	 * After one incident, only the first database's reset finds the server
	 * ahead or a view to void.  If each took another worker, a few databases
	 * would bring js53 round to the first again.
	 */
	if (counters_newest_ms() >= far_ms ||
		cached.last_written_ms != NOT_WRITTEN || !cached.has_room)
		rewind_server(far_ms, now_ms);

	if (reservation_seq_read(sequence) > far_ms)
		reservation_seq_write_and_flush(sequence,
										Max(now_ms, counters_newest_ms()) + 1);
}

/*
 * A lead within CLOCK_SLACK_MS is normal and soon over, so it is left alone.
 * That makes a needless reset harmless.
 */
SQL_FUNCTION(idgen_reset);
Datum
idgen_reset(PG_FUNCTION_ARGS)
{
	bool dry_run = PG_GETARG_BOOL(0);
	Relation sequence;
	int64 now_ms;
	int64 far_ms;
	int64 until_ms;
	Datum values[2];
	bool nulls[2];

	check_can_write(fcinfo);
	sequence = reservation_seq_lock(true);
	now_ms = clock_now_ms();
	far_ms = now_ms + CLOCK_SLACK_MS;
	until_ms = Max(reservation_seq_read(sequence),
				   reservation_cache_read(RelationGetRelid(sequence), now_ms)
					   .last_written_ms);
	until_ms = Max(until_ms, counters_newest_ms() + 1);

	if (!dry_run && until_ms > far_ms)
	{
		rewind_to_clock(sequence, far_ms, now_ms);
		ereport(LOG,
				errmsg("idgen was reset: the times from %s until %s will be used again",
					   unix_ms_to_cstring(now_ms),
					   unix_ms_to_cstring(until_ms)));
	}
	reservation_seq_unlock(sequence);

	/* UUIDs put no span at risk, as their random bits keep them apart. */
	if (!dry_run)
		uuid_clock_rewind(CLOCK_SLACK_MS);
	if (!dry_run && worker_source() == SOURCE_LEASED)
		lease_cache_drop_all();

	values[0] = TimestampTzGetDatum(unix_ms_to_timestamp(now_ms));
	values[1] = TimestampTzGetDatum(unix_ms_to_timestamp(until_ms));
	nulls[0] = nulls[1] = until_ms <= far_ms;
	return return_record(fcinfo, values, nulls, lengthof(values));
}
