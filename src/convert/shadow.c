/*
 * shadow.c
 *		Finding a table's shadow, and telling whether it is still of use.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_am.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/tablecmds.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "convert/shadow.h"
#include "util/fmgr_util.h"

char *
part_name(ShadowPart part, Oid table)
{
	static const char *const kinds[NUM_PARTS] = {"shadow", "map", "log"};

	return psprintf("idgen_%s_%u", kinds[part], table);
}

/*
 * SQL can make no internal trigger with arguments, except that PostgreSQL 14
 * also calls internal the clone of a user's trigger on a partition.
 */
bool
is_shadow_trigger(const Trigger *trigger)
{
	return trigger->tgisinternal && !trigger->tgisclone &&
		   trigger->tgnargs == NUM_STATE_FIELDS + 1 &&
		   strcmp(trigger->tgargs[NUM_STATE_FIELDS], "idgen") == 0;
}

void
read_trigger(Shadow *shadow, Relation table, const Trigger *trigger)
{
	uint32 fields[NUM_STATE_FIELDS];

	*shadow = (Shadow){.table = table, .trigger = trigger->tgoid};
	for (int i = 0; i < NUM_STATE_FIELDS; i++)
		fields[i] = strtoul(trigger->tgargs[i], NULL, 10);
	memcpy(&shadow->state, fields, sizeof(fields));
}

bool
find_trigger(Shadow *shadow, Relation table)
{
	const TriggerDesc *all = table->trigdesc;

	*shadow = (Shadow){.table = table};
	for (int i = 0; all != NULL && i < all->numtriggers; i++)
		if (is_shadow_trigger(&all->triggers[i]))
			read_trigger(shadow, table, &all->triggers[i]);
	return OidIsValid(shadow->trigger);
}

/* False if the part or the table has been rewritten, which is for good. */
bool
open_part(Shadow *shadow, ShadowPart part, LOCKMODE mode)
{
	const ShadowState *state = &shadow->state;

	shadow->parts[part] = try_table_open(state->parts[part], mode);
	return shadow->parts[part] != NULL &&
		   shadow->parts[part]->rd_rel->relfilenode == state->part_files[part] &&
		   shadow->table->rd_rel->relfilenode == state->table_file;
}

void
close_parts(Shadow *shadow, LOCKMODE mode)
{
	for (int part = 0; part < NUM_PARTS; part++)
		if (shadow->parts[part] != NULL)
			table_close(shadow->parts[part], mode);
}

/* Whether values of the one can be stored, and indexed, as those of the other. */
bool
same_columns(TupleDesc table, TupleDesc shadow, bool may_be_wider)
{
	if (table->natts != shadow->natts)
		return false;

	for (int i = 0; i < table->natts; i++)
	{
		Form_pg_attribute a = TupleDescAttr(table, i);
		Form_pg_attribute b = TupleDescAttr(shadow, i);

		if (a->attisdropped != b->attisdropped ||
			strcmp(NameStr(a->attname), NameStr(b->attname)) != 0)
			return false;
		if (may_be_wider && b->atttypid == INT8OID &&
			(a->atttypid == INT2OID || a->atttypid == INT4OID))
			continue;
		if (a->atttypid != b->atttypid || a->atttypmod != b->atttypmod ||
			a->attcollation != b->attcollation || a->attstorage != b->attstorage)
			return false;
	}
	return true;
}

/* Its reloptions, or 0. */
Datum
relation_options(Oid relid)
{
	HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(relid));
	bool isnull = true;
	Datum options = 0;

	if (HeapTupleIsValid(row))
		options = SysCacheGetAttr(RELOID, row, Anum_pg_class_reloptions, &isnull);
	return isnull ? (Datum) 0 : options;
}

bool
same_options(Datum a, Datum b)
{
	return a != 0 && b != 0 ? datum_image_eq(a, b, false, -1) : a == b;
}

/* The shadow's TOAST table will be the table's, options and all. */
static bool
same_toast_options(Relation table, Relation rows)
{
	return !OidIsValid(rows->rd_rel->reltoastrelid) ||
		   same_options(relation_options(table->rd_rel->reltoastrelid),
						relation_options(rows->rd_rel->reltoastrelid));
}

/* A trigger that has ever been disabled has another xmin. */
static bool
is_trigger_untouched(const Shadow *shadow)
{
	Relation catalog = table_open(TriggerRelationId, AccessShareLock);
	HeapTuple row = get_catalog_object_by_oid(catalog, Anum_pg_trigger_oid,
											  shadow->trigger);

	table_close(catalog, AccessShareLock);
	return HeapTupleIsValid(row) &&
		   HeapTupleHeaderGetRawXmin(row->t_data) == shadow->state.made_by;
}

