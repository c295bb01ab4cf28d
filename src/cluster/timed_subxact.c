/*
 * timed_subxact.c
 *		Running code that may fail or hang, and living on.
 *
 * Neither the lock manager nor dblink takes a time-out from its caller, but
 * both obey a query cancel.  So a timer cancels the work, and a subtransaction
 * keeps that from reaching the statement.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/resowner.h"
#include "utils/timeout.h"
#include "utils/timestamp.h"

#include "cluster/timed_subxact.h"

static TimeoutId timer = MAX_TIMEOUTS; /* not yet registered */
static volatile sig_atomic_t expired;

/* A cancel that is already pending is the user's, and must stay theirs. */
static void
cancel_work(void)
{
	if (QueryCancelPending)
		return;
	expired = true;
	QueryCancelPending = true;
	InterruptPending = true;
}

static void
start_timer(int timeout_ms)
{
	if (timer == MAX_TIMEOUTS)
		timer = RegisterTimeout(USER_TIMEOUT, cancel_work);
	expired = false;
	enable_timeout_after(timer, timeout_ms);
}

/* The work may have ended before it noticed our cancel. */
static void
stop_timer(void)
{
	disable_timeout(timer, false);
	if (expired)
		QueryCancelPending = false;
}

/*
 * Runs "work" in a subtransaction that is always rolled back, which undoes its
 * locks, its allocations and any change of user.  Calls must not nest.
 *
 * Returns any error but a real cancel, which is thrown.
 */
TimedResult
run_with_timeout(int timeout_ms, void (*work)(void *), void *arg)
{
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	start_timer(timeout_ms);
	PG_TRY();
	{
		work(arg);
		stop_timer();
	}
	PG_CATCH();
	{
		stop_timer();
		MemoryContextSwitchTo(caller);
		error = CopyErrorData();
		FlushErrorState();
	}
	PG_END_TRY();

	RollbackAndReleaseCurrentSubTransaction();
	MemoryContextSwitchTo(caller);
	CurrentResourceOwner = owner;

	if (error && !expired && error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	CHECK_FOR_INTERRUPTS();
	return (TimedResult){.timed_out = error && expired, .error = error};
}

/* For work that is about to wait where no cancel can reach it. */
long
deadline_remaining_ms(void)
{
	return TimestampDifferenceMilliseconds(GetCurrentTimestamp(),
										   get_timeout_finish_time(timer));
}
