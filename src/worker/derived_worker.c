/*
 * derived_worker.c
 *		A worker ID that needs no setting and no coordinator.
 *
 * It is minus (group * 4 + turn), within the field.  The turn differs between a
 * primary and its successor; see timeline.c.  The group is a Citus node's own,
 * and anywhere else is drawn at each start.  Counting down from the top keeps
 * away from the small numbers that are leased or set by hand.
 */
#include "postgres.h"

#include "compat.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xlog.h"
#include "catalog/pg_namespace.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "engine/draw.h"
#include "runtime/events.h"
#include "runtime/guc.h"
#include "worker/worker_id.h"

/* How the connections that Citus opens to other nodes begin their names. */
#define CITUS_CONNECTION "citus_internal"

#define NO_CITUS (-1)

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
static int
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

/* So that unrelated clusters, nearly all on timeline 1, use all four turns. */
static uint32
cluster_hash(void)
{
	uint64 identifier = GetSystemIdentifier();

	return hash_bytes_uint32(hash_bytes_uint32((uint32) identifier) ^
							 (uint32) (identifier >> 32));
}

/*
 * Fails, or returns WORKER_UNSET, if a Citus group gives no worker.  That never
 * depends on the turn, or a promotion could fail.  Not for use on a standby.
 */
int
derived_worker(const Layout *layout, uint32 resets, bool missing_ok)
{
	int64 largest = layout_max(layout, FIELD_WORKER);
	int64 group = citus_group();
	uint32 turn = largest + 1 >= TURNS ? timeline_turn() : 0;

	/*
	 * A draw leaves out the last eighth of the groups, which have the smallest
	 * workers, and group 0, which has worker 0.
	 */
	int64 choices = (largest + 1) / TURNS * 7 / 8 - 1;
	bool is_drawn = group == NO_CITUS && choices > 0;
	bool lacks_metadata = lacks_citus_metadata();
	int worker;

	if (is_drawn)
	{
		group = 1 + draw_choice(choices, resets);
		turn += cluster_hash();
	}
	group = Max(group, 0);
	worker = (int) (-(group * TURNS + turn % TURNS) & largest);

	if (is_drawn)
		draw_log_worker(layout->bits[FIELD_WORKER], worker);
	if (!lacks_metadata && group * TURNS <= largest)
		return worker;
	if (missing_ok)
		return WORKER_UNSET;

	count_event(EVENT_WORKER_ERROR);
	if (lacks_metadata)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("this Citus node does not know its group"),
				errdetail("Citus does not sync metadata to it, so its worker ID would be the coordinator's."),
				errhint("Run start_metadata_sync_to_all_nodes() on the coordinator, or lease worker IDs by setting idgen.coordinator."));
	ereport(ERROR,
			errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("Citus group %d does not fit layout \"%s\"", (int) group, layout_text(layout)),
			errdetail("The layout has %d worker bits, so a worker ID can be derived for groups up to %d.",
					  layout->bits[FIELD_WORKER], (int) (largest / TURNS)),
			errhint("Use a layout with more worker bits, or give each node its own idgen.worker_id in postgresql.conf."));
}
