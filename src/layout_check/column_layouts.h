/*
 * column_layouts.h
 *		What the catalogs say about the layout of a table's column.
 */
#ifndef IDGEN_COLUMN_LAYOUTS_H
#define IDGEN_COLUMN_LAYOUTS_H

#include "format/snowflake/layout.h"

extern Node *column_expression(Oid table, AttrNumber number);
extern List *column_layouts(Oid table, AttrNumber number);
extern const Layout *constant_layout(Node *argument);

#endif /* IDGEN_COLUMN_LAYOUTS_H */
