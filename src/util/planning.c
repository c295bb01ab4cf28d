/*
 * planning.c
 *		Remembering the statement, for the planner's callbacks that are not given it.
 */
#include "postgres.h"

#include "compat.h"

#include "optimizer/planner.h"

#include "util/planning.h"

Statement planning;

static planner_hook_type next_planner_hook;

static PlannedStmt *
remember_statement(PLANNER_HOOK_PARAMETERS)
{
	const Statement outer = planning;
	PlannedStmt *plan;

	planning = (Statement){.query = parse,
						   .params = params,
						   .is_no_cursor = !(options & CURSOR_OPT_FAST_PLAN)};
	PG_TRY();
	{
		plan = next_planner_hook(PLANNER_HOOK_ARGUMENTS);
	}
	PG_FINALLY();
	{
		planning = outer;
	}
	PG_END_TRY();
	return plan;
}

void
planning_install_hook(void)
{
	next_planner_hook = planner_hook ? planner_hook : standard_planner;
	planner_hook = remember_statement;
}
