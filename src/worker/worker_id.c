/*
 * worker_id.c
 *		The worker of Snowflake IDs while idgen.worker_id is unset.
 */
#include "postgres.h"

#include "compat.h"

#include "access/xlog.h"
#include "utils/builtins.h"

#include "runtime/events.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"
#include "worker/derived_worker.h"
#include "worker/lease.h"
#include "worker/worker_id.h"

typedef enum WorkerSource
{
	SOURCE_SETTING,
	SOURCE_UNSET,
	SOURCE_DERIVED,
	SOURCE_LEASED
} WorkerSource;

static const char *const source_names[] = {"setting", "unset", "derived",
										   "leased"};

/* A coordinator means other servers, which the two weaker modes do not tell apart. */
static bool
lacks_worker(void)
{
	return idgen_auto_worker < AUTO_WORKER_DERIVED && idgen_coordinator[0] != '\0';
}

static WorkerSource
automatic_source(void)
{
	if (idgen_auto_worker == AUTO_WORKER_LEASED)
		return SOURCE_LEASED;
	if (idgen_auto_worker == AUTO_WORKER_DERIVED ||
		(idgen_auto_worker == AUTO_WORKER_CITUS && !lacks_worker() &&
		 citus_group() != NO_CITUS))
		return SOURCE_DERIVED;
	return SOURCE_UNSET;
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

/* Finds the worker for an ID of this time, or fails. */
WorkerView
worker_view_for(const Layout *layout, int64 id_ms)
{
	WorkerView view = {.version = auto_worker_version, .until_ms = PG_INT64_MAX};
	WorkerSource source = automatic_source();

	if (lacks_worker())
	{
		count_event(EVENT_WORKER_ERROR);
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("idgen.worker_id is not set"),
				errdetail("idgen.coordinator is \"%s\", so other servers make IDs too.",
						  idgen_coordinator),
				errhint("Set idgen.worker_id to the result of idgen_claim_worker()."));
	}

	if (source == SOURCE_DERIVED)
		view.worker = derived_worker(layout);
	else if (source == SOURCE_LEASED && layout->bits[FIELD_WORKER] > 0)
		view_lease(&view, layout, id_ms);
	return view;
}

/* Returns false if there is no worker now.  Sets *until_ms only for a lease. */
static bool
peek_worker(WorkerSource source, const Layout *layout, int *worker, int64 *until_ms)
{
	LeaseState state;

	*worker = source == SOURCE_SETTING ? idgen_worker_id : 0;
	if (source == SOURCE_SETTING)
		return true;
	if (source == SOURCE_UNSET)
		return !lacks_worker();
	if (RecoveryInProgress())
		return false;
	if (source == SOURCE_DERIVED)
		return derived_worker_find(layout, worker);
	if (layout->bits[FIELD_WORKER] == 0)
		return true;

	if (!lease_peek(&state) || state.lease.until_ms <= clock_now_ms() ||
		state.lease.worker > layout_max(layout, FIELD_WORKER))
		return false;
	*worker = state.lease.worker;
	*until_ms = state.lease.until_ms;
	return true;
}

SQL_FUNCTION(idgen_worker);
Datum
idgen_worker(PG_FUNCTION_ARGS)
{
	bool refused = rejected_settings != 0;
	WorkerSource source = idgen_worker_id != WORKER_UNSET ? SOURCE_SETTING
														  : automatic_source();
	int worker = 0;
	int64 until_ms = 0;
	bool found = !refused &&
				 peek_worker(source, PG_GETARG_LAYOUT(0), &worker, &until_ms);
	Datum values[] = {
		Int32GetDatum(worker),
		CStringGetTextDatum(source_names[source]),
		TimestampTzGetDatum(unix_ms_to_timestamp(until_ms)),
	};
	bool nulls[] = {!found, false, until_ms == 0};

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
