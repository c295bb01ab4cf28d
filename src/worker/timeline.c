/*
 * timeline.c
 *		A small number that changes with every promotion.
 *
 * A primary and the standby that replaces it must use different workers, and a
 * worker has little room to tell them apart.  The timeline modulo 4 will not
 * do: a promotion takes the first number that the archive does not know, which
 * after three restore drills is four higher.
 */
#include "postgres.h"

#include "compat.h"

#include "access/timeline.h"
#include "access/xlog.h"
#include "miscadmin.h"

#include "worker/worker_id.h"

/*
 * This primary's turn, from 0 to 3.  It is never that of its parent timeline,
 * and is (timeline - 1) mod 4 while no promotion has stepped by more than 3.
 */
int
timeline_turn(void)
{
	static int known_turn = -1;
	List *history;
	TimeLineID parent = 0;
	uint32 turn = 0;

	/* A primary keeps its timeline until it stops. */
	if (known_turn >= 0)
		return known_turn;

	/* The newest comes first.  The oldest is 1, unless a history file was lost. */
	history = readTimeLineHistory(primary_timeline());
	for (int i = list_length(history) - 1; i >= 0; i--)
	{
		TimeLineID timeline = ((TimeLineHistoryEntry *) list_nth(history, i))->tli;

		turn += parent == 0 ? timeline - 1
							: 1 + (timeline - parent - 1) % (TURNS - 1);
		parent = timeline;
	}
	known_turn = (int) (turn % TURNS);
	return known_turn;
}

/* These two are for the coordinator, which leases other workers in each turn. */
SQL_FUNCTION(idgen_timeline);
Datum
idgen_timeline(PG_FUNCTION_ARGS)
{
	PreventCommandDuringRecovery("idgen_timeline()");
	PG_RETURN_INT64(primary_timeline());
}

SQL_FUNCTION(idgen_timeline_turn);
Datum
idgen_timeline_turn(PG_FUNCTION_ARGS)
{
	PreventCommandDuringRecovery("idgen_timeline_turn()");
	PG_RETURN_INT32(timeline_turn());
}
