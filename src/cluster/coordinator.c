/*
 * coordinator.c
 *		Calling idgen's functions on the coordinator.
 *
 * We connect as the owner of the foreign server, with that role's mapping.  A
 * caller thus needs no credentials, and a role that makes its own server gains
 * nothing: dblink holds it to the rules for that role.
 *
 * Each call has a connection of its own.  One that stayed open would be there
 * for the caller's next dblink_exec().
 */
#include "postgres.h"

#include <unistd.h>

#include "access/htup_details.h"
#include "access/xlog.h"
#include "catalog/pg_foreign_server.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "postmaster/postmaster.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/syscache.h"
#include "utils/timeout.h"
#include "utils/timestamp.h"

#include "cluster/coordinator.h"
#include "cluster/dblink_client.h"
#include "cluster/timed_subxact.h"
#include "runtime/guc.h"

#define FIND_SCHEMA                                                            \
	"SET LOCAL search_path = pg_catalog, pg_temp; "                            \
	"SELECT (SELECT extnamespace::regnamespace FROM pg_extension "             \
	"WHERE extname = 'idgen')"

/*
 * What the coordinator answers must survive its crash.  The lock time-out is
 * for a deadlock with our own caller, which neither server can see.
 */
#define PREPARE_CALL                                                           \
	"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "                         \
	"SET LOCAL search_path = pg_catalog, pg_temp; "                            \
	"SET LOCAL lock_timeout = '2s'; "                                          \
	"SELECT set_config('synchronous_commit', "                                 \
	"CASE current_setting('synchronous_commit') "                              \
	"WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true); "

/* Returns false if idgen.coordinator names no foreign server. */
bool
coordinator_find(Coordinator *coordinator)
{
	NameData name;
	HeapTuple tuple;

	namestrcpy(&name, idgen_coordinator);
	tuple = SearchSysCache1(FOREIGNSERVERNAME, NameGetDatum(&name));
	if (!HeapTupleIsValid(tuple))
		return false;
	coordinator->server = ((Form_pg_foreign_server) GETSTRUCT(tuple))->oid;
	coordinator->version = HeapTupleHeaderGetRawXmin(tuple->t_data);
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

	/* No dblink usually means no server either, and it must come first. */
	(void) remote_prepare();
	ereport(ERROR,
			errcode(ERRCODE_UNDEFINED_OBJECT),
			errmsg("foreign server \"%s\" does not exist", idgen_coordinator),
			errdetail("idgen.coordinator must name it exactly, letter case included."),
			errhint("Run CREATE SERVER and CREATE USER MAPPING in this database."));
}

/* Runs work that uses coordinator_exec().  Returns NULL or its error. */
ErrorData *
coordinator_try(int timeout_ms, void (*work)(void *), void *arg)
{
	TimedResult attempt = run_with_timeout(timeout_ms, work, arg);
	ErrorData *error = attempt.error;

	if (attempt.timed_out)
	{
		error->sqlerrcode = ERRCODE_CONNECTION_FAILURE;
		error->message = psprintf("coordinator \"%s\" did not answer",
								  idgen_coordinator);
		error->detail = psprintf("The time-out is %g seconds.",
								 timeout_ms / 1000.0);
		error->hint = "Check the coordinator and the network, then try again.";
		error->context = NULL;
	}
	return error;
}

/* A fetch that could wait must not run its caller into statement_timeout. */
int
coordinator_spare_time_ms(void)
{
	long left_ms;

	if (!get_timeout_active(STATEMENT_TIMEOUT))
		return COORDINATOR_TIMEOUT_MS;
	left_ms = TimestampDifferenceMilliseconds(GetCurrentTimestamp(),
											  get_timeout_finish_time(
												  STATEMENT_TIMEOUT));
	return (int) Min(left_ms / 2, COORDINATOR_TIMEOUT_MS);
}

/* Takes an exclusive lock, which lasts until coordinator_try() returns. */
void
coordinator_lock(const LOCKTAG *tag)
{
	(void) set_config_option("lock_timeout", "0", PGC_USERSET, PGC_S_SESSION,
							 GUC_ACTION_SAVE, true, 0, false);
	(void) LockAcquire(tag, ExclusiveLock, false, false);
}

/* libpq's message can quote the user mapping, so not everyone may read it. */
static void
report_no_connection(const ForeignServer *server, Oid caller,
					 const ErrorData *cause)
{
	const char *reason = cause->detail ? cause->detail : cause->message;

	ereport(ERROR,
			errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
			errmsg("could not connect to coordinator \"%s\"",
				   server->servername),
			has_privs_of_role(caller, server->owner)
				? errdetail_internal("%s", reason)
				: errdetail("The reason is shown to the foreign server's owner, and in the server log."),
			errdetail_log("%s", reason),
			errhint("Check that it is running, and check the foreign server and the user mapping for its owner, \"%s\".",
					GetUserNameFromId(server->owner, false)));
}

