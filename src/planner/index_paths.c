/*
 * index_paths.c
 *		Offering a table the index paths that its ranges of IDs allow.
 *
 * We lend the ranges to the table, have the planner make its index paths once
 * more, and take them back.
 */
#include "postgres.h"

#include "compat.h"

#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "utils/selfuncs.h"

#include "planner/internal.h"

/* What the table's quals of one security level say about one time, or what one other qual says. */
typedef struct Loan
{
	Range range;
	List *written; /* those quals */
	List *lent;	   /* range.quals, as RestrictInfos */
	List *rest;	   /* range.rest, likewise */
} Loan;

static List *
restrictinfos_like(PlannerInfo *root, List *quals, RestrictInfo *model)
{
	List *result = NIL;
	ListCell *cell;

	foreach (cell, quals)
		result = lappend(result, restrictinfo_like(root, lfirst(cell), model));
	return result;
}

/* The two halves of a BETWEEN share a loan, so that neither needs a limit. */
static List *
add_to_loans(List *loans, RestrictInfo *written, const Range *range)
{
	Loan *loan = NULL;
	ListCell *cell;

	foreach (cell, range->time.call != NULL ? loans : NIL)
	{
		Loan *other = lfirst(cell);

		if (equal(other->range.time.call, range->time.call) &&
			linitial_node(RestrictInfo, other->written)->security_level ==
				written->security_level)
			loan = other;
	}
	if (loan == NULL)
	{
		loan = palloc(sizeof(Loan));
		*loan = (Loan){.range = *range};
		loans = lappend(loans, loan);
	}
	else
	{
		loan->range.quals = list_concat(loan->range.quals, range->quals);
		loan->range.rest = list_concat_unique(loan->range.rest, range->rest);
		loan->range.has_lower |= range->has_lower;
		loan->range.has_upper |= range->has_upper;
	}
	loan->written = lappend(loan->written, written);
	return loans;
}

/* Returns false if the user may not call all that it takes. */
static bool
complete_loan(PlannerInfo *root, RelOptInfo *rel, Loan *loan)
{
	Range *range = &loan->range;
	RestrictInfo *model = linitial(loan->written);
	int first_limit = list_length(range->quals);
	ListCell *cell;

	if (range->time.call != NULL && !add_limits(root, range))
		return false;
	loan->lent = restrictinfos_like(root, range->quals, model);
	loan->rest = restrictinfos_like(root, range->rest, model);
	if (range->time.call == NULL)
		return true;

	foreach (cell, loan->lent)
	{
		RestrictInfo *end = lfirst(cell);

		estimate_from_bounds(root, rel, range->column, end);

		/*
		 * To estimate a limit, the planner would read the index.  That pays only
		 * beside an upper bound, where old serial keys can be most of the rows.
		 */
		if (end->norm_selec < 0 && !range->has_upper &&
			foreach_current_index(cell) >= first_limit)
			end->norm_selec = nulltestsel(root, IS_NOT_NULL,
										  (Node *) range->column, 0, JOIN_INNER,
										  NULL);
	}

	/*
	 * The planner charges far too little for rounding a time.  It would prefer
	 * to round every row than to pay for "steady OR comparison", which rounds few.
	 */
	foreach (cell, loan->rest)
	{
		if (restriction_is_or_clause(lfirst(cell)))
			lfirst_node(RestrictInfo, cell)->eval_cost = (QualCost){0};
	}
	return true;
}

static List *
find_loans(PlannerInfo *root, RelOptInfo *rel)
{
	List *loans = NIL;
	Range range;
	ListCell *cell;

	foreach (cell, rel->baserestrictinfo)
	{
		RestrictInfo *written = lfirst(cell);

		/* Only a TID scan can run WHERE CURRENT OF. */
		if (IsA(written->clause, CurrentOfExpr))
			return NIL;
		if (implied_range(root, rel->relid, written->clause, &range))
			loans = add_to_loans(loans, written, &range);
	}
	foreach (cell, loans)
	{
		if (!complete_loan(root, rel, lfirst(cell)))
			return NIL;
	}
	return loans;
}

static List *
with_loan(List *quals, const Loan *loan)
{
	return list_concat(list_difference_ptr(quals, loan->written), loan->lent);
}

static bool
index_has_column(IndexOptInfo *index, Var *column)
{
	for (int i = 0; column != NULL && i < index->nkeycolumns; i++)
	{
		if (index->indexkeys[i] == column->varattno)
			return true;
	}
	return false;
}

/*
 * An index scan tests the quals of its IndexOptInfo, so our paths get a copy of
 * that.  A range takes the place of its qual there, which saves working out
 * now() - interval for each row.
 */
