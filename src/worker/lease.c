/*
 * lease.c
 *		Leasing a worker ID from the coordinator.
 *
 * The coordinator grants a worker for a span of ID time, and never grants two
 * spans of one worker that overlap.  A server makes no ID outside its span.  So
 * IDs differ whatever anyone's clock says.  sql/cluster/leases.sql is the other
 * side.
 *
 * A server holds one lease from a coordinator.  If the worker is too large for
 * some layout, it leases a smaller one, which then serves every layout.  It
 * goes on asking as if for that layout, because the coordinator keeps spans
 * short where a layout's workers are scarce.
 *
 * One backend at a time talks to the coordinator, under a turn lock, and
 * only that backend writes the lease's state.  It starts when half of the span
 * is left, so that the others can carry on.
 */
#include "postgres.h"

#include "catalog/pg_foreign_server.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "cluster/coordinator.h"
#include "engine/clock.h"
#include "engine/counters.h"
#include "runtime/events.h"
#include "runtime/guc.h"
#include "util/random_pool.h"
#include "worker/lease.h"

/*
 * A restart abandons its lease, which blocks the worker until it ends.  So the
 * first span is short, and doubles with each extension, up to idgen.lease.  It
 * starts anew after a long pause, when the coordinator no longer knows how many
 * servers there are.
 */
#define FIRST_SPAN_MS 4000

/* While another backend is extending the lease, we look again this often. */
#define RECHECK_MS 100

#define MS_PER_SECOND INT64CONST(1000)

/* What a caller needs of the lease. */
typedef struct LeaseNeed
{
	Oid server;
	const char *address;
	int slot;
	int largest; /* the largest worker that its layout holds */
	int asked;	 /* the same for the narrowest layout that the lease serves */
	int64 id_ms;
} LeaseNeed;

/*
 * Where a foreign server leads.  Databases that agree on this share a lease,
 * and other changes to the foreign server leave it alone.  Asking the
 * coordinator who it is would let one database's false answer spoil another's
 * lease.
 */
static char *
coordinator_address(Oid server)
{
	static const char *const keywords[] = {"service", "host", "hostaddr",
										   "port", "dbname"};
	List *options = GetForeignServer(server)->options;
	bool names_database = false;
	StringInfoData address;

	initStringInfo(&address);
	for (size_t i = 0; i < lengthof(keywords); i++)
	{
		ListCell *cell;

		foreach (cell, options)
		{
			DefElem *option = lfirst(cell);

			if (strcmp(option->defname, keywords[i]) != 0)
				continue;
			appendStringInfo(&address, "%s=%s ", keywords[i],
							 quote_literal_cstr(defGetString(option)));
			names_database = strcmp(keywords[i], "dbname") == 0;
		}
	}

	/* The user mapping may decide the database, so share with nobody. */
	if (!names_database)
		appendStringInfo(&address, "%u %u", MyDatabaseId, server);
	return address.data;
}

/*
 * The latest start of a span that we can reach by borrowing and waiting.  A
 * short span ends there, so it must lie beyond the ID that is needed.
 */
static int64
latest_start_ms(const LeaseNeed *need)
{
	return Max(clock_now_ms() + idgen_max_lead_ms + idgen_max_wait_ms,
			   need->id_ms + MS_PER_SECOND);
}

static bool
can_serve(const Lease *lease, const LeaseNeed *need)
{
	return lease->worker != 0 && lease->worker <= need->largest &&
		   need->id_ms < lease->until_ms &&
		   lease->since_ms <= latest_start_ms(need);
}

/* The coordinator deals in whole seconds. */
static char *
seconds_argument(int64 time_ms)
{
	return number_argument(time_ms / MS_PER_SECOND);
}

static int64
seconds_column(const char *column, int64 min_ms, int64 max_ms)
{
	return number_column(column, min_ms / MS_PER_SECOND, max_ms / MS_PER_SECOND) *
		   MS_PER_SECOND;
}

/*
 * We name our lease, for the coordinator to extend it or to notice that it has
 * forgotten it.  Not if a wrong clock put it out of reach, though, nor once
 * every lease that could be forgotten with it has ended.
 */
static bool
is_worth_naming(const Lease *lease, const LeaseNeed *need)
{
	return lease->worker != 0 && lease->since_ms <= latest_start_ms(need) &&
		   clock_now_ms() <= lease->until_ms + idgen_lease_seconds * MS_PER_SECOND;
}

/* Puts the answer in *state. */
static void
ask_coordinator(const LeaseNeed *need, LeaseState *state, Deadline deadline)
{
	const Lease *held = &state->lease;
	bool holds = is_worth_naming(held, need);
	int64 now_ms = clock_now_ms();
	int64 latest_ms = latest_start_ms(need);
	int64 span_ms = Min(Max(holds ? state->span_ms * 2 : 0, FIRST_SPAN_MS),
						idgen_lease_seconds * MS_PER_SECOND);
	CoordinatorCall call =
		{.function = "idgen_lease_worker($1::text, $2::bigint, $3::integer, $4::bigint, $5::bigint, $6::bigint, "
					 "$7::integer, $8::bigint, $9::bigint, $10::bigint)",
		 .nargs = 10,
		 .args = {this_server_name(), number_argument(state->request),
				  number_argument(need->asked),
				  seconds_argument(Min(need->id_ms, now_ms)),
				  seconds_argument(Max(need->id_ms, now_ms) + span_ms +
								   MS_PER_SECOND - 1),
				  seconds_argument(latest_ms),
				  holds ? number_argument(held->worker) : NULL,
				  holds ? seconds_argument(held->since_ms) : NULL,
				  holds ? seconds_argument(held->until_ms) : NULL,
				  holds ? number_argument(held->timeline) : NULL},
		 .select_list = "split_part(answer, ' ', 1), split_part(answer, ' ', 2), "
						"split_part(answer, ' ', 3), split_part(answer, ' ', 4)",
		 .ncolumns = 4};

	coordinator_call(need->server, &call, deadline);
	state->lease =
		(Lease){.worker = (int) number_column(call.columns[0], 1, need->asked),
				.since_ms = seconds_column(call.columns[1], 0, latest_ms),
				.until_ms = seconds_column(call.columns[2],
										   need->id_ms + MS_PER_SECOND,
										   PG_INT64_MAX / 2),
				.timeline = number_column(call.columns[3], 1, PG_UINT32_MAX)};
	state->span_ms = span_ms;

	/* The coordinator may have granted less. */
	state->extend_at_ms = state->lease.until_ms -
						  Min(span_ms, state->lease.until_ms - need->id_ms) / 2;
	state->request = 0;
	state->failure[0] = '\0';
}

