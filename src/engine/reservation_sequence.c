/*
 * reservation_sequence.c
 *		The sequence that holds a database's reservation.
 *
 * A sequence ignores rollback, is WAL-logged, reaches standbys, and travels
 * with pg_dump and pg_upgrade.  Callers need no rights on it.
 *
 * The value is in Unix nanoseconds, so that a tool which adds a margin to every
 * sequence moves it by next to nothing.  Releases before 2.0 wrote
 * milliseconds, which can be told by their size.
 *
 * Migration tools, and logical replication from PostgreSQL 19, overwrite every
 * sequence with another server's value.  Nothing tells us, so a restart soon
 * afterwards would find a reservation that is too low.  We need a second copy
 * that ignores rollback, reaches standbys, and is not copied like that, and
 * PostgreSQL has no such object.
 *
 * So we write a note on a second page, in generic WAL.  The server's own
 * functions use only the first, and to a scan ours is a page without rows.
 * ALTER SEQUENCE, dumps and pg_upgrade keep the value and drop the note.
 *
 * README, in this folder, explains the two locks and their order.
 */
#include "postgres.h"

#include "compat.h"

#include "access/generic_xlog.h"
#include "access/relation.h"
#include "access/tableam.h"
#include "access/xlog.h"
#include "catalog/pg_class.h"
#include "commands/sequence.h"
#include "common/int.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "engine/reservation.h"
#include "runtime/events.h"
#include "util/extension_lookup.h"
#include "util/turn_lock.h"

#define SEQUENCE_NAME "idgen_reservation"

#define NS_PER_MS INT64CONST(1000000)

/* In nanoseconds this is January 1970, and in milliseconds the year 33658. */
#define LEAST_NANOSECONDS INT64CONST(1000000000000000)

#define NOTE_BLOCK 1

/* This is stored on disk.  A sequence without a note reads as zeros. */
typedef struct ReservationNote
{
	int64 until_ms;			/* the reservation that we wrote last */
	TimestampTz updated_at; /* when the extension was updated from 1.x */
} ReservationNote;

static ReservationNote
read_note(Relation sequence)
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
static void
write_note(Relation sequence, ReservationNote note)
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

/* Returns NULL if the lock is taken and "wait" is false. */
static Relation
open_sequence(LOCKMODE mode, bool wait)
{
	for (;;)
	{
		Oid oid = extension_sequence(SEQUENCE_NAME);
		Relation sequence;

		if (wait)
			LockRelationOid(oid, mode);
		else if (!ConditionalLockRelationOid(oid, mode))
			return NULL;

		sequence = try_relation_open(oid, NoLock);
		if (sequence != NULL)
			return sequence;

		/* Dropped while we waited; there may be a new one. */
		UnlockRelationOid(oid, mode);
	}
}

static bool
was_altered_here(Relation sequence)
{
	return sequence->rd_firstRelfilelocatorSubid != InvalidSubTransactionId &&
		   sequence->rd_firstRelfilelocatorSubid != sequence->rd_createSubid;
}

/* Refuses a sequence whose value could be lost while its IDs live on. */
static void
check_durable(Relation sequence)
{
	if (RelationIsPermanent(sequence) && !was_altered_here(sequence))
		return;

	count_event(EVENT_RESERVATION_ERROR);
	if (!RelationIsPermanent(sequence))
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("sequence \"%s\" is unlogged", SEQUENCE_NAME),
				errdetail("A crash would empty it, and IDs could repeat."),
				errhint("Run ALTER SEQUENCE %s SET LOGGED.", SEQUENCE_NAME));
	ereport(ERROR,
			errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("sequence \"%s\" was altered in this transaction", SEQUENCE_NAME),
			errdetail("A rollback would discard the reservation, and IDs could repeat."),
			errhint("Commit the ALTER SEQUENCE before generating IDs."));
}

/* Nothing else uses this tag. */
static LOCKTAG
renewal_tag(Relation sequence)
{
	LOCKTAG tag;

	SET_LOCKTAG_PAGE(tag, MyDatabaseId, RelationGetRelid(sequence), 0);
	return tag;
}

