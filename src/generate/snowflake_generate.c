/*
 * snowflake_generate.c
 *		snowflake_generate() or _nextval(), _reserve(), _lastval() and _serial().
 */
#include "postgres.h"

#include "compat.h"

#include "commands/sequence.h"

#include "format/snowflake/snowflake.h"
#include "generate/layout_state.h"
#include "runtime/events.h"
#include "runtime/write_check.h"
#include "util/extension_lookup.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"

static inline int64
pack_id(LayoutState *state, TickAndSequence value, int worker)
{
	state->last_id = layout_pack(&state->layout, value.tick - state->epoch_tick,
								 idgen_datacenter_id, worker, value.sequence);
	return state->last_id;
}

static void
report_time(const Layout *layout, TickAndSequence value)
{
	count_event(EVENT_LAYOUT_ERROR);
	snowflake_report_time(layout, unix_ms_to_timestamp(value.tick *
													   tick_ms(layout->unit)));
}

/* "setting" names where the value came from, or is NULL for an argument. */
static inline void
check_worker_field(const Layout *layout, LayoutField field, int value,
				   const char *setting)
{
	if (likely(snowflake_fits(layout, field, value)))
		return;
	count_event(EVENT_WORKER_ERROR);
	snowflake_report_field_overflow(layout, field, value, setting);
}

static inline LayoutState *
prepare(FunctionCallInfo fcinfo, const Layout *layout)
{
	check_worker_field(layout, FIELD_DATACENTER, idgen_datacenter_id,
					   "idgen.datacenter_id");
	return layout_state_for_call(fcinfo, layout);
}

static pg_attribute_always_inline int64
next_of_worker(FunctionCallInfo fcinfo, const Layout *layout, int count,
			   int worker, const char *setting)
{
	LayoutState *state;
	TickAndSequence value;

	check_worker_field(layout, FIELD_WORKER, worker, setting);
	state = prepare(fcinfo, layout);
	if (unlikely(!generator_next(&state->generator, count, &value)))
		report_time(layout, value);
	return pack_id(state, value, worker);
}

/* Finds the automatic worker for an ID of this tick, and fences it in. */
static void
update_view(LayoutState *state, TickAndSequence value)
{
	const Layout *layout = &state->layout;
	const Generator *whole = &state->generator;
	int64 id_ms = value.tick * tick_ms(layout->unit);

	if (id_ms < whole->starts_ms || id_ms >= whole->ends_ms)
		report_time(layout, value);

	state->view = worker_view_for(layout, id_ms);
	state->fenced = *whole;
	state->fenced.starts_ms = Max(whole->starts_ms, state->view.since_ms);
	state->fenced.ends_ms = Min(whole->ends_ms, state->view.until_ms);

	/* Within one tick, a lower worker would make this connection's IDs go back. */
	if (state->last_id != NO_ID &&
		layout_extract(layout, FIELD_TIME, state->last_id) ==
			value.tick - state->epoch_tick &&
		layout_extract(layout, FIELD_WORKER, state->last_id) != state->view.worker)
		generator_end_tick(whole, value.tick);
}

/* The view is void or has run out. */
static pg_noinline int64
next_automatic_slowly(LayoutState *state, int count)
{
	TickAndSequence value;

	/* With an empty span, generator_next() fails and gives the next ID's time. */
	state->view.version = 0;
	state->fenced = state->generator;
	state->fenced.ends_ms = state->fenced.starts_ms;

	while (!generator_next(&state->fenced, count, &value) ||
		   !worker_view_holds(&state->view))
		update_view(state, value);
	return pack_id(state, value, state->view.worker);
}

static pg_attribute_always_inline int64
next_id(FunctionCallInfo fcinfo, const Layout *layout, int count)
{
	LayoutState *state;
	TickAndSequence value;

	if (idgen_worker_id != WORKER_UNSET)
		return next_of_worker(fcinfo, layout, count, idgen_worker_id,
							  "idgen.worker_id");

	state = prepare(fcinfo, layout);
	if (likely(state->view.version == configuration_version &&
			   generator_next(&state->fenced, count, &value) &&
			   worker_view_holds(&state->view)))
		return pack_id(state, value, state->view.worker);
	return next_automatic_slowly(state, count);
}

SQL_FUNCTION(idgen_snowflake_nextval);
Datum
idgen_snowflake_nextval(PG_FUNCTION_ARGS)
{
	check_can_generate(fcinfo);
	require_argument(fcinfo, 0, "layout");
	PG_RETURN_INT64(next_id(fcinfo, PG_GETARG_LAYOUT(0), 1));
}

SQL_FUNCTION(idgen_snowflake_nextval_worker);
Datum
idgen_snowflake_nextval_worker(PG_FUNCTION_ARGS)
{
	check_can_generate(fcinfo);
	require_argument(fcinfo, 1, "worker");
	require_argument(fcinfo, 0, "layout");
	PG_RETURN_INT64(next_of_worker(fcinfo, PG_GETARG_LAYOUT(0), 1,
								   PG_GETARG_INT32(1), NULL));
}

static void
check_block(const Layout *layout, int count)
{
	int per_tick = (int) layout_max(layout, FIELD_SEQUENCE) + 1;

	if (layout_shift(layout, FIELD_SEQUENCE) != 0)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("IDs of layout \"%s\" are not consecutive numbers", layout_text(layout)),
				errdetail("The sequence is not its lowest field."),
				errhint("Use a layout that ends with the sequence, or call snowflake_generate() for each ID."));
	if (count < 1 || count > per_tick)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("cannot reserve %d IDs of layout \"%s\"", count, layout_text(layout)),
				errdetail("A block lies within one tick, which holds %d IDs.", per_tick),
				errhint("Pass a count from 1 to %d.", per_tick));
}

SQL_FUNCTION(idgen_snowflake_reserve);
Datum
idgen_snowflake_reserve(PG_FUNCTION_ARGS)
{
	check_can_generate(fcinfo);
	require_argument(fcinfo, 0, "count");
	require_argument(fcinfo, 1, "layout");
	check_block(PG_GETARG_LAYOUT(1), PG_GETARG_INT32(0));
	PG_RETURN_INT64(next_id(fcinfo, PG_GETARG_LAYOUT(1), PG_GETARG_INT32(0)));
}

SQL_FUNCTION(idgen_snowflake_lastval);
Datum
idgen_snowflake_lastval(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(0);
	LayoutState *state = layout_state_find(layout);

	if (state == NULL || state->last_id == NO_ID)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("this connection has made no ID of layout \"%s\"",
					   layout_text(layout)),
				errhint("Pass the layout of the column's default, or use INSERT ... RETURNING."));
	PG_RETURN_INT64(state->last_id);
}

/*
 * The default of a converted key, which keeps lastval() right.
 *
 * lastval() reports on the sequence that the connection last drew from, and
 * setval() changes what it reports.  That is the only way that PostgreSQL
 * offers to set it, so one sequence of ours serves every converted column.
 */
SQL_FUNCTION(idgen_snowflake_serial);
Datum
idgen_snowflake_serial(PG_FUNCTION_ARGS)
{
	static Oid sequence = InvalidOid;
	Datum id = idgen_snowflake_nextval(fcinfo);
	char *name = get_rel_name(sequence);

	/* The extension may have been dropped and created again. */
	if (name == NULL || strcmp(name, "idgen_lastval") != 0)
		sequence = extension_sequence("idgen_lastval");
	(void) nextval_internal(sequence, false);
	extension_setval(sequence, DatumGetInt64(id));
	return id;
}
