/*
 * worker_claim.c
 *		A node's side of the worker registry.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"

#include "cluster/coordinator.h"
#include "cluster/registry_name.h"
#include "format/snowflake/snowflake.h"
#include "runtime/guc.h"
#include "util/fmgr_util.h"

/* It writes only on the coordinator, so a standby can claim its own. */
SQL_FUNCTION(idgen_claim_worker);
Datum
idgen_claim_worker(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(1);
	const char *wanted = "NULL";
	char *name;
	char *answer;
	char *rest;
	int worker;

	require_argument(fcinfo, 0, "node_name");
	require_argument(fcinfo, 1, "layout");
	name = registry_name(PG_GETARG_RAW_VARLENA_P(0));
	if (!PG_ARGISNULL(2))
	{
		snowflake_check_fits(layout, FIELD_WORKER, PG_GETARG_INT32(2));
		wanted = psprintf("%d", PG_GETARG_INT32(2));
	}

	answer = coordinator_call(
		psprintf("idgen_register_worker(%s::text, %s, %d, %s::integer)",
				 quote_literal_cstr(name), this_server_literal(),
				 (int) layout_max(layout, FIELD_WORKER), wanted));
	worker = (int) strtol(answer, &rest, 10);
	if (rest == answer)
		elog(ERROR, "unexpected worker ID from the coordinator: %s", answer);

	if (*rest == ' ')
		ereport(WARNING,
				errmsg("node name \"%s\" was last claimed by another server",
					   name),
				errdetail("Worker ID %d has moved here from %s.",
						  worker, rest + 1),
				errhint("If that server still makes IDs, one of the two must claim under a new name."));
	PG_RETURN_INT32(worker);
}

/* Any role may call this, so it takes no arguments and only reads. */
SQL_FUNCTION(idgen_poll_coordinator);
Datum
idgen_poll_coordinator(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(
		coordinator_call(psprintf("idgen_answer_poll(%s, '%d'::integer)",
								  this_server_literal(), idgen_worker_id))));
}
