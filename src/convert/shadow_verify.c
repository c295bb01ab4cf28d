/*
 * shadow_verify.c
 *		What must hold before a swap: the shadow has the table's rows, and no
 *		snapshot is left from the time when it had not.
 */
#include "postgres.h"

#include "compat.h"

#include "access/heapam.h"
#include "access/tableam.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/procarray.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "convert/shadow.h"

/* The same for an integer of any width, and for a value however it is stored. */
static uint64
hash_value(Form_pg_attribute column, Datum value, uint64 seed)
{
	const void *bytes = &value;
	Size size = sizeof(value);
	int64 number;

	if (column->atttypid == INT2OID || column->atttypid == INT4OID ||
		column->atttypid == INT8OID)
	{
		number = column->atttypid == INT2OID   ? DatumGetInt16(value)
				 : column->atttypid == INT4OID ? DatumGetInt32(value)
											   : DatumGetInt64(value);
		bytes = &number;
		size = sizeof(number);
	}
	else if (column->attlen == -1)
	{
		struct varlena *plain = PG_DETOAST_DATUM_PACKED(value);

		bytes = VARDATA_ANY(plain);
		size = VARSIZE_ANY_EXHDR(plain);
	}
	else if (!column->attbyval)
	{
		bytes = DatumGetPointer(value);
		size = datumGetSize(value, false, column->attlen);
	}
	return hash_bytes_extended(bytes, (int) size, seed);
}

/* The sum of the rows' hashes, so that their order does not count. */
static uint64
checksum(Relation relation)
{
	TupleDesc columns = RelationGetDescr(relation);
	TupleTableSlot *row = table_slot_create(relation, NULL);
	TableScanDesc scan = table_beginscan_strat(relation, GetActiveSnapshot(), 0,
											   NULL, true, false);
	MemoryContext per_row = AllocSetContextCreate(CurrentMemoryContext,
												  "idgen checksum",
												  ALLOCSET_DEFAULT_SIZES);
	uint64 sum = 0;

	while (table_scan_getnextslot(scan, ForwardScanDirection, row))
	{
		MemoryContext caller_context = MemoryContextSwitchTo(per_row);
		uint64 hash = 1;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(row);
		for (int i = 0; i < columns->natts; i++)
			if (!row->tts_isnull[i] && !TupleDescAttr(columns, i)->attisdropped)
				hash = hash_value(TupleDescAttr(columns, i), row->tts_values[i],
								  hash + i);
		sum += hash;
		MemoryContextSwitchTo(caller_context);
		MemoryContextReset(per_row);
	}
	MemoryContextDelete(per_row);
	ExecDropSingleTupleTableSlot(row);
	table_endscan(scan);
	return sum;
}

/* Compares both under one snapshot, and marks the shadow with the outcome. */
SQL_FUNCTION(idgen_shadow_verify);
Datum
idgen_shadow_verify(PG_FUNCTION_ARGS)
{
	Shadow shadow;
	bool same;

	begin_work(&shadow, PG_GETARG_OID(0), AccessShareLock);
	require_step(&shadow, shadow.state.is_live, "has not caught up");
	same = checksum(shadow.table) == checksum(shadow.parts[PART_ROWS]);
	add_mark(&shadow, same ? MARK_VERIFIED(&shadow) : MARK_SPOILED);
	end_work(&shadow);
	PG_RETURN_BOOL(same);
}

/*
 * Going live deleted the marker, so it can be pruned once no snapshot is older.
 * A standby either holds that up by its feedback, or cancels its own older
 * snapshots when it replays the pruning, which comes before the swap.
 */
bool
is_older_than_all_snapshots(Shadow *shadow)
{
	Relation log = shadow->parts[PART_LOG];
	TupleTableSlot *entry = table_slot_create(log, NULL);
	TableScanDesc scan;
	ItemPointerData marker;
	bool is_gone = true;

	/* This also brings up to date the horizon that pruning goes by. */
	(void) GetOldestNonRemovableTransactionId(log);

	scan = table_beginscan_strat(log, GetActiveSnapshot(), 0, NULL, false, false);
	ItemPointerSet(&marker, shadow->state.marker_page,
				   shadow->state.marker_offset);
	if (table_tuple_tid_valid(scan, &marker))
	{
		heap_setscanlimits(scan, shadow->state.marker_page, 1);
		(void) heap_getnext(scan, ForwardScanDirection);
		is_gone = !table_tuple_fetch_row_version(log, &marker, SnapshotAny, entry);
	}
	ExecDropSingleTupleTableSlot(entry);
	table_endscan(scan);
	return is_gone && shadow->state.is_live;
}

SQL_FUNCTION(idgen_shadow_is_old);
Datum
idgen_shadow_is_old(PG_FUNCTION_ARGS)
{
	Shadow shadow;
	bool is_old;

	begin_work(&shadow, PG_GETARG_OID(0), AccessShareLock);
	require_step(&shadow, shadow.state.is_live, "has not caught up");
	is_old = is_older_than_all_snapshots(&shadow);
	end_work(&shadow);
	PG_RETURN_BOOL(is_old);
}

/* The oldest transaction that some snapshot, here or on a standby, cannot see. */
SQL_FUNCTION(idgen_shadow_horizon);
Datum
idgen_shadow_horizon(PG_FUNCTION_ARGS)
{
	Relation table = open_owned_table(PG_GETARG_OID(0), AccessShareLock);
	TransactionId horizon = GetOldestNonRemovableTransactionId(table);

	table_close(table, NoLock);
	PG_RETURN_TRANSACTIONID(horizon);
}
