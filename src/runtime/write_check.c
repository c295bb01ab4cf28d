/*
 * write_check.c
 *		Whether this connection may issue IDs at all.
 */
#include "postgres.h"

#include "access/xlog.h"

#include "runtime/write_check.h"

void
report_read_only(const char *caller)
{
	bool standby = RecoveryInProgress();

	ereport(ERROR,
			errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
			standby ? errmsg("cannot execute %s on a standby", caller)
					: errmsg("cannot execute %s in a read-only transaction",
							 caller),
			errdetail("Like nextval(), it writes to the database."),
			errhint("Call it in a read-write transaction on the primary."));
}

void
refuse_to_generate(const char *caller)
{
	if (XactReadOnly)
		report_read_only(caller);
	PreventCommandIfParallelMode(caller);
	guc_report_rejected();
}
