/*
 * ledger.c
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

#include "miscadmin.h"
#include "storage/lwlock.h"

#include "ledger.h"
#include "shared_area.h"

/* Enough for this many databases to generate within the same second. */
#define LEDGER_ENTRIES 1024

typedef struct LedgerEntry
{
	Oid database;
	Oid sequence;
	int64 written_ms;
} LedgerEntry;

typedef struct Ledger
{
	/* Changed under the lock.  Read without it for every ID. */
	pg_atomic_uint32 generation;
	char own_cache_line[PG_CACHE_LINE_SIZE];

	LWLock lock; /* guards what follows */
	int used;
	LedgerEntry entries[LEDGER_ENTRIES];
} Ledger;

static void
initialize_ledger(void *area)
{
	Ledger *ledger = area;

	pg_atomic_init_u32(&ledger->generation, 0);
	LWLockInitialize(&ledger->lock, LWLockNewTrancheId());
	ledger->used = 0;
}

static Ledger *
shared_ledger(void)
{
	Ledger *ledger = shared_area_attach(AREA_LEDGER, sizeof(Ledger),
										initialize_ledger);

	LWLockRegisterTranche(ledger->lock.tranche, "IdgenLedger");
	return ledger;
}

static bool
is_entry_of(const LedgerEntry *entry, Oid sequence)
{
	return entry->database == MyDatabaseId && entry->sequence == sequence;
}

/*
 * The index of a sequence's entry, else of an expired one, else of the first
 * unused one, which is LEDGER_ENTRIES if the ledger is full.
 */
static int
find_place(const Ledger *ledger, Oid sequence, int64 now_ms)
{
	int place = ledger->used;

	for (int i = 0; i < ledger->used; i++)
	{
		if (is_entry_of(&ledger->entries[i], sequence))
			return i;
		if (place == LEDGER_ENTRIES && ledger->entries[i].written_ms <= now_ms)
			place = i;
	}
	return place;
}

/* A number that changes when backends must drop what they have cached. */
pg_atomic_uint32 *
ledger_generation(void)
{
	return &shared_ledger()->generation;
}

LedgerReading
ledger_read(Oid sequence, int64 now_ms)
{
	Ledger *ledger = shared_ledger();
	LedgerReading reading = {.written_ms = NOT_WRITTEN};
	int place;

	LWLockAcquire(&ledger->lock, LW_SHARED);
	place = find_place(ledger, sequence, now_ms);
	if (place < ledger->used && is_entry_of(&ledger->entries[place], sequence))
		reading.written_ms = ledger->entries[place].written_ms;
	reading.has_room = place < LEDGER_ENTRIES;
	reading.generation = pg_atomic_read_u32(&ledger->generation);
	LWLockRelease(&ledger->lock);

	return reading;
}

/* Does nothing if the ledger is full, or was cleared since "generation". */
void
ledger_record(Oid sequence, int64 written_ms, int64 now_ms, uint32 generation)
{
	Ledger *ledger = shared_ledger();
	int place;

	LWLockAcquire(&ledger->lock, LW_EXCLUSIVE);
	place = find_place(ledger, sequence, now_ms);
	if (place < LEDGER_ENTRIES &&
		generation == pg_atomic_read_u32(&ledger->generation))
	{
		ledger->entries[place] = (LedgerEntry){MyDatabaseId, sequence, written_ms};
		ledger->used = Max(ledger->used, place + 1);
	}
	LWLockRelease(&ledger->lock);
}

/* Makes every reservation an inherited one, at each backend's next call. */
void
ledger_forget_all(void)
{
	Ledger *ledger = shared_ledger();

	LWLockAcquire(&ledger->lock, LW_EXCLUSIVE);
	ledger->used = 0;
	pg_atomic_fetch_add_u32(&ledger->generation, 1);
	LWLockRelease(&ledger->lock);
}
