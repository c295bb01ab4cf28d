/*
 * compat.h
 *		Everything that differs between PostgreSQL 14 and 19.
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
#include "nodes/parsenodes.h"
#include "utils/datetime.h"
#include "utils/guc.h"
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

/* From 19 a tranche is named once, for all backends. */
#if PG_VERSION_NUM >= 190000
#include "storage/lwlock.h"
#define LWLockNewTrancheId() LWLockNewTrancheId("Idgen")
#define LWLockRegisterTranche(tranche, name) ((void) 0)

static inline void
call_initializer(void *address, void *initialize)
{
	((void (*)(void *)) initialize)(address);
}
#define GetNamedDSMSegment(name, size, initialize, found)                      \
	GetNamedDSMSegment(name, size, call_initializer, found, initialize)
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
#define guc_strdup(elevel, text) strdup(text)
#define guc_free(pointer) free(pointer)

/* Every member of a role may SET ROLE to it. */
#define member_can_set_role(member, role) is_member_of_role(member, role)
#endif

#if PG_VERSION_NUM < 150000
#define MarkGUCPrefixReserved(prefix) EmitWarningsOnPlaceholders(prefix)
#define pg_cryptohash_error(context) "failure"
#endif

/* Older minor releases lack this.  guc.c notices what they discard. */
#ifndef GUC_ALLOW_IN_PARALLEL
#define GUC_ALLOW_IN_PARALLEL 0
#endif

#if PG_VERSION_NUM >= 160000 && defined(ENABLE_GSS)
#define HAVE_GSS_DELEGATION 1
#endif

#if PG_VERSION_NUM >= 170000
#define HAVE_TRANSACTION_TIMEOUT 1
#endif

#if PG_VERSION_NUM >= 180000
#define HAVE_SCRAM_PASSTHROUGH 1
#endif

/* The timeline of a server that is not in recovery. */
#if PG_VERSION_NUM >= 150000
#define primary_timeline() GetWALInsertionTimeLine()
#else
#define primary_timeline() ThisTimeLineID
#endif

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

/* The parameters of a planner_hook, and the same for passing them on. */
#if PG_VERSION_NUM >= 190000
#define PLANNER_HOOK_PARAMETERS                                                \
	Query *parse, const char *source, int options, ParamListInfo params,       \
		ExplainState *explain
#define PLANNER_HOOK_ARGUMENTS parse, source, options, params, explain
#else
#define PLANNER_HOOK_PARAMETERS                                                \
	Query *parse, const char *source, int options, ParamListInfo params
#define PLANNER_HOOK_ARGUMENTS parse, source, options, params
#endif

/* What the columns of a join stand for, or from 18 those of GROUP BY; else NIL. */
static inline List *
rte_column_aliases(const RangeTblEntry *rte)
{
#if PG_VERSION_NUM >= 180000
	if (rte->rtekind == RTE_GROUP)
		return rte->groupexprs;
#endif
	return rte->joinaliasvars;
}

/* A RestrictInfo for a clause that stands in the query where the model does. */
#if PG_VERSION_NUM >= 160000
#define restrictinfo_like(root, clause, model)                                 \
	make_restrictinfo(root, clause, (model)->is_pushed_down,                   \
					  (model)->has_clone, (model)->is_clone, false,            \
					  (model)->security_level, (model)->required_relids,       \
					  (model)->incompatible_relids, (model)->outer_relids)
#else
#define restrictinfo_like(root, clause, model)                                 \
	make_restrictinfo(root, clause, (model)->is_pushed_down,                   \
					  (model)->outerjoin_delayed, false,                       \
					  (model)->security_level, (model)->required_relids,       \
					  (model)->outer_relids, (model)->nullable_relids)
#endif

#if PG_VERSION_NUM >= 180000
#define pathkey_descends(key) ((key)->pk_cmptype == COMPARE_GT)
#else
#define pathkey_descends(key) ((key)->pk_strategy == BTGreaterStrategyNumber)
#endif

/* The hook that is called with each new RelOptInfo, "rel". */
#if PG_VERSION_NUM >= 190000
#define NEW_REL_PARAMETERS                                                     \
	PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte
#define NEW_REL_ARGUMENTS root, rel, rte
#else
#define build_simple_rel_hook get_relation_info_hook
#define build_simple_rel_hook_type get_relation_info_hook_type
#define NEW_REL_PARAMETERS                                                     \
	PlannerInfo *root, Oid table, bool inh, RelOptInfo *rel
#define NEW_REL_ARGUMENTS root, table, inh, rel
#endif

/* Casts to timestamptz that give an infinity where they would overflow. */
#if PG_VERSION_NUM >= 190000
#define saturating_cast(from, value)                                           \
	from##2timestamptz_safe(value, (Node *) &(ErrorSaveContext){               \
									   .type = T_ErrorSaveContext})
#else
#define saturating_cast(from, value)                                           \
	from##2timestamptz_opt_overflow(value, &(int){0})
#endif

/* What the online conversion calls. */
#if PG_VERSION_NUM < 160000
#define RelationAssumeNewRelfilelocator RelationAssumeNewRelfilenode
#define RelationSetNewRelfilenumber RelationSetNewRelfilenode
#define rd_newRelfilelocatorSubid rd_newRelfilenodeSubid
#endif

#if PG_VERSION_NUM >= 170000
#define reindex_table(relid, params) reindex_relation(NULL, relid, 0, params)
#else
#define reindex_table(relid, params) reindex_relation(relid, 0, params)
#endif

/* Neither checks the user's rights. */
#if PG_VERSION_NUM >= 190000
#define define_index(relid, stmt)                                              \
	DefineIndex(NULL, relid, stmt, 0, 0, 0, -1, false, false, false, false, true)
#define insert_index_tuples(target, slot, estate)                              \
	ExecInsertIndexTuples(target, estate, 0, slot, NIL, NULL)
#elif PG_VERSION_NUM >= 160000
#define define_index(relid, stmt)                                              \
	DefineIndex(relid, stmt, 0, 0, 0, -1, false, false, false, false, true)
#define insert_index_tuples(target, slot, estate)                              \
	ExecInsertIndexTuples(target, slot, estate, false, false, NULL, NIL, false)
#else
#define define_index(relid, stmt)                                              \
	DefineIndex(relid, stmt, 0, 0, 0, false, false, false, false, true)
#define insert_index_tuples(target, slot, estate)                              \
	ExecInsertIndexTuples(target, slot, estate, false, false, NULL, NIL)
#endif

#endif /* IDGEN_COMPAT_H */
