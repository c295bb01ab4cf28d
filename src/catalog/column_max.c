/*
 * column_max.c
 *		The largest value of a column, if it can be had at once.
 *
 * idgen_check() asks this of every table with an ID.  SELECT max() would wait
 * behind DDL, fail on a table dropped meanwhile, and keep each table and all
 * its indexes locked until the lock table overflows.  Here a lock is taken only
 * if it is free, and is released before the next table.
 *
 * Nor does a table's owner get to run code as the caller, which may be a
 * superuser.  Planning a query would evaluate parts of the table's index
 * expressions, constraints and policies.  Here nothing is planned, only plain
 * tables and sequences are read, a domain counts as its base type, and only
 * types that we know are compared.
 */
#include "postgres.h"

#include "compat.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/relscan.h"
#include "access/xlog.h"
#include "catalog/pg_index.h"
#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"
#include "utils/typcache.h"

#include "util/extension_lookup.h"

/* A table up to this size is read whole if no index helps. */
#define SMALL_TABLE_BLOCKS 16

typedef struct MaxScan
{
	Relation table;
	AttrNumber attnum;
	Oid type;
	Numeric largest; /* NULL until a value is found */
} MaxScan;

extern Datum idgen_flake_to_numeric(PG_FUNCTION_ARGS);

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
	return (table->rd_rel->relkind == RELKIND_RELATION ||
			table->rd_rel->relkind == RELKIND_SEQUENCE) &&
		   !RELATION_IS_OTHER_TEMP(table) &&
		   (RelationIsPermanent(table) || !RecoveryInProgress());
}

/*
 * Would SELECT show the caller this column, in every row?  USAGE applies only
 * to a sequence, whose position pg_sequences shows to those who have it.
 */
static bool
may_read(Relation table, AttrNumber attnum)
{
	Oid relid = RelationGetRelid(table);
	Oid user = GetUserId();

	return DatumGetBool(
			   DirectFunctionCall2(has_schema_privilege_id,
								   ObjectIdGetDatum(RelationGetNamespace(table)),
								   CStringGetTextDatum("USAGE"))) &&
		   (pg_class_aclcheck(relid, user, ACL_SELECT | ACL_USAGE) == ACLCHECK_OK ||
			pg_attribute_aclcheck(relid, attnum, user, ACL_SELECT) == ACLCHECK_OK) &&
		   check_enable_rls(relid, InvalidOid, true) != RLS_ENABLED;
}

static Numeric
as_number(Datum value, Oid type)
{
	switch (type)
	{
		case INT2OID:
			return int64_to_numeric(DatumGetInt16(value));
		case INT4OID:
			return int64_to_numeric(DatumGetInt32(value));
		case INT8OID:
			return int64_to_numeric(DatumGetInt64(value));
		case NUMERICOID:
			return DatumGetNumericCopy(value);
		default:
			/* A uuid has the same bytes as a flake, and sorts the same way. */
			return DatumGetNumeric(
				DirectFunctionCall1(idgen_flake_to_numeric, value));
	}
}

static void
consider_row(MaxScan *max, TupleTableSlot *row)
{
	bool isnull;
	Datum value = slot_getattr(row, max->attnum, &isnull);
	Numeric number = isnull ? NULL : as_number(value, max->type);

	if (number != NULL &&
		(max->largest == NULL ||
		 DatumGetBool(DirectFunctionCall2(numeric_gt, NumericGetDatum(number),
										  NumericGetDatum(max->largest)))))
		max->largest = number;
}

static bool
index_sorts_column(Relation index, const MaxScan *max)
{
	return index->rd_index->indisvalid &&
		   index->rd_index->indkey.values[0] == max->attnum &&
		   index->rd_opfamily[0] ==
			   lookup_type_cache(max->type, TYPECACHE_BTREE_OPFAMILY)->btree_opf &&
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

/* The type of a column, or what its domain is over; InvalidOid unless we know it. */
static Oid
known_type(Relation table, AttrNumber attnum)
{
	Oid type = attnum > 0 ? get_atttype(RelationGetRelid(table), attnum)
						  : InvalidOid;

	if (!OidIsValid(type))
		return InvalidOid;
	type = getBaseType(type);
	if (type == INT2OID || type == INT4OID || type == INT8OID ||
		type == NUMERICOID || sorts_as_uuid(type))
		return type;
	return InvalidOid;
}

SQL_FUNCTION(idgen_largest_number);
Datum
idgen_largest_number(PG_FUNCTION_ARGS)
{
	MaxScan max = {.table = open_if_free(PG_GETARG_OID(0)),
				   .attnum = PG_GETARG_INT16(1)};

	if (max.table == NULL)
		PG_RETURN_NULL();
	max.type = known_type(max.table, max.attnum);
	if (OidIsValid(max.type) && has_rows_here(max.table) &&
		may_read(max.table, max.attnum) && !scan_indexes(&max) &&
		RelationGetNumberOfBlocks(max.table) <= SMALL_TABLE_BLOCKS)
		scan_all_rows(&max);
	relation_close(max.table, AccessShareLock);

	if (max.largest == NULL)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(max.largest);
}
