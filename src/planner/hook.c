/*
 * hook.c
 *		Where the planner calls us.  README in this folder has the whole picture.
 */
#include "postgres.h"

#include "compat.h"

#include "access/transam.h"
#include "catalog/pg_class.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"

#include "planner/hook.h"
#include "planner/internal.h"
#include "util/planning.h"

static bool enable_time_index = true;

static build_simple_rel_hook_type previous_new_rel_hook;
static set_rel_pathlist_hook_type previous_pathlist_hook;
static create_upper_paths_hook_type previous_upper_paths_hook;

/*
 * Without a decoder, only a flake can have a range.  That takes an index or a
 * partition key of a type that is not built in, so most queries end here.
 */
static bool
may_use_range(RelOptInfo *rel)
{
	ListCell *cell;

	if (!enable_time_index)
		return false;
	if (planning.has_decoder)
		return true;
	if (rel->part_scheme != NULL)
		return rel->part_scheme->partopcintype[0] >= FirstNormalObjectId;
	foreach (cell, rel->indexlist)
	{
		IndexOptInfo *index = lfirst(cell);

		for (int i = 0; i < index->nkeycolumns; i++)
		{
			if (index->opcintype[i] >= FirstNormalObjectId)
				return true;
		}
	}
	return false;
}

/* The planner comes to a partitioned table, then prunes it, then comes to the partitions that are left. */
static void
new_rel_hook(NEW_REL_PARAMETERS)
{
	RelOptInfo *parent = parent_of(root, rel);

	if (previous_new_rel_hook != NULL)
		previous_new_rel_hook(NEW_REL_ARGUMENTS);

	if (parent != NULL)
		take_back_constant_ranges(parent);
	else if (rel->part_scheme != NULL && may_use_range(rel))
		lend_constant_ranges(root, rel);
}

/* The planner has made its own paths for the table, and for its partitions before that. */
static void
pathlist_hook(PlannerInfo *root, RelOptInfo *rel, Index relid, RangeTblEntry *rte)
{
	if (rte->rtekind == RTE_RELATION && may_use_range(rel) && !IS_DUMMY_REL(rel))
	{
		if (rel->part_scheme != NULL)
		{
			append_in_order(root, rel->pathlist);
			add_ranges_for_run(root, rel);
		}
		else if (!rte->inh && rte->relkind != RELKIND_FOREIGN_TABLE &&
				 rte->tablesample == NULL)
			add_range_paths(root, rel);
	}

	if (previous_pathlist_hook != NULL)
		previous_pathlist_hook(root, rel, relid, rte);
}

/* If a query reads only a partitioned table, the planner makes its paths again, without the hook above. */
static void
upper_paths_hook(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
				 RelOptInfo *output, void *extra)
{
	if (stage == UPPERREL_ORDERED && enable_time_index && planning.has_decoder)
		append_in_order(root, output->pathlist);

	if (previous_upper_paths_hook != NULL)
		previous_upper_paths_hook(root, stage, input, output, extra);
}

void
time_index_define_settings(void)
{
	DefineCustomBoolVariable("idgen.enable_time_index",
							 "Lets a comparison with an ID's time use an index on the ID.",
							 NULL, &enable_time_index, true, PGC_USERSET,
							 GUC_EXPLAIN | GUC_ALLOW_IN_PARALLEL, NULL, NULL,
							 NULL);
}

void
time_index_install_hooks(void)
{
	previous_new_rel_hook = build_simple_rel_hook;
	build_simple_rel_hook = new_rel_hook;
	previous_pathlist_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = pathlist_hook;
	previous_upper_paths_hook = create_upper_paths_hook;
	create_upper_paths_hook = upper_paths_hook;
}
