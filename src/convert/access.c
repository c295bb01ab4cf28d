/*
 * access.c
 *		What a conversion needs of a relation, and SQL has no way to say.
 *
 * Each function is only for a role that has the rights of the relation's
 * owner, and does nothing that the owner could not do with ALTER.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/objectaddress.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/run_as_owner.h"

static void
require_owner(Oid relid)
{
	if (!has_privs_of_role(GetUserId(), relation_owner(relid)))
		aclcheck_error(ACLCHECK_NOT_OWNER,
					   get_relkind_objtype(get_rel_relkind(relid)),
					   get_rel_name(relid));
}

/*
 * No row may hide from a conversion, so it works as the check of a foreign key
 * does: as the table's owner, and past FORCE ROW LEVEL SECURITY.
 */
static int
execute_on_all_rows(FunctionCallInfo fcinfo, bool read_only)
{
	Oid relid = PG_GETARG_OID(0);

	require_owner(relid);
	return execute_as_owner(relid, text_to_cstring(PG_GETARG_TEXT_PP(1)),
							read_only, SECURITY_NOFORCE_RLS);
}

SQL_FUNCTION(idgen_convert_run_as_owner);
Datum
idgen_convert_run_as_owner(PG_FUNCTION_ARGS)
{
	uint64 rows;

	SPI_connect();
	execute_on_all_rows(fcinfo, false);
	rows = SPI_processed;
	SPI_finish();
	PG_RETURN_INT64((int64) rows);
}

/* The query gets the latest snapshot, whatever the isolation level. */
SQL_FUNCTION(idgen_convert_query_as_owner);
Datum
idgen_convert_query_as_owner(PG_FUNCTION_ARGS)
{
	Datum value;
	int64 result;

	SPI_connect();
	PushActiveSnapshot(GetLatestSnapshot());
	if (execute_on_all_rows(fcinfo, true) != SPI_OK_SELECT ||
		SPI_processed != 1 || SPI_gettypeid(SPI_tuptable->tupdesc, 1) != INT8OID)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("query must return one bigint"));
	PopActiveSnapshot();

	value = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1,
						  &fcinfo->isnull);
	result = fcinfo->isnull ? 0 : DatumGetInt64(value);
	SPI_finish();
	PG_RETURN_INT64(result);
}

/* LOCK TABLE refuses a sequence, and with a view it locks every table below. */
SQL_FUNCTION(idgen_convert_lock_alone);
Datum
idgen_convert_lock_alone(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);

	require_owner(relid);
	LockRelationOid(relid, AccessExclusiveLock);
	PG_RETURN_VOID();
}
