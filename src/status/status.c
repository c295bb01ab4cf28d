/*
 * status.c
 *		What the views idgen_status and idgen_metrics show.
 *
 * It must work when nothing else does, so it never fails on account of the
 * clock or a setting, and it writes nothing.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/objectaddress.h"
#include "catalog/pg_type.h"
#include "utils/array.h"

#include "engine/counters.h"
#include "engine/reservation.h"
#include "util/fmgr_util.h"
#include "util/mac.h"
#include "util/unix_time.h"
#include "worker/worker_id.h"

static const char *const event_names[NUM_EVENTS] = {
	[EVENT_RATE_WAIT] = "rate_waits",
	[EVENT_CLOCK_STEP_WAIT] = "clock_step_waits",
	[EVENT_RESERVATION_WAIT] = "reservation_waits",
	[EVENT_ADVANCE_WAIT] = "advance_waits",
	[EVENT_LEASE_WAIT] = "lease_waits",
	[EVENT_RANGE_WAIT] = "range_waits",
	[EVENT_SETTING_ERROR] = "setting_errors",
	[EVENT_WORKER_ERROR] = "worker_errors",
	[EVENT_LAYOUT_ERROR] = "layout_errors",
	[EVENT_RESERVATION_ERROR] = "reservation_errors",
	[EVENT_LEASE_ERROR] = "lease_errors",
	[EVENT_LEASE_EXTENSION_ERROR] = "lease_extension_errors",
	[EVENT_RANGE_ERROR] = "range_errors",
	[EVENT_RANGE_PREFETCH_ERROR] = "range_prefetch_errors",
};

static int64
event_total(Event event)
{
	return (int64) pg_atomic_read_u64(
		&shmem_words(AREA_EVENTS, EventCounts)->of[event]);
}

SQL_FUNCTION(idgen_status_row);
Datum
idgen_status_row(PG_FUNCTION_ARGS)
{
	int64 reserved_ms = reservation_seq_read_unlocked();
	int64 newest_ms = counters_newest_ms();
	int64 lead_ms = newest_ms - clock_now_ms();
	ClockErrors *errors = shmem_words(AREA_CLOCK, ClockErrors);
	int64 waits = event_total(EVENT_RATE_WAIT) +
				  event_total(EVENT_CLOCK_STEP_WAIT) +
				  event_total(EVENT_RESERVATION_WAIT) +
				  event_total(EVENT_ADVANCE_WAIT);
	TimestampTz error_at = (TimestampTz) pg_atomic_read_u64(&errors->last_at);
	uint64 flake_worker = 0;
	bool has_flake_worker = flake_worker_find(&flake_worker, true);
	Datum values[] = {
		Int32GetDatum(idgen_worker_id),
		Int32GetDatum(idgen_datacenter_id),
		mac_number_to_datum(flake_worker),
		TimestampTzGetDatum(unix_ms_to_timestamp(reserved_ms)),
		IntervalPGetDatum(interval_from_ms(Max(lead_ms, 0))),
		Int64GetDatum(waits),
		Int64GetDatum((int64) pg_atomic_read_u64(&errors->count)),
		TimestampTzGetDatum(error_at),
	};
	bool nulls[] = {idgen_worker_id == WORKER_UNSET,
					false,
					!has_flake_worker,
					reserved_ms == 0,
					false,
					false,
					false,
					error_at == 0};

	return return_record(fcinfo, values, nulls, lengthof(values));
}

SQL_FUNCTION(idgen_event_totals);
Datum
idgen_event_totals(PG_FUNCTION_ARGS)
{
	List *names = NIL;
	Datum totals[NUM_EVENTS];
	Datum values[2];
	bool nulls[2] = {0};

	for (Event event = 0; event < NUM_EVENTS; event++)
	{
		names = lappend(names, (void *) event_names[event]);
		totals[event] = Int64GetDatum(event_total(event));
	}
	values[0] = PointerGetDatum(strlist_to_textarray(names));
	values[1] = PointerGetDatum(construct_array(totals, NUM_EVENTS, INT8OID,
												sizeof(int64), FLOAT8PASSBYVAL,
												TYPALIGN_DOUBLE));
	return return_record(fcinfo, values, nulls, lengthof(values));
}
