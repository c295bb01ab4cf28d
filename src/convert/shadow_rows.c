/*
 * shadow_rows.c
 *		Getting a table's rows into its shadow: the first copy, the trigger that
 *		notes or repeats each write, and the catching up with what it has noted.
 *
 * An entry of the log has the key of a row version's TID, negative if the
 * version was deleted, and its xmin.  The marker has the key 0.
 */
#include "postgres.h"

#include "compat.h"

#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/snapmgr.h"

#include "convert/shadow.h"

/* Catching up holds a snapshot, and at its end a lock, for so many entries. */
#define MAX_CHANGES 5000

typedef struct Writer
{
	Shadow *shadow;
	EState *estate;
	MemoryContext caller_context;
	ResultRelInfo *target;
	TupleTableSlot *narrow;
	TupleTableSlot *wide;
} Writer;

/* Until end_writing(), memory lasts only up to ResetPerTupleExprContext(). */
static Writer
begin_writing(Shadow *shadow)
{
	Writer writer = {.shadow = shadow, .estate = CreateExecutorState()};
	Relation rows = shadow->parts[PART_ROWS];

	writer.caller_context = MemoryContextSwitchTo(writer.estate->es_query_cxt);
	writer.target = makeNode(ResultRelInfo);
	InitResultRelInfo(writer.target, rows, 0, NULL, 0);
	ExecOpenIndices(writer.target, false);
	writer.narrow = table_slot_create(shadow->table, NULL);
	writer.wide = MakeSingleTupleTableSlot(RelationGetDescr(rows), &TTSOpsVirtual);
	MemoryContextSwitchTo(GetPerTupleMemoryContext(writer.estate));
	return writer;
}

static void
end_writing(Writer *writer)
{
	MemoryContextSwitchTo(writer->caller_context);
	ExecCloseIndices(writer->target);
	ExecDropSingleTupleTableSlot(writer->narrow);
	ExecDropSingleTupleTableSlot(writer->wide);
	FreeExecutorState(writer->estate);
}

static TransactionId
xmin_of(TupleTableSlot *row)
{
	return HeapTupleHeaderGetRawXmin(
		ExecFetchSlotHeapTuple(row, false, NULL)->t_data);
}

/* Copies the row in writer->narrow.  heap_insert() toasts its values anew. */
static Place
copy_row(Writer *writer, BulkInsertState bulk)
{
	TupleTableSlot *narrow = writer->narrow;
	TupleTableSlot *wide = writer->wide;
	HeapTuple row;

	slot_getallattrs(narrow);
	ExecClearTuple(wide);
	for (int i = 0; i < wide->tts_tupleDescriptor->natts; i++)
	{
		Form_pg_attribute from = TupleDescAttr(narrow->tts_tupleDescriptor, i);
		Datum value = narrow->tts_values[i];

		if (from->atttypid != TupleDescAttr(wide->tts_tupleDescriptor, i)->atttypid)
			value = Int64GetDatum(from->atttypid == INT2OID
									  ? DatumGetInt16(value)
									  : DatumGetInt32(value));
		wide->tts_values[i] = value;
		wide->tts_isnull[i] = narrow->tts_isnull[i] || from->attisdropped;
	}
	ExecStoreVirtualTuple(wide);

	row = heap_form_tuple(wide->tts_tupleDescriptor, wide->tts_values,
						  wide->tts_isnull);
	heap_insert(writer->target->ri_RelationDesc, row, GetCurrentCommandId(true),
				HEAP_INSERT_NO_LOGICAL, bulk);
	wide->tts_tid = row->t_self;
	wide->tts_tableOid = row->t_tableOid;
	if (writer->target->ri_NumIndices > 0)
		insert_index_tuples(writer->target, wide, writer->estate);

	return (Place){xmin_of(narrow),
				   ItemPointerGetOffsetNumber(&narrow->tts_tid), wide->tts_tid};
}

/* The pages from "first" up to "end".  VACUUM may have cut the last ones off. */
static TableScanDesc
scan_pages(Relation relation, BlockNumber first, BlockNumber end)
{
	TableScanDesc scan = table_beginscan_strat(relation, GetActiveSnapshot(), 0,
											   NULL, true, false);

	end = Min(end, ((HeapScanDesc) scan)->rs_nblocks);
	heap_setscanlimits(scan, first < end ? first : 0,
					   first < end ? end - first : 0);
	return scan;
}

