/*
 * restock.h
 *		Fetching a sequencer's next range from the coordinator.
 */
#ifndef IDGEN_RESTOCK_H
#define IDGEN_RESTOCK_H

#include "stock.h"

extern void restock_now(const StockKey *key);
extern void restock_early(const StockKey *key);

#endif /* IDGEN_RESTOCK_H */
