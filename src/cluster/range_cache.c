/*
 * range_cache.c
 *		The ranges of IDs that this server holds.
 *
 * They live in shared memory and nowhere else, so no restart, backup or standby
 * can bring one back.  Forgetting a range leaves a gap and is always safe; when
 * the table is full, we forget the sequencer that was fetched longest ago.
 *
 * The table's lock comes before a slot's spinlock.  Taking an ID needs only the
 * spinlock.  Every field is read under a lock that its writers hold, and both
 * kinds of lock are memory barriers, so no processor can show a stale value.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "storage/lwlock.h"

#include "cluster/range_cache.h"
#include "runtime/shmem.h"

#define RANGE_SLOTS 1024

typedef struct RangeCache
{
	/*
	 * Guards "used" and the slots' keys.  Whoever changes a slot_generation or
	 * a "latest" holds it as well as the spinlock, so either is enough to read.
	 */
	LWLock lock;
	int used;
	RangeSlot slots[RANGE_SLOTS];
} RangeCache;

static void
initialize_table(void *area)
{
	RangeCache *table = area;

	memset(table, 0, sizeof(RangeCache));
	LWLockInitialize(&table->lock, LWLockNewTrancheId());
	for (int i = 0; i < RANGE_SLOTS; i++)
		SpinLockInit(&table->slots[i].mutex);
}

static RangeCache *
lock_table(LWLockMode mode)
{
	RangeCache *table = shmem_attach(AREA_SEQUENCER, sizeof(RangeCache),
									 initialize_table);

	LWLockRegisterTranche(table->lock.tranche, "IdgenRanges");
	LWLockAcquire(&table->lock, mode);
	return table;
}

static RangeSlot *
find_slot(RangeCache *table, const SequencerKey *key)
{
	for (int i = 0; i < table->used; i++)
		if (memcmp(&table->slots[i].key, key, sizeof(SequencerKey)) == 0)
			return &table->slots[i];
	return NULL;
}

static RangeSlot *
add_slot(RangeCache *table, const SequencerKey *key)
{
	RangeSlot *slot = &table->slots[0];

	if (table->used < RANGE_SLOTS)
		slot = &table->slots[table->used++];
	else
		for (int i = 1; i < RANGE_SLOTS; i++)
			if (table->slots[i].ranges.latest.asked_at <
				slot->ranges.latest.asked_at)
				slot = &table->slots[i];

	SpinLockAcquire(&slot->mutex);
	slot->slot_generation++;
	slot->ranges = (HeldRanges){0};
	SpinLockRelease(&slot->mutex);
	slot->key = *key;
	return slot;
}

static HeldRanges
copy_ranges(RangeSlot *slot)
{
	HeldRanges ranges;

	SpinLockAcquire(&slot->mutex);
	ranges = slot->ranges;
	SpinLockRelease(&slot->mutex);
	return ranges;
}

/* If there is a slot and "copy" is not NULL, also copies its ranges. */
RangeSlotRef
range_cache_find(const SequencerKey *key, HeldRanges *copy)
{
	RangeCache *table = lock_table(LW_SHARED);
	RangeSlotRef ref = {.slot = find_slot(table, key)};

	if (ref.slot != NULL)
		ref.slot_generation = ref.slot->slot_generation;
	if (ref.slot != NULL && copy != NULL)
		*copy = copy_ranges(ref.slot);
	LWLockRelease(&table->lock);
	return ref;
}

/* Makes a grant the prefetched range.  It must lie above all earlier ones. */
void
range_cache_add(const SequencerKey *key, const RangeGrant *grant)
{
	RangeCache *table = lock_table(LW_EXCLUSIVE);
	RangeSlot *slot = find_slot(table, key);

	if (slot == NULL)
		slot = add_slot(table, key);

	SpinLockAcquire(&slot->mutex);
	slot->ranges.prefetched = (IdRange){grant->last_id, grant->size};
	slot->ranges.latest = *grant;
	SpinLockRelease(&slot->mutex);
	LWLockRelease(&table->lock);
}

/* Gives up the IDs held, but not the memory of how far the grants had got. */
void
range_cache_discard(const SequencerKey *key)
{
	RangeCache *table = lock_table(LW_SHARED);
	RangeSlot *slot = find_slot(table, key);

	if (slot != NULL)
	{
		SpinLockAcquire(&slot->mutex);
		slot->ranges.current.left = 0;
		slot->ranges.prefetched.left = 0;
		SpinLockRelease(&slot->mutex);
	}
	LWLockRelease(&table->lock);
}

/* Copies of this database's slots: those of one coordinator, or with NULL all. */
List *
range_cache_list(const Coordinator *coordinator)
{
	RangeCache *table = lock_table(LW_SHARED);
	List *copies = NIL;

	for (int i = 0; i < table->used; i++)
	{
		RangeSlot *slot = &table->slots[i];
		RangeSlot *copy;

		if (slot->key.database != MyDatabaseId ||
			(coordinator != NULL && memcmp(&slot->key.coordinator, coordinator,
										   sizeof(Coordinator)) != 0))
			continue;
		copy = palloc(sizeof(RangeSlot));
		*copy = (RangeSlot){.key = slot->key, .ranges = copy_ranges(slot)};
		copies = lappend(copies, copy);
	}
	LWLockRelease(&table->lock);
	return copies;
}
