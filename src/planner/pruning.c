/*
 * pruning.c
 *		Letting a range of IDs skip partitions.
 *
 * Minor releases of every major, up to 18.6, can prune a partition that holds
 * matching rows.  A query that compares only the time never meets those bugs,
 * and we must not lead it to them.  So we prune only the simplest tables, on
 * every release.  Elsewhere each partition's index is probed, which is cheap.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/planmain.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "partitioning/partbounds.h"
#include "partitioning/partdesc.h"

#include "planner/internal.h"
#include "util/planning.h"

/* Marks a lent qual.  No qual of the query's has this level. */
#define LENT_SECURITY_LEVEL PG_UINT32_MAX

/* The key, if the query names the table itself and it has one level and one plain key column. */
Var *
simple_partition_key(PlannerInfo *root, RelOptInfo *rel)
{
	Relation table;
	PartitionDesc partitions;
	bool one_level;

	if (rel->reloptkind != RELOPT_BASEREL || rel->part_scheme == NULL ||
		rel->nparts == 0 || rel->part_scheme->partnatts != 1 ||
		!IsA(linitial(rel->partexprs[0]), Var))
		return NULL;

	table = table_open(planner_rt_fetch(rel->relid, root)->relid, NoLock);
	partitions = PartitionDirectoryLookup(root->glob->partition_directory, table);
	one_level = memchr(partitions->is_leaf, false, partitions->nparts) == NULL;
	table_close(table, NoLock);
	return one_level ? linitial(rel->partexprs[0]) : NULL;
}

/* Is the key within an OR or an IN? */
static bool
key_is_in_or(Node *node, void *context)
{
	Var *key = context;
	Bitmapset *columns = NULL;

	if (node == NULL)
		return false;
	if (!is_orclause(node) && !IsA(node, ScalarArrayOpExpr))
		return expression_tree_walker(node, (void *) key_is_in_or, key);
	pull_varattnos(node, key->varno, &columns);
	return bms_is_member(key->varattno - FirstLowInvalidHeapAttributeNumber,
						 columns);
}

/*
 * WHERE CURRENT OF fails unless every partition is in the cursor's plan.  A
 * client can also name the portal of an ordinary query, so FOR UPDATE counts.
 *
 * Only the planner hook is told of a cursor, and it misses the query that loads
 * the library.  But a cursor never runs in parallel, and it aims for a fraction
 * of the rows.
 */
static bool
may_be_cursor(PlannerInfo *root)
{
	while (root->parent_root != NULL)
		root = root->parent_root;
	if (root->parse->commandType != CMD_SELECT)
		return false;
	if (root->parse->rowMarks != NIL)
		return true;
	return !planning.is_no_cursor && !root->glob->parallelModeOK &&
		   (root->tuple_fraction > 0 || cursor_tuple_fraction >= 1);
}

static bool
may_prune(PlannerInfo *root, RelOptInfo *rel)
{
	Var *key = simple_partition_key(root, rel);
	List *quals;

	if (key == NULL || may_be_cursor(root))
		return false;
	if (!partition_bound_has_default(rel->boundinfo))
		return true;

	/*
	 * The default partition is lost if "key IS NOT NULL" is not in the same
	 * list of ANDs as a comparison of the key.  The planner adds that test to
	 * find max(), and a partition's own constraint has it.
	 */
	quals = list_make2(root->parse->jointree,
					   planner_rt_fetch(rel->relid, root)->securityQuals);
	return rel->partition_qual == NIL && !key_is_in_or((Node *) quals, key);
}

static bool
locks_rows(Node *node, void *context)
{
	Query *query = (Query *) node;

	if (node == NULL)
		return false;
	if (!IsA(node, Query))
		return expression_tree_walker(node, (void *) locks_rows, context);
	return query->commandType != CMD_SELECT || query->rowMarks != NIL ||
		   query_tree_walker(query, (void *) locks_rows, context, 0);
}

/*
 * After a wait for another's row lock, 18.6 mixes up the partitions that were
 * left when the plan started, anywhere in the statement.  Each of its queries
 * is either within one that is being planned, or a finished subplan.
 */
