/*
 * lease_cache.c
 *		The leases that this server holds.
 *
 * They live in shared memory and nowhere else.  A restarted server, a clone, a
 * promoted standby and a rewound primary all start without one, so nothing has
 * to detect a copy.  Forgetting a lease is always safe.
 *
 * There is a slot for each coordinator, whichever databases use it.  One LWLock
 * guards them all.  Backends take it only when their view of a lease runs out.
 */
#include "postgres.h"

#include "compat.h"

#include "port/pg_bitutils.h"
#include "storage/lwlock.h"

#include "engine/counters.h"
#include "engine/reservation.h"
#include "runtime/shmem.h"
#include "worker/lease.h"

#define LEASE_SLOTS 64
#define MAX_ADDRESS_BYTES 2048

typedef struct LeaseSlot
{
	pg_atomic_uint32 generation; /* changed under the lock, read for every ID */
	LeaseState state;
	char address[MAX_ADDRESS_BYTES + 1];

	/* Of the narrowest layout served, or 0.  To 1.1's backends this is padding. */
	uint8 worker_bits;
} LeaseSlot;

typedef struct LeaseCache
{
	LWLock lock;
	int used;
	LeaseSlot slots[LEASE_SLOTS];
} LeaseCache;

static void
initialize_cache(void *area)
{
	LeaseCache *cache = area;

	LWLockInitialize(&cache->lock, LWLockNewTrancheId());
	cache->used = 0;
	for (int i = 0; i < LEASE_SLOTS; i++)
		pg_atomic_init_u32(&cache->slots[i].generation, 0);
}

static LeaseCache *
lock_cache(void)
{
	LeaseCache *cache = shmem_attach(AREA_LEASES, sizeof(LeaseCache),
									 initialize_cache);

	LWLockRegisterTranche(cache->lock.tranche, "IdgenLeases");
	LWLockAcquire(&cache->lock, LW_EXCLUSIVE);
	return cache;
}

/* This also forgets the open request, whose answer could be the old span. */
static void
drop_lease(LeaseSlot *slot, uint32 resets)
{
	pg_atomic_fetch_add_u32(&slot->generation, 1);
	slot->state = (LeaseState){.resets = resets};
	slot->worker_bits = 0;
}

static LeaseSlot *
find_slot(LeaseCache *cache, const char *address)
{
	for (int i = 0; i < cache->used; i++)
		if (strcmp(cache->slots[i].address, address) == 0)
			return &cache->slots[i];
	return NULL;
}

/* When the cache is full, the lease that ends first makes room. */
static LeaseSlot *
add_slot(LeaseCache *cache, const char *address, uint32 resets)
{
	LeaseSlot *slot = &cache->slots[0];

	if (cache->used < LEASE_SLOTS)
		slot = &cache->slots[cache->used++];
	else
		for (int i = 1; i < LEASE_SLOTS; i++)
			if (cache->slots[i].state.lease.until_ms < slot->state.lease.until_ms)
				slot = &cache->slots[i];

	drop_lease(slot, resets);
	strlcpy(slot->address, address, sizeof(slot->address));
	return slot;
}

/* Notes a layout if the lease's worker fits it; returns LeaseRef's "narrowest". */
static int
note_layout(LeaseSlot *slot, int largest)
{
	int worker = slot->state.lease.worker;
	int narrowest = (int) ((1U << (slot->worker_bits % 32)) - 1);

	if (worker == 0 || worker > largest)
		return largest;
	if (worker <= narrowest && narrowest <= largest)
		return narrowest;
	slot->worker_bits = pg_leftmost_one_pos32(largest) + 1;
	return largest;
}

/* Returns false if that coordinator has no slot, and the caller only peeks. */
bool
lease_cache_read(const char *address, int largest, LeaseRef *ref)
{
	pg_atomic_uint32 *reset_generation = reservation_cache_generation();
	LeaseCache *cache;
	LeaseSlot *slot;
	uint32 resets;

	if (strlen(address) > MAX_ADDRESS_BYTES)
		ereport(ERROR,
				errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the coordinator's address is too long"),
				errdetail("Its hosts, ports and database name may have %d bytes in all.",
						  MAX_ADDRESS_BYTES),
				errhint("List fewer hosts in the foreign server."));

	cache = lock_cache();
	resets = pg_atomic_read_u32(reset_generation);
	slot = find_slot(cache, address);
	if (slot == NULL && largest != LEASE_PEEK)
		slot = add_slot(cache, address, resets);
	if (slot != NULL)
	{
		if (slot->state.resets != resets)
			drop_lease(slot, resets);
		*ref = (LeaseRef){.slot = (int) (slot - cache->slots),
						  .generation = pg_atomic_read_u32(&slot->generation),
						  .shared_generation = &slot->generation,
						  .state = slot->state,
						  .narrowest = note_layout(slot, largest)};
	}
	LWLockRelease(&cache->lock);
	return slot != NULL;
}

/*
 * Stores ref->state, unless the lease was dropped since it was read.
 *
 * A new worker starts in a new tick, or a lower one would make IDs go back. The
 * generation rises first, so whoever takes a value after the ticks have ended
 * will notice, and not pair it with the old worker.
 */
bool
lease_cache_write(LeaseRef *ref)
{
	LeaseCache *cache = lock_cache();
	LeaseSlot *slot = &cache->slots[ref->slot];
	bool is_current = ref->generation == pg_atomic_read_u32(&slot->generation);

	if (is_current && ref->state.lease.worker != slot->state.lease.worker)
	{
		ref->generation = pg_atomic_add_fetch_u32(&slot->generation, 1);
		counters_end_ticks();
	}
	if (is_current)
		slot->state = ref->state;
	LWLockRelease(&cache->lock);
	return is_current;
}

/* For idgen_check() to report. */
void
lease_cache_note_failure(const char *address, const char *message)
{
	char *ascii = pstrdup(message);
	LeaseCache *cache;
	LeaseSlot *slot;

	/* A database of another encoding may read it. */
	for (char *byte = ascii; *byte != '\0'; byte++)
		if (IS_HIGHBIT_SET(*byte))
			*byte = '?';

	cache = lock_cache();
	slot = find_slot(cache, address);
	if (slot != NULL)
		strlcpy(slot->state.failure, ascii, sizeof(slot->state.failure));
	LWLockRelease(&cache->lock);
}

void
lease_cache_drop_all(void)
{
	LeaseCache *cache = lock_cache();

	for (int i = 0; i < cache->used; i++)
		drop_lease(&cache->slots[i], cache->slots[i].state.resets);
	LWLockRelease(&cache->lock);
}
