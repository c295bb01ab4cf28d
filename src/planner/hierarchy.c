/*
 * hierarchy.c
 *		What a table, or any partition or child below it, makes use of.
 *
 * We ask the catalogs, since opening each partition would lock those that the
 * planner is about to prune.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/transam.h"
#include "catalog/index.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/formatting.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "planner/hierarchy.h"

typedef struct FunctionBody
{
	Oid function;
	char *text; /* in lower case */
} FunctionBody;

static bool
is_or_inherits_from(Oid table, Oid ancestor)
{
	Relation catalog;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;
	bool found = false;

	if (table == ancestor)
		return true;
	check_stack_depth();

	catalog = table_open(InheritsRelationId, AccessShareLock);
	ScanKeyInit(&key, Anum_pg_inherits_inhrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, InheritsRelidSeqnoIndexId, true, NULL, 1,
							  &key);
	while (!found && HeapTupleIsValid(tuple = systable_getnext(scan)))
		found = is_or_inherits_from(((Form_pg_inherits) GETSTRUCT(tuple))->inhparent,
									ancestor);
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

/* The table whose index, partition key, constraint or server this is, or InvalidOid. */
static Oid
table_of_dependent(Form_pg_depend dependent)
{
	Oid table = InvalidOid;

	if (dependent->classid == ConstraintRelationId)
	{
		HeapTuple tuple = SearchSysCache1(CONSTROID,
										  ObjectIdGetDatum(dependent->objid));

		if (HeapTupleIsValid(tuple))
		{
			table = ((Form_pg_constraint) GETSTRUCT(tuple))->conrelid;
			ReleaseSysCache(tuple);
		}
	}
	else if (dependent->classid == RelationRelationId && dependent->objsubid == 0)
	{
		char kind = get_rel_relkind(dependent->objid);

		if (kind == RELKIND_PARTITIONED_TABLE || kind == RELKIND_FOREIGN_TABLE)
			table = dependent->objid;
		/* The parent of a partition's index is listed too, and stands for it. */
		else if (!get_rel_relispartition(dependent->objid))
			table = IndexGetRelation(dependent->objid, true);
	}
	return table;
}

/*
 * Does anything of this table, or of a table below it, depend on the object?
 * Functions that depend on it are added to "callers", unless that is NULL.
 */
bool
hierarchy_depends_on(Oid table, Oid class, Oid object, List **callers)
{
	Relation catalog = table_open(DependRelationId, AccessShareLock);
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple tuple;
	bool found = false;

	ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(class));
	ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(object));
	scan = systable_beginscan(catalog, DependReferenceIndexId, true, NULL, 2,
							  keys);
	while (!found && HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_depend dependent = (Form_pg_depend) GETSTRUCT(tuple);
		Oid owner = table_of_dependent(dependent);

		if (callers != NULL && dependent->classid == ProcedureRelationId)
			*callers = list_append_unique_oid(*callers, dependent->objid);
		found = OidIsValid(owner) && is_or_inherits_from(owner, table);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

/* The users' functions that the planner may inline into an index's expression. */
static List *
inlinable_bodies(void)
{
	Relation catalog = table_open(ProcedureRelationId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;
	List *bodies = NIL;

	ScanKeyInit(&key, Anum_pg_proc_oid, BTGreaterEqualStrategyNumber, F_OIDGE,
				ObjectIdGetDatum(FirstNormalObjectId));
	scan = systable_beginscan(catalog, ProcedureOidIndexId, true, NULL, 1, &key);
	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_proc function = (Form_pg_proc) GETSTRUCT(tuple);
		FunctionBody *body;
		text *source;
		bool isnull;

		if (function->prolang != SQLlanguageId ||
			function->provolatile != PROVOLATILE_IMMUTABLE)
			continue;
		source = DatumGetTextPP(heap_getattr(tuple, Anum_pg_proc_prosrc,
											 RelationGetDescr(catalog), &isnull));
		body = palloc(sizeof(FunctionBody));
		body->function = function->oid;
		body->text = asc_tolower(VARDATA_ANY(source), VARSIZE_ANY_EXHDR(source));
		bodies = lappend(bodies, body);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return bodies;
}

static List *
add_callers_by_name(List *callers, Oid function, List *bodies)
{
	char *name = bodies != NIL ? get_func_name(function) : NULL;
	ListCell *cell;

	if (name == NULL)
		return callers;
	name = asc_tolower(name, strlen(name));
	foreach (cell, bodies)
	{
		FunctionBody *body = lfirst(cell);

		if (strstr(body->text, name) != NULL)
			callers = list_append_unique_oid(callers, body->function);
	}
	return callers;
}

/*
 * Also finds calls through functions that the planner may inline.  pg_depend
 * does not know what a body calls if it is a string, so with "read_bodies" we
 * take any mention of the name in one for a call.
 */
bool
hierarchy_calls(Oid table, Oid function, bool read_bodies)
{
	List *bodies = read_bodies ? inlinable_bodies() : NIL;
	List *functions = list_make1_oid(function);

	for (int i = 0; i < list_length(functions); i++)
	{
		Oid called = list_nth_oid(functions, i);

		CHECK_FOR_INTERRUPTS();
		if (hierarchy_depends_on(table, ProcedureRelationId, called, &functions))
			return true;
		functions = add_callers_by_name(functions, called, bodies);
	}
	return false;
}
