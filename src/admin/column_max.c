/*
 * column_max.c
 *		The largest value of a column, if it can be had at once.
 *
 * idgen_check() asks this of every table with an ID.  SELECT max() would wait
 * behind DDL, fail on a table dropped meanwhile, and keep each table and all
 * its indexes locked until the lock table overflows.  Here a lock is taken only
 * if it is free, and is released before the next table.
 */
#include "postgres.h"

#include "compat.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/relscan.h"
#include "access/xlog.h"
#include "catalog/pg_index.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"
#include "utils/typcache.h"

/* A table up to this size is read whole if no index helps. */
#define SMALL_TABLE_BLOCKS 16

typedef struct MaxScan
{
	Relation table;
	AttrNumber attnum;
	TypeCacheEntry *type;
	bool found;
	Datum largest;
} MaxScan;

/* Returns NULL if the relation is gone, or locked against readers. */
static Relation
open_if_free(Oid relid)
{
	Relation relation;

	if (!ConditionalLockRelationOid(relid, AccessShareLock))
		return NULL;
	relation = try_relation_open(relid, NoLock);
	if (relation == NULL)
		UnlockRelationOid(relid, AccessShareLock);
	return relation;
}

static bool
has_rows_here(Relation table)
{
	return table->rd_rel->relkind == RELKIND_RELATION &&
		   !RELATION_IS_OTHER_TEMP(table) &&
		   (RelationIsPermanent(table) || !RecoveryInProgress());
}

/* Would SELECT show the caller this column, in every row? */
static bool
may_read(Relation table, AttrNumber attnum)
{
	Oid relid = RelationGetRelid(table);
	Oid user = GetUserId();

	return DatumGetBool(
			   DirectFunctionCall2(has_schema_privilege_id,
								   ObjectIdGetDatum(RelationGetNamespace(table)),
								   CStringGetTextDatum("USAGE"))) &&
		   (pg_class_aclcheck(relid, user, ACL_SELECT) == ACLCHECK_OK ||
			pg_attribute_aclcheck(relid, attnum, user, ACL_SELECT) == ACLCHECK_OK) &&
		   check_enable_rls(relid, InvalidOid, true) != RLS_ENABLED;
}

static void
consider_row(MaxScan *max, TupleTableSlot *row)
{
	TypeCacheEntry *type = max->type;
	bool isnull;
	Datum value = slot_getattr(row, max->attnum, &isnull);

	if (isnull ||
		(max->found && DatumGetInt32(FunctionCall2(&type->cmp_proc_finfo, value,
												   max->largest)) <= 0))
		return;
	max->largest = type->typlen == -1
					   ? PointerGetDatum(PG_DETOAST_DATUM_COPY(value))
					   : datumCopy(value, type->typbyval, type->typlen);
	max->found = true;
}

static bool
index_sorts_column(Relation index, const MaxScan *max)
{
	return index->rd_index->indisvalid &&
		   index->rd_index->indkey.values[0] == max->attnum &&
		   index->rd_opfamily[0] == max->type->btree_opf &&
		   heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, NULL);
}

/* The systable scans work on any table, and look alike in every major. */
static void
read_index_end(MaxScan *max, Relation index)
{
	ScanDirection direction = (index->rd_indoption[0] & INDOPTION_DESC)
								  ? ForwardScanDirection
								  : BackwardScanDirection;
	ScanKeyData not_null;
	SysScanDesc scan;

	ScanKeyEntryInitialize(&not_null, SK_ISNULL | SK_SEARCHNOTNULL, max->attnum,
						   InvalidStrategy, InvalidOid, InvalidOid, InvalidOid,
						   (Datum) 0);
	scan = systable_beginscan_ordered(max->table, index, GetActiveSnapshot(), 1,
									  &not_null);
	if (systable_getnext_ordered(scan, direction) != NULL)
		consider_row(max, scan->slot);
	systable_endscan_ordered(scan);
}

/* Returns false if no index helps. */
static bool
scan_indexes(MaxScan *max)
{
	ListCell *cell;

	foreach (cell, RelationGetIndexList(max->table))
	{
		Relation index = open_if_free(lfirst_oid(cell));
		bool helps;

		if (index == NULL)
			continue;
		helps = index_sorts_column(index, max);
		if (helps)
			read_index_end(max, index);
		relation_close(index, AccessShareLock);
		if (helps)
			return true;
	}
	return false;
}

static void
scan_all_rows(MaxScan *max)
{
	SysScanDesc scan = systable_beginscan(max->table, InvalidOid, false,
										  GetActiveSnapshot(), 0, NULL);

	while (systable_getnext(scan) != NULL)
		consider_row(max, scan->slot);
	systable_endscan(scan);
}

/* Is there such a column, and is it of that type or of a domain over it? */
static bool
column_has_type(Relation table, AttrNumber attnum, Oid type)
{
	Form_pg_attribute column;

	if (attnum < 1 || attnum > RelationGetNumberOfAttributes(table))
		return false;
	column = TupleDescAttr(RelationGetDescr(table), attnum - 1);
	return !column->attisdropped && getBaseType(column->atttypid) == type;
}

/* The third argument only names the type that the column should have. */
SQL_FUNCTION(idgen_largest_value);
Datum
idgen_largest_value(PG_FUNCTION_ARGS)
{
	MaxScan max = {0};

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();
	max.attnum = PG_GETARG_INT16(1);
	max.type = lookup_type_cache(get_fn_expr_argtype(fcinfo->flinfo, 2),
								 TYPECACHE_BTREE_OPFAMILY |
									 TYPECACHE_CMP_PROC_FINFO);
	if (!OidIsValid(max.type->cmp_proc) || OidIsValid(max.type->typcollation))
		PG_RETURN_NULL();

	max.table = open_if_free(PG_GETARG_OID(0));
	if (max.table == NULL)
		PG_RETURN_NULL();
	if (has_rows_here(max.table) &&
		column_has_type(max.table, max.attnum, max.type->type_id) &&
		may_read(max.table, max.attnum) && !scan_indexes(&max) &&
		RelationGetNumberOfBlocks(max.table) <= SMALL_TABLE_BLOCKS)
		scan_all_rows(&max);
	relation_close(max.table, AccessShareLock);

	if (!max.found)
		PG_RETURN_NULL();
	PG_RETURN_DATUM(max.largest);
}
