/*
 * column_origin.c
 *		Following a column through views and subqueries to its tables.
 *
 * Throughout, "queries" lists the query that an expression belongs to, and then
 * those around it, so that it can be indexed by varlevelsup.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "parser/parsetree.h"

#include "layout_check/column_origin.h"

typedef struct Search
{
	List *origins;
	List *visited; /* the target entries that were followed already */
} Search;

static void follow_expression(Search *search, List *queries, Expr *expr);

/* "outer" lists the queries around this one. */
static void
follow_output(Search *search, List *outer, Query *query, AttrNumber number)
{
	List *queries;
	TargetEntry *entry;
	ListCell *cell;

	if (query == NULL)
		return;
	queries = lcons(query, list_copy(outer));
	entry = get_tle_by_resno(query->commandType == CMD_SELECT
								 ? query->targetList
								 : query->returningList,
							 number);

	/* A WITH query can be reached in many ways, and from itself. */
	if (entry == NULL || list_member_ptr(search->visited, entry))
		return;
	search->visited = lappend(search->visited, entry);

	if (query->setOperations == NULL)
	{
		follow_expression(search, queries, entry->expr);
		return;
	}
	foreach (cell, query->rtable)
	{
		RangeTblEntry *member = lfirst(cell);

		if (member->rtekind == RTE_SUBQUERY)
			follow_output(search, queries, member->subquery, number);
	}
}

static void
follow_cte(Search *search, List *queries, RangeTblEntry *rte, AttrNumber number)
{
	List *outer = list_copy_tail(queries, (int) rte->ctelevelsup);
	ListCell *cell;

	if (outer == NIL)
		return;
	foreach (cell, linitial_node(Query, outer)->cteList)
	{
		CommonTableExpr *cte = lfirst(cell);

		if (strcmp(cte->ctename, rte->ctename) == 0)
			follow_output(search, outer, castNode(Query, cte->ctequery), number);
	}
}

static void
follow_expression(Search *search, List *queries, Expr *expr)
{
	Var *var = (Var *) expr;
	RangeTblEntry *rte;
	List *aliases;

	check_stack_depth();
	while (IsA(var, RelabelType))
		var = (Var *) ((RelabelType *) var)->arg;
	if (IsA(var, PlaceHolderVar))
	{
		follow_expression(search, queries, ((PlaceHolderVar *) var)->phexpr);
		return;
	}
	if (!IsA(var, Var) || var->varattno <= 0)
		return;
	queries = list_copy_tail(queries, (int) var->varlevelsup);
	if (queries == NIL || var->varno < 1 ||
		(int) var->varno > list_length(linitial_node(Query, queries)->rtable))
		return;

	rte = rt_fetch(var->varno, linitial_node(Query, queries)->rtable);
	aliases = rte_column_aliases(rte);
	if (rte->rtekind == RTE_RELATION)
	{
		ColumnOrigin *origin = palloc(sizeof(ColumnOrigin));

		*origin = (ColumnOrigin){rte->relid, var->varattno};
		search->origins = lappend(search->origins, origin);
	}
	else if (rte->rtekind == RTE_SUBQUERY)
		follow_output(search, queries, rte->subquery, var->varattno);
	else if (rte->rtekind == RTE_CTE)
		follow_cte(search, queries, rte, var->varattno);
	else if (var->varattno <= list_length(aliases))
		follow_expression(search, queries, list_nth(aliases, var->varattno - 1));
}

/*
 * The columns of tables whose values the expression passes on unchanged, as a
 * list of ColumnOrigin.  Only a set operation gives more than one.
 */
List *
column_origins(PlannerInfo *root, Expr *expr)
{
	Search search = {0};
	List *queries = NIL;

	for (; root != NULL; root = root->parent_root)
		queries = lappend(queries, root->parse);
	follow_expression(&search, queries, expr);
	return search.origins;
}
