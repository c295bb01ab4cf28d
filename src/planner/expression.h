/*
 * expression.h
 *		Recognizing and building the pieces of a comparison with an ID.
 */
#ifndef IDGEN_PLANNER_EXPRESSION_H
#define IDGEN_PLANNER_EXPRESSION_H

#include "access/stratnum.h"
#include "nodes/pathnodes.h"

extern Expr *strip_relabel(Expr *expr);
extern Var *column_of(Expr *expr, Index relid);
extern Expr *relabel(Expr *expr, Oid type);
extern bool is_flake_type(Oid type);
extern Oid btree_family(Oid type);
extern StrategyNumber comparison_strategy(Oid operator, Oid type);
extern Oid comparison_operator(Oid type, StrategyNumber strategy);
extern Expr *compare_column(Var *column, StrategyNumber strategy, Expr *value);
extern int count_occurrences(Node *tree, Expr *expr);
extern bool is_repeatable(Expr *expr);
extern Expr *make_parameter(PlannerInfo *root, Expr *value);

#endif /* IDGEN_PLANNER_EXPRESSION_H */
