/*
 * origin.c
 *		Following a value through views and subqueries to where it comes from.
 *
 * Throughout, "queries" lists the query that an expression belongs to, and then
 * those around it, so that it can be indexed by varlevelsup.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "nodes/pathnodes.h"
#include "parser/parsetree.h"
#include "utils/fmgroids.h"

#include "layout_check/layout_check.h"

typedef struct Search
{
	List *origins;
	List *visited; /* the target entries that were followed already */
} Search;

static void follow_expression(Search *search, List *queries, Node *node);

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
		follow_expression(search, queries, (Node *) entry->expr);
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
follow_column(Search *search, List *queries, Var *var)
{
	RangeTblEntry *rte;
	List *aliases;

	queries = list_copy_tail(queries, (int) var->varlevelsup);
	if (queries == NIL || var->varattno < 1 || var->varno < 1 ||
		(int) var->varno > list_length(linitial_node(Query, queries)->rtable))
		return;

	rte = rt_fetch(var->varno, linitial_node(Query, queries)->rtable);
	aliases = rte_column_aliases(rte);
	if (rte->rtekind == RTE_RELATION)
		search->origins = lappend(search->origins,
								  make_column(rte->relid, var->varattno));
	else if (rte->rtekind == RTE_SUBQUERY)
		follow_output(search, queries, rte->subquery, var->varattno);
	else if (rte->rtekind == RTE_CTE)
		follow_cte(search, queries, rte, var->varattno);
	else if (var->varattno <= list_length(aliases))
		follow_expression(search, queries, list_nth(aliases, var->varattno - 1));
}

static void
follow_expression(Search *search, List *queries, Node *node)
{
	ListCell *cell;

	check_stack_depth();
	if (node == NULL)
		return;
	if (IsA(node, Var))
		follow_column(search, queries, (Var *) node);
	else if (IsA(node, FuncExpr))
		search->origins = lappend(search->origins, node);
	else if (IsA(node, RelabelType))
		follow_expression(search, queries, (Node *) ((RelabelType *) node)->arg);
	else if (IsA(node, PlaceHolderVar))
		follow_expression(search, queries,
						  (Node *) ((PlaceHolderVar *) node)->phexpr);
	else if (IsA(node, SubLink) && ((SubLink *) node)->subLinkType == EXPR_SUBLINK)
		follow_output(search, queries, (Query *) ((SubLink *) node)->subselect, 1);
	else if (IsA(node, Aggref) && (((Aggref *) node)->aggfnoid == F_MIN_INT8 ||
								   ((Aggref *) node)->aggfnoid == F_MAX_INT8))
		follow_expression(search, queries,
						  (Node *) linitial_node(TargetEntry,
												 ((Aggref *) node)->args)
							  ->expr);
	else if (IsA(node, CoalesceExpr))
		foreach (cell, ((CoalesceExpr *) node)->args)
			follow_expression(search, queries, lfirst(cell));
}

/* The columns and calls whose values the expression passes on unchanged. */
List *
find_origins(List *queries, Node *expression)
{
	Search search = {0};

	follow_expression(&search, queries, expression);
	return search.origins;
}
