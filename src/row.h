/*
 * row.h
 *		Returning one row from a function with OUT parameters.
 */
#ifndef IDGEN_ROW_H
#define IDGEN_ROW_H

#include "fmgr.h"

extern Datum result_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls,
						int ncolumns);

#endif /* IDGEN_ROW_H */
