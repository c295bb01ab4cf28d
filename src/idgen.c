/*
 * idgen.c
 *		Loading the library, whether preloaded or on first use.
 */
#include "postgres.h"

#include "compat.h"

#include "admin/guard_1_0.h"
#include "planner/hook.h"
#include "runtime/guc.h"
#include "runtime/shmem.h"

IDGEN_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	guc_define();
	shmem_preload();
	guard_1_0_install();
	planner_hook_install();
}
