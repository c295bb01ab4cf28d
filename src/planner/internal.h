/*
 * internal.h
 *		What the files of this folder offer each other.  Each uses only those before it.
 */
#ifndef IDGEN_PLANNER_INTERNAL_H
#define IDGEN_PLANNER_INTERNAL_H

#include "access/stratnum.h"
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

typedef struct Range
{
	List *quals; /* on the ID, and true whenever the written qual is */
	List *rest;	 /* what else a row must pass to pass the written qual */
	Var *column; /* the ID, or NULL if the qual is an OR */
	IdTime time; /* time.call, if set, is not NULL in a row that passes */
	bool has_lower;
	bool has_upper;
} Range;

/* The partitioned table, inheritance parent or UNION ALL above it, or NULL. */
static inline RelOptInfo *
parent_of(PlannerInfo *root, RelOptInfo *rel)
{
	if (rel->reloptkind != RELOPT_OTHER_MEMBER_REL)
		return NULL;
	return root->simple_rel_array[root->append_rel_array[rel->relid]->parent_relid];
}

/* time_bounds.c */
extern void parse_bound_operator(Datum name, bool *less, bool *or_equal);

/* rounding.c */
extern int64 longest_unit_usecs(Datum name);

/* expression.c */
extern Var *column_of(Expr *expr, Index relid);
extern Oid btree_family(Oid type);
extern bool may_execute(Oid function);
extern bool plan_may_call(PlannerInfo *root, Oid function);
extern bool plan_may_compare(PlannerInfo *root, Var *column);
extern Expr *relabel(Expr *expr, Oid type);
extern Oid column_operator(Var *column, int strategy, Oid *function);
extern Expr *compare_column(Var *column, int strategy, Expr *value);

/* decoder.c */
extern bool match_id_time(Expr *expr, Index relid, IdTime *time);
extern Expr *make_id_bound(PlannerInfo *root, const IdTime *time, int strategy,
						   Expr *value);
extern Expr *make_steady_test(PlannerInfo *root, const IdTime *time);

/* range.c */
extern bool may_imply_range(PlannerInfo *root, RelOptInfo *rel,
							EquivalenceClass *class, EquivalenceMember *member,
							void *context);
extern bool implied_range(PlannerInfo *root, Index relid, Expr *qual,
						  Range *range);
extern bool add_limits(PlannerInfo *root, Range *range);

/* partition_bounds.c */
extern void estimate_from_bounds(PlannerInfo *root, RelOptInfo *rel,
								 Var *column, RestrictInfo *end);

/* pruning.c */
extern Var *simple_partition_key(PlannerInfo *root, RelOptInfo *rel);
extern bool may_prune_when_run(PlannerInfo *root, RelOptInfo *rel);
extern void lend_constant_ranges(PlannerInfo *root, RelOptInfo *rel);
extern void take_back_constant_ranges(RelOptInfo *rel);
extern void add_ranges_for_run(PlannerInfo *root, RelOptInfo *rel);

/* time_order.c */
extern void add_ordered_paths(PlannerInfo *root, RelOptInfo *rel,
							  const IdTime *time);
extern void append_in_order(PlannerInfo *root, List *paths);

/* index_paths.c */
extern void add_range_paths(PlannerInfo *root, RelOptInfo *rel);

#endif /* IDGEN_PLANNER_INTERNAL_H */
