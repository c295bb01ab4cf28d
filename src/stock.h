/*
 * stock.h
 *		The ranges of IDs that this server holds.
 */
#ifndef IDGEN_STOCK_H
#define IDGEN_STOCK_H

#include "datatype/timestamp.h"
#include "nodes/pg_list.h"
#include "storage/spin.h"

#include "coordinator.h"

/* Compared as bytes, so the name is padded with zeroes. */
typedef struct StockKey
{
	Oid database;
	Coordinator coordinator;
	NameData name;
} StockKey;

/* The "left" IDs that end with last_id. */
typedef struct IdRange
{
	int64 last_id;
	int64 left;
} IdRange;

/* One grant, and what the node needs to size the next. */
typedef struct Delivery
{
	int64 last_id;
	int64 size;
	int ranges; /* how many were asked for */
	TimestampTz asked_at;
} Delivery;

/* What this server holds of one sequencer. */
typedef struct Stock
{
	IdRange current;
	IdRange spare;
	int64 reorder_at; /* fetch the spare when this few are left; 0 once told */
	Delivery latest;
} Stock;

typedef struct StockSlot
{
	slock_t mutex; /* guards tenant and stock */
	uint64 tenant; /* changes when the slot goes to another key */
	Stock stock;
	StockKey key; /* guarded by the table's lock */
} StockSlot;

/* A backend's way back to a slot.  "slot" is NULL if there is none. */
typedef struct StockRef
{
	StockSlot *slot;
	uint64 tenant;
} StockRef;

typedef enum StockAnswer
{
	STOCK_TAKEN,
	STOCK_LOW, /* said to one caller per range, who should fetch the spare */
	STOCK_OUT
} StockAnswer;

extern StockRef stock_find(const StockKey *key);
extern bool stock_read(const StockKey *key, Stock *stock);
extern void stock_deliver(const StockKey *key, const Delivery *delivery);
extern List *stock_list(const Coordinator *coordinator);

/* Sets *id only if the answer is STOCK_TAKEN. */
static inline StockAnswer
stock_take(StockRef ref, int64 *id)
{
	StockAnswer answer = STOCK_OUT;
	Stock *stock;

	if (unlikely(ref.slot == NULL))
		return STOCK_OUT;
	stock = &ref.slot->stock;

	SpinLockAcquire(&ref.slot->mutex);
	if (likely(ref.slot->tenant == ref.tenant))
	{
		if (unlikely(stock->current.left == 0))
		{
			stock->current = stock->spare;
			stock->spare.left = 0;
			stock->reorder_at = stock->current.left / 2;
		}

		if (likely(stock->current.left > stock->reorder_at))
		{
			*id = stock->current.last_id - --stock->current.left;
			answer = STOCK_TAKEN;
		}
		else if (stock->current.left > 0)
		{
			stock->reorder_at = 0;
			answer = STOCK_LOW;
		}
	}
	SpinLockRelease(&ref.slot->mutex);
	return answer;
}

#endif /* IDGEN_STOCK_H */
