/*
 * shadow_parts.c
 *		Creating and dropping a shadow's relations, indexes and trigger.
 *
 * These calls are those of make_new_heap() in cluster.c.  SQL will not do,
 * because what it can create, it can also alter, dump and publish.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "access/reloptions.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/heap.h"
#include "catalog/index.h"
#include "catalog/indexing.h"
#include "catalog/pg_am.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "catalog/toasting.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "commands/tablespace.h"
#include "commands/trigger.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_utilcmd.h"
#include "storage/bufmgr.h"
#include "tcop/tcopprot.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "convert/shadow.h"
#include "util/extension_lookup.h"

void
drop_object(Oid catalog, Oid object)
{
	ObjectAddress address = {catalog, object, 0};

	performDeletion(&address, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();
}

/*
 * Puts a relation in a schema.  A heap is also marked as unpopulated, so that no
 * query can read it, and a part as secured, so that pg_stats does not show it.
 */
void
hide_in(Oid relid, Oid schema)
{
	Relation catalog = table_open(RelationRelationId, RowExclusiveLock);
	HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(relid));
	Form_pg_class form;

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for relation %u", relid);
	form = (Form_pg_class) GETSTRUCT(row);
	form->relnamespace = schema;
	form->relispopulated = form->relkind == RELKIND_INDEX;
	if (form->relkind == RELKIND_MATVIEW)
		form->relrowsecurity = true;
	CatalogTupleUpdate(catalog, &row->t_self, row);
	table_close(catalog, RowExclusiveLock);
	CommandCounterIncrement();
}

/*
 * Only the method, keys, options and predicate of the definition count.
 *
 * DefineIndex() refuses a relation in pg_toast, and allow_system_table_mods
 * must not be on while the owner's functions run.  So the part visits the
 * table's schema meanwhile.  It is open, so those functions cannot alter it.
 */
static void
create_index(Shadow *shadow, ShadowPart part, char *name,
			 const char *definition, Oid tablespace)
{
	Oid relid = shadow->state.parts[part];
	List *parsed = pg_parse_query(definition);
	IndexStmt *stmt = list_length(parsed) == 1
						  ? (IndexStmt *) linitial_node(RawStmt, parsed)->stmt
						  : NULL;
	ObjectAddress index;

	if (stmt == NULL || !IsA(stmt, IndexStmt))
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("definition must be one CREATE INDEX statement"));
	stmt->idxname = name;
	stmt->unique = stmt->concurrent = stmt->if_not_exists = false;
	stmt->tableSpace = get_tablespace_name(
		OidIsValid(tablespace) ? tablespace : MyDatabaseTableSpace);

	hide_in(relid, RelationGetNamespace(shadow->table));
	stmt = transformIndexStmt(relid, stmt, definition);
	index = define_index(relid, stmt);
	CommandCounterIncrement();
	hide_in(index.objectId, PG_TOAST_NAMESPACE);
	hide_in(relid, PG_TOAST_NAMESPACE);
}

static void
create_part(Shadow *shadow, ShadowPart part, TupleDesc columns, Datum options)
{
	Form_pg_class table = shadow->table->rd_rel;
	DefElem *no_autovacuum = makeDefElem("autovacuum_enabled",
										 (Node *) makeString("off"), -1);
	ObjectAddress owner = {RelationRelationId, table->oid, 0};
	ObjectAddress made = {RelationRelationId, InvalidOid, 0};

	/* From 18, a copy is what brings a descriptor's derived fields up to date. */
	columns = CreateTupleDescCopy(columns);
	options = transformRelOptions(options, list_make1(no_autovacuum), NULL,
								  NULL, false, false);
	made.objectId =
		heap_create_with_catalog(part_name(part, table->oid),
								 PG_TOAST_NAMESPACE, table->reltablespace,
								 InvalidOid, InvalidOid, InvalidOid,
								 table->relowner, HEAP_TABLE_AM_OID, columns,
								 NIL, RELKIND_MATVIEW, RELPERSISTENCE_PERMANENT,
								 false, false, ONCOMMIT_NOOP, options, false,
								 true, true, InvalidOid, NULL);
	recordDependencyOn(&made, &owner, DEPENDENCY_AUTO);
	CommandCounterIncrement();
	hide_in(made.objectId, PG_TOAST_NAMESPACE);
	NewRelationCreateToastTable(made.objectId,
								relation_options(table->reltoastrelid));

	shadow->parts[part] = table_open(made.objectId, AccessExclusiveLock);
	shadow->state.parts[part] = made.objectId;
	shadow->state.part_files[part] = shadow->parts[part]->rd_rel->relfilenode;
}

