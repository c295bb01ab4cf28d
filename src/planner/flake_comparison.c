/*
 * flake_comparison.c
 *		Letting a flake column's index serve a comparison with a uuid.
 *
 * The parser reads id = uuid_value as id::uuid = uuid_value, and an index on a
 * flake does not know uuid's operators.  The two types have the same bytes and
 * the same order, so we move the cast to the other side.
 */
#include "postgres.h"

#include "access/nbtree.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "planner/expression.h"
#include "planner/privileges.h"
#include "planner/rewrite.h"
#include "planner/table_facts.h"

/* column::uuid <strategy> value, where the value of ANY or ALL is an array */
typedef struct FlakeComparison
{
	Expr *operand;
	Var *column;
	StrategyNumber strategy;
	Expr *value;
} FlakeComparison;

static bool
match_sides(Index relid, Expr *operand, StrategyNumber strategy, Expr *value,
			FlakeComparison *match)
{
	*match = (FlakeComparison){operand, column_of(operand, relid), strategy,
							   value};
	return match->column != NULL && IsA(operand, RelabelType) &&
		   is_flake_type(getBaseType(match->column->vartype));
}

static bool
match_comparison(Index relid, Expr *qual, FlakeComparison *match)
{
	bool is_array = IsA(qual, ScalarArrayOpExpr);
	Oid opno = is_array ? ((ScalarArrayOpExpr *) qual)->opno
						: ((OpExpr *) qual)->opno;
	List *args = is_array ? ((ScalarArrayOpExpr *) qual)->args
						  : ((OpExpr *) qual)->args;
	StrategyNumber strategy = comparison_strategy(opno, UUIDOID);

	if (strategy == InvalidStrategy)
		return false;
	if (match_sides(relid, linitial(args), strategy, lsecond(args), match))
		return true;
	return !is_array &&
		   match_sides(relid, lsecond(args), BTCommuteStrategyNumber(strategy),
					   linitial(args), match);
}

/*
 * Could an index of another table serve the comparison as it is written?  A
 * subquery might hide one, so only what certainly has none gets a "no".
 */
static bool
other_table_may_have_index(PlannerInfo *root, Relids tables)
{
	int relid = -1;

	while ((relid = bms_next_member(tables, relid)) >= 0)
	{
		RangeTblEntry *rte = planner_rt_fetch(relid, root);
		bool has_index = rte->rtekind == RTE_SUBQUERY;

		if (rte->rtekind == RTE_RELATION)
		{
			Relation table = table_open(rte->relid, NoLock);

			has_index = rte->inh || rte->relkind != RELKIND_RELATION ||
						table->rd_rel->relhasindex;
			table_close(table, NoLock);
		}
		if (has_index)
			return true;
	}
	return false;
}

/*
 * A child may have an index on the cast, which we cannot see from here.  That
 * does not matter if it is sure to have one on the column, as a partition has
 * its parent's.
 */
static bool
child_may_need_cast(QualContext *context, TableFacts facts)
{
	RangeTblEntry *rte = planner_rt_fetch(context->rel->relid, context->root);

	return rte->inh && (rte->relkind != RELKIND_PARTITIONED_TABLE ||
						!facts.column_leads_index ||
						server_may_run_decoders(context->root, context->rel));
}

/* ARRAY[value::flake] */
static Expr *
value_in_array(const FlakeComparison *match)
{
	ArrayExpr *array = makeNode(ArrayExpr);

	array->element_typeid = getBaseType(match->column->vartype);
	array->array_typeid = get_array_type(array->element_typeid);
	array->elements = list_make1(relabel(match->value, array->element_typeid));
	array->location = -1;
	return (Expr *) array;
}

static Expr *
compare_with_array(PlannerInfo *root, const FlakeComparison *match,
				   Expr *values, bool use_or)
{
	Oid flake = getBaseType(match->column->vartype);
	ScalarArrayOpExpr *result = makeNode(ScalarArrayOpExpr);
	Node *array = coerce_to_target_type(NULL, copyObjectImpl(values),
										exprType((Node *) values),
										get_array_type(flake), -1,
										COERCION_EXPLICIT, COERCE_EXPLICIT_CAST,
										-1);

	if (array == NULL)
		elog(ERROR, "cannot cast an array of uuid to an array of flake");
	result->opno = comparison_operator(flake, match->strategy);
	result->opfuncid = get_opcode(result->opno);
	result->useOr = use_or;
	result->args = list_make2(relabel(copyObjectImpl(match->column), flake),
							  eval_const_expressions(root, array));
	result->location = -1;

	/* The planner has already done this for the original, if the array is long. */
	convert_saop_to_hashed_saop((Node *) result);
	return (Expr *) result;
}

/* Returns the quals that take this one's place, or NIL to leave it as it is. */
List *
rewrite_flake_comparison(QualContext *context, Expr *qual)
{
	PlannerInfo *root = context->root;
	RangeTblEntry *rte = planner_rt_fetch(context->rel->relid, root);
	FlakeComparison match;
	TableFacts facts;
	Relids tables;
	Oid opno;
	bool is_array = IsA(qual, ScalarArrayOpExpr);
	bool is_equality;
	bool may_spread;
	bool keep;
	Expr *result;

	if (!match_comparison(context->rel->relid, qual, &match) ||
		!is_repeatable(match.value))
		return NIL;

	/* An equality that must not spread to other columns becomes = ANY, which cannot. */
	is_equality = match.strategy == BTEqualStrategyNumber && !is_array;
	may_spread = is_equality &&
				 equality_may_prune_elsewhere(context, match.column);
	if (pruning_may_lose_rows(context, match.column, is_array || may_spread))
		return NIL;
	facts = table_facts(root, context->rel, match.column, match.operand);
	if (!facts.column_indexed && !rte->inh)
		return NIL;

	root->glob->dependsOnRole = true;
	opno = comparison_operator(getBaseType(match.column->vartype), match.strategy);
	if (!may_execute(get_opcode(opno)))
		return NIL;

	keep = facts.operand_needed || child_may_need_cast(context, facts) ||
		   (is_equality && equality_is_shared(context, match.operand));

	/* Two equalities for one join would ruin its estimate, so it gets one or the other. */
	tables = pull_varnos(root, (Node *) match.value);
	if (!bms_is_empty(tables) &&
		(keep || may_spread || equality_is_shared(context, match.value) ||
		 other_table_may_have_index(root, tables)))
		return NIL;

	if (is_array)
		result = compare_with_array(root, &match, match.value,
									((ScalarArrayOpExpr *) qual)->useOr);
	else if (may_spread)
		result = compare_with_array(root, &match, value_in_array(&match), true);
	else
		result = compare_column(match.column, match.strategy,
								copyObjectImpl(match.value));
	return keep ? list_make2(result, qual) : list_make1(result);
}
