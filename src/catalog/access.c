/*
 * access.c
 *		Working on a relation with the rights of its owner.
 *
 * Reading, altering or even planning a query on a table runs functions that
 * its owner chose, in indexes and constraints.  A superuser's maintenance job
 * must not lend them its rights, so we switch roles the way ANALYZE and
 * REFRESH MATERIALIZED VIEW do.  SET ROLE would not do, since such a function
 * could simply reset it.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_class.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/access.h"

/* Returns the relation's owner, whose rights the caller must have. */
Oid
require_owner(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
	Oid owner;

	if (!HeapTupleIsValid(tuple))
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", relid));
	owner = ((Form_pg_class) GETSTRUCT(tuple))->relowner;
	ReleaseSysCache(tuple);

	if (!has_privs_of_role(GetUserId(), owner))
		aclcheck_error(ACLCHECK_NOT_OWNER,
					   get_relkind_objtype(get_rel_relkind(relid)),
					   get_rel_name(relid));
	return owner;
}

/*
 * As in the check of a foreign key, FORCE ROW LEVEL SECURITY hides no row of
 * the role's own tables.  After an error, the abort restores everything.
 */
SavedRole
become_role(Oid role)
{
	SavedRole saved;

	GetUserIdAndSecContext(&saved.user, &saved.security_context);
	if (!has_privs_of_role(saved.user, role) ||
		!member_can_set_role(saved.user, role))
		ereport(ERROR,
				errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("must be able to act as role \"%s\"",
					   GetUserNameFromId(role, false)),
				errdetail("idgen works on an object with the rights of its owner."),
				errhint("Connect as that role, or as a member that inherits its rights and may SET ROLE to it."));

	SetUserIdAndSecContext(role, saved.security_context |
									 SECURITY_LOCAL_USERID_CHANGE |
									 SECURITY_RESTRICTED_OPERATION |
									 SECURITY_NOFORCE_RLS);
	saved.guc_level = NewGUCNestLevel();
	return saved;
}

void
restore_role(SavedRole saved)
{
	AtEOXact_GUC(false, saved.guc_level);
	SetUserIdAndSecContext(saved.user, saved.security_context);
}

static uint64
execute(const char *statement, bool read_only)
{
	int result = SPI_execute(statement, read_only, 0);

	if (result < 0)
		elog(ERROR, "SPI_execute failed: %s", SPI_result_code_string(result));
	return SPI_processed;
}

/*
 * A server such as PostgREST lets the web call any function that its role may,
 * and relies on that role's never running other SQL.  Such a role owns nothing.
 */
static SavedRole
connect_as(Oid role)
{
	SPI_connect();
	if (execute("SELECT FROM pg_class WHERE pg_has_role(relowner, 'USAGE') LIMIT 1",
				true) == 0)
		ereport(ERROR,
				errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("must be owner of a table to have idgen run a statement"));
	return become_role(role);
}

SQL_FUNCTION(idgen_run_as);
Datum
idgen_run_as(PG_FUNCTION_ARGS)
{
	SavedRole saved = connect_as(PG_GETARG_OID(0));
	uint64 rows = execute(TextDatumGetCString(PG_GETARG_DATUM(1)), false);

	restore_role(saved);
	SPI_finish();
	PG_RETURN_INT64((int64) rows);
}

/* The query gets the latest snapshot, whatever the isolation level. */
SQL_FUNCTION(idgen_query_as);
Datum
idgen_query_as(PG_FUNCTION_ARGS)
{
	SavedRole saved = connect_as(PG_GETARG_OID(0));
	char *value = NULL;
	Datum result = (Datum) 0;

	PushActiveSnapshot(GetLatestSnapshot());
	if (execute(TextDatumGetCString(PG_GETARG_DATUM(1)), true) > 0 &&
		SPI_tuptable != NULL)
		value = SPI_getvalue(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1);
	if (value != NULL)
		result = SPI_datumTransfer(CStringGetTextDatum(value), false, -1);
	fcinfo->isnull = value == NULL;
	PopActiveSnapshot();
	restore_role(saved);
	SPI_finish();
	return result;
}

/* LOCK TABLE refuses a sequence, and with a view it locks every table below. */
SQL_FUNCTION(idgen_lock_alone);
Datum
idgen_lock_alone(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);

	require_owner(relid);
	LockRelationOid(relid, AccessExclusiveLock);
	PG_RETURN_VOID();
}
