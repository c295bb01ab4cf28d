/*
 * pruning.h
 *		Letting a range of IDs skip partitions.
 */
#ifndef IDGEN_PLANNER_PRUNING_H
#define IDGEN_PLANNER_PRUNING_H

#include "nodes/pathnodes.h"

/* The partitioned table, inheritance parent or UNION ALL above it, or NULL. */
static inline RelOptInfo *
parent_of(PlannerInfo *root, RelOptInfo *rel)
{
	if (rel->reloptkind != RELOPT_OTHER_MEMBER_REL)
		return NULL;
	return root->simple_rel_array[root->append_rel_array[rel->relid]->parent_relid];
}

/* Is the statement that is being planned known not to be a cursor? */
extern bool planning_no_cursor;

extern Var *simple_partition_key(PlannerInfo *root, RelOptInfo *rel);
extern bool may_prune_when_run(PlannerInfo *root, RelOptInfo *rel);
extern void lend_constant_ranges(PlannerInfo *root, RelOptInfo *rel);
extern void take_back_constant_ranges(RelOptInfo *rel);
extern void add_ranges_for_run(PlannerInfo *root, RelOptInfo *rel);

#endif /* IDGEN_PLANNER_PRUNING_H */
