/*
 * decoder.h
 *		The functions that give an ID's time, as the planner knows them.
 */
#ifndef IDGEN_PLANNER_DECODER_H
#define IDGEN_PLANNER_DECODER_H

#include "nodes/pathnodes.h"

/* A decoder never falls as the ID rises, but it gives NULL for some numbers. */
typedef struct Decoder
{
	const char *name;
	const char *bound_name; /* in time_bounds.c */
	bool null_below;		/* such numbers lie below the first ID */
	bool null_above;		/* above the last */
	bool null_between;		/* among the IDs */
} Decoder;

/* decoder(column [, layout]), perhaps within ::date or date_trunc(). */
typedef struct IdTime
{
	const Decoder *decoder;
	FuncExpr *call;
	Var *column;
	Const *unit; /* to which the time is rounded down, or NULL */
} IdTime;

extern bool match_id_time(Expr *expr, Index relid, IdTime *time);
extern Expr *make_id_bound(PlannerInfo *root, const IdTime *time, int strategy,
						   Expr *value);
extern Expr *make_steady_test(PlannerInfo *root, const IdTime *time);

#endif /* IDGEN_PLANNER_DECODER_H */
