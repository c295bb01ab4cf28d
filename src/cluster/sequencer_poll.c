/*
 * sequencer_poll.c
 *		Asking the coordinator how far a sequencer has got, for idgen_check().
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"

#include "cluster/coordinator.h"
#include "cluster/registry_name.h"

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

	coordinator_call(&call);
	PG_RETURN_TEXT_P(cstring_to_text(call.columns[0]));
}
