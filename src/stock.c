/*
 * stock.c
 *		The ranges of IDs that this server holds.
 *
 * They live in shared memory and nowhere else, so no restart, backup or standby
 * can bring one back.  Forgetting a range leaves a gap and is always safe; when
 * the table is full, we forget the sequencer that was fetched longest ago.
 *
 * The table's lock comes before a slot's spinlock.  Taking an ID needs only the
 * spinlock.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lwlock.h"

#include "shared_area.h"
#include "stock.h"

#define STOCK_SLOTS 1024

typedef struct StockTable
{
	LWLock lock; /* guards "used" and the keys; held to change "latest" */
	int used;
	StockSlot slots[STOCK_SLOTS];
} StockTable;

static void
initialize_table(void *area)
{
	StockTable *table = area;

	memset(table, 0, sizeof(StockTable));
	LWLockInitialize(&table->lock, LWLockNewTrancheId());
	for (int i = 0; i < STOCK_SLOTS; i++)
		SpinLockInit(&table->slots[i].mutex);
}

static StockTable *
lock_table(LWLockMode mode)
{
	StockTable *table = shared_area_attach(AREA_SEQUENCER, sizeof(StockTable),
										   initialize_table);

	LWLockRegisterTranche(table->lock.tranche, "IdgenRanges");
	LWLockAcquire(&table->lock, mode);
	return table;
}

static StockSlot *
find_slot(StockTable *table, const StockKey *key)
{
	for (int i = 0; i < table->used; i++)
		if (memcmp(&table->slots[i].key, key, sizeof(StockKey)) == 0)
			return &table->slots[i];
	return NULL;
}

static StockSlot *
stalest_slot(StockTable *table)
{
	StockSlot *stalest = &table->slots[0];

	for (int i = 1; i < table->used; i++)
		if (table->slots[i].stock.latest.asked_at < stalest->stock.latest.asked_at)
			stalest = &table->slots[i];
	return stalest;
}

static StockSlot *
add_slot(StockTable *table, const StockKey *key)
{
	StockSlot *slot = table->used < STOCK_SLOTS ? &table->slots[table->used++]
												: stalest_slot(table);

	SpinLockAcquire(&slot->mutex);
	slot->tenant++;
	slot->stock = (Stock){0};
	SpinLockRelease(&slot->mutex);
	slot->key = *key;
	return slot;
}

static Stock
copy_stock(StockSlot *slot)
{
	Stock stock;

	SpinLockAcquire(&slot->mutex);
	stock = slot->stock;
	SpinLockRelease(&slot->mutex);
	return stock;
}

StockRef
stock_find(const StockKey *key)
{
	StockTable *table = lock_table(LW_SHARED);
	StockRef ref = {.slot = find_slot(table, key)};

	if (ref.slot != NULL)
		ref.tenant = ref.slot->tenant;
	LWLockRelease(&table->lock);
	return ref;
}

/* Returns false if we hold no record of that sequencer. */
bool
stock_read(const StockKey *key, Stock *stock)
{
	StockTable *table = lock_table(LW_SHARED);
	StockSlot *slot = find_slot(table, key);

	if (slot != NULL)
		*stock = copy_stock(slot);
	LWLockRelease(&table->lock);
	return slot != NULL;
}

/* Makes a grant the spare range.  It must lie above all earlier ones. */
void
stock_deliver(const StockKey *key, const Delivery *delivery)
{
	StockTable *table = lock_table(LW_EXCLUSIVE);
	StockSlot *slot = find_slot(table, key);

	if (slot == NULL)
		slot = add_slot(table, key);

	SpinLockAcquire(&slot->mutex);
	slot->stock.spare = (IdRange){delivery->last_id, delivery->size};
	slot->stock.latest = *delivery;
	SpinLockRelease(&slot->mutex);
	LWLockRelease(&table->lock);
}

/* Copies of the slots that this database has filled from that coordinator. */
List *
stock_list(const Coordinator *coordinator)
{
	StockTable *table = lock_table(LW_SHARED);
	List *copies = NIL;

	for (int i = 0; i < table->used; i++)
	{
		StockSlot *slot = &table->slots[i];
		StockSlot *copy;

		if (slot->key.database != MyDatabaseId ||
			memcmp(&slot->key.coordinator, coordinator, sizeof(Coordinator)) != 0)
			continue;
		copy = palloc(sizeof(StockSlot));
		*copy = (StockSlot){.key = slot->key, .stock = copy_stock(slot)};
		copies = lappend(copies, copy);
	}
	LWLockRelease(&table->lock);
	return copies;
}
