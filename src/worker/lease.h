/*
 * lease.h
 *		Leasing a worker ID from the coordinator.
 */
#ifndef IDGEN_LEASE_H
#define IDGEN_LEASE_H

#include "worker/lease_cache.h"

extern int64 lease_cover(int largest, int64 id_ms, LeaseRef *ref);
extern bool lease_peek(LeaseState *state);

#endif /* IDGEN_LEASE_H */
