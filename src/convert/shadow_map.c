/*
 * shadow_map.c
 *		The map from each row version of a table to its copy in the shadow.
 *
 * It only grows, and has three kinds of entry:
 *
 *	key				xmin		data
 *	-1 - page		0			the places of all rows copied from that page
 *	a TID			the row's	the place of one row, written since
 *	0				a mark		nothing
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/heapam.h"
#include "access/xact.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "convert/shadow.h"

/* Positive, since offsets begin at 1. */
int64
tid_key(ItemPointer tid)
{
	return (int64) ItemPointerGetBlockNumber(tid) << 16 |
		   ItemPointerGetOffsetNumber(tid);
}

static int64
page_key(BlockNumber page)
{
	return -1 - (int64) page;
}

/* During a REINDEX DATABASE CONCURRENTLY, the map has two. */
static Oid
index_of(Relation map)
{
	ListCell *cell;

	foreach (cell, RelationGetIndexList(map))
		if (get_index_isvalid(lfirst_oid(cell)))
			return lfirst_oid(cell);
	elog(ERROR, "\"%s\" has no valid index", RelationGetRelationName(map));
}

/* Adds a row to the map or the log, and returns where it went. */
ItemPointerData
add_entry(Relation part, int64 key, TransactionId xmin, const void *data, Size size)
{
	bytea *bytes = palloc(VARHDRSZ + size);
	Datum values[] = {Int64GetDatum(key), Int32GetDatum((int32) xmin),
					  PointerGetDatum(bytes)};
	bool nulls[NUM_ENTRY_COLUMNS] = {0};
	HeapTuple row;
	ListCell *cell;

	SET_VARSIZE(bytes, VARHDRSZ + size);
	if (size > 0)
		memcpy(VARDATA(bytes), data, size);
	row = heap_form_tuple(RelationGetDescr(part), values, nulls);
	heap_insert(part, row, GetCurrentCommandId(true), HEAP_INSERT_NO_LOGICAL,
				NULL);

	foreach (cell, RelationGetIndexList(part))
	{
		Relation index = index_open(lfirst_oid(cell), RowExclusiveLock);

		if (index->rd_index->indisready)
			index_insert(index, values, nulls, &row->t_self, part,
						 UNIQUE_CHECK_NO, false, NULL);
		index_close(index, NoLock);
	}
	return row->t_self;
}

/* A copy of the entry's data, or NULL.  It sees whatever is committed or ours. */
static bytea *
find_entry(Shadow *shadow, int64 key, TransactionId xmin)
{
	Relation map = shadow->parts[PART_MAP];
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple row;
	bytea *data = NULL;
	bool isnull;

	ScanKeyInit(&keys[0], ENTRY_KEY, BTEqualStrategyNumber, F_INT8EQ,
				Int64GetDatum(key));
	ScanKeyInit(&keys[1], ENTRY_XMIN, BTEqualStrategyNumber, F_INT4EQ,
				Int32GetDatum((int32) xmin));
	scan = systable_beginscan(map, index_of(map), true, SnapshotSelf, 2, keys);
	row = systable_getnext(scan);
	if (HeapTupleIsValid(row))
		data = DatumGetByteaPCopy(
			heap_getattr(row, ENTRY_DATA, RelationGetDescr(map), &isnull));
	systable_endscan(scan);
	return data;
}

void
map_page(Shadow *shadow, BlockNumber page, const Place *places, int count)
{
	add_entry(shadow->parts[PART_MAP], page_key(page), InvalidTransactionId,
			  places, count * sizeof(Place));
}

void
map_row(Shadow *shadow, ItemPointer tid, const Place *place)
{
	add_entry(shadow->parts[PART_MAP], tid_key(tid), place->xmin, place,
			  sizeof(Place));
}

static bool
find_place(bytea *data, ItemPointer tid, TransactionId xmin, ItemPointer copy)
{
	Size count = data == NULL ? 0 : (VARSIZE(data) - VARHDRSZ) / sizeof(Place);

	for (Size i = 0; i < count; i++)
	{
		const Place *place = (Place *) VARDATA(data) + i;

		if (place->xmin == xmin &&
			place->offset == ItemPointerGetOffsetNumber(tid))
		{
			*copy = place->copy;
			return true;
		}
	}
	return false;
}

bool
find_copy(Shadow *shadow, ItemPointer tid, TransactionId xmin, ItemPointer copy)
{
	int64 page = page_key(ItemPointerGetBlockNumber(tid));

	return find_place(find_entry(shadow, tid_key(tid), xmin), tid, xmin, copy) ||
		   find_place(find_entry(shadow, page, InvalidTransactionId), tid, xmin,
					  copy);
}

/* Pages are copied in order, so the lowest key tells how far that has come. */
BlockNumber
pages_copied(Shadow *shadow)
{
	Relation map = shadow->parts[PART_MAP];
	Relation index = index_open(index_of(map), AccessShareLock);
	SysScanDesc scan = systable_beginscan_ordered(map, index, SnapshotSelf, 0,
												  NULL);
	HeapTuple row = systable_getnext_ordered(scan, ForwardScanDirection);
	int64 key = 0;
	bool isnull;

	if (HeapTupleIsValid(row))
		key = DatumGetInt64(
			heap_getattr(row, ENTRY_KEY, RelationGetDescr(map), &isnull));
	systable_endscan_ordered(scan);
	index_close(index, AccessShareLock);
	return key < 0 ? -key : 0;
}

bool
has_mark(Shadow *shadow, TransactionId mark)
{
	return find_entry(shadow, 0, mark) != NULL;
}

void
add_mark(Shadow *shadow, TransactionId mark)
{
	if (!has_mark(shadow, mark))
		add_entry(shadow->parts[PART_MAP], 0, mark, NULL, 0);
}