/*
 * Opens the sequence as its only writer.  Returns NULL if that would mean
 * waiting and "wait" is false.
 */
Relation
reservation_seq_lock(bool wait)
{
	Relation sequence = open_sequence(RowExclusiveLock, wait);
	LOCKTAG tag;

	if (sequence == NULL)
		return NULL;
	check_durable(sequence);

	tag = renewal_tag(sequence);
	if (take_turn(&tag, wait))
		return sequence;
	relation_close(sequence, RowExclusiveLock);
	return NULL;
}

/* After a write, setval()'s own lock stays until the transaction ends. */
void
reservation_seq_unlock(Relation sequence)
{
	LOCKTAG tag = renewal_tag(sequence);

	LockRelease(&tag, ExclusiveLock, false);
	relation_close(sequence, RowExclusiveLock);
}

/*
 * The reservation in milliseconds: the value, which the database's owner can
 * set to anything, or the note if that is later.  Unlike
 * pg_sequence_last_value(), a scan also sees a value not marked as called.
 */
int64
reservation_seq_read(Relation sequence)
{
	TupleTableSlot *slot = table_slot_create(sequence, NULL);
	TableScanDesc scan = table_beginscan_strat(sequence, SnapshotAny, 0, NULL,
											   false, false);
	ReservationNote note;
	bool isnull;
	int64 value;

	if (!table_scan_getnextslot(scan, ForwardScanDirection, slot))
		elog(ERROR, "sequence \"%s\" is empty", SEQUENCE_NAME);
	value = DatumGetInt64(slot_getattr(slot, SEQ_COL_LASTVAL, &isnull));

	ExecDropSingleTupleTableSlot(slot);
	table_endscan(scan);

	if (value >= LEAST_NANOSECONDS)
		value /= NS_PER_MS;
	note = read_note(sequence);
	return Max(value, note.until_ms);
}

/*
 * 1.1's library knows only milliseconds.  Its backends can last until the first
 * restart after the update, here or on a standby that is promoted.
 */
static int64
value_to_store(const ReservationNote *note)
{
	int64 until_ns;

	if (note->updated_at > PgStartTime ||
		strncmp(extension_version(), "1.", 2) == 0 ||
		pg_mul_s64_overflow(note->until_ms, NS_PER_MS, &until_ns) ||
		until_ns < LEAST_NANOSECONDS)
		return note->until_ms;
	return until_ns;
}

/* When this returns, the value survives a crash. */
void
reservation_seq_write_and_flush(Relation sequence, int64 until_ms)
{
	ReservationNote note = read_note(sequence);

	note.until_ms = until_ms;
	extension_setval(RelationGetRelid(sequence), value_to_store(&note));
	write_note(sequence, note);

	/* Its IDs leave the server whether or not this transaction ever commits. */
	XLogFlush(XactLastRecEnd);
}

/* Is this still the reservation's sequence, and does it durably hold this value? */
bool
reservation_seq_holds(Oid oid, int64 until_ms)
{
	Relation sequence = try_relation_open(oid, RowExclusiveLock);
	bool holds;

	if (sequence == NULL)
		return false;
	holds = sequence->rd_rel->relkind == RELKIND_SEQUENCE &&
			strcmp(RelationGetRelationName(sequence), SEQUENCE_NAME) == 0 &&
			RelationIsPermanent(sequence) && !was_altered_here(sequence) &&
			reservation_seq_read(sequence) == until_ms;
	relation_close(sequence, RowExclusiveLock);
	return holds;
}

/* Only the update script has a function for this. */
SQL_FUNCTION(idgen_note_update);
Datum
idgen_note_update(PG_FUNCTION_ARGS)
{
	Relation sequence = reservation_seq_lock(true);
	ReservationNote note = read_note(sequence);

	note.updated_at = GetCurrentTimestamp();
	write_note(sequence, note);
	reservation_seq_unlock(sequence);
	PG_RETURN_VOID();
}

/* The value, for display.  Works on a standby. */
int64
reservation_seq_read_unlocked(void)
{
	Relation sequence = open_sequence(AccessShareLock, true);
	int64 value = reservation_seq_read(sequence);

	relation_close(sequence, AccessShareLock);
	return value;
}
