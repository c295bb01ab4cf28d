/*
 * partition_bounds.c
 *		What a partition's bounds say about an end of a range of IDs.
 *
 * An end lies within one partition at most.  Each of the others passes it with
 * all its rows or with none, which the planner would find out from its index.
 *
 * That is good only for an estimate.  A snapshot from before ATTACH PARTITION
 * can see rows outside the bounds, so a scan must still test the end.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "partitioning/partbounds.h"
#include "utils/lsyscache.h"

#include "planner/internal.h"

/* Is the parent partitioned by ranges of this column alone? */
static bool
is_range_key(PlannerInfo *root, RelOptInfo *parent, Var *column)
{
	const AppendRelInfo *member = root->append_rel_array[column->varno];
	Var *key;

	if (parent->part_scheme == NULL || parent->part_scheme->partnatts != 1 ||
		parent->part_scheme->strategy != PARTITION_STRATEGY_RANGE)
		return false;
	key = linitial(parent->partexprs[0]);
	return IsA(key, Var) &&
		   equal(list_nth(member->translated_vars, key->varattno - 1), column);
}

/* Leaves the estimate to the planner if the end lies within this partition, or we cannot tell. */
void
estimate_from_bounds(PlannerInfo *root, RelOptInfo *rel, Var *column,
					 RestrictInfo *end)
{
	RelOptInfo *parent = parent_of(root, rel);
	OpExpr *qual = (OpExpr *) end->clause;
	PartitionScheme scheme;
	PartitionBoundInfo bounds;
	Const *value;
	int strategy;
	int holder;
	int span = 0;
	bool is_equal;

	if (!is_opclause(qual) || parent == NULL ||
		!is_range_key(root, parent, column))
		return;
	scheme = parent->part_scheme;
	bounds = parent->boundinfo;
	strategy = get_op_opfamily_strategy(qual->opno, scheme->partopfamily[0]);
	value = (Const *) estimate_expression_value(root, lsecond(qual->args));
	if (strategy == InvalidStrategy || !IsA(value, Const) || value->constisnull)
		return;

	/* The bounds cut the IDs into spans, each of which is a partition or a gap. */
	holder = partition_range_datum_bsearch(scheme->partsupfunc,
										   scheme->partcollation, bounds, 1,
										   &value->constvalue, &is_equal) +
			 1;
	while (span < bounds->nindexes &&
		   (bounds->indexes[span] < 0 ||
			parent->part_rels[bounds->indexes[span]] != rel))
		span++;

	/* The default partition has no span. */
	if (span < bounds->nindexes && span != holder)
		end->norm_selec = (span > holder) ==
						  (strategy == BTGreaterEqualStrategyNumber);
}
