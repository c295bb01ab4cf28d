/*
 * remote.h
 *		What the module idgen_libpq offers to the main library.
 *
 * Loading libpq would slow down every connection's first ID, so the code that
 * needs it is a module of its own, loaded by the first call to a coordinator.
 *
 * A backend can load that module long after the main library, and so from a
 * later release.  If anything in this file has to change, give the changed
 * functions new names and keep the old ones.
 */
#ifndef IDGEN_REMOTE_H
#define IDGEN_REMOTE_H

#include "foreign/foreign.h"

#include "cluster/deadline.h"

#define REMOTE_MODULE "$libdir/idgen_libpq"

typedef struct RemoteConn RemoteConn;

typedef enum RemoteStatus
{
	REMOTE_OK,
	REMOTE_FAILED,
	REMOTE_TIMED_OUT
} RemoteStatus;

typedef struct RemoteReply
{
	RemoteStatus status;
	char *value; /* of a query that succeeded; NULL for SQL's null */

	/* What went wrong.  A failed connection has only a message. */
	int sqlerrcode;
	char *message;
	char *detail;
	char *hint;
} RemoteReply;

/*
 * Connects as the foreign server's owner, and sets *conn if that succeeds.  The
 * connection is closed when the current memory context is reset or deleted.
 */
typedef RemoteReply RemoteConnectFunction(const ForeignServer *server,
										  Deadline deadline, RemoteConn **conn);

/*
 * Runs statements, and gives the last one's value.  Unless that succeeds, the
 * connection is of no more use.
 */
typedef RemoteReply RemoteQueryFunction(RemoteConn *conn, const char *sql,
										Deadline deadline);

/*
 * Runs one statement with parameters, commits the open transaction, and fills
 * in the columns of the statement's row.  This is a connection's last use.
 */
typedef RemoteReply RemoteCommitFunction(RemoteConn *conn, const char *sql,
										 const char *const *args, int nargs,
										 char **columns, int ncolumns,
										 Deadline deadline);

extern PGDLLEXPORT RemoteConnectFunction idgen_remote_connect;
extern PGDLLEXPORT RemoteQueryFunction idgen_remote_query;
extern PGDLLEXPORT RemoteCommitFunction idgen_remote_commit;

#endif /* IDGEN_REMOTE_H */
