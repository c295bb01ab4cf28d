/*
 * derived_worker.c
 *		A worker ID that follows from the Citus group and the timeline.
 *
 * Both differ between servers that share their configuration and data: each
 * Citus node has its own group, and a promotion starts a new timeline.  They
 * make a slot, group * 4 + (timeline - 1) mod 4, and the worker is minus that.
 * So a fresh server is worker 0, and the others count down from the top of the
 * field, away from the small numbers that people set by hand.
 */
#include "postgres.h"

#include "compat.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xlog.h"
#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "runtime/events.h"
#include "runtime/guc.h"
#include "worker/derived_worker.h"

/* How the connections that Citus opens to other nodes begin their names. */
#define CITUS_CONNECTION "citus_internal"

#define TIMELINE_BITS 2
#define TIMELINES (1 << TIMELINE_BITS)

static Oid group_table;

/*
 * Citus invalidates the table when a node joins.  Until we have seen the table,
 * any new relation may be it.
 */
static void
note_relation_change(Datum arg, Oid relation)
{
	if (!OidIsValid(group_table) || !OidIsValid(relation) ||
		relation == group_table)
		auto_worker_version++;
}

/* Reads the first column of one of Citus's tables.  Returns false if it is empty. */
static bool
read_first_number(Oid relid, int *number)
{
	Relation table = table_open(relid, AccessShareLock);
	SysScanDesc scan = systable_beginscan(table, InvalidOid, false, NULL, 0, NULL);
	HeapTuple tuple = systable_getnext(scan);
	bool found = HeapTupleIsValid(tuple);
	bool isnull;

	if (found)
		*number = DatumGetInt32(
			heap_getattr(tuple, 1, RelationGetDescr(table), &isnull));
	systable_endscan(scan);
	table_close(table, AccessShareLock);
	return found;
}

/* This database's Citus group, or NO_CITUS. */
int
citus_group(void)
{
	static bool watching = false;
	int group = NO_CITUS;

	if (!watching)
		CacheRegisterRelcacheCallback(note_relation_change, (Datum) 0);
	watching = true;

	group_table = get_relname_relid("pg_dist_local_group", PG_CATALOG_NAMESPACE);
	if (OidIsValid(group_table))
		(void) read_first_number(group_table, &group);
	return group;
}

/*
 * A worker node to which Citus does not sync metadata is in group 0, like the
 * coordinator.  It gives itself away by running another node's queries while it
 * knows of no node at all.
 */
static bool
lacks_citus_metadata(void)
{
	Oid nodes = get_relname_relid("pg_dist_node", PG_CATALOG_NAMESPACE);
	int node;

	return strncmp(application_name, CITUS_CONNECTION,
				   strlen(CITUS_CONNECTION)) == 0 &&
		   OidIsValid(nodes) && citus_group() == 0 &&
		   !read_first_number(nodes, &node);
}

/*
 * Returns false if the group does not fit the layout.  That never depends on
 * the timeline, or a promotion could make a layout fail.  Not for use on a
 * standby.
 */
bool
derived_worker_find(const Layout *layout, int *worker)
{
	int group = citus_group();
	int64 slot = (int64) Max(group, 0) * TIMELINES;

	if (slot > layout_max(layout, FIELD_WORKER))
		return false;
	if (idgen_auto_worker == AUTO_WORKER_DERIVED &&
		layout->bits[FIELD_WORKER] >= TIMELINE_BITS)
		slot += (primary_timeline() - 1) % TIMELINES;

	*worker = (int) (-slot & layout_max(layout, FIELD_WORKER));
	return true;
}

int
derived_worker(const Layout *layout)
{
	bool lacks_metadata = lacks_citus_metadata();
	int worker;

	if (!lacks_metadata && derived_worker_find(layout, &worker))
		return worker;

	count_event(EVENT_WORKER_ERROR);
	if (lacks_metadata)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("this Citus node does not know its group"),
				errdetail("Citus does not sync metadata to it, so its worker ID would be the coordinator's."),
				errhint("Run start_metadata_sync_to_all_nodes() on the coordinator, or set idgen.auto_worker to leased."));
	ereport(ERROR,
				errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("Citus group %d does not fit layout \"%s\"",
					   citus_group(), layout_text(layout)),
				errdetail("The layout has %d worker bits, so a worker ID can be derived for groups up to %d.",
						  layout->bits[FIELD_WORKER],
						  (int) (layout_max(layout, FIELD_WORKER) / TIMELINES)),
				errhint("Use a layout with more worker bits, or give each node its own idgen.worker_id in postgresql.conf."));
}

/* For the coordinator, which leases other workers on each timeline. */
SQL_FUNCTION(idgen_timeline);
Datum
idgen_timeline(PG_FUNCTION_ARGS)
{
	PreventCommandDuringRecovery("idgen_timeline()");
	PG_RETURN_INT64(primary_timeline());
}
