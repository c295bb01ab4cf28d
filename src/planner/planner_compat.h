/*
 * planner_compat.h
 *		What differs between the planners of PostgreSQL 14 and 18.
 */
#ifndef IDGEN_PLANNER_COMPAT_H
#define IDGEN_PLANNER_COMPAT_H

#include "nodes/parsenodes.h"

/* What the columns of a join stand for, or from 18 those of GROUP BY; else NIL. */
static inline List *
rte_column_aliases(const RangeTblEntry *rte)
{
#if PG_VERSION_NUM >= 180000
	if (rte->rtekind == RTE_GROUP)
		return rte->groupexprs;
#endif
	return rte->joinaliasvars;
}

#endif /* IDGEN_PLANNER_COMPAT_H */
