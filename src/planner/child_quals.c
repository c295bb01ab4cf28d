/*
 * child_quals.c
 *		Giving a comparison back to a partition that has a use for it.
 *
 * A table's quals are rewritten before its partitions or children are open, and
 * pg_depend does not tell of all that they need (see README).  So we remember
 * what we replaced, and look again at each child that the planner opens.
 *
 * The planner copies a parent's quals to a child right after our hook has seen
 * the child, and calls no hook before it uses them.  We therefore lend the
 * comparison to the parent, and take it back when the next child comes.  The
 * parent's own quals imply it, so it changes no result wherever it ends up.
 */
#include "postgres.h"

#include "lib/ilist.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/appendinfo.h"
#include "optimizer/optimizer.h"
#include "optimizer/restrictinfo.h"

#include "planner/expression.h"
#include "planner/rewrite.h"
#include "planner/table_facts.h"

/* Quals of one table that are joined by AND, before and after the rewrite. */
typedef struct Replacement
{
	dlist_node link;
	MemoryContextCallback forget;
	PlannerInfo *root;
	Index relid;
	List *written;
	List *rewritten;
	List *calls;		  /* of decoders, in comparisons that were replaced */
	bool restricts;		  /* restricts_table() has said yes */
	RelOptInfo *borrower; /* the parent that has some of "written", or NULL */
	List *lent;			  /* those, as RestrictInfos */
} Replacement;

/* The planner has no room for an extension's notes. These live as long as its memory. */
static dlist_head replacements = DLIST_STATIC_INIT(replacements);

/*
 * What the qual implies about the table by itself, and may be tested twice, or
 * NULL.  The planner draws the same from an OR that involves other tables.
 */
static Expr *
own_part(PlannerInfo *root, RelOptInfo *rel, Expr *qual)
{
	bool is_or = is_orclause(qual);
	List *parts = NIL;
	ListCell *cell;

	if (!is_or && !is_andclause(qual))
		return bms_is_subset(pull_varnos(root, (Node *) qual), rel->relids) &&
					   is_repeatable(qual)
				   ? qual
				   : NULL;

	check_stack_depth();
	foreach (cell, ((BoolExpr *) qual)->args)
	{
		Expr *part = own_part(root, rel, lfirst(cell));

		if (is_or && part == NULL)
			return NULL;
		if (is_or && is_orclause(part))
			parts = list_concat(parts, ((BoolExpr *) part)->args);
		else if (part != NULL)
			parts = lappend(parts, part);
	}
	if (parts == NIL)
		return NULL;
	return is_or ? make_orclause(parts) : make_ands_explicit(parts);
}

/* As much of the qual as a child of the table could be lent, or NULL. */
Expr *
lendable_part(const QualContext *context, Expr *qual)
{
	if (!planner_rt_fetch(context->rel->relid, context->root)->inh ||
		!may_be_rewritten((Node *) qual))
		return NULL;
	qual = own_part(context->root, context->rel, qual);
	return may_be_rewritten((Node *) qual) && contain_var_clause((Node *) qual)
			   ? qual
			   : NULL;
}

static void
forget_replacement(void *replacement)
{
	dlist_delete(&((Replacement *) replacement)->link);
}

/* A row that passes all of "rewritten" must be one that passes all of "written". */
void
remember_replacement(const QualContext *context, List *written, List *rewritten)
{
	Replacement *replacement;

	if (written == NIL || context->replaced_times == NIL)
		return;

	replacement = palloc0(sizeof(Replacement));
	replacement->root = context->root;
	replacement->relid = context->rel->relid;
	replacement->written = written;
	replacement->rewritten = rewritten;
	replacement->calls = list_copy(context->replaced_times);
	replacement->forget.func = forget_replacement;
	replacement->forget.arg = replacement;
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &replacement->forget);
	dlist_push_tail(&replacements, &replacement->link);
}

