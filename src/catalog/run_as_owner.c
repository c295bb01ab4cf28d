/*
 * run_as_owner.c
 *		Running a statement on a table with the rights of the table's owner.
 *
 * Reading or writing a table runs functions that its owner chose, in indexes
 * and constraints.  A superuser's maintenance job must not lend them its
 * rights, so we switch roles the way ANALYZE and REFRESH MATERIALIZED VIEW do.
 * SET ROLE would not do, since such a function could simply reset it.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "catalog/pg_class.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/syscache.h"

#include "catalog/run_as_owner.h"

Oid
relation_owner(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
	Oid owner;

	if (!HeapTupleIsValid(tuple))
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", relid));
	owner = ((Form_pg_class) GETSTRUCT(tuple))->relowner;
	ReleaseSysCache(tuple);
	return owner;
}

/* A caller that does not have all of the owner's rights stays who it is. */
static Oid
role_to_run_as(Oid caller, Oid owner)
{
	if (has_privs_of_role(caller, owner) && member_can_set_role(caller, owner))
		return owner;
	return caller;
}

/*
 * SPI_execute() as the owner, with any further SECURITY_* flags.  After an
 * error, the abort restores the role and the settings.
 */
int
execute_as_owner(Oid relid, const char *statement, bool read_only,
				 int extra_context)
{
	Oid owner = relation_owner(relid);
	Oid caller;
	int security_context;
	int guc_level;
	int result;

	GetUserIdAndSecContext(&caller, &security_context);
	SetUserIdAndSecContext(role_to_run_as(caller, owner),
						   security_context | extra_context |
							   SECURITY_LOCAL_USERID_CHANGE |
							   SECURITY_RESTRICTED_OPERATION);
	guc_level = NewGUCNestLevel();

	result = SPI_execute(statement, read_only, 0);
	if (result < 0)
		elog(ERROR, "SPI_execute failed: %s", SPI_result_code_string(result));

	AtEOXact_GUC(false, guc_level);
	SetUserIdAndSecContext(caller, security_context);
	return result;
}

SQL_FUNCTION(idgen_run_as_owner);
Datum
idgen_run_as_owner(PG_FUNCTION_ARGS)
{
	const char *statement = text_to_cstring(PG_GETARG_TEXT_PP(1));
	uint64 rows;

	SPI_connect();
	execute_as_owner(PG_GETARG_OID(0), statement, false, 0);
	rows = SPI_processed;
	SPI_finish();
	PG_RETURN_INT64((int64) rows);
}