/* CreateTupleDescCopy() would keep the cached offsets of the narrow row. */
static TupleDesc
wide_columns(Relation table, ArrayType *attnums)
{
	TupleDesc columns = CreateTemplateTupleDesc(table->rd_att->natts);
	Datum *values;
	int count;

	for (int i = 1; i <= columns->natts; i++)
		TupleDescCopyEntry(columns, (AttrNumber) i, table->rd_att, (AttrNumber) i);
	deconstruct_array(attnums, INT2OID, sizeof(int16), true, TYPALIGN_SHORT,
					  &values, NULL, &count);
	for (int i = 0; i < count; i++)
	{
		AttrNumber attnum = DatumGetInt16(values[i]);
		Oid type = get_atttype(RelationGetRelid(table), attnum);

		if (attnum < 1 || (type != INT2OID && type != INT4OID))
			ereport(ERROR,
					errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("column %d of table \"%s\" is no smallint or integer",
						   attnum, RelationGetRelationName(table)));
		TupleDescInitEntry(columns, attnum,
						   get_attname(RelationGetRelid(table), attnum, false),
						   INT8OID, -1, 0);
	}
	return columns;
}

static TupleDesc
entry_columns(void)
{
	TupleDesc columns = CreateTemplateTupleDesc(NUM_ENTRY_COLUMNS);

	TupleDescInitEntry(columns, ENTRY_KEY, "place", INT8OID, -1, 0);
	TupleDescInitEntry(columns, ENTRY_XMIN, "writer", INT4OID, -1, 0);
	TupleDescInitEntry(columns, ENTRY_DATA, "data", BYTEAOID, -1, 0);
	TupleDescAttr(columns, ENTRY_DATA - 1)->attstorage = TYPSTORAGE_PLAIN;
	return columns;
}

/* It must also fire for a subscription, which only a superuser can ask in SQL. */
static void
fire_always(Oid trigger)
{
	Relation catalog = table_open(TriggerRelationId, RowExclusiveLock);
	HeapTuple row = get_catalog_object_by_oid(catalog, Anum_pg_trigger_oid,
											  trigger);

	((Form_pg_trigger) GETSTRUCT(row))->tgenabled = TRIGGER_FIRES_ALWAYS;
	CatalogTupleUpdate(catalog, &row->t_self, row);
	table_close(catalog, RowExclusiveLock);
	CommandCounterIncrement();
}

/* The caller has locked out all writers, and is one of idgen's SQL functions. */
void
set_trigger(Shadow *shadow, bool is_live, FunctionCallInfo fcinfo)
{
	CreateTrigStmt *stmt = makeNode(CreateTrigStmt);
	Oid function = function_in_schema(get_func_namespace(fcinfo->flinfo->fn_oid),
									  "idgen_shadow_trigger", 0, NULL);
	uint32 fields[NUM_STATE_FIELDS];

	if (OidIsValid(shadow->trigger))
		drop_object(TriggerRelationId, shadow->trigger);

	if (!is_live)
	{
		/* The marker fills its page, since only a full page is pruned when read. */
		Size size = MaxHeapTupleSize - 128;
		ItemPointerData marker = add_entry(shadow->parts[PART_LOG], 0,
										   InvalidTransactionId, palloc0(size),
										   size);

		shadow->state.marker_page = ItemPointerGetBlockNumber(&marker);
		shadow->state.marker_offset = ItemPointerGetOffsetNumber(&marker);
	}
	shadow->state.is_live = is_live;
	shadow->state.made_by = GetCurrentTransactionId();

	memcpy(fields, &shadow->state, sizeof(fields));
	for (int i = 0; i < NUM_STATE_FIELDS; i++)
		stmt->args = lappend(stmt->args, makeString(psprintf("%u", fields[i])));
	stmt->args = lappend(stmt->args, makeString("idgen"));
	stmt->trigname = "idgen_shadow";
	stmt->row = true;
	stmt->timing = TRIGGER_TYPE_AFTER;
	stmt->events = TRIGGER_TYPE_INSERT | TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE;
	shadow->trigger = CreateTrigger(stmt, NULL, RelationGetRelid(shadow->table),
									InvalidOid, InvalidOid, InvalidOid,
									function, InvalidOid, NULL, true, false)
						  .objectId;
	CommandCounterIncrement();
	fire_always(shadow->trigger);
}

