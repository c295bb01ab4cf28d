/*
 * expression.h
 *		Recognizing and building the pieces of a comparison with an ID.
 */
#ifndef IDGEN_PLANNER_EXPRESSION_H
#define IDGEN_PLANNER_EXPRESSION_H

#include "access/stratnum.h"
#include "nodes/pathnodes.h"

extern Var *column_of(Expr *expr, Index relid);
extern Oid btree_family(Oid type);
extern bool sorts_as_uuid(Oid type);
extern bool may_execute(Oid function);
extern bool plan_may_call(PlannerInfo *root, Oid function);
extern Expr *relabel(Expr *expr, Oid type);
extern Oid column_operator(PlannerInfo *root, Var *column, int strategy);
extern Expr *compare_column(PlannerInfo *root, Var *column, int strategy,
							Expr *value);

#endif /* IDGEN_PLANNER_EXPRESSION_H */
