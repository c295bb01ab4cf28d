/*
 * fmgr_util.h
 *		Taking arguments and returning records in SQL-callable functions.
 */
#ifndef IDGEN_FMGR_UTIL_H
#define IDGEN_FMGR_UTIL_H

#include "fmgr.h"

extern Datum return_record(FunctionCallInfo fcinfo, Datum *values, bool *nulls,
						   int ncolumns);

/* Generators are not STRICT, since a NULL key would fail far from its cause. */
static inline void
require_argument(FunctionCallInfo fcinfo, int position, const char *name)
{
	if (unlikely(PG_ARGISNULL(position)))
		ereport(ERROR,
				errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("argument \"%s\" must not be null", name),
				errhint("Pass a value for \"%s\".", name));
}

#endif /* IDGEN_FMGR_UTIL_H */
