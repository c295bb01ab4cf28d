/*
 * status.c
 *		What the views idgen_status and idgen_metrics show.
 *
 * It must work when nothing else does, so it never fails on account of the
 * clock or a setting, and it writes nothing.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "engine/clock.h"
#include "engine/counters.h"
#include "engine/reservation_sequence.h"
#include "runtime/events.h"
#include "runtime/guc.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"
#include "worker/flake_worker.h"

enum StatusColumn
{
	WORKER_ID,
	DATACENTER_ID,
	FLAKE_WORKER,
	RESERVED_UNTIL,
	CLOCK_LEAD,
	WAITS,
	CLOCK_ERRORS,
	LAST_CLOCK_ERROR_AT,
	NUM_COLUMNS
};

SQL_FUNCTION(idgen_status_row);
Datum
idgen_status_row(PG_FUNCTION_ARGS)
{
	int64 reserved_ms = reservation_seq_read_unlocked();
	int64 newest_ms = counters_newest_ms();
	int64 lead_ms = newest_ms - clock_now_ms();
	ClockStats stats = clock_stats();
	macaddr flake_worker;
	Datum values[NUM_COLUMNS] = {
		[WORKER_ID] = Int32GetDatum(idgen_worker_id),
		[DATACENTER_ID] = Int32GetDatum(idgen_datacenter_id),
		[FLAKE_WORKER] = MacaddrPGetDatum(&flake_worker),
		[RESERVED_UNTIL] = TimestampTzGetDatum(unix_ms_to_timestamp(reserved_ms)),
		[CLOCK_LEAD] = IntervalPGetDatum(interval_from_ms(Max(lead_ms, 0))),
		[WAITS] = Int64GetDatum((int64) stats.waits),
		[CLOCK_ERRORS] = Int64GetDatum((int64) stats.errors),
		[LAST_CLOCK_ERROR_AT] = TimestampTzGetDatum(stats.last_error_at),
	};
	bool nulls[NUM_COLUMNS] = {
		[WORKER_ID] = idgen_worker_id == WORKER_UNSET,
		[FLAKE_WORKER] = !flake_worker_find(&flake_worker),
		[RESERVED_UNTIL] = reserved_ms == 0,
		[LAST_CLOCK_ERROR_AT] = stats.errors == 0,
	};

	return return_record(fcinfo, values, nulls, NUM_COLUMNS);
}

SQL_FUNCTION(idgen_event_totals);
Datum
idgen_event_totals(PG_FUNCTION_ARGS)
{
	ArrayBuildState *names = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	ArrayBuildState *totals = initArrayResult(INT8OID, CurrentMemoryContext,
											  false);
	Datum values[2];
	bool nulls[2] = {0};

	for (Event event = 0; event < NUM_EVENTS; event++)
	{
		accumArrayResult(names, CStringGetTextDatum(event_name(event)), false,
						 TEXTOID, CurrentMemoryContext);
		accumArrayResult(totals, Int64GetDatum((int64) event_total(event)),
						 false, INT8OID, CurrentMemoryContext);
	}
	values[0] = makeArrayResult(names, CurrentMemoryContext);
	values[1] = makeArrayResult(totals, CurrentMemoryContext);
	return return_record(fcinfo, values, nulls, lengthof(values));
}