/* False if there is none, or it is stale.  Call close_parts() either way. */
static bool
open_shadow(Shadow *shadow, Relation table, LOCKMODE mode)
{
	Relation rows;

	if (!find_trigger(shadow, table))
		return false;
	for (int part = 0; part < NUM_PARTS; part++)
		if (!open_part(shadow, part, mode))
			return false;

	rows = shadow->parts[PART_ROWS];
	return rows->rd_rel->relowner == table->rd_rel->relowner &&
		   same_columns(RelationGetDescr(table), RelationGetDescr(rows), true) &&
		   same_toast_options(table, rows) && is_trigger_untouched(shadow) &&
		   !has_mark(shadow, MARK_SPOILED);
}

/* Keeps vacuums and conversions off a relation, if any, and its TOAST table. */
static void
hold(Oid relid)
{
	Relation relation = OidIsValid(relid)
							? try_table_open(relid, ShareUpdateExclusiveLock)
							: NULL;

	if (relation == NULL)
		return;
	hold(relation->rd_rel->reltoastrelid);
	table_close(relation, NoLock);
}

/* Makes other conversions wait.  It comes before any lock that they could want. */
static void
hold_shadow(Oid relid)
{
	hold(get_relname_relid(part_name(PART_ROWS, relid), PG_TOAST_NAMESPACE));
}

Relation
open_owned_table(Oid relid, LOCKMODE mode)
{
	Relation table;

	PreventCommandIfReadOnly("an online conversion");
	require_owner(relid);
	hold_shadow(relid);
	table = table_open(relid, mode);
	require_owner(relid);

	if (table->rd_rel->relkind != RELKIND_RELATION ||
		table->rd_rel->relam != HEAP_TABLE_AM_OID ||
		!RelationIsPermanent(table) || relid < FirstNormalObjectId)
		ereport(ERROR,
				errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not an ordinary, logged table",
					   RelationGetRelationName(table)),
				errhint("Use snowflake_convert()."));

	/* Nor may a trigger or an index expression call us back. */
	CheckTableNotInUse(table, "convert");
	return table;
}

void
require_step(const Shadow *shadow, bool is_ready, const char *cause)
{
	if (!is_ready)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the shadow of table \"%s\" %s",
					   RelationGetRelationName(shadow->table), cause),
				errhint("Ask for the steps of the conversion again, and run them in order."));
}

/*
 * The work runs as the table's owner, who chose the functions in its indexes,
 * and sees all that was committed before we had the lock.
 */
void
begin_work(Shadow *shadow, Oid relid, LOCKMODE mode)
{
	bool is_current = open_shadow(shadow, open_owned_table(relid, mode),
								  RowExclusiveLock);

	require_step(shadow, is_current, "is missing or out of date");
	shadow->caller = become_role(shadow->table->rd_rel->relowner);
	PushActiveSnapshot(GetLatestSnapshot());
}

void
end_work(Shadow *shadow)
{
	PopActiveSnapshot();
	restore_role(shadow->caller);
	close_parts(shadow, NoLock);
	table_close(shadow->table, NoLock);
}

/* Gets vacuums and other conversions out of the way, before writers must wait. */
SQL_FUNCTION(idgen_shadow_hold);
Datum
idgen_shadow_hold(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);

	require_owner(relid);
	hold(relid);
	hold_shadow(relid);
	PG_RETURN_VOID();
}

/* PL/pgSQL cannot ask this, and its own error does not say what to do. */
SQL_FUNCTION(idgen_widen_may_commit);
Datum
idgen_widen_may_commit(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(SPI_inside_nonatomic_context());
}

/* Like pg_relation_size(), this is open to all, and keeps no lock. */
SQL_FUNCTION(idgen_shadow_state);
Datum
idgen_shadow_state(PG_FUNCTION_ARGS)
{
	Relation table = try_table_open(PG_GETARG_OID(0), AccessShareLock);
	Shadow shadow;
	Datum values[7] = {BoolGetDatum(false), BoolGetDatum(false)};
	bool nulls[7] = {0};

	if (table == NULL)
		PG_RETURN_NULL();

	if (open_shadow(&shadow, table, AccessShareLock))
	{
		values[1] = BoolGetDatum(true);
		values[2] = Int64GetDatum(shadow.state.pages);
		values[3] = Int64GetDatum(pages_copied(&shadow));
		values[4] = Int64GetDatum(
			RelationGetNumberOfBlocks(shadow.parts[PART_LOG]));
		values[5] = BoolGetDatum(shadow.state.is_live);
		values[6] = BoolGetDatum(shadow.state.is_live &&
								 has_mark(&shadow, MARK_VERIFIED(&shadow)));
	}
	else
		memset(&nulls[2], true, sizeof(nulls) - 2);
	values[0] = BoolGetDatum(OidIsValid(shadow.trigger));

	close_parts(&shadow, AccessShareLock);
	table_close(table, AccessShareLock);
	return return_record(fcinfo, values, nulls, lengthof(values));
}
