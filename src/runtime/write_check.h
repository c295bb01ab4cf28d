/*
 * write_check.h
 *		Whether this connection may issue IDs at all.
 */
#ifndef IDGEN_WRITE_CHECK_H
#define IDGEN_WRITE_CHECK_H

#include "access/xact.h"
#include "access/xlog.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "runtime/guc.h"

/* A generator can have two names, and an error gives the one that was called. */
static pg_attribute_always_inline void
check_can_write(FunctionCallInfo fcinfo)
{
	if (unlikely(XactReadOnly))
		ereport(ERROR,
				errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
				errmsg(RecoveryInProgress() ? "cannot execute %s() on a standby"
											: "cannot execute %s() in a read-only transaction",
					   get_func_name(fcinfo->flinfo->fn_oid)),
				errdetail("Like nextval(), it writes to the database."),
				errhint("Call it in a read-write transaction on the primary."));
	if (unlikely(IsInParallelMode()))
		PreventCommandIfParallelMode(
			psprintf("%s()", get_func_name(fcinfo->flinfo->fn_oid)));
}

/*
 * Every function that issues IDs begins with this.  It runs on each call, or
 * the outcome would depend on whether a renewal happens to be due.
 */
static pg_attribute_always_inline void
check_can_generate(FunctionCallInfo fcinfo)
{
	check_can_write(fcinfo);
	if (unlikely(rejected_settings != 0))
		guc_report_rejected();
}

#endif /* IDGEN_WRITE_CHECK_H */
