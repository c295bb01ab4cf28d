/*
 * layout_check.h
 *		Noticing that a column is decoded with a layout that is not its own.
 */
#ifndef IDGEN_PLANNER_LAYOUT_CHECK_H
#define IDGEN_PLANNER_LAYOUT_CHECK_H

#include "nodes/pathnodes.h"

extern void check_layout(PlannerInfo *root, FuncExpr *call);

#endif /* IDGEN_PLANNER_LAYOUT_CHECK_H */
