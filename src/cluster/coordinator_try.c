/*
 * coordinator_try.c
 *		Running work that may fail or hang, without failing the statement.
 *
 * A subtransaction contains the failure.  Nothing interrupts the work from
 * outside: each of its waits has a time-out of its own.  So a query cancel
 * always comes from the user or from statement_timeout, and is passed on.
 */
#include "postgres.h"

#include "compat.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/resowner.h"
#include "utils/timeout.h"
#include "utils/timestamp.h"

#include "cluster/coordinator.h"
#include "cluster/coordinator_try.h"
#include "runtime/guc.h"

typedef struct TimeLimit
{
	bool active; /* are we inside coordinator_try()? */
	int timeout_ms;
	Deadline deadline;
	bool awaiting_lock; /* is lock_timeout set to what is left of it? */
} TimeLimit;

static TimeLimit limit;

Deadline
coordinator_deadline(void)
{
	if (!limit.active)
		elog(ERROR, "the coordinator was called outside coordinator_try()");
	return limit.deadline;
}

/* Fills in the error for a deadline that has passed. */
static void
describe_time_out(ErrorData *error, int timeout_ms)
{
	error->sqlerrcode = ERRCODE_CONNECTION_FAILURE;
	error->message = psprintf("coordinator \"%s\" did not answer",
							  idgen_coordinator);
	error->detail = psprintf("The time-out is %g seconds.", timeout_ms / 1000.0);
	error->hint = "Check the coordinator and the network, then try again.";
}

/* Throws that error.  "cause", if given, is its detail in the server log. */
void
coordinator_timed_out(char *cause)
{
	ErrorData error = {.elevel = ERROR,
					   .filename = __FILE__,
					   .lineno = __LINE__,
					   .funcname = __func__,
					   .detail_log = cause};

	describe_time_out(&error, limit.timeout_ms);
	ThrowErrorData(&error);
}

/*
 * If lock_timeout and statement_timeout expire together, the server reports the
 * earlier and forgets the other.  We catch the first, so we must not lose the
 * second.  Call this only if the statement had a time-out running before.
 */
static void
check_statement_timeout(void)
{
	if (get_timeout_active(STATEMENT_TIMEOUT))
		return;
	CHECK_FOR_INTERRUPTS();
	ereport(ERROR,
			errcode(ERRCODE_QUERY_CANCELED),
			errmsg("canceling statement due to statement timeout"));
}

static ErrorData *
run_and_roll_back(void (*work)(void *), void *arg)
{
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
		work(arg);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(caller);
		error = CopyErrorData();
		FlushErrorState();
	}
	PG_END_TRY();

	RollbackAndReleaseCurrentSubTransaction();
	MemoryContextSwitchTo(caller);
	CurrentResourceOwner = owner;
	return error;
}

ErrorData *
coordinator_try(int timeout_ms, void (*work)(void *), void *arg)
{
	bool had_statement_timeout = get_timeout_active(STATEMENT_TIMEOUT);
	ErrorData *error;

	limit = (TimeLimit){.active = true,
						.timeout_ms = timeout_ms,
						.deadline = deadline_after(timeout_ms)};
	error = run_and_roll_back(work, arg);
	limit.active = false;

	if (error != NULL && error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	if (error != NULL && error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE &&
		limit.awaiting_lock)
	{
		if (had_statement_timeout)
			check_statement_timeout();
		describe_time_out(error, timeout_ms);
	}
	CHECK_FOR_INTERRUPTS();
	return error;
}

/*
 * The lock manager takes a time-out only through lock_timeout.  The user's
 * value is meant for locks on their own objects, so ours replaces it for this
 * wait.
 */
void
coordinator_lock(const LOCKTAG *tag)
{
	long left_ms = deadline_left_ms(coordinator_deadline());
	int nest_level = NewGUCNestLevel();

	/* Zero would mean no limit. */
	(void) set_config_option("lock_timeout", psprintf("%ld", Max(left_ms, 1)),
							 PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true,
							 0, false);
	limit.awaiting_lock = true;
	(void) LockAcquire(tag, ExclusiveLock, false, false);

	/* The time-out may have expired just as the lock was granted. */
	CHECK_FOR_INTERRUPTS();
	limit.awaiting_lock = false;
	AtEOXact_GUC(true, nest_level);
}

/* Lowers a time limit to half of what is left of one of the server's time-outs. */
static long
stay_clear_of(TimeoutId timeout, long limit_ms)
{
	long left_ms;

	if (!get_timeout_active(timeout))
		return limit_ms;
	left_ms = TimestampDifferenceMilliseconds(GetCurrentTimestamp(),
											  get_timeout_finish_time(timeout));
	return Min(left_ms / 2, limit_ms);
}

/* A call that could be put off must not run its caller into a time-out. */
int
coordinator_spare_time_ms(void)
{
	long limit_ms = stay_clear_of(STATEMENT_TIMEOUT, COORDINATOR_TIMEOUT_MS);

#ifdef HAVE_TRANSACTION_TIMEOUT
	limit_ms = stay_clear_of(TRANSACTION_TIMEOUT, limit_ms);
#endif
	return (int) limit_ms;
}
