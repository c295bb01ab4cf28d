/*
 * hosts.h
 *		The hosts of a foreign server, and their addresses.
 */
#ifndef IDGEN_LIBPQ_HOSTS_H
#define IDGEN_LIBPQ_HOSTS_H

#include "nodes/pg_list.h"

/* One entry of the options of these names.  An empty string is libpq's default. */
typedef struct Host
{
	const char *host;
	const char *hostaddr;
	const char *port;
} Host;

extern List *hosts_split(List *options);
extern bool host_needs_lookup(const Host *host);
extern List *host_look_up(const Host *host, char **failure);

#endif /* IDGEN_LIBPQ_HOSTS_H */
