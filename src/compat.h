/*
 * compat.h
 *		Everything that differs between PostgreSQL 14 and 18.
 *
 * Include it right after postgres.h.  No other file tests PG_VERSION_NUM.
 */
#ifndef IDGEN_COMPAT_H
#define IDGEN_COMPAT_H

#if PG_VERSION_NUM < 140000
#error "idgen needs PostgreSQL 14 or later"
#endif

/* We build with hidden symbols, which the server expects only from 16. */
#if PG_VERSION_NUM < 160000
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))
#endif

#include "fmgr.h"
#include "utils/datetime.h"
#include "utils/guc_tables.h"
#include "utils/wait_event.h"

/* Declares a function that the install script names. */
#define SQL_FUNCTION(name)                                                     \
	extern PGDLLEXPORT Datum name(PG_FUNCTION_ARGS);                           \
	PG_FUNCTION_INFO_V1(name)

#if PG_VERSION_NUM >= 180000
#define IDGEN_MODULE_MAGIC                                                     \
	PG_MODULE_MAGIC_EXT(.name = "idgen", .version = IDGEN_VERSION)
#else
#define IDGEN_MODULE_MAGIC PG_MODULE_MAGIC
#endif

#if PG_VERSION_NUM >= 170000
#include "storage/dsm_registry.h"
#define HAVE_DSM_REGISTRY 1
#define named_wait_event(name) WaitEventExtensionNew(name)
#else
#define named_wait_event(name) PG_WAIT_EXTENSION
#endif

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#else
/* Input errors are never soft: fcinfo->context is NULL, and these throw. */
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#define ereturn(context, result, ...) ereport(ERROR, __VA_ARGS__)
#define rd_firstRelfilelocatorSubid rd_firstRelfilenodeSubid
#define guc_malloc(elevel, size) malloc(size)
#endif

#if PG_VERSION_NUM < 150000
#define MarkGUCPrefixReserved(prefix) EmitWarningsOnPlaceholders(prefix)
#define pg_cryptohash_error(context) "failure"
#endif

/* Every setting and placeholder that this process knows. */
static inline struct config_generic **
all_settings(int *count)
{
#if PG_VERSION_NUM >= 160000
	return get_guc_variables(count);
#else
	*count = GetNumConfigOptions();
	return get_guc_variables();
#endif
}

/* DecodeDateTime, for callers that only ask whether it succeeds. */
static inline bool
decode_datetime(char **field, int *ftype, int nfields, struct pg_tm *tm,
				fsec_t *fsec, int *tz)
{
	int dtype;
#if PG_VERSION_NUM >= 160000
	DateTimeErrorExtra extra;

	return DecodeDateTime(field, ftype, nfields, &dtype, tm, fsec, tz, &extra) ==
		   0;
#else
	return DecodeDateTime(field, ftype, nfields, &dtype, tm, fsec, tz) == 0;
#endif
}

#endif /* IDGEN_COMPAT_H */
