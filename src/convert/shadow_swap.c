/*
 * shadow_swap.c
 *		Widening tables while they are empty, and giving them their shadows' files.
 *
 * PostgreSQL exports no way to exchange two relations' files without building
 * their indexes again.  So exchange_files() follows swap_relation_files() in
 * cluster.c (repack.c from 19), and must be compared with it for each new major.
 */
#include "postgres.h"

#include "compat.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/toast_internals.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/index.h"
#include "catalog/indexing.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "commands/tablecmds.h"
#include "executor/spi.h"
#include "storage/bufmgr.h"
#include "storage/predicate.h"
#include "tcop/tcopprot.h"
#include "tcop/utility.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/syscache.h"

#include "convert/shadow.h"

typedef struct EmptiedTable
{
	Oid relid;
	Oid shadow;
	TupleDesc columns; /* as they were */
} EmptiedTable;

typedef struct DroppedKey
{
	Oid relid;
	char *name;
	char *definition;
	char *comment;
} DroppedKey;

static void
require_for_swap(Relation relation, bool holds, const char *cause)
{
	if (!holds)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("cannot swap \"%s\", because %s",
					   RelationGetRelationName(relation), cause),
				errhint("Nothing has changed. Mend that and try again, or use snowflake_convert()."));
}

static List *
oid_list(ArrayType *array)
{
	List *list = NIL;
	Datum *values;
	int count;

	deconstruct_array(array, ARR_ELEMTYPE(array), sizeof(Oid), true,
					  TYPALIGN_INT, &values, NULL, &count);
	for (int i = 0; i < count; i++)
		list = lappend_oid(list, DatumGetObjectId(values[i]));
	return list;
}

/* A foreign key would be validated against an emptied table, or by a long scan. */
static DroppedKey *
drop_foreign_key(Oid constraint)
{
	HeapTuple row = SearchSysCacheCopy1(CONSTROID, ObjectIdGetDatum(constraint));
	Form_pg_constraint form = row ? (Form_pg_constraint) GETSTRUCT(row) : NULL;
	DroppedKey *key = palloc(sizeof(DroppedKey));
	Relation table;

	if (form == NULL || form->contype != CONSTRAINT_FOREIGN)
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("foreign key with OID %u does not exist", constraint));
	require_owner(form->conrelid);
	table = table_open(form->conrelid, AccessExclusiveLock);
	CheckTableNotInUse(table, "convert");
	table_close(table, NoLock);

	key->relid = form->conrelid;
	key->name = NameStr(form->conname);
	key->definition = pg_get_constraintdef_command(constraint);
	key->comment = GetComment(constraint, ConstraintRelationId, 0);
	drop_object(ConstraintRelationId, constraint);
	return key;
}

/* The rows are the same, so the key is as valid as it was, without a scan. */
static void
restore_foreign_key(const DroppedKey *key)
{
	RawStmt *parsed = linitial_node(RawStmt, pg_parse_query(key->definition));
	List *commands = castNode(AlterTableStmt, parsed->stmt)->cmds;
	PlannedStmt *plan = makeNode(PlannedStmt);

	castNode(Constraint, linitial_node(AlterTableCmd, commands)->def)
		->skip_validation = true;
	plan->commandType = CMD_UTILITY;
	plan->utilityStmt = parsed->stmt;
	ProcessUtility(plan, key->definition, false, PROCESS_UTILITY_QUERY, NULL,
				   NULL, None_Receiver, NULL);
	CommandCounterIncrement();
	CreateComments(get_relation_constraint_oid(key->relid, key->name, false),
				   ConstraintRelationId, 0, key->comment);
}

/* As TRUNCATE does, but unseen by triggers and by logical decoding. */
static EmptiedTable *
empty_table(Oid relid)
{
	EmptiedTable *emptied = palloc(sizeof(EmptiedTable));
	ReindexParams params = {0};
	Shadow shadow;
	ListCell *cell;

	begin_work(&shadow, relid, AccessExclusiveLock);
	require_step(&shadow,
				 shadow.state.is_live && has_mark(&shadow, MARK_VERIFIED(&shadow)),
				 "has not been verified");
	require_step(&shadow, is_older_than_all_snapshots(&shadow),
				 "is younger than some snapshot");
	foreach (cell, RelationGetIndexList(shadow.table))
		require_for_swap(shadow.table, get_index_isvalid(lfirst_oid(cell)),
						 "it has an invalid index");

	emptied->relid = relid;
	emptied->shadow = shadow.state.parts[PART_ROWS];
	emptied->columns = CreateTupleDescCopyConstr(RelationGetDescr(shadow.table));
	drop_object(TriggerRelationId, shadow.trigger);
	TransferPredicateLocksToHeapRelation(shadow.table);
	RelationSetNewRelfilenumber(shadow.table, RELPERSISTENCE_PERMANENT);
	reindex_table(relid, &params);
	hide_in(relid, RelationGetNamespace(shadow.table));
	end_work(&shadow);
	return emptied;
}

