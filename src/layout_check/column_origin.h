/*
 * column_origin.h
 *		Following a column through views and subqueries to its tables.
 */
#ifndef IDGEN_COLUMN_ORIGIN_H
#define IDGEN_COLUMN_ORIGIN_H

#include "nodes/pathnodes.h"

typedef struct ColumnOrigin
{
	Oid table;
	AttrNumber number;
} ColumnOrigin;

extern List *column_origins(PlannerInfo *root, Expr *expr);

#endif /* IDGEN_COLUMN_ORIGIN_H */
