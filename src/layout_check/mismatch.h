/*
 * mismatch.h
 *		Finding a column that is read with a layout that is not its own.
 */
#ifndef IDGEN_MISMATCH_H
#define IDGEN_MISMATCH_H

#include "catalog/objectaddress.h"
#include "nodes/params.h"
#include "nodes/parsenodes.h"

extern void check_query_layouts(Query *query, ParamListInfo params, int elevel);
extern void check_table_layouts(Oid table, Node *expression,
								const ObjectAddress *object, int elevel);

#endif /* IDGEN_MISMATCH_H */
