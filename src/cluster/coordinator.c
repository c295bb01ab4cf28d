/*
 * coordinator.c
 *		Calling idgen's functions on the coordinator.
 *
 * We connect as the owner of the foreign server, with that role's mapping.  A
 * caller thus needs no credentials, and a role that makes its own server gains
 * nothing, because it is held to the rules that dblink has for that role.
 *
 * Each call has a connection of its own.  Calls are rare, and a connection kept
 * for each of our backends would use up the coordinator's.
 */
#include "postgres.h"

#include "compat.h"

#include <unistd.h>

#include "access/htup_details.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/pg_foreign_server.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "postmaster/postmaster.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "cluster/coordinator.h"
#include "cluster/coordinator_try.h"
#include "cluster/remote.h"
#include "runtime/guc.h"

/*
 * The coordinator must commit synchronously, or a crash could take back what it
 * has granted.  The lock time-out is for a deadlock with our own caller, which
 * neither server can detect.
 */
#define BEGIN_AND_FIND_SCHEMA                                                  \
	"BEGIN ISOLATION LEVEL READ COMMITTED; "                                   \
	"SET LOCAL search_path = pg_catalog, pg_temp; "                            \
	"SET LOCAL lock_timeout = '2s'; "                                          \
	"SELECT set_config('synchronous_commit', "                                 \
	"CASE current_setting('synchronous_commit') "                              \
	"WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true); "           \
	"SELECT (SELECT extnamespace::regnamespace FROM pg_extension "             \
	"WHERE extname = 'idgen')"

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
	coordinator->version = row_version(tuple);
	ReleaseSysCache(tuple);
	return true;
}

/*
 * We call nothing of the wrapper's.  But a database's owner may install idgen,
 * and only a superuser can let a role use one of these two, which is how they
 * agree that the role may open connections.  The wrappers' validators also
 * decide which options may stand where.
 */
static void
check_wrapper(const ForeignServer *server)
{
	const char *wrapper = GetForeignDataWrapper(server->fdwid)->fdwname;

	if (strcmp(wrapper, "postgres_fdw") != 0 && strcmp(wrapper, "dblink_fdw") != 0)
		ereport(ERROR,
				errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("foreign server \"%s\" cannot lead to a coordinator", server->servername),
				errdetail("Its foreign-data wrapper is \"%s\".", wrapper),
				errhint("Create it with the wrapper postgres_fdw or dblink_fdw."));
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

/* libpq's message can quote the user mapping, so not everyone may read it. */
static void
report_no_connection(const ForeignServer *server, const char *reason)
{
	ereport(ERROR,
			errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
			errmsg("could not connect to coordinator \"%s\"",
				   server->servername),
			has_privs_of_role(GetUserId(), server->owner)
				? errdetail_internal("%s", reason)
				: errdetail("The reason is shown to the foreign server's owner, and in the server log."),
			errdetail_log("%s", reason),
			errhint("Check that it is running, and check the foreign server and the user mapping for its owner, \"%s\".",
					GetUserNameFromId(server->owner, false)));
}

static void
report_remote_error(const ForeignServer *server, const RemoteReply *cause)
{
	int category = ERRCODE_TO_CATEGORY(cause->sqlerrcode);
	const char *hint = cause->hint;

	/* These include a cancel on the coordinator, which must not look like ours. */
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

static void
check_reply(const ForeignServer *server, const RemoteReply *reply)
{
	if (reply->status == REMOTE_TIMED_OUT)
		coordinator_timed_out(reply->message);
	if (reply->status == REMOTE_FAILED)
		report_remote_error(server, reply);
}

#define REMOTE_FUNCTION(type, name)                                            \
	((type *) load_external_function(REMOTE_MODULE, name, true, NULL))

static void
connect_and_call(const ForeignServer *server, CoordinatorCall *call)
{
	RemoteConnectFunction *remote_connect =
		REMOTE_FUNCTION(RemoteConnectFunction, "idgen_remote_connect");
	RemoteQueryFunction *remote_query = REMOTE_FUNCTION(RemoteQueryFunction,
														"idgen_remote_query");
	RemoteCommitFunction *remote_commit = REMOTE_FUNCTION(RemoteCommitFunction,
														  "idgen_remote_commit");
	Deadline deadline = coordinator_deadline();
	RemoteConn *conn = NULL;
	RemoteReply reply;

	check_wrapper(server);
	reply = remote_connect(server, deadline, &conn);
	if (reply.status == REMOTE_FAILED)
		report_no_connection(server, reply.message);
	check_reply(server, &reply);

	reply = remote_query(conn, BEGIN_AND_FIND_SCHEMA, deadline);
	check_reply(server, &reply);
	if (reply.value == NULL)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("idgen is not installed on coordinator \"%s\"",
					   server->servername),
				errhint("Run CREATE EXTENSION idgen there, or correct the foreign server's dbname."));

	reply = remote_commit(conn,
						  psprintf("SELECT %s FROM %s.%s AS answer",
								   call->select_list, reply.value, call->function),
						  call->args, call->nargs, call->columns,
						  call->ncolumns, deadline);
	check_reply(server, &reply);
}

/* Copies the columns to where they will outlive the current memory context. */
static void
keep_columns(CoordinatorCall *call, MemoryContext memory)
{
	for (int i = 0; i < call->ncolumns; i++)
	{
		if (call->columns[i] == NULL)
			elog(ERROR, "coordinator \"%s\" answered null", idgen_coordinator);
		call->columns[i] = MemoryContextStrdup(memory, call->columns[i]);
	}
}

/*
 * Deleting the memory context closes the connection; after an error, the
 * rollback in coordinator_try() does that.
 */
void
coordinator_exec(Oid server, CoordinatorCall *call)
{
	MemoryContext connection = AllocSetContextCreate(CurTransactionContext,
													 "idgen coordinator call",
													 ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(connection);

	connect_and_call(GetForeignServer(server), call);
	keep_columns(call, caller);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(connection);
}

typedef struct CallArgs
{
	Oid server;
	CoordinatorCall *call;
	MemoryContext memory; /* for the columns */
} CallArgs;

static void
run_call(void *arg)
{
	CallArgs *args = arg;

	coordinator_exec(args->server, args->call);
	keep_columns(args->call, args->memory);
}

void
coordinator_call(CoordinatorCall *call)
{
	CallArgs args = {.server = coordinator_require().server,
					 .call = call,
					 .memory = CurrentMemoryContext};
	ErrorData *error = coordinator_try(COORDINATOR_TIMEOUT_MS, run_call, &args);

	if (error != NULL)
		ReThrowError(error);
}

char *
number_argument(int64 number)
{
	return psprintf(INT64_FORMAT, number);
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

/*
 * How this server introduces itself.  A clone has the same system identifier,
 * and anything we could store, so only the host and port tell it from its
 * original.
 */
char *
this_server_name(void)
{
	char host[256] = {0};

	if (gethostname(host, sizeof(host) - 1) != 0)
		elog(ERROR, "could not get the host name: %m");
	return psprintf("%s:%d/" UINT64_FORMAT, host, PostPortNumber,
					GetSystemIdentifier());
}
