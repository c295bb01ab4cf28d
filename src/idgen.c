/*
 * idgen.c
 *		Loading the library, whether preloaded or on first use.
 */
#include "postgres.h"

#include "compat.h"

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
	planner_hook_install();
}
