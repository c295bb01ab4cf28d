/*
 * registry_lock.c
 *		Making the coordinator's claims, leases and releases take turns.
 *
 * Any role can take an advisory lock, and so could keep every server from
 * getting a lease.  LOCK TABLE cannot stand in a function with an SQL body.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_proc.h"
#include "storage/lmgr.h"

/* Functions have no sub-objects, so this tag is ours. */
SQL_FUNCTION(idgen_lock_workers);
Datum
idgen_lock_workers(PG_FUNCTION_ARGS)
{
	LockDatabaseObject(ProcedureRelationId, fcinfo->flinfo->fn_oid, 1,
					   ExclusiveLock);
	PG_RETURN_VOID();
}
