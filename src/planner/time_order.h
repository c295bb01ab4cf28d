/*
 * time_order.h
 *		Reading rows in the order of their time from an index on the ID.
 */
#ifndef IDGEN_PLANNER_TIME_ORDER_H
#define IDGEN_PLANNER_TIME_ORDER_H

#include "planner/decoder.h"

extern void add_ordered_paths(PlannerInfo *root, RelOptInfo *rel,
							  const IdTime *time);
extern void append_in_order(PlannerInfo *root, List *paths);

#endif /* IDGEN_PLANNER_TIME_ORDER_H */