#define EXCHANGE(type, a, b)                                                   \
	do                                                                         \
	{                                                                          \
		type kept = (a);                                                       \
		(a) = (b);                                                             \
		(b) = kept;                                                            \
	} while (0)

static void
move_toast(Oid toast, Oid from, Oid to)
{
	if (OidIsValid(toast) &&
		changeDependencyFor(RelationRelationId, toast, RelationRelationId, from,
							to) != 1)
		elog(ERROR, "TOAST table %u does not belong to one table", toast);
}

static void
exchange_files(Relation empty, Relation full)
{
	Relation catalog = table_open(RelationRelationId, RowExclusiveLock);
	HeapTuple row_a = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(empty->rd_id));
	HeapTuple row_b = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(full->rd_id));
	Form_pg_class a = (Form_pg_class) GETSTRUCT(row_a);
	Form_pg_class b = (Form_pg_class) GETSTRUCT(row_b);

	require_for_swap(empty,
					 a->relam == b->relam && a->relowner == b->relowner &&
						 a->relpersistence == b->relpersistence &&
						 (OidIsValid(b->reltoastrelid) ||
						  !OidIsValid(a->reltoastrelid)),
					 "it is stored in another way than its shadow");
	move_toast(a->reltoastrelid, a->oid, b->oid);
	move_toast(b->reltoastrelid, b->oid, a->oid);

	EXCHANGE(Oid, a->relfilenode, b->relfilenode);
	EXCHANGE(Oid, a->reltablespace, b->reltablespace);
	EXCHANGE(Oid, a->reltoastrelid, b->reltoastrelid);
	EXCHANGE(TransactionId, a->relfrozenxid, b->relfrozenxid);
	EXCHANGE(MultiXactId, a->relminmxid, b->relminmxid);
	EXCHANGE(int32, a->relpages, b->relpages);
	EXCHANGE(float4, a->reltuples, b->reltuples);
	a->relispopulated = true;
	CatalogTupleUpdate(catalog, &row_a->t_self, row_a);
	CatalogTupleUpdate(catalog, &row_b->t_self, row_b);
	table_close(catalog, RowExclusiveLock);

	/*
	 * These say that a file is new in this transaction, so that writes to it
	 * may skip WAL under wal_level = minimal.  They go with the empty file.
	 * Unlike in cluster.c, the full one is old.
	 */
	RelationAssumeNewRelfilelocator(full);
	full->rd_createSubid = empty->rd_createSubid;
	full->rd_newRelfilelocatorSubid = empty->rd_newRelfilelocatorSubid;
	full->rd_firstRelfilelocatorSubid = empty->rd_firstRelfilelocatorSubid;
	empty->rd_createSubid = empty->rd_newRelfilelocatorSubid =
		empty->rd_firstRelfilelocatorSubid = InvalidSubTransactionId;

	CommandCounterIncrement();
	InvokeObjectPostAlterHook(RelationRelationId, a->oid, 0);
}

/* Whether both would have the same entries.  Uniqueness is no part of a file. */
static bool
same_index(Relation a, Relation b)
{
	Form_pg_index x = a->rd_index;
	Form_pg_index y = b->rd_index;

	if (!y->indisvalid || y->indcheckxmin || a->rd_rel->relam != b->rd_rel->relam ||
		x->indnatts != y->indnatts || x->indnkeyatts != y->indnkeyatts)
		return false;

	for (int i = 0; i < x->indnatts; i++)
		if (x->indkey.values[i] != y->indkey.values[i] ||
			TupleDescAttr(a->rd_att, i)->atttypid !=
				TupleDescAttr(b->rd_att, i)->atttypid)
			return false;

	for (int i = 0; i < x->indnkeyatts; i++)
		if (a->rd_indcollation[i] != b->rd_indcollation[i] ||
			a->rd_indoption[i] != b->rd_indoption[i] ||
			get_index_column_opclass(a->rd_id, i + 1) !=
				get_index_column_opclass(b->rd_id, i + 1) ||
			!same_options(get_attoptions(a->rd_id, (int16) (i + 1)),
						  get_attoptions(b->rd_id, (int16) (i + 1))))
			return false;

	return equal(RelationGetIndexExpressions(a), RelationGetIndexExpressions(b)) &&
		   equal(RelationGetIndexPredicate(a), RelationGetIndexPredicate(b));
}