/* Copies whole pages until it has that many rows.  It locks none of them. */
SQL_FUNCTION(idgen_shadow_copy);
Datum
idgen_shadow_copy(PG_FUNCTION_ARGS)
{
	int64 rows_left = Max(PG_GETARG_INT32(1), 1);
	Place *places = palloc(MaxHeapTuplesPerPage * sizeof(Place));
	BulkInsertState bulk = GetBulkInsertState();
	int count = 0;
	BlockNumber page;
	TableScanDesc scan;
	Shadow shadow;
	Writer writer;

	begin_work(&shadow, PG_GETARG_OID(0), AccessShareLock);
	page = pages_copied(&shadow);
	scan = scan_pages(shadow.table, page, shadow.state.pages);
	writer = begin_writing(&shadow);

	while (page < shadow.state.pages && rows_left > 0)
	{
		BlockNumber next = shadow.state.pages;

		CHECK_FOR_INTERRUPTS();
		ResetPerTupleExprContext(writer.estate);
		if (table_scan_getnextslot(scan, ForwardScanDirection, writer.narrow))
			next = ItemPointerGetBlockNumber(&writer.narrow->tts_tid);

		if (next > page)
		{
			map_page(&shadow, page, places, count);
			/* Of a run of empty pages, only the last is needed, as progress. */
			if (next - 1 > page)
				map_page(&shadow, next - 1, NULL, 0);
			page = next;
			rows_left -= count;
			count = 0;
		}
		if (page < shadow.state.pages && rows_left > 0)
			places[count++] = copy_row(&writer, bulk);
	}

	end_writing(&writer);
	table_endscan(scan);
	FreeBulkInsertState(bulk);
	end_work(&shadow);
	PG_RETURN_VOID();
}

/* Copies a version unless it is dead by now, so the order of events is free. */
static void
add_version(Writer *writer, ItemPointer tid, TransactionId xmin, Snapshot snapshot)
{
	Place place;

	if (!table_tuple_fetch_row_version(writer->shadow->table, tid, snapshot,
									   writer->narrow) ||
		xmin_of(writer->narrow) != xmin)
		return;
	place = copy_row(writer, NULL);
	map_row(writer->shadow, tid, &place);
}

static bool
delete_version(Shadow *shadow, ItemPointer tid, TransactionId xmin)
{
	ItemPointerData copy;

	if (!find_copy(shadow, tid, xmin, &copy))
		return false;
	simple_heap_delete(shadow->parts[PART_ROWS], &copy);
	return true;
}

static void
log_write(Shadow *shadow, HeapTuple version, int sign)
{
	if (version != NULL)
		add_entry(shadow->parts[PART_LOG], sign * tid_key(&version->t_self),
				  HeapTupleHeaderGetRawXmin(version->t_data), NULL, 0);
}

/* False if the shadow could not follow. */
static bool
repeat_write(Shadow *shadow, HeapTuple deleted, HeapTuple added)
{
	if (!same_columns(RelationGetDescr(shadow->table),
					  RelationGetDescr(shadow->parts[PART_ROWS]), true))
		return false;

	if (deleted != NULL)
	{
		TransactionId xmin = HeapTupleHeaderGetRawXmin(deleted->t_data);

		/* Another trigger can delete a new row before we hear of it. */
		if (!delete_version(shadow, &deleted->t_self, xmin) &&
			!TransactionIdIsCurrentTransactionId(xmin))
			return false;
	}
	if (added != NULL)
	{
		Writer writer = begin_writing(shadow);

		add_version(&writer, &added->t_self,
					HeapTupleHeaderGetRawXmin(added->t_data), SnapshotSelf);
		end_writing(&writer);
	}
	return true;
}

/* A stale shadow never fails a write. */
SQL_FUNCTION(idgen_shadow_trigger);
Datum
idgen_shadow_trigger(PG_FUNCTION_ARGS)
{
	const TriggerData *call = (TriggerData *) fcinfo->context;
	HeapTuple deleted;
	HeapTuple added;
	Shadow shadow;

	if (!CALLED_AS_TRIGGER(fcinfo) || !is_shadow_trigger(call->tg_trigger))
		ereport(ERROR,
				errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("idgen_shadow_trigger() is only for the triggers of an online conversion"));
	deleted = TRIGGER_FIRED_BY_INSERT(call->tg_event) ? NULL : call->tg_trigtuple;
	added = deleted == NULL ? call->tg_trigtuple : call->tg_newtuple;

	read_trigger(&shadow, call->tg_relation, call->tg_trigger);
	if (!shadow.state.is_live)
	{
		if (open_part(&shadow, PART_LOG, RowExclusiveLock))
		{
			log_write(&shadow, deleted, -1);
			log_write(&shadow, added, 1);
		}
	}
	else if (open_part(&shadow, PART_ROWS, RowExclusiveLock) &&
			 open_part(&shadow, PART_MAP, RowExclusiveLock) &&
			 !repeat_write(&shadow, deleted, added))
		add_mark(&shadow, MARK_SPOILED);

	close_parts(&shadow, NoLock);
	return PointerGetDatum(NULL);
}

