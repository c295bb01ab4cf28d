/*
 * hook.c
 *		Where the planner calls us.
 */
#include "postgres.h"

#include "compat.h"

#include "nodes/supportnodes.h"
#include "optimizer/plancat.h"

#include "planner/hook.h"
#include "planner/layout_check.h"
#include "planner/rewrite.h"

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
	if (root->parse->jointree == NULL)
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
planner_hook_install(void)
{
	previous_hook = get_relation_info_hook;
	get_relation_info_hook = relation_info_hook;
}

/*
 * The support function of the decoders.  The planner calls it while it
 * simplifies the query, and so loads the library in time for the hook.  It
 * cannot do the rewriting itself, since it is shown the call without the
 * comparison.
 */
SQL_FUNCTION(idgen_decoder_support);
Datum
idgen_decoder_support(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request =
		(SupportRequestSimplify *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify) && request->root != NULL)
		check_layout(request->root, request->fcall);
	PG_RETURN_POINTER(NULL);
}
