/*
 * cursor.c
 *		Keeping WHERE CURRENT OF working on a partitioned table.
 *
 * UPDATE and DELETE ask the cursor for its position in each partition, and fail
 * if one is missing from its plan.  So a range that the user did not write must
 * not prune partitions while the plan is made or started.  We compute its
 * bounds as if they were written (SELECT bound), which keeps every partition in
 * the plan, and skips those outside the range only as it runs.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "planner/expression.h"
#include "planner/rewrite.h"

/*
 * The planner does not tell us that it plans a cursor.  It does aim for a
 * fraction of the rows then, which at the top level it otherwise does only for
 * a LIMIT. We leave out cursors that do not lock their rows: PostgreSQL makes
 * no promise for these, and most are used only to read a long result.
 */
static bool
may_be_updatable_cursor(PlannerInfo *root, RelOptInfo *rel)
{
	return root->parent_root == NULL && root->tuple_fraction > 0 &&
		   get_parse_rowmark(root->parse, rel->relid) != NULL;
}

/* What a comparison that we built compares the column with, or NULL. */
static Expr **
bound_of(Expr *qual)
{
	if (IsA(qual, OpExpr))
		return (Expr **) &lsecond(((OpExpr *) qual)->args);
	if (IsA(qual, ScalarArrayOpExpr))
		return (Expr **) &lsecond(((ScalarArrayOpExpr *) qual)->args);
	return NULL;
}

/* Changes the quals that take the original's place, which may be among them. */
void
keep_partitions_for_cursor(QualContext *context, List *quals, Expr *original)
{
	ListCell *cell;

	if (context->rel->part_scheme == NULL ||
		!may_be_updatable_cursor(context->root, context->rel))
		return;
	foreach (cell, quals)
	{
		Expr **bound = bound_of(lfirst(cell));

		if (lfirst(cell) != original && bound != NULL &&
			!contain_var_clause((Node *) *bound))
			*bound = make_parameter(context->root, *bound);
	}
}
