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
	const char *name = registry_name(PG_GETARG_RAW_VARLENA_P(0));
	const char *call = psprintf("idgen_sequencer_state(%s::text, '" INT64_FORMAT
								"'::bigint)",
								quote_literal_cstr(name), PG_GETARG_INT64(1));

	PG_RETURN_TEXT_P(cstring_to_text(coordinator_call(call)));
}
