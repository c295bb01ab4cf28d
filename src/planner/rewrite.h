/*
 * rewrite.h
 *		Rewriting the quals of one table so that they compare its ID itself.
 *
 * README in this folder has the whole picture.
 */
#ifndef IDGEN_PLANNER_REWRITE_H
#define IDGEN_PLANNER_REWRITE_H

#include "access/stratnum.h"
#include "nodes/pathnodes.h"
#include "parser/parsetree.h"

/* Where a comparison stands, in rising order of the harm it can do to pruning. */
typedef enum QualPlace
{
	PLACE_OUTERMOST, /* in the table's outermost list of ANDs */
	PLACE_NESTED,	 /* in a list of its own */
	PLACE_IN_OR,
	PLACE_IN_JOIN
} QualPlace;

/* What pruning_may_lose_rows() has found, so that it need not look again. */
typedef struct PruningVerdict
{
	AttrNumber column;
	bool unsafe;
} PruningVerdict;

/* The table whose quals are being rewritten, and where they stand. */
typedef struct QualContext
{
	PlannerInfo *root;
	RelOptInfo *rel;
	bool in_semijoin;
	bool beneath_or;
	bool in_join; /* the qual, with all arms of its OR, is on several tables */
	PruningVerdict last_verdict[PLACE_IN_JOIN + 1];
	bool filters_result; /* no outer join can add rows that have not passed them */
	List *replaced_times; /* output: decoder calls whose comparison was replaced */
	List *sortable_times; /* output: those that sort as their IDs do */
	List *joined_times;	  /* output: those that equal a time of another table */
	bool changed;		  /* output */
} QualContext;

/* quals.c */
extern bool may_be_operand(Node *node);
extern bool may_be_rewritten(Node *qual);
extern List *rewrite_quals(QualContext *context, List *quals);
extern void rewrite_join_tree(QualContext *context);
extern void rewrite_policies(QualContext *context);
extern bool equality_is_shared(const QualContext *context, Expr *operand);

/* time_comparison.c */
extern List *rewrite_time_comparison(QualContext *context, Expr *qual,
									 Expr *previous, Expr *next);

/* flake_comparison.c */
extern List *rewrite_flake_comparison(QualContext *context, Expr *qual);

/* time_order.c */
extern void sort_by_id(PlannerInfo *root, FuncExpr *time);

/* union_all.c */
extern void rewrite_union_member(QualContext *context, RelOptInfo *parent);

/* child_quals.c */
extern Expr *lendable_part(const QualContext *context, Expr *qual);
extern void remember_replacement(const QualContext *context, List *written,
								 List *rewritten);
extern void prepare_quals_for_child(PlannerInfo *root, RelOptInfo *child,
									RelOptInfo *parent);

/* pruning_bugs.c */
extern bool pruning_may_lose_rows(QualContext *context, Var *column,
								  bool with_array);
extern bool equality_may_prune_elsewhere(const QualContext *context, Var *column);

/* cursor.c */
extern void keep_partitions_for_cursor(QualContext *context, List *quals,
									   Expr *original);

/* foreign_table.c */
extern bool quals_have_bounds(List *restrictinfos);
extern void send_bounds_as_parameters(RelOptInfo *rel);

#endif /* IDGEN_PLANNER_REWRITE_H */
