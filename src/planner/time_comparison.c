/*
 * time_comparison.c
 *		Turning a comparison with an ID's time into a range of IDs.
 */
#include "postgres.h"

#include "access/nbtree.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/planmain.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "planner/decoder.h"
#include "planner/expression.h"
#include "planner/privileges.h"
#include "planner/rewrite.h"
#include "planner/table_facts.h"
#include "util/extension_lookup.h"

/* decoder(column [, layout]) <strategy> time */
typedef struct TimeComparison
{
	const Decoder *decoder;
	FuncExpr *call;
	Var *column;
	Expr *layout; /* NULL unless the ID is a Snowflake */
	StrategyNumber strategy;
	Expr *time;
	bool is_join; /* the time or the layout comes from another table */
	bool beneath_or;
	Oid bound_function;
} TimeComparison;

/* Does a column of this type sort as the decoder's argument does? */
static bool
sorts_alike(Oid column_type, Oid argument_type)
{
	column_type = getBaseType(column_type);
	return column_type == argument_type || column_type == UUIDOID ||
		   is_flake_type(column_type);
}

static bool
match_decoder(Index relid, Expr *operand, TimeComparison *match)
{
	FuncExpr *call = (FuncExpr *) operand;

	if (!IsA(call, FuncExpr) || !may_be_operand((Node *) call))
		return false;
	match->decoder = identify_decoder(call->funcid);
	if (match->decoder == NULL || match->decoder->bound_name == NULL)
		return false;

	match->call = call;
	match->column = column_of(linitial(call->args), relid);
	match->layout = list_length(call->args) > 1 ? lsecond(call->args) : NULL;
	return match->column != NULL &&
		   sorts_alike(match->column->vartype, exprType(linitial(call->args)));
}

static bool
match_comparison(QualContext *context, Expr *qual, TimeComparison *match)
{
	Index relid = context->rel->relid;
	OpExpr *comparison = (OpExpr *) qual;
	StrategyNumber strategy;
	List *inputs;
	Relids tables;

	if (!IsA(qual, OpExpr) || !may_be_rewritten((Node *) qual))
		return false;
	strategy = comparison_strategy(comparison->opno, TIMESTAMPTZOID);
	if (strategy == InvalidStrategy)
		return false;

	if (match_decoder(relid, linitial(comparison->args), match))
	{
		match->strategy = strategy;
		match->time = lsecond(comparison->args);
	}
	else if (match_decoder(relid, lsecond(comparison->args), match))
	{
		match->strategy = BTCommuteStrategyNumber(strategy);
		match->time = linitial(comparison->args);
	}
	else
		return false;

	inputs = list_make2(match->time, match->layout);
	tables = pull_varnos(context->root, (Node *) inputs);
	match->beneath_or = context->beneath_or;
	match->is_join = !bms_is_empty(tables);
	return !bms_is_member((int) relid, tables) && is_repeatable((Expr *) inputs);
}

/*
 * Finds the bound function, and makes the time a timestamptz.  Returns false if
 * the user may not call both the functions that we add and the one we remove.
 */
static bool
resolve_functions(PlannerInfo *root, TimeComparison *match)
{
	Oid schema = get_func_namespace(match->call->funcid);
	Oid time_type = exprType((Node *) match->time);
	Oid types[] = {TEXTOID, TIMESTAMPTZOID, exprType((Node *) match->layout)};

	/* A saved plan is made again for another user, or after a REVOKE. */
	root->glob->dependsOnRole = true;
	record_plan_function_dependency(root, match->call->funcid);

	match->bound_function = function_in_schema(schema, match->decoder->bound_name,
											   match->layout ? 3 : 2, types);
	if (!may_execute(match->call->funcid) || !may_execute(match->bound_function))
		return false;

	if (time_type != TIMESTAMPTZOID)
	{
		Oid convert = function_in_schema(schema, "idgen_as_time", 1, &time_type);

		if (!may_execute(convert))
			return false;
		match->time = (Expr *) makeFuncExpr(convert, TIMESTAMPTZOID,
											list_make1(match->time), InvalidOid,
											InvalidOid, COERCE_EXPLICIT_CALL);
	}
	return true;
}

