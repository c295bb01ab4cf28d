/*
 * lease.h
 *		The leases that this server holds.
 */
#ifndef IDGEN_LEASE_H
#define IDGEN_LEASE_H

#include "port/atomics.h"

/* A worker ID for a span of ID time, whose ends are whole seconds. */
typedef struct Lease
{
	int worker; /* 0, which is never leased, if there is no lease */
	int64 since_ms;
	int64 until_ms;
	int64 timeline; /* the coordinator's, when it granted this */
} Lease;

/* What this server knows of its lease from one coordinator. */
typedef struct LeaseState
{
	Lease lease;
	int64 span_ms;		/* how far ahead the last grant reached */
	int64 extend_at_ms; /* an ID of this time or later tries to extend it */
	uint64 request;		/* names a request that has had no answer, or 0 */
	uint32 resets;		/* the reservation cache's generation; see README */
	char failure[200];	/* why the last request failed, or empty */
} LeaseState;

/* A backend's copy of a state, and its way back to the original. */
typedef struct LeaseRef
{
	int slot;
	uint32 generation; /* the slot's; it rises when the worker must not be used */
	pg_atomic_uint32 *shared_generation;
	LeaseState state;
	int narrowest; /* the largest worker that fits the reader's layout and all that the lease has served */
} LeaseRef;

/* In place of a layout's largest worker, for a reader that makes no ID. */
#define LEASE_PEEK 0

/* lease.c */
extern int64 lease_cover(int largest, int64 id_ms, LeaseRef *ref);
extern bool lease_peek(LeaseState *state);

/* lease_cache.c */
extern bool lease_cache_read(const char *address, int largest, LeaseRef *ref);
extern bool lease_cache_write(LeaseRef *ref);
extern void lease_cache_note_failure(const char *address, const char *message);
extern void lease_cache_drop_all(void);

#endif /* IDGEN_LEASE_H */
