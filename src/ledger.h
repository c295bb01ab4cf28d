/*
 * ledger.h
 *		Which reservations this run of the server has written.
 */
#ifndef IDGEN_LEDGER_H
#define IDGEN_LEDGER_H

#include "port/atomics.h"

#define NOT_WRITTEN (-1)

/* What the ledger says of one sequence. */
typedef struct LedgerReading
{
	int64 written_ms;  /* or NOT_WRITTEN */
	bool has_room;	   /* could it record a new value? */
	uint32 generation; /* for ledger_record() */
} LedgerReading;

extern pg_atomic_uint32 *ledger_generation(void);
extern LedgerReading ledger_read(Oid sequence, int64 now_ms);
extern void ledger_record(Oid sequence, int64 written_ms, int64 now_ms,
						  uint32 generation);
extern void ledger_forget_all(void);

#endif /* IDGEN_LEDGER_H */