bool
may_prune_when_run(PlannerInfo *root, RelOptInfo *rel)
{
	ListCell *cell;

	if (!may_prune(root, rel))
		return false;
	foreach (cell, root->glob->subroots)
	{
		PlannerInfo *subplan = lfirst(cell);

		if (subplan != NULL && locks_rows((Node *) subplan->parse, NULL))
			return false;
	}
	for (; root != NULL; root = root->parent_root)
	{
		if (locks_rows((Node *) root->parse, NULL))
			return false;
	}
	return true;
}

/* The ranges that a list of quals implies, as one list of quals. */
static List *
ranges_of(PlannerInfo *root, Index relid, List *quals)
{
	List *result = NIL;
	Range range;
	ListCell *cell;

	foreach (cell, quals)
	{
		if (implied_range(root, relid, lfirst(cell), &range))
			result = list_concat(result, range.quals);
	}
	return result;
}

/* Collects the quals that can remove the table's rows.  Returns whether it is in this tree. */
static bool
search_join_tree(Index relid, Node *tree, List **quals)
{
	ListCell *cell;

	check_stack_depth();
	if (IsA(tree, RangeTblRef))
		return (Index) ((RangeTblRef *) tree)->rtindex == relid;
	if (IsA(tree, JoinExpr))
	{
		JoinExpr *join = (JoinExpr *) tree;
		bool on_left = search_join_tree(relid, join->larg, quals);
		bool on_right = search_join_tree(relid, join->rarg, quals);

		if ((on_left && !IS_OUTER_JOIN(join->jointype)) ||
			(on_right && join->jointype != JOIN_FULL))
			*quals = list_concat(*quals, (List *) join->quals);
		return on_left || on_right;
	}
	foreach (cell, castNode(FromExpr, tree)->fromlist)
	{
		if (search_join_tree(relid, lfirst(cell), quals))
		{
			*quals = list_concat(*quals, (List *) ((FromExpr *) tree)->quals);
			return true;
		}
	}
	return false;
}

/*
 * Lets a constant time prune before the partitions are opened.  No hook runs
 * between the handing out of the quals and that, so we must find the table's
 * quals ourselves, when its RelOptInfo is new.
 */
void
lend_constant_ranges(PlannerInfo *root, RelOptInfo *rel)
{
	List *quals = NIL;
	List *ranges;
	ListCell *cell;

	search_join_tree(rel->relid, (Node *) root->parse->jointree, &quals);
	foreach (cell, planner_rt_fetch(rel->relid, root)->securityQuals)
		quals = list_concat(quals, lfirst(cell));
	ranges = ranges_of(root, rel->relid, quals);
	if (ranges == NIL || !may_prune(root, rel))
		return;

	foreach (cell, ranges)
	{
		Node *range = lfirst(cell);
		RestrictInfo *lent;

		/* An outer join may lie between a qual and the table, so the range must reject a row of NULLs. */
		if (contain_mutable_functions(range) ||
			bms_membership(pull_varnos(root, range)) != BMS_SINGLETON ||
			!bms_is_member((int) rel->relid, find_nonnullable_rels(range)))
			continue;
		lent = make_simple_restrictinfo(root, (Expr *) range);
		lent->security_level = LENT_SECURITY_LEVEL;
		rel->baserestrictinfo = lappend(rel->baserestrictinfo, lent);
	}
}

/* Called before a partition inherits its parent's quals. */
void
take_back_constant_ranges(RelOptInfo *rel)
{
	ListCell *cell;

	foreach (cell, rel->baserestrictinfo)
	{
		if (lfirst_node(RestrictInfo, cell)->security_level == LENT_SECURITY_LEVEL)
			rel->baserestrictinfo = foreach_delete_current(rel->baserestrictinfo,
														   cell);
	}
}

/*
 * Called once the partitions have their paths.  An Append tests no quals, so
 * these only prune, when the plan starts or a parameter changes.
 */
void
add_ranges_for_run(PlannerInfo *root, RelOptInfo *rel)
{
	List *ranges = ranges_of(root, rel->relid,
							 extract_actual_clauses(rel->baserestrictinfo, false));
	ListCell *cell;

	if (ranges == NIL || !may_prune_when_run(root, rel))
		return;
	foreach (cell, ranges)
		rel->baserestrictinfo = lappend(rel->baserestrictinfo,
										make_simple_restrictinfo(root,
																 lfirst(cell)));
}