static void
request_in_turn(void *arg, Deadline deadline)
{
	const LeaseNeed *need = arg;
	LeaseRef ref;
	LeaseState *state = &ref.state;
	bool serves;

	/* The lock's last holder may have done the work. */
	lease_cache_read(need->address, need->largest, &ref);
	serves = can_serve(&state->lease, need);
	if (ref.slot != need->slot || (serves && need->id_ms < state->extend_at_ms))
		return;

	/*
	 * In case this fails: the next try names the same request, so an answer
	 * that got lost costs no worker.  It comes when half of what is left has
	 * passed, so an outage delays only a few calls.
	 */
	while (state->request == 0)
		state->request = random_word() >> 1;
	if (serves)
		state->extend_at_ms = need->id_ms +
							  (state->lease.until_ms - need->id_ms + 1) / 2;
	if (!lease_cache_write(&ref))
		return;

	ask_coordinator(need, state, deadline);

	/* If the foreign server was altered meanwhile, another coordinator may have answered. */
	if (strcmp(coordinator_address(need->server), need->address) == 0)
		(void) lease_cache_write(&ref);
}

/* "early" if the lease still covers the caller's ID.  Then a failure is only logged. */
static void
request_lease(LeaseNeed *need, bool early)
{
	LOCKTAG turn;
	ErrorData *error;

	/* Nothing else locks this catalog outside a database. */
	SET_LOCKTAG_PAGE(turn, InvalidOid, ForeignServerRelationId, need->slot);
	if (!early)
		count_event(EVENT_LEASE_WAIT);
	error = coordinator_try(&turn, early, request_in_turn, need);

	/* If the narrowest layout has no worker left, the caller's own may. */
	if (error != NULL &&
		error->sqlerrcode == ERRCODE_CONFIGURATION_LIMIT_EXCEEDED &&
		need->asked < need->largest)
	{
		need->asked = need->largest;
		error = coordinator_try(&turn, early, request_in_turn, need);
	}
	if (error == NULL)
		return;
	count_event(early ? EVENT_LEASE_EXTENSION_ERROR : EVENT_LEASE_ERROR);

	/* If this layout has no worker, the lease may be fine for every other. */
	if (early || error->sqlerrcode != ERRCODE_CONFIGURATION_LIMIT_EXCEEDED)
		lease_cache_note_failure(need->address, error->message);
	error->context = psprintf("leasing a worker ID from coordinator \"%s\"",
							  idgen_coordinator);
	if (!early)
		ReThrowError(error);
	coordinator_log_failure("extend the lease of this server's worker ID", error);
}

static void
look_up_lease(LeaseNeed *need, LeaseRef *ref)
{
	Coordinator coordinator;

	if (!coordinator_find(&coordinator))
	{
		count_event(EVENT_LEASE_ERROR);
		coordinator = coordinator_require();
	}
	need->server = coordinator.server;
	need->address = coordinator_address(need->server);
	lease_cache_read(need->address, need->largest, ref);
	need->slot = ref->slot;
	need->asked = ref->narrowest;
}

/*
 * Gets a lease whose worker is at most "largest" and whose span reaches past
 * id_ms.  Returns the ID time at which the caller should come back.
 */
int64
lease_cover(int largest, int64 id_ms, LeaseRef *ref)
{
	LeaseNeed need = {.largest = largest, .id_ms = id_ms};
	const Lease *lease = &ref->state.lease;

	look_up_lease(&need, ref);
	if (can_serve(lease, &need) && id_ms >= ref->state.extend_at_ms)
	{
		request_lease(&need, true);
		look_up_lease(&need, ref);
	}
	while (!can_serve(lease, &need))
	{
		request_lease(&need, false);
		look_up_lease(&need, ref);
	}

	/* The span starts late if no worker was free any sooner. */
	if (id_ms < lease->since_ms)
	{
		borrowed_lead_note(lease->since_ms, clock_now_ms());
		counters_raise(lease->since_ms);
	}
	return Min(Max(ref->state.extend_at_ms, id_ms + RECHECK_MS), lease->until_ms);
}

/* Takes no lease.  Returns false if this database's coordinator was never asked. */
bool
lease_peek(LeaseState *state)
{
	Coordinator coordinator;
	LeaseRef ref;

	if (!coordinator_find(&coordinator) ||
		!lease_cache_read(coordinator_address(coordinator.server), LEASE_PEEK,
						  &ref))
		return false;
	*state = ref.state;
	return true;
}
