/*
 * connection.h
 *		What the files of the module idgen_libpq share.
 */
#ifndef IDGEN_LIBPQ_CONNECTION_H
#define IDGEN_LIBPQ_CONNECTION_H

#include "libpq-fe.h"

#include "cluster/remote.h"

struct RemoteConn
{
	PGconn *pg;		  /* NULL once closed */
	PGresult *result; /* the one being read, or NULL */
	MemoryContextCallback closer;
	bool warned; /* has the current statement drawn a warning? */
};

/* query.c */
extern bool await_socket(RemoteConn *conn, int events, Deadline deadline);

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
