/*
 * index_paths.h
 *		Offering a table the index paths that its ranges of IDs allow.
 */
#ifndef IDGEN_PLANNER_INDEX_PATHS_H
#define IDGEN_PLANNER_INDEX_PATHS_H

#include "nodes/pathnodes.h"

extern void add_range_paths(PlannerInfo *root, RelOptInfo *rel);

#endif /* IDGEN_PLANNER_INDEX_PATHS_H */
