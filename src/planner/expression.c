/*
 * expression.c
 *		Recognizing and building the pieces of a comparison with an ID.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/subselect.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "planner/expression.h"
#include "util/extension_lookup.h"

/* Strips the casts that change no bytes: of domains, and of flake and uuid. */
Expr *
strip_relabel(Expr *expr)
{
	while (IsA(expr, RelabelType))
		expr = ((RelabelType *) expr)->arg;
	return expr;
}

/* The column of this relation that the expression is, or NULL. */
Var *
column_of(Expr *expr, Index relid)
{
	Var *var = (Var *) strip_relabel(expr);

	if (IsA(var, Var) && (Index) var->varno == relid && var->varlevelsup == 0 &&
		var->varattno > 0)
		return var;
	return NULL;
}

/* The cast is explicit because postgres_fdw sends no other kind. */
Expr *
relabel(Expr *expr, Oid type)
{
	return (Expr *) applyRelabelType((Node *) expr, type, -1, InvalidOid,
									 COERCE_EXPLICIT_CAST, -1, false);
}

/* Anyone can name a type "flake", but not give it our input function. */
bool
is_flake_type(Oid type)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	bool named_flake;
	Oid input;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);
	named_flake = namestrcmp(&((Form_pg_type) GETSTRUCT(tuple))->typname,
							 "flake") == 0;
	input = ((Form_pg_type) GETSTRUCT(tuple))->typinput;
	ReleaseSysCache(tuple);
	return named_flake && is_idgen_c_function(input);
}

/* The operator family that gives the type its usual order. */
Oid
btree_family(Oid type)
{
	return lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
}

/* Which of <, <=, =, >= and > the operator is for this type, or InvalidStrategy. */
StrategyNumber
comparison_strategy(Oid operator, Oid type)
{
	return get_op_opfamily_strategy(operator, btree_family(type));
}

Oid
comparison_operator(Oid type, StrategyNumber strategy)
{
	Oid result = get_opfamily_member(btree_family(type), type, type,
									 (int16) strategy);

	if (!OidIsValid(result))
		elog(ERROR, "missing operator %d for type %u", strategy, type);
	return result;
}

/* Uses the operator of the column's own type, which its index understands. */
Expr *
compare_column(Var *column, StrategyNumber strategy, Expr *value)
{
	Oid type = getBaseType(column->vartype);
	Expr *result = make_opclause(comparison_operator(type, strategy), BOOLOID,
								 false, relabel(copyObjectImpl(column), type),
								 relabel(value, type), InvalidOid, InvalidOid);

	set_opfuncid((OpExpr *) result);
	return result;
}

typedef struct Occurrences
{
	Expr *expr;
	int count;
} Occurrences;

static bool
count_walker(Node *node, void *context)
{
	Occurrences *found = context;

	if (node == NULL)
		return false;
	if (equal(node, found->expr))
		found->count++;
	return expression_tree_walker(node, (void *) count_walker, context);
}

int
count_occurrences(Node *tree, Expr *expr)
{
	Occurrences found = {expr, 0};

	count_walker(tree, &found);
	return found.count;
}

/* May a plan evaluate it twice, or once for many rows? */
bool
is_repeatable(Expr *expr)
{
	return !contain_volatile_functions((Node *) expr) &&
		   !contain_subplans((Node *) expr);
}

/*
 * To find min() or max(), the planner tries a copy of the query with ORDER BY
 * and LIMIT 1.  That copy cannot have subqueries of its own, but it can use
 * those of the original.  Nothing else is planned while the query around it has
 * its target list ready and its tables not yet.
 */
static PlannerInfo *
owner_of_subqueries(PlannerInfo *root)
{
	PlannerInfo *outer = root->parent_root;

	if (outer != NULL && outer->processed_tlist != NIL &&
		outer->simple_rel_array == NULL)
		return outer;
	return root;
}

/* Plans (SELECT value), and returns the parameter that holds its result. */
Expr *
make_parameter(PlannerInfo *root, Expr *value)
{
	Query *query = makeNode(Query);
	SubLink *sublink = makeNode(SubLink);

	query->commandType = CMD_SELECT;
	query->canSetTag = true;
	query->jointree = makeFromExpr(NIL, NULL);
	query->targetList = list_make1(
		makeTargetEntry(value, 1, pstrdup("bound"), false));

	sublink->subLinkType = EXPR_SUBLINK;
	sublink->subselect = (Node *) query;
	sublink->location = -1;
	return (Expr *) SS_process_sublinks(owner_of_subqueries(root),
										(Node *) sublink, false);
}