static void
apply_entry(Writer *writer, int64 key, TransactionId xmin, BlockNumber pages)
{
	int64 place = key < 0 ? -key : key;
	ItemPointerData tid;
	ItemPointerData copy;

	ItemPointerSet(&tid, place >> 16, place & 0xffff);
	if (key < 0)
		delete_version(writer->shadow, &tid, xmin);
	else if (ItemPointerGetBlockNumber(&tid) < pages &&
			 !find_copy(writer->shadow, &tid, xmin, &copy))
		add_version(writer, &tid, xmin, GetActiveSnapshot());
}

/* Applies the log from a page on.  Returns where to go on, or -1 at its end. */
static int64
drain_log(Shadow *shadow, BlockNumber first)
{
	Relation log = shadow->parts[PART_LOG];
	BlockNumber pages = RelationGetNumberOfBlocks(shadow->table);
	int64 next = -1;
	int count = 0;
	TableScanDesc scan;
	HeapTuple entry;
	Writer writer;

	require_step(shadow, pages_copied(shadow) >= shadow->state.pages,
				 "has not been filled");
	scan = scan_pages(log, first, MaxBlockNumber);
	writer = begin_writing(shadow);
	while (next < 0 && (entry = heap_getnext(scan, ForwardScanDirection)) != NULL)
	{
		Datum values[NUM_ENTRY_COLUMNS];
		bool nulls[NUM_ENTRY_COLUMNS];
		int64 key;

		CHECK_FOR_INTERRUPTS();
		ResetPerTupleExprContext(writer.estate);
		heap_deform_tuple(entry, RelationGetDescr(log), values, nulls);
		key = DatumGetInt64(values[ENTRY_KEY - 1]);
		if (key == 0)
			continue;

		apply_entry(&writer, key, DatumGetInt32(values[ENTRY_XMIN - 1]), pages);
		simple_heap_delete(log, &entry->t_self);
		if (++count == MAX_CHANGES)
			next = ItemPointerGetBlockNumber(&entry->t_self);
	}
	end_writing(&writer);
	table_endscan(scan);
	CommandCounterIncrement();
	return next;
}

SQL_FUNCTION(idgen_shadow_drain);
Datum
idgen_shadow_drain(PG_FUNCTION_ARGS)
{
	Shadow shadow;
	int64 next;

	begin_work(&shadow, PG_GETARG_OID(0), AccessShareLock);
	next = drain_log(&shadow, Min(Max(PG_GETARG_INT64(1), 0), MaxBlockNumber));
	end_work(&shadow);
	if (next < 0)
		PG_RETURN_NULL();
	PG_RETURN_INT64(next);
}

/* Has writers keep the shadow, or only the log.  False if the log is too long. */
SQL_FUNCTION(idgen_shadow_set_live);
Datum
idgen_shadow_set_live(PG_FUNCTION_ARGS)
{
	bool is_live = PG_GETARG_BOOL(1);
	bool is_done;
	Shadow shadow;

	begin_work(&shadow, PG_GETARG_OID(0), AccessExclusiveLock);
	is_done = is_live == (bool) shadow.state.is_live;
	if (!is_done && (!is_live || drain_log(&shadow, 0) < 0))
	{
		if (is_live)
		{
			ItemPointerData marker;

			/* Pruning what one transaction made and deleted spares standbys. */
			require_step(&shadow,
						 !TransactionIdIsCurrentTransactionId(shadow.state.made_by),
						 "was changed in this transaction");
			ItemPointerSet(&marker, shadow.state.marker_page,
						   shadow.state.marker_offset);
			simple_heap_delete(shadow.parts[PART_LOG], &marker);
		}
		set_trigger(&shadow, is_live, fcinfo);
		is_done = true;
	}
	end_work(&shadow);
	PG_RETURN_BOOL(is_done);
}
