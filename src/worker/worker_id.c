/*
 * worker_id.c
 *		The worker ID of this server's Snowflake IDs.
 */
#include "postgres.h"

#include "worker/worker_id.h"

/* The worker to act as while idgen.worker_id is unset. */
int
unset_worker_id(void)
{
	if (idgen_coordinator[0] != '\0')
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("idgen.worker_id is not set"),
				errdetail("idgen.coordinator is \"%s\", so other servers make IDs too.",
						  idgen_coordinator),
				errhint("Set idgen.worker_id to the result of idgen_claim_worker()."));
	return 0;
}
