/*
 * layout_check.h
 *		Refusing to read a column with a layout that is not its own.
 */
#ifndef IDGEN_LAYOUT_CHECK_H
#define IDGEN_LAYOUT_CHECK_H

#include "catalog/objectaddress.h"
#include "nodes/params.h"

#include "format/snowflake/layout.h"

/* A table's column is a pair, so that the list functions can compare two. */
#define make_column(table, number) list_make2_oid(table, number)
#define column_table(column) linitial_oid(column)
#define column_number(column) ((AttrNumber) lsecond_oid(column))

/* layout_check.c */
extern void layout_check_define_settings(void);
extern void layout_check_install_hooks(void);

/* column_layouts.c */
extern Node *column_expression(Oid table, AttrNumber number);
extern List *column_layouts(List *column);

/* mismatch.c */
extern void check_query_layouts(Query *query, ParamListInfo params, int elevel);
extern void check_table_layouts(Oid table, Node *expression,
								const ObjectAddress *object, int elevel);

/* origin.c */
extern List *find_origins(List *queries, Node *expression);

#endif /* IDGEN_LAYOUT_CHECK_H */
