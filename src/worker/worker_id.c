/*
 * worker_id.c
 *		Which worker Snowflake IDs get.
 *
 * It is idgen.worker_id if that is set, else a lease if this database has a
 * coordinator, else a derived worker.
 */
#include "postgres.h"

#include "compat.h"

#include "access/xlog.h"
#include "utils/builtins.h"

#include "cluster/coordinator.h"
#include "engine/reservation.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"
#include "worker/lease.h"
#include "worker/worker_id.h"

static const char *const source_names[] = {
	[SOURCE_SETTING] = "setting",
	[SOURCE_LEASED] = "leased",
	[SOURCE_DERIVED] = "derived",
};

/* One that is set for the whole server serves the databases that can reach it. */
static bool
has_coordinator(void)
{
	Coordinator coordinator;

	return idgen_coordinator[0] != '\0' &&
		   (!coordinator_is_server_wide || coordinator_find(&coordinator));
}

WorkerSource
worker_source(void)
{
	if (idgen_worker_id != WORKER_UNSET)
		return SOURCE_SETTING;
	if (idgen_auto_worker == AUTO_WORKER_LEASED ||
		(idgen_auto_worker == AUTO_WORKER_AUTO && has_coordinator()))
		return SOURCE_LEASED;
	return SOURCE_DERIVED;
}

static uint32
count_resets(void)
{
	return pg_atomic_read_u32(reservation_cache_generation());
}

static void
view_lease(WorkerView *view, const Layout *layout, int64 id_ms)
{
	LeaseRef ref;

	view->until_ms = lease_cover((int) layout_max(layout, FIELD_WORKER), id_ms,
								 &ref);
	view->since_ms = ref.state.lease.since_ms;
	view->worker = ref.state.lease.worker;
	view->shared_generation = ref.shared_generation;
	view->generation = ref.generation;
	view->resets = ref.state.resets;
}

/* Finds the worker for an ID of this time while none is set, or fails. */
WorkerView
worker_view_for(const Layout *layout, int64 id_ms)
{
	WorkerView view = {.version = configuration_version,
					   .until_ms = PG_INT64_MAX,
					   .resets = count_resets()};

	if (worker_source() == SOURCE_DERIVED)
		view.worker = derived_worker(layout, view.resets, false);
	else if (layout->bits[FIELD_WORKER] > 0)
		view_lease(&view, layout, id_ms);
	return view;
}

/* Returns WORKER_UNSET if there is none now.  Sets *until_ms only for a lease. */
static int
peek_worker(WorkerSource source, const Layout *layout, int64 *until_ms)
{
	LeaseState state;

	if (rejected_settings != 0)
		return WORKER_UNSET;
	if (source == SOURCE_SETTING || RecoveryInProgress())
		return idgen_worker_id;
	if (source == SOURCE_DERIVED)
		return derived_worker(layout, count_resets(), true);
	if (layout->bits[FIELD_WORKER] == 0)
		return 0;

	if (!lease_peek(&state) || state.lease.until_ms <= clock_now_ms() ||
		state.lease.worker > layout_max(layout, FIELD_WORKER))
		return WORKER_UNSET;
	*until_ms = state.lease.until_ms;
	return state.lease.worker;
}

SQL_FUNCTION(idgen_worker);
Datum
idgen_worker(PG_FUNCTION_ARGS)
{
	WorkerSource source = worker_source();
	int64 until_ms = 0;
	int worker = peek_worker(source, PG_GETARG_LAYOUT(0), &until_ms);
	Datum values[] = {
		Int32GetDatum(worker),
		CStringGetTextDatum(source_names[source]),
		TimestampTzGetDatum(unix_ms_to_timestamp(until_ms)),
	};
	bool nulls[] = {worker == WORKER_UNSET, false, until_ms == 0};

	return return_record(fcinfo, values, nulls, lengthof(values));
}

SQL_FUNCTION(idgen_lease_failure);
Datum
idgen_lease_failure(PG_FUNCTION_ARGS)
{
	LeaseState state;

	if (!lease_peek(&state) || state.failure[0] == '\0')
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(state.failure));
}
