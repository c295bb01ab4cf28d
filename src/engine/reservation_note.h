/*
 * reservation_note.h
 *		What we keep in the reservation's sequence, out of reach of setval().
 */
#ifndef IDGEN_RESERVATION_NOTE_H
#define IDGEN_RESERVATION_NOTE_H

#include "datatype/timestamp.h"
#include "utils/relcache.h"

/* This is stored on disk.  A sequence without a note reads as zeros. */
typedef struct ReservationNote
{
	int64 until_ms;			/* the reservation that we wrote last */
	TimestampTz updated_at; /* when the extension was updated from 1.x */
} ReservationNote;

extern ReservationNote reservation_note_read(Relation sequence);
extern void reservation_note_write(Relation sequence, ReservationNote note);

#endif /* IDGEN_RESERVATION_NOTE_H */
