/*
 * dblink_client.h
 *		One connection to a foreign server, through dblink.
 */
#ifndef IDGEN_DBLINK_CLIENT_H
#define IDGEN_DBLINK_CLIENT_H

#include "fmgr.h"

typedef struct DblinkConn
{
	FmgrInfo connect;
	FmgrInfo send_query;
	FmgrInfo is_busy;
	FmgrInfo get_result;
	FmgrInfo disconnect;
	Datum name; /* of the connection */
	bool connected;
	bool reading; /* an error now is the other server's */
} DblinkConn;

extern DblinkConn *remote_prepare(void);
extern void remote_connect(DblinkConn *remote, const char *server,
						   long timeout_ms);
extern char *remote_query(DblinkConn *remote, const char *sql);
extern void remote_disconnect(DblinkConn *remote);

#endif /* IDGEN_DBLINK_CLIENT_H */
