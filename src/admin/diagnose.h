/*
 * diagnose.h
 *		What idgen_check() needs to know of the clock and the settings.
 */
#ifndef IDGEN_DIAGNOSE_H
#define IDGEN_DIAGNOSE_H

#include "fmgr.h"

extern PGDLLEXPORT Datum idgen_settings_problem(PG_FUNCTION_ARGS);

#endif /* IDGEN_DIAGNOSE_H */
