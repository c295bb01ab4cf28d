/*
 * quals.c
 *		Finding the comparisons that can be rewritten.
 *
 * A rewritten comparison is true exactly when the original is, but it may be
 * false where that is NULL, or the reverse.  This makes no difference to a
 * qual, nor beneath AND and OR.  Beneath anything else it would, so we look no
 * deeper.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "planner/expression.h"
#include "planner/rewrite.h"

/*
 * The planner tries to prove some quals from others.  For an OR that an index
 * can serve, this can take time in proportion to the square of its length.  We
 * stop where the planner itself stops proving things about an IN list.
 */
#define MAX_OR_ARMS 100

/*
 * This and the next function are all that most queries see of us, so they use
 * neither the catalogs nor memory.
 */
bool
may_be_operand(Node *node)
{
	if (IsA(node, FuncExpr))
		return ((FuncExpr *) node)->funcresulttype == TIMESTAMPTZOID &&
			   ((FuncExpr *) node)->funcid >= FirstNormalObjectId;
	return IsA(node, RelabelType) && ((RelabelType *) node)->resulttype == UUIDOID;
}

/* Takes a qual, a join tree, or a list of either. */
bool
may_be_rewritten(Node *qual)
{
	ListCell *cell;

	if (qual == NULL)
		return false;
	if (IsA(qual, OpExpr))
	{
		List *args = ((OpExpr *) qual)->args;

		return list_length(args) == 2 &&
			   (may_be_operand(linitial(args)) || may_be_operand(lsecond(args)));
	}
	if (IsA(qual, ScalarArrayOpExpr))
		return may_be_operand(linitial(((ScalarArrayOpExpr *) qual)->args));
	if (IsA(qual, FromExpr))
		return may_be_rewritten(((FromExpr *) qual)->quals) ||
			   may_be_rewritten((Node *) ((FromExpr *) qual)->fromlist);
	if (IsA(qual, JoinExpr))
		return may_be_rewritten(((JoinExpr *) qual)->quals) ||
			   may_be_rewritten(((JoinExpr *) qual)->larg) ||
			   may_be_rewritten(((JoinExpr *) qual)->rarg);
	if (is_andclause(qual) || is_orclause(qual))
	{
		check_stack_depth();
		return may_be_rewritten((Node *) ((BoolExpr *) qual)->args);
	}
	if (!IsA(qual, List))
		return false;

	foreach (cell, (List *) qual)
	{
		if (may_be_rewritten(lfirst(cell)))
			return true;
	}
	return false;
}

static Expr *
rewrite_or(QualContext *context, BoolExpr *qual)
{
	bool was_beneath_or = context->beneath_or;
	List *arms = NIL;
	ListCell *cell;

	if (list_length(qual->args) > MAX_OR_ARMS)
		return (Expr *) qual;

	context->beneath_or = true;
	foreach (cell, qual->args)
	{
		List *arm = rewrite_quals(context, make_ands_implicit(lfirst(cell)));

		arms = lappend(arms, make_ands_explicit(arm));
	}
	context->beneath_or = was_beneath_or;
	return make_orclause(arms);
}

static Expr *
nth_or_null(List *quals, int position)
{
	return position >= 0 && position < list_length(quals)
			   ? list_nth(quals, position)
			   : NULL;
}

/* Takes and returns a list of quals that must all be true. */
List *
rewrite_quals(QualContext *context, List *quals)
{
	List *result = NIL;
	List *lendable = NIL;
	List *in_their_place = NIL;
	ListCell *cell;

	if (!may_be_rewritten((Node *) quals))
		return quals;

	foreach (cell, quals)
	{
		Expr *qual = lfirst(cell);
		int position = foreach_current_index(cell);
		Expr *part = context->beneath_or ? NULL : lendable_part(context, qual);
		List *rewritten = NIL;

		CHECK_FOR_INTERRUPTS();
		if (!context->beneath_or)
			context->in_join = bms_membership(
								   pull_varnos(context->root, (Node *) qual)) ==
							   BMS_MULTIPLE;

		if (is_orclause(qual))
			qual = rewrite_or(context, (BoolExpr *) qual);
		else if (!is_andclause(qual) && may_be_rewritten((Node *) qual))
		{
			rewritten = rewrite_time_comparison(context, qual,
												nth_or_null(quals, position - 1),
												nth_or_null(quals, position + 1));
			if (rewritten == NIL)
				rewritten = rewrite_flake_comparison(context, qual);
			keep_partitions_for_cursor(context, rewritten, qual);
		}

		context->changed |= rewritten != NIL;
		if (rewritten == NIL)
			rewritten = list_make1(qual);
		result = list_concat(result, rewritten);

		/* The planner may draw nothing from an OR, which must not hold back the rest. */
		if (part != NULL && is_orclause(qual))
			remember_replacement(context, list_make1(part), rewritten);
		else if (part != NULL)
		{
			lendable = lappend(lendable, part);
			in_their_place = list_concat(in_their_place, rewritten);
		}
	}
	remember_replacement(context, lendable, in_their_place);
	return result;
}

/* "nullable" says that an outer join above can make up rows for this node. */
static void
rewrite_join_node(QualContext *context, Node *node, bool nullable)
{
	ListCell *cell;

	if (IsA(node, FromExpr))
	{
		FromExpr *from = (FromExpr *) node;

		foreach (cell, from->fromlist)
			rewrite_join_node(context, lfirst(cell), nullable);

		context->in_semijoin = false;
		context->filters_result = !nullable;
		from->quals = (Node *) rewrite_quals(context, (List *) from->quals);
	}
	else if (IsA(node, JoinExpr))
	{
		JoinExpr *join = (JoinExpr *) node;
		bool inner = join->jointype == JOIN_INNER;

		/* The planner has turned each right join into a left one by now. */
		rewrite_join_node(context, join->larg,
						  nullable || join->jointype == JOIN_FULL);
		rewrite_join_node(context, join->rarg, nullable || !inner);

		/* A full join reads all rows, and is particular about its conditions. */
		if (join->jointype == JOIN_FULL)
			return;
		context->in_semijoin = join->jointype == JOIN_SEMI;
		context->filters_result = !nullable && inner;
		join->quals = (Node *) rewrite_quals(context, (List *) join->quals);
	}
}

/* Rewrites WHERE and ON, with the quals of the views that were merged in. */
void
rewrite_join_tree(QualContext *context)
{
	rewrite_join_node(context, (Node *) context->root->parse->jointree, false);
}

/* Rewrites the table's row security policies, each within its own level. */
void
rewrite_policies(QualContext *context)
{
	RangeTblEntry *rte = planner_rt_fetch(context->rel->relid, context->root);
	ListCell *cell;

	context->in_semijoin = false;
	context->filters_result = false;
	foreach (cell, rte->securityQuals)
		lfirst(cell) = rewrite_quals(context, lfirst(cell));
}

/*
 * Might the planner draw conclusions from an equality with this operand?  From
 * a = b and b = c it knows a = c, and it need not sort by what is constant.
 */
bool
equality_is_shared(const QualContext *context, Expr *operand)
{
	PlannerInfo *root = context->root;
	ListCell *cell;

	if (context->beneath_or)
		return false;
	foreach (cell, root->processed_tlist)
	{
		TargetEntry *entry = lfirst(cell);

		if (entry->ressortgroupref != 0 && equal(entry->expr, operand))
			return true;
	}
	return count_occurrences((Node *) root->parse->jointree, operand) > 1;
}
