/*
 * range_fetch.h
 *		Fetching a sequencer's next range from the coordinator.
 */
#ifndef IDGEN_RANGE_FETCH_H
#define IDGEN_RANGE_FETCH_H

#include "cluster/range_cache.h"

extern void range_fetch(const SequencerKey *key);
extern void range_prefetch(const SequencerKey *key);

#endif /* IDGEN_RANGE_FETCH_H */
