/*
 * range.c
 *		What a qual says about an ID without comparing the ID itself.
 */
#include "postgres.h"

#include "access/nbtree.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"

#include "format/bits128.h"
#include "format/snowflake/layout.h"
#include "planner/internal.h"
#include "util/extension_lookup.h"
#include "util/unix_time.h"

/* PostgreSQL can take very long to plan a longer OR of ranges. */
#define MAX_OR_ARMS 100

/* Is the value the same for all rows of one scan of the table? */
static bool
is_fixed(PlannerInfo *root, Index relid, Node *value)
{
	return !bms_is_member((int) relid, pull_varnos(root, value)) &&
		   !contain_volatile_functions(value) && !contain_subplans(value);
}

static bool
add_qual(Range *range, Expr *qual)
{
	if (qual != NULL)
		range->quals = lappend(range->quals, qual);
	return qual != NULL;
}

static int
strategy_toward(bool upper, bool strict)
{
	if (upper)
		return strict ? BTLessStrategyNumber : BTLessEqualStrategyNumber;
	return strict ? BTGreaterStrategyNumber : BTGreaterEqualStrategyNumber;
}

static bool
add_end(Range *range, bool upper, Expr *bound)
{
	return add_qual(range, compare_column(range->column,
										  strategy_toward(upper, false), bound));
}

static Expr *
not_null(Expr *expr)
{
	NullTest *test = makeNode(NullTest);

	test->arg = expr;
	test->nulltesttype = IS_NOT_NULL;
	test->location = -1;
	return (Expr *) test;
}

/* Begins the range of a qual that is strict in the operand. */
static bool
match_time(PlannerInfo *root, Index relid, Expr *operand, Range *range)
{
	IdTime time;

	if (!match_id_time(operand, relid, &time) ||
		!is_fixed(root, relid, (Node *) list_copy_tail(time.call->args, 1)) ||
		!plan_may_compare(root, time.column))
		return false;
	*range = (Range){.column = time.column, .time = time};
	if (time.decoder->null_between)
		range->rest = list_make1(not_null((Expr *) time.call));
	return true;
}

static int
strategy_of(Oid opno, Oid type, bool commuted)
{
	int strategy = get_op_opfamily_strategy(opno, btree_family(type));

	return commuted && strategy != InvalidStrategy
			   ? BTCommuteStrategyNumber(strategy)
			   : strategy;
}

/* time <strategy> value */
static bool
bound_time(PlannerInfo *root, Range *range, int strategy, Expr *value)
{
	bool strict = strategy == BTLessStrategyNumber ||
				  strategy == BTGreaterStrategyNumber;

	if (strategy == InvalidStrategy ||
		!is_fixed(root, range->column->varno, (Node *) value))
		return false;
	range->has_lower = strategy >= BTEqualStrategyNumber;
	range->has_upper = strategy <= BTEqualStrategyNumber;
	for (int upper = !range->has_lower; upper <= range->has_upper; upper++)
	{
		if (!add_end(range, upper,
					 make_id_bound(root, &range->time,
								   strategy_toward(upper, strict), value)))
			return false;
	}
	return true;
}

/*
 * In (time, id) < (t, i), an ID is either of a tick before t or below i.  That
 * spares a scan the rest of t's tick, which can hold thousands of rows.
 */
static void
bound_within_tick(PlannerInfo *root, Range *range, Expr *time, Expr *id)
{
	Oid type = getBaseType(range->column->vartype);
	bool upper = range->has_upper;
	Expr *earlier = make_id_bound(root, &range->time,
								  strategy_toward(upper, true), time);
	MinMaxExpr *bound = makeNode(MinMaxExpr);

	if (earlier == NULL || exprType((Node *) id) != type ||
		!is_fixed(root, range->column->varno, (Node *) id))
		return;
	bound->minmaxtype = type;
	bound->op = upper ? IS_GREATEST : IS_LEAST;
	bound->args = list_make2(relabel(earlier, type), id);
	bound->location = -1;
	add_end(range, upper, (Expr *) eval_const_expressions(root, (Node *) bound));
}