/* Puts the expression in terms of this descendant. NULL if the table is none. */
static Node *
translate(const Replacement *replacement, Node *node, Index relid)
{
	AppendRelInfo *link = replacement->root->append_rel_array[relid];

	if (relid == replacement->relid)
		return node;
	if (link == NULL)
		return NULL;
	node = translate(replacement, node, link->parent_relid);
	return node ? adjust_appendrel_attrs(replacement->root, node, 1, &link)
				: NULL;
}

/* Below the top of a hierarchy, the planner has simplified the quals once more. */
static bool
is_among(PlannerInfo *root, RelOptInfo *rel, Node *qual, List *quals)
{
	return list_member(quals, IS_OTHER_REL(rel)
								  ? eval_const_expressions(root, qual)
								  : qual);
}

/* The quals of an outer join, for one, need not hold for the table's rows. */
static bool
restricts_table(const Replacement *replacement)
{
	PlannerInfo *root = replacement->root;
	RelOptInfo *table = root->simple_rel_array[replacement->relid];
	List *implied = NIL;
	ListCell *cell;

	foreach (cell, table->baserestrictinfo)
		implied = lappend(implied,
						  own_part(root, table,
								   lfirst_node(RestrictInfo, cell)->clause));
	foreach (cell, replacement->rewritten)
	{
		Node *part = (Node *) own_part(root, table, lfirst(cell));

		if (part == NULL || !is_among(root, table, part, implied))
			return false;
	}
	return true;
}

static bool
child_needs_call(const Replacement *replacement, RelOptInfo *child, Node *written)
{
	FuncExpr *call = (FuncExpr *) translate(replacement, written, child->relid);
	TableFacts facts;

	if (call == NULL)
		return false;
	facts = own_table_facts(replacement->root, child,
							column_of(linitial(call->args), child->relid),
							(Expr *) call);

	/* Having both spoils the estimate, and the key's index finds the same rows. */
	return facts.operand_needed &&
		   !(facts.operand_leads_index && facts.column_leads_index);
}

static void
lend_comparisons(Replacement *replacement, RelOptInfo *parent, Expr *call)
{
	PlannerInfo *root = replacement->root;
	List *present = extract_actual_clauses(parent->baserestrictinfo, false);
	ListCell *cell;

	foreach (cell, replacement->written)
	{
		Node *qual = translate(replacement, lfirst(cell), parent->relid);
		RestrictInfo *loan;

		CHECK_FOR_INTERRUPTS();
		if (count_occurrences(lfirst(cell), call) == 0 ||
			is_among(root, parent, qual, present))
			continue;

		/* The level of the query's own quals, which come after every policy. */
		loan = make_simple_restrictinfo(root, (Expr *) qual);
		loan->security_level = root->qual_security_level;
		parent->baserestrictinfo = lappend(parent->baserestrictinfo, loan);
		replacement->lent = lappend(replacement->lent, loan);
		replacement->borrower = parent;
	}
}

static void
take_back(Replacement *replacement)
{
	RelOptInfo *parent = replacement->borrower;

	if (parent == NULL)
		return;
	parent->baserestrictinfo = list_difference_ptr(parent->baserestrictinfo,
												   replacement->lent);
	replacement->borrower = NULL;
	replacement->lent = NIL;
}

/* Sees to it that the child inherits the comparisons that it has a use for. */
void
prepare_quals_for_child(PlannerInfo *root, RelOptInfo *child, RelOptInfo *parent)
{
	dlist_iter iterator;
	bool has_expressions;

	if (dlist_is_empty(&replacements))
		return;

	has_expressions = table_has_expressions(root, child);
	dlist_foreach(iterator, &replacements)
	{
		Replacement *replacement = dlist_container(Replacement, link,
												   iterator.cur);
		ListCell *cell;

		if (replacement->root != root)
			continue;
		take_back(replacement);
		if (!has_expressions)
			continue;
		foreach (cell, replacement->calls)
		{
			if (!child_needs_call(replacement, child, lfirst(cell)))
				continue;
			if (!replacement->restricts)
				replacement->restricts = restricts_table(replacement);
			if (replacement->restricts)
				lend_comparisons(replacement, parent, lfirst(cell));
		}
	}
}
