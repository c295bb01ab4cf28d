/*
 * idgen.c
 *		Loading the library, whether preloaded or on first use.
 */
#include "postgres.h"

#include "compat.h"

#include "access/parallel.h"
#include "miscadmin.h"
#include "storage/ipc.h"

#include "layout_check/layout_check.h"
#include "planner/hook.h"
#include "runtime/guc.h"
#include "runtime/shmem.h"
#include "util/planning.h"

IDGEN_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

static shmem_startup_hook_type next_startup_hook;

static void
install_hooks(void)
{
	static bool installed = false;

	if (installed)
		return;
	planning_install_hook();
	time_index_install_hooks();
	layout_check_install_hooks();
	installed = true;
}

/* The server calls this again after each crash. */
static void
start_up(void)
{
	if (next_startup_hook != NULL)
		next_startup_hook();
	shmem_reserve();
	install_hooks();
}

void
_PG_init(void)
{
	guc_define();
	time_index_define_settings();
	layout_check_define_settings();

	/* A parallel worker has yet to take over its leader's placeholders. */
	if (!IsParallelWorker())
		MarkGUCPrefixReserved("idgen");

	/*
	 * Citus refuses to load after some hooks, and overwrites others.  So if we
	 * are preloaded, ours wait until all the other libraries have been.
	 */
	if (process_shared_preload_libraries_in_progress)
	{
		next_startup_hook = shmem_startup_hook;
		shmem_startup_hook = start_up;
	}
	else
		install_hooks();
}
