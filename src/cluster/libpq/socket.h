/*
 * socket.h
 *		Opening and closing libpq connections, and waiting on their sockets.
 */
#ifndef IDGEN_LIBPQ_SOCKET_H
#define IDGEN_LIBPQ_SOCKET_H

#include "libpq-fe.h"

#include "cluster/remote.h"

struct RemoteConn
{
	PGconn *pg;		  /* NULL once closed */
	PGresult *result; /* the one being read, or NULL */
	uint32 awaited;	  /* the WL_SOCKET_ events that libpq is waiting for */
	MemoryContextCallback closer;
};

extern RemoteConn *socket_open(const char *conninfo);
extern void socket_close(RemoteConn *conn);
extern RemoteConn *socket_wait(List *conns, Deadline deadline);

#endif /* IDGEN_LIBPQ_SOCKET_H */
