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
	int worker;

	coordinator_call(&call);
	worker = (int) number_column(call.columns[0], 0, largest);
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

	coordinator_call(&call);
	PG_RETURN_TEXT_P(cstring_to_text(call.columns[0]));
}
