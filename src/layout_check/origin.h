/*
 * origin.h
 *		Following a value through views and subqueries to where it comes from.
 */
#ifndef IDGEN_ORIGIN_H
#define IDGEN_ORIGIN_H

#include "nodes/primnodes.h"

typedef struct Origin
{
	FuncExpr *call; /* NULL for a table's column */
	Oid table;
	AttrNumber number;
} Origin;

extern List *find_origins(List *queries, Node *expression);

#endif /* IDGEN_ORIGIN_H */
