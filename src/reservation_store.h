/*
 * reservation_store.h
 *		The sequence that holds a database's reservation.
 */
#ifndef IDGEN_RESERVATION_STORE_H
#define IDGEN_RESERVATION_STORE_H

#include "utils/relcache.h"

extern Relation store_lock(bool wait);
extern void store_unlock(Relation sequence);
extern int64 store_read(Relation sequence);
extern void store_write(Relation sequence, int64 until_ms);
extern int64 store_peek(void);

#endif /* IDGEN_RESERVATION_STORE_H */
