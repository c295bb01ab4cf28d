/*
 * guc_guard.h
 *		Refusing to generate after the server has rejected a setting.
 */
#ifndef IDGEN_GUC_GUARD_H
#define IDGEN_GUC_GUARD_H

#include "utils/timestamp.h"

/* The reload after which all settings were last found to be sound. */
extern TimestampTz guc_verified_at;

extern const char *guc_guard_problem(const char **detail);
extern void guc_guard_recheck(void);

/* Fails if a setting has fallen back from the value it was given. */
static inline void
guc_guard(void)
{
	if (unlikely(guc_verified_at != PgReloadTime))
		guc_guard_recheck();
}

#endif /* IDGEN_GUC_GUARD_H */