/* (time, ...) < (value, ...) implies time <= value. */
static bool
range_of_rows(PlannerInfo *root, Index relid, RowCompareExpr *qual,
			  bool commuted, Range *range)
{
	List *operands = commuted ? qual->rargs : qual->largs;
	List *values = commuted ? qual->largs : qual->rargs;
	int strategy;

	if (!match_time(root, relid, linitial(operands), range))
		return false;
	range->rest = list_make1(qual);
	strategy = strategy_of(linitial_oid(qual->opnos), TIMESTAMPTZOID, commuted);
	if (strategy == InvalidStrategy ||
		!bound_time(root, range,
					strategy_toward(strategy < BTEqualStrategyNumber, false),
					linitial(values)))
		return false;

	if (equal(column_of(lsecond(operands), relid), range->column) &&
		strategy_of(lsecond_oid(qual->opnos), range->column->vartype,
					commuted) == strategy)
		bound_within_tick(root, range, linitial(values), lsecond(values));
	return true;
}

/*
 * The parser reads flake = uuid as flake::uuid = uuid, and an index on a flake
 * does not know uuid's operators.  Returns the flake column of such a cast.
 */
static Var *
flake_read_as_uuid(PlannerInfo *root, Index relid, Expr *operand)
{
	Var *column;

	if (!IsA(operand, RelabelType) || exprType((Node *) operand) != UUIDOID)
		return NULL;
	column = column_of(operand, relid);
	if (column == NULL || getBaseType(column->vartype) == UUIDOID ||
		!sorts_as_uuid(column->vartype) || !plan_may_compare(root, column))
		return NULL;
	return column;
}

static bool
range_of_comparison(PlannerInfo *root, Index relid, OpExpr *qual, bool commuted,
					Range *range)
{
	Expr *operand = list_nth(qual->args, commuted);
	Expr *value = list_nth(qual->args, !commuted);

	if (match_time(root, relid, operand, range))
	{
		if (range->time.unit != NULL)
		{
			Expr *steady = make_steady_test(root, &range->time);

			if (steady == NULL)
				return false;
			range->rest = list_make1(make_orclause(list_make2(steady, qual)));
		}
		return bound_time(root, range,
						  strategy_of(qual->opno, TIMESTAMPTZOID, commuted),
						  value);
	}

	/* The two types have the same bytes and order, so the cast can change sides. */
	*range = (Range){.column = flake_read_as_uuid(root, relid, operand)};
	return range->column != NULL && is_fixed(root, relid, (Node *) value) &&
		   add_qual(range,
					compare_column(range->column,
								   strategy_of(qual->opno, UUIDOID, commuted),
								   value));
}

/* flake = ANY (uuids) */
static bool
range_of_array(PlannerInfo *root, Index relid, ScalarArrayOpExpr *qual,
			   Range *range)
{
	Var *column = flake_read_as_uuid(root, relid, linitial(qual->args));
	Node *values = lsecond(qual->args);
	ScalarArrayOpExpr *result;
	Oid type;

	if (column == NULL || !qual->useOr || !is_fixed(root, relid, values))
		return false;
	type = getBaseType(column->vartype);
	values = coerce_to_target_type(NULL, values, exprType(values),
								   get_array_type(type), -1, COERCION_EXPLICIT,
								   COERCE_EXPLICIT_CAST, -1);

	result = makeNode(ScalarArrayOpExpr);
	result->opno = column_operator(column,
								   strategy_of(qual->opno, UUIDOID, false),
								   &result->opfuncid);
	if (values == NULL || !OidIsValid(result->opno))
		return false;
	result->useOr = true;
	result->args = list_make2(relabel((Expr *) column, type),
							  eval_const_expressions(root, values));
	result->location = -1;
	*range = (Range){.quals = list_make1(result), .column = column};
	return true;
}

