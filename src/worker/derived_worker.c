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

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xlog.h"
#include "catalog/pg_control.h"
#include "catalog/pg_namespace.h"
#include "common/hashfn.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "engine/generator.h"
#include "worker/worker_id.h"

/* How the connections that Citus opens to other nodes begin their names. */
#define CITUS_CONNECTION "citus_internal"

#define NONE (-1)

/* Citus invalidates its tables when a node joins, and any new relation may be one. */
static void
note_relation_change(Datum arg, Oid relation)
{
	configuration_version++;
}

/* The first number in one of Citus's tables, or NONE if that is missing or empty. */
static int
first_number_in(const char *name)
{
	Oid relid = get_relname_relid(name, PG_CATALOG_NAMESPACE);
	int number = NONE;
	Relation table;
	SysScanDesc scan;
	HeapTuple tuple;
	bool isnull;

	if (!OidIsValid(relid))
		return NONE;
	table = table_open(relid, AccessShareLock);
	scan = systable_beginscan(table, InvalidOid, false, NULL, 0, NULL);
	if (HeapTupleIsValid(tuple = systable_getnext(scan)))
		number = DatumGetInt32(
			heap_getattr(tuple, 1, RelationGetDescr(table), &isnull));
	systable_endscan(scan);
	table_close(table, AccessShareLock);
	return number;
}

/*
 * This database's Citus group, or NONE if it knows of no cluster.
 *
 * Citus puts a server that knows of no node in group 0, like a coordinator.
 * That may also be a worker node to which it does not sync metadata, which
 * gives itself away by running another node's queries.
 */
static int
citus_group(bool *lacks_metadata)
{
	static bool watching = false;
	int group;
	bool is_alone;

	if (!watching)
		CacheRegisterRelcacheCallback(note_relation_change, (Datum) 0);
	watching = true;

	group = first_number_in("pg_dist_local_group");
	is_alone = group == 0 && first_number_in("pg_dist_node") == NONE;
	*lacks_metadata = is_alone && strncmp(application_name, CITUS_CONNECTION,
										  strlen(CITUS_CONNECTION)) == 0;
	return is_alone ? NONE : group;
}

/*
 * So that unrelated clusters, nearly all on timeline 1, use all four turns.  A
 * primary and its successor must agree on this, so the system identifier will
 * not do: pg_createsubscriber changes it.  It keeps initdb's nonce, of which a
 * worker gives away no more than two bits of a hash.
 */
static uint32
cluster_hash(void)
{
	return hash_bytes((const unsigned char *) GetMockAuthenticationNonce(),
					  MOCK_AUTH_NONCE_LEN);
}

/*
 * Fails, or returns WORKER_UNSET, if a Citus group gives no worker.  That never
 * depends on the turn, or a promotion could fail.  Not for use on a standby.
 */
int
derived_worker(const Layout *layout, uint32 resets, bool missing_ok)
{
	int64 largest = layout_max(layout, FIELD_WORKER);
	bool lacks_metadata;
	int64 group = citus_group(&lacks_metadata);
	uint32 turn = largest + 1 >= TURNS ? timeline_turn() : 0;

	/*
	 * A draw leaves out the last eighth of the groups, which have the smallest
	 * workers, and group 0, which has worker 0.
	 */
	int64 choices = (largest + 1) / TURNS * 7 / 8 - 1;
	bool is_drawn = group == NONE && choices > 0;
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
				errdetail("Citus does not sync metadata to it, so its worker ID could be another node's."),
				errhint("Run start_metadata_sync_to_all_nodes() on the coordinator, or lease worker IDs by setting idgen.coordinator."));
	ereport(ERROR,
			errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("Citus group %d does not fit layout \"%s\"", (int) group, layout_text(layout)),
			errdetail("The layout has %d worker bits, so a worker ID can be derived for groups up to %d.",
					  layout->bits[FIELD_WORKER], (int) (largest / TURNS)),
			errhint("Use a layout with more worker bits, or give each node its own idgen.worker_id in postgresql.conf."));
}
