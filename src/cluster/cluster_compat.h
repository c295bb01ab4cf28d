/*
 * cluster_compat.h
 *		What differs between PostgreSQL 14 and 18 in reaching a coordinator.
 */
#ifndef IDGEN_CLUSTER_COMPAT_H
#define IDGEN_CLUSTER_COMPAT_H

#if PG_VERSION_NUM >= 160000 && defined(ENABLE_GSS)
#define HAVE_GSS_DELEGATION 1
#endif

#if PG_VERSION_NUM >= 170000
#define HAVE_TRANSACTION_TIMEOUT 1
#define create_wait_event_set(events)                                          \
	CreateWaitEventSet(CurrentResourceOwner, events)
#else
#define create_wait_event_set(events)                                          \
	CreateWaitEventSet(CurrentMemoryContext, events)
#endif

#if PG_VERSION_NUM >= 180000
#define HAVE_SCRAM_PASSTHROUGH 1
#endif

#endif /* IDGEN_CLUSTER_COMPAT_H */
