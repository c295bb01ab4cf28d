/*
 * compat.h
 *		Everything that differs between PostgreSQL 14 and 19.
 *
 * It is in the order of the majors that changed something.  Where it can, the
 * source uses the newest name, and this gives it to older servers.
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

/* Older minor releases lack this.  guc.c notices what they discard. */
#ifndef GUC_ALLOW_IN_PARALLEL
#define GUC_ALLOW_IN_PARALLEL 0
#endif

#if PG_VERSION_NUM >= 150000
#define primary_timeline() GetWALInsertionTimeLine()
#else
#define primary_timeline() ThisTimeLineID
#define MarkGUCPrefixReserved(prefix) EmitWarningsOnPlaceholders(prefix)
#define pg_cryptohash_error(context) "failure"
#define pg_rotate_left32(word, bits) pg_rotate_right32(word, 32 - (bits))
#endif

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"

#ifdef ENABLE_GSS
#define HAVE_GSS_DELEGATION 1
#endif

/* For callers that only ask whether it succeeds. */
#define DecodeDateTime(...)                                                    \
	DecodeDateTime(__VA_ARGS__, &(DateTimeErrorExtra){0})

/* A RestrictInfo for a clause that stands in the query where the model does. */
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

/* Input errors are never soft: fcinfo->context is NULL, and these throw. */
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#define ereturn(context, result, ...) ereport(ERROR, __VA_ARGS__)

/* Every member of a role may SET ROLE to it. */
#define member_can_set_role(member, role) is_member_of_role(member, role)

#define guc_malloc(elevel, size) malloc(size)
#define guc_strdup(elevel, text) strdup(text)
#define guc_free(pointer) free(pointer)
#define RelationAssumeNewRelfilelocator RelationAssumeNewRelfilenode
#define RelationSetNewRelfilenumber RelationSetNewRelfilenode
#define rd_firstRelfilelocatorSubid rd_firstRelfilenodeSubid
#define rd_newRelfilelocatorSubid rd_newRelfilenodeSubid
#endif

#if PG_VERSION_NUM >= 170000
#include "storage/dsm_registry.h"
#define HAVE_DSM_REGISTRY 1
#define HAVE_TRANSACTION_TIMEOUT 1
#define named_wait_event(name) WaitEventExtensionNew(name)
#define reindex_table(relid, params) reindex_relation(NULL, relid, 0, params)
#else
#define named_wait_event(name) PG_WAIT_EXTENSION
#define reindex_table(relid, params) reindex_relation(relid, 0, params)
#endif

#if PG_VERSION_NUM >= 180000
#define HAVE_SCRAM_PASSTHROUGH 1
#define IDGEN_MODULE_MAGIC                                                     \
	PG_MODULE_MAGIC_EXT(.name = "idgen", .version = IDGEN_VERSION)
#define pathkey_descends(key) ((key)->pk_cmptype == COMPARE_GT)

/* What the columns of a join or of GROUP BY stand for; else NIL. */
#define rte_column_aliases(rte)                                                \
	((rte)->rtekind == RTE_GROUP ? (rte)->groupexprs : (rte)->joinaliasvars)
#else
#define IDGEN_MODULE_MAGIC PG_MODULE_MAGIC
#define pathkey_descends(key) ((key)->pk_strategy == BTGreaterStrategyNumber)
#define rte_column_aliases(rte) ((rte)->joinaliasvars)
#endif

#if PG_VERSION_NUM >= 190000
#include "storage/lwlock.h"

/* A tranche is named once, for all backends. */
#define LWLockNewTrancheId() LWLockNewTrancheId("Idgen")
#define LWLockRegisterTranche(tranche, name) ((void) 0)

static inline void
call_initializer(void *address, void *initialize)
{
	((void (*)(void *)) initialize)(address);
}
#define GetNamedDSMSegment(name, size, initialize, found)                      \
	GetNamedDSMSegment(name, size, call_initializer, found, initialize)

/* The parameters of two of the planner's hooks, and the same for passing them on. */
#define PLANNER_HOOK_PARAMETERS                                                \
	Query *parse, const char *source, int options, ParamListInfo params,       \
		ExplainState *explain
#define PLANNER_HOOK_ARGUMENTS parse, source, options, params, explain
#define NEW_REL_PARAMETERS                                                     \
	PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte
#define NEW_REL_ARGUMENTS root, rel, rte

/* Casts to timestamptz that give an infinity where they would overflow. */
#define saturating_cast(from, value)                                           \
	from##2timestamptz_safe(value, (Node *) &(ErrorSaveContext){               \
									   .type = T_ErrorSaveContext})
#else
#define PLANNER_HOOK_PARAMETERS                                                \
	Query *parse, const char *source, int options, ParamListInfo params
#define PLANNER_HOOK_ARGUMENTS parse, source, options, params
#define NEW_REL_PARAMETERS                                                     \
	PlannerInfo *root, Oid table, bool inh, RelOptInfo *rel
#define NEW_REL_ARGUMENTS root, table, inh, rel
#define build_simple_rel_hook get_relation_info_hook
#define build_simple_rel_hook_type get_relation_info_hook_type
#define saturating_cast(from, value)                                           \
	from##2timestamptz_opt_overflow(value, &(int){0})
#endif

/* These changed twice.  Neither checks the user's rights. */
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