/* The first or last ID whose time passes the comparison with this time. */
static Expr *
make_bound(const TimeComparison *match, StrategyNumber strategy, Expr *time)
{
	static const char *const names[] = {
		[BTLessStrategyNumber] = "<",
		[BTLessEqualStrategyNumber] = "<=",
		[BTGreaterEqualStrategyNumber] = ">=",
		[BTGreaterStrategyNumber] = ">",
	};
	Oid type = get_func_rettype(match->bound_function);
	Const *name = makeConst(TEXTOID, -1, InvalidOid, -1,
							CStringGetTextDatum(names[strategy]), false, false);
	List *args = list_make2(name, copyObjectImpl(time));
	Expr *bound;
	Const *value;

	if (match->layout != NULL)
		args = lappend(args, copyObjectImpl(match->layout));
	bound = (Expr *) makeFuncExpr(match->bound_function, type, args, InvalidOid,
								  InvalidOid, COERCE_EXPLICIT_CALL);

	/* The function is immutable, though for postgres_fdw's sake it does not say so. */
	if (!IsA(time, Const) || (match->layout != NULL && !IsA(match->layout, Const)))
		return bound;
	value = castNode(Const, evaluate_expr(bound, type, -1, InvalidOid));

	/* A NULL would remove the arm, and the rest of the OR could prune (pruning_bugs.c). */
	return value->constisnull && match->beneath_or ? bound : (Expr *) value;
}

static Expr *
compare_with_bound(const TimeComparison *match, StrategyNumber strategy,
				   Expr *bound)
{
	return compare_column(match->column,
						  strategy < BTEqualStrategyNumber
							  ? BTLessEqualStrategyNumber
							  : BTGreaterEqualStrategyNumber,
						  bound);
}

static Expr *
make_range_qual(const TimeComparison *match, StrategyNumber strategy)
{
	return compare_with_bound(match, strategy,
							  make_bound(match, strategy, match->time));
}

/* Quals that are true for each ID that passes, and for no other that has a time. */
static List *
make_range(const TimeComparison *match)
{
	if (match->strategy != BTEqualStrategyNumber)
		return list_make1(make_range_qual(match, match->strategy));
	return list_make2(make_range_qual(match, BTGreaterEqualStrategyNumber),
					  make_range_qual(match, BTLessEqualStrategyNumber));
}

/* Is it certain that no row lies beyond this limit, on the side given? */
static bool
limit_is_needless(RelOptInfo *rel, Var *column, Expr *expr, bool upper)
{
	Const *limit = (Const *) expr;
	bool ends_type;

	if (!IsA(limit, Const) || limit->constisnull)
		return false;

	/* Every uuid has a time, and so has the smallest flake. */
	if (limit->consttype == INT8OID)
		ends_type = upper && DatumGetInt64(limit->constvalue) == PG_INT64_MAX;
	else
		ends_type = limit->consttype == UUIDOID || !upper;

	/* The planner would estimate the limit once for each partition. */
	return ends_type ||
		   partitions_end_within(rel, column, limit->constvalue, upper);
}

/*
 * The decoder gives NULL for a number outside the layout, so a range that is
 * open at one end must stop where the layout does.  Returns NIL if it does so
 * anyway.
 */
static List *
make_layout_limit(RelOptInfo *rel, const TimeComparison *match)
{
	bool upper = match->strategy > BTEqualStrategyNumber;
	StrategyNumber strategy = upper ? BTLessStrategyNumber
									: BTGreaterStrategyNumber;
	Const *infinity = makeConst(TIMESTAMPTZOID, -1, InvalidOid,
								sizeof(TimestampTz),
								TimestampTzGetDatum(upper ? DT_NOEND : DT_NOBEGIN),
								false, FLOAT8PASSBYVAL);
	Expr *bound = make_bound(match, strategy, (Expr *) infinity);

	if (limit_is_needless(rel, match->column, bound, upper))
		return NIL;
	return list_make1(compare_with_bound(match, strategy, bound));
}

