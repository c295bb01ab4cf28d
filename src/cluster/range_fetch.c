/*
 * range_fetch.c
 *		Fetching a sequencer's next range from the coordinator.
 *
 * One backend at a time fetches for a sequencer, so that ranges arrive in
 * rising request.  It holds a heavyweight lock: a wait for that can be cancelled,
 * and the lock goes when its holder does.  The time-out covers that wait too,
 * or a queue of callers would each sit out the time-outs of those before it.
 */
#include "postgres.h"

#include "catalog/pg_foreign_server.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "cluster/range_fetch.h"

/*
 * A bulk load empties a range in less time than a connection takes.  Above this
 * rate, each request is for twice as many ranges as the last.
 */
#define BULK_IDS_PER_MS 250
#define MAX_RANGES 32

typedef struct FetchRequest
{
	const SequencerKey *key;
	bool early; /* are there still IDs to serve? */
} FetchRequest;

/* Foreign servers have no sub-objects, so this tag is ours. */
static void
lock_sequencer(const SequencerKey *key)
{
	LOCKTAG tag;

	SET_LOCKTAG_OBJECT(tag, MyDatabaseId, ForeignServerRelationId,
					   hash_bytes((const unsigned char *) key,
								  sizeof(SequencerKey)),
					   1);
	coordinator_lock(&tag);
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

static void
fetch_range(void *arg)
{
	const FetchRequest *request = arg;
	const SequencerKey *key = request->key;
	RangeGrant grant = {.ranges = 1};
	long long held = -1;
	long long first;
	long long last;
	HeldRanges ranges;
	char *answer;

	lock_sequencer(key);
	grant.asked_at = GetCurrentTimestamp();
	if (range_cache_read(key, &ranges))
	{
		/* Has the lock's last holder done it for us? */
		if (ranges.prefetched.left > 0 ||
			(!request->early && ranges.current.left > 0))
			return;
		held = ranges.latest.last_id;
		grant.ranges = ranges_to_ask_for(&ranges, grant.asked_at);
	}

	answer =
		coordinator_exec(key->coordinator.server,
						 psprintf("sequencer_grant(%s::text, %d, %s, '%lld'::bigint)",
								  quote_literal_cstr(NameStr(key->name)),
								  grant.ranges, this_server_literal(), held));
	if (sscanf(answer, "(%lld,%lld)", &first, &last) != 2 || first <= held ||
		last < first || last - first == PG_INT64_MAX)
		elog(ERROR, "unexpected range from the coordinator: %s", answer);

	grant.last_id = last;
	grant.size = last - first + 1;
	range_cache_add(key, &grant);
}

/* For a caller that found no IDs.  Others may take the new ones first. */
void
range_fetch(const SequencerKey *key)
{
	FetchRequest request = {.key = key, .early = false};
	ErrorData *error = coordinator_try(COORDINATOR_TIMEOUT_MS, fetch_range,
									   &request);

	if (error != NULL)
		ReThrowError(error);
}

/*
 * For the caller that was told RANGE_PREFETCH_DUE.  If this fails, nobody tries again
 * until the range runs out, so an outage delays only this one call until then.
 */
void
range_prefetch(const SequencerKey *key)
{
	FetchRequest request = {.key = key, .early = true};
	ErrorData *error = coordinator_try(coordinator_spare_time_ms(), fetch_range,
									   &request);

	if (error != NULL)
		ereport(LOG_SERVER_ONLY,
				errcode(error->sqlerrcode),
				errmsg("could not fetch the next range of sequencer \"%s\" ahead of time: %s",
					   NameStr(key->name), error->message),
				error->detail_log ? errdetail_log("%s", error->detail_log) : 0,
				error->hint ? errhint("%s", error->hint) : 0);
}
