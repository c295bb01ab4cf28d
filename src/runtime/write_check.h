/*
 * write_check.h
 *		Whether this connection may issue IDs at all.
 */
#ifndef IDGEN_WRITE_CHECK_H
#define IDGEN_WRITE_CHECK_H

#include "access/xact.h"
#include "miscadmin.h"

#include "runtime/guc.h"

extern void report_read_only(const char *caller);
extern void refuse_to_generate(const char *caller);

static inline bool
can_generate(void)
{
	return !XactReadOnly && !IsInParallelMode() && rejected_settings == 0;
}

/*
 * Every function that issues IDs begins with this.  It runs on each call, or
 * the outcome would depend on whether a renewal happens to be due.
 */
static inline void
check_can_generate(const char *caller)
{
	if (unlikely(!can_generate()))
		refuse_to_generate(caller);
}

#endif /* IDGEN_WRITE_CHECK_H */