/* A copy of an AND or an OR, with each qual in it that has a range replaced by that. */
static bool
range_of_boolean(PlannerInfo *root, Index relid, BoolExpr *qual, Range *range)
{
	List *args = NIL;
	ListCell *cell;

	if (qual->boolop == NOT_EXPR || list_length(qual->args) > MAX_OR_ARMS)
		return false;
	check_stack_depth();
	foreach (cell, qual->args)
	{
		if (!implied_range(root, relid, lfirst(cell), range) || range->quals == NIL)
			continue;
		if (args == NIL)
			args = list_copy(qual->args);
		lfirst(list_nth_cell(args, foreach_current_index(cell))) =
			make_ands_explicit(range->quals);
	}
	if (args == NIL || contain_volatile_functions((Node *) qual) ||
		contain_subplans((Node *) qual))
		return false;

	/* The planner expects no AND directly within an AND. */
	*range = (Range){
		.quals = make_ands_implicit(
			(Expr *) eval_const_expressions(root,
											(Node *) makeBoolExpr(qual->boolop,
																  args, -1)))};
	return true;
}

/* Could an equality with this member on one side have a range? */
bool
may_imply_range(PlannerInfo *root, RelOptInfo *rel, EquivalenceClass *class,
				EquivalenceMember *member, void *context)
{
	IdTime time;

	return match_id_time(member->em_expr, rel->relid, &time) ||
		   flake_read_as_uuid(root, rel->relid, member->em_expr) != NULL;
}

/* Returns false if the qual says nothing of the kind about this table. */
bool
implied_range(PlannerInfo *root, Index relid, Expr *qual, Range *range)
{
	switch (nodeTag(qual))
	{
		case T_OpExpr:
			return list_length(((OpExpr *) qual)->args) == 2 &&
				   (range_of_comparison(root, relid, (OpExpr *) qual, false,
										range) ||
					range_of_comparison(root, relid, (OpExpr *) qual, true,
										range));
		case T_RowCompareExpr:
			return range_of_rows(root, relid, (RowCompareExpr *) qual, false,
								 range) ||
				   range_of_rows(root, relid, (RowCompareExpr *) qual, true,
								 range);
		case T_ScalarArrayOpExpr:
			return range_of_array(root, relid, (ScalarArrayOpExpr *) qual, range);
		case T_BoolExpr:
			return range_of_boolean(root, relid, (BoolExpr *) qual, range);
		case T_NullTest:
			return ((NullTest *) qual)->nulltesttype == IS_NOT_NULL &&
				   match_time(root, relid, ((NullTest *) qual)->arg, range) &&
				   range->time.unit == NULL &&
				   plan_may_call(root, range->time.call->funcid);
		default:
			return false;
	}
}

static Expr *
int64_const(Oid type, int64 value)
{
	return (Expr *) makeConst(type, -1, InvalidOid, sizeof(int64),
							  Int64GetDatum(value), false, FLOAT8PASSBYVAL);
}

static bool
add_limit(PlannerInfo *root, Range *range, bool upper)
{
	static const Bits128 last_timed_flake = {END_UNIX_MS - 1, PG_UINT64_MAX};
	const Layout *layout = constant_layout(llast(range->time.call->args));
	IdTime time = range->time;

	/* The usual cases are quick, since this runs for each partition. */
	if (exprType(linitial(time.call->args)) != INT8OID)
		return add_end(range, true,
					   (Expr *) makeConst(UUIDOID, -1, InvalidOid, UUID_LEN,
										  bits_to_datum(last_timed_flake),
										  false, false));
	if (layout != NULL && !upper)
		return add_end(range, false,
					   int64_const(INT8OID, layout_first_id(layout)));
	if (layout != NULL && layout_total_bits(layout) == LAYOUT_MAX_BITS &&
		layout_ends_ms(layout) < END_UNIX_MS)
		return true;

	time.unit = NULL;
	return add_end(range, upper,
				   make_id_bound(root, &time, strategy_toward(upper, true),
								 int64_const(TIMESTAMPTZOID,
											 upper ? DT_NOEND : DT_NOBEGIN)));
}

/*
 * Ends an open range where the IDs end, which shuts out such numbers as old
 * serial keys.  Returns false if the user may not call what that takes.
 */
bool
add_limits(PlannerInfo *root, Range *range)
{
	const Decoder *decoder = range->time.decoder;

	if ((!range->has_lower && decoder->null_below &&
		 !add_limit(root, range, false)) ||
		(!range->has_upper && decoder->null_above && !add_limit(root, range, true)))
		return false;

	/* "time IS NOT NULL" leaves nothing else if every ID has a time. */
	if (range->quals == NIL)
		add_qual(range, not_null((Expr *) range->column));
	return true;
}
