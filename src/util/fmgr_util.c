/*
 * fmgr_util.c
 *		Returning one row from a function with OUT parameters.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"

#include "util/fmgr_util.h"

/* Keeps the row type in fn_extra: finding it costs more than decoding an ID. */
Datum
return_record(FunctionCallInfo fcinfo, Datum *values, bool *nulls, int ncolumns)
{
	TupleDesc type = fcinfo->flinfo->fn_extra;

	if (type == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

		if (get_call_result_type(fcinfo, NULL, &type) != TYPEFUNC_COMPOSITE ||
			type->natts != ncolumns)
			elog(ERROR, "return type must be a row of %d columns", ncolumns);
		fcinfo->flinfo->fn_extra = BlessTupleDesc(type);
		MemoryContextSwitchTo(caller);
	}
	return HeapTupleGetDatum(heap_form_tuple(type, values, nulls));
}
