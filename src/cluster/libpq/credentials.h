/*
 * credentials.h
 *		What a foreign server's owner may connect with.
 */
#ifndef IDGEN_LIBPQ_CREDENTIALS_H
#define IDGEN_LIBPQ_CREDENTIALS_H

#include "libpq-fe.h"

#include "foreign/foreign.h"

/* Both return the reason why the owner is refused, or NULL. */
extern char *credentials_gather(const ForeignServer *server, List **options);
extern char *credentials_verify(const ForeignServer *server, List *options,
								const PGconn *conn);

#endif /* IDGEN_LIBPQ_CREDENTIALS_H */
