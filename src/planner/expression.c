/*
 * expression.c
 *		Recognizing and building the pieces of a comparison with an ID.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/planmain.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "planner/internal.h"
#include "util/planning.h"

/* The column of this table that the expression is, or NULL.  Casts that change no bytes may surround it. */
Var *
column_of(Expr *expr, Index relid)
{
	while (IsA(expr, RelabelType))
		expr = ((RelabelType *) expr)->arg;
	if (IsA(expr, Var) && (Index) ((Var *) expr)->varno == relid)
		return (Var *) expr;
	return NULL;
}

/* The operator family that gives the type its usual order. */
Oid
btree_family(Oid type)
{
	return lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
}

bool
may_execute(Oid function)
{
	return OidIsValid(function) &&
		   DatumGetBool(DirectFunctionCall2(has_function_privilege_id,
											ObjectIdGetDatum(function),
											CStringGetTextDatum("EXECUTE")));
}

/*
 * A path that adds or spares a call must not change who can run the query.  So
 * we ask now, and have a saved plan made again for another user or after a
 * REVOKE.
 */
bool
plan_may_call(PlannerInfo *root, Oid function)
{
	root->glob->dependsOnRole = true;
	record_plan_function_dependency(root, function);
	return may_execute(function);
}

Expr *
relabel(Expr *expr, Oid type)
{
	return (Expr *) applyRelabelType((Node *) expr, type, -1, InvalidOid,
									 COERCE_EXPLICIT_CAST, -1, false);
}

static Oid
btree_operator(Oid type, int strategy)
{
	return get_opfamily_member(btree_family(type), type, type, (int16) strategy);
}

/*
 * To compare a range with an index's predicate or a constraint, the planner may
 * run any operator of the type.  We ask once, and not for each partition.
 */
bool
plan_may_compare(PlannerInfo *root, Var *column)
{
	Oid type = getBaseType(column->vartype);
	Oid not_equal;

	if (type == planning.comparable_type)
		return true;
	for (int strategy = 1; strategy <= BTMaxStrategyNumber; strategy++)
	{
		if (!plan_may_call(root, get_opcode(btree_operator(type, strategy))))
			return false;
	}
	not_equal = get_negator(btree_operator(type, BTEqualStrategyNumber));
	if (!plan_may_call(root, get_opcode(not_equal)))
		return false;
	planning.comparable_type = type;
	return true;
}

/*
 * The operator that the column's indexes know, or InvalidOid, and its function.
 *
 * A flake's functions are uuid's under other names.  The executor would search
 * all built-in functions for each, in every partition, so we give it uuid's own.
 */
Oid
column_operator(Var *column, int strategy, Oid *function)
{
	Oid type = getBaseType(column->vartype);

	*function = get_opcode(
		btree_operator(type == INT8OID ? type : UUIDOID, strategy));
	return btree_operator(type, strategy);
}

/* NULL if there is no value, or no operator. */
Expr *
compare_column(Var *column, int strategy, Expr *value)
{
	Oid type = getBaseType(column->vartype);
	Oid function;
	Oid opno = column_operator(column, strategy, &function);
	Expr *result;

	if (value == NULL || !OidIsValid(opno))
		return NULL;
	result = make_opclause(opno, BOOLOID, false, relabel((Expr *) column, type),
						   relabel(value, type), InvalidOid, InvalidOid);
	((OpExpr *) result)->opfuncid = function;
	return result;
}
