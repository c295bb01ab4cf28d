/*
 * range_fetch.c
 *		Fetching a sequencer's next range from the coordinator.
 *
 * One backend at a time fetches for a sequencer, so that ranges arrive in
 * rising order.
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
#include "utils/inval.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

#include "cluster/range_cache.h"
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

	foreach (cell, range_cache_list(NULL))
	{
		const SequencerKey *other = &((RangeSlot *) lfirst(cell))->key;
		Oid server = other->coordinator.server;

		if (strcmp(NameStr(other->name), NameStr(key->name)) == 0 &&
			(server == key->coordinator.server
				 ? other->coordinator.version != key->coordinator.version
				 : !SearchSysCacheExists1(FOREIGNSERVEROID,
										  ObjectIdGetDatum(server))))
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

static RangeGrant
ask_coordinator(const SequencerKey *key, const HeldRanges *ranges,
				Deadline deadline)
{
	int64 held = ranges->latest.size > 0 ? ranges->latest.last_id : -1;
	TimestampTz now = GetCurrentTimestamp();
	RangeGrant grant = {.ranges = ranges_to_ask_for(ranges, now), .asked_at = now};
	CoordinatorCall call =
		{.function = "sequencer_grant($1::text, $2::integer, $3::text, $4::bigint)",
		 .nargs = 4,
		 .args = {NameStr(key->name), number_argument(grant.ranges),
				  this_server_name(), number_argument(held)},
		 .select_list = "last_id, last_id - first_id + 1",
		 .ncolumns = 2};

	coordinator_call(key->coordinator.server, &call, deadline);
	grant.last_id = number_column(call.columns[0], 0, PG_INT64_MAX);

	/* The range must lie above the one held. */
	grant.size = number_column(call.columns[1], 1,
							   held < 0 ? Min(grant.last_id, PG_INT64_MAX - 1) + 1
										: grant.last_id - held);
	return grant;
}

static void
fetch_in_turn(void *arg, Deadline deadline)
{
	const FetchRequest *request = arg;
	const SequencerKey *key = request->key;
	HeldRanges ranges = {0};
	RangeGrant grant;

	/* Another backend may have fetched a range while we waited. */
	(void) range_cache_find(key, &ranges);
	if (ranges.prefetched.left > 0 ||
		(!request->early && ranges.current.left > 0) || !key_is_current(key))
		return;

	grant = ask_coordinator(key, &ranges, deadline);
	discard_other_versions(key);
	range_cache_add(key, &grant);
}

/*
 * Fetches for a caller that found no IDs, or "early" for the one that was told
 * RANGE_PREFETCH_DUE.  The caller must then look the slot up again, and may
 * find that other backends have already taken the new IDs.
 *
 * An early failure is only logged, and nobody tries again until the range runs
 * out.  So until then, an outage delays just this one call.
 */
void
range_fetch(const SequencerKey *key, bool early)
{
	FetchRequest request = {.key = key, .early = early};
	LOCKTAG turn;
	ErrorData *error;

	/* One lock for all versions, on a catalog whose pages nothing else locks. */
	SET_LOCKTAG_PAGE(turn, MyDatabaseId, ForeignServerRelationId,
					 hash_combine(string_hash(idgen_coordinator, NAMEDATALEN),
								  string_hash(NameStr(key->name), NAMEDATALEN)));
	if (!early)
		count_event(EVENT_RANGE_WAIT);
	error = coordinator_try(&turn, early, fetch_in_turn, &request);
	if (error == NULL)
		return;

	count_event(early ? EVENT_RANGE_PREFETCH_ERROR : EVENT_RANGE_ERROR);
	if (!early)
		ReThrowError(error);
	coordinator_log_failure(psprintf("fetch the next range of sequencer \"%s\" ahead of time",
									 NameStr(key->name)),
							error);
}
