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
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "layout_check/layout_check.h"
#include "util/generator_call.h"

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
	Node *expression = NULL;
	ListCell *cell;
	bool isnull;

	foreach (cell, catalog_rows(AttrDefaultRelationId, AttrDefaultIndexId,
								Anum_pg_attrdef_adrelid, table))
	{
		HeapTuple row = lfirst(cell);

		if (((Form_pg_attrdef) GETSTRUCT(row))->adnum == number)
			expression = stringToNode(TextDatumGetCString(
				heap_getattr(row, Anum_pg_attrdef_adbin,
							 RelationGetDescr(catalog), &isnull)));
	}
	table_close(catalog, AccessShareLock);
	return expression;
}

/* The layout of a column's own default, or of its domain's; else NULL. */
static const Layout *
default_layout(Oid table, AttrNumber number)
{
	Node *expression = column_expression(table, number);
	GeneratorCall found;

	if (expression == NULL)
		expression = get_typdefault(get_atttype(table, number));
	if (!find_generator_call(expression, &found) || !found.is_bare ||
		strcmp(found.generator->kind, "snowflake") != 0)
		return NULL;
	return constant_layout(linitial(generator_arguments(found.call)));
}

static ArrayType *
key_columns(HeapTuple constraint, AttrNumber which)
{
	bool isnull;

	return DatumGetArrayTypeP(
		SysCacheGetAttr(CONSTROID, constraint, which, &isnull));
}

/* The columns that one refers to or inherits from. */
static List *
source_columns(Oid table, AttrNumber number, const char *name)
{
	List *sources = NIL;
	ListCell *cell;

	foreach (cell,
			 catalog_rows(ConstraintRelationId, ConstraintRelidTypidNameIndexId,
						  Anum_pg_constraint_conrelid, table))
	{
		HeapTuple row = lfirst(cell);
		Form_pg_constraint key = (Form_pg_constraint) GETSTRUCT(row);
		ArrayType *from;
		int16 *to;

		/* A foreign key has a further row for each partition on either side. */
		if (key->contype != CONSTRAINT_FOREIGN || OidIsValid(key->conparentid))
			continue;
		from = key_columns(row, Anum_pg_constraint_conkey);
		to = (int16 *) ARR_DATA_PTR(key_columns(row, Anum_pg_constraint_confkey));
		for (int i = 0; i < ARR_DIMS(from)[0]; i++)
			if (((int16 *) ARR_DATA_PTR(from))[i] == number)
				sources = lappend(sources, make_column(key->confrelid, to[i]));
	}
	foreach (cell, catalog_rows(InheritsRelationId, InheritsRelidSeqnoIndexId,
								Anum_pg_inherits_inhrelid, table))
	{
		HeapTuple row = lfirst(cell);
		Oid parent = ((Form_pg_inherits) GETSTRUCT(row))->inhparent;

		sources = lappend(sources, make_column(parent, get_attnum(parent, name)));
	}
	return sources;
}

/*
 * The layouts of the defaults that can fill a column: its own, then those of
 * its sources, and so on.  Each is seen once, as foreign keys can form a circle.
 */
List *
column_layouts(List *column)
{
	List *columns = list_make1(column);
	List *layouts = NIL;

	for (int i = 0; i < list_length(columns); i++)
	{
		Oid table = column_table(list_nth(columns, i));
		AttrNumber number = column_number(list_nth(columns, i));
		const char *name = get_attname(table, number, true);
		const Layout *layout;

		if (name == NULL)
			continue;
		if ((layout = default_layout(table, number)) != NULL)
			layouts = lappend(layouts, (void *) layout);
		columns = list_concat_unique(columns, source_columns(table, number, name));
	}
	return layouts;
}