SQL_FUNCTION(idgen_shadow_create);
Datum
idgen_shadow_create(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);
	Relation table = open_owned_table(relid, AccessExclusiveLock);
	TupleDesc columns = wide_columns(table, PG_GETARG_ARRAYTYPE_P(1));
	Shadow shadow;
	bool has_trigger = find_trigger(&shadow, table);

	require_step(&shadow, !has_trigger, "exists already");
	create_part(&shadow, PART_ROWS, columns, relation_options(relid));
	create_part(&shadow, PART_MAP, entry_columns(), (Datum) 0);
	create_part(&shadow, PART_LOG, entry_columns(), (Datum) 0);
	create_index(&shadow, PART_MAP, psprintf("idgen_map_%u_index", relid),
				 "CREATE INDEX ON map (place, writer)",
				 table->rd_rel->reltablespace);

	shadow.state.table_file = table->rd_rel->relfilenode;
	shadow.state.pages = RelationGetNumberOfBlocks(table);
	set_trigger(&shadow, false, fcinfo);

	close_parts(&shadow, NoLock);
	table_close(table, NoLock);
	PG_RETURN_VOID();
}

SQL_FUNCTION(idgen_shadow_create_index);
Datum
idgen_shadow_create_index(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);
	Oid original = PG_GETARG_OID(3);
	Shadow shadow;

	begin_work(&shadow, relid, AccessShareLock);
	require_step(&shadow, !shadow.state.is_live, "is in use by writers");
	create_index(&shadow, PART_ROWS,
				 psprintf("idgen_shadow_%u_" INT64_FORMAT, relid,
						  PG_GETARG_INT64(1)),
				 text_to_cstring(PG_GETARG_TEXT_PP(2)),
				 get_rel_tablespace(IndexGetRelation(original, true) == relid
										? original
										: relid));
	end_work(&shadow);
	PG_RETURN_VOID();
}

SQL_FUNCTION(idgen_shadow_drop_index);
Datum
idgen_shadow_drop_index(PG_FUNCTION_ARGS)
{
	Oid index = PG_GETARG_OID(1);
	Shadow shadow;

	begin_work(&shadow, PG_GETARG_OID(0), AccessShareLock);
	require_step(&shadow, !shadow.state.is_live, "is in use by writers");
	require_step(&shadow,
				 IndexGetRelation(index, true) == shadow.state.parts[PART_ROWS],
				 "has no such index");
	end_work(&shadow);
	drop_object(RelationRelationId, index);
	PG_RETURN_VOID();
}

/*
 * Drops the trigger, or if that is gone, the parts, for which writers need not
 * wait.  The table may have become one that cannot have a shadow.
 */
SQL_FUNCTION(idgen_shadow_drop);
Datum
idgen_shadow_drop(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);
	Relation table;
	Shadow shadow;

	PreventCommandIfReadOnly("an online conversion");
	require_owner(relid);
	table = table_open(relid, ShareUpdateExclusiveLock);
	CheckTableNotInUse(table, "convert");

	if (find_trigger(&shadow, table))
		drop_object(TriggerRelationId, shadow.trigger);
	else
		for (int part = 0; part < NUM_PARTS; part++)
		{
			Oid found = get_relname_relid(part_name(part, relid),
										  PG_TOAST_NAMESPACE);

			if (OidIsValid(found))
				drop_object(RelationRelationId, found);
		}
	table_close(table, NoLock);
	PG_RETURN_VOID();
}