/* How a neighboring qual compares the same decoder call, or InvalidStrategy. */
static StrategyNumber
strategy_of_neighbor(QualContext *context, const TimeComparison *match,
					 Expr *neighbor)
{
	TimeComparison other;

	if (neighbor == NULL || !match_comparison(context, neighbor, &other) ||
		other.is_join || !equal(other.call, match->call))
		return InvalidStrategy;
	return other.strategy;
}

static bool
are_opposite(StrategyNumber a, StrategyNumber b)
{
	return Min(a, b) != InvalidStrategy && Min(a, b) < BTEqualStrategyNumber &&
		   Max(a, b) > BTEqualStrategyNumber;
}

/*
 * Quals that are true for exactly the IDs that pass.  The two halves of a
 * BETWEEN are neighbors, and each leaves out what the other sees to.
 */
static List *
make_exact_range(QualContext *context, const TimeComparison *match,
				 Expr *previous, Expr *next)
{
	StrategyNumber before = strategy_of_neighbor(context, match, previous);
	StrategyNumber after = strategy_of_neighbor(context, match, next);
	List *quals = make_range(match);

	if (match->strategy != BTEqualStrategyNumber &&
		!are_opposite(match->strategy, before) &&
		!are_opposite(match->strategy, after))
		quals = list_concat(quals, make_layout_limit(context->rel, match));

	/* The planner expects nearly all rows to pass this, so the estimate stands. */
	if (match->decoder->null_within_bounds && before == InvalidStrategy)
	{
		NullTest *has_time = makeNode(NullTest);

		has_time->arg = copyObjectImpl(match->call);
		has_time->nulltesttype = IS_NOT_NULL;
		has_time->location = -1;
		quals = lappend(quals, has_time);
	}
	return quals;
}

/* Could the plan be worse without the comparison as the user wrote it? */
static bool
must_keep(QualContext *context, const TimeComparison *match, Expr *qual,
		  TableFacts facts)
{
	/* In a join, the other table may have an index on the time. */
	return facts.operand_needed || match->is_join ||
		   (match->strategy == BTEqualStrategyNumber &&
			equality_is_shared(context, (Expr *) match->call)) ||
		   (!contain_mutable_functions((Node *) qual) &&
			server_may_run_decoders(context->root, context->rel));
}

/*
 * The planner multiplies the selectivities of a comparison and its range, so we
 * have both only where the range can be of use.
 */
static bool
range_is_worth_adding(QualContext *context, const TimeComparison *match,
					  TableFacts facts)
{
	/* A semijoin on equalities alone has more plans to choose from. */
	if (match->is_join && context->in_semijoin &&
		match->strategy == BTEqualStrategyNumber)
		return false;
	if (context->rel->fdwroutine != NULL)
		return !match->is_join;
	return facts.column_partitions ||
		   (facts.column_indexed && !facts.operand_leads_index);
}

/*
 * Returns the quals that take this one's place, or NIL to leave it as it is.
 * "previous" and "next" are the quals that it is joined to by AND, or NULL.
 */
List *
rewrite_time_comparison(QualContext *context, Expr *qual, Expr *previous,
						Expr *next)
{
	PlannerInfo *root = context->root;
	TimeComparison match;
	TableFacts facts;

	/* Citus sends the query on, and each node rewrites it for its own shards. */
	if (!match_comparison(context, qual, &match) ||
		is_citus_table(planner_rt_fetch(context->rel->relid, root)->relid) ||
		pruning_may_lose_rows(context, match.column, false) ||
		!resolve_functions(root, &match))
		return NIL;

	if (match.is_join && match.strategy == BTEqualStrategyNumber)
		context->joined_times = lappend(context->joined_times, match.call);

	facts = table_facts(root, context->rel, match.column, (Expr *) match.call);
	if (must_keep(context, &match, qual, facts))
	{
		if (!range_is_worth_adding(context, &match, facts))
			return NIL;
		return lappend(make_range(&match), qual);
	}

	context->replaced_times = list_append_unique(context->replaced_times,
												 match.call);
	if (context->filters_result && !context->beneath_or &&
		(facts.column_indexed || context->rel->fdwroutine != NULL))
		context->sortable_times = list_append_unique(context->sortable_times,
													 match.call);
	return make_exact_range(context, &match, previous, next);
}