static void
report_remote_error(const ForeignServer *server, const ErrorData *cause)
{
	int category = ERRCODE_TO_CATEGORY(cause->sqlerrcode);
	const char *hint = cause->hint;

	/* That includes a cancel over there, which must not pass for one here. */
	if (category == ERRCODE_CONNECTION_EXCEPTION ||
		category == ERRCODE_OPERATOR_INTERVENTION)
		ereport(ERROR,
				errcode(ERRCODE_CONNECTION_FAILURE),
				errmsg("coordinator \"%s\" broke off the request",
					   server->servername),
				errdetail_internal("%s", cause->message),
				errhint("Check that it is running, then try again."));

	if (cause->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE)
		hint = "End the transaction that changed the sequencer or the workers on the coordinator; it may be this one.";
	else if (cause->sqlerrcode == ERRCODE_INSUFFICIENT_PRIVILEGE)
		hint = "On the coordinator, grant the mapped role USAGE on idgen's schema and EXECUTE on sequencer_grant, idgen_register_worker and idgen_lease_worker.";
	else if (cause->sqlerrcode == ERRCODE_READ_ONLY_SQL_TRANSACTION)
		hint = "Point the foreign server at the coordinator's primary.";

	ereport(ERROR,
			errcode(cause->sqlerrcode),
			errmsg_internal("%s", cause->message),
			cause->detail ? errdetail_internal("%s", cause->detail) : 0,
			hint ? errhint("%s", hint) : 0,
			errcontext("on coordinator \"%s\"", server->servername));
}

static char *
call_connected(DblinkConn *remote, const ForeignServer *server, const char *call)
{
	char *schema = remote_query(remote, FIND_SCHEMA);
	char *answer;

	if (schema == NULL)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("idgen is not installed on coordinator \"%s\"",
					   server->servername),
				errhint("Run CREATE EXTENSION idgen there, or correct the foreign server's dbname."));

	answer = remote_query(remote,
						  psprintf(PREPARE_CALL "SELECT %s.%s", schema, call));
	if (answer == NULL)
		elog(ERROR, "coordinator \"%s\" answered null", server->servername);
	return answer;
}

/*
 * Runs a call such as "f(1)" on the coordinator, and returns its value once it
 * has committed.  Only for use under coordinator_try(), which also takes
 * back the lock and the change of user.
 */
char *
coordinator_exec(Oid server_oid, const char *call)
{
	MemoryContext memory = CurrentMemoryContext;
	DblinkConn *remote = remote_prepare();
	ForeignServer *server;
	Oid caller;
	int context;
	char *answer;

	/* dblink goes by name, so nobody may drop the server and reuse that. */
	LockDatabaseObject(ForeignServerRelationId, server_oid, 0, AccessShareLock);
	server = GetForeignServer(server_oid);

	GetUserIdAndSecContext(&caller, &context);
	SetUserIdAndSecContext(server->owner, context | SECURITY_LOCAL_USERID_CHANGE |
											  SECURITY_RESTRICTED_OPERATION);
	PG_TRY();
	{
		remote_connect(remote, server->servername, deadline_remaining_ms());
		answer = call_connected(remote, server, call);
	}
	PG_CATCH();
	{
		bool connected = remote->connected;
		ErrorData *error;

		MemoryContextSwitchTo(memory);
		remote_disconnect(remote);
		error = CopyErrorData();
		FlushErrorState();

		if (remote->reading)
			report_remote_error(server, error);
		if (!connected && error->sqlerrcode != ERRCODE_QUERY_CANCELED)
			report_no_connection(server, caller, error);
		ReThrowError(error);
	}
	PG_END_TRY();

	remote_disconnect(remote);
	return answer;
}

typedef struct CallArgs
{
	Oid server;
	const char *call;
	MemoryContext memory; /* for the answer */
	char *answer;
} CallArgs;

static void
run_call(void *arg)
{
	CallArgs *args = arg;

	args->answer = MemoryContextStrdup(args->memory,
									   coordinator_exec(args->server, args->call));
}

/* One call with a time-out of its own. */
char *
coordinator_call(const char *call)
{
	CallArgs args = {.server = coordinator_require().server,
					 .call = call,
					 .memory = CurrentMemoryContext};
	ErrorData *error = coordinator_try(COORDINATOR_TIMEOUT_MS, run_call, &args);

	if (error != NULL)
		ReThrowError(error);
	return args.answer;
}

/*
 * How this server introduces itself, as an SQL expression of type text.  A
 * clone has the same system identifier, and anything we could store, so only
 * the host and port tell it from its original.
 */
char *
this_server_literal(void)
{
	char host[256] = {0};

	if (gethostname(host, sizeof(host) - 1) != 0)
		elog(ERROR, "could not get the host name: %m");
	return psprintf("%s::text",
					quote_literal_cstr(psprintf("%s:%d/" UINT64_FORMAT, host,
												PostPortNumber,
												GetSystemIdentifier())));
}
