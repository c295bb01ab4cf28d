/*
 * layout_check.c
 *		When layouts are compared; see idgen.check_layouts.
 *
 * A statement is searched once, when the planner first comes to a decoder or a
 * bound, so that other statements cost nothing.  The planner simplifies copies
 * of expressions, so at that moment the statement still holds all such calls.
 *
 * New indexes, generated columns, constraints and partition keys are checked
 * when their transaction commits, like a deferred constraint.  A migration
 * may add the default or the foreign key after them, and there is no hook for
 * the end of a statement that loads this library.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_attrdef.h"
#include "catalog/pg_class.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_index.h"
#include "catalog/pg_partitioned_table.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/plancache.h"
#include "utils/syscache.h"

#include "format/snowflake/snowflake.h"
#include "layout_check/layout_check.h"
#include "util/planning.h"

#define CHECK_OFF 0

typedef struct NewObject
{
	ObjectAddress address;
	int elevel;
} NewObject;

static int check_layouts = ERROR; /* CHECK_OFF, or the level of our message */
static List *new_objects;		  /* of NewObject, in TopTransactionContext */

static object_access_hook_type next_object_access_hook;

/* A dump may hold a mistake and must restore.  It turns check_function_bodies off. */
static int
current_elevel(void)
{
	return check_function_bodies ? check_layouts : Min(check_layouts, WARNING);
}

/*
 * The bounds call this too, since the planner computes a bound of constants
 * without asking its support function.
 */
static void
check_statement(void)
{
	if (planning.query == planning.checked)
		return;
	planning.checked = planning.query;
	if (check_layouts != CHECK_OFF)
		check_query_layouts(planning.query, planning.params, current_elevel());
}

/*
 * The support function of the decoders and bounds.  The planner calls it while
 * it simplifies the query, and so loads the library and wakes the hooks of
 * src/planner in time.
 */
SQL_FUNCTION(idgen_decoder_support);
Datum
idgen_decoder_support(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request =
		(SupportRequestSimplify *) PG_GETARG_POINTER(0);
	PlannerInfo *root = IsA(request, SupportRequestSimplify) ? request->root
															 : NULL;

	planning.has_decoder = true;

	/* Once the planner has set up its tables, it has moved on to their constraints. */
	if (root != NULL && root->parse != NULL && root->simple_rel_array == NULL)
	{
		while (root->parent_root != NULL)
			root = root->parent_root;

		/* The statement that loads the library has missed our planner hook. */
		planning.query = root->parse;
		planning.params = root->glob->boundParams;
		check_statement();
	}
	PG_RETURN_POINTER(NULL);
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
	if (class == AttrDefaultRelationId && column != 0)
		class = RelationRelationId;
	if (access != OAT_POST_CREATE ||
		(class != RelationRelationId && class != ConstraintRelationId) ||
		((ObjectAccessPostCreate *) detail)->is_internal ||
		check_layouts == CHECK_OFF ||
		(ActivePortal != NULL && ActivePortal->commandTag == CMDTAG_REINDEX))
		return;

	caller = MemoryContextSwitchTo(TopTransactionContext);
	new = palloc(sizeof(NewObject));
	*new = (NewObject){{class, object, column}, current_elevel()};
	new_objects = lappend(new_objects, new);
	MemoryContextSwitchTo(caller);
}

static Node *
stored_expression(int cache, HeapTuple row, AttrNumber which)
{
	bool isnull;
	Datum stored = SysCacheGetAttr(cache, row, which, &isnull);

	return isnull ? NULL : stringToNode(TextDatumGetCString(stored));
}

/*
 * The expressions of an object, and the table that they read.  There are none
 * if it was dropped or rolled back since, or if it is a copy of its parent's.
 */
static Node *
expressions_of(const ObjectAddress *object, Oid *table)
{
	Datum id = ObjectIdGetDatum(object->objectId);
	AttrNumber number = (AttrNumber) object->objectSubId;
	HeapTuple row;

	*table = object->objectId;
	if (object->classId == ConstraintRelationId)
	{
		row = SearchSysCacheCopy1(CONSTROID, id);
		if (row == NULL || ((Form_pg_constraint) GETSTRUCT(row))->coninhcount > 0)
			return NULL;
		*table = ((Form_pg_constraint) GETSTRUCT(row))->conrelid;
		return stored_expression(CONSTROID, row, Anum_pg_constraint_conbin);
	}
	if ((row = SearchSysCacheCopy1(INDEXRELID, id)) != NULL &&
		!get_rel_relispartition(object->objectId))
	{
		*table = ((Form_pg_index) GETSTRUCT(row))->indrelid;
		return (Node *) list_make2(stored_expression(INDEXRELID, row,
													 Anum_pg_index_indexprs),
								   stored_expression(INDEXRELID, row,
													 Anum_pg_index_indpred));
	}
	if ((row = SearchSysCacheCopyAttNum(*table, number)) != NULL &&
		((Form_pg_attribute) GETSTRUCT(row))->attgenerated)
		return ((Form_pg_attribute) GETSTRUCT(row))->attinhcount == 0
				   ? column_expression(*table, number)
				   : NULL;

	/* A new default may be all that we hear of the table that loads the library. */
	row = SearchSysCacheCopy1(PARTRELID, id);
	return row ? stored_expression(PARTRELID, row,
								   Anum_pg_partitioned_table_partexprs)
			   : NULL;
}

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
		Oid table;
		Node *expressions = expressions_of(&new->address, &table);

		check_table_layouts(table, expressions, &new->address, new->elevel);
	}
}

/* Statements that were planned at a lower level must be checked again. */
static void
assign_check_layouts(int level, void *extra)
{
	if (level > check_layouts)
		ResetPlanCache();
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
	next_object_access_hook = object_access_hook;
	object_access_hook = remember_object;
	snowflake_bound_hook = check_statement;
	RegisterXactCallback(check_new_objects, NULL);
}
