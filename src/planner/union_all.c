/*
 * union_all.c
 *		Rewriting the quals of a UNION ALL for each of its tables.
 *
 * The planner merges a simple UNION ALL into the query around it.  It keeps the
 * quals with the union, and has for each member a list of the expressions that
 * the union's columns stand for.  It translates the quals through that list
 * right after our hook has seen the member, and calls no hook before it uses
 * them.
 *
 * Members can differ in their decoders, layouts and indexes, so no one
 * rewritten qual fits them all.  We therefore move the qual into a further
 * column of the union, where each member can have its own version, as if the
 * user had written
 *
 *		SELECT ... FROM (SELECT ..., <qual for a> AS passes FROM a UNION ALL
 *						 SELECT ..., <qual for b> FROM b) AS u WHERE passes
 *
 * The qual keeps its security level.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/appendinfo.h"
#include "optimizer/optimizer.h"

#include "planner/expression.h"
#include "planner/rewrite.h"

static bool
may_have_work(RelOptInfo *parent, AppendRelInfo *member)
{
	ListCell *cell;

	foreach (cell, member->translated_vars)
	{
		if (may_be_operand(lfirst(cell)) || may_be_rewritten(lfirst(cell)))
			return true;
	}
	foreach (cell, parent->baserestrictinfo)
	{
		if (may_be_rewritten((Node *) lfirst_node(RestrictInfo, cell)->clause))
			return true;
	}
	return false;
}

/* A further column would show in the union's row as a whole. */
static bool
whole_row_is_used(PlannerInfo *root, RelOptInfo *parent)
{
	AppendRelInfo *in_outer_union = root->append_rel_array[parent->relid];
	Bitmapset *columns = NULL;
	ListCell *cell;

	pull_varattnos((Node *) parent->reltarget->exprs, parent->relid, &columns);
	if (in_outer_union != NULL)
		pull_varattnos((Node *) in_outer_union->translated_vars, parent->relid,
					   &columns);
	foreach (cell, parent->baserestrictinfo)
		pull_varattnos((Node *) lfirst_node(RestrictInfo, cell)->clause,
					   parent->relid, &columns);
	return bms_is_member(InvalidAttrNumber - FirstLowInvalidHeapAttributeNumber,
						 columns);
}

static Expr *
translate(PlannerInfo *root, Expr *qual, AppendRelInfo *member)
{
	return (Expr *) adjust_appendrel_attrs(root, (Node *) qual, 1, &member);
}

/* Has this qual been moved already, for another member? */
static bool
is_added_column(RelOptInfo *parent, Expr *qual)
{
	return IsA(qual, Var) && ((Var *) qual)->varattno > parent->max_attr;
}

/* Gives each member the qual as a last column, and returns a test of that column. */
static RestrictInfo *
move_to_column(PlannerInfo *root, RelOptInfo *parent, RestrictInfo *original)
{
	RestrictInfo *result = palloc(sizeof(RestrictInfo));
	int column = 0;
	ListCell *cell;

	foreach (cell, root->append_rel_list)
	{
		AppendRelInfo *member = lfirst(cell);

		if (member->parent_relid != parent->relid)
			continue;
		member->translated_vars = lappend(member->translated_vars,
										  translate(root, original->clause,
													member));
		column = list_length(member->translated_vars);
	}

	/* An equivalence class may share the original. */
	*result = *original;
	result->clause = (Expr *) makeVar((int) parent->relid, (AttrNumber) column,
									  BOOLOID, -1, InvalidOid, 0);
	result->orclause = NULL;
	return result;
}

void
rewrite_union_member(QualContext *context, RelOptInfo *parent)
{
	PlannerInfo *root = context->root;
	AppendRelInfo *member = root->append_rel_array[context->rel->relid];
	ListCell *cell;

	if (!may_have_work(parent, member) || whole_row_is_used(root, parent))
		return;

	foreach (cell, parent->baserestrictinfo)
	{
		RestrictInfo *qual = lfirst(cell);
		List *plain;
		List *rewritten;

		if (qual->pseudoconstant || !is_repeatable(qual->clause))
			continue;
		plain = make_ands_implicit(translate(root, qual->clause, member));
		rewritten = rewrite_quals(context, plain);
		if (equal(rewritten, plain))
			continue;

		if (!is_added_column(parent, qual->clause))
			lfirst(cell) = qual = move_to_column(root, parent, qual);
		lfirst(list_nth_cell(member->translated_vars,
							 ((Var *) qual->clause)->varattno -
								 1)) = make_ands_explicit(rewritten);
	}
}