static IndexOptInfo *
index_with_loans(IndexOptInfo *original, List *loans)
{
	IndexOptInfo *index = makeNode(IndexOptInfo);
	ListCell *cell;

	*index = *original;
	foreach (cell, loans)
	{
		Loan *loan = lfirst(cell);

		if (index_has_column(index, loan->range.column))
			index->indrestrictinfo =
				list_concat(with_loan(index->indrestrictinfo, loan), loan->rest);
	}
	return index;
}

/* The ranges whose bounds come from other tables.  The scan tests the written quals too. */
static List *
find_join_ranges(PlannerInfo *root, RelOptInfo *rel)
{
	RelOptInfo *parent = parent_of(root, rel);
	List *joins = rel->joininfo;
	List *result = NIL;
	Range range;
	ListCell *cell;

	if (rel->has_eclass_joins)
		joins =
			list_concat(generate_implied_equalities_for_column(root, rel,
															   may_imply_range,
															   NULL,
															   rel->lateral_referencers),
						joins);
	foreach (cell, joins)
	{
		RestrictInfo *written = lfirst(cell);

		/* A scan that can use the range must also be able to test the qual. */
		if (implied_range(root, rel->relid, written->clause, &range) &&
			join_clause_is_movable_to(written, rel) &&
			bms_equal(pull_varnos(root, (Node *) range.quals),
					  written->clause_relids))
			result = list_concat(result,
								 restrictinfos_like(root, range.quals, written));
	}

	/* They invite a nested loop, which would prune by the join's other conditions. */
	if (result != NIL && parent != NULL && parent->part_scheme != NULL &&
		!may_prune_when_run(root, parent))
		return NIL;
	return result;
}

/*
 * Works out again what each parameterized scan tests and returns, from the
 * written join quals.  A join counts those quals to tell whether Memoize may
 * stop at the first row, so no range may be left among them.
 */
static void
refresh_param_infos(PlannerInfo *root, RelOptInfo *rel)
{
	List *infos = rel->ppilist;
	ListCell *cell;

	rel->ppilist = NIL;
	foreach (cell, infos)
	{
		ParamPathInfo *info = lfirst(cell);

		*info = *get_baserel_parampathinfo(root, rel, info->ppi_req_outer);
	}
	rel->ppilist = infos;
	foreach (cell, rel->pathlist)
	{
		Path *path = lfirst(cell);

		if (path->param_info != NULL)
			path->rows = path->param_info->ppi_rows;
	}
}

/* The ID has statistics and its time has none, so the ranges give the better estimate. */
static void
refresh_rows(PlannerInfo *root, RelOptInfo *rel)
{
	double before = rel->rows;
	ListCell *cell;

	rel->rows = clamp_row_est(
		rel->tuples * clauselist_selectivity(root, rel->baserestrictinfo, 0,
											 JOIN_INNER, NULL));
	foreach (cell, list_concat_copy(rel->pathlist, rel->partial_pathlist))
	{
		Path *path = lfirst(cell);

		path->rows = clamp_row_est(path->rows * rel->rows / before);
	}
	for (RelOptInfo *above = rel; (above = parent_of(root, above)) != NULL;)
		above->rows = clamp_row_est(above->rows + rel->rows - before);
	refresh_param_infos(root, rel);
}

/* For a plain table, which may be a partition, a child or a member of a UNION ALL. */
void
add_range_paths(PlannerInfo *root, RelOptInfo *rel)
{
	List *written_quals = rel->baserestrictinfo;
	List *written_joins = rel->joininfo;
	List *indexes = rel->indexlist;
	List *loans = find_loans(root, rel);
	List *join_ranges = find_join_ranges(root, rel);
	ListCell *cell;

	if (loans == NIL && join_ranges == NIL)
		return;

	foreach (cell, loans)
		rel->baserestrictinfo = with_loan(rel->baserestrictinfo, lfirst(cell));
	if (loans != NIL)
		refresh_rows(root, rel);

	rel->joininfo = list_concat_copy(written_joins, join_ranges);
	rel->indexlist = NIL;
	foreach (cell, indexes)
		rel->indexlist = lappend(rel->indexlist,
								 index_with_loans(lfirst(cell), loans));
	create_index_paths(root, rel);
	foreach (cell, loans)
	{
		Loan *loan = lfirst(cell);

		if (loan->range.time.call != NULL)
			add_ordered_paths(root, rel, &loan->range.time);
	}

	rel->indexlist = indexes;
	rel->joininfo = written_joins;
	if (join_ranges != NIL)
		refresh_param_infos(root, rel);
	rel->baserestrictinfo = written_quals;
}
