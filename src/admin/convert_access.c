/*
 * convert_access.c
 *		What a conversion needs of a relation, and SQL has no way to say.
 *
 * Each function is only for a role that has the rights of the relation's
 * owner, and does nothing that the owner could not do with ALTER.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

/* Returns the relation's owner, if the caller has that role's rights. */
static Oid
require_owner(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
	Form_pg_class relation;
	Oid owner;

	if (!HeapTupleIsValid(tuple))
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", relid));
	relation = (Form_pg_class) GETSTRUCT(tuple);
	owner = relation->relowner;
	if (!has_privs_of_role(GetUserId(), owner))
		aclcheck_error(ACLCHECK_NOT_OWNER, get_relkind_objtype(relation->relkind),
					   NameStr(relation->relname));
	ReleaseSysCache(tuple);
	return owner;
}

/*
 * Runs a read-only query for one bigint as another role.  If it fails, the
 * abort of the (sub)transaction restores the role and the settings.
 */
static NullableDatum
query_as(Oid role, int restrictions, const char *query)
{
	NullableDatum result = {.isnull = true};
	Oid caller;
	int context;
	int nest_level;

	GetUserIdAndSecContext(&caller, &context);
	SetUserIdAndSecContext(role, context | restrictions);
	nest_level = NewGUCNestLevel();

	SPI_connect();
	if (SPI_execute(query, true, 0) != SPI_OK_SELECT || SPI_processed != 1 ||
		SPI_gettypeid(SPI_tuptable->tupdesc, 1) != INT8OID)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("query must return one bigint"));
	result.value = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc,
								 1, &result.isnull);
	if (!result.isnull)
		result.value = SPI_datumTransfer(result.value, FLOAT8PASSBYVAL,
										 sizeof(int64));
	SPI_finish();

	AtEOXact_GUC(false, nest_level);
	SetUserIdAndSecContext(caller, context);
	return result;
}

/*
 * A table's constraints may call any function of its owner's, so they are
 * tried with that role's rights and not the caller's, as ANALYZE would.
 */
SQL_FUNCTION(idgen_convert_query_as_owner);
Datum
idgen_convert_query_as_owner(PG_FUNCTION_ARGS)
{
	NullableDatum result = query_as(require_owner(PG_GETARG_OID(0)),
									SECURITY_RESTRICTED_OPERATION,
									text_to_cstring(PG_GETARG_TEXT_PP(1)));

	fcinfo->isnull = result.isnull;
	return result.value;
}

/*
 * The largest key between two bounds.  No row may hide from this, so it reads
 * as the check of a new foreign key does: with the latest snapshot, whatever
 * the isolation level, and past FORCE ROW LEVEL SECURITY.
 */
SQL_FUNCTION(idgen_convert_largest_key);
Datum
idgen_convert_largest_key(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);
	const char *column = quote_identifier(NameStr(*PG_GETARG_NAME(1)));
	const char *query;
	NullableDatum result;

	require_owner(relid);
	LockRelationOid(relid, AccessShareLock);
	require_owner(relid);
	query = psprintf("SELECT max(%s)::bigint FROM %s WHERE %s BETWEEN " INT64_FORMAT
					 " AND " INT64_FORMAT,
					 column,
					 quote_qualified_identifier(get_namespace_name(
													get_rel_namespace(relid)),
												get_rel_name(relid)),
					 column, PG_GETARG_INT64(2), PG_GETARG_INT64(3));

	PushActiveSnapshot(GetLatestSnapshot());
	result = query_as(GetUserId(),
					  SECURITY_LOCAL_USERID_CHANGE | SECURITY_NOFORCE_RLS, query);
	PopActiveSnapshot();

	fcinfo->isnull = result.isnull;
	return result.value;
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
