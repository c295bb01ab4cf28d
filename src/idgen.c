/*
 * idgen.c
 *		Loading the library, whether preloaded or on first use.
 */
#include "postgres.h"

#include "compat.h"

#include "settings.h"
#include "shared_area.h"

IDGEN_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	settings_define();
	shared_area_preload();
}
