/*
 * expression.c
 *		Recognizing and building the pieces of a comparison with an ID.
 */
#include "postgres.h"

#include "catalog/dependency.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "planner/expression.h"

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

Expr *
relabel(Expr *expr, Oid type)
{
	return (Expr *) applyRelabelType((Node *) expr, type, -1, InvalidOid,
									 COERCE_IMPLICIT_CAST, -1, false);
}

bool
is_flake_type(Oid type)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	bool named_flake;
	Oid extension;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);
	named_flake = namestrcmp(&((Form_pg_type) GETSTRUCT(tuple))->typname,
							 "flake") == 0;
	ReleaseSysCache(tuple);
	if (!named_flake)
		return false;

	extension = getExtensionOfObject(TypeRelationId, type);
	return OidIsValid(extension) && extension == get_extension_oid("idgen", true);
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
