/*
 * hook.c
 *		Where the planner calls us.
 */
#include "postgres.h"

#include "compat.h"

#include "optimizer/plancat.h"

#include "planner/hook.h"
#include "planner/rewrite.h"

static bool enable_time_index = true;
static get_relation_info_hook_type previous_hook;

/* The partitioned table, inheritance parent or UNION ALL above it, or NULL. */
static RelOptInfo *
parent_of(PlannerInfo *root, RelOptInfo *rel)
{
	if (root->append_rel_array == NULL ||
		root->append_rel_array[rel->relid] == NULL)
		return NULL;
	return root->simple_rel_array[root->append_rel_array[rel->relid]->parent_relid];
}

/*
 * The planner calls this for each table of a query after it has simplified the
 * quals, and before it hands them to the tables.  It gets to the partitions and
 * to the members of a UNION ALL later.
 */
static void
relation_info_hook(PlannerInfo *root, Oid table, bool inhparent, RelOptInfo *rel)
{
	QualContext context = {.root = root, .rel = rel};
	RelOptInfo *parent = parent_of(root, rel);
	List *sortable_times;
	ListCell *cell;

	if (previous_hook != NULL)
		previous_hook(root, table, inhparent, rel);

	/* CLUSTER and CREATE INDEX plan with a query that has no join tree. */
	if (!enable_time_index || root->parse->jointree == NULL)
		return;

	/* Most queries end here.  Even calls that do nothing would show in their planning. */
	if (rel->reloptkind == RELOPT_BASEREL &&
		planner_rt_fetch(rel->relid, root)->securityQuals == NIL &&
		!may_be_rewritten((Node *) root->parse->jointree))
		return;

	if (rel->reloptkind == RELOPT_BASEREL)
		rewrite_join_tree(&context);
	else if (parent != NULL && parent->rtekind == RTE_SUBQUERY)
		rewrite_union_member(&context, parent);
	else if (parent != NULL)
		prepare_quals_for_child(root, rel, parent);
	rewrite_policies(&context);

	/* A time that equals another table's can be read in order from that table's index. */
	sortable_times = list_difference(context.sortable_times, context.joined_times);
	foreach (cell, sortable_times)
		sort_by_id(root, lfirst(cell));

	if (rel->fdwroutine != NULL &&
		(context.changed ||
		 (parent != NULL && quals_have_bounds(parent->baserestrictinfo))))
		send_bounds_as_parameters(rel);
}

void
planner_define_settings(void)
{
	DefineCustomBoolVariable("idgen.enable_time_index",
							 "Lets a comparison with an ID's time use an index on the ID.",
							 NULL, &enable_time_index, true, PGC_USERSET,
							 GUC_EXPLAIN | GUC_ALLOW_IN_PARALLEL, NULL, NULL,
							 NULL);
}

void
planner_hook_install(void)
{
	previous_hook = get_relation_info_hook;
	get_relation_info_hook = relation_info_hook;
}
