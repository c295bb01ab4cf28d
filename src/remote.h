/*
 * remote.h
 *		One connection to a foreign server, through dblink.
 */
#ifndef IDGEN_REMOTE_H
#define IDGEN_REMOTE_H

#include "fmgr.h"

typedef struct Remote
{
	FmgrInfo connect;
	FmgrInfo send_query;
	FmgrInfo is_busy;
	FmgrInfo get_result;
	FmgrInfo disconnect;
	Datum name; /* of the connection */
	bool connected;
	bool reading; /* an error now is the other server's */
} Remote;

extern Remote *remote_prepare(void);
extern void remote_connect(Remote *remote, const char *server, long timeout_ms);
extern char *remote_query(Remote *remote, const char *sql);
extern void remote_disconnect(Remote *remote);

#endif /* IDGEN_REMOTE_H */
