/*
 * layout_check.c
 *		When layouts are compared; see idgen.check_layouts.
 *
 * A statement is searched once, when the planner first comes to a decoder or a
 * bound, so that other statements cost nothing.  The planner simplifies copies
 * of expressions, so at that moment the statement still holds all such calls.
 *
 * New indexes and generated columns are checked when their transaction commits.
 * There is no hook for the end of a statement that loads this library, and
 * CREATE TABLE adds its foreign keys last.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_attrdef.h"
#include "catalog/pg_class.h"
#include "catalog/pg_index.h"
#include "nodes/supportnodes.h"
#include "optimizer/planner.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/plancache.h"
#include "utils/syscache.h"

#include "format/snowflake/snowflake.h"
#include "layout_check/column_layouts.h"
#include "layout_check/layout_check.h"
#include "layout_check/mismatch.h"

#define CHECK_OFF 0

typedef struct Statement
{
	Query *query;
	ParamListInfo params;
} Statement;

typedef struct NewObject
{
	ObjectAddress address; /* of a relation, or of a column that got an expression */
	int elevel;
} NewObject;

static int check_layouts = ERROR; /* CHECK_OFF, or the level of our message */
static bool has_lenient_plans; /* did we let a statement pass at a lower level? */

static Statement planning; /* the innermost one in our planner hook */
static Query *checked;	   /* the last one, for as long as its memory lasts */
static List *new_objects;  /* of NewObject, in TopTransactionContext */

static planner_hook_type next_planner_hook;
static object_access_hook_type next_object_access_hook;

/* A dump may hold a mistake and must restore.  It turns check_function_bodies off. */
static int
current_elevel(void)
{
	return check_function_bodies ? check_layouts : Min(check_layouts, WARNING);
}

static void
forget_query(void *query)
{
	if (checked == query)
		checked = NULL;
}

static void
check_statement(Statement statement)
{
	MemoryContext context;
	MemoryContextCallback *callback;
	int elevel = current_elevel();

	if (statement.query == NULL || statement.query == checked)
		return;
	has_lenient_plans |= check_layouts != ERROR;
	if (elevel == CHECK_OFF)
		return;

	context = GetMemoryChunkContext(statement.query);
	callback = MemoryContextAlloc(context, sizeof(MemoryContextCallback));
	*callback = (MemoryContextCallback){.func = forget_query,
										.arg = statement.query};
	MemoryContextRegisterResetCallback(context, callback);
	checked = statement.query;

	check_query_layouts(statement.query, statement.params, elevel);
}

/*
 * The support function of the decoders and bounds.  The planner calls it while
 * it simplifies the query, and so loads the library in time for the hooks of
 * src/planner.
 */
SQL_FUNCTION(idgen_decoder_support);
Datum
idgen_decoder_support(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request =
		(SupportRequestSimplify *) PG_GETARG_POINTER(0);
	PlannerInfo *root = IsA(request, SupportRequestSimplify) ? request->root
															 : NULL;

	/* Once the planner has set up its tables, it has moved on to their constraints. */
	if (root != NULL && root->simple_rel_array == NULL)
	{
		while (root->parent_root != NULL)
			root = root->parent_root;
		check_statement((Statement){root->parse, root->glob->boundParams});
	}
	PG_RETURN_POINTER(NULL);
}

/* The planner computes a bound of constants without asking its support function. */
static void
check_on_bound(void)
{
	Statement statement = planning;

	planning.query = NULL;
	check_statement(statement);
}

static PlannedStmt *
remember_statement(PLANNER_HOOK_PARAMETERS)
{
	const Statement outer = planning;
	PlannedStmt *plan;

	planning = (Statement){parse, params};
	PG_TRY();
	{
		plan = (next_planner_hook ? next_planner_hook
								  : standard_planner)(PLANNER_HOOK_ARGUMENTS);
	}
	PG_FINALLY();
	{
		planning = outer;
	}
	PG_END_TRY();
	return plan;
}

