/*
 * decoder.c
 *		Recognizing an ID's time, and building the way back from a time to an ID.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "planner/internal.h"
#include "util/extension_lookup.h"

static const Decoder decoders[] = {
	{"snowflake_time", "idgen_snowflake_bound", true, true, false},
	{"flake_time", "idgen_flake_bound", false, true, false},
	{"idgen_ulid_time", "idgen_uuid_bound", false, false, false},
	{"uuid_v7_time", "idgen_uuid_bound", false, false, true},
};

/* Returns NULL for any other function. */
static const Decoder *
identify_decoder(Oid function)
{
	const char *name = decoder_name(function);

	for (size_t i = 0; i < lengthof(decoders); i++)
	{
		if (strcmp(name, decoders[i].name) == 0)
			return &decoders[i];
	}
	return NULL;
}

static bool
match_decoder(Expr *expr, Index relid, IdTime *time)
{
	FuncExpr *call = (FuncExpr *) expr;

	if (!IsA(call, FuncExpr) || call->funcid < FirstNormalObjectId ||
		call->funcresulttype != TIMESTAMPTZOID || call->args == NIL)
		return false;
	*time = (IdTime){.call = call,
					 .column = column_of(linitial(call->args), relid)};
	if (time->column == NULL)
		return false;
	time->decoder = identify_decoder(call->funcid);
	return time->decoder != NULL &&
		   (getBaseType(time->column->vartype) == INT8OID ||
			sorts_as_uuid(time->column->vartype));
}

/* Is this the time of one of the table's columns?  Other expressions cost no lookup. */
bool
match_id_time(Expr *expr, Index relid, IdTime *time)
{
	FuncExpr *outer = (FuncExpr *) expr;

	if (!IsA(outer, FuncExpr) || (outer->funcid != F_DATE_TIMESTAMPTZ &&
								  outer->funcid != F_DATE_TRUNC_TEXT_TIMESTAMPTZ))
		return match_decoder(expr, relid, time);
	if (!match_decoder(llast(outer->args), relid, time))
		return false;

	if (outer->funcid == F_DATE_TIMESTAMPTZ)
		time->unit = makeConst(TEXTOID, -1, InvalidOid, -1,
							   CStringGetTextDatum("day"), false, false);
	else
		time->unit = linitial(outer->args);
	return IsA(time->unit, Const) && !time->unit->constisnull &&
		   longest_unit_usecs(time->unit->constvalue) > 0;
}

/*
 * Calls a function of the decoder's schema.  Returns NULL if an argument
 * is, or if the user has no such function to call.
 */
static Expr *
call_beside(PlannerInfo *root, const IdTime *time, const char *name, List *args)
{
	Oid types[3];
	Oid function;
	ListCell *cell;

	Assert(list_length(args) <= (int) lengthof(types));
	foreach (cell, args)
	{
		if (lfirst(cell) == NULL)
			return NULL;
		types[foreach_current_index(cell)] = exprType(lfirst(cell));
	}
	function = function_in_schema(get_func_namespace(time->call->funcid), name,
								  list_length(args), types);
	if (!plan_may_call(root, function))
		return NULL;
	return (Expr *) makeFuncExpr(function, get_func_rettype(function), args,
								 InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);
}

static Const *
strategy_name(int strategy)
{
	static const char *const names[] = {
		[BTLessStrategyNumber] = "<",
		[BTLessEqualStrategyNumber] = "<=",
		[BTGreaterEqualStrategyNumber] = ">=",
		[BTGreaterStrategyNumber] = ">",
	};

	return makeConst(TEXTOID, -1, InvalidOid, -1,
					 CStringGetTextDatum(names[strategy]), false, false);
}

/*
 * The first ID that can pass "time > value" or ">=", or the last that can pass
 * "<" or "<=".  Returns NULL if the user may not call all that it takes.
 */
Expr *
make_id_bound(PlannerInfo *root, const IdTime *time, int strategy, Expr *value)
{
	List *args;
	Expr *bound;

	if (!plan_may_call(root, time->call->funcid))
		return NULL;
	if (exprType((Node *) value) != TIMESTAMPTZOID)
		value = call_beside(root, time, "idgen_as_time", list_make1(value));
	if (time->unit != NULL)
	{
		value = call_beside(root, time, "idgen_unrounded",
							list_make3(strategy_name(strategy), time->unit,
									   value));
		strategy = strategy < BTEqualStrategyNumber
					   ? BTLessStrategyNumber
					   : BTGreaterEqualStrategyNumber;
	}
	args = list_concat(list_make2(strategy_name(strategy), value),
					   list_copy_tail(time->call->args, 1));
	bound = call_beside(root, time, time->decoder->bound_name, args);

	/* The bound functions depend on nothing but their arguments. */
	if (bound != NULL && IsA(value, Const) && IsA(llast(args), Const))
		return evaluate_expr(bound, exprType((Node *) bound), -1, InvalidOid);
	return bound;
}

/* Is the row's time so far from a change of offset that its rounded bounds are exact? */
Expr *
make_steady_test(PlannerInfo *root, const IdTime *time)
{
	return call_beside(root, time, "idgen_offset_is_steady",
					   list_make2(time->unit, time->call));
}
