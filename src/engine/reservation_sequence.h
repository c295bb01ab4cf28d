/*
 * reservation_sequence.h
 *		The sequence that holds a database's reservation.
 */
#ifndef IDGEN_RESERVATION_SEQUENCE_H
#define IDGEN_RESERVATION_SEQUENCE_H

#include "utils/relcache.h"

extern Relation reservation_seq_lock(bool wait);
extern void reservation_seq_unlock(Relation sequence);
extern int64 reservation_seq_read(Relation sequence);
extern void reservation_seq_write_and_flush(Relation sequence, int64 until_ms);
extern bool reservation_seq_holds(Oid oid, int64 until_ms);
extern int64 reservation_seq_read_unlocked(void);

#endif /* IDGEN_RESERVATION_SEQUENCE_H */
