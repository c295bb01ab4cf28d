/*
 * query.c
 *		Running statements on an open connection, within a time limit.
 *
 * libpq itself never waits.  Every wait is in await_socket(), on the process
 * latch as well as the socket, so a cancel takes effect at once.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "storage/latch.h"

#include "cluster/libpq/connection.h"

/* Returns false at the deadline. */
bool
await_socket(RemoteConn *conn, int events, Deadline deadline)
{
	while (!deadline_passed(deadline))
	{
		int ready = WaitLatchOrSocket(MyLatch,
									  events | WL_LATCH_SET | WL_TIMEOUT |
										  WL_EXIT_ON_PM_DEATH,
									  PQsocket(conn->pg),
									  deadline_left_ms(deadline),
									  named_wait_event("IdgenCoordinator"));

		if (ready & WL_LATCH_SET)
			ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
		if (ready & events)
			return true;
	}
	return false;
}

/* Sends what libpq has queued, and reads until it has a whole result. */
static RemoteStatus
await_result(RemoteConn *conn, Deadline deadline)
{
	while (PQisBusy(conn->pg))
	{
		int unsent = PQflush(conn->pg);

		if (unsent < 0)
			return REMOTE_FAILED;

		/* Flushing can read as well, and may have brought the result. */
		if (!PQisBusy(conn->pg))
			break;
		if (!await_socket(conn,
						  WL_SOCKET_READABLE | (unsent ? WL_SOCKET_WRITEABLE : 0),
						  deadline))
			return REMOTE_TIMED_OUT;
		if (!PQconsumeInput(conn->pg))
			return REMOTE_FAILED;
	}
	return REMOTE_OK;
}

static char *
error_field(const RemoteConn *conn, int field)
{
	const char *value = PQresultErrorField(conn->result, field);

	return value ? pstrdup(value) : NULL;
}

/* The server's error if it sent one, or else libpq's. */
static RemoteReply
failure(const RemoteConn *conn)
{
	const char *state = error_field(conn, PG_DIAG_SQLSTATE);
	RemoteReply reply = {.status = REMOTE_FAILED,
						 .sqlerrcode = ERRCODE_CONNECTION_FAILURE,
						 .message = error_field(conn, PG_DIAG_MESSAGE_PRIMARY),
						 .detail = error_field(conn, PG_DIAG_MESSAGE_DETAIL),
						 .hint = error_field(conn, PG_DIAG_MESSAGE_HINT)};

	if (state != NULL && strlen(state) == 5)
		reply.sqlerrcode = MAKE_SQLSTATE(state[0], state[1], state[2], state[3],
										 state[4]);
	if (reply.message == NULL)
		reply.message = pchomp(PQerrorMessage(conn->pg));
	return reply;
}

/*
 * If its wait for a synchronous standby is cancelled, a commit succeeds with
 * only a warning.  A failover could then take back what it has granted.
 */
#define UNCONFIRMED_COMMIT                                                     \
	"It gave a warning, so the commit may not have reached its synchronous standby."

static void
note_warning(void *arg, const PGresult *notice)
{
	const char *severity = PQresultErrorField(notice,
											  PG_DIAG_SEVERITY_NONLOCALIZED);

	if (severity != NULL && strcmp(severity, "WARNING") == 0)
		((RemoteConn *) arg)->warned = true;
}

static void
copy_row(const PGresult *result, char **columns, int ncolumns)
{
	if (PQntuples(result) != 1 || PQnfields(result) != ncolumns)
		elog(ERROR, "remote statement did not return one row of %d columns",
			 ncolumns);
	for (int i = 0; i < ncolumns; i++)
		columns[i] = PQgetisnull(result, 0, i)
						 ? NULL
						 : pstrdup(PQgetvalue(result, 0, i));
}

/* Keeps the last row.  The commit can still fail after it, so we read to the end. */
static RemoteReply
read_results(RemoteConn *conn, char **columns, int ncolumns, Deadline deadline)
{
	bool done = false;

	conn->warned = false;
	PQsetNoticeReceiver(conn->pg, note_warning, conn);
	while (!done)
	{
		RemoteStatus status = await_result(conn, deadline);

		if (status == REMOTE_TIMED_OUT)
			return (RemoteReply){.status = REMOTE_TIMED_OUT};
		if (status == REMOTE_FAILED || PQstatus(conn->pg) == CONNECTION_BAD)
			return failure(conn);

		/* In a pipeline, NULL ends only one statement's results. */
		conn->result = PQgetResult(conn->pg);
		if (conn->result == NULL)
			done = PQpipelineStatus(conn->pg) == PQ_PIPELINE_OFF;
		else if (PQresultStatus(conn->result) == PGRES_PIPELINE_SYNC)
			done = true;
		else if (PQresultStatus(conn->result) == PGRES_TUPLES_OK)
			copy_row(conn->result, columns, ncolumns);
		else if (PQresultStatus(conn->result) != PGRES_COMMAND_OK)
			return failure(conn);
		PQclear(conn->result);
		conn->result = NULL;
	}

	if (conn->warned)
		return (RemoteReply){.status = REMOTE_FAILED,
							 .sqlerrcode = ERRCODE_CONNECTION_FAILURE,
							 .message = UNCONFIRMED_COMMIT};
	return (RemoteReply){.status = REMOTE_OK};
}

/* Gives the last statement's value.  After a failure the connection is of no use. */
RemoteReply
idgen_remote_query(RemoteConn *conn, const char *sql, Deadline deadline)
{
	char *value = NULL;
	RemoteReply reply;

	if (PQsetnonblocking(conn->pg, true) != 0 || !PQsendQuery(conn->pg, sql))
		return failure(conn);
	reply = read_results(conn, &value, 1, deadline);
	reply.value = value;
	return reply;
}

static bool
queue(RemoteConn *conn, const char *sql, const char *const *args, int nargs)
{
	return PQsendQueryParams(conn->pg, sql, nargs, NULL, args, NULL, NULL, 0) != 0;
}

/*
 * Runs a call's statement, commits the open transaction, and fills in the
 * columns.  The commit goes out together with the statement.  Otherwise a node
 * that stalled between the two would hold the locks that every other node needs.
 */
RemoteReply
remote_commit(RemoteConn *conn, const char *sql, CoordinatorCall *call,
			  Deadline deadline)
{
	/* Only the commit's warnings matter. */
	if (!PQenterPipelineMode(conn->pg) ||
		!queue(conn, "SET LOCAL client_min_messages = error", NULL, 0) ||
		!queue(conn, sql, call->args, call->nargs) ||
		!queue(conn, "SET LOCAL client_min_messages = warning", NULL, 0) ||
		!queue(conn, "COMMIT", NULL, 0) || !PQpipelineSync(conn->pg))
		return failure(conn);
	return read_results(conn, call->columns, call->ncolumns, deadline);
}
