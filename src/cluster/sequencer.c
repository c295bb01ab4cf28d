/*
 * sequencer.c
 *		sequencer_nextval() and the view sequencer_status.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "cluster/range_cache.h"
#include "runtime/guc.h"
#include "runtime/write_check.h"
#include "util/fmgr_util.h"

/* The slot that this place in a query used last, and what led to it. */
typedef struct CallSite
{
	RangeSlotRef ref;
	uint64 version;			/* void once configuration_version differs */
	int name_length;		/* -1 if spaces made it too long to keep */
	char name[NAMEDATALEN]; /* as the caller wrote it */
} CallSite;

static inline bool
site_matches(const CallSite *site, const text *name)
{
	return site->name_length == (int) VARSIZE_ANY_EXHDR(name) &&
		   memcmp(site->name, VARDATA_ANY(name), site->name_length) == 0 &&
		   site->version == configuration_version;
}

/* Points the call site at the sequencer's slot, if it has one. */
static SequencerKey
resolve(CallSite *site, const text *name)
{
	SequencerKey key = {.database = MyDatabaseId};
	int length = (int) VARSIZE_ANY_EXHDR(name);

	*site = (CallSite){.version = configuration_version};
	namestrcpy(&key.name, registry_name(name));
	key.coordinator = coordinator_require();

	site->name_length = length <= NAMEDATALEN ? length : -1;
	memcpy(site->name, VARDATA_ANY(name), Min(length, NAMEDATALEN));
	site->ref = range_cache_find(&key, NULL);
	return key;
}

/*
 * Finds the slot anew, and fetches ranges until we get an ID.  "prefetch_due"
 * is true if the caller was just told RANGE_PREFETCH_DUE, which is said only
 * once.
 */
static pg_noinline int64
next_id_slowly(CallSite *site, const text *name, bool prefetch_due)
{
	for (;; prefetch_due = false)
	{
		SequencerKey key = resolve(site, name);
		int64 id;
		RangeResult answer = prefetch_due ? RANGE_PREFETCH_DUE
										  : range_cache_take(site->ref, &id);

		if (answer == RANGE_OK)
			return id;
		range_fetch(&key, answer == RANGE_PREFETCH_DUE);
	}
}

SQL_FUNCTION(idgen_sequencer_nextval);
Datum
idgen_sequencer_nextval(PG_FUNCTION_ARGS)
{
	CallSite *site = fcinfo->flinfo->fn_extra;
	RangeResult answer = RANGE_EMPTY;
	const text *name;
	int64 id;

	check_can_generate(fcinfo);
	require_argument(fcinfo, 0, "name");
	name = PG_GETARG_RAW_VARLENA_P(0);
	if (unlikely(VARATT_IS_COMPRESSED(name) || VARATT_IS_EXTERNAL(name)))
		name = cstring_to_text(registry_name(name));

	if (unlikely(site == NULL))
		site = fcinfo->flinfo->fn_extra =
			MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(CallSite));
	else if (likely(site_matches(site, name)))
		answer = range_cache_take(site->ref, &id);

	if (unlikely(answer != RANGE_OK))
		id = next_id_slowly(site, name, answer == RANGE_PREFETCH_DUE);
	PG_RETURN_INT64(id);
}

static HeapTuple
status_row(TupleDesc type, const RangeSlot *slot)
{
	const HeldRanges *ranges = &slot->ranges;
	IdRange next = ranges->current.left > 0 ? ranges->current
											: ranges->prefetched;
	Datum values[] = {
		CStringGetTextDatum(NameStr(slot->key.name)),
		Int64GetDatum(next.last_id - Max(next.left - 1, 0)),
		Int64GetDatum(ranges->current.left),
		Int64GetDatum(ranges->prefetched.left),
		TimestampTzGetDatum(ranges->latest.asked_at),
	};
	bool nulls[lengthof(values)] = {[1] = next.left == 0};

	return heap_form_tuple(type, values, nulls);
}

SQL_FUNCTION(idgen_sequencer_stock);
Datum
idgen_sequencer_stock(PG_FUNCTION_ARGS)
{
	FuncCallContext *calls;
	List *slots;

	if (SRF_IS_FIRSTCALL())
	{
		MemoryContext caller;
		Coordinator coordinator;

		calls = SRF_FIRSTCALL_INIT();
		caller = MemoryContextSwitchTo(calls->multi_call_memory_ctx);
		if (get_call_result_type(fcinfo, NULL, &calls->tuple_desc) !=
			TYPEFUNC_COMPOSITE)
			elog(ERROR, "return type must be a row type");
		BlessTupleDesc(calls->tuple_desc);
		if (coordinator_find(&coordinator))
			calls->user_fctx = range_cache_list(&coordinator);
		MemoryContextSwitchTo(caller);
	}

	calls = SRF_PERCALL_SETUP();
	slots = calls->user_fctx;
	if ((int) calls->call_cntr < list_length(slots))
	{
		HeapTuple row = status_row(calls->tuple_desc,
								   list_nth(slots, (int) calls->call_cntr));

		SRF_RETURN_NEXT(calls, HeapTupleGetDatum(row));
	}
	SRF_RETURN_DONE(calls);
}
