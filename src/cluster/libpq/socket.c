/*
 * socket.c
 *		Opening and closing libpq connections, and waiting on their sockets.
 *
 * libpq itself never waits.  Every wait is in socket_wait(), on the process
 * latch as well as the sockets, so a cancel takes effect at once.  The helpers
 * in libpq/libpq-be-fe-helpers.h do the same, but cannot be given a time limit.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "storage/fd.h"
#include "storage/latch.h"
#include "utils/resowner.h"

#include "cluster/libpq/socket.h"

PG_MODULE_MAGIC;

void
socket_close(RemoteConn *conn)
{
	if (conn->pg == NULL)
		return;
	PQclear(conn->result);
	PQfinish(conn->pg);
	ReleaseExternalFD();
	conn->result = NULL;
	conn->pg = NULL;
}

static void
close_with_context(void *conn)
{
	socket_close(conn);
}

/* Starts to connect.  The connection lasts no longer than the memory context. */
RemoteConn *
socket_open(const char *conninfo)
{
	RemoteConn *conn = palloc0(sizeof(RemoteConn));

	conn->closer = (MemoryContextCallback){.func = close_with_context,
										   .arg = conn};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &conn->closer);

	if (!AcquireExternalFD())
		ereport(ERROR,
				errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
				errmsg("could not open a connection to the coordinator"),
				errdetail("This backend has too many open files."),
				errhint("Raise max_files_per_process, or the system's limit."));
	conn->pg = PQconnectStart(conninfo);
	if (conn->pg == NULL)
	{
		ReleaseExternalFD();
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	}
	conn->awaited = WL_SOCKET_WRITEABLE;
	return conn;
}

static WaitEvent
wait_in_set(WaitEventSet *set, List *conns, Deadline deadline)
{
	WaitEvent event = {0};
	ListCell *cell;

	AddWaitEventToSet(set, WL_LATCH_SET, PGINVALID_SOCKET, MyLatch, NULL);
	if (IsUnderPostmaster)
		AddWaitEventToSet(set, WL_EXIT_ON_PM_DEATH, PGINVALID_SOCKET, NULL, NULL);
	foreach (cell, conns)
	{
		RemoteConn *conn = lfirst(cell);

		AddWaitEventToSet(set, conn->awaited, PQsocket(conn->pg), NULL, conn);
	}
	(void) WaitEventSetWait(set, deadline_left_ms(deadline), &event, 1,
							named_wait_event("IdgenCoordinator"));
	return event;
}

/*
 * Waits until one of the connections can go on, and returns it.  Returns NULL
 * at the deadline, and may do so earlier.
 */
RemoteConn *
socket_wait(List *conns, Deadline deadline)
{
	/* libpq changes sockets while it connects, so the set cannot be kept. */
	WaitEventSet *set = create_wait_event_set(list_length(conns) + 2);
	RemoteConn *volatile ready = NULL;

	PG_TRY();
	{
		WaitEvent event;

		CHECK_FOR_INTERRUPTS();
		event = wait_in_set(set, conns, deadline);
		if (event.events & WL_LATCH_SET)
			ResetLatch(MyLatch);
		ready = event.user_data;
	}
	PG_FINALLY();
	{
		FreeWaitEventSet(set);
	}
	PG_END_TRY();

	CHECK_FOR_INTERRUPTS();
	return ready;
}
