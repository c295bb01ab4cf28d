/*
 * dblink_client.c
 *		One connection to a foreign server, through dblink.
 *
 * dblink's functions are called by OID.  We may be acting as a superuser, and a
 * name could be taken over by whoever owns dblink's schema.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/latch.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

#include "cluster/dblink_client.h"
#include "util/extension_lookup.h"

#define POLL_MS 1

/* libpq's least connect_timeout that cannot round down to nothing. */
#define MIN_CONNECT_SECONDS 2

static void
find_function(const char *name, int nargs, FmgrInfo *function)
{
	static const Oid types[] = {TEXTOID, TEXTOID};
	Oid oid = extension_function("dblink", name, nargs, types);

	if (!OidIsValid(oid))
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("extension \"dblink\" is not installed"),
				errdetail("idgen reaches the coordinator through it."),
				errhint("Run CREATE EXTENSION dblink in this database."));
	fmgr_info(oid, function);
}

DblinkConn *
remote_prepare(void)
{
	DblinkConn *remote = palloc0(sizeof(DblinkConn));

	find_function("dblink_connect", 2, &remote->connect);
	find_function("dblink_send_query", 2, &remote->send_query);
	find_function("dblink_is_busy", 1, &remote->is_busy);
	find_function("dblink_get_result", 1, &remote->get_result);
	find_function("dblink_disconnect", 1, &remote->disconnect);
	remote->name = CStringGetTextDatum("idgen coordinator");
	return remote;
}

static char *
copy_of_variable(const char *name)
{
	const char *value = getenv(name);

	return value ? pstrdup(value) : NULL;
}

static void
set_variable(const char *name, const char *value)
{
	if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
		elog(ERROR, "could not set %s: %m", name);
}

/*
 * Connects with the current user's mapping.  The server must exist, or dblink
 * reads its name as a connection string.
 *
 * Two of dblink's waits ignore a cancel: for the connection, before PostgreSQL
 * 16, and for the switch to our encoding.  We bound the one and avoid the
 * other, through the only way to add to a foreign server's options.
 */
void
remote_connect(DblinkConn *remote, const char *server, long timeout_ms)
{
	char *volatile old_timeout = copy_of_variable("PGCONNECT_TIMEOUT");
	char *volatile old_encoding = copy_of_variable("PGCLIENTENCODING");
	long seconds = Max((timeout_ms + 999) / 1000, MIN_CONNECT_SECONDS);

	PG_TRY();
	{
		set_variable("PGCONNECT_TIMEOUT", psprintf("%ld", seconds));
		set_variable("PGCLIENTENCODING", GetDatabaseEncodingName());
		FunctionCall2(&remote->connect, remote->name, CStringGetTextDatum(server));
		remote->connected = true;
	}
	PG_FINALLY();
	{
		set_variable("PGCONNECT_TIMEOUT", old_timeout);
		set_variable("PGCLIENTENCODING", old_encoding);
	}
	PG_END_TRY();
}

/* dblink's own wait for a result ignores a cancel in older minor releases. */
static void
await_result(DblinkConn *remote)
{
	while (DatumGetInt32(FunctionCall1(&remote->is_busy, remote->name)))
	{
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
						 POLL_MS, named_wait_event("IdgenCoordinator"));
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
}

/* Reads one statement's value or command tag.  Returns false after the last. */
static bool
read_result(DblinkConn *remote, char **value)
{
	LOCAL_FCINFO(call, 1);
	ReturnSetInfo rows = {.type = T_ReturnSetInfo,
						  .econtext = CreateStandaloneExprContext(),
						  .expectedDesc = CreateTemplateTupleDesc(1),
						  .allowedModes = SFRM_Materialize};
	TupleTableSlot *slot;
	Datum datum;
	bool isnull;

	TupleDescInitEntry(rows.expectedDesc, 1, "value", TEXTOID, -1, 0);
	InitFunctionCallInfoData(*call, &remote->get_result, 1, InvalidOid, NULL,
							 (Node *) &rows);
	call->args[0] = (NullableDatum){.value = remote->name};

	remote->reading = true;
	(void) FunctionCallInvoke(call);
	remote->reading = false;
	if (rows.setResult == NULL)
		return false;

	slot = MakeSingleTupleTableSlot(rows.expectedDesc, &TTSOpsMinimalTuple);
	if (!tuplestore_gettupleslot(rows.setResult, true, false, slot))
		elog(ERROR, "remote statement returned no row");
	datum = slot_getattr(slot, 1, &isnull);
	*value = isnull ? NULL : TextDatumGetCString(datum);

	ExecDropSingleTupleTableSlot(slot);
	tuplestore_end(rows.setResult);
	return true;
}

/*
 * Runs statements as one transaction, and returns the last one's value once
 * that has committed.  Each query among them must return one row of one column.
 */
char *
remote_query(DblinkConn *remote, const char *sql)
{
	char *value = NULL;

	if (!DatumGetInt32(FunctionCall2(&remote->send_query, remote->name,
									 CStringGetTextDatum(sql))))
		ereport(ERROR,
				errcode(ERRCODE_CONNECTION_FAILURE),
				errmsg("could not send the query"));
	do
		await_result(remote);
	while (read_result(remote, &value));
	return value;
}

/* Needs no catalog, so it is safe while an error is being handled. */
void
remote_disconnect(DblinkConn *remote)
{
	if (remote->connected)
		FunctionCall1(&remote->disconnect, remote->name);
	remote->connected = false;
}
