/*
 * foreign_table.c
 *		Getting a range of IDs to a foreign server.
 *
 * The server may have an older idgen or none, so it must never be asked to call
 * a bound function.  These are declared STABLE, which keeps postgres_fdw from
 * sending them.  A constant bound is a plain value by now.  Any other we
 * compute here, as if the user had written (SELECT bound), and the wrapper
 * sends the result as a parameter.
 */
#include "postgres.h"

#include "foreign/fdwapi.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "planner/decoder.h"
#include "planner/expression.h"
#include "planner/rewrite.h"

static bool
is_bound(Node *node)
{
	return IsA(node, FuncExpr) && is_bound_function(((FuncExpr *) node)->funcid) &&
		   !contain_var_clause(node) && is_repeatable((Expr *) node);
}

static bool
contains_bound(Node *node, void *context)
{
	return node != NULL &&
		   (is_bound(node) ||
			expression_tree_walker(node, (void *) contains_bound, context));
}

bool
quals_have_bounds(List *restrictinfos)
{
	ListCell *cell;

	foreach (cell, restrictinfos)
	{
		if (contains_bound((Node *) lfirst_node(RestrictInfo, cell)->clause, NULL))
			return true;
	}
	return false;
}

static Node *
bounds_to_parameters(Node *node, void *root)
{
	/* With its cast, so that the server need not know the bound's own type. */
	if (node != NULL && is_bound((Node *) strip_relabel((Expr *) node)))
		return (Node *) make_parameter(root, (Expr *) node);
	return expression_tree_mutator(node, (void *) bounds_to_parameters, root);
}

static void
get_foreign_rel_size(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
	ListCell *cell;

	foreach (cell, rel->baserestrictinfo)
	{
		RestrictInfo *qual = lfirst(cell);

		if (!contains_bound((Node *) qual->clause, NULL))
			continue;
		/* The estimate is cached in the qual, and needs to see the bound. */
		clause_selectivity(root, (Node *) qual, 0, JOIN_INNER, NULL);
		qual->clause = (Expr *) bounds_to_parameters((Node *) qual->clause, root);
	}
	GetFdwRoutineByServerId(rel->serverid)->GetForeignRelSize(root, rel, table);
}

/*
 * A partition gets its quals from its parent after our hook has run, and the
 * parent needs the bounds as they are, for pruning.  So we wait until the
 * planner first calls the wrapper.  Each relation has a copy of the wrapper's
 * callbacks.
 */
void
send_bounds_as_parameters(RelOptInfo *rel)
{
	rel->fdwroutine->GetForeignRelSize = get_foreign_rel_size;
}
