/*
 * snowflake_generate.c
 *		snowflake_nextval() and snowflake_lastval().
 */
#include "postgres.h"

#include "compat.h"

#include "utils/hsearch.h"

#include "engine/generator.h"
#include "format/snowflake/snowflake.h"
#include "runtime/guc.h"
#include "runtime/write_check.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"
#include "worker/worker_id.h"

#define NO_ID (-1)

/* A layout that this backend has been asked to generate. */
typedef struct LayoutState
{
	Layout layout; /* hash key */
	Generator generator;
	int64 epoch_tick;
	int64 last_id; /* or NO_ID */
} LayoutState;

static HTAB *layout_states;

static LayoutState *
find_state(const Layout *layout)
{
	return layout_states ? hash_search(layout_states, layout, HASH_FIND, NULL)
						 : NULL;
}

static LayoutState *
add_state(const Layout *layout)
{
	LayoutState state = {.layout = *layout,
						 .epoch_tick = layout->epoch_ms / tick_ms(layout->unit),
						 .last_id = NO_ID};
	LayoutState *entry;

	/* This can fail, so it comes before the entry exists. */
	generator_init(&state.generator, layout->unit, layout->bits[FIELD_SEQUENCE],
				   layout->epoch_ms, layout_ends_ms(layout));

	if (layout_states == NULL)
	{
		HASHCTL options = {.keysize = sizeof(Layout),
						   .entrysize = sizeof(LayoutState)};

		layout_states = hash_create("idgen layouts", 8, &options,
									HASH_ELEM | HASH_BLOBS);
	}
	entry = hash_search(layout_states, layout, HASH_ENTER, NULL);
	*entry = state;
	return entry;
}

/* A call site nearly always passes one layout, so fn_extra points at it. */
static inline LayoutState *
state_for_call(FunctionCallInfo fcinfo, const Layout *layout)
{
	LayoutState *state = fcinfo->flinfo->fn_extra;

	if (likely(state != NULL && layout_equal(&state->layout, layout)))
		return state;

	state = find_state(layout);
	return fcinfo->flinfo->fn_extra = state ? state : add_state(layout);
}

static pg_attribute_always_inline int64
next_id(FunctionCallInfo fcinfo, int worker, const char *worker_setting)
{
	const Layout *layout = PG_GETARG_LAYOUT(0);
	LayoutState *state;
	TickAndSequence stamp;

	require_argument(fcinfo, 0, "layout");
	snowflake_check_fits(layout, FIELD_WORKER, worker, worker_setting);
	snowflake_check_fits(layout, FIELD_DATACENTER, idgen_datacenter_id,
						 "idgen.datacenter_id");

	state = state_for_call(fcinfo, layout);
	if (unlikely(!generator_next(&state->generator, &stamp)))
		snowflake_report_time(layout, unix_ms_to_timestamp(
										  stamp.tick * tick_ms(layout->unit)));

	state->last_id = layout_pack(layout, stamp.tick - state->epoch_tick,
								 idgen_datacenter_id, worker, stamp.sequence);
	return state->last_id;
}

SQL_FUNCTION(idgen_snowflake_nextval);
Datum
idgen_snowflake_nextval(PG_FUNCTION_ARGS)
{
	check_can_generate("snowflake_nextval()");
	PG_RETURN_INT64(next_id(fcinfo, current_worker_id(), "idgen.worker_id"));
}

SQL_FUNCTION(idgen_snowflake_nextval_worker);
Datum
idgen_snowflake_nextval_worker(PG_FUNCTION_ARGS)
{
	check_can_generate("snowflake_nextval()");
	require_argument(fcinfo, 1, "worker");
	PG_RETURN_INT64(next_id(fcinfo, PG_GETARG_INT32(1), NULL));
}

SQL_FUNCTION(idgen_snowflake_lastval);
Datum
idgen_snowflake_lastval(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(0);
	LayoutState *state = find_state(layout);

	if (state == NULL || state->last_id == NO_ID)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("this connection has made no ID of layout \"%s\"",
					   layout_text(layout)),
				errhint("Pass the layout of the column's default, or use INSERT ... RETURNING."));
	PG_RETURN_INT64(state->last_id);
}