/* Indexes may differ in no more than this, and each is to keep its own. */
static bool
same_storage(Relation a, Relation b)
{
	return a->rd_rel->reltablespace == b->rd_rel->reltablespace &&
		   same_options(relation_options(a->rd_id), relation_options(b->rd_id));
}

/* Pairs each index of the table with one of the shadow's: a list of both, open. */
static List *
pair_indexes(Relation table, Relation shadow)
{
	List *unused = RelationGetIndexList(shadow);
	List *pairs = NIL;
	ListCell *cell;

	foreach (cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessExclusiveLock);
		Oid match = InvalidOid;

		for (int i = 0; i < list_length(unused); i++)
		{
			Relation other = index_open(list_nth_oid(unused, i),
										AccessExclusiveLock);

			if (same_index(index, other) &&
				(!OidIsValid(match) || same_storage(index, other)))
				match = RelationGetRelid(other);
			index_close(other, NoLock);
		}
		require_for_swap(index, OidIsValid(match),
						 "the shadow has no index like it");
		unused = list_delete_oid(unused, match);
		pairs = lappend(lappend(pairs, index), index_open(match, NoLock));
	}
	return pairs;
}

static void
rename_toast(Relation relation, const char *name)
{
	Oid toast = relation->rd_rel->reltoastrelid;

	if (!OidIsValid(toast))
		return;
	RenameRelationInternal(toast, name, true, false);
	RenameRelationInternal(toast_get_valid_index(toast, AccessExclusiveLock),
						   psprintf("%s_index", name), true, true);
	CommandCounterIncrement();
}

static void
refill_table(const EmptiedTable *emptied)
{
	Relation table = table_open(emptied->relid, NoLock);
	Relation shadow = table_open(emptied->shadow, AccessExclusiveLock);
	SavedRole caller = become_role(table->rd_rel->relowner);
	bool same;

	/* This runs the owner's functions, so it comes before the checks. */
	List *pairs = pair_indexes(table, shadow);

	restore_role(caller);
	require_for_swap(table, RelationGetNumberOfBlocks(table) == 0,
					 "something wrote to it while its type was changed");
	same = same_columns(RelationGetDescr(table), RelationGetDescr(shadow), false) &&
		   table->rd_att->natts == emptied->columns->natts;
	for (int i = 0; same && i < emptied->columns->natts; i++)
		same = TupleDescAttr(table->rd_att, i)->attnotnull ==
			   TupleDescAttr(emptied->columns, i)->attnotnull;
	require_for_swap(table, same, "its columns are not those of its shadow");

	for (int i = 0; i < list_length(pairs); i += 2)
	{
		exchange_files(list_nth(pairs, i), list_nth(pairs, i + 1));
		index_close(list_nth(pairs, i), NoLock);
		index_close(list_nth(pairs, i + 1), NoLock);
	}
	exchange_files(table, shadow);
	rename_toast(shadow, psprintf("idgen_toast_%u", emptied->relid));
	rename_toast(table, psprintf("pg_toast_%u", emptied->relid));
	table_close(shadow, NoLock);
	table_close(table, NoLock);
}

/* One call, so that nothing can commit while the tables are empty. */
SQL_FUNCTION(idgen_shadow_swap);
Datum
idgen_shadow_swap(PG_FUNCTION_ARGS)
{
	const char *schema = get_namespace_name(
		get_func_namespace(fcinfo->flinfo->fn_oid));
	Oid columns_type = get_fn_expr_argtype(fcinfo->flinfo, 2);
	Datum columns = PG_GETARG_DATUM(2);
	List *tables = NIL;
	List *keys = NIL;
	ListCell *cell;

	foreach (cell, oid_list(PG_GETARG_ARRAYTYPE_P(1)))
		keys = lappend(keys, drop_foreign_key(lfirst_oid(cell)));
	foreach (cell, oid_list(PG_GETARG_ARRAYTYPE_P(0)))
		tables = lappend(tables, empty_table(lfirst_oid(cell)));

	SPI_connect();
	if (SPI_execute_with_args(psprintf("SELECT %s.idgen_widen_emptied($1)",
									   quote_identifier(schema)),
							  1, &columns_type, &columns, NULL, false,
							  0) != SPI_OK_SELECT)
		elog(ERROR, "could not call idgen_widen_emptied()");
	SPI_finish();

	foreach (cell, tables)
		refill_table(lfirst(cell));
	foreach (cell, keys)
		restore_foreign_key(lfirst(cell));
	PG_RETURN_VOID();
}
