/*
 * planning.h
 *		The statement that is being planned.
 */
#ifndef IDGEN_PLANNING_H
#define IDGEN_PLANNING_H

#include "nodes/params.h"
#include "nodes/parsenodes.h"

typedef struct Statement
{
	Query *query;
	ParamListInfo params;
	bool is_no_cursor;	 /* false if we do not know */
	bool has_decoder;	 /* set when the planner first comes to one */
	Oid comparable_type; /* the last one whose operators the user may call */
	const Query *checked; /* for its layouts; may be gone, so it is only compared */
} Statement;

/* The innermost one.  The statement that loads the library has missed the hook. */
extern Statement planning;

extern void planning_install_hook(void);

#endif /* IDGEN_PLANNING_H */
