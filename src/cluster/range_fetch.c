/*
 * range_fetch.c
 *		Fetching a sequencer's next range from the coordinator.
 *
 * One backend at a time fetches for a sequencer, so that ranges arrive in
 * rising order.  It holds a heavyweight lock, because a wait for that can be
 * cancelled and an error releases it.  The time limit covers that wait too, or
 * each caller in a queue would sit out the time-outs of those before it.
 *
 * Ranges are kept for each version of the foreign server, since a changed one
 * may lead to another coordinator.  Backends can see different versions at
 * once, and a rollback brings an old one back.  For IDs to keep rising, only
 * the version that fetched last may hold any: a fetch discards what the others
 * have left.
 */
#include "postgres.h"

#include "catalog/pg_foreign_server.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/inval.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

#include "cluster/range_fetch.h"
#include "runtime/events.h"
#include "runtime/guc.h"

/*
 * A bulk load empties a range in less time than a connection takes.  Above this
 * rate, each request is for twice as many ranges as the last.
 */
#define BULK_IDS_PER_MS 250
#define MAX_RANGES 32

typedef struct FetchRequest
{
	const SequencerKey *key;
	bool early; /* true if the current range is not yet used up */
} FetchRequest;

/*
 * Locks the sequencer for all versions of the foreign server.
 *
 * Citus runs one transaction in several backends of a server.  If one of them
 * waits for another, it sees a deadlock and cancels the transaction, except for
 * kinds of lock that are never held for long.  So ours is a page lock, on a
 * catalog whose pages nothing else locks.
 */
static void
lock_sequencer(const SequencerKey *key)
{
	LOCKTAG tag;

	SET_LOCKTAG_PAGE(tag, MyDatabaseId, ForeignServerRelationId,
					 hash_combine(string_hash(idgen_coordinator, NAMEDATALEN),
								  string_hash(NameStr(key->name), NAMEDATALEN)));
	coordinator_lock(&tag);
}

/* The foreign server may have been changed while we waited, or long before. */
static bool
key_is_current(const SequencerKey *key)
{
	Coordinator now;

	AcceptInvalidationMessages();
	return coordinator_find(&now) && now.server == key->coordinator.server &&
		   now.version == key->coordinator.version;
}

/*
 * A foreign server that we cannot see counts as another version of ours: one of
 * the two may have replaced the other in a transaction that is still open.
 */
static void
discard_other_versions(const SequencerKey *key)
{
	ListCell *cell;

	foreach (cell, range_cache_namesakes(key))
	{
		const SequencerKey *other = lfirst(cell);
		Oid server = other->coordinator.server;

		if (server == key->coordinator.server ||
			!SearchSysCacheExists1(FOREIGNSERVEROID, ObjectIdGetDatum(server)))
			range_cache_discard(other);
	}
}

static int
ranges_to_ask_for(const HeldRanges *ranges, TimestampTz now)
{
	const RangeGrant *latest = &ranges->latest;
	int64 drawn = latest->size - ranges->current.left;
	int64 elapsed_ms = TimestampDifferenceMilliseconds(latest->asked_at, now);

	if (drawn / BULK_IDS_PER_MS > elapsed_ms)
		return Min(latest->ranges * 2, MAX_RANGES);
	return Max(latest->ranges / 2, 1);
}

/* "held" is the end of the last range that this server was granted, or -1. */
static void
ask_coordinator(const SequencerKey *key, int64 held, RangeGrant *grant)
{
	CoordinatorCall call =
		{.function = "sequencer_grant($1::text, $2::integer, $3::text, $4::bigint)",
		 .nargs = 4,
		 .args = {NameStr(key->name), number_argument(grant->ranges),
				  this_server_name(), number_argument(held)},
		 .select_list = "last_id, last_id - first_id + 1",
		 .ncolumns = 2};

	coordinator_exec(key->coordinator.server, &call);
	grant->last_id = number_column(call.columns[0], 0, PG_INT64_MAX);

	/* The range must lie above the one held. */
	grant->size = number_column(call.columns[1], 1,
								held < 0
									? Min(grant->last_id, PG_INT64_MAX - 1) + 1
									: grant->last_id - held);
}

static void
fetch_range(void *arg)
{
	const FetchRequest *request = arg;
	const SequencerKey *key = request->key;
	RangeGrant grant = {.ranges = 1};
	int64 held = -1;
	HeldRanges ranges;

	lock_sequencer(key);
	if (!key_is_current(key))
		return;
	grant.asked_at = GetCurrentTimestamp();
	if (range_cache_read(key, &ranges))
	{
		/* Another backend may have fetched a range while we waited. */
		if (ranges.prefetched.left > 0 ||
			(!request->early && ranges.current.left > 0))
			return;
		held = ranges.latest.last_id;
		grant.ranges = ranges_to_ask_for(&ranges, grant.asked_at);
	}

	ask_coordinator(key, held, &grant);
	discard_other_versions(key);
	range_cache_add(key, &grant);
}

/*
 * Fetches for a caller that found no IDs.  The caller must then look the slot
 * up again, and may find that other backends have already taken the new IDs.
 */
void
range_fetch(const SequencerKey *key)
{
	FetchRequest request = {.key = key, .early = false};
	ErrorData *error;

	count_event(EVENT_RANGE_WAIT);
	error = coordinator_try(COORDINATOR_TIMEOUT_MS, fetch_range, &request);
	if (error == NULL)
		return;
	count_event(EVENT_RANGE_ERROR);
	ReThrowError(error);
}

/*
 * Fetches for the caller that was told RANGE_PREFETCH_DUE.  A failure is only
 * logged, and nobody tries again until the range runs out.  So until then, an
 * outage delays just this one call.
 */
void
range_prefetch(const SequencerKey *key)
{
	FetchRequest request = {.key = key, .early = true};
	ErrorData *error = coordinator_try(coordinator_spare_time_ms(), fetch_range,
									   &request);

	if (error == NULL)
		return;
	count_event(EVENT_RANGE_PREFETCH_ERROR);
	ereport(LOG_SERVER_ONLY,
				errcode(error->sqlerrcode),
				errmsg("could not fetch the next range of sequencer \"%s\" ahead of time: %s",
					   NameStr(key->name), error->message),
				error->detail_log ? errdetail_log("%s", error->detail_log) : 0,
				error->hint ? errhint("%s", error->hint) : 0);
}
