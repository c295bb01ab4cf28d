/*
 * range.h
 *		What a qual says about an ID without comparing the ID itself.
 */
#ifndef IDGEN_PLANNER_RANGE_H
#define IDGEN_PLANNER_RANGE_H

#include "planner/decoder.h"

typedef struct Range
{
	List *quals; /* on the ID, and true whenever the written qual is */
	List *rest;	 /* what else a row must pass to pass the written qual */
	Var *column; /* the ID, or NULL if the qual is an OR */
	IdTime time; /* time.call, if set, is not NULL in a row that passes */
	bool has_lower;
	bool has_upper;
} Range;

extern bool may_imply_range(Expr *operand, Index relid);
extern bool implied_range(PlannerInfo *root, Index relid, Expr *qual,
						  Range *range);
extern bool add_limits(PlannerInfo *root, Range *range);

#endif /* IDGEN_PLANNER_RANGE_H */
