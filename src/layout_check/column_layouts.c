/*
 * column_layouts.c
 *		What the catalogs say about the layout of a table's column.
 *
 * No table is opened.  That would take a lock, and make a query wait for a
 * table that it does not read.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_attrdef.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "layout_check/column_layouts.h"
#include "util/generator_call.h"

typedef struct Search
{
	List *layouts;
	List *visited; /* of (table, number), since foreign keys can form a circle */
} Search;

static void visit_column(Search *search, Oid table, AttrNumber number);

/* A table's rows in a catalog, given an index that begins with the table. */
static List *
catalog_rows(Oid catalog_id, Oid index, AttrNumber key_column, Oid table)
{
	Relation catalog = table_open(catalog_id, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;
	List *rows = NIL;

	ScanKeyInit(&key, key_column, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, index, true, NULL, 1, &key);
	while ((row = systable_getnext(scan)) != NULL)
		rows = lappend(rows, heap_copytuple(row));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return rows;
}

/* The column's own default, or what generates it; NULL if it has neither. */
Node *
column_expression(Oid table, AttrNumber number)
{
	Relation catalog = table_open(AttrDefaultRelationId, AccessShareLock);
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple row;
	Node *expression = NULL;
	bool isnull;

	ScanKeyInit(&keys[0], Anum_pg_attrdef_adrelid, BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(table));
	ScanKeyInit(&keys[1], Anum_pg_attrdef_adnum, BTEqualStrategyNumber,
				F_INT2EQ, Int16GetDatum(number));
	scan = systable_beginscan(catalog, AttrDefaultIndexId, true, NULL, 2, keys);
	if ((row = systable_getnext(scan)) != NULL)
		expression = stringToNode(TextDatumGetCString(
			heap_getattr(row, Anum_pg_attrdef_adbin, RelationGetDescr(catalog),
						 &isnull)));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return expression;
}

/* NULL unless the argument is a constant. */
const Layout *
constant_layout(Node *argument)
{
	if (!IsA(argument, Const) || ((Const *) argument)->constisnull)
		return NULL;
	return (const Layout *) DatumGetPointer(((Const *) argument)->constvalue);
}

static void
visit_default(Search *search, Oid table, AttrNumber number, Oid type)
{
	Node *expression = column_expression(table, number);
	GeneratorCall found;
	const Layout *layout;

	if (!find_generator_call(expression ? expression : get_typdefault(type),
							 &found) ||
		!found.is_bare || strcmp(found.generator->kind, "snowflake") != 0)
		return;
	layout = constant_layout(linitial(generator_arguments(found.call)));
	if (layout != NULL)
		search->layouts = lappend(search->layouts, (void *) layout);
}

static ArrayType *
key_columns(HeapTuple constraint, AttrNumber which)
{
	bool isnull;

	return DatumGetArrayTypeP(
		SysCacheGetAttr(CONSTROID, constraint, which, &isnull));
}

static void
visit_foreign_key(Search *search, HeapTuple row, AttrNumber number)
{
	Form_pg_constraint key = (Form_pg_constraint) GETSTRUCT(row);
	ArrayType *from;
	ArrayType *to;

	/* A foreign key has a further row for each partition on either side. */
	if (key->contype != CONSTRAINT_FOREIGN || OidIsValid(key->conparentid))
		return;
	from = key_columns(row, Anum_pg_constraint_conkey);
	to = key_columns(row, Anum_pg_constraint_confkey);
	for (int i = 0; i < ARR_DIMS(from)[0]; i++)
		if (((int16 *) ARR_DATA_PTR(from))[i] == number)
			visit_column(search, key->confrelid, ((int16 *) ARR_DATA_PTR(to))[i]);
}

static void
visit_column(Search *search, Oid table, AttrNumber number)
{
	List *place = list_make2_oid(table, number);
	HeapTuple row = SearchSysCacheCopyAttNum(table, number);
	Form_pg_attribute column;
	ListCell *cell;

	check_stack_depth();
	if (row == NULL || list_member(search->visited, place))
		return;
	search->visited = lappend(search->visited, place);
	column = (Form_pg_attribute) GETSTRUCT(row);

	visit_default(search, table, number, column->atttypid);

	foreach (cell,
			 catalog_rows(ConstraintRelationId, ConstraintRelidTypidNameIndexId,
						  Anum_pg_constraint_conrelid, table))
		visit_foreign_key(search, lfirst(cell), number);

	if (column->attinhcount == 0)
		return;
	foreach (cell, catalog_rows(InheritsRelationId, InheritsRelidSeqnoIndexId,
								Anum_pg_inherits_inhrelid, table))
	{
		Oid parent =
			((Form_pg_inherits) GETSTRUCT((HeapTuple) lfirst(cell)))->inhparent;

		visit_column(search, parent, get_attnum(parent, NameStr(column->attname)));
	}
}

/*
 * The layouts of the defaults that can fill a column: its own, then those of
 * the columns that it refers to or inherits from, and so on.
 */
List *
column_layouts(Oid table, AttrNumber number)
{
	Search search = {0};

	visit_column(&search, table, number);
	return search.layouts;
}
