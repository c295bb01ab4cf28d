/*
 * time_order.c
 *		Sorting by an ID in place of its time.
 *
 * Rows in the order of their IDs are also in the order of their times, provided
 * that each ID has a time.  The ID decides between rows of one tick as well, so
 * it can take the time's place only where the query leaves that open, or goes
 * on to sort by the ID itself.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "parser/parse_clause.h"
#include "utils/lsyscache.h"

#include "planner/expression.h"
#include "planner/rewrite.h"

/* Is ORDER BY applied straight to the joined rows, with nothing relying on its keys? */
static bool
is_plain_sort(PlannerInfo *root)
{
	Query *query = root->parse;

	/* An outer query could use the order by time, which matters less beneath a LIMIT. */
	return query->commandType == CMD_SELECT &&
		   (root->parent_root == NULL || query->limitCount != NULL) &&
		   query->limitOption != LIMIT_OPTION_WITH_TIES && !query->hasAggs &&
		   !query->hasWindowFuncs && !query->hasTargetSRFs &&
		   !root->hasHavingQual && query->groupClause == NIL &&
		   query->groupingSets == NIL && query->distinctClause == NIL;
}

/* Finds the column in the target list, or adds it as one that is not returned. */
static Index
sort_reference(PlannerInfo *root, Var *column)
{
	TargetEntry *entry = tlist_member((Expr *) column, root->processed_tlist);

	if (entry == NULL)
	{
		entry = makeTargetEntry(copyObjectImpl(column),
								(AttrNumber) (list_length(root->processed_tlist) +
											  1),
								NULL, true);
		root->processed_tlist = lappend(root->processed_tlist, entry);
	}
	return assignSortGroupRef(entry, root->processed_tlist);
}

/* The key at this position in ORDER BY is the column's time. */
static void
replace_key(PlannerInfo *root, int position, Var *column)
{
	List *keys = root->parse->sortClause;
	SortGroupClause *key = list_nth(keys, position);
	StrategyNumber direction = comparison_strategy(key->sortop, TIMESTAMPTZOID);
	Oid type = getBaseType(column->vartype);

	if (direction == InvalidStrategy)
		return;

	if (position + 1 < list_length(keys))
	{
		SortGroupClause *next = list_nth(keys, position + 1);

		if (equal(get_sortgroupclause_expr(next, root->processed_tlist), column) &&
			next->sortop == comparison_operator(type, direction))
			root->parse->sortClause = list_delete_nth_cell(keys, position);
		return;
	}

	key->tleSortGroupRef = sort_reference(root, column);
	key->eqop = comparison_operator(type, BTEqualStrategyNumber);
	key->sortop = comparison_operator(type, direction);
	/* There are no NULLs, so we say that they are where an index has them. */
	key->nulls_first = direction == BTGreaterStrategyNumber;
}

/* The caller knows that this decoder call is not NULL in any row of the query. */
void
sort_by_id(PlannerInfo *root, FuncExpr *time)
{
	ListCell *cell;

	if (!is_plain_sort(root))
		return;
	foreach (cell, root->parse->sortClause)
	{
		if (equal(get_sortgroupclause_expr(lfirst(cell), root->processed_tlist),
				  time))
		{
			replace_key(root, foreach_current_index(cell),
						castNode(Var, strip_relabel(linitial(time->args))));
			return;
		}
	}
}
