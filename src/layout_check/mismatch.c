/*
 * mismatch.c
 *		Finding a column that is read with a layout that is not its own.
 *
 * A bigint does not say what layout it has, and the wrong one gives times that
 * are years off.  The column's default does say, so we compare the two.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "layout_check/layout_check.h"
#include "util/extension_lookup.h"
#include "util/generator_call.h"

#define FIELD_MASK(field) (1 << (field))

/* A function whose last argument is a layout. */
typedef struct Reader
{
	const char *name;
	int fields;	   /* a FIELD_MASK of each field that its result depends on */
	bool is_bound; /* it is compared with the ID, which others take first */
} Reader;

static const Reader readers[] = {
	{"snowflake_time", FIELD_MASK(FIELD_TIME), false},
	{"snowflake_worker", FIELD_MASK(FIELD_WORKER), false},
	{"snowflake_sequence", FIELD_MASK(FIELD_SEQUENCE), false},
	{"snowflake_datacenter", FIELD_MASK(FIELD_DATACENTER), false},
	{"snowflake_decode", FIELD_MASK(NUM_FIELDS) - 1, false},
	{"snowflake_in_range", FIELD_MASK(FIELD_TIME), false},
	{"snowflake_min", FIELD_MASK(FIELD_TIME), true},
	{"snowflake_max", FIELD_MASK(FIELD_TIME), true},
};

typedef struct Mismatch
{
	const Reader *reader; /* NULL if there is no mismatch */
	List *column;
	const Layout *used;
	const Layout *own;
} Mismatch;

typedef struct Walk
{
	List *queries; /* as in origin.c */
	ParamListInfo params;
	bool may_inline;
	int matches; /* calls that have their column's layout */
	Mismatch first;
	List *column;  /* the last one looked up; a query often repeats it */
	List *layouts; /* of that column */
} Walk;

static const Reader *
identify_reader(Oid function)
{
	const char *name = decoder_name(function);

	for (size_t i = 0; i < lengthof(readers); i++)
		if (strcmp(name, readers[i].name) == 0)
			return &readers[i];
	return NULL;
}

static bool
field_differs(const Layout *used, const Layout *own, LayoutField field)
{
	if (layout_shift(used, field) != layout_shift(own, field))
		return true;
	if (field == FIELD_TIME)
		return used->epoch_ms != own->epoch_ms || used->unit != own->unit;
	return used->bits[field] != own->bits[field];
}

static bool
result_differs(const Reader *reader, const Layout *used, const Layout *own)
{
	/* A decoder gives NULL for an ID that is wider than its layout. */
	if (layout_total_bits(used) < layout_total_bits(own))
		return true;
	for (int field = 0; field < NUM_FIELDS; field++)
		if ((reader->fields & FIELD_MASK(field)) &&
			field_differs(used, own, field))
			return true;
	return false;
}

/* NULL unless the layout is a constant, or a parameter whose value we have. */
static const Layout *
layout_of_call(Walk *walk, const FuncExpr *call)
{
	Node *argument = llast(generator_arguments(call));
	PlannerGlobal glob = {.type = T_PlannerGlobal, .boundParams = walk->params};
	PlannerInfo root = {.type = T_PlannerInfo, .glob = &glob};

	return constant_layout(IsA(argument, Param)
							   ? eval_const_expressions(&root, argument)
							   : argument);
}

/* An ID that may have several layouts, as in a UNION, can be read with any. */
static void
compare_layouts(Walk *walk, const Reader *reader, const FuncExpr *call, Node *id)
{
	const Layout *used = layout_of_call(walk, call);
	Mismatch found = {0};
	ListCell *origin;
	ListCell *own;

	if (used == NULL)
		return;
	foreach (origin, find_origins(walk->queries, id))
	{
		List *column = lfirst(origin);

		if (IsA(column, FuncExpr))
			continue;
		if (!equal(column, walk->column))
			walk->layouts = column_layouts(column);
		walk->column = column;
		foreach (own, walk->layouts)
		{
			if (!result_differs(reader, used, lfirst(own)))
			{
				walk->matches++;
				return;
			}
			if (found.reader == NULL)
				found = (Mismatch){reader, column, used, lfirst(own)};
		}
	}
	if (walk->first.reader == NULL)
		walk->first = found;
}

