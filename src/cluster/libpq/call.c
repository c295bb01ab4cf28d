/*
 * call.c
 *		One call to the coordinator, and its errors.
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

#include "miscadmin.h"
#include "utils/acl.h"

#include "cluster/libpq/connection.h"

PG_MODULE_MAGIC;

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
check_reply(const ForeignServer *server, RemoteReply reply)
{
	int category = ERRCODE_TO_CATEGORY(reply.sqlerrcode);
	const char *hint = reply.hint;

	if (reply.status == REMOTE_OK)
		return;
	if (reply.status == REMOTE_TIMED_OUT)
		ereport(ERROR,
				errcode(ERRCODE_CONNECTION_FAILURE),
				errmsg("coordinator \"%s\" did not answer", server->servername),
				errdetail("The time-out is %d seconds.", COORDINATOR_TIMEOUT_MS / 1000),
				reply.message ? errdetail_log("%s", reply.message) : 0,
				errhint("Check the coordinator and the network, then try again."));

	/* These include a cancel on the coordinator, which must not look like ours. */
	if (category == ERRCODE_CONNECTION_EXCEPTION ||
		category == ERRCODE_OPERATOR_INTERVENTION)
		ereport(ERROR,
				errcode(ERRCODE_CONNECTION_FAILURE),
				errmsg("coordinator \"%s\" broke off the request",
					   server->servername),
				errdetail_internal("%s", reply.message),
				errhint("Check that it is running, then try again."));

	if (reply.sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE)
		hint = "End the transaction that changed the sequencer or the workers on the coordinator; it may be this one.";
	else if (reply.sqlerrcode == ERRCODE_INSUFFICIENT_PRIVILEGE)
		hint = "On the coordinator, grant the mapped role USAGE on idgen's schema and EXECUTE on sequencer_grant, idgen_register_worker and idgen_lease_worker.";
	else if (reply.sqlerrcode == ERRCODE_READ_ONLY_SQL_TRANSACTION)
		hint = "Point the foreign server at the coordinator's primary.";

	ereport(ERROR,
			errcode(reply.sqlerrcode),
			errmsg_internal("%s", reply.message),
			reply.detail ? errdetail_internal("%s", reply.detail) : 0,
			hint ? errhint("%s", hint) : 0,
			errcontext("on coordinator \"%s\"", server->servername));
}

static void
connect_and_call(const ForeignServer *server, RemoteConn *conn,
				 CoordinatorCall *call, Deadline deadline)
{
	RemoteReply reply = remote_connect(server, conn, deadline);
	char *sql;

	if (reply.status == REMOTE_FAILED)
		report_no_connection(server, reply.message);
	check_reply(server, reply);

	reply = idgen_remote_query(conn, BEGIN_AND_FIND_SCHEMA, deadline);
	check_reply(server, reply);
	if (reply.value == NULL)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("idgen is not installed on coordinator \"%s\"",
					   server->servername),
				errhint("Run CREATE EXTENSION idgen there, or correct the foreign server's dbname."));

	sql = psprintf("SELECT %s FROM %s.%s AS answer", call->select_list,
				   reply.value, call->function);
	check_reply(server, remote_commit(conn, sql, call, deadline));
	for (int i = 0; i < call->ncolumns; i++)
		if (call->columns[i] == NULL)
			elog(ERROR, "coordinator \"%s\" answered null", server->servername);
}

void
idgen_remote_call(Oid server_id, CoordinatorCall *call, Deadline deadline)
{
	const ForeignServer *server = GetForeignServer(server_id);
	RemoteConn *conn = palloc0(sizeof(RemoteConn));

	check_wrapper(server);
	PG_TRY();
	{
		connect_and_call(server, conn, call, deadline);
	}
	PG_FINALLY();
	{
		remote_close(conn);
	}
	PG_END_TRY();
}

/* 1.1 closes the connection by deleting the current memory context. */
RemoteReply
idgen_remote_connect(const ForeignServer *server, Deadline deadline,
					 RemoteConn **conn)
{
	MemoryContextCallback *closer = palloc(sizeof(MemoryContextCallback));

	*conn = palloc0(sizeof(RemoteConn));
	*closer = (MemoryContextCallback){.func = remote_close, .arg = *conn};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, closer);
	return remote_connect(server, *conn, deadline);
}
