/*
 * range_cache.h
 *		The ranges of IDs that this server holds.
 */
#ifndef IDGEN_RANGE_CACHE_H
#define IDGEN_RANGE_CACHE_H

#include "datatype/timestamp.h"
#include "nodes/pg_list.h"
#include "storage/spin.h"

#include "cluster/coordinator.h"

/* Compared as bytes, so the name is padded with zeroes. */
typedef struct SequencerKey
{
	Oid database;
	Coordinator coordinator;
	NameData name;
} SequencerKey;

/* The unused IDs of a range: "left" consecutive ones, up to last_id. */
typedef struct IdRange
{
	int64 last_id;
	int64 left;
} IdRange;

/* One grant, and what the node needs to size the next. */
typedef struct RangeGrant
{
	int64 last_id;
	int64 size;
	int ranges; /* how many were asked for */
	TimestampTz asked_at;
} RangeGrant;

/* What this server holds of one sequencer. */
typedef struct HeldRanges
{
	IdRange current;
	IdRange prefetched;

	/*
	 * The next range is due when this few IDs are left in the current one.  It
	 * is set to 0 when a caller takes on that fetch, so that no other does.
	 */
	int64 prefetch_at;
	RangeGrant latest;
} HeldRanges;

typedef struct RangeSlot
{
	slock_t mutex;			/* guards slot_generation and ranges */
	uint64 slot_generation; /* changes when the slot goes to another key */
	HeldRanges ranges;
	SequencerKey key; /* guarded by the table's lock */
} RangeSlot;

/*
 * A backend's pointer to a slot, which saves it the search.  It is out of date
 * once the generations differ.  "slot" is NULL if the sequencer has none.
 */
typedef struct RangeSlotRef
{
	RangeSlot *slot;
	uint64 slot_generation;
} RangeSlotRef;

typedef enum RangeResult
{
	RANGE_OK,
	RANGE_PREFETCH_DUE, /* one caller for each range is told to fetch the next */
	RANGE_EMPTY
} RangeResult;

extern RangeSlotRef range_cache_find(const SequencerKey *key, HeldRanges *copy);
extern void range_cache_add(const SequencerKey *key, const RangeGrant *grant);
extern void range_cache_discard(const SequencerKey *key);
extern List *range_cache_list(const Coordinator *coordinator);

/* range_fetch.c */
extern void range_fetch(const SequencerKey *key, bool early);

/* Sets *id only if the answer is RANGE_OK. */
static inline RangeResult
range_cache_take(RangeSlotRef ref, int64 *id)
{
	RangeResult answer = RANGE_EMPTY;
	HeldRanges *ranges;

	if (unlikely(ref.slot == NULL))
		return RANGE_EMPTY;
	ranges = &ref.slot->ranges;

	SpinLockAcquire(&ref.slot->mutex);
	if (likely(ref.slot->slot_generation == ref.slot_generation))
	{
		if (unlikely(ranges->current.left == 0))
		{
			ranges->current = ranges->prefetched;
			ranges->prefetched.left = 0;
			ranges->prefetch_at = ranges->current.left / 2;
		}

		if (likely(ranges->current.left > ranges->prefetch_at))
		{
			*id = ranges->current.last_id - --ranges->current.left;
			answer = RANGE_OK;
		}
		else if (ranges->current.left > 0)
		{
			ranges->prefetch_at = 0;
			answer = RANGE_PREFETCH_DUE;
		}
	}
	SpinLockRelease(&ref.slot->mutex);
	return answer;
}

#endif /* IDGEN_RANGE_CACHE_H */
