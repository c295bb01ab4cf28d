/*
 * worker_id.h
 *		The worker ID of this server's Snowflake IDs.
 */
#ifndef IDGEN_WORKER_ID_H
#define IDGEN_WORKER_ID_H

#include "runtime/guc.h"

extern int unset_worker_id(void);

/* The worker of a Snowflake ID whose caller names none. */
static inline int
current_worker_id(void)
{
	return idgen_worker_id != WORKER_UNSET ? idgen_worker_id : unset_worker_id();
}

#endif /* IDGEN_WORKER_ID_H */
