/*
 * reservation_cache.c
 *		Which reservations this run of the server has written.
 *
 * If a database's sequence still holds the value recorded here, the counters
 * know of every ID beneath it, and the time up to it is free to use.  Any other
 * value is inherited (through a restart, promotion, restore or template), and
 * IDs may exist right up to it.
 *
 * Losing an entry is safe, since the value then counts as inherited.  But each
 * inheritance moves IDs up to the reservation, so only entries that the clock
 * has passed are evicted.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "storage/lwlock.h"

#include "engine/reservation.h"
#include "runtime/shmem.h"

/* Enough for this many databases to generate within the same second. */
#define CACHE_ENTRIES 1024

typedef struct CacheEntry
{
	Oid database;
	Oid sequence;
	int64 last_written_ms;
} CacheEntry;

typedef struct ReservationCache
{
	/* Changed under the lock.  Read without it for every ID. */
	pg_atomic_uint32 generation;
	char own_cache_line[PG_CACHE_LINE_SIZE];

	LWLock lock; /* guards what follows */
	int used;
	CacheEntry entries[CACHE_ENTRIES];
} ReservationCache;

StaticAssertDecl(sizeof(CacheEntry) == 16,
				 "backends of two releases share this struct");

static void
initialize_cache(void *area)
{
	ReservationCache *cache = area;

	pg_atomic_init_u32(&cache->generation, 0);
	LWLockInitialize(&cache->lock, LWLockNewTrancheId());
	cache->used = 0;
}

static ReservationCache *
shared_cache(void)
{
	ReservationCache *cache = shmem_attach(AREA_RESERVATION_CACHE,
										   sizeof(ReservationCache),
										   initialize_cache);

	LWLockRegisterTranche(cache->lock.tranche, "IdgenReservations");
	return cache;
}

static bool
is_entry_of(const CacheEntry *entry, Oid sequence)
{
	return entry->database == MyDatabaseId && entry->sequence == sequence;
}

/*
 * The index of a sequence's entry, else of an expired one, else of the first
 * unused one, which is CACHE_ENTRIES if the cache is full.
 */
static int
find_place(const ReservationCache *cache, Oid sequence, int64 now_ms)
{
	int place = cache->used;

	for (int i = 0; i < cache->used; i++)
	{
		if (is_entry_of(&cache->entries[i], sequence))
			return i;
		if (place == CACHE_ENTRIES && cache->entries[i].last_written_ms <= now_ms)
			place = i;
	}
	return place;
}

/* A number that changes when backends must drop what they have cached. */
pg_atomic_uint32 *
reservation_cache_generation(void)
{
	return &shared_cache()->generation;
}

/* For InvalidOid, gives the entry of this database that reaches furthest. */
CachedReservation
reservation_cache_read(Oid sequence, int64 now_ms)
{
	ReservationCache *cache = shared_cache();
	CachedReservation cached = {.last_written_ms = NOT_WRITTEN};

	LWLockAcquire(&cache->lock, LW_SHARED);
	for (int i = 0; i < cache->used; i++)
	{
		const CacheEntry *entry = &cache->entries[i];

		if (is_entry_of(entry, OidIsValid(sequence) ? sequence : entry->sequence) &&
			entry->last_written_ms > cached.last_written_ms)
		{
			cached.sequence = entry->sequence;
			cached.last_written_ms = entry->last_written_ms;
		}
	}
	cached.has_room = find_place(cache, sequence, now_ms) < CACHE_ENTRIES;
	cached.generation = pg_atomic_read_u32(&cache->generation);
	LWLockRelease(&cache->lock);

	return cached;
}

/* Does nothing if the cache is full, or was cleared since "generation". */
void
reservation_cache_record(Oid sequence, int64 last_written_ms, int64 now_ms,
						 uint32 generation)
{
	ReservationCache *cache = shared_cache();
	int place;

	LWLockAcquire(&cache->lock, LW_EXCLUSIVE);
	place = find_place(cache, sequence, now_ms);
	if (place < CACHE_ENTRIES &&
		generation == pg_atomic_read_u32(&cache->generation))
	{
		cache->entries[place] = (CacheEntry){MyDatabaseId, sequence,
											 last_written_ms};
		cache->used = Max(cache->used, place + 1);
	}
	LWLockRelease(&cache->lock);
}

/*
 * Makes every reservation an inherited one, and keeps all backends from
 * renewing until reservation_cache_end_reset().  In between, and only then,
 * counters may be lowered; see README.
 */
void
reservation_cache_begin_reset(void)
{
	ReservationCache *cache = shared_cache();

	LWLockAcquire(&cache->lock, LW_EXCLUSIVE);
	cache->used = 0;
	pg_atomic_fetch_add_u32(&cache->generation, 1);
}

void
reservation_cache_end_reset(void)
{
	LWLockRelease(&shared_cache()->lock);
}