/* What the server copies or rebuilds is not new, and may keep its mistake. */
static void
remember_object(ObjectAccessType access, Oid class, Oid object, int column,
				void *detail)
{
	MemoryContext caller;
	NewObject *new;

	if (next_object_access_hook != NULL)
		next_object_access_hook(access, class, object, column, detail);

	/* A column's expression is announced by its table and the column's number. */
	if (access != OAT_POST_CREATE ||
		class != (column == 0 ? RelationRelationId : AttrDefaultRelationId) ||
		((ObjectAccessPostCreate *) detail)->is_internal ||
		check_layouts == CHECK_OFF ||
		(ActivePortal != NULL && ActivePortal->commandTag == CMDTAG_REINDEX))
		return;

	caller = MemoryContextSwitchTo(TopTransactionContext);
	new = palloc(sizeof(NewObject));
	*new = (NewObject){{RelationRelationId, object, column}, current_elevel()};
	new_objects = lappend(new_objects, new);
	MemoryContextSwitchTo(caller);
}

static Node *
index_part(HeapTuple index, AttrNumber which)
{
	bool isnull;
	Datum stored = SysCacheGetAttr(INDEXRELID, index, which, &isnull);

	return isnull ? NULL : stringToNode(TextDatumGetCString(stored));
}

/* Here and below, what a partition has from its parent is not new either. */
static void
check_index(const NewObject *new)
{
	Oid relation = new->address.objectId;
	HeapTuple index = SearchSysCacheCopy1(INDEXRELID, ObjectIdGetDatum(relation));

	if (index != NULL && !get_rel_relispartition(relation))
		check_table_layouts(((Form_pg_index) GETSTRUCT(index))->indrelid,
							(Node *) list_make2(index_part(index,
														   Anum_pg_index_indexprs),
												index_part(index,
														   Anum_pg_index_indpred)),
							&new->address, new->elevel);
}

static void
check_column(const NewObject *new)
{
	Oid relation = new->address.objectId;
	AttrNumber number = (AttrNumber) new->address.objectSubId;
	HeapTuple row = SearchSysCacheCopyAttNum(relation, number);
	Form_pg_attribute column = row ? (Form_pg_attribute) GETSTRUCT(row) : NULL;

	if (column != NULL && column->attgenerated && column->attinhcount == 0)
		check_table_layouts(relation, column_expression(relation, number),
							&new->address, new->elevel);
}

/* An object that was dropped or rolled back since is not found. */
static void
check_new_objects(XactEvent event, void *unused)
{
	List *objects = new_objects;
	ListCell *cell;

	new_objects = NIL;
	if (objects == NIL ||
		(event != XACT_EVENT_PRE_COMMIT && event != XACT_EVENT_PRE_PREPARE))
		return;
	CommandCounterIncrement();
	foreach (cell, objects)
	{
		const NewObject *new = lfirst(cell);

		if (new->address.objectSubId == 0)
			check_index(new);
		else
			check_column(new);
	}
}

/* Statements that were planned at a lower level must be checked again. */
static void
assign_check_layouts(int level, void *extra)
{
	if (has_lenient_plans && level > check_layouts)
	{
		ResetPlanCache();
		has_lenient_plans = false;
	}
}

void
layout_check_define_settings(void)
{
	static const struct config_enum_entry options[] = {
		{"off", CHECK_OFF, false},
		{"warning", WARNING, false},
		{"error", ERROR, false},
		{NULL, 0, false},
	};

	DefineCustomEnumVariable("idgen.check_layouts",
							 "What happens when a column is decoded with a layout that is not its own.",
							 NULL, &check_layouts, ERROR, options, PGC_USERSET,
							 GUC_ALLOW_IN_PARALLEL, NULL, assign_check_layouts,
							 NULL);
}

void
layout_check_install_hooks(void)
{
	next_planner_hook = planner_hook;
	planner_hook = remember_statement;
	next_object_access_hook = object_access_hook;
	object_access_hook = remember_object;
	snowflake_bound_hook = check_on_bound;
	RegisterXactCallback(check_new_objects, NULL);
}
