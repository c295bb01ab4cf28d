/*
 * reservation_note.c
 *		What we keep in the reservation's sequence, out of reach of setval().
 *
 * Migration tools, and logical replication from PostgreSQL 19, overwrite every
 * sequence with another server's value.  Nothing tells us, so a restart soon
 * afterwards would find a reservation that is too low.  We need a second copy
 * that ignores rollback, reaches standbys, and is not copied like that, and
 * PostgreSQL has no such object.
 *
 * So we give the sequence a second page, in generic WAL.  The server's own
 * functions use only the first, and to a scan ours is a page without rows.
 * ALTER SEQUENCE, dumps and pg_upgrade keep the value and drop the note.
 */
#include "postgres.h"

#include "access/generic_xlog.h"
#include "storage/bufmgr.h"

#include "engine/reservation_note.h"

#define NOTE_BLOCK 1

ReservationNote
reservation_note_read(Relation sequence)
{
	ReservationNote note = {0};
	Buffer buffer;

	if (RelationGetNumberOfBlocks(sequence) <= NOTE_BLOCK)
		return note;

	buffer = ReadBuffer(sequence, NOTE_BLOCK);
	LockBuffer(buffer, BUFFER_LOCK_SHARE);

	/* A crash can leave the page added but not yet written. */
	if (!PageIsNew(BufferGetPage(buffer)))
		memcpy(&note, PageGetSpecialPointer(BufferGetPage(buffer)), sizeof(note));
	UnlockReleaseBuffer(buffer);
	return note;
}

/* The caller holds the renewal lock, so nobody else can be adding the page. */
void
reservation_note_write(Relation sequence, ReservationNote note)
{
	bool exists = RelationGetNumberOfBlocks(sequence) > NOTE_BLOCK;
	Buffer buffer = ReadBuffer(sequence, exists ? NOTE_BLOCK : P_NEW);
	GenericXLogState *record;
	Page page;

	LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
	record = GenericXLogStart(sequence);
	page = GenericXLogRegisterBuffer(record, buffer, GENERIC_XLOG_FULL_IMAGE);
	PageInit(page, BLCKSZ, sizeof(note));
	memcpy(PageGetSpecialPointer(page), &note, sizeof(note));
	GenericXLogFinish(record);
	UnlockReleaseBuffer(buffer);
}
