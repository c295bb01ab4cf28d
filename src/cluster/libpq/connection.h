/*
 * connection.h
 *		What the files of the module idgen_libpq share.
 */
#ifndef IDGEN_LIBPQ_CONNECTION_H
#define IDGEN_LIBPQ_CONNECTION_H

#include "foreign/foreign.h"
#include "libpq-fe.h"

#include "cluster/coordinator.h"

typedef struct RemoteConn
{
	PGconn *pg;		  /* NULL unless open */
	PGresult *result; /* the one being read, or NULL */
	bool warned;	  /* has the current statement drawn a warning? */
} RemoteConn;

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

extern PGDLLEXPORT CallFunction idgen_remote_call;

/* A backend of 1.1 can load this module too, and calls these in place of that. */
extern PGDLLEXPORT RemoteReply idgen_remote_connect(const ForeignServer *server,
													Deadline deadline,
													RemoteConn **conn);
extern PGDLLEXPORT RemoteReply idgen_remote_query(RemoteConn *conn,
												  const char *sql,
												  Deadline deadline);

/* connect.c */
extern RemoteReply remote_connect(const ForeignServer *server, RemoteConn *conn,
								  Deadline deadline);
extern void remote_close(void *arg);

/* query.c */
extern bool await_socket(RemoteConn *conn, int events, Deadline deadline);
extern RemoteReply remote_commit(RemoteConn *conn, const char *sql,
								 CoordinatorCall *call, Deadline deadline);

/*
 * credentials.c.  Options are lists of DefElems, in which the last value of a
 * name counts.  The credentials_ functions return the reason why the server's
 * owner is refused, or NULL.
 */
extern List *options_add(List *options, const char *name, const char *value);
extern const char *options_get(List *options, const char *name);
extern char *credentials_gather(const ForeignServer *server, List **options);
extern char *credentials_verify(const ForeignServer *server, List *options,
								const PGconn *conn);

#endif /* IDGEN_LIBPQ_CONNECTION_H */
