/*
 * privileges.h
 *		Asking at plan time what the executor would ask later.
 *
 * A rewrite that adds or removes a call must not change who can run the query.
 */
#ifndef IDGEN_PLANNER_PRIVILEGES_H
#define IDGEN_PLANNER_PRIVILEGES_H

#include "utils/builtins.h"

static inline bool
may_execute(Oid function)
{
	return OidIsValid(function) &&
		   DatumGetBool(DirectFunctionCall2(has_function_privilege_id,
											ObjectIdGetDatum(function),
											CStringGetTextDatum("EXECUTE")));
}

#endif /* IDGEN_PLANNER_PRIVILEGES_H */
