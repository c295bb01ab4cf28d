/*
 * registry.c
 *		The coordinator's records of nodes and sequencers: their names and
 *		their lock, and how a node claims a worker or looks them up.
 */
#include "postgres.h"

#include "compat.h"

#include <unistd.h>

#include "access/xlog.h"
#include "catalog/pg_proc.h"
#include "postmaster/postmaster.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/formatting.h"

#include "cluster/coordinator.h"
#include "format/snowflake/snowflake.h"
#include "runtime/guc.h"
#include "util/fmgr_util.h"
#include "util/input_text.h"

/*
 * The name as it is stored: trimmed, in lower case, and short enough.  Only
 * ASCII letters are folded, so that servers agree whatever their locales.  Pass
 * the argument without detoasting it, so that a huge one is refused unread.
 */
char *
registry_name(const text *given)
{
	InputText name = input_from_datum(PointerGetDatum(given));
	size_t length = name.too_long ? name.size : strlen(name.text);

	if (length == 0 || length >= NAMEDATALEN)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid name for a sequencer or node"),
				errdetail("It is %zu bytes long.", length),
				errhint("Use a name of 1 to %d bytes.", NAMEDATALEN - 1));
	return asc_tolower(name.text, length);
}

SQL_FUNCTION(idgen_registry_name);
Datum
idgen_registry_name(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "name");
	PG_RETURN_TEXT_P(cstring_to_text(registry_name(PG_GETARG_RAW_VARLENA_P(0))));
}

/*
 * How this server introduces itself.  A clone has the same system identifier,
 * and anything we could store, so only the host and port tell it from its
 * original.
 */
char *
this_server_name(void)
{
	char host[256] = {0};

	if (gethostname(host, sizeof(host) - 1) != 0)
		elog(ERROR, "could not get the host name: %m");
	return psprintf("%s:%d/" UINT64_FORMAT, host, PostPortNumber,
					GetSystemIdentifier());
}

/*
 * Makes claims, leases and releases take turns.  Any role can take an advisory
 * lock, and so could keep every server from getting a lease.  LOCK TABLE cannot
 * stand in a function with an SQL body.  Functions have no sub-objects, so this
 * tag is ours.
 */
SQL_FUNCTION(idgen_lock_workers);
Datum
idgen_lock_workers(PG_FUNCTION_ARGS)
{
	LockDatabaseObject(ProcedureRelationId, fcinfo->flinfo->fn_oid, 1,
					   ExclusiveLock);
	PG_RETURN_VOID();
}

/* Returns the first column. */
static char *
ask(CoordinatorCall *call)
{
	coordinator_call(coordinator_require().server, call,
					 deadline_after(COORDINATOR_TIMEOUT_MS));
	return call->columns[0];
}

/* The answer is the worker and, after a space, the server that last had the name. */
static int
claim(const char *name, int64 largest, const char *wanted)
{
	CoordinatorCall call =
		{.function =
			 "idgen_register_worker($1::text, $2::text, $3::integer, $4::integer)",
		 .nargs = 4,
		 .args = {name, this_server_name(), number_argument(largest), wanted},
		 .select_list =
			 "split_part(answer, ' ', 1), regexp_replace(answer, '^[0-9]+ ?', '')",
		 .ncolumns = 2};
	int worker = (int) number_column(ask(&call), 0, largest);

	if (call.columns[1][0] != '\0')
		ereport(WARNING,
				errmsg("node name \"%s\" was last claimed by another server",
					   name),
				errdetail("Worker ID %d has moved here from %s.",
						  worker, call.columns[1]),
				errhint("If that server still makes IDs, one of the two must claim under a new name."));
	return worker;
}

/* It writes only on the coordinator, so a standby can claim its own. */
SQL_FUNCTION(idgen_claim_worker);
Datum
idgen_claim_worker(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(1);
	const char *wanted = NULL;
	char *name;

	require_argument(fcinfo, 0, "node_name");
	require_argument(fcinfo, 1, "layout");
	name = registry_name(PG_GETARG_RAW_VARLENA_P(0));
	if (!PG_ARGISNULL(2))
	{
		snowflake_check_fits(layout, FIELD_WORKER, PG_GETARG_INT32(2));
		wanted = number_argument(PG_GETARG_INT32(2));
	}
	PG_RETURN_INT32(claim(name, layout_max(layout, FIELD_WORKER), wanted));
}

/* Any role may call this, so it takes no arguments and only reads. */
SQL_FUNCTION(idgen_poll_coordinator);
Datum
idgen_poll_coordinator(PG_FUNCTION_ARGS)
{
	CoordinatorCall call = {.function = "idgen_answer_poll($1::text, $2::integer)",
							.nargs = 2,
							.args = {this_server_name(),
									 number_argument(idgen_worker_id)},
							.select_list = "answer",
							.ncolumns = 1};

	PG_RETURN_TEXT_P(cstring_to_text(ask(&call)));
}

SQL_FUNCTION(idgen_poll_sequencer);
Datum
idgen_poll_sequencer(PG_FUNCTION_ARGS)
{
	CoordinatorCall call = {.function = "idgen_sequencer_state($1::text, $2::bigint)",
							.nargs = 2,
							.args = {registry_name(PG_GETARG_RAW_VARLENA_P(0)),
									 number_argument(PG_GETARG_INT64(1))},
							.select_list = "answer",
							.ncolumns = 1};

	PG_RETURN_TEXT_P(cstring_to_text(ask(&call)));
}