static void
check_comparison(Walk *walk, Node *id, Node *bound)
{
	ListCell *cell;

	foreach (cell, find_origins(walk->queries, bound))
	{
		const FuncExpr *call = lfirst(cell);
		const Reader *reader = IsA(call, FuncExpr)
								   ? identify_reader(call->funcid)
								   : NULL;

		if (reader != NULL && reader->is_bound)
			compare_layouts(walk, reader, call, id);
	}
}

static bool walker(Node *node, void *context);

/*
 * A user's function of a column may be a wrapper that the planner is about to
 * inline.  Functions of constants are left alone, since that would run them.
 */
static void
check_wrapper(Walk *walk, FuncExpr *call)
{
	if (!walk->may_inline || call->funcid < FirstNormalObjectId ||
		!contain_var_clause((Node *) call))
		return;
	walk->may_inline = false;
	walker(eval_const_expressions(NULL, (Node *) call), walk);
	walk->may_inline = true;
}

/* The casts are for older servers, whose callback type C23 does not accept. */
static bool
walker(Node *node, void *context)
{
	Walk *walk = context;
	const Walk before = *walk;

	if (node == NULL)
		return false;
	if (IsA(node, Query))
	{
		walk->queries = lcons(node, list_copy(walk->queries));
		query_tree_walker((Query *) node, (void *) walker, walk,
						  QTW_IGNORE_JOINALIASES);
		walk->queries = before.queries;
		return false;
	}

	if (IsA(node, FuncExpr))
	{
		FuncExpr *call = (FuncExpr *) node;
		const Reader *reader = identify_reader(call->funcid);

		if (reader == NULL)
			check_wrapper(walk, call);
		else if (!reader->is_bound)
			compare_layouts(walk, reader, call,
							linitial(generator_arguments(call)));
	}
	else if (IsA(node, OpExpr) && exprType(node) == BOOLOID)
	{
		List *sides = ((OpExpr *) node)->args;

		check_comparison(walk, linitial(sides), llast(sides));
		check_comparison(walk, llast(sides), linitial(sides));
	}
	expression_tree_walker(node, (void *) walker, walk);

	/* These choose by the row, so beside the right layout they may try others. */
	if ((IsA(node, CaseExpr) || IsA(node, CoalesceExpr)) &&
		walk->matches > before.matches)
		walk->first = before.first;
	return false;
}

static void
report_first_mismatch(Walk walk, Node *tree, const ObjectAddress *object,
					  int elevel)
{
	const Mismatch *found = &walk.first;

	walker(tree, &walk);
	if (found->reader != NULL)
		ereport(elevel,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("column \"%s\" of \"%s\" has layout \"%s\", but is decoded with layout \"%s\"",
					   get_attname(column_table(found->column), column_number(found->column), false),
					   get_rel_name(column_table(found->column)), layout_text(found->own), layout_text(found->used)),
				object ? errdetail("The mistake is in %s.", getObjectDescription(object, false)) : 0,
				errhint("Pass %s as the layout of %s(). If the other layout is intended, set idgen.check_layouts to \"off\".",
						quote_literal_cstr(layout_text(found->own)), found->reader->name));
}

/* For a statement that is being planned. */
void
check_query_layouts(Query *query, ParamListInfo params, int elevel)
{
	report_first_mismatch((Walk){.params = params, .may_inline = true},
						  (Node *) query, NULL, elevel);
}

/*
 * For an expression that is stored with a table.  Inlining could run the
 * functions of the table's owner with the caller's rights.
 */
void
check_table_layouts(Oid table, Node *expression, const ObjectAddress *object,
					int elevel)
{
	RangeTblEntry rte = {.type = T_RangeTblEntry,
						 .rtekind = RTE_RELATION,
						 .relid = table};
	Query query = {.type = T_Query, .rtable = list_make1(&rte)};

	report_first_mismatch((Walk){.queries = list_make1(&query)}, expression,
						  object, elevel);
}
