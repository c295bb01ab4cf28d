/*
 * arguments.h
 *		Refusing NULL in a function that is not STRICT.
 */
#ifndef IDGEN_ARGUMENTS_H
#define IDGEN_ARGUMENTS_H

#include "fmgr.h"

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

#endif /* IDGEN_ARGUMENTS_H */
