/*
 * coordinator.c
 *		Finding the coordinator, and taking turns to call it.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/pg_foreign_server.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/resowner.h"
#include "utils/syscache.h"
#include "utils/timeout.h"
#include "utils/timestamp.h"

#include "cluster/coordinator.h"
#include "runtime/guc.h"
#include "util/turn_lock.h"

/*
 * A row's xmin changes with each transaction that changes the row, but one
 * transaction can change it twice.  Until that commits, the row's place tells
 * its versions apart.
 */
static TransactionId
row_version(HeapTuple tuple)
{
	TransactionId xmin = HeapTupleHeaderGetRawXmin(tuple->t_data);

	if (!TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetXmin(tuple->t_data)))
		return xmin;
	return hash_combine(xmin, hash_bytes((const unsigned char *) &tuple->t_self,
										 sizeof(ItemPointerData)));
}

static void
note_server_change(Datum arg, int cache, uint32 hash)
{
	configuration_version++;
}

/* Returns false if idgen.coordinator names no foreign server. */
bool
coordinator_find(Coordinator *coordinator)
{
	static bool watching = false;
	NameData name;
	HeapTuple tuple;

	if (!watching)
		CacheRegisterSyscacheCallback(FOREIGNSERVEROID, note_server_change, 0);
	watching = true;

	namestrcpy(&name, idgen_coordinator);
	tuple = SearchSysCache1(FOREIGNSERVERNAME, NameGetDatum(&name));
	if (!HeapTupleIsValid(tuple))
		return false;
	coordinator->server = ((Form_pg_foreign_server) GETSTRUCT(tuple))->oid;
	coordinator->version = row_version(tuple);
	ReleaseSysCache(tuple);
	return true;
}

Coordinator
coordinator_require(void)
{
	Coordinator coordinator;

	if (idgen_coordinator[0] == '\0')
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("idgen.coordinator is not set"),
				errdetail("Ranges and worker IDs come from a coordinator."),
				errhint("Set it to the name of a foreign server, which may lead to this same database."));
	if (coordinator_find(&coordinator))
		return coordinator;

	/* A connection string put there by mistake may hold a password. */
	if (strpbrk(idgen_coordinator, "=@") != NULL)
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("idgen.coordinator does not name a foreign server"),
				errdetail("It looks like a connection string."),
				errhint("Put the address in CREATE SERVER, the credentials in CREATE USER MAPPING, and the server's name in the setting."));

	ereport(ERROR,
			errcode(ERRCODE_UNDEFINED_OBJECT),
			errmsg("foreign server \"%s\" does not exist", idgen_coordinator),
			errdetail("idgen.coordinator must name it exactly, letter case included."),
			errhint("Run CREATE SERVER, with the wrapper postgres_fdw or dblink_fdw, and CREATE USER MAPPING in this database."));
}

/*
 * Loading libpq would slow down every connection's first ID, so the code that
 * needs it is a module of its own.
 */
void
coordinator_call(Oid server, CoordinatorCall *call, Deadline deadline)
{
	CallFunction *remote_call =
		(CallFunction *) load_external_function("$libdir/idgen_libpq",
												"idgen_remote_call", true, NULL);

	remote_call(server, call, deadline);
}

int64
number_column(const char *column, int64 min, int64 max)
{
	int64 number = DatumGetInt64(
		DirectFunctionCall1(int8in, CStringGetDatum(column)));

	if (number < min || number > max)
		elog(ERROR, "unexpected number from coordinator \"%s\": %s",
			 idgen_coordinator, column);
	return number;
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
static long
spare_time_ms(void)
{
	long limit_ms = stay_clear_of(STATEMENT_TIMEOUT, COORDINATOR_TIMEOUT_MS);

#ifdef HAVE_TRANSACTION_TIMEOUT
	limit_ms = stay_clear_of(TRANSACTION_TIMEOUT, limit_ms);
#endif
	return limit_ms;
}

/*
 * Runs "work" under a turn lock, in a subtransaction whose rollback frees the
 * lock and the work's memory.  Returns NULL, or the error that ended the work.
 * A cancel is thrown instead: the work's waits end by its deadline, so a cancel
 * comes from the user or from statement_timeout.
 *
 * Work that is "early" could be put off, and is left to whoever has the turn.
 * Other work waits for it, with the time already running.  That wait needs no
 * limit of its own, since all who are ahead in the queue have earlier deadlines.
 */
ErrorData *
coordinator_try(const LOCKTAG *turn, bool early, void (*work)(void *, Deadline),
				void *arg)
{
	Deadline deadline = deadline_after(early ? spare_time_ms()
											 : COORDINATOR_TIMEOUT_MS);
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
		if (take_turn(turn, !early))
			work(arg, deadline);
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

	if (error != NULL && error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	CHECK_FOR_INTERRUPTS();
	return error;
}

/* For early work, whose caller still gets its ID. */
void
coordinator_log_failure(const char *task, const ErrorData *error)
{
	ereport(LOG_SERVER_ONLY,
			errcode(error->sqlerrcode),
			errmsg("could not %s: %s", task, error->message),
			error->detail_log ? errdetail_log("%s", error->detail_log) : 0,
			error->hint ? errhint("%s", error->hint) : 0);
}
