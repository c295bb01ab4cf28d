/*
 * query.c
 *		Running statements on an open connection, within a time limit.
 */
#include "postgres.h"

#include "compat.h"

#include "storage/latch.h"

#include "cluster/libpq/socket.h"

/* Sends what libpq has queued, and reads until it has a whole result. */
static RemoteStatus
await_result(RemoteConn *conn, Deadline deadline)
{
	List *conns = list_make1(conn);

	while (PQisBusy(conn->pg))
	{
		int unsent = PQflush(conn->pg);

		if (unsent < 0)
			return REMOTE_FAILED;
		if (deadline_passed(deadline))
			return REMOTE_TIMED_OUT;
		conn->awaited = WL_SOCKET_READABLE | (unsent ? WL_SOCKET_WRITEABLE : 0);
		if (socket_wait(conns, deadline) != NULL && !PQconsumeInput(conn->pg))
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

static char *
only_value(const PGresult *result)
{
	if (PQntuples(result) != 1 || PQnfields(result) != 1)
		elog(ERROR, "remote statement did not return one value");
	return PQgetisnull(result, 0, 0) ? NULL : pstrdup(PQgetvalue(result, 0, 0));
}

RemoteReply
idgen_remote_query(RemoteConn *conn, const char *sql, Deadline deadline)
{
	char *value = NULL;

	if (PQsetnonblocking(conn->pg, true) != 0 || !PQsendQuery(conn->pg, sql))
		return failure(conn);

	/* The commit can still fail after the last value, so read to the end. */
	for (;;)
	{
		RemoteStatus status = await_result(conn, deadline);

		if (status == REMOTE_TIMED_OUT)
			return (RemoteReply){.status = REMOTE_TIMED_OUT};
		if (status == REMOTE_FAILED)
			return failure(conn);

		conn->result = PQgetResult(conn->pg);
		if (conn->result == NULL)
			return (RemoteReply){.status = REMOTE_OK, .value = value};
		if (PQresultStatus(conn->result) == PGRES_TUPLES_OK)
			value = only_value(conn->result);
		else if (PQresultStatus(conn->result) != PGRES_COMMAND_OK)
			return failure(conn);
		PQclear(conn->result);
		conn->result = NULL;
	}
}
